import { cancelled, throwIfCancelled } from '../../errors/cancelled.ts';
import { hasCause } from '../../errors/causes.ts';
import { LoadbookError } from '../../errors/error.ts';
import { explanationOf } from '../../errors/explanation.ts';
import type { Control } from '../../local/engine.ts';
import { foldName } from '../../sql/names.ts';
import type { Sql } from '../../sql/text.ts';
import { tableLabel } from '../../warehouses/names.ts';
import type { Changes, TableName, Warehouse } from '../../warehouses/warehouse.ts';
import { keepRejected, writeEntry, type LogEntry } from '../log/entry.ts';
import { NO_CHANGES, type Committed, type Committer, type PendingWrite } from './committer.ts';
import type { Claim } from './lease-log.ts';
import { Lease } from './lease.ts';
import { decodePending, encodePending, ownCommit, precedesCommit, type Pending, type Verdict } from './pending.ts';
import { dropLog, finishLog, settleWrite, Undecided, withVersion, type VersionedConnection } from './recovery.ts';

const keyOf = (table: TableName): string => foldName(tableLabel(table));

const LOST_REPLY = ['outcome-unknown', 'warehouse-unavailable'] as const;

const wroteNothing = (error: unknown): LoadbookError =>
  new LoadbookError({
    cause: 'warehouse-unavailable',
    summary: 'The connection to the warehouse broke, and no rows were written.',
    reason: 'A reply was lost. Loadbook has made sure that the write did not commit, and never will.',
    resolution: 'Run it again.',
    raw: explanationOf(error).raw,
  });

const unsettled = (error: unknown): LoadbookError =>
  new LoadbookError({
    cause: 'outcome-unknown',
    summary: 'The load was cut short, and its rows may have been written.',
    reason: explanationOf(error).summary,
    resolution: 'Run it again. The next run finds out what happened and completes the log, so nothing loads twice.',
    raw: explanationOf(error).raw,
  });

/** For steps that change no rows, whose own outcome does not matter. */
const harmless = <T>(step: Promise<T>, { signal }: Control = {}): Promise<T> =>
  step.catch((error: unknown) =>
    Promise.reject(
      !hasCause(error, 'outcome-unknown') ? error : signal?.aborted ? cancelled(signal) : wroteNothing(error),
    ),
  );

/**
 * Exactly once without transactions. Under a lease on the target, a write is recorded as pending, sent once, and then logged.
 * Whoever takes the lease and finds a pending write of a holder that died settles it first.
 */
export class LeaseCommitter implements Committer {
  private readonly warehouse: Warehouse;
  private readonly connection: VersionedConnection;
  private readonly dryRun: boolean;
  private readonly notes: string[] = [];
  private leases: Lease[] = [];
  /** The lease on the turn's first table, while a write recorded under it is not settled. */
  private unsettled: Lease | undefined;

  constructor(warehouse: Warehouse, connection: VersionedConnection, dryRun: boolean) {
    this.warehouse = warehouse;
    this.connection = connection;
    this.dryRun = dryRun;
  }

  takeNotes(): string[] {
    return this.notes.splice(0);
  }

  async turn<T>(tables: readonly TableName[], control: Control, work: () => Promise<T>, told?: Verdict): Promise<T> {
    const [target] = tables;
    const stages = target && this.connection.versions.stageIn(target.catalog);
    if (!target || this.dryRun) return work();
    const byKey = new Map(tables.toReversed().map((table) => [keyOf(table), table]));
    try {
      // Everyone takes leases in the same order, so no two wait for each other.
      for (const key of [...byKey.keys()].sort()) {
        const lease = new Lease(byKey.get(key)!, this.warehouse, this.connection);
        this.leases.push(lease);
        const dead = await harmless(lease.take(lease.table === target ? stages! : null, control));
        if (dead.length > 0) await this.recover(lease, dead, told);
        await harmless(lease.log.prune(lease.id));
      }
      return await work();
    } finally {
      for (const lease of this.leases) await lease.end(lease !== this.unsettled);
      [this.leases, this.unsettled] = [[], undefined];
    }
  }

  async commit(write: PendingWrite): Promise<Committed> {
    const { log, context, prepare, statement } = write;
    const entry = await write.entry();
    const changes = statement && entry.load.operation !== 'merge' ? await write.forecast!() : undefined;
    await this.confirmLeases();
    for (const change of prepare) await harmless(this.connection.execute(change, context), context);
    if (statement)
      return this.send(statement, write, {
        entry,
        changes,
        sourceRows: write.sourceRows!,
        ...(await harmless(this.startOf(entry))),
      });
    await harmless(keepRejected(log, entry, write.rejected()));
    await harmless(writeEntry(log, entry, NO_CHANGES));
    return { entry, changes: NO_CHANGES };
  }

  private async startOf({ target, load }: LogEntry): Promise<Pick<Pending, 'tableId' | 'after'>> {
    const creates = load.operation === 'create';
    if (creates && !(await this.connection.describeTable(target))) return { after: -1 };
    const tableId = creates ? undefined : await this.connection.identify(target);
    return { tableId, after: (await this.connection.versions.history(target))[0]!.version };
  }

  private async send(statement: Sql, { log, context, rejected }: PendingWrite, pending: Pending): Promise<Committed> {
    const { entry } = pending;
    const lease = this.leases.find(({ table }) => keyOf(table) === keyOf(entry.target))!;
    let reported: Changes;
    try {
      await harmless(lease.log.append(lease.id, 'pending', { pending: encodePending(pending) }));
      // Recorded, then checked: a loader that revokes this lease from now on will find the record.
      await lease.confirmByClock();
      await harmless(keepRejected(log, entry, rejected()));
      await this.confirmLeases();
      throwIfCancelled(context.signal);
      this.unsettled = lease;
      reported = await this.connection.execute(statement, context);
    } catch (error) {
      if (this.unsettled && !precedesCommit(error)) return this.findOut(lease, pending, error, context);
      this.unsettled = undefined;
      await dropLog(this.connection, entry).catch(() => undefined);
      // A stage that has vanished, or a fence, is better told as the lease that was lost.
      if (hasCause(error, 'table-not-found', 'concurrent-write')) await lease.confirmIfLapsed();
      throw error;
    }
    const changes = pending.changes ?? reported;
    const finish = async (write: (entry: LogEntry) => Promise<void>): Promise<Committed> => {
      const done = withVersion(
        entry,
        ownCommit(pending, await this.connection.versions.history(entry.target, pending.after)),
      );
      await lease.confirmIfLapsed();
      await write(done);
      this.unsettled = undefined;
      return { entry: done, changes };
    };
    return finish((done) => writeEntry(log, done, changes))
      .catch(() => finish((done) => finishLog(this.connection, done, changes)))
      .catch((error: unknown) => Promise.reject(unsettled(error)));
  }

  /** The same steps as for a holder that died, taken at once by the holder itself. */
  private async findOut(lease: Lease, pending: Pending, error: unknown, { signal }: Control): Promise<Committed> {
    let committed: Committed | undefined;
    try {
      const claim = await lease.confirm();
      await this.connection.versions.discardStages(claim.stages!);
      committed = await settleWrite(this.connection, pending, claim);
    } catch (failure) {
      throw failure instanceof Undecided ? failure : unsettled(failure);
    }
    this.unsettled = undefined;
    if (committed) return committed;
    throw signal?.aborted ? cancelled(signal) : hasCause(error, ...LOST_REPLY) ? wroteNothing(error) : error;
  }

  private async recover(lease: Lease, dead: readonly Claim[], told: Verdict | undefined): Promise<void> {
    for (const claim of dead) {
      // Revoked, then read: a holder that was only asleep either has recorded its write by now, or will see this and stop.
      if (!claim.revoked) await lease.log.append(claim.id, 'revoke');
      const recorded = await lease.log.pendingOf(claim.id);
      if (claim.stages) await this.connection.versions.discardStages(claim.stages);
      if (recorded) {
        const pending = decodePending(recorded);
        const committed = await settleWrite(this.connection, pending, claim, told);
        const outcome = committed ? 'had written its rows, and is now in the log' : 'had written nothing';
        this.notes.push(
          `The load ${pending.entry.load.load_id.slice(0, 8)} of ${pending.entry.load.target} was cut short. It ${outcome}.`,
        );
      }
      await lease.log.append(claim.id, 'release');
    }
  }

  private async confirmLeases(): Promise<void> {
    for (const lease of this.leases) await lease.confirmIfLapsed();
  }
}
