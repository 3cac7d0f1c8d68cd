import type { Control, LocalEngine } from '../local/engine.ts';
import type { Origin, Relation, Trace } from '../local/relation.ts';
import type { Result, Value } from '../results/result.ts';
import type { Listing } from '../sources/list.ts';
import type { ReadOptions } from '../sources/options.ts';
import type { Scan, ScanSetup, SourceFile } from '../sources/source.ts';
import type { Sql } from '../sql/text.ts';
import type { Column } from '../sql/types.ts';

export interface Namespace {
  catalog: string;
  schema: string;
}

/** A path table such as delta.`/a/b` has the schema `delta` and its path as `table`. */
export interface TableName extends Namespace {
  table: string;
}

export interface TableColumn extends Column {
  nullable: boolean;
  /** In Databricks SQL. */
  default?: string;
  comment?: string;
  /** The warehouse computes it. */
  generated?: boolean;
}

export interface TableInfo {
  /** As the warehouse spells it. */
  name: TableName;
  kind: 'table' | 'view';
  /** Kept by RENAME and TRUNCATE, new after DROP or OR REPLACE. A table that another tool made has none before `identify`. */
  id?: string;
  /** Includes `$commit_time` where the table has it. May be empty. */
  columns: TableColumn[];
  primaryKey: string[];
  partitionedBy: string[];
}

/** What the planner may ask about a warehouse. Every answer is required. */
export interface Capabilities {
  /** Several statements can commit together, or be rolled back. */
  transactions: boolean;
  /** An update costs by the columns that it sets, not by the files that it rewrites. */
  updatesByColumn: boolean;
  /** Runs SQL that Loadbook cannot parse. */
  passThrough: boolean;
  /** Runs `%duckdb` cells. */
  nativeCells: boolean;
  /** Reads paths that are not on this machine. */
  remoteFiles: boolean;
}

/** What a statement's names mean. */
export interface Context extends Control {
  namespace: Namespace;
  /** Relations of local files, found under a one-part name before any table. So are landed sources, until released. */
  relations?: ReadonlyMap<string, Relation>;
  /** For CREATE OR REPLACE TABLE: the id of the table that it replaces, where the new one is to go on under it. */
  keptId?: string;
}

export interface QueryColumn extends Column {
  /** The file columns that reach it unchanged: several after a UNION, none if it is computed. */
  origins: Origin[];
  /** It was taken unchanged out of a file's struct, array or map. */
  nested?: boolean;
}

export interface LandOptions {
  /** The query's columns, by position, to take from their landed twins where they have them. */
  landed: readonly number[];
  /** Offered as the hidden `TRACE_COLUMNS`; NULL where the query lost them. */
  traces: readonly Trace[];
  /** It will be read more than once, and must give the same rows each time. */
  reread: boolean;
}

/** The source of one write, ready for statements on this connection to select from. */
export interface LandedSource {
  name: Sql;
  /** The query's columns, with the types that they landed in. */
  columns: Column[];
  /** Known when `reread` was asked for. */
  rows?: number;
  release(): Promise<void>;
}

export interface Changes {
  inserted: number;
  updated: number;
  deleted: number;
}

/** One commit in a table's history. */
export interface TableCommit {
  version: number;
  /** By the warehouse's clock, as a timestamp `Value`. */
  time: string;
  user: string | null;
  /** `write` is INSERT or CREATE TABLE AS; `upkeep` changes neither rows nor columns; `edit` is a change of rows that no load makes. */
  kind: 'write' | 'merge' | 'edit' | 'definition' | 'upkeep' | 'restore' | 'unknown';
  /** The warehouse's own word for it. */
  operation: string;
  /** The rows that a write or a merge read from its source. */
  sourceRows?: number;
  changes: Changes;
  /** The version that a restore went back to. */
  restored?: number;
}

/** What stands in for transactions: tables that keep their history, and stages that another process can take away. */
export interface Versions {
  /** The commits after a version, newest first, as far back as they are kept. Without a version, the latest alone. */
  history(name: TableName, after?: number): Promise<TableCommit[]>;
  /** Makes every write to the table that is under way fail. */
  fence(name: TableName): Promise<void>;
  restore(name: TableName, version: number): Promise<void>;
  /** Stages made from now on lie in this catalog. The answer names them all, for `discardStages` on any connection. */
  stageIn(catalog: string): string;
  /** After this, no statement that reads one of those stages can start. */
  discardStages(stages: string): Promise<void>;
}

/** Files that the warehouse lists and reads by itself. */
export interface RemoteFiles {
  list(listing: Listing, options: ReadOptions, control: Control): Promise<SourceFile[]>;
  /** Also takes local files of a format that only the warehouse reads, and uploads them. */
  openScan(setup: ScanSetup): Promise<Scan>;
}

/**
 * One line of work on a warehouse, a statement at a time. It takes plain Databricks SQL: parameters, temporary views, file
 * references and Loadbook's own statements have been expanded by the engine. Errors are `LoadbookError`, located through the `Sql`;
 * an error that DuckDB raised while running carries the `NativeError` as its `cause`.
 */
export interface Connection {
  readonly local: LocalEngine;
  /** Present where there are no `transactions`. */
  readonly versions?: Versions;
  /** Present with `remoteFiles`. */
  readonly remote?: RemoteFiles;

  describeTable(name: TableName): Promise<TableInfo | undefined>;
  /** The table's id, which it is given now if it has none. */
  identify(name: TableName): Promise<string>;
  describeQuery(query: Sql, context: Context): Promise<QueryColumn[]>;

  /** A query, SHOW or DESCRIBE. */
  query(statement: Sql, context: Context): Promise<Result>;
  /** DDL, or INSERT, MERGE, UPDATE or DELETE on a table that exists. Catalogs and schemas appear on first write where they can. */
  execute(statement: Sql, context: Context): Promise<Changes>;
  land(query: Sql, context: Context, options: LandOptions): Promise<LandedSource>;
  /** Appends our own records, such as the log's, in bulk. */
  insertRows(name: TableName, columns: readonly Column[], rows: readonly Value[][]): Promise<void>;
  /** One statement of DuckDB's own SQL, which sees these views. Only with `nativeCells`. */
  native(statement: Sql, context: Context, views: ReadonlyMap<string, Sql>): Promise<Result>;

  /** Only with `transactions`. Writers in one process take turns: `begin` waits for the one before. A rehearsal will not commit. */
  begin(control?: Control & { rehearsal?: boolean }): Promise<void>;
  commit(): Promise<void>;
  rollback(): Promise<void>;
  /** Rolls back a transaction that is still open. */
  close(): Promise<void>;
}

export interface Warehouse {
  /** Tells the user where a run writes. Holds no secret. */
  readonly label: string;
  readonly capabilities: Capabilities;
  readonly defaultNamespace: Namespace;
  /** Cheap to call. A warehouse file is held only while a connection that has needed it is open. */
  connect(control?: Control): Promise<Connection>;
  close(): Promise<void>;
}
