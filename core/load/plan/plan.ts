import type { Trace } from '../../local/relation.ts';
import type { Sql } from '../../sql/text.ts';
import type { Changes, LandedSource } from '../../warehouses/warehouse.ts';
import type { Instant } from '../clock.ts';
import type { Decision } from '../files/decide.ts';
import type { LogEntry } from '../log/entry.ts';
import type { Sample } from '../report.ts';
import type { Ask } from '../work.ts';
import type { Fill } from './pairing.ts';
import type { TargetDraft } from './target.ts';

/** One way for a source row to reach the target: an INSERT, or a clause of a MERGE. */
export interface Route {
  fills: Fill[];
  /** Which rows take it, if not all. `alias` is the target's, and `keeps` says that columns without a fill keep their values. */
  join?: { alias: string; on: Sql; matched: boolean; condition: Sql; keeps: boolean };
}

/** A write with its columns paired, before any row is read. */
export interface Outline {
  /** Every value that goes to, or is compared with, a column of the target. */
  fills: Fill[];
  routes: Route[];
  traces: Trace[];
  /** It reads its source more than once. */
  rereads: boolean;
  /** Checks the landed rows and writes the statement. */
  plan(stage: Stage): Promise<Plan>;
}

/** A query that must give no rows, and what it means if it does. */
export interface DeferredCheck {
  query: Sql;
  fault: string;
}

/** A write's rows, landed, and the target that they are for. */
export interface Stage {
  source: LandedSource;
  draft: TargetDraft;
  ask: Ask;
  loadId: string;
  commitTime: Instant;
  lineage: boolean;
  /** An update may leave out the columns that none of these rows changes. */
  narrowsUpdates?: boolean;
  /** The files that load. */
  decisions: readonly Decision[];
  /** A fill's value, never rounded when it comes from a file. */
  valueOf: (fill: Fill) => Sql;
  /** Set when the plan is for rows that are not here yet, as in an exported script. It takes each check in place of running it. */
  defer?: (check: DeferredCheck) => void;
}

export interface Plan {
  operation: 'append' | 'overwrite' | 'replace' | 'merge' | 'create';
  /** None when there is nothing to change. */
  statement?: Sql;
  /** The rows that the statement reads, where that is not all of the source. */
  sourceRows?: number;
  matched?: LogEntry['matched'];
  /** A merge's query of one row for each that it would delete. */
  deletions?: Sql;
  /** What the statement would do. The source must have been landed with `reread`, as for `sample`. */
  forecast(): Promise<Changes>;
  sample(): Promise<Sample>;
}

export const SAMPLE_ROWS = 50;
