import { duckText, duckType } from '../../../../local/spelling.ts';
import type { Expression, Values } from '../../../../sql/ast/index.ts';
import { isNested } from '../../../../sql/types.ts';
import type { AnyNode } from '../../../../sql/walk.ts';
import { unifyColumn } from '../coercion.ts';
import { invalidQuery } from '../errors.ts';
import { mentions } from '../expressions/matching.ts';
import { translate } from '../expressions/translate.ts';
import { computedField, isStrict, seeing, type Scope, type Source } from '../scope.ts';
import type { Typed } from '../typed.ts';
import { columnMismatch } from './rows.ts';

const MANY_ROWS = 50;

/** Spark computes VALUES while it plans, which it cannot do for these, or for a lambda or a subquery. */
const UNFIXED_CALLS = new Set(['rand', 'random', 'randn', 'uuid', 'array_sort']);

function requireFixed(cell: Expression): void {
  const isUnfixed = (node: AnyNode): boolean =>
    node.kind === 'call' ? UNFIXED_CALLS.has(node.name) : node.kind === 'lambda' || node.kind === 'query';
  if (cell.kind === 'literal' || !mentions(cell, isUnfixed)) return;
  throw invalidQuery(
    'VALUES cannot hold a random value, a lambda, array_sort or a subquery.',
    'Databricks SQL takes only constant expressions there.',
    'Write the row as a SELECT, and join several with UNION ALL.',
    cell.span,
  );
}

/** `cell` lets an INSERT say what DEFAULT means. */
export function translateValues(
  { rows, span }: Values,
  outer: Scope,
  cell = (node: Expression, _column: number): Typed => translate(node, seeing(outer, [], 'VALUES')),
): Source {
  const cells = rows.map((row) =>
    row.length === 1 && row[0]!.kind === 'call' && row[0]!.name === 'struct' ? row[0]!.args : row,
  );
  if (isStrict(outer)) for (const row of cells) row.forEach(requireFixed);
  const width = cells[0]!.length;
  const ragged = cells.find((row) => row.length !== width);
  if (ragged)
    throw columnMismatch(
      `A row of VALUES has ${ragged.length} values, but the first has ${width}.`,
      'Every row needs the same number.',
      ragged[0]?.span ?? span,
    );
  const columns = cells[0]!.map((_, index) =>
    unifyColumn(
      cells.map((row) => cell(row[index]!, index)),
      `Column ${index + 1} of VALUES`,
      span,
    ),
  );
  const fields = columns.map(([first], index) =>
    computedField(`col${index + 1}`, { sql: outer.translation.fresh('value'), type: first!.type }),
  );

  return {
    sql: `(SELECT * FROM ${table(columns)} AS _values(${fields.map((field) => field.sql).join(', ')}))`,
    fields,
    traces: {},
  };
}

/** DuckDB parses a long list of literals hundreds of times more slowly than the same values in one JSON text. */
function table(columns: readonly Typed[][]): string {
  const rows = columns[0]!.map((_, index) => columns.map((column) => column[index]!));
  const isPlain = ({ constant, type }: Typed): boolean =>
    constant !== undefined && type.kind !== 'binary' && !isNested(type);
  if (rows.length < MANY_ROWS || !columns.every((column) => column.every(isPlain)))
    return `(VALUES ${rows.map((row) => `(${row.map((value) => value.sql).join(', ')})`).join(', ')})`;
  const json = JSON.stringify(rows.map((row) => row.map((value) => value.constant)));
  const values = columns.map(([first], index) => `CAST(_row[${index + 1}] AS ${duckType(first!.type)})`);
  return `(SELECT ${values.join(', ')} FROM (SELECT unnest(from_json(${duckText(json)}, '[["VARCHAR"]]')) AS _row))`;
}
