import { randomUUID } from 'node:crypto';
import type { Span } from '../../../errors/error.ts';
import { duckName } from '../../../local/spelling.ts';
import type { CreateTable, Identifier } from '../../../sql/ast/index.ts';
import { findByName } from '../../../sql/names.ts';
import { isPathTable } from '../../names.ts';
import type { Changes, TableName } from '../../warehouse.ts';
import { selectFrom } from '../binder.ts';
import { PLACEHOLDER, type StoredTable } from '../catalog.ts';
import { noChanges } from '../changes.ts';
import { enforceDefinition } from '../constraints.ts';
import { duckTable, tableName } from '../names.ts';
import { emptyRecord, idConstraint, type TableRecord } from '../record.ts';
import { invalidQuery, unsupported } from '../translator/errors.ts';
import type { Workspace } from '../workspace.ts';
import { checkRecord, columnRecord, columnSql, newColumn, newSequence, propertiesOf } from './columns.ts';
import type { NewColumn } from './columns.ts';
import { dropObject } from './drop.ts';
import { alreadyExists, checkDistinct, requireColumn } from './errors.ts';
import { foreignKeyRecord } from './foreign-keys.ts';
import { ensureSchema } from './schemas.ts';

/** Makes an empty table. A generated column is filled after its row is written, so it cannot be NOT NULL in DuckDB. */
async function buildTable(
  name: TableName,
  columns: NewColumn[],
  record: TableRecord,
  workspace: Workspace,
  span: Span,
): Promise<void> {
  const sql = duckTable(name);
  const id = record.id ?? randomUUID();
  const parts = columns.map(
    (column) => `${columnSql(column)}${column.notNull && !column.generated ? ' NOT NULL' : ''}`,
  );
  await ensureSchema(name, workspace, span);
  await workspace.link.run(
    `CREATE TABLE ${sql} (${parts.join(', ') || `${PLACEHOLDER} BOOLEAN`}, ${idConstraint(id)})`,
  );

  await workspace.catalog.save({ kind: 'table', sql }, { ...record, id, columns: columns.flatMap(columnRecord) });
}

const columnsLike = (table: StoredTable): NewColumn[] =>
  table.columns.map((column) => ({
    ...findByName(table.record.columns, column.name),
    ...column,
    generated: findByName(table.record.columns, column.name)?.generated,
    notNull: !column.nullable,
  }));

interface Contents {
  columns: NewColumn[];
  record?: TableRecord;
  select?: string;
}

async function contentsOf(statement: CreateTable, workspace: Workspace): Promise<Contents> {
  const { binder, context } = workspace;
  if (statement.query) {
    const [declared] = statement.columns;
    if (declared) {
      const summary = 'CREATE TABLE AS takes its columns from the query.';
      const resolution = 'Leave out the list and CAST in the query, or create the table and then INSERT.';
      throw invalidQuery(summary, 'Databricks refuses a list of columns beside it.', resolution, declared.span);
    }
    const query = await binder.query(statement.query, context);
    checkDistinct(query.columns, statement.query.span);
    return { columns: query.columns.map(({ name, type }) => ({ name, type })), select: selectFrom(query) };
  }
  if (statement.like) {
    const { table } = await binder.resolve(tableName(statement.like, context.namespace), statement.like);
    const columns = columnsLike(table);
    for (const column of columns)
      if (column.identity) Object.assign(column, await newSequence(column.identity, workspace));
    return { columns, record: { ...table.record, id: undefined, view: undefined } };
  }
  checkDistinct(statement.columns, statement.span);
  const columns: NewColumn[] = [];
  for (const definition of statement.columns) columns.push(await newColumn(definition, statement.columns, workspace));
  return { columns };
}

function recordOf(
  statement: CreateTable,
  { columns, record = emptyRecord() }: Contents,
  table: string,
  workspace: Workspace,
): TableRecord {
  // A table with no columns yet may name the keys that its first load will bring.
  const keys = (names: Identifier[], inherited: string[]): string[] =>
    names.length === 0
      ? inherited
      : names.map((key) => (columns.length === 0 ? key : requireColumn(columns, key)).name);
  const checks = statement.checks.map((check, index) =>
    checkRecord(check, columns, `${table}_check_${index + 1}`, workspace),
  );
  return {
    ...record,
    comment: statement.comment ?? record.comment,
    primaryKey: keys(statement.primaryKey, record.primaryKey),
    primaryKeyName: statement.primaryKeyName,
    foreignKeys: statement.foreignKeys.map((key) => foreignKeyRecord(key, table, columns, workspace)),
    partitionedBy: keys(statement.partitionedBy, record.partitionedBy),
    checks: [...record.checks, ...checks],
    properties: { ...record.properties, ...propertiesOf(statement.properties) },
  };
}

/** A LOCATION is ignored where the statement itself says what the table holds. */
function checkSelfContained({ location, using = 'delta', columns, query, like, span }: CreateTable): void {
  if (location === undefined || (using.toLowerCase() === 'delta' && (columns.length > 0 || query || like))) return;
  const reason =
    'Its rows would be the files at that location, and the embedded warehouse keeps rows in its own file. read_files reads them where they are.';
  throw unsupported('A table over existing files', span, reason);
}

export async function createTable(statement: CreateTable, workspace: Workspace): Promise<Changes> {
  const { link, catalog, context } = workspace;
  const { span } = statement.name;
  const name = tableName(statement.name, context.namespace);
  if (isPathTable(name)) {
    const reason = 'Delta folders can be read here, but only Databricks writes them.';
    throw unsupported('Writing to a folder', span, reason);
  }
  const existing = await catalog.entry(name);
  if (existing && statement.ifNotExists) return noChanges();
  if (existing?.kind === 'view')
    throw alreadyExists('view', name.table, 'Drop the view, or choose another name.', span);
  if (existing && !statement.replace)
    throw alreadyExists('table', name.table, 'Add IF NOT EXISTS to keep it, or OR REPLACE to start afresh.', span);
  checkSelfContained(statement);

  const contents = await contentsOf(statement, workspace);
  const record = { ...recordOf(statement, contents, name.table, workspace), id: context.keptId };
  for (const column of contents.columns) column.notNull ||= record.primaryKey.includes(column.name);

  // The query may read the table that it replaces, so the new one starts under another name.
  const built = existing ? { ...name, table: `__loadbook_new_${randomUUID()}` } : name;
  await buildTable(built, contents.columns, record, workspace, span);
  const inserted = contents.select ? await link.run(`INSERT INTO ${duckTable(built)} ${contents.select}`) : 0;
  if (existing) {
    await dropObject(name, existing, workspace);
    await link.run(`ALTER TABLE ${duckTable(built)} RENAME TO ${duckName(name.table)}`);
  }
  if (inserted > 0 && record.checks.length > 0) await enforceDefinition(link, await catalog.require(name), span);
  return { ...noChanges(), inserted };
}
