import { LoadbookError, type Span } from '../../../errors/error.ts';
import { TRACE_COLUMNS } from '../../../local/relation.ts';
import { duckName } from '../../../local/spelling.ts';
import type { Delete, Expression, Insert, Merge, Query, Update } from '../../../sql/ast/index.ts';
import type { Column } from '../../../sql/types.ts';
import { lambdaDepth } from './bind.ts';
import { unbounded } from './casts/cast.ts';
import { assign } from './changes/assignment.ts';
import { translateInsert } from './changes/insert.ts';
import { translateMerge } from './changes/merge.ts';
import { setList, TargetTable } from './changes/target.ts';
import type { Environment, QueryOptions, Step, TranslatedQuery } from './environment.ts';
import { invalidQuery } from './errors.ts';
import { predicate } from './expressions/conditions.ts';
import { translate } from './expressions/translate.ts';
import { constant } from './literals.ts';
import { translateRows } from './queries/query.ts';
import { computedField, newScope, seeing, valueOf } from './scope.ts';
import type { Typed } from './typed.ts';

export type * from './environment.ts';

/** The rows of a query in DuckDB's SQL. */
export function translateQuery(
  query: Query,
  environment: Environment,
  { landed = [], traces = [] }: QueryOptions = {},
): TranslatedQuery {
  const rows = withinLimits(query.span, () => translateRows(query, newScope(environment, landed.length > 0, traces)));
  const values = rows.fields.map(
    (field, index) => (landed.includes(index) && field.twin) || valueOf(field, query.span),
  );
  const items = [
    ...values.map(({ sql }, index) => `${sql} AS c${index}`),
    ...traces.map(
      (trace) =>
        `${rows.traces[trace] ?? constant(TRACE_COLUMNS[trace].type, null, query.span).sql} AS ${TRACE_COLUMNS[trace].name}`,
    ),
  ];
  return {
    sql: `(SELECT ${items.join(', ')} FROM ${rows.sql})`,
    columns: rows.fields.map(({ name, origins, nested, madeUp }, index) => ({
      name,
      type: unbounded(values[index]!.type),
      field: `c${index}`,
      origins: [...origins],
      ...(nested && { nested }),
      ...(madeUp && { madeUp }),
    })),
    traces: Object.fromEntries(traces.map((trace) => [trace, TRACE_COLUMNS[trace].name])),
  };
}

/** The statements that make a change to a table, to be run in order in one transaction. */
export function translateChange(statement: Insert | Merge | Update | Delete, environment: Environment): Step[] {
  const scope = newScope(environment);
  return withinLimits(statement.span, (): Step[] => {
    if (statement.kind === 'insert') return translateInsert(statement, scope);
    if (statement.kind === 'merge') return translateMerge(statement, scope);
    const target = new TargetTable(environment.target(statement.target), statement.alias, scope);
    const where = statement.where ? ` WHERE ${predicate(statement.where, seeing(scope, target.fields, 'WHERE'))}` : '';
    if (statement.kind === 'delete') return [{ sql: `DELETE FROM ${target.sql}${where}`, kinds: ['deleted'] }];
    const assignments = target.assignments(statement.assignments, seeing(scope, target.fields, 'SET'), 'every-name');
    return [{ sql: `UPDATE ${target.sql} SET ${setList(assignments)}${where}`, kinds: ['updated'] }];
  });
}

/** An expression over one row, whose columns keep their own names: a CHECK, a default or a generated column. */
export function translateExpression(expression: Expression, columns: readonly Column[], assignTo?: Column): Typed {
  const noTables = ({ span }: { span: Span }): never => {
    throw invalidQuery(
      "A table's definition cannot read a table.",
      'Its expressions see one row.',
      'Remove the subquery.',
      span,
    );
  };
  const fields = columns.map(({ name, type }) => computedField(name, { sql: duckName(name), type }));
  const scope = seeing(newScope({ relation: noTables, target: noTables }), fields, "a table's definition");
  const value = withinLimits(expression.span, () => translate(expression, scope));
  return assignTo ? assign(value, assignTo, 'position') : value;
}

/** DuckDB would take minutes to plan more, and cannot be interrupted while it does. */
const MAX_LAMBDA_DEPTH = 18;

const tooDeep = (span: Span): LoadbookError =>
  new LoadbookError(
    {
      cause: 'limit-exceeded',
      summary: 'The statement is too deeply nested to translate.',
      reason:
        'It has lambdas or conversions of nested values many levels inside each other, or a very long chain of steps.',
      resolution: 'Split it into steps, and write each to a table.',
    },
    span,
  );

function withinLimits<T extends { sql: string } | Step[]>(span: Span, work: () => T): T {
  let result: T;
  try {
    result = work();
  } catch (error) {
    throw error instanceof RangeError && /call stack|string length/.test(error.message) ? tooDeep(span) : error;
  }
  const parts: { sql: string }[] = Array.isArray(result) ? result : [result];
  if (parts.some(({ sql }) => lambdaDepth(sql) > MAX_LAMBDA_DEPTH)) throw tooDeep(span);
  return result;
}
