import { LoadbookError } from '../../errors/error.ts';
import { nearestName } from '../../errors/nearest.ts';
import type { JobOption } from '../../sql/ast/index.ts';
import { BEGINNING, instantOf, type Instant } from '../clock.ts';
import { parseDuration } from '../duration.ts';
import type { Row } from '../log/tables.ts';

export type JobSettings = Pick<Row<'jobs'>, 'start_from' | 'end_at' | 'interval_seconds' | 'add_missing_columns'>;

export const DEFAULT_SETTINGS: JobSettings = {
  start_from: BEGINNING,
  end_at: null,
  interval_seconds: 60,
  add_missing_columns: true,
};

const TIME = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?(?:\.(\d{1,6}))?)?\s*(Z|UTC|[+-]\d\d:\d\d)?$/i;

function parseTime(text: string): Instant | undefined {
  const [, day, minute = '00:00', second = ':00', fraction = '', zone = 'Z'] = TIME.exec(text.trim()) ?? [];
  const moment = Date.parse(`${day}T${minute}${second}${/^[+-]/.test(zone) ? zone : 'Z'}`);
  // Date.parse takes the 30th of February for a day in March.
  const real = !Number.isNaN(moment) && new Date(`${day}T00:00Z`).toISOString().startsWith(day!);
  return real ? instantOf(moment).slice(0, 20) + fraction.padEnd(6, '0') : undefined;
}

interface Rule {
  takes: string;
  parse: (value: string, now: Instant) => Partial<JobSettings> | undefined;
}

const set = <Name extends keyof JobSettings>(
  name: Name,
  value: JobSettings[Name] | undefined,
): Partial<JobSettings> | undefined => (value === undefined ? undefined : { [name]: value });

const among = <T>(value: string, words: Record<string, T>): T | undefined =>
  Object.hasOwn(words, value.toUpperCase()) ? words[value.toUpperCase()] : undefined;

export const JOB_OPTIONS: Record<string, Rule> = {
  START_FROM: {
    takes: "BEGINNING, NOW or a time such as '2027-01-31 08:00'",
    parse: (value, now) => set('start_from', among(value, { BEGINNING, NOW: now }) ?? parseTime(value)),
  },
  END_AT: {
    takes: "NEVER, NOW or a time such as '2027-01-31 08:00'",
    parse: (value, now) => set('end_at', parseTime(value) ?? among(value, { NEVER: null, NOW: now })),
  },
  RUN_INTERVAL: {
    takes: 'a length of time such as 5 MINUTES',
    parse: (value) => set('interval_seconds', Math.ceil(parseDuration(value) ?? 0) || undefined),
  },
  ADD_MISSING_COLUMNS: {
    takes: 'TRUE or FALSE',
    parse: (value) => set('add_missing_columns', among(value, { TRUE: true, FALSE: false })),
  },
  // Upsolver's statements carry these, and they change no row.
  COMMENT: { takes: 'text', parse: () => ({}) },
  COMPUTE_CLUSTER: { takes: 'a name', parse: () => ({}) },
  RUN_PARALLELISM: { takes: 'a number', parse: () => ({}) },
};

/** The settings that these options give. Errors carry the option's span. */
export function jobSettings(options: readonly JobOption[], now: Instant): Partial<JobSettings> {
  const settings: Partial<JobSettings> = {};
  for (const { name, value, span } of options) {
    const rule = among(name, JOB_OPTIONS);
    const parsed = rule?.parse(value, now);
    Object.assign(settings, parsed);
    if (parsed) continue;
    const nearest = nearestName(name, Object.keys(JOB_OPTIONS));
    throw new LoadbookError(
      {
        cause: 'invalid-option',
        subject: name,
        meant: rule ? undefined : nearest,
        summary: rule ? `${name} cannot be ${value}.` : `${name} is not an option of a job.`,
        reason: rule
          ? `It takes ${rule.takes}.`
          : 'The options are START_FROM, END_AT, RUN_INTERVAL and ADD_MISSING_COLUMNS.',
        resolution: !rule && nearest ? `Did you mean ${nearest}?` : 'Correct the option, or leave it out.',
      },
      span,
    );
  }
  return settings;
}
