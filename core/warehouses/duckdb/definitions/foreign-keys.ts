import type { ForeignKey } from '../../../sql/ast/index.ts';
import type { Column } from '../../../sql/types.ts';
import { tableLabel } from '../../names.ts';
import { spell, tableName } from '../names.ts';
import type { ForeignKeyRecord } from '../record.ts';
import type { Workspace } from '../workspace.ts';
import { requireColumn } from './errors.ts';

/** A key with no name gets the one that Databricks gives it. */
export function foreignKeyRecord(
  key: ForeignKey,
  table: string,
  columns: Column[],
  { context }: Workspace,
): ForeignKeyRecord {
  const parent = tableName(key.parent, context.namespace);
  const listed = key.parentColumns.map((name) => spell(name)).join(', ');
  return {
    name: key.name ?? `${table}_${parent.table}_fk`,
    columns: key.columns.map((name) => requireColumn(columns, { name, span: key.span }).name),
    references: `${tableLabel(parent)}${listed && ` (${listed})`}`,
  };
}
