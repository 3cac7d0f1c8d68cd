import type { Span } from '../../errors/error.ts';
import type { DataType } from '../types.ts';
import type { Expression, Identifier, Node } from './expressions.ts';
import type { ObjectName, Query } from './queries.ts';
import type { Option } from './writes.ts';

export type Definition =
  CreateTable | CreateView | CreateSchema | AlterTable | Drop | Truncate | Use | Show | Describe | Maintenance;

export interface ColumnDefinition extends Node {
  kind: 'column-definition';
  name: string;
  type: DataType;
  notNull: boolean;
  default?: Expression;
  comment?: string;
  generated?: Expression;
  identity?: Identity;
}

/** How a column numbers its rows. The two numbers are digits, since they may be any BIGINT. */
export interface Identity {
  /** ALWAYS rather than BY DEFAULT: a write may not give its own value. */
  always: boolean;
  start: string;
  step: string;
}

export interface Check extends Node {
  kind: 'check';
  name?: string;
  condition: Expression;
}

/** Like a primary key on Databricks, it is recorded and not enforced. */
export interface ForeignKey extends Node {
  kind: 'foreign-key';
  name?: string;
  columns: string[];
  parent: ObjectName;
  /** Empty for the parent's primary key. */
  parentColumns: string[];
}

export interface CreateTable extends Node {
  kind: 'create-table';
  name: ObjectName;
  replace: boolean;
  ifNotExists: boolean;
  /** Typed columns of PARTITIONED BY come last. */
  columns: ColumnDefinition[];
  checks: Check[];
  /** From a column, a constraint or the trailing `PRIMARY KEY a, b`. */
  primaryKey: Identifier[];
  primaryKeyName?: string;
  foreignKeys: ForeignKey[];
  partitionedBy: Identifier[];
  /** The spans of the trailing clauses without brackets, which Databricks does not take. */
  bareClauses: Span[];
  using?: string;
  location?: string;
  comment?: string;
  properties: Option[];
  like?: ObjectName;
  query?: Query;
}

export interface CreateView extends Node {
  kind: 'create-view';
  name: ObjectName;
  temporary: boolean;
  replace: boolean;
  ifNotExists: boolean;
  columns: string[];
  /** By position in `columns`. */
  columnComments: (string | undefined)[];
  comment?: string;
  query: Query;
}

export interface CreateSchema extends Node {
  kind: 'create-schema';
  object: 'schema' | 'catalog';
  name: ObjectName;
  ifNotExists: boolean;
  comment?: string;
}

export interface AlterTable extends Node {
  kind: 'alter-table';
  name: ObjectName;
  change: TableChange;
}

/** `layout` is CLUSTER BY and the like. COMMENT ON is a change too. */
export type TableChange =
  | { do: 'rename'; to: ObjectName }
  | { do: 'add-columns'; columns: ColumnDefinition[] }
  | { do: 'drop-columns'; columns: Identifier[]; ifExists: boolean }
  | { do: 'rename-column'; column: Identifier; to: Identifier }
  | {
      do: 'alter-column';
      column: Identifier;
      type?: DataType;
      notNull?: boolean;
      default?: Expression | null;
      comment?: string;
    }
  | { do: 'add-check'; check: Check }
  | { do: 'add-primary-key'; columns: Identifier[]; name?: string }
  | { do: 'add-foreign-key'; key: ForeignKey }
  | { do: 'drop-primary-key' }
  | { do: 'drop-constraint'; name: string; ifExists: boolean }
  | { do: 'set-properties'; properties: Option[] }
  | { do: 'unset-properties'; names: string[] }
  | { do: 'comment'; comment: string | null }
  | { do: 'layout' };

export interface Drop extends Node {
  kind: 'drop';
  object: 'table' | 'view' | 'schema' | 'catalog';
  name: ObjectName;
  ifExists: boolean;
  cascade: boolean;
}

export interface Truncate extends Node {
  kind: 'truncate';
  name: ObjectName;
}

export interface Use extends Node {
  kind: 'use';
  object: 'catalog' | 'schema';
  name: ObjectName;
}

export interface Show extends Node {
  kind: 'show';
  what: 'catalogs' | 'schemas' | 'tables' | 'views' | 'columns' | 'functions' | 'properties' | 'create-table';
  within?: ObjectName;
  like?: string;
}

export interface Describe extends Node {
  kind: 'describe';
  what: 'table' | 'extended' | 'detail' | 'history' | 'schema' | 'query';
  name?: ObjectName;
  query?: Query;
}

/** OPTIMIZE, VACUUM, ANALYZE and REFRESH: they change no rows. */
export interface Maintenance extends Node {
  kind: 'maintenance';
  verb: string;
  name: ObjectName;
}
