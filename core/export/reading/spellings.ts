import { isNumeric, isTimestamp } from '../../sql/types.ts';
import type { Conversion, Spelling } from './file-set.ts';

const DAYS: [RegExp, (mark: string, second: string) => string[]][] = [
  [/^\d{4}([-/.])\d\d?\1\d\d?/, (mark) => [`yyyy${mark}M${mark}d`]],
  [/^\d\d?([-/.])\d\d?\1\d{4}/, (mark) => [`d${mark}M${mark}yyyy`, `M${mark}d${mark}yyyy`]],
  [
    /^\d\d?(\.? |[-/])\p{L}+([-/ ])\d{4}/u,
    (mark, second) => ['MMM', 'MMMM'].map((month) => `d${mark}${month}${second}yyyy`),
  ],
  [/^\p{L}+ \d\d?(,? )\d{4}/u, (mark) => ['MMM', 'MMMM'].map((month) => `${month} d${mark}yyyy`)],
  [/^\d{8}/, () => ['yyyyMMdd']],
];
const TIME = /^(,? |T)\d\d?:\d\d(:\d\d)?(\.\d{1,6})?( ?[AP]M)?( ?(?:Z|[+-]\d\d:\d\d))?$/i;

function timePattern(text: string): string | undefined {
  if (text === '') return '';
  const [, lead, seconds, fraction, half, zone] = TIME.exec(text) ?? [];
  const spaced = (part: string | undefined, letters: string): string => part?.replace(/\S+/, letters) ?? '';
  const clock = `${half ? 'h' : 'H'}:mm${seconds ? ':ss' : ''}${fraction?.replaceAll(/\d/g, 'S') ?? ''}`;
  return lead && `${lead.replace('T', "'T'")}${clock}${spaced(half, 'a')}${spaced(zone, 'XXX')}`;
}

const patternsOf = (text: string): string[] =>
  DAYS.flatMap(([form, patterns]) => {
    const [day, mark = '', second = ''] = form.exec(text) ?? [];
    const time = day && timePattern(text.slice(day.length));
    return time === undefined ? [] : patterns(mark, second).map((pattern) => pattern + time);
  });

/** The ways in which a column with such texts may be written, its present one first. */
export function spellingsOf({ type, spelling }: Conversion, texts: readonly string[]): Spelling[] {
  if (isNumeric(type))
    return [spelling, ...([undefined, '.', ','] as const).map((decimalSeparator) => ({ decimalSeparator }))];
  if (type.kind !== 'date' && !isTimestamp(type)) return [spelling];
  const patterns = [...new Set(texts.flatMap((text) => patternsOf(text.trim()))), undefined];
  return [spelling, ...patterns.map((pattern) => ({ ...spelling, dateFormat: pattern, timestampFormat: pattern }))];
}
