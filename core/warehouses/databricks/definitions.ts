import { LoadbookError } from '../../errors/error.ts';
import { LOG_SCHEMA } from '../../load/log/tables.ts';
import { COMMIT_TIME } from '../../local/relation.ts';
import type { AlterTable, CreateTable, CreateView, Definition, TableChange } from '../../sql/ast/index.ts';
import { findByName } from '../../sql/names.ts';
import { identifier, sql, typeSql, type Sql } from '../../sql/text.ts';
import { sameType, type DataType } from '../../sql/types.ts';
import { isPathTable, tableLabel, tableNameOf, tableSql } from '../names.ts';
import type { Context, Namespace, TableName } from '../warehouse.ts';
import { hasCause, says } from '../../errors/causes.ts';
import { createTableSql } from './create-table.ts';
import type { Session } from './driver/session.ts';
import { encodeNames, PROPERTIES, type Tables } from './tables.ts';

type Properties = Record<string, string>;

/** Delta features that are off until a table needs them, by the error that says so. Each raises what readers must support. */
const FEATURES: [RegExp, Properties][] = [
  [/INVALID_CHARACTERS_IN_COLUMN_NAME|UNSUPPORTED_(RENAME|DROP)_COLUMN/, { 'delta.columnMapping.mode': 'name' }],
  [/WRONG_COLUMN_DEFAULTS/, { 'delta.feature.allowColumnDefaults': 'supported' }],
  [/MANUAL_ENABLEMENT.*timestampNtz/s, { 'delta.feature.timestampNtz': 'supported' }],
  [/MANUAL_ENABLEMENT.*variantType/s, { 'delta.feature.variantType': 'supported' }],
  [/UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP|NOT_SUPPORTED_CHANGE_COLUMN/, { 'delta.enableTypeWidening': 'true' }],
];

const hasConstraints = ({ catalog }: Namespace): boolean => !/^(hive_metastore|spark_catalog)$/i.test(catalog);

/** Tries again with each feature that the warehouse asks for. */
async function withFeatures(attempt: (features: Properties) => Promise<unknown>, allowed = true): Promise<void> {
  for (let features: Properties = {}, left = allowed ? FEATURES : []; ;) {
    try {
      await attempt(features);
      return;
    } catch (error) {
      const needed = left.find(([words]) => says(error, words));
      if (!needed) throw error;
      [features, left] = [{ ...features, ...needed[1] }, left.filter((other) => other !== needed)];
    }
  }
}

/** Delta changes a nested type a field at a time. */
function typeChanges(path: readonly string[], from: DataType, to: DataType): Sql[] {
  if (sameType(from, to)) return [];
  if (from.kind === 'array' && to.kind === 'array') return typeChanges([...path, 'element'], from.element, to.element);
  if (from.kind === 'map' && to.kind === 'map')
    return [
      ...typeChanges([...path, 'key'], from.key, to.key),
      ...typeChanges([...path, 'value'], from.value, to.value),
    ];
  if (from.kind !== 'struct' || to.kind !== 'struct' || !from.fields.every(({ name }) => findByName(to.fields, name)))
    return [sql`ALTER COLUMN ${identifier(...path)} TYPE ${typeSql(to)}`];
  return to.fields.flatMap(({ name, type }, index) => {
    const old = findByName(from.fields, name);
    const place = index === 0 ? sql`FIRST` : sql`AFTER ${identifier(to.fields[index - 1]!.name)}`;
    return old
      ? typeChanges([...path, name], old.type, type)
      : sql`ADD COLUMNS (${identifier(...path, name)} ${typeSql(type)} ${place})`;
  });
}

/** Runs `work`, and once more after making the schema that it found missing. */
export async function inSchema<T>(
  session: Session,
  { catalog, schema }: Namespace,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!hasCause(error, 'schema-not-found')) throw error;
    await session.write(sql`CREATE SCHEMA IF NOT EXISTS ${identifier(catalog, schema)}`).catch((failure: unknown) => {
      if (!hasCause(failure, 'already-exists')) throw failure;
    });
    return work();
  }
}

/** DDL, made to mean on Databricks what it means on the embedded warehouse. */
export class Definitions {
  private readonly session: Session;
  private readonly tables: Tables;

  constructor(session: Session, tables: Tables) {
    this.session = session;
    this.tables = tables;
  }

  async run(text: Sql, statement: Definition, context: Context): Promise<void> {
    try {
      if (statement.kind === 'create-table' || statement.kind === 'create-view')
        await this.create(text, statement, context);
      else if (statement.kind === 'alter-table') await this.alter(text, statement, context);
      else if (statement.kind === 'create-schema' && statement.name.parts.length === 2)
        await this.session.write(text, { signal: context.signal });
      else await this.session.write(text, context);
    } finally {
      this.tables.forget();
    }
  }

  private create(text: Sql, statement: CreateTable | CreateView, context: Context): Promise<unknown> {
    const name = tableNameOf(statement.name.parts, context.namespace);
    // The log gains small files with every load.
    const upkeep: Properties = name.schema === LOG_SCHEMA ? { 'delta.autoOptimize.autoCompact': 'true' } : {};
    const create = (): Promise<unknown> =>
      statement.kind === 'create-view' || (statement.using ?? 'delta') !== 'delta'
        ? this.session.write(text, context)
        : withFeatures((features) =>
            this.session.write(
              createTableSql(
                text,
                statement,
                hasConstraints(name) && !isPathTable(name),
                { ...upkeep, ...features },
                context.keptId,
              ),
              context,
            ),
          );
    return isPathTable(name) ? create() : inSchema(this.session, name, create);
  }

  private async alter(text: Sql, { name: written, change }: AlterTable, context: Context): Promise<void> {
    const name = tableNameOf(written.parts, context.namespace);
    const table = await this.tables.describe(name);
    if (table && !table.ours && change.do === 'add-columns' && findByName(change.columns, COMMIT_TIME))
      throw notOurs(name);
    if (change.do === 'rename' && change.to.parts.length === 1 && table) {
      // A new name of one part leaves the table in its own schema.
      const renaming = sql`ALTER TABLE ${tableSql(name)} RENAME TO ${identifier(...change.to.parts)}`;
      await this.session.write(renaming, { ...context, namespace: name });
      return;
    }
    const keyIsOurs = !hasConstraints(name);
    if (keyIsOurs && (change.do === 'add-primary-key' || change.do === 'drop-primary-key')) {
      const key = change.do === 'add-primary-key' ? change.columns.map((column) => column.name) : [];
      return this.tables.setProperties(name, { [PROPERTIES.primaryKey]: encodeNames(key) });
    }
    for (const step of (table && stepsOf(change, name, table.columns)) ?? [text]) {
      await withFeatures(async (features) => {
        if (Object.keys(features).length > 0) await this.tables.setProperties(name, features);
        await this.session.write(step, context);
      }, table?.ours ?? false);
    }
  }
}

/** The statements that stand for a change, where the user's own would not do. */
function stepsOf(
  change: TableChange,
  name: TableName,
  columns: readonly { name: string; type: DataType }[],
): Sql[] | undefined {
  const alter = (step: Sql): Sql => sql`ALTER TABLE ${tableSql(name)} ${step}`;
  const column = change.do === 'alter-column' && change.type && findByName(columns, change.column.name);
  return column && column.type.kind !== 'string'
    ? typeChanges([column.name], column.type, change.type!).map(alter)
    : undefined;
}

const notOurs = (name: TableName): LoadbookError =>
  new LoadbookError({
    cause: 'unsupported',
    summary: `Loadbook will not add ${COMMIT_TIME} to ${tableLabel(name).slice(0, 130)}.`,
    reason: "Another tool made the table, and a new column could break that tool's writes.",
    resolution:
      'Filter the job on a timestamp column of the table instead: WHERE updated_at BETWEEN run_start_time() AND run_end_time().',
    subject: name.table,
  });
