import { findAll } from '../../sql/walk.ts';
import { sameTable, tableLabel, tableNameOf } from '../../warehouses/names.ts';
import type { Connection, Namespace, TableInfo } from '../../warehouses/warehouse.ts';
import type { WriteRequest } from '../request.ts';
import type { Work } from '../work.ts';
import { LogStore } from './store.ts';

/** The id of a table that is replaced by a query over itself. Its rows live on, so its files must stay loaded. */
export async function rewrittenId(
  { statement, target, namespace }: WriteRequest,
  { connection }: Work,
): Promise<string | undefined> {
  if (statement.kind !== 'create-table' || !statement.replace) return undefined;
  const readsItself = findAll(statement, 'table').some(({ name }) =>
    sameTable(tableNameOf(name.parts, namespace), target),
  );
  return readsItself ? (await connection.describeTable(target))?.id : undefined;
}

// The log knows a table by its id, so loads are right without the next two. They keep what people read in it tidy.

export async function forgetTable(connection: Connection, { id: target_id, name }: TableInfo): Promise<void> {
  if (target_id === undefined) return;
  const log = new LogStore(connection, name.catalog);
  await log.remove('held_files', { target_id });
  // Where tables keep versions, RESTORE or UNDROP may bring this one back, with its rows.
  if (!connection.versions)
    for (const table of ['loaded_files', 'streams'] as const) await log.remove(table, { target_id });
}

export async function renameTable(
  connection: Connection,
  { id: target_id, name }: TableInfo,
  parts: readonly string[],
  namespace: Namespace,
): Promise<void> {
  // A new name of one part leaves the table in its schema.
  const target = tableLabel(tableNameOf(parts, parts.length === 1 ? name : namespace));
  if (target_id === undefined) return;
  const log = new LogStore(connection, name.catalog);
  for (const table of ['loads', 'loaded_files', 'held_files'] as const)
    await log.update(table, { target_id }, { target });
}
