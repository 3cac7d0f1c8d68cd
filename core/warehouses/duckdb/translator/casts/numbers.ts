import { duckType } from '../../../../local/spelling.ts';
import { INTEGER_DIGITS, isFloating, isInteger, type DataType } from '../../../../sql/types.ts';
import { named } from '../bind.ts';
import { DOUBLE_DIGITS, exactDecimal } from './from-text.ts';
import { DOUBLE_BITS, javaDigits } from './to-text.ts';

function digitsOf(type: DataType): { whole: number; scale: number } | undefined {
  if (isInteger(type)) return { whole: INTEGER_DIGITS[type.kind], scale: 0 };
  return type.kind === 'decimal' ? { whole: type.precision - type.scale, scale: type.scale } : undefined;
}

/** Whether `to` holds every value of `from` exactly. Both are numeric. */
export function holdsExactly(from: DataType, to: DataType): boolean {
  const [source, target] = [digitsOf(from), digitsOf(to)];
  if (!source || !target)
    return to.kind === 'double' && (isFloating(from) || (isInteger(from) && from.kind !== 'bigint'));
  if (isInteger(to) && !isInteger(from)) return source.scale === 0 && source.whole < target.whole;
  return source.whole <= target.whole && source.scale <= target.scale;
}

/** A cast to FLOAT or DOUBLE, which cannot fail. */
export function toFloating(sql: string, from: DataType, to: DataType): string {
  const cast = (value: string): string => `CAST(${value} AS ${duckType(to)})`;
  if (from.kind === 'double')
    return named(sql, (value) => `coalesce(TRY_CAST(${value} AS FLOAT), ${cast(`${value} * CAST('inf' AS DOUBLE)`)})`);
  if (from.kind !== 'decimal' || (to.kind === 'double' && from.precision <= DOUBLE_DIGITS)) return cast(sql);
  // DuckDB's own cast of a long decimal can be off in the last place; its reading of text is not.
  const exact = (value: string): string => cast(`CAST(${value} AS VARCHAR)`);
  if (to.kind === 'float' || from.scale > DOUBLE_DIGITS) return exact(sql);
  return named(sql, (value) =>
    named(
      cast(value),
      (near) => `CASE WHEN abs(${near}) < 1e${DOUBLE_DIGITS - from.scale} THEN ${near} ELSE ${exact(value)} END`,
    ),
  );
}

/** A cast to an integer or a decimal that gives NULL for a value that does not fit. `value` is a name. */
export function tryExact(value: string, from: DataType, to: DataType): string {
  const attempt = (sql: string): string => `TRY_CAST(${sql} AS ${duckType(to)})`;
  if (to.kind !== 'decimal') return attempt(isInteger(from) ? value : `trunc(${value})`);
  if (!isFloating(from)) return attempt(value);
  // Spark rounds a double's shortest digits. That differs from rounding the double only near a tie, or past its precision.
  const double = `CAST(${value} AS DOUBLE)`;
  return named(
    `abs(${double}) * 1e${to.scale}`,
    (scaled) =>
      `CASE WHEN ${scaled} < 1e13 AND abs(${scaled} - floor(${scaled}) - 0.5) > 0.01 THEN ${attempt(double)}` +
      ` ELSE ${exactDecimal(javaDigits(double, DOUBLE_BITS), to)} END`,
  );
}
