/** A rehearsed notebook as plain data. All SQL in it is Databricks SQL, with variables marked as `variables.ts` does. */
import type { Position } from '../../errors/error.ts';
import type { DeferredCheck } from '../../load/plan/plan.ts';
import type { Trace } from '../../local/relation.ts';
import type { Cell } from '../../notebook/format.ts';
import type { Sql } from '../../sql/text.ts';
import type { Column } from '../../sql/types.ts';
import type { Namespace, TableName } from '../../warehouses/warehouse.ts';
import type { FileSet } from '../reading/file-set.ts';
import type { Exported } from '../targets.ts';
import type { Alteration, Shape } from './tables.ts';
import type { Parameters } from './variables.ts';

/** The name under which a load's statement and checks find its rows. */
export const ROWS = 'loadbook_rows';

/** What the names in a step's SQL stand for. */
export interface Names {
  namespace: Namespace;
  tables: Shape[];
  files: FileSet[];
}

export type Creation = 'new' | 'if-missing' | 'replace';

export interface LoadStep extends Names {
  kind: 'load';
  target: TableName;
  job: string;
  query: Sql;
  /** The query's columns, and the same in the types that they are written in. */
  selected: Column[];
  columns: Column[];
  landed: number[];
  traces: Trace[];
  /** The tables whose rows a job takes by commit time. */
  windows?: TableName[];
  checks: DeferredCheck[];
  /** An INSERT or a MERGE, or the table that the rows make. */
  write: Sql | CreateStep;
  /** The rows as Parquet, where they were asked for and read no table. */
  prepared?: Uint8Array;
}

export interface CreateStep {
  kind: 'create';
  /** With every column that the notebook goes on to give it. */
  table: Shape;
  creation: Creation;
  location?: string;
}

export interface AlterStep {
  kind: 'alter';
  change: Alteration;
  table: Shape;
  after: Shape;
}

export type Action =
  | LoadStep
  | CreateStep
  | AlterStep
  /** Gives a table more to be created with. */
  | { kind: 'reshape'; table: Shape }
  /** The first of a change's `tables` is its target. */
  | ({ kind: 'query' | 'change'; text: Sql } & Names)
  | ({ kind: 'view'; name: TableName; columns: string[]; creation: Creation; text: Sql } & Names)
  | { kind: 'drop'; object: 'table' | 'view'; name: TableName; ifExists: boolean }
  | { kind: 'native'; text: string };

export interface PlannedStatement {
  position: Position;
  written: string;
  /** The comments above it and in it, without their marks. */
  above: string[];
  inside: string[];
  /** Why it has no actions. */
  remark?: string;
  actions: Action[];
}

export interface PlannedCell {
  cell: Cell;
  statements: PlannedStatement[];
  /** The comments after its last statement. */
  below: string[];
}

export interface NotebookPlan {
  cells: PlannedCell[];
  parameters: Parameters;
  /** The prepared rows of files that the script cannot read. */
  files: Exported['files'];
  /** The catalog that names fall into unasked. A script leaves it to its own connection. */
  impliedCatalog: string | undefined;
}

export const actionsOf = ({ cells }: Pick<NotebookPlan, 'cells'>): Action[] =>
  cells.flatMap(({ statements }) => statements.flatMap(({ actions }) => actions));

export const setsOf = (plan: NotebookPlan): FileSet[] =>
  actionsOf(plan).flatMap((action) => ('files' in action ? action.files : []));

export const loadsOf = (plan: NotebookPlan): LoadStep[] => actionsOf(plan).filter((action) => action.kind === 'load');

/** Whether the load has progress to keep from run to run. */
export const isLogged = ({ files, windows }: LoadStep): boolean =>
  windows !== undefined || files.some(({ logged }) => logged);
