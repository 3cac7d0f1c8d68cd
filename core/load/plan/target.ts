import { COMMIT_TIME } from '../../local/relation.ts';
import { findByName, foldName, sameName } from '../../sql/names.ts';
import { identifier, sql, Sql, typeSql } from '../../sql/text.ts';
import { arrayOf, mapOf, sameType, STRING, structOf, typeName, type DataType } from '../../sql/types.ts';
import { tableSql } from '../../warehouses/names.ts';
import type { TableColumn, TableInfo, TableName } from '../../warehouses/warehouse.ts';
import type { SchemaChange } from '../report.ts';
import { wholeValue } from './whole-value.ts';

export const LOAD_ID = '_load_id';
export const SOURCE_FILE = '_source_file';

/** Columns that Loadbook fills. */
export const isSystemColumn = (name: string): boolean => [COMMIT_TIME, LOAD_ID, SOURCE_FILE].includes(foldName(name));

/** A column that has held nothing but NULL is stored as text. */
function storable(type: DataType): DataType {
  if (type.kind === 'array') return arrayOf(storable(type.element));
  if (type.kind === 'map') return mapOf(storable(type.key), storable(type.value));
  if (type.kind === 'struct')
    return structOf(type.fields.map((field) => ({ name: field.name, type: storable(field.type) })));
  return type.kind === 'void' || type.kind === 'string' ? STRING : type;
}

export const sameStorage = (a: DataType, b: DataType): boolean => sameType(storable(a), storable(b));

/** The type at the end of a path into a struct. */
export const typeAt = (type: DataType | undefined, path: readonly string[] = []): DataType | undefined =>
  path.reduce((outer, field) => (outer?.kind === 'struct' ? findByName(outer.fields, field)?.type : undefined), type);

export const defaultOf = (column: TableColumn | undefined): Sql => Sql.raw(column?.default ?? 'NULL');

/** The target as the write will leave it. Nothing is altered until `prepare`'s statements run. */
export class TargetDraft {
  readonly name: TableName;
  readonly columns: TableColumn[];
  private readonly table: TableInfo | undefined;

  constructor(name: TableName, table: TableInfo | undefined) {
    this.name = name;
    this.table = table;
    this.columns = [...(table?.columns ?? [])];
  }

  find(name: string): TableColumn | undefined {
    return findByName(this.columns, name);
  }

  add(name: string, type: DataType): void {
    if (!this.find(name)) this.columns.push({ name, type: storable(type), nullable: true });
  }

  widen(name: string, type: DataType): void {
    const column = this.find(name);
    if (column && !sameStorage(column.type, type))
      this.columns[this.columns.indexOf(column)] = { ...column, type: storable(type) };
  }

  get changes(): SchemaChange[] {
    if (!this.table)
      return [
        { change: 'create-table', columns: this.columns.map(({ name, type }) => ({ name, type: typeName(type) })) },
      ];
    return [
      ...this.widened.map(({ name, type }) => ({
        change: 'widen-column' as const,
        name,
        from: typeName(this.stored(name)!.type),
        type: typeName(type),
      })),
      ...this.added.map(({ name, type }) => ({ change: 'add-column' as const, name, type: typeName(type) })),
    ];
  }

  get prepare(): Sql[] {
    const table = tableSql(this.name);
    const added = this.added.map(({ name, type }) => sql`${identifier(name)} ${typeSql(type)}`);
    if (!this.table) return [sql`CREATE TABLE ${table} (${added})`];
    return [
      ...this.widened.map(
        ({ name, type }) => sql`ALTER TABLE ${table} ALTER COLUMN ${identifier(name)} TYPE ${typeSql(type)}`,
      ),
      ...(added.length > 0 ? [sql`ALTER TABLE ${table} ADD COLUMNS (${added})`] : []),
    ];
  }

  /** Today's rows under tomorrow's columns, to follow FROM in the checks that run before any change. */
  get rows(): Sql {
    if (this.changes.length === 0) return tableSql(this.name);
    const items = this.columns.map((column) => {
      const name = identifier(column.name);
      const stored = this.stored(column.name);
      const value = stored ? wholeValue(name, stored.type, column.type, true) : sql`NULL`;
      return stored === column ? name : sql`CAST(${value} AS ${typeSql(column.type)}) AS ${name}`;
    });
    return this.table ? sql`(SELECT ${items} FROM ${tableSql(this.name)})` : sql`(SELECT ${items} WHERE FALSE)`;
  }

  /** The columns that a sample of rows shows. */
  get shown(): TableColumn[] {
    return this.columns.filter(({ name }) => !sameName(name, COMMIT_TIME));
  }

  private stored(name: string): TableColumn | undefined {
    return findByName(this.table?.columns ?? [], name);
  }

  private get added(): TableColumn[] {
    return this.columns.slice(this.table?.columns.length ?? 0);
  }

  private get widened(): TableColumn[] {
    return (this.table?.columns ?? []).flatMap((stored, index) =>
      stored === this.columns[index] ? [] : this.columns[index]!,
    );
  }
}
