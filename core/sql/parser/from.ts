import type { Alias, DerivedTable, FromItem, Join, LateralView } from '../ast/index.ts';
import { tableCall } from './calls.ts';
import { phrases, type Cursor } from './cursor.ts';
import { unsupported } from './errors.ts';
import { expression } from './expressions.ts';
import { fileSource } from './files.ts';
import { atBareAlias, atClause, atQuery, atValue } from './keywords.ts';
import { atString } from './literals.ts';
import { atName, identifier, name, objectName, tableAlias } from './names.ts';
import { pivot, unpivot } from './pivots.ts';
import { query, queryOf, values } from './queries.ts';

const TIME_TRAVEL = phrases(
  'VERSION AS OF, TIMESTAMP AS OF, FOR VERSION AS OF, FOR TIMESTAMP AS OF, FOR SYSTEM_VERSION, FOR SYSTEM_TIME',
);
const UNSUPPORTED_SUFFIXES = phrases('TABLESAMPLE, WATERMARK (, MATCH_RECOGNIZE');

export function fromClause(cursor: Cursor): FromItem {
  let item = fromItem(cursor);
  for (let longer = extended(cursor, item); longer; longer = extended(cursor, item)) item = longer;
  return item;
}

function extended(cursor: Cursor, input: FromItem): FromItem | undefined {
  cursor.refuse(UNSUPPORTED_SUFFIXES);
  if (cursor.accept('LATERAL', 'VIEW')) return lateralView(cursor, input);
  if (cursor.accept('PIVOT')) return pivot(cursor, input);
  if (cursor.accept('UNPIVOT')) return unpivot(cursor, input);
  if (!cursor.accept(',')) return join(cursor, input);
  return {
    kind: 'join',
    type: 'cross',
    left: input,
    right: fromItem(cursor),
    natural: false,
    span: cursor.spanFrom(input.span.start),
  };
}

function joinType(cursor: Cursor): Join['type'] | undefined {
  const side = cursor.choose({ LEFT: 'left', RIGHT: 'right', FULL: 'full' });
  if (side && cursor.accept('OUTER')) return side;
  if (side) return (side === 'left' ? cursor.choose({ SEMI: 'semi', ANTI: 'anti' }) : undefined) ?? side;
  return cursor.at('JOIN') ? 'inner' : cursor.choose({ INNER: 'inner', CROSS: 'cross', SEMI: 'semi', ANTI: 'anti' });
}

function join(cursor: Cursor, left: FromItem): Join | undefined {
  const natural = cursor.accept('NATURAL');
  const type = joinType(cursor);
  if (!type && !natural) return undefined;
  cursor.expect('JOIN');
  const right = fromItem(cursor);
  const on = !natural && cursor.accept('ON') ? expression(cursor) : undefined;
  const using = !natural && !on && cursor.accept('USING') ? cursor.bracketedList(identifier) : undefined;
  return {
    kind: 'join',
    type: type ?? 'inner',
    left,
    right,
    natural,
    on,
    using,
    span: cursor.spanFrom(left.span.start),
  };
}

/** One table, file reference, subquery or table function, with its alias. */
export function fromItem(cursor: Cursor): FromItem {
  const { start } = cursor;
  const lateral = cursor.accept('LATERAL');
  if (cursor.at('(')) {
    if (!atQuery(cursor, 1) || atJoinedValues(cursor)) return bracketedJoin(cursor);
    return {
      kind: 'derived',
      query: cursor.bracketed(query),
      lateral,
      alias: tableAlias(cursor),
      span: cursor.spanFrom(start),
    };
  }
  if (cursor.at('VALUES') && (atValue(cursor, 1) || cursor.key(1) === '-')) return derivedValues(cursor);
  const files = fileSource(cursor);
  if (files)
    return {
      ...files,
      kind: 'files',
      source: cursor.spanFrom(start),
      alias: aliasOfStored(cursor),
      span: cursor.spanFrom(start),
    };
  if (cursor.key(1) === '(' && !cursor.at('IDENTIFIER')) {
    return {
      kind: 'table-function',
      call: tableCall(cursor),
      lateral,
      alias: tableAlias(cursor),
      span: cursor.spanFrom(start),
    };
  }
  if (!atName(cursor) && !cursor.at(':') && cursor.key(1) !== '-') {
    throw cursor.expected('a table', atString(cursor) ? "To read files, write read_files('path')." : undefined);
  }
  if (atClause(cursor) && atValue(cursor, 1)) throw cursor.expected('a table');
  return { kind: 'table', name: objectName(cursor), alias: aliasOfStored(cursor), span: cursor.spanFrom(start) };
}

/** Whether a bracket holds `VALUES ... JOIN ...`, which starts as a query does. */
function atJoinedValues(cursor: Cursor): boolean {
  if (cursor.key(1) !== 'VALUES') return false;
  const end = cursor.pastBrackets(0);
  for (let at = 2; at < end; at = cursor.key(at) === '(' ? cursor.pastBrackets(at) : at + 1)
    if (['JOIN', 'FROM'].includes(cursor.key(at))) return cursor.key(at) === 'JOIN';
  return false;
}

function aliasOfStored(cursor: Cursor): Alias | undefined {
  cursor.refuse(TIME_TRAVEL);
  if (cursor.at('@')) throw unsupported('Time travel with @', cursor.spanAhead());
  if (cursor.at('WITH', '(')) throw unsupported('WITH (options) on a table', cursor.spanAhead());
  return tableAlias(cursor);
}

function bracketedJoin(cursor: Cursor): FromItem {
  const { start } = cursor;
  const inner = cursor.bracketed(() => cursor.nested(fromClause));
  const span = cursor.spanFrom(start);
  const alias = tableAlias(cursor);
  if (!alias) return { ...inner, span };
  if (inner.kind !== 'join' && inner.kind !== 'lateral-view') return { ...inner, alias, span: cursor.spanFrom(start) };
  throw unsupported('An alias for a join in brackets', alias.span, 'Write (SELECT * FROM a JOIN b ON ...) AS name.');
}

export function derivedValues(cursor: Cursor): DerivedTable {
  const { start } = cursor;
  return {
    kind: 'derived',
    query: queryOf(values(cursor)),
    lateral: false,
    alias: tableAlias(cursor),
    span: cursor.spanFrom(start),
  };
}

function lateralView(cursor: Cursor, input: FromItem): LateralView {
  const outer = cursor.accept('OUTER');
  const call = tableCall(cursor);
  const viewName = !cursor.at('AS') && atBareAlias(cursor) ? name(cursor) : undefined;
  const columns = cursor.accept('AS') || atBareAlias(cursor) ? cursor.list(name) : [];
  return { kind: 'lateral-view', input, outer, call, name: viewName, columns, span: cursor.spanFrom(input.span.start) };
}
