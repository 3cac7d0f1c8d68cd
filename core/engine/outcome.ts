import type { Explanation, Position } from '../errors/error.ts';
import type { LoadReport } from '../load/report.ts';
import type { WorkOptions } from '../load/work.ts';
import type { Result } from '../results/result.ts';
import type { Statement } from '../sql/ast/index.ts';
import type { Sql } from '../sql/text.ts';
import type { Column } from '../sql/types.ts';

/** What came of one statement. Read `batches` before asking for the next outcome; they can still throw a `LoadbookError`. */
export interface Success extends Result {
  ok: true;
  kind: Statement['kind'] | 'native' | 'pass-through';
  position: Position;
  notes: string[];
  /** For a write. Its one result row holds the same counts. */
  load?: LoadReport;
  /** For a query: another run may give its rows in another order, so they cannot be read a page at a time as they are. */
  unordered?: boolean;
  /** For a read of files: the options that were detected. */
  detected?: Record<string, string>;
}

export interface Failure {
  ok: false;
  position: Position;
  error: Explanation;
}

export type Outcome = Success | Failure;

export type { Progress } from '../load/progress.ts';

export interface RunOptions extends WorkOptions {
  /** The id that positions name. */
  source?: string;
  parameters?: Readonly<Record<string, string>>;
  /** Go on after a statement fails. A dry run always stops. */
  keepGoing?: boolean;
  /**
   * Show rows at once: a query gives at most this many, with types from the files' heads if that is all that was read, and
   * CREATE TEMP VIEW gives the view's rows.
   */
  preview?: number;
  /** Runs only the last statement, a query or a view, inside another query: to sort, filter, count or profile its rows. */
  refine?: (query: Sql, columns: readonly Column[]) => Sql;
}
