import { LoadbookError } from '../../../errors/error.ts';
import { duckName, duckType } from '../../../local/spelling.ts';
import type { ColumnDefinition, Identifier, TableChange } from '../../../sql/ast/index.ts';
import { findByName, sameName } from '../../../sql/names.ts';
import { sameType, type DataType } from '../../../sql/types.ts';
import { type StoredColumn, type StoredTable } from '../catalog.ts';
import { columnsIn } from '../constraints.ts';
import { spell } from '../names.ts';
import { idConstraint, type ColumnRecord, type TableRecord } from '../record.ts';
import { invalidQuery, typeLabel, unsupported } from '../translator/errors.ts';
import type { Workspace } from '../workspace.ts';
import { columnRecord, columnSql, defaultOf, newColumn, type NewColumn } from './columns.ts';
import { checkDistinct, requireColumn } from './errors.ts';
import { widens } from './widening.ts';

type Change<Do> = Extract<TableChange, { do: Do }>;

const alter = ({ link }: Workspace, table: StoredTable, action: string): Promise<number> =>
  link.run(`ALTER TABLE ${table.sql} ${action}`);

const without = (record: TableRecord, name: string): ColumnRecord[] =>
  record.columns.filter((column) => !sameName(column.name, name));

/** Stored expressions name their columns in text, so, as in Delta, such a column keeps its name. */
function checkUnreferenced(table: StoredTable, { name, span }: Identifier): void {
  const mentions = (text?: string): boolean => text !== undefined && !!findByName(columnsIn(text, table.columns), name);
  const user =
    table.record.checks.find((check) => mentions(check.condition)) ??
    table.record.columns.find((column) => mentions(column.generated));
  if (!user) return;
  const summary = `The column ${spell(name)} is used by ${spell(user.name)}.`;
  const reason = 'A constraint or a generated column would be left naming a column that is gone.';
  throw invalidQuery(summary, reason, `Drop ${spell(user.name)} first.`, span);
}

export async function addColumns(
  table: StoredTable,
  definitions: ColumnDefinition[],
  workspace: Workspace,
): Promise<TableRecord> {
  checkDistinct([...table.columns, ...definitions], definitions[0]!.span);
  const added: NewColumn[] = [];
  for (const definition of definitions) {
    if (definition.generated ?? definition.identity)
      throw unsupported('Adding a generated column', definition.span, 'Delta takes one only in CREATE TABLE.');
    added.push(await newColumn(definition, table.columns, workspace));
  }
  const bare = added.map((column) => columnSql({ ...column, nativeDefault: undefined }));
  // Each ADD COLUMN copies the whole definition, so thousands of them take gigabytes. A table with no columns has no rows.
  const whole = [...bare, ...(table.id ? [idConstraint(table.id)] : [])].join(', ');
  if (table.columns.length === 0) await workspace.link.run(`CREATE OR REPLACE TABLE ${table.sql} (${whole})`);
  else for (const one of bare) await alter(workspace, table, `ADD COLUMN ${one}`);
  for (const [index, column] of added.entries()) {
    const definition = definitions[index]!;
    const name = duckName(column.name);
    if (definition.default) {
      const { sql, nativeDefault } = await defaultOf(definition.default, column, workspace);
      await workspace.link.run(`UPDATE ${table.sql} SET ${name} = ${sql}`);
      if (nativeDefault) await alter(workspace, table, `ALTER COLUMN ${name} SET DEFAULT (${nativeDefault})`);
    }
    if (column.notNull) await alter(workspace, table, `ALTER COLUMN ${name} SET NOT NULL`);
  }
  return { ...table.record, columns: [...table.record.columns, ...added.flatMap(columnRecord)] };
}

export async function dropColumns(
  table: StoredTable,
  change: Change<'drop-columns'>,
  workspace: Workspace,
): Promise<TableRecord> {
  const record = { ...table.record };
  const dropped = change.columns.filter((column) => !change.ifExists || findByName(table.columns, column.name));
  for (const reference of dropped) {
    const { name } = requireColumn(table.columns, reference);
    checkUnreferenced(table, reference);
    if (dropped.length === table.columns.length || table.partitionedBy.includes(name)) {
      const reason = 'A table keeps its partition columns, and at least one column.';
      throw invalidQuery(
        `The column ${spell(name)} cannot be dropped.`,
        reason,
        'Use CREATE OR REPLACE TABLE.',
        reference.span,
      );
    }
    await alter(workspace, table, `DROP COLUMN ${duckName(name)}`);
    record.columns = without(record, name);
    if (record.primaryKey.some((key) => sameName(key, name))) record.primaryKey = [];
    record.foreignKeys = record.foreignKeys?.filter((key) => !key.columns.includes(name));
  }
  return record;
}

export async function renameColumn(
  table: StoredTable,
  { column, to }: Change<'rename-column'>,
  workspace: Workspace,
): Promise<TableRecord> {
  const old = requireColumn(table.columns, column);
  checkUnreferenced(table, column);
  checkDistinct([...table.columns.filter((other) => other !== old), to], to.span);
  await alter(workspace, table, `RENAME COLUMN ${duckName(old.name)} TO ${duckName(to.name)}`);
  const renamed = (name: string): string => (sameName(name, old.name) ? to.name : name);
  const { record } = table;
  return {
    ...record,
    columns: record.columns.map((recorded) => ({ ...recorded, name: renamed(recorded.name) })),
    primaryKey: record.primaryKey.map(renamed),
    foreignKeys: record.foreignKeys?.map((key) => ({ ...key, columns: key.columns.map(renamed) })),
    partitionedBy: record.partitionedBy.map(renamed),
  };
}

function checkWidens(column: StoredColumn, type: DataType, { span }: Identifier): void {
  if (widens(column.type, type)) return;
  throw new LoadbookError(
    {
      cause: 'type-mismatch',
      summary: `The column ${spell(column.name)} cannot change from ${typeLabel(column.type).slice(0, 50)} to ${typeLabel(type).slice(0, 50)}.`,
      reason: 'A column may only widen, to a type that holds every value it could have.',
      resolution:
        'Rewrite the table with CREATE OR REPLACE TABLE ... AS SELECT from itself and a CAST. Its files stay loaded.',
      subject: column.name,
    },
    span,
  );
}

export async function alterColumn(
  table: StoredTable,
  change: Change<'alter-column'>,
  workspace: Workspace,
): Promise<TableRecord> {
  const old = requireColumn(table.columns, change.column);
  const column = { ...findByName(table.record.columns, old.name), name: old.name, type: change.type ?? old.type };
  const set = (action: string): Promise<number> =>
    alter(workspace, table, `ALTER COLUMN ${duckName(old.name)} ${action}`);
  if (!sameType(column.type, old.type)) {
    checkWidens(old, column.type, change.column);
    if (duckType(column.type) !== duckType(old.type)) await set(`TYPE ${duckType(column.type)}`);
  }
  if (change.notNull !== undefined) await set(change.notNull ? 'SET NOT NULL' : 'DROP NOT NULL');
  if (change.default !== undefined) {
    const value = change.default && (await defaultOf(change.default, column, workspace));
    await set(value?.nativeDefault ? `SET DEFAULT (${value.nativeDefault})` : 'DROP DEFAULT');
    column.default = value?.default;
  }
  column.comment = change.comment ?? old.comment;
  return { ...table.record, columns: [...without(table.record, old.name), ...columnRecord(column)] };
}
