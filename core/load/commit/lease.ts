import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { throwIfCancelled } from '../../errors/cancelled.ts';
import { LoadbookError } from '../../errors/error.ts';
import type { Control } from '../../local/engine.ts';
import { tableLabel } from '../../warehouses/names.ts';
import type { Connection, TableName, Warehouse } from '../../warehouses/warehouse.ts';
import { BEGINNING, millisecondsOf } from '../clock.ts';
import { LEASE_SECONDS, LeaseLog, type Claim } from './lease-log.ts';

const BEAT_MS = (LEASE_SECONDS * 1000) / 6;
/** Far more than the clocks of a warehouse's clusters differ by. */
const MARGIN_MS = (LEASE_SECONDS * 1000) / 3;
const LONGEST_PAUSE_MS = 10_000;

/** The right to write to one table, held for as long as its heartbeat goes on. */
export class Lease {
  readonly table: TableName;
  readonly log: LeaseLog;
  id = randomUUID();
  private readonly warehouse: Warehouse;
  private timer: NodeJS.Timeout | undefined;
  private beating: Promise<void> | undefined;
  /** When the last renewal was sent. It is the wall clock, which goes on while the machine sleeps. */
  private renewedAt = 0;
  private lapsed = false;
  /** When the claim would run out if it were never renewed, by the warehouse's clock. */
  private firstExpiry = BEGINNING;

  constructor(table: TableName, warehouse: Warehouse, connection: Connection) {
    this.table = table;
    this.warehouse = warehouse;
    this.log = new LeaseLog(connection, table);
  }

  /**
   * Claims, then looks. Of two that claim at once at least one sees the other, and whoever sees a live claim withdraws and waits.
   * Gives the claims of holders that died, which the caller must settle.
   */
  async take(stages: string | null, { signal, onProgress }: Control): Promise<Claim[]> {
    for (let pause = 500; ; this.id = randomUUID()) {
      this.renewedAt = Date.now();
      await this.log.append(this.id, 'claim', { holder: `process ${process.pid} on ${hostname()}`, stages });
      const claims = await this.log.open();
      this.firstExpiry = claims.find(({ id }) => id === this.id)?.heldUntil ?? BEGINNING;
      let others = claims.filter(({ id }) => id !== this.id);
      if (!others.some(({ live }) => live)) {
        this.timer = setInterval(() => void (this.beating ??= this.beat()), BEAT_MS).unref();
        return others;
      }
      await this.log.append(this.id, 'release');
      do {
        onProgress?.(0);
        await sleep(pause * (0.5 + Math.random()), undefined, { signal }).catch(() => throwIfCancelled(signal));
        pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS);
        others = await this.log.open();
      } while (others.some(({ live }) => live));
    }
  }

  /** Throws if another loader has taken this one for dead. */
  async confirm(): Promise<Claim> {
    const own = (await this.log.open()).find(({ id }) => id === this.id);
    if (own && !own.revoked) return own;
    throw new LoadbookError({
      cause: 'concurrent-write',
      summary: `Another loader has taken over ${tableLabel(this.table).slice(0, 150)}.`,
      reason: `This one gave no sign of life for ${LEASE_SECONDS} seconds, as when a machine sleeps. The other has settled its load.`,
      resolution: 'Run it again. Nothing loads twice.',
    });
  }

  /** As sure as `confirm`, and quicker for a young claim: no one revokes a claim before the warehouse's clock says that it has run out. */
  async confirmByClock(): Promise<void> {
    if (millisecondsOf(this.firstExpiry) - millisecondsOf(await this.log.now()) < MARGIN_MS) await this.confirm();
  }

  /** Asks the warehouse only if the lease may have run out at some time. */
  async confirmIfLapsed(): Promise<void> {
    if (this.hasLapsed()) await this.confirm();
  }

  /** A lease with a write that is not settled only expires, so that the next loader settles it. Failing here merely makes that one wait. */
  async end(settled: boolean): Promise<void> {
    clearInterval(this.timer);
    await this.beating;
    await this.log.append(this.id, settled ? 'release' : 'expire').catch(() => undefined);
  }

  private hasLapsed(): boolean {
    return (this.lapsed ||= Date.now() - this.renewedAt > (LEASE_SECONDS * 1000) / 2);
  }

  /** On a connection of its own, since the holder's is busy. */
  private async beat(): Promise<void> {
    const sentAt = Date.now();
    const connection = await this.warehouse.connect();
    try {
      await new LeaseLog(connection, this.table).append(this.id, 'beat');
      this.hasLapsed();
      this.renewedAt = sentAt;
    } catch {
      // The next beat may get through. If none does, `confirm` says so before any harm is done.
    } finally {
      await connection.close();
      this.beating = undefined;
    }
  }
}
