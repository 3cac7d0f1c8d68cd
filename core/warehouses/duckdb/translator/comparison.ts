import type { Span } from '../../../errors/error.ts';
import { BOOLEAN, isNested, sameType, VOID, type DataType } from '../../../sql/types.ts';
import { lambda, once } from './bind.ts';
import { cast, unbounded } from './casts/cast.ts';
import { narrowLiterals, widerType } from './coercion.ts';
import { operandMismatch, typeLabel, typeMismatch } from './errors.ts';
import { rankColumn } from './ranks.ts';
import { fieldAt } from './structs.ts';
import type { Typed } from './typed.ts';

export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>=' | '<=>';

/** Whether a type is, or has anywhere inside it, one of these kinds. */
export function contains(type: DataType, ...kinds: DataType['kind'][]): boolean {
  if (kinds.includes(type.kind)) return true;
  if (type.kind === 'array') return contains(type.element, ...kinds);
  if (type.kind === 'map') return contains(type.key, ...kinds) || contains(type.value, ...kinds);
  return type.kind === 'struct' && type.fields.some((field) => contains(field.type, ...kinds));
}

export function requireComparable({ type, span }: Pick<Typed, 'type' | 'span'>): void {
  if (!contains(type, 'map', 'variant')) return;
  const summary = `Values of type ${typeLabel(type)} cannot be compared or sorted.`;
  throw typeMismatch(summary, span, 'Use one of their members, or their text from to_json.');
}

/** DuckDB text that sorts as Spark sorts the value: a NULL inside an array or a struct comes first, not last. */
export function sortable(value: Typed): string {
  requireComparable(value);
  const { type } = value;
  const member = (item: Typed): string => once([item], (bound) => `row(${bound.sql} IS NOT NULL, ${sortable(bound)})`);
  if (type.kind === 'array') return `list_transform(${value.sql}, ${lambda([type.element], value.span, member)})`;
  if (type.kind !== 'struct') return value.sql;
  return once([value], (row) => {
    const fields = type.fields.map((_, index) => member(fieldAt(row, index)));
    return `CASE WHEN ${row.sql} IS NOT NULL THEN row(${fields.join(', ')}) END`;
  });
}

/** The type in which values are compared. */
export function comparisonType(types: readonly DataType[]): DataType | undefined {
  return types.reduce<DataType | undefined>(
    (common, type) => common && widerType(common, unbounded(type), { anyNames: true }),
    VOID,
  );
}

/** Nested values may differ in the names of their fields or in the width of their members, but not in both. */
function nestedComparable(a: DataType, b: DataType): boolean {
  const holds = (one: DataType, other: DataType): boolean =>
    sameType(widerType(one, other, { anyNames: true, keepsText: true }) ?? VOID, one);
  return widerType(a, b, { keepsText: true, keepsDecimals: true }) !== undefined || (holds(a, b) && holds(b, a));
}

/** `<=>` compares even maps and variants, as they are stored. */
export function compare(operator: ComparisonOperator, first: Typed, second: Typed, span: Span): Typed {
  const operands = narrowLiterals(first, second);
  const type = comparisonType(operands.map((operand) => operand.type));
  if (!type || (isNested(type) && !nestedComparable(first.type, second.type)))
    throw operandMismatch(operator, first, second, span);
  if (operator !== '<=>') requireComparable({ type, span });
  const ordered = isNested(type) && !['=', '<>', '<=>'].includes(operator);
  const [left, right] = operands
    .map((operand) => cast(operand, type))
    .map((value) => (ordered ? sortable(value) : (rankColumn(value.sql) ?? value.sql)));
  return { sql: `(${left} ${operator === '<=>' ? 'IS NOT DISTINCT FROM' : operator} ${right})`, type: BOOLEAN, span };
}
