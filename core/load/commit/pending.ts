import { gunzipSync, gzipSync } from 'node:zlib';
import { hasCause, says } from '../../errors/causes.ts';
import type { Changes, TableCommit } from '../../warehouses/warehouse.ts';
import type { LogEntry } from '../log/entry.ts';
import type { Claim } from './lease-log.ts';

/** What is recorded before a write is sent: enough for any process to find out whether it committed, and to finish its log. */
export interface Pending {
  entry: LogEntry;
  /** Missing when the statement creates the table. */
  tableId?: string;
  /** The table's version before the write, or -1. */
  after: number;
  /** The rows that the statement reads. */
  sourceRows: number;
  /** What it will do, where that is known beforehand. */
  changes?: Changes;
}

/** Compressed, since it names every file and must fit in one statement. */
export const encodePending = (pending: Pending): string => gzipSync(JSON.stringify(pending)).toString('base64');

export const decodePending = (text: string): Pending =>
  JSON.parse(gunzipSync(Buffer.from(text, 'base64')).toString()) as Pending;

/** The commits that may be this write's. */
export const suspects = ({ entry }: Pending, commits: readonly TableCommit[]): TableCommit[] =>
  commits.filter(({ kind }) => kind === 'unknown' || kind === (entry.load.operation === 'merge' ? 'merge' : 'write'));

/** The commit of a write that is known to have been made, if it can be told from others'. */
export function ownCommit(pending: Pending, commits: readonly TableCommit[]): TableCommit | undefined {
  const all = suspects(pending, commits);
  // A write that changes nothing may leave no commit, and then a lone one is another's.
  const commitsSurely = pending.entry.load.operation !== 'merge' && pending.sourceRows > 0;
  const alike =
    commitsSurely && all.length === 1 ? all : all.filter(({ sourceRows }) => sourceRows === pending.sourceRows);
  return alike.length === 1 ? alike[0] : undefined;
}

/** Whether a write's error names a fault of the statement or its rows. Any other may have come after the commit, as when the cluster is lost. */
export const precedesCommit = (error: unknown): boolean =>
  !says(error, /POST_COMMIT/) &&
  hasCause(
    error,
    'syntax-error',
    'table-not-found',
    'column-not-found',
    'function-not-found',
    'ambiguous-column',
    'column-mismatch',
    'type-mismatch',
    'bad-value',
    'value-too-large',
    'constraint-violation',
    'duplicate-key',
    'already-exists',
    'location-not-empty',
    'permission-denied',
    'concurrent-write',
  );

export type Verdict = 'written' | 'unwritten';

/**
 * What the history since the write was recorded proves, once the table is fenced. A SQL warehouse lets no one sign a commit, so
 * it counts as the write's only if it is the only one of its kind, by the same user, of as many rows, while the lease was held.
 */
export function judge(
  pending: Pending,
  claim: Pick<Claim, 'user' | 'heldUntil'>,
  commits: readonly TableCommit[],
): Verdict | undefined {
  const hasGap = commits.length > 0 && commits.at(-1)!.version > pending.after + 1;
  if (hasGap) return undefined;
  const [only, another] = suspects(pending, commits);
  if (!only) return 'unwritten';
  const fits =
    !another &&
    only.sourceRows === pending.sourceRows &&
    (only.user ?? claim.user) === claim.user &&
    only.time <= claim.heldUntil;
  return fits ? 'written' : undefined;
}
