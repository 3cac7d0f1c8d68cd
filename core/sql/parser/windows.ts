import type { FrameBound, SortKey, Window } from '../ast/index.ts';
import type { Cursor } from './cursor.ts';
import { expression } from './expressions.ts';
import { atName, name } from './names.ts';
import { atClause } from './keywords.ts';

function sortKey(cursor: Cursor): SortKey {
  const value = expression(cursor);
  const descending = cursor.choose({ ASC: false, DESC: true }) ?? false;
  const nulls = cursor.accept('NULLS') ? cursor.expectChoice({ FIRST: 'first', LAST: 'last' }) : undefined;
  return { kind: 'sort-key', value, descending, nulls, span: cursor.spanFrom(value.span.start) };
}

export function orderBy(cursor: Cursor, word = 'ORDER'): SortKey[] {
  cursor.expect(word, 'BY');
  return cursor.list(sortKey);
}

export function overClause(cursor: Cursor): Window | undefined {
  const isAlias = cursor.key(1) !== '(' && (!atName(cursor, 1) || atClause(cursor, 1));
  return !isAlias && cursor.accept('OVER') ? window(cursor) : undefined;
}

export function window(cursor: Cursor): Window {
  const { start } = cursor;
  if (!cursor.accept('('))
    return { kind: 'window', base: name(cursor), partitionBy: [], orderBy: [], span: cursor.spanFrom(start) };
  const base = atName(cursor) && cursor.key(1) === ')' ? name(cursor) : undefined;
  const isPartitioned = cursor.acceptAny('PARTITION', 'DISTRIBUTE', 'CLUSTER');
  if (isPartitioned) cursor.expect('BY');
  const partitionBy = isPartitioned ? cursor.list(expression) : [];
  const keys = cursor.accept('SORT', 'BY') ? cursor.list(sortKey) : cursor.at('ORDER') ? orderBy(cursor) : [];
  const frame = windowFrame(cursor);
  cursor.expect(')');
  return { kind: 'window', base, partitionBy, orderBy: keys, frame, span: cursor.spanFrom(start) };
}

function windowFrame(cursor: Cursor): Window['frame'] {
  const unit = cursor.choose({ ROWS: 'rows', RANGE: 'range' });
  if (!unit) return undefined;
  if (!cursor.accept('BETWEEN')) return { unit, from: frameBound(cursor), to: { side: 'current' } };
  const from = frameBound(cursor);
  cursor.expect('AND');
  return { unit, from, to: frameBound(cursor) };
}

function frameBound(cursor: Cursor): FrameBound {
  if (cursor.accept('CURRENT', 'ROW')) return { side: 'current' };
  const offset = cursor.accept('UNBOUNDED') ? undefined : expression(cursor);
  return { side: cursor.expectChoice({ PRECEDING: 'preceding', FOLLOWING: 'following' }), offset };
}
