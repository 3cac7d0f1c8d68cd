import type { Span } from '../../errors/error.ts';
import type {
  CommonTable,
  Expression,
  FromItem,
  Query,
  QueryBody,
  Select,
  SetOperation,
  SortKey,
  Values,
} from '../ast/index.ts';
import type { Cursor } from './cursor.ts';
import { unsupported } from './errors.ts';
import { balance, expression, namedExpression } from './expressions.ts';
import { derivedValues, fromClause } from './from.ts';
import { grouping } from './grouping.ts';
import { atValue } from './keywords.ts';
import { name, objectName, optionalNames } from './names.ts';
import { valueOrDefault } from './operands.ts';
import { orderBy, window } from './windows.ts';

/** Spark settles a union's types from left to right, so a chain keeps that shape unless it is this long. */
const LONG_UNION = 64;

export const query = (cursor: Cursor): Query => cursor.nested(() => queryAfter(withClause(cursor), cursor));

export const queryOf = (body: QueryBody): Query => ({
  kind: 'query',
  with: [],
  recursive: false,
  body,
  orderBy: [],
  span: body.span,
});

interface WithClause {
  start: number;
  recursive: boolean;
  tables: CommonTable[];
}

/** With no tables where there is no WITH. */
export function withClause(cursor: Cursor): WithClause {
  const { start } = cursor;
  const hasWith = cursor.accept('WITH');
  const recursive = hasWith && !['AS', '('].includes(cursor.key(1)) && cursor.accept('RECURSIVE');
  return { start, recursive, tables: hasWith ? cursor.list(commonTable) : [] };
}

export function queryAfter({ start, recursive, tables }: WithClause, cursor: Cursor): Query {
  if (tables.length > 0 && ['INSERT', 'MERGE', 'UPDATE', 'DELETE'].includes(cursor.key())) {
    const resolution =
      'Move the WITH into the query that gives the rows, as in INSERT INTO t WITH ... SELECT, or make it a temporary view.';
    throw unsupported(`WITH ${recursive ? 'RECURSIVE ' : ''}before ${cursor.key()}`, cursor.spanAhead(), resolution);
  }
  const body = unions(cursor);
  const isSorted = cursor.at('ORDER');
  const keys = isSorted ? orderBy(cursor) : layout(cursor);
  if (body.kind === 'select' && cursor.at('WINDOW')) {
    body.windows = [...body.windows, ...windowClause(cursor)];
    body.span = cursor.spanFrom(body.span.start);
  }
  if (!isSorted && keys.length > 0 && (cursor.at('LIMIT') || cursor.at('OFFSET')))
    throw unsupported(
      `${cursor.key()} after SORT BY, CLUSTER BY or DISTRIBUTE BY`,
      cursor.spanAhead(),
      'Use ORDER BY, which says what rows are kept.',
    );
  const limit = cursor.accept('LIMIT') && !cursor.accept('ALL') ? expression(cursor) : undefined;
  const offset = cursor.accept('OFFSET') ? expression(cursor) : undefined;
  if (cursor.at('|>')) throw unsupported('The pipe operator |>', cursor.spanAhead());
  const span = cursor.spanFrom(start);
  if (body.kind === 'query' && body.span.start === start && body.span.end === span.end) return body;
  return { kind: 'query', with: tables, recursive, body, orderBy: keys, limit, offset, span };
}

/** These clauses order the rows within each partition, so one sort of them all meets what they promise. */
const layout = (cursor: Cursor): SortKey[] =>
  ['CLUSTER', 'DISTRIBUTE', 'SORT'].flatMap((word) => (cursor.at(word, 'BY') ? orderBy(cursor, word) : []));

function commonTable(cursor: Cursor): CommonTable {
  const { start } = cursor;
  const tableName = name(cursor);
  const columns = cursor.at('(', 'SELECT') ? [] : optionalNames(cursor);
  cursor.refuse([['MAX', 'RECURSION']]);
  cursor.accept('AS');
  return {
    kind: 'common-table',
    name: tableName,
    columns,
    query: cursor.bracketed(query),
    span: cursor.spanFrom(start),
  };
}

function setOperation(operator: SetOperation['operator'], all: boolean, left: QueryBody, right: QueryBody): QueryBody {
  return { kind: 'set-operation', operator, all, left, right, span: { start: left.span.start, end: right.span.end } };
}

const keepsDuplicates = (cursor: Cursor): boolean => cursor.choose({ ALL: true, DISTINCT: false }) ?? false;

function unions(cursor: Cursor): QueryBody {
  let left = intersections(cursor);
  for (;;) {
    const operator = cursor.choose({ UNION: 'union', EXCEPT: 'except', MINUS: 'except' });
    if (!operator) return left;
    const all = keepsDuplicates(cursor);
    const terms = [left, intersections(cursor)];
    while (operator === 'union' && cursor.at('UNION') && (cursor.key(1) === 'ALL') === all) {
      cursor.next();
      keepsDuplicates(cursor);
      terms.push(intersections(cursor));
    }
    const join = (a: QueryBody, b: QueryBody): QueryBody => setOperation(operator, all, a, b);
    left = terms.length > LONG_UNION ? balance(terms, join) : terms.reduce(join);
  }
}

function intersections(cursor: Cursor): QueryBody {
  let left = queryTerm(cursor);
  while (cursor.accept('INTERSECT')) left = setOperation('intersect', keepsDuplicates(cursor), left, queryTerm(cursor));
  return left;
}

function queryTerm(cursor: Cursor): QueryBody {
  const keyword = cursor.spanAhead();
  const { start } = keyword;
  if (cursor.at('SELECT')) return select(cursor, start);
  if (cursor.at('(')) return { ...cursor.bracketed(query), span: cursor.spanFrom(start) };
  if (cursor.at('VALUES')) {
    const table = derivedValues(cursor);
    return table.alias ? selectAll(keyword, table) : table.query.body;
  }
  if (cursor.accept('TABLE')) {
    const tableName = objectName(cursor);
    return selectAll(keyword, { kind: 'table', name: tableName, span: tableName.span });
  }
  if (!cursor.accept('FROM')) throw cursor.expected('a query');
  const from = fromClause(cursor);
  if (cursor.at('INSERT')) throw unsupported('FROM ... INSERT', cursor.spanAhead());
  return cursor.at('SELECT') ? select(cursor, start, from) : selectAll(keyword, from);
}

/** The star that was not written takes the place of the keyword. */
function selectAll(keyword: Span, from: FromItem): Select {
  const star: Expression = { kind: 'star', qualifier: [], except: [], span: keyword };
  return {
    kind: 'select',
    distinct: false,
    items: [star],
    from,
    windows: [],
    span: { start: keyword.start, end: from.span.end },
  };
}

export function values(cursor: Cursor): Values {
  const { start } = cursor.next();
  return { kind: 'values', rows: cursor.list(valuesRow), span: cursor.spanFrom(start) };
}

function valuesRow(cursor: Cursor): Expression[] {
  const after = cursor.at('(') && cursor.key(1) !== 'SELECT' ? cursor.peek(cursor.pastBrackets(0)) : undefined;
  const isRow = after && (after.kind !== 'symbol' || ['', ',', ')', ';'].includes(after.key));
  return isRow ? cursor.bracketedList(() => valueOrDefault(cursor, namedExpression)) : [valueOrDefault(cursor)];
}

function select(cursor: Cursor, start: number, leadingFrom?: FromItem): Select {
  cursor.expect('SELECT');
  if (cursor.at('TOP') && cursor.peek(1).kind === 'number')
    throw cursor.expected('a column', 'Write LIMIT n at the end of the query.');
  const distinct = cursor.accept('DISTINCT');
  if (cursor.at('ALL') && (atValue(cursor, 1) || cursor.key(1) === '*')) cursor.next();
  const items = cursor.list(namedExpression);
  const from = leadingFrom ?? (cursor.accept('FROM') ? fromClause(cursor) : undefined);
  const where = cursor.accept('WHERE') ? expression(cursor) : undefined;
  const groupBy = cursor.accept('GROUP') ? grouping(cursor) : undefined;
  const having = cursor.accept('HAVING') ? expression(cursor) : undefined;
  const early = windowClause(cursor);
  const qualify = cursor.accept('QUALIFY') ? expression(cursor) : undefined;
  const windows = [...early, ...windowClause(cursor)];
  return {
    kind: 'select',
    distinct,
    items,
    from,
    where,
    groupBy,
    having,
    windows,
    qualify,
    span: cursor.spanFrom(start),
  };
}

function windowClause(cursor: Cursor): Select['windows'] {
  if (!cursor.accept('WINDOW')) return [];
  return cursor.list(() => {
    const windowName = name(cursor);
    cursor.expect('AS');
    return { name: windowName, window: window(cursor) };
  });
}
