import { unless } from '../../errors/causes.ts';
import { LoadbookError } from '../../errors/error.ts';
import type { Value } from '../../results/result.ts';
import { readRows } from '../../results/values.ts';
import { identifier, literal, sql, Sql, typeSql } from '../../sql/text.ts';
import { tableSql } from '../../warehouses/names.ts';
import type { Connection, Context, TableName } from '../../warehouses/warehouse.ts';
import { BEGINNING, type Instant } from '../clock.ts';
import { readExtract, type LogExtract } from './extract.ts';
import {
  columnsOf,
  decodeRows,
  encodeRows,
  LOG_FORMAT,
  LOG_SCHEMA,
  LOG_TABLES,
  type LogTable,
  type Row,
} from './tables.ts';

/** Rows whose columns equal these values, or are among them where the value is a list. */
export type Match<Table extends LogTable> = {
  [Name in keyof Row<Table>]?: Row<Table>[Name] | readonly Row<Table>[Name][];
};

function matching(match: object): Sql {
  const tests = Object.entries(match as Record<string, string | null | string[] | undefined>).flatMap(
    ([name, value]) => {
      if (value === undefined) return [];
      if (value === null) return sql`${identifier(name)} IS NULL`;
      if (!Array.isArray(value)) return sql`${identifier(name)} = ${literal(value)}`;
      return value.length === 0 ? sql`FALSE` : sql`${identifier(name)} IN (${value.map(literal)})`;
    },
  );
  return tests.length === 0 ? sql`` : sql`WHERE ${Sql.join(tests, ' AND ')}`;
}

const matches = (row: object, match: object): boolean =>
  Object.entries(match).every(
    ([name, value]) => value === undefined || [value].flat().includes(row[name as keyof typeof row]),
  );

/** For each connection, the catalogs whose log it found, or made and so may yet lose in a rollback. */
const logs = new WeakMap<Connection, Map<string, 'found' | 'made'>>();

/** The log's tables in one catalog. Reading finds nothing where there is no log yet, and the first write makes one. Make a new store after a rollback. */
export class LogStore {
  readonly connection: Connection;
  private readonly context: Context;
  private readonly seen: Map<string, 'found' | 'made'>;
  private present: boolean | undefined;
  /** Answers reads until this store changes the log. */
  private extract: LogExtract | undefined;

  constructor(connection: Connection, catalog: string) {
    this.connection = connection;
    this.context = { namespace: { catalog, schema: LOG_SCHEMA } };
    this.seen = logs.get(connection) ?? new Map<string, 'found' | 'made'>();
    logs.set(connection, this.seen);
    if (this.seen.get(catalog) === 'found') this.present = true;
  }

  /** Saves a load the round trips of its reads, where those are what it waits for. Call it within the target's turn. */
  async readAhead(targetId: string | undefined): Promise<void> {
    if (!this.connection.versions) return;
    // A log that is missing, half made or of another format is left to `exists`.
    const extract = await readExtract(
      targetId,
      (table) => this.sqlOf(table),
      (query) => this.rows(query),
    ).catch(unless('table-not-found', 'schema-not-found', 'column-not-found'));
    if (extract?.format !== LOG_FORMAT) return;
    [this.extract, this.present] = [extract, true];
    this.seen.set(this.context.namespace.catalog, 'found');
  }

  async read<Table extends LogTable>(table: Table, match: Match<Table>, rest?: Sql): Promise<Row<Table>[]> {
    if (!(await this.exists())) return [];
    const { targetId, rows } = this.extract ?? {};
    const known = !rest && targetId && 'target_id' in match && match.target_id === targetId && rows?.[table];
    if (known) return known.filter((row) => matches(row, match));
    const columns = columnsOf(table).map(({ name }) => identifier(name));
    return decodeRows(
      table,
      await this.rows(sql`SELECT ${columns} FROM ${this.sqlOf(table)} ${matching(match)} ${rest ?? sql``}`),
    );
  }

  /** A few text columns of the first matching row. Each column of a query costs DuckDB time to plan. */
  async texts<Table extends LogTable>(
    table: Table,
    names: readonly (keyof Row<Table> & string)[],
    match: Match<Table>,
  ): Promise<string[] | undefined> {
    if (!(await this.exists())) return undefined;
    const [row] = await this.rows(
      sql`SELECT ${names.map((name) => identifier(name))} FROM ${this.sqlOf(table)} ${matching(match)}`,
    );
    return row as string[] | undefined;
  }

  async add<Table extends LogTable>(table: Table, rows: readonly Row<Table>[]): Promise<void> {
    if (rows.length === 0) return;
    if (!(await this.exists())) await this.create();
    this.extract = undefined;
    await this.connection.insertRows(this.nameOf(table), columnsOf(table), encodeRows(table, rows));
  }

  async remove<Table extends LogTable>(table: Table, match: Match<Table>): Promise<void> {
    if (await this.exists()) await this.change(sql`DELETE FROM ${this.sqlOf(table)} ${matching(match)}`);
  }

  async update<Table extends LogTable>(table: Table, match: Match<Table>, values: Partial<Row<Table>>): Promise<void> {
    if (!(await this.exists())) return;
    const assignments = columnsOf(table).flatMap(({ name, type }) => {
      const value = (values as Record<string, string | number | boolean | null | undefined>)[name];
      return value === undefined ? [] : sql`${identifier(name)} = CAST(${literal(value)} AS ${typeSql(type)})`;
    });
    await this.change(sql`UPDATE ${this.sqlOf(table)} SET ${assignments} ${matching(match)}`);
  }

  /** Gives stored files new times, in one statement, so that a crash cannot lose them. */
  async restamp(files: readonly Row<'loaded_files'>[]): Promise<void> {
    const values = files.map(
      (file) => sql`(${[file.load_id, file.sheet, file.path, file.modified_at, file.stamp].map(literal)})`,
    );
    await this.change(
      sql`MERGE INTO ${this.sqlOf('loaded_files')} t USING (SELECT * FROM VALUES ${values} AS v(load_id, sheet, path, modified_at, stamp)) s
        ON t.load_id = s.load_id AND t.sheet = s.sheet AND t.path = s.path
        WHEN MATCHED THEN UPDATE SET modified_at = CAST(s.modified_at AS TIMESTAMP), stamp = s.stamp`,
    );
  }

  /** The latest commit time or window end. It moves with every load and repair. */
  async lastTime(): Promise<Instant> {
    if (this.extract) return this.extract.lastTime;
    if (!(await this.exists())) return BEGINNING;
    const [[last] = []] = await this.rows(
      sql`SELECT max(t) FROM (SELECT max(committed_at) AS t FROM ${this.sqlOf('loads')} UNION ALL SELECT max(last_run_at) FROM ${this.sqlOf('jobs')})`,
    );
    return (last as Instant | null) ?? BEGINNING;
  }

  /** The latest version of a table that the log has accounted for. */
  async lastVersion(target_id: string): Promise<number | null> {
    if (this.extract?.targetId === target_id) return this.extract.lastVersion;
    const [last] = await this.read('loads', { target_id }, sql`ORDER BY table_version DESC NULLS LAST LIMIT 1`);
    return last?.table_version ?? null;
  }

  nameOf(table: LogTable): TableName {
    return { ...this.context.namespace, table };
  }

  private sqlOf(table: LogTable): Sql {
    return tableSql(this.nameOf(table));
  }

  private async rows(query: Sql): Promise<Value[][]> {
    return readRows(await this.connection.query(query, this.context));
  }

  private async change(statement: Sql): Promise<void> {
    this.extract = undefined;
    await this.connection.execute(statement, this.context);
  }

  private async exists(): Promise<boolean> {
    if (this.present === undefined) {
      const made = await this.connection.describeTable(this.nameOf('format'));
      const [[version] = []] = made ? await this.rows(sql`SELECT max(version) FROM ${this.sqlOf('format')}`) : [];
      if (Number(version) > LOG_FORMAT) {
        throw new LoadbookError({
          cause: 'unsupported',
          summary: 'A newer Loadbook wrote the log of this warehouse.',
          reason: `The log has format ${Number(version)}, and this version knows format ${LOG_FORMAT}. Misreading it could load files twice.`,
          resolution: 'Upgrade Loadbook.',
        });
      }
      this.present = Number(version) === LOG_FORMAT;
      if (this.present && ![...this.seen.values()].includes('made'))
        this.seen.set(this.context.namespace.catalog, 'found');
    }
    return this.present;
  }

  private async create(): Promise<void> {
    const { catalog, schema } = this.context.namespace;
    this.seen.set(catalog, 'made');
    await this.connection.execute(sql`CREATE SCHEMA IF NOT EXISTS ${identifier(catalog, schema)}`, this.context);
    for (const table of Object.keys(LOG_TABLES) as LogTable[]) {
      const columns = columnsOf(table).map(({ name, type }) => sql`${identifier(name)} ${typeSql(type)}`);
      await this.connection.execute(sql`CREATE TABLE IF NOT EXISTS ${this.sqlOf(table)} (${columns})`, this.context);
    }
    this.present = true;
    await this.add('format', [{ version: LOG_FORMAT }]);
  }
}
