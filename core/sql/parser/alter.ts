import type { AlterTable, ColumnDefinition, Identifier, Statement, TableChange } from '../ast/index.ts';
import { atConstraint, columnDefinition, constraint, noConstraints } from './columns.ts';
import { clustering, otherObject } from './create.ts';
import { phrases, type Cursor } from './cursor.ts';
import { dataType } from './data-types.ts';
import { syntaxError, unsupported } from './errors.ts';
import { expression } from './expressions.ts';
import { jobOptions } from './jobs.ts';
import { stringValue } from './literals.ts';
import { identifier, identifiers, name, objectName } from './names.ts';
import { optionList, optionName } from './options.ts';

const UNSUPPORTED_OBJECTS = phrases('ALTER VIEW, ALTER SCHEMA, ALTER DATABASE, ALTER CATALOG');
const UNSUPPORTED_CHANGES =
  phrases(`ADD PARTITION, DROP PARTITION, PARTITION, RECOVER PARTITIONS, REPLACE COLUMNS, SET LOCATION, SET OWNER,
  OWNER TO, SET TAGS, UNSET TAGS, SET ROW FILTER, DROP ROW FILTER, DROP FEATURE, DROP FOREIGN KEY, SET SERDE, ENABLE, DISABLE, INHERIT`);
const UNSUPPORTED_COLUMN_CHANGES = phrases('FIRST, AFTER, SET MASK, DROP MASK, SET TAGS, UNSET TAGS, SYNC IDENTITY');

export function alter(cursor: Cursor): Statement {
  cursor.refuse(UNSUPPORTED_OBJECTS);
  const { start } = cursor.next();
  if (cursor.accept('TABLE')) {
    return { kind: 'alter-table', name: objectName(cursor), change: tableChange(cursor), span: cursor.spanFrom(start) };
  }
  if (!cursor.accept('JOB')) throw otherObject(cursor, 'ALTER', 'TABLE or JOB');
  const jobName = objectName(cursor);
  cursor.expect('SET');
  return { kind: 'alter-job', name: jobName, options: jobOptions(cursor), span: cursor.spanFrom(start) };
}

export const ifExists = (cursor: Cursor): boolean => cursor.accept('IF', 'EXISTS');

function tableChange(cursor: Cursor): TableChange {
  cursor.refuse(UNSUPPORTED_CHANGES);
  if (cursor.accept('RENAME', 'TO')) return { do: 'rename', to: objectName(cursor) };
  if (cursor.accept('RENAME')) {
    cursor.expect('COLUMN');
    const column = topLevelColumn(cursor);
    cursor.expect('TO');
    return { do: 'rename-column', column, to: identifier(cursor) };
  }
  if (cursor.accept('ADD')) return atConstraint(cursor) ? addConstraint(cursor) : addColumns(cursor);
  if (cursor.accept('DROP')) return dropPart(cursor);
  if (cursor.acceptAny('ALTER', 'CHANGE')) return alterColumn(cursor);
  if (cursor.accept('SET', 'TBLPROPERTIES')) return { do: 'set-properties', properties: optionList(cursor) };
  if (cursor.accept('UNSET', 'TBLPROPERTIES')) {
    ifExists(cursor);
    return { do: 'unset-properties', names: cursor.bracketedList(optionName) };
  }
  if (!cursor.accept('CLUSTER', 'BY')) throw cursor.expected('ADD, ALTER, DROP, RENAME or SET TBLPROPERTIES');
  clustering(cursor);
  return { do: 'layout' };
}

function refuseField(cursor: Cursor): void {
  if (cursor.key(1) === '.') throw unsupported('Altering a field inside a struct', cursor.spanAhead(3));
}

function topLevelColumn(cursor: Cursor): Identifier {
  refuseField(cursor);
  return identifier(cursor);
}

function addConstraint(cursor: Cursor): TableChange {
  const found = noConstraints();
  constraint(cursor, found);
  if (found.checks[0]) return { do: 'add-check', check: found.checks[0] };
  if (found.foreignKeys[0]) return { do: 'add-foreign-key', key: found.foreignKeys[0] };
  return { do: 'add-primary-key', columns: found.primaryKey, name: found.primaryKeyName };
}

function addedColumn(cursor: Cursor): ColumnDefinition {
  refuseField(cursor);
  const found = noConstraints();
  const column = columnDefinition(cursor, found);
  if (found.checks.length + found.primaryKey.length + found.foreignKeys.length > 0) {
    throw syntaxError(
      'A new column cannot bring a constraint.',
      column.span,
      'Add it afterwards with ALTER TABLE ... ADD CONSTRAINT.',
    );
  }
  cursor.refuse(UNSUPPORTED_COLUMN_CHANGES);
  return column;
}

function addColumns(cursor: Cursor): TableChange {
  if (!cursor.acceptAny('COLUMN', 'COLUMNS')) throw cursor.expected('COLUMN or CONSTRAINT');
  return { do: 'add-columns', columns: cursor.at('(') ? cursor.bracketedList(addedColumn) : cursor.list(addedColumn) };
}

function dropPart(cursor: Cursor): TableChange {
  if (cursor.acceptAny('COLUMN', 'COLUMNS')) {
    const mayBeMissing = ifExists(cursor);
    refuseField(cursor);
    return { do: 'drop-columns', ifExists: mayBeMissing, columns: identifiers(cursor) };
  }
  const isKey = cursor.accept('PRIMARY', 'KEY');
  if (!isKey && !cursor.accept('CONSTRAINT')) throw cursor.expected('COLUMN, CONSTRAINT or PRIMARY KEY');
  const mayBeMissing = ifExists(cursor);
  const change: TableChange = isKey
    ? { do: 'drop-primary-key' }
    : { do: 'drop-constraint', ifExists: mayBeMissing, name: name(cursor) };
  cursor.acceptAny('RESTRICT', 'CASCADE');
  return change;
}

function alterColumn(cursor: Cursor): TableChange {
  cursor.accept('COLUMN');
  const change = { do: 'alter-column', column: topLevelColumn(cursor) } as const;
  cursor.refuse(UNSUPPORTED_COLUMN_CHANGES);
  if (cursor.accept('TYPE')) return { ...change, type: dataType(cursor) };
  if (cursor.accept('COMMENT')) return { ...change, comment: stringValue(cursor) };
  if (cursor.accept('SET', 'NOT', 'NULL')) return { ...change, notNull: true };
  if (cursor.accept('DROP', 'NOT', 'NULL')) return { ...change, notNull: false };
  if (cursor.accept('SET', 'DEFAULT')) return { ...change, default: expression(cursor) };
  if (cursor.accept('DROP', 'DEFAULT')) return { ...change, default: null };
  throw cursor.expected('TYPE, COMMENT, SET or DROP NOT NULL, or SET or DROP DEFAULT');
}

export function commentOn(cursor: Cursor): AlterTable {
  const { start } = cursor.next();
  cursor.expect('ON');
  if (cursor.accept('TABLE')) {
    return {
      kind: 'alter-table',
      name: objectName(cursor),
      change: { do: 'comment', comment: commentText(cursor) },
      span: cursor.spanFrom(start),
    };
  }
  if (!cursor.accept('COLUMN')) throw unsupported('COMMENT ON anything but a table or column', cursor.spanAhead());
  const first = identifier(cursor);
  const owners = [first];
  cursor.expect('.');
  let column = identifier(cursor);
  for (; cursor.accept('.'); column = identifier(cursor)) owners.push(column);
  const span = { start: first.span.start, end: (owners.at(-1) ?? first).span.end };
  const change: TableChange = { do: 'alter-column', column, comment: commentText(cursor) ?? '' };
  return {
    kind: 'alter-table',
    name: { kind: 'name', parts: owners.map((part) => part.name), span },
    change,
    span: cursor.spanFrom(start),
  };
}

function commentText(cursor: Cursor): string | null {
  cursor.expect('IS');
  return cursor.accept('NULL') ? null : stringValue(cursor);
}
