import type { Value } from '../../results/result.ts';
import { quoteNameIfNeeded } from '../../sql/names.ts';
import { BIGINT, BOOLEAN, STRING, TIMESTAMP, typeName, type Column, type DataType } from '../../sql/types.ts';
import type { Instant } from '../clock.ts';

/** The layout of the tables below. A change to it needs a new number and a migration. */
export const LOG_FORMAT = 1;
export const LOG_SCHEMA = 'loadbook';

interface Kinds {
  text: string;
  count: number;
  time: Instant;
  flag: boolean;
}

type Kind = keyof Kinds | `${keyof Kinds}?`;

const TYPES: Record<keyof Kinds, DataType> = { text: STRING, count: BIGINT, time: TIMESTAMP, flag: BOOLEAN };

export const LOG_TABLES = {
  /** One row for each write that did something or failed, and for each repair. */
  loads: {
    load_id: 'text',
    target: 'text',
    target_id: 'text?',
    job: 'text?',
    /** append, overwrite, replace, merge, create, undo, forget, accept, ignore, settle or restore. */
    operation: 'text',
    /** done, failed or undone. */
    status: 'text',
    started_at: 'time',
    committed_at: 'time',
    user_name: 'text',
    host: 'text',
    lineage: 'flag',
    rows_read: 'count',
    rows_rejected: 'count',
    rows_filtered: 'count',
    rows_written: 'count',
    rows_inserted: 'count',
    rows_updated: 'count',
    rows_deleted: 'count',
    rows_unchanged: 'count',
    files_loaded: 'count',
    files_skipped: 'count',
    files_held: 'count',
    /** The target's version after the write, where the warehouse keeps versions. */
    table_version: 'count?',
    /** Why it failed, or what a repair did. */
    message: 'text?',
  },
  /** One row each time that a file was loaded, or found under a new path. */
  loaded_files: {
    target: 'text',
    path: 'text',
    state: 'text',
    num_rows: 'count?',
    size: 'count',
    modified_at: 'time',
    loaded_at: 'time',
    sha256: 'text',
    load_id: 'text',
    target_id: 'text',
    job: 'text?',
    sheet: 'text',
    /** The path that the statement named. */
    source: 'text',
    /** The values of its key=value folders, as JSON. */
    folders: 'text',
    moved_from: 'text?',
    lineage: 'flag',
    /** Size, times and inode when it was hashed. While they stand, so does the hash. */
    stamp: 'text?',
  },
  /** Files that wait for a choice, and the choices made. */
  held_files: {
    target: 'text',
    path: 'text',
    state: 'text',
    reason: 'text',
    /** accept, ignore, or NULL while it waits. */
    decision: 'text?',
    held_at: 'time',
    size: 'count',
    sha256: 'text',
    target_id: 'text',
    job: 'text?',
    sheet: 'text',
    stamp: 'text?',
  },
  rejected_rows: {
    path: 'text',
    line: 'count',
    reason: 'text',
    raw: 'text',
    header: 'text?',
    target: 'text',
    load_id: 'text',
  },
  /** The columns that each stream has had, as a column list in SQL. */
  streams: { target_id: 'text', job: 'text?', reading: 'text', column_list: 'text' },
  jobs: {
    name: 'text',
    target: 'text',
    statement: 'text',
    /** The options as CREATE JOB gave them. */
    declared: 'text',
    start_from: 'time',
    end_at: 'time?',
    interval_seconds: 'count',
    add_missing_columns: 'flag',
    window_end: 'time?',
    last_run_at: 'time?',
    last_error: 'text?',
    created_at: 'time',
    host: 'text',
    target_id: 'text?',
    catalog_name: 'text',
    schema_name: 'text',
    folder: 'text',
    /** As JSON. */
    mounts: 'text',
  },
  /** Made last, so its presence means that the others are there. */
  format: { version: 'count' },
} as const satisfies Record<string, Record<string, Kind>>;

export type LogTable = keyof typeof LOG_TABLES;

type Field<K> = K extends `${infer Base extends keyof Kinds}?`
  ? Kinds[Base] | null
  : K extends keyof Kinds
    ? Kinds[K]
    : never;

export type Row<Table extends LogTable> = {
  -readonly [Name in keyof (typeof LOG_TABLES)[Table]]: Field<(typeof LOG_TABLES)[Table][Name]>;
};

const fieldsOf = (table: LogTable): [string, keyof Kinds][] =>
  Object.entries<Kind>(LOG_TABLES[table]).map(([name, kind]) => [name, kind.replace('?', '') as keyof Kinds]);

export const columnsOf = (table: LogTable): Column[] =>
  fieldsOf(table).map(([name, kind]) => ({ name, type: TYPES[kind] }));

export function encodeRows<Table extends LogTable>(table: Table, rows: readonly Row<Table>[]): Value[][] {
  const names = Object.keys(LOG_TABLES[table]) as (keyof Row<Table>)[];
  return rows.map((row) =>
    names.map((name) => (typeof row[name] === 'number' ? String(row[name]) : (row[name] as Value))),
  );
}

export function decodeRows<Table extends LogTable>(table: Table, rows: readonly Value[][]): Row<Table>[] {
  const fields = fieldsOf(table);
  return rows.map((values) => {
    const row: Record<string, unknown> = {};
    fields.forEach(([name, kind], index) => {
      row[name] = kind === 'count' && values[index] !== null ? Number(values[index]) : values[index];
    });
    return row as Row<Table>;
  });
}

/** Columns as `streams` keeps them. */
export const columnList = (columns: readonly Column[]): string =>
  columns.map(({ name, type }) => `${quoteNameIfNeeded(name)} ${typeName(type)}`).join(', ');
