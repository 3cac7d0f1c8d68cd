import type { Call, SortKey } from '../../../../sql/ast/index.ts';
import type { AggregateFunction, SortValue } from '../aggregates/entry.ts';
import { isSimple } from '../bind.ts';
import { sortable } from '../comparison.ts';
import { invalidQuery } from '../errors.ts';
import { variesByRow, type Layers } from '../queries/layers.ts';
import { isStrict, type Scope } from '../scope.ts';
import type { Typed } from '../typed.ts';
import { invocation } from './calls.ts';
import { fieldsIn } from './columns.ts';
import { predicate } from './conditions.ts';
import { translate } from './translate.ts';

/** Where the parts of an aggregate or window call are computed. */
export interface Site {
  scope: Scope;
  /** Takes the arguments. */
  layers: Layers;
  /** Takes a DuckDB call, and gives its column. */
  place: (sql: string) => string;
  /** A condition that the rows must meet besides the call's own FILTER. */
  only?: string;
  /** The arguments are computed even for the rows that FILTER leaves out. */
  eager?: boolean;
}

export function sortKey(value: Typed, { descending, nulls }: Pick<SortKey, 'descending' | 'nulls'>): SortValue {
  const first = nulls ? nulls === 'first' : !descending;
  return {
    value,
    descending,
    sql: `${sortable(value)} ${descending ? 'DESC' : 'ASC'} NULLS ${first ? 'FIRST' : 'LAST'}`,
  };
}

function checkClauses(node: Call, { traits }: AggregateFunction): void {
  const misplaced = [
    node.nulls && !traits.includes('nulls') && `${node.nulls.toUpperCase()} NULLS`,
    node.withinGroup && !traits.includes('within-group') && 'WITHIN GROUP',
    node.filter && node.over && 'FILTER together with OVER',
    node.name === 'count' &&
      node.args.some((arg) => arg.kind === 'star' && arg.qualifier.length > 0) &&
      'a qualified *',
    node.distinct && node.over && 'DISTINCT together with OVER',
  ].find(Boolean);
  if (!misplaced) return;
  const resolution = node.distinct
    ? 'To count distinct values in a window, use size(collect_set(x) OVER (...)).'
    : 'Remove it.';
  throw invalidQuery(
    `${node.name} does not take ${misplaced}.`,
    'Databricks SQL does not allow it.',
    resolution,
    node.span,
  );
}

export function aggregation(node: Call, entry: AggregateFunction, { scope, layers, place, only, eager }: Site): Typed {
  checkClauses(node, entry);
  const { name, span, distinct } = node;
  const conditions = [only, node.filter && predicate(node.filter, scope)].filter(Boolean);
  const filter = conditions.length > 0 ? layers.add(conditions.join(' AND '), 'filter') : undefined;
  // DuckDB computes an argument even for the rows that FILTER leaves out, and it might fail on them.
  const column = (value: Typed): Typed =>
    isSimple(value) || !variesByRow(value.sql)
      ? value
      : { ...value, sql: layers.add(filter && !eager ? `CASE WHEN ${filter} THEN ${value.sql} END` : value.sql, name) };
  const [first] = node.args;
  const countsRows = name === 'count' && node.args.length === 1 && first?.kind === 'star' && !distinct;
  const args = countsRows ? [] : invocation(node, scope).args;
  if (isStrict(scope) && args.some((arg) => fieldsIn(arg.sql, scope.outer?.fields ?? []).length > 0))
    throw invalidQuery(
      `${name} in a subquery cannot take a column of the query around it.`,
      'Databricks SQL does not allow it.',
      `Use that column outside ${name}, or join the tables.`,
      span,
    );
  const { sql, type } = entry.translate({
    name,
    span,
    distinct,
    windowed: node.over !== undefined,
    args: args.map(column),
    ignoreNulls: node.nulls === 'ignore',
    withinGroup: (node.withinGroup ?? []).map((key) => sortKey(column(translate(key.value, scope)), key)),
    native(native, args, { where, orderBy = [], ignoreNulls, ...options } = {}) {
      const kept = [filter, where].filter(Boolean).join(' AND ');
      const order = orderBy.length > 0 ? ` ORDER BY ${orderBy.join(', ')}` : '';
      const inner = `${(options.distinct ?? distinct) ? 'DISTINCT ' : ''}${args.join(', ')}${order}${ignoreNulls ? ' IGNORE NULLS' : ''}`;
      return place(`${native}(${inner})${kept && ` FILTER (WHERE ${kept})`}`);
    },
  });
  return { sql, type, span };
}
