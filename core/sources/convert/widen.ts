import { findByName } from '../../sql/names.ts';
import {
  arrayOf,
  BINARY,
  decimal,
  DOUBLE,
  INTEGER_DIGITS,
  isFloating,
  isInteger,
  isNumeric,
  isTimestamp,
  mapOf,
  sameType,
  STRING,
  structOf,
  TIMESTAMP,
  type DataType,
} from '../../sql/types.ts';

export const MAX_PRECISION = 38;
/** DuckDB holds this many digits in 64 bits, and is several times slower beyond. */
const FAST_PRECISION = 18;
const HEADROOM = 2;

/** A decimal for values of this size, with room for larger ones. Undefined when none holds them. */
export function roomyDecimal(wholeDigits: number, scale: number): DataType | undefined {
  if (wholeDigits + scale > MAX_PRECISION) return undefined;
  return decimal(wholeDigits + scale + HEADROOM <= FAST_PRECISION ? FAST_PRECISION : MAX_PRECISION, scale);
}

/** The digits before and after the point that every value of an exact type fits in. */
export function digitsOf(type: DataType): { whole: number; scale: number } | undefined {
  if (isInteger(type)) return { whole: INTEGER_DIGITS[type.kind], scale: 0 };
  return type.kind === 'decimal' ? { whole: type.precision - type.scale, scale: type.scale } : undefined;
}

/** Past 38 digits, or from an exact type to DOUBLE, the result may not hold every value: each conversion is checked. */
function widenNumber(a: DataType, b: DataType): DataType {
  const [first, second] = [digitsOf(a), digitsOf(b)];
  if (!first || !second) return DOUBLE;
  if (isInteger(a) && isInteger(b)) return first.whole > second.whole ? a : b;
  const scale = Math.max(first.scale, second.scale);
  return decimal(Math.min(Math.max(first.whole, second.whole) + scale, MAX_PRECISION), scale);
}

function merge(a: DataType, b: DataType, fallback: DataType | undefined): DataType | undefined {
  if (a.kind === 'void') return b;
  if (b.kind === 'void' || sameType(a, b)) return a;
  // Without a fallback `a` is a table's type, and its stored digits must survive.
  if (isNumeric(a) && isNumeric(b)) return fallback || isFloating(a) || !isFloating(b) ? widenNumber(a, b) : undefined;
  if (a.kind === 'date' && isTimestamp(b)) return b;
  if (isTimestamp(a) && b.kind === 'date') return a;
  if (isTimestamp(a) && isTimestamp(b)) return fallback ? TIMESTAMP : a;
  if (fallback && [a.kind, b.kind].toSorted().join() === 'binary,string') return BINARY;
  if (a.kind === 'array' && b.kind === 'array') {
    const element = merge(a.element, b.element, fallback);
    return element && arrayOf(element);
  }
  if (a.kind === 'map' && b.kind === 'map') {
    const [key, value] = [merge(a.key, b.key, fallback), merge(a.value, b.value, fallback)];
    return key && value && mapOf(key, value);
  }
  if (a.kind === 'struct' && b.kind === 'struct') {
    const kept = a.fields.map(({ name, type }) => ({
      name,
      type: merge(type, findByName(b.fields, name)?.type ?? type, fallback) ?? type,
    }));
    return structOf([...kept, ...b.fields.filter(({ name }) => !findByName(a.fields, name))]);
  }
  return fallback;
}

/** A type for the values of both, which is text where nothing else is. */
export const commonType = (a: DataType, b: DataType): DataType => merge(a, b, STRING)!;

/** What a table's type `a` can grow into to take values of `b` too. Never text. */
export function widenType(a: DataType, b: DataType): DataType | undefined {
  const wider = merge(a, b, undefined);
  const [before, after] = [digitsOf(a), wider && digitsOf(wider)];
  return before && after && after.whole < before.whole ? undefined : wider;
}

/** An object that has shown no key goes along with any struct. If it meets none, it is text. */
export function withoutEmptyStructs(type: DataType): DataType {
  if (type.kind === 'array') return { ...type, element: withoutEmptyStructs(type.element) };
  if (type.kind !== 'struct') return type;
  const fields = type.fields.map((field) => ({ ...field, type: withoutEmptyStructs(field.type) }));
  return fields.length > 0 ? { ...type, fields } : STRING;
}
