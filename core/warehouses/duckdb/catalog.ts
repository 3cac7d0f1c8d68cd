import type { DuckDBType } from '@duckdb/node-api';
import { DuckDBTypeId } from '@duckdb/node-api';
import { LoadbookError, type Span } from '../../errors/error.ts';
import { nearestName } from '../../errors/nearest.ts';
import { holds, sparkType } from '../../local/native-types.ts';
import { duckText } from '../../local/spelling.ts';
import { findByName, foldName } from '../../sql/names.ts';
import { TIMESTAMP } from '../../sql/types.ts';
import { tableLabel } from '../names.ts';
import type { Namespace, TableInfo, TableName } from '../warehouse.ts';
import type { Link } from './link.ts';
import { DEFAULT_NAMESPACE, duckSchema, duckTable, namespaceOf, spell } from './names.ts';
import { idInDefinition, readRecord, writeRecord, type TableRecord } from './record.ts';
import type { TargetColumn } from './translator/environment.ts';

/** DuckDB has no tables without columns, so such a table has this one. */
export const PLACEHOLDER = '__loadbook_empty';

/** Dataframe libraries store every timestamp in nanoseconds. */
const TABLE_TYPES = { [DuckDBTypeId.TIMESTAMP_NS]: TIMESTAMP, [DuckDBTypeId.TIMESTAMP_TZ_NS]: TIMESTAMP };

export interface StoredColumn extends TargetColumn {
  foreign: boolean;
}

export interface StoredTable extends TableInfo {
  /** Its quoted DuckDB name. */
  sql: string;
  columns: StoredColumn[];
  record: TableRecord;
}

export type Entry = { name: string; kind: 'table' | 'view'; comment: string | null; definition: string };

type ColumnRow = {
  name: string;
  nullable: boolean;
  generated: boolean;
  comment: string | null;
  nativeDefault: string | null;
};

/** For what DuckDB does not say, as it does not of a view that has never been read. */
const PLAIN = { nullable: true, generated: false, comment: null, nativeDefault: null };

const MOST_SHAPES = 500;
const shapes = new Map<string, StoredColumn[]>();

const IN_FILE = 'database_name = current_database()';

const inSchema = (namespace: Namespace): string =>
  `${IN_FILE} AND lower(schema_name) = lower(${duckText(duckSchema(namespace))})`;

/** What the record says of a column counts only while another tool has not changed the column under it. */
function storedColumn(row: ColumnRow, native: DuckDBType, record: TableRecord): StoredColumn {
  const recorded = findByName(record.columns, row.name);
  const type = recorded?.type && holds(native, recorded.type) ? recorded.type : sparkType(native, TABLE_TYPES);
  const comment = recorded?.comment ?? row.comment;
  const generated = row.generated || (recorded?.generated ?? recorded?.sequence) !== undefined;
  return {
    name: row.name,
    type,
    nullable: row.nullable,
    foreign: !holds(native, type),
    ...(generated && { generated }),
    ...(recorded?.generated !== undefined && { formula: recorded.generated }),
    ...(recorded?.identity && { identity: recorded.identity }),
    ...(comment !== null && { comment }),
    ...(row.nativeDefault !== null && { nativeDefault: row.nativeDefault }),
    ...(recorded?.default !== undefined && { default: recorded.default }),
  };
}

/** The file's schemas, tables and views. A file that does not exist reads as an empty one. */
export class Catalog {
  private readonly link: Link;
  private readonly known = new Map<string, StoredTable | undefined>();
  private readonly listings = new Map<string, Entry[]>();

  constructor(link: Link) {
    this.link = link;
  }

  /** Tables are remembered within a transaction, until a definition changes. */
  forget(): void {
    this.known.clear();
    this.listings.clear();
  }

  async namespaces(): Promise<Namespace[]> {
    const rows = await this.select<{ name: string }>(`schema_name AS name FROM duckdb_schemas() WHERE ${IN_FILE}`);
    return rows.length === 0 ? [DEFAULT_NAMESPACE] : rows.map((row) => namespaceOf(foldName(row.name)));
  }

  async hasSchema(namespace: Namespace): Promise<boolean> {
    return (await this.namespaces()).some((known) => duckSchema(known) === duckSchema(namespace));
  }

  async entries(namespace: Namespace): Promise<Entry[]> {
    return [...(await this.listed('table', namespace)), ...(await this.listed('view', namespace))];
  }

  /** The first listing of views is slow, as DuckDB then builds its own, so it is left for last. */
  async entry(name: TableName): Promise<Entry | undefined> {
    return (
      findByName(await this.listed('table', name), name.table) ??
      findByName(await this.listed('view', name), name.table)
    );
  }

  /** One of our views comes without columns: they are those of its query. */
  async find(name: TableName): Promise<StoredTable | undefined> {
    const key = foldName(tableLabel(name));
    if (this.known.has(key)) return this.known.get(key);
    const table = await this.read(name);
    if (this.link.inTransaction) this.known.set(key, table);
    return table;
  }

  async require(name: TableName, span?: Span): Promise<StoredTable> {
    const table = await this.find(name);
    if (!table) throw await this.notFound(name, span);
    return table;
  }

  async notFound(name: TableName, span?: Span): Promise<LoadbookError> {
    const neighbours = (await this.entries(name)).map((entry) => entry.name);
    const nearest = nearestName(name.table, neighbours);
    const schema = spell(name.catalog, name.schema);
    const advice = 'Check the name with SHOW TABLES, or run the statement that creates it first.';
    return new LoadbookError(
      {
        cause: 'table-not-found',
        summary: `The table or view ${spell(name.table)} was not found.`,
        reason: `The schema ${schema} has ${neighbours.length > 0 ? 'no table or view of that name' : 'no tables'}.`,
        resolution: nearest ? `Did you mean ${spell(nearest)}?` : advice,
        meant: nearest,
        subject: name.table,
      },
      span,
    );
  }

  async save(table: Pick<StoredTable, 'kind' | 'sql'>, record: TableRecord): Promise<void> {
    this.forget();
    await this.link.run(`COMMENT ON ${table.kind} ${table.sql} IS ${duckText(writeRecord(record))}`);
  }

  private async read(wanted: TableName): Promise<StoredTable | undefined> {
    const entry = await this.entry(wanted);
    if (!entry) return undefined;
    const name = { catalog: foldName(wanted.catalog), schema: foldName(wanted.schema), table: entry.name };
    const record = readRecord(entry.comment, tableLabel(name));
    const builtWithId = idInDefinition(entry.definition);
    record.id ??= builtWithId;
    const sql = duckTable(name);
    let columns: StoredColumn[] = [];
    if (builtWithId !== undefined) columns = await this.ownColumns(name, entry, record);
    else if (!record.view) columns = await this.columns(name, record, false);
    const present = (names: string[]): string[] =>
      columns.length === 0 || names.every((key) => findByName(columns, key)) ? names : [];
    const keys = { primaryKey: present(record.primaryKey), partitionedBy: present(record.partitionedBy) };
    return { name, kind: entry.kind, id: record.id, sql, columns, record, ...keys };
  }

  /** DuckDB goes through every table to list one, so a schema's are fetched together. */
  private async listed(kind: Entry['kind'], namespace: Namespace): Promise<Entry[]> {
    const query = `${kind}_name AS name, '${kind}' AS kind, comment, sql AS definition FROM duckdb_${kind}s()
       WHERE ${inSchema(namespace)} ORDER BY name`;
    const entries = this.listings.get(query) ?? (await this.select<Entry>(query));
    if (this.link.inTransaction) this.listings.set(query, entries);
    return entries;
  }

  /** A table of ours has its id and all of its shape in its definition, so equal text means equal columns. */
  private async ownColumns(
    name: TableName,
    { definition, comment }: Entry,
    record: TableRecord,
  ): Promise<StoredColumn[]> {
    const key = `${definition}\n${comment}`;
    const columns = shapes.get(key) ?? (await this.columns(name, record, true));
    if (shapes.size >= MOST_SHAPES) shapes.clear();
    shapes.set(key, columns);
    return [...columns];
  }

  /** Only `duckdb_columns` shows another tool's comments and generated columns, but it reads every table to do so. */
  private async columns(name: TableName, record: TableRecord, ours: boolean): Promise<StoredColumn[]> {
    const shape = await this.link.channel.use((connection) => connection.run(`FROM ${duckTable(name)} LIMIT 0`));
    shape.closeSync();
    const rows = await this.select<Partial<ColumnRow>>(
      ours
        ? `NOT "notnull" AS nullable, dflt_value AS "nativeDefault" FROM pragma_table_info(${duckText(duckTable(name))})`
        : `is_nullable AS nullable, is_generated AS generated, comment, column_default AS "nativeDefault"
           FROM duckdb_columns() WHERE ${inSchema(name)} AND table_name = ${duckText(name.table)} ORDER BY column_index`,
    );
    const natives = shape.columnTypes();
    return shape
      .columnNames()
      .map((column, index) => storedColumn({ ...PLAIN, ...rows[index], name: column }, natives[index]!, record))
      .filter((column) => column.name !== PLACEHOLDER);
  }

  private async select<Row>(sql: string): Promise<Row[]> {
    return (await this.link.openIfExists()) ? ((await this.link.channel.all(`SELECT ${sql}`)) as Row[]) : [];
  }
}
