import type { Call, FrameBound, Window } from '../../../../sql/ast/index.ts';
import { foldName } from '../../../../sql/names.ts';
import { isInteger, isNumeric } from '../../../../sql/types.ts';
import type { AggregateFunction, SortValue } from '../aggregates/entry.ts';
import { cast } from '../casts/cast.ts';
import { isTime } from '../coercion.ts';
import { requireComparable } from '../comparison.ts';
import { invalidQuery, typeLabel, typeMismatch } from '../errors.ts';
import { seeing, type Scope } from '../scope.ts';
import type { Typed } from '../typed.ts';
import { aggregation, sortKey } from './aggregation.ts';
import { translate } from './translate.ts';

/** A window with what it takes from the WINDOW clause filled in. */
export function resolvedWindow(window: Window, named: ReadonlyMap<string, Window> | undefined, depth = 0): Window {
  if (window.base === undefined || !named) return window;
  const found = named.get(foldName(window.base));
  if (!found || depth > named.size)
    throw invalidQuery(
      `There is no window named ${window.base}.`,
      'The WINDOW clause does not define it.',
      `Add WINDOW ${window.base} AS (...).`,
      window.span,
    );
  const base = resolvedWindow(found, named, depth + 1);
  return {
    ...base,
    orderBy: window.orderBy.length > 0 ? window.orderBy : base.orderBy,
    frame: window.frame ?? base.frame,
    span: window.span,
  };
}

export function translateWindow(node: Call, over: Window, entry: AggregateFunction, outer: Scope): Typed {
  const { name, span } = node;
  if (!outer.windows)
    throw invalidQuery(
      `A window function cannot be used in ${outer.clause}.`,
      'Windows are computed after rows have been filtered and grouped.',
      'Filter by it with QUALIFY, or compute it in a subquery.',
      span,
    );
  const { layers, named, seesAliases } = outer.windows;
  const scope = { ...outer, parameters: undefined, aliases: seesAliases ? outer.aliases : undefined };
  const window = resolvedWindow(over, named);
  if (entry.traits.includes('sorted') && window.orderBy.length === 0)
    throw invalidQuery(
      `${name} needs a sorted window.`,
      'Its value depends on the order of the rows.',
      'Add ORDER BY inside OVER (...).',
      span,
    );
  const partition = window.partitionBy.map((key) => translate(key, scope));
  partition.forEach(requireComparable);
  const order = window.orderBy.map((key) => sortKey(translate(key.value, scope), key));
  const clauses = [
    partition.length > 0 && `PARTITION BY ${partition.map((key) => key.sql).join(', ')}`,
    order.length > 0 && `ORDER BY ${order.map((key) => key.sql).join(', ')}`,
    frame(node, window, entry, order, seeing(scope, [], 'a window frame')),
  ];
  const spec = clauses.filter(Boolean).join(' ');
  return aggregation(node, entry, { scope, layers, place: (sql) => layers.add(`${sql} OVER (${spec})`, name) });
}

function frame(
  { name }: Call,
  window: Window,
  entry: AggregateFunction,
  order: readonly SortValue[],
  scope: Scope,
): string | undefined {
  if (!window.frame) return undefined;
  const { unit, from, to } = window.frame;
  const invalid = (reason: string, resolution: string): Error =>
    invalidQuery('The window frame is not valid.', reason, resolution, window.span);
  if (entry.traits.includes('frameless')) {
    if (unit === 'rows' && from.side === 'preceding' && !from.offset && to.side === 'current') return undefined;
    throw invalid(`${name} chooses its own rows.`, 'Remove ROWS or RANGE.');
  }
  const whole = [from, to].every((bound) => bound.side !== 'current' && !bound.offset);
  if (unit === 'range' && !whole && (order.length === 0 || (order.length > 1 && (from.offset || to.offset))))
    throw invalid('RANGE measures along one sort key.', 'Give the window one ORDER BY key, or use ROWS.');
  const [start, end] = [from, to].map((bound) => position(bound, scope));
  if (start! > end! || start === Infinity || end === -Infinity)
    throw invalid('It starts after it ends.', 'Swap its bounds.');
  const spell = ({ side, offset }: FrameBound): string => {
    if (side === 'current') return 'CURRENT ROW';
    return `${offset ? distance(translate(offset, scope), unit === 'range' ? order[0]!.value : undefined) : 'UNBOUNDED'} ${side.toUpperCase()}`;
  };
  return `${unit.toUpperCase()} BETWEEN ${spell(from)} AND ${spell(to)}`;
}

/** Where a bound lies from the current row; NaN where that is not a plain number. */
function position({ side, offset }: FrameBound, scope: Scope): number {
  if (side === 'current') return 0;
  return (side === 'preceding' ? -1 : 1) * (offset ? Number(translate(offset, scope).constant) : Infinity);
}

/** A count of rows, or a distance along `key`. */
function distance(offset: Typed, key: Typed | undefined): string {
  if (key && isNumeric(key.type) && isNumeric(offset.type)) return cast(offset, key.type).sql;
  const fits = isInteger(offset.type)
    ? !key || key.type.kind === 'date'
    : offset.type.kind === 'interval' && key && isTime(key.type);
  if (fits) return offset.sql;
  throw typeMismatch(
    `A frame over ${key ? typeLabel(key.type) : 'rows'} cannot be measured in ${typeLabel(offset.type)}.`,
    offset.span,
    'Use a whole number for rows, and an INTERVAL for timestamps.',
  );
}
