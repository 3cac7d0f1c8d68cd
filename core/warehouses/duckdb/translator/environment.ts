import type { Origin, Relation, RelationColumn, Trace } from '../../../local/relation.ts';
import type { Identity, ObjectName } from '../../../sql/ast/index.ts';
import type { DataType } from '../../../sql/types.ts';
import type { Changes, TableColumn, TableInfo } from '../../warehouse.ts';

export interface TargetColumn extends TableColumn {
  /** Another tool gave it a DuckDB type that we do not use, so reading it takes a cast. */
  foreign?: boolean;
  /** Its default in DuckDB's SQL. That of an identity column takes the next number. */
  nativeDefault?: string;
  /** The expression of GENERATED ALWAYS AS. */
  formula?: string;
  identity?: Identity;
}

/** The table that a statement changes. */
export interface Target {
  /** Its quoted DuckDB name. Its fields have the names of its columns. */
  sql: string;
  info: Omit<TableInfo, 'columns'> & { columns: readonly TargetColumn[] };
}

/** What a statement's names mean. Both calls throw when there is no such table. */
export interface Environment {
  /** Not asked about the names that a WITH clause defines. */
  relation(name: ObjectName): Relation & { /** Lets a column be written as `schema.table.column`. */ path?: string[] };
  target(name: ObjectName): Target;
  /** DuckDB text for a `:name` that gets its value only when the statement runs, as in an exported script. */
  parameter?: (name: string) => { sql: string; type: DataType };
  /** The query is that of a stored view. Spark's limits on a query's shape are checked when a view is made, not when it is read. */
  stored?: boolean;
  /** What `current_catalog()` and `current_schema()` give. */
  namespace?: { catalog: string; schema: string };
}

export interface QueryOptions {
  /** The columns, by position, to take from their landed twins where they have them. */
  landed?: readonly number[];
  traces?: readonly Trace[];
}

/** `sql` is a query in parentheses. Its fields are the columns in order, and then each trace asked for. */
export interface TranslatedQuery extends Relation {
  columns: (RelationColumn & { origins: Origin[]; nested?: boolean; madeUp?: boolean })[];
}

/** One DuckDB statement of a change. */
export interface Step {
  sql: string;
  /** The kinds of change that its count of changed rows adds up. Only a MERGE has several. */
  kinds: (keyof Changes)[];
}
