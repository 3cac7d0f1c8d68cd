import { duckType } from '../../local/spelling.ts';
import { BOOLEAN, isNested, isNumeric, isTimestamp, STRING, TIMESTAMP, VOID, type DataType } from '../../sql/types.ts';
import type { ReadOptions } from '../options.ts';
import type { Advice, Conversion, Decoder } from '../reader.ts';
import { toMoment } from './moment-sql.ts';
import { datePattern, Moments, type DateOrder, type DatePattern } from './moments.ts';
import { spellingOf, toNumber } from './number-sql.ts';
import { Numbers, type DecimalMark } from './numbers.ts';
import { matches, replaced, trimmed, trimPadding } from './sql.ts';
import { Poll } from './vote.ts';

/** Text that a number type could take, but that is inferred as text: `007`, `+4915112345678`, `12E3`. */
const CODE = String.raw`[+-]?0\d.*|\+\d+|\d+[eE]\d+`;
export const isCode = (text: string): boolean => new RegExp(`^(?:${CODE})$`).test(trimPadding(text));

/** What the columns of one file share. */
interface Conventions {
  options: ReadOptions;
  sep: string | undefined;
  marks: Poll<DecimalMark>;
  orders: Poll<DateOrder>;
  patterns: DatePattern[];
}

function toBoolean(raw: string, declared: boolean): Conversion {
  const [yes, no] = declared ? ["'true', 't', 'yes', 'y', '1'", "'false', 'f', 'no', 'n', '0'"] : ["'true'", "'false'"];
  const word = `lower(${trimmed(raw)})`;
  return {
    exact: `CASE WHEN ${word} IN (${yes}) THEN true WHEN ${word} IN (${no}) THEN false END`,
    quick: { value: `${raw} = 'true'`, holds: (value) => `${value} OR ${raw} = 'false'` },
  };
}

export function toText(raw: string, type: Extract<DataType, { kind: 'string' }>): Conversion {
  if (type.length === undefined) return { exact: raw, total: true };
  return { exact: `CASE WHEN length(${type.padded ? `rtrim(${raw}, ' ')` : raw}) <= ${type.length} THEN ${raw} END` };
}

/** Infers a type from text, and converts text without loss. Its raw values are VARCHAR. */
export class TextColumn implements Decoder {
  readonly numbers: Numbers;
  readonly moments: Moments;
  private readonly conventions: Conventions;
  private filled = false;
  private blank = false;
  private truthValues = true;
  private untidy = false;

  constructor(conventions: Conventions) {
    this.conventions = conventions;
    this.numbers = new Numbers(conventions.marks, conventions.options.decimalSeparator, conventions.sep);
    this.moments = new Moments(conventions.orders, conventions.patterns);
  }

  learn(text: string): void {
    const value = trimPadding(text);
    this.untidy ||= value !== text || value === '' || (this.truthValues && /^[TF]/.test(value));
    if (value === '') {
      this.blank = true;
      return;
    }
    this.filled = true;
    this.truthValues &&= /^(?:true|false)$/i.test(value);
    this.numbers.learn(value);
    this.moments.learn(value);
    this.conventions.marks.reopen();
    this.conventions.orders.reopen();
  }

  get type(): DataType {
    if (this.conventions.options.inferSchema === false) return STRING;
    if (!this.filled) return this.onlyBlank ? STRING : VOID;
    if (this.truthValues) return BOOLEAN;
    const { moments, numbers } = this;
    return (moments.patterned ? moments.type : undefined) ?? numbers.type ?? moments.type ?? STRING;
  }

  /** Empty text is text until a value shows that the column holds something else. */
  private get onlyBlank(): boolean {
    return this.blank && !this.filled;
  }

  get isTidy(): boolean {
    const { exponent, oddMinus } = this.numbers.tally;
    const { spellings, offsets } = this.moments;
    return !(this.untidy || exponent || oddMinus || offsets || this.numbers.special) && spellings.size <= 1;
  }

  get ambiguous(): boolean {
    return this.conventions.options.inferSchema !== false && (this.numbers.undecided || this.moments.undecided);
  }

  decides(raw: string): string | undefined {
    if (this.conventions.options.inferSchema === false) return undefined;
    if (this.onlyBlank) return `${trimmed(raw)} <> ''`;
    if (this.numbers.undecided) return `NOT ${matches(trimmed(raw), String.raw`[+-]?(?:\d*|[1-9]\d{0,2}[.,]\d{3})`)}`;
    const past12 = String.raw`(?:1[3-9]|[23]\d)`;
    const telling = String.raw`\D*(?:${past12}\D\d\d?|\d\d?\D${past12})\D\d{4}.*`;
    return this.moments.undecided ? matches(raw, telling) : undefined;
  }

  convert(raw: string, type: DataType, declared: boolean, keepsCodes = false): Conversion {
    if (type.kind === 'string') return toText(raw, type);
    if (type.kind === 'binary') return { exact: `encode(${raw})`, total: true };
    if (type.kind === 'void') return { exact: 'CAST(NULL AS INTEGER)' };
    const { exact, quick } = this.parse(raw, type, declared);
    const guarded =
      keepsCodes && isNumeric(type) ? `CASE WHEN NOT ${matches(trimmed(raw), CODE)} THEN ${exact} END` : exact;
    return { exact: guarded, quick, absent: `(${raw} IS NULL OR ${trimmed(raw)} = '')` };
  }

  private parse(raw: string, type: DataType, declared: boolean): Conversion {
    if (isNumeric(type)) return toNumber(raw, type, spellingOf(this.numbers), declared);
    if (type.kind === 'date' || isTimestamp(type))
      return toMoment(raw, type, this.moments, declared, this.conventions.options.timeZone);
    if (type.kind === 'boolean') return toBoolean(raw, declared);
    return { exact: type.kind === 'variant' ? `TRY_CAST(${raw} AS JSON)` : `CAST(NULL AS ${duckType(type)})` };
  }

  text(raw: string): string {
    return raw;
  }

  /** Digits become nines, except where they decide something: a leading zero, and a day that cannot be a month. */
  shape(raw: string): string {
    const nines = replaced(`translate(left(${raw}, 60), '012345678', '999999999')`, String.raw`\pL{2,}`, 'a', 'g');
    const telling = String.raw`regexp_extract(${raw}, '^\s*[+-]?(0)\d|^\s*(?:1[3-9]|[23]\d)(\D)\d\d?\D\d{4}|^\s*\d\d?\D(?:1[3-9]|[23]\d)(\D)\d{4}', ['z', 'd', 'm'])`;
    return `CASE WHEN regexp_matches(${raw}, '[0-9]') THEN ${nines} || CAST(${telling} AS VARCHAR) ELSE lower(left(${raw}, 3)) END`;
  }

  needs(declared: DataType): DataType {
    if (isNumeric(declared)) return this.numbers.needs(declared);
    return declared.kind === 'date' && this.moments.pastMidnight ? TIMESTAMP : declared;
  }

  advice(text: string, type: DataType): Advice | undefined {
    const value = trimPadding(text);
    if (isNumeric(type) && !this.numbers.mark && /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(value))
      return {
        reason: 'Nothing in the file tells which mark is the decimal one.',
        ...choice(`${value} is a different number with each decimal mark.`, 'decimalSeparator', ['.', ',']),
      };
    if (isNested(type)) return { resolution: 'Read the column as STRING, and parse it with from_json or split.' };
    if (type.kind !== 'date' && !isTimestamp(type)) return undefined;
    const option = type.kind === 'date' ? 'dateFormat' : 'timestampFormat';
    const [, mark, year, time] = /^\d\d?([-/.])\d\d?\1(\d{4}|\d\d)\b( \d\d?:\d\d(?::\d\d)?)?/.exec(value) ?? [];
    if (!mark || !year) {
      const isMoment = new TextColumn(conventionsOf({})).moments.learn(value);
      return isMoment
        ? undefined
        : { resolution: `If it is a date, give its pattern in ${option}. Otherwise correct the file.` };
    }
    if (this.moments.order && year.length === 4) return undefined;
    const rest = mark + 'y'.repeat(year.length) + (time ? ' H:mm:ss'.slice(0, time.length > 6 ? 8 : 5) : '');
    const patterns = [`d${mark}M${rest}`, `M${mark}d${rest}`];
    const [name, otherwise] = time ? ['timestampFormat', ', or dateFormat to its date part'] : ['dateFormat', ''];
    return choice('It can be read more than one way.', name, patterns, otherwise);
  }
}

const choice = (why: string, name: string, values: readonly string[], otherwise = ''): Advice => ({
  resolution: `${why} Set ${name} to ${values.map((value) => `'${value}'`).join(' or ')}${otherwise}.`,
  settings: values.map((value) => ({ name, value })),
});

function conventionsOf(options: ReadOptions, sep?: string): Conventions {
  const patterns = [options.dateFormat, options.timestampFormat].filter((one) => one !== undefined).map(datePattern);
  return { options, sep, marks: new Poll(), orders: new Poll(), patterns };
}

/**
 * Decoders for the columns of one file, where one column may show how another spells its dates or numbers.
 * `sep`, the separator between its fields, hints at the decimal mark.
 */
export function textDecoders(count: number, options: ReadOptions, sep?: string): TextColumn[] {
  const conventions = conventionsOf(options, sep);
  return Array.from({ length: count }, () => new TextColumn(conventions));
}
