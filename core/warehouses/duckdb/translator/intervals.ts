import type { DataType, IntervalUnit } from '../../../sql/types.ts';
import { named } from './bind.ts';

export type IntervalType = Extract<DataType, { kind: 'interval' }>;

const UNITS: readonly IntervalUnit[] = ['year', 'month', 'day', 'hour', 'minute', 'second'];

/** In months for the first two, in microseconds for the rest. */
export const UNIT_SIZE: Record<IntervalUnit, number> = {
  year: 12,
  month: 1,
  day: 86_400_000_000,
  hour: 3_600_000_000,
  minute: 60_000_000,
  second: 1_000_000,
};

export const intervalOf = (from: IntervalUnit, to: IntervalUnit): IntervalType => ({ kind: 'interval', from, to });

export const isYearMonth = (type: IntervalType): boolean => type.from === 'year' || type.from === 'month';

/** The type that holds both, unless one counts months and the other time. */
export function widerInterval(a: IntervalType, b: IntervalType): IntervalType | undefined {
  if (isYearMonth(a) !== isYearMonth(b)) return undefined;
  const held = UNITS.filter((unit) => [a.from, a.to, b.from, b.to].includes(unit));
  return intervalOf(held[0]!, held.at(-1)!);
}

/** An interval's whole length, in months or in microseconds. */
export const intervalTotal = (sql: string, type: IntervalType): string =>
  isYearMonth(type) ? named(sql, (value) => `year(${value}) * 12 + month(${value})`) : `epoch_us(${sql})`;

export const intervalFromTotal = (total: string, type: IntervalType): string =>
  isYearMonth(type) ? `to_months(CAST(${total} AS INTEGER))` : `to_microseconds(CAST(${total} AS BIGINT))`;

export const unitsOf = (type: IntervalType): IntervalUnit[] =>
  UNITS.slice(UNITS.indexOf(type.from), UNITS.indexOf(type.to) + 1);

/** What stands before a unit's digits in an interval's text, and how many of them there are at least. */
export const writtenUnit = (unit: IntervalUnit, position: number): { separator: string; width: number } => ({
  separator: position === 0 ? '' : unit === 'month' ? '-' : unit === 'hour' ? ' ' : ':',
  width: UNITS.indexOf(unit) > UNITS.indexOf('day') ? 2 : 1,
});

/** Such as `INTERVAL '1 02:03:04.5' DAY TO SECOND`. */
export function intervalText(sql: string, type: IntervalType, unitWords: string): string {
  const units = unitsOf(type);
  return named(intervalTotal(sql, type), (total) => {
    const pieces = units.map((unit, index) => {
      const rest = index === 0 ? `abs(${total})` : `abs(${total}) % ${UNIT_SIZE[units[index - 1]!]}`;
      const { separator, width } = writtenUnit(unit, index);
      return `printf('${separator}%0${width}d', ${rest} // ${UNIT_SIZE[unit]})`;
    });
    if (type.to === 'second') pieces.push(`rtrim(rtrim(printf('.%06d', abs(${total}) % 1000000), '0'), '.')`);
    return `'INTERVAL ''' || if(${total} < 0, '-', '') || ${pieces.join(' || ')} || ''' ${unitWords}'`;
  });
}
