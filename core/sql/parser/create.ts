import type { CreateSchema, CreateTable, CreateView, Identifier, Statement } from '../ast/index.ts';
import { atConstraint, columnDefinition, constraint, noConstraints, setPrimaryKey } from './columns.ts';
import { phrases, type Cursor } from './cursor.ts';
import { syntaxError, unsupported } from './errors.ts';
import { createJob, jobOption } from './jobs.ts';
import { atQuery, words } from './keywords.ts';
import { stringValue } from './literals.ts';
import { identifier, identifiers, name, objectName } from './names.ts';
import { optionList } from './options.ts';
import { query } from './queries.ts';

const OTHER_OBJECTS =
  words(`FUNCTION PROCEDURE VOLUME CONNECTION SHARE RECIPIENT VARIABLE INDEX BLOOMFILTER MATERIALIZED STREAMING
  LIVE GLOBAL FOREIGN EXTERNAL LOCATION CREDENTIAL STORAGE SERVER POLICY FLOW ICEBERG S3 TABLE`);
const UNSUPPORTED_TABLE_CLAUSES =
  phrases(`SHALLOW CLONE, DEEP CLONE, CLONE, CLUSTERED BY, STORED AS, STORED BY, ROW FORMAT,
  WITH ROW FILTER, DEFAULT COLLATION, SKEWED BY`);

export function create(cursor: Cursor): Statement {
  const { start, key } = cursor.next();
  const replace = key === 'REPLACE' || cursor.accept('OR', 'REPLACE');
  if (cursor.at('OR', 'REFRESH'))
    throw unsupported(
      'CREATE OR REFRESH',
      cursor.spanAhead(2),
      'Write INSERT INTO or MERGE INTO over STREAM read_files(...).',
    );
  if (cursor.at('JOB') || cursor.at('SYNC')) return createJob(cursor, start, replace);
  if (cursor.accept('TABLE') || cursor.accept('EXTERNAL', 'TABLE')) return createTable(cursor, start, replace);
  const object = replace ? undefined : cursor.choose({ SCHEMA: 'schema', DATABASE: 'schema', CATALOG: 'catalog' });
  if (object) return createSchema(cursor, start, object);
  const temporary = cursor.acceptAny('TEMP', 'TEMPORARY');
  if (cursor.accept('VIEW')) return createView(cursor, start, replace, temporary);
  throw otherObject(cursor, temporary ? 'CREATE TEMPORARY' : 'CREATE', 'TABLE, VIEW, SCHEMA, CATALOG or JOB');
}

/** The error for CREATE, ALTER or DROP of something that is not a table, view, schema or job. */
export function otherObject(cursor: Cursor, verb: string, expected: string): Error {
  if (!OTHER_OBJECTS.has(cursor.key())) return cursor.expected(expected);
  const isTwoWords = ['VIEW', 'TABLE', 'TEMP', 'TEMPORARY', 'CONNECTION', 'LOCATION'].includes(cursor.key(1));
  return unsupported(
    `${verb} ${cursor.key()}${isTwoWords ? ` ${cursor.key(1)}` : ''}`,
    cursor.spanAhead(isTwoWords ? 2 : 1),
  );
}

function ifNotExists(cursor: Cursor, replace: boolean): boolean {
  const { start } = cursor;
  if (!cursor.accept('IF', 'NOT')) return false;
  cursor.expect('EXISTS');
  if (replace)
    throw syntaxError(
      'OR REPLACE and IF NOT EXISTS cannot be used together.',
      cursor.spanFrom(start),
      'Keep one of them.',
    );
  return true;
}

function createTable(cursor: Cursor, start: number, replace: boolean): CreateTable {
  const table: CreateTable = {
    kind: 'create-table',
    replace,
    ifNotExists: ifNotExists(cursor, replace),
    name: objectName(cursor),
    columns: [],
    ...noConstraints(),
    partitionedBy: [],
    bareClauses: [],
    properties: [],
    span: cursor.spanFrom(start),
  };
  if (!cursor.accept('(', ')') && cursor.at('(') && !atQuery(cursor, 1)) {
    cursor.bracketedList(() =>
      atConstraint(cursor) ? constraint(cursor, table) : table.columns.push(columnDefinition(cursor, table)),
    );
  }
  while (tableClause(cursor, table));
  if (cursor.accept('AS') || cursor.at('(') || atQuery(cursor)) table.query = query(cursor);
  return { ...table, span: cursor.spanFrom(start) };
}

function tableClause(cursor: Cursor, table: CreateTable): boolean {
  const { start } = cursor;
  cursor.refuse(UNSUPPORTED_TABLE_CLAUSES);
  if (cursor.accept('USING')) table.using = name(cursor).toLowerCase();
  else if (cursor.accept('LIKE')) table.like = objectName(cursor);
  else if (cursor.accept('LOCATION')) table.location = stringValue(cursor);
  else if (cursor.acceptAny('TBLPROPERTIES', 'OPTIONS'))
    table.properties = [...table.properties, ...optionList(cursor)];
  else if (cursor.accept('COMMENT', '=') || cursor.accept('COMMENT')) table.comment = stringValue(cursor);
  else if (cursor.accept('CLUSTER', 'BY')) clustering(cursor);
  else if (cursor.accept('PARTITIONED', 'BY', '(')) {
    table.partitionedBy = cursor.list(() => partitionColumn(cursor, table));
    cursor.expect(')');
  } else if (cursor.accept('PARTITIONED', 'BY')) {
    table.partitionedBy = cursor.list(identifier);
    table.bareClauses.push(cursor.spanFrom(start));
  } else if (cursor.accept('PRIMARY', 'KEY')) {
    setPrimaryKey(table, identifiers(cursor));
    table.bareClauses.push(cursor.spanFrom(start));
  } else if (cursor.peek().kind === 'word' && cursor.key(1) === '=') {
    storageOption(cursor);
    table.bareClauses.push(cursor.spanFrom(start));
  } else return false;
  return true;
}

/** Upsolver's tables carry these, and they change no row. */
const STORAGE_OPTIONS = [
  'COMPRESSION',
  'COMPUTE_CLUSTER',
  'DISABLE_COMPACTION',
  'STORAGE_CONNECTION',
  'STORAGE_LOCATION',
];

function storageOption(cursor: Cursor): void {
  const { name: option, value, span } = jobOption(cursor);
  const unique = option === 'GLOBALLY_UNIQUE_KEYS';
  if (STORAGE_OPTIONS.includes(option) || (unique && value === 'FALSE')) return;
  const resolution = unique
    ? 'Remove it together with PARTITIONED BY: the primary key alone then tells rows apart.'
    : 'Remove the option.';
  throw unsupported(`The table option ${option.slice(0, 60)}`, span, resolution);
}

export function clustering(cursor: Cursor): void {
  if (!cursor.acceptAny('AUTO', 'NONE')) cursor.skipBrackets();
}

function partitionColumn(cursor: Cursor, table: CreateTable): Identifier {
  if (cursor.key(1) === '(')
    throw unsupported('Partitioning by an expression', cursor.spanAhead(), 'Partition by a column.');
  if ([',', ')'].includes(cursor.key(1))) return identifier(cursor);
  const span = cursor.spanAhead();
  const column = columnDefinition(cursor, table);
  table.columns.push(column);
  return { kind: 'identifier', name: column.name, span };
}

const viewColumn = (cursor: Cursor): { name: string; comment?: string } => ({
  name: name(cursor),
  comment: cursor.accept('COMMENT') ? stringValue(cursor) : undefined,
});

function createView(cursor: Cursor, start: number, replace: boolean, temporary: boolean): CreateView {
  const head = { replace, temporary, ifNotExists: ifNotExists(cursor, replace), name: objectName(cursor) };
  const listed = cursor.at('(') ? cursor.bracketedList(viewColumn) : [];
  const columns = {
    columns: listed.map((column) => column.name),
    columnComments: listed.map((column) => column.comment),
  };
  if (cursor.at('USING'))
    throw unsupported(
      'CREATE VIEW ... USING',
      cursor.spanAhead(),
      "Write AS SELECT * FROM read_files('path', format => 'csv').",
    );
  cursor.refuse([
    ['WITH', 'SCHEMA'],
    ['WITH', 'METRICS'],
  ]);
  const comment = cursor.accept('COMMENT') ? stringValue(cursor) : undefined;
  if (cursor.accept('TBLPROPERTIES')) optionList(cursor);
  cursor.expect('AS');
  return { kind: 'create-view', ...head, ...columns, comment, query: query(cursor), span: cursor.spanFrom(start) };
}

function createSchema(cursor: Cursor, start: number, object: CreateSchema['object']): CreateSchema {
  const head = { object, ifNotExists: ifNotExists(cursor, false), name: objectName(cursor) };
  let comment: string | undefined;
  for (;;) {
    if (cursor.accept('COMMENT')) comment = stringValue(cursor);
    else if (cursor.accept('LOCATION') || cursor.accept('MANAGED', 'LOCATION')) stringValue(cursor);
    else if (cursor.accept('WITH', 'DBPROPERTIES') || cursor.accept('WITH', 'PROPERTIES')) optionList(cursor);
    else return { kind: 'create-schema', ...head, comment, span: cursor.spanFrom(start) };
  }
}
