import type { Expression, GroupBy } from '../ast/index.ts';
import type { Cursor } from './cursor.ts';
import { unsupported } from './errors.ts';
import { expression } from './expressions.ts';
import { atClause } from './keywords.ts';

const atGroupingSets = (cursor: Cursor): boolean =>
  cursor.at('ROLLUP', '(') || cursor.at('CUBE', '(') || cursor.at('GROUPING', 'SETS');

/** What follows GROUP. */
export function grouping(cursor: Cursor): GroupBy {
  cursor.expect('BY');
  const endsAfterWord = cursor.atEnd(1) || [')', ';'].includes(cursor.key(1)) || atClause(cursor, 1);
  if (endsAfterWord && cursor.accept('ALL')) return { mode: 'all' };
  const parts = cursor.list((): GroupBy =>
    atGroupingSets(cursor) ? groupingSets(cursor, []) : { mode: 'plain', keys: [expression(cursor)] },
  );
  const keys = parts.flatMap((part) => (part.mode === 'plain' ? part.keys : []));
  if (keys.length < parts.length) return parts.length === 1 ? parts[0]! : { mode: 'product', parts };
  if (cursor.at('GROUPING', 'SETS')) return groupingSets(cursor, keys);
  return { mode: cursor.accept('WITH') ? cursor.expectChoice({ ROLLUP: 'rollup', CUBE: 'cube' }) : 'plain', keys };
}

function groupKey(cursor: Cursor): Expression {
  if (!atGroupingSets(cursor)) return expression(cursor);
  throw unsupported(
    'ROLLUP, CUBE or GROUPING SETS inside another',
    cursor.spanAhead(),
    'List every group in one GROUPING SETS.',
  );
}

function groupingSets(cursor: Cursor, keys: Expression[]): GroupBy {
  const mode = cursor.choose({ ROLLUP: 'rollup', CUBE: 'cube' });
  if (mode) return { mode, keys: cursor.bracketedList(groupKey) };
  cursor.expect('GROUPING', 'SETS');
  const sets = cursor.bracketedList(() => {
    if (cursor.accept('(', ')')) return [];
    const key = groupKey(cursor);
    return key.kind === 'row' ? key.items : [key];
  });
  return { mode: 'sets', keys, sets };
}
