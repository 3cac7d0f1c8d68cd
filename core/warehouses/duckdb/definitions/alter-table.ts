import type { AlterTable, Check, ForeignKey, Identifier, TableChange } from '../../../sql/ast/index.ts';
import { findByName, sameName } from '../../../sql/names.ts';
import { requireTable } from '../binder.ts';
import type { StoredTable } from '../catalog.ts';
import { enforceCheck } from '../constraints.ts';
import { spell, tableName } from '../names.ts';
import type { TableRecord } from '../record.ts';
import { invalidQuery } from '../translator/errors.ts';
import type { Workspace } from '../workspace.ts';
import { addColumns, alterColumn, dropColumns, renameColumn } from './alter-columns.ts';
import { checkRecord, propertiesOf } from './columns.ts';
import { alreadyExists, requireColumn } from './errors.ts';
import { foreignKeyRecord } from './foreign-keys.ts';
import { rename } from './rename.ts';

const FOR_VIEWS_TOO: TableChange['do'][] = ['rename', 'comment', 'set-properties', 'unset-properties'];

async function addCheck(table: StoredTable, check: Check, workspace: Workspace): Promise<TableRecord> {
  const { checks } = table.record;
  const added = checkRecord(check, table.columns, `${table.name.table}_check_${checks.length + 1}`, workspace);
  if (findByName(checks, added.name)) throw alreadyExists('constraint', added.name, 'Drop it first.', check.span);
  await enforceCheck(workspace.link, table, added, check.span);
  return { ...table.record, checks: [...checks, added] };
}

function addPrimaryKey(table: StoredTable, columns: Identifier[], primaryKeyName?: string): TableRecord {
  if (table.primaryKey.length > 0)
    throw alreadyExists('primary key of', table.name.table, 'Use DROP PRIMARY KEY first.', columns[0]!.span);
  return {
    ...table.record,
    primaryKeyName,
    primaryKey: columns.map((column) => requireColumn(table.columns, column).name),
  };
}

function addForeignKey({ record, name, columns }: StoredTable, key: ForeignKey, workspace: Workspace): TableRecord {
  const { foreignKeys = [] } = record;
  const added = foreignKeyRecord(key, name.table, columns, workspace);
  if (findByName(foreignKeys, added.name)) throw alreadyExists('constraint', added.name, 'Drop it first.', key.span);
  return { ...record, foreignKeys: [...foreignKeys, added] };
}

function dropConstraint(table: StoredTable, name: string, ifExists: boolean, statement: AlterTable): TableRecord {
  const { record } = table;
  // Databricks names a key after its table, unless it is given a name.
  const keys = record.primaryKey.length > 0 ? [record.primaryKeyName ?? `${table.name.table}_pk`] : [];
  if (keys.some((key) => sameName(key, name))) return { ...record, primaryKey: [] };
  const { checks, foreignKeys = [] } = record;
  const others = [...checks, ...foreignKeys];
  const isKept = (constraint: { name: string }): boolean => !sameName(constraint.name, name);
  if (!others.every(isKept) || ifExists)
    return { ...record, checks: checks.filter(isKept), foreignKeys: foreignKeys.filter(isKept) };
  const reason = `Its constraints are: ${[...keys, ...others.map((other) => other.name)].join(', ') || 'none'}.`;
  const resolution = 'Correct the name or add IF EXISTS.';
  throw invalidQuery(`The table has no constraint ${spell(name)}.`, reason, resolution, statement.span);
}

/** Makes the change in DuckDB, and gives the table's new record if that changes too. */
async function apply(table: StoredTable, statement: AlterTable, workspace: Workspace): Promise<TableRecord | void> {
  const { change } = statement;
  const { record } = table;
  switch (change.do) {
    case 'rename':
      return rename(table, change.to, workspace);
    case 'add-columns':
      return addColumns(table, change.columns, workspace);
    case 'drop-columns':
      return dropColumns(table, change, workspace);
    case 'rename-column':
      return renameColumn(table, change, workspace);
    case 'alter-column':
      return alterColumn(table, change, workspace);
    case 'add-check':
      return addCheck(table, change.check, workspace);
    case 'add-primary-key':
      return addPrimaryKey(table, change.columns, change.name);
    case 'add-foreign-key':
      return addForeignKey(table, change.key, workspace);
    case 'drop-primary-key':
      return { ...record, primaryKey: [] };
    case 'drop-constraint':
      return dropConstraint(table, change.name, change.ifExists, statement);
    case 'set-properties':
      return { ...record, properties: { ...record.properties, ...propertiesOf(change.properties) } };
    case 'unset-properties': {
      const kept = Object.entries(record.properties).filter(([name]) => !change.names.includes(name));
      return { ...record, properties: Object.fromEntries(kept) };
    }
    case 'comment':
      return { ...record, comment: change.comment ?? undefined };
    case 'layout':
      return;
  }
}

export async function alterTable(statement: AlterTable, workspace: Workspace): Promise<void> {
  const { catalog, context } = workspace;
  const table = await catalog.require(tableName(statement.name, context.namespace), statement.name.span);
  if (!FOR_VIEWS_TOO.includes(statement.change.do)) requireTable(table, statement.name);
  const record = await apply(table, statement, workspace);
  if (record) await catalog.save(table, record);
}
