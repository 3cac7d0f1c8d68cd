import { LoadbookError } from '../../errors/error.ts';
import { hasCause } from '../../errors/causes.ts';
import type { Value } from '../../results/result.ts';
import { readRows } from '../../results/values.ts';
import { foldName } from '../../sql/names.ts';
import { identifier, literal, sql, type Sql } from '../../sql/text.ts';
import { isPathTable, tableLabel, tableSql } from '../../warehouses/names.ts';
import type { Connection, Context, TableName } from '../../warehouses/warehouse.ts';
import type { Instant } from '../clock.ts';
import { LOG_SCHEMA } from '../log/tables.ts';

export const LEASE_SECONDS = 90;
const FORMAT = 1;
const KEPT_DAYS = 1;

const daysAgo = (days: number): Sql => sql`current_timestamp() - INTERVAL ${literal(days)} DAYS`;

/** `pending` records a write before it is sent. `revoke` is another loader's, which has taken the holder for dead. */
type LeaseEvent = 'claim' | 'beat' | 'pending' | 'expire' | 'revoke' | 'release';

const RENEWING: LeaseEvent[] = ['claim', 'beat', 'pending'];

/** A claim that has not been released. Its times are the warehouse's, so no machine's clock matters. */
export interface Claim {
  id: string;
  holder: string;
  user: string;
  live: boolean;
  revoked: boolean;
  heldUntil: Instant;
  stages: string | null;
}

/** One table's rows in `loadbook.leases`. Rows are only ever added, since appends are what Delta lets any number of writers make at once. */
export class LeaseLog {
  private readonly connection: Connection;
  private readonly context: Context;
  private readonly leases: Sql;
  private readonly target: Sql;
  private hasOldRows = false;

  constructor(connection: Connection, table: TableName) {
    this.connection = connection;
    this.context = { namespace: { catalog: table.catalog, schema: LOG_SCHEMA } };
    this.leases = tableSql({ ...this.context.namespace, table: 'leases' });
    this.target = literal(
      foldName(tableLabel(isPathTable(table) ? { ...table, table: table.table.replace(/^dbfs:|\/+$/g, '') } : table)),
    );
  }

  /** Saying a thing twice changes nothing, so a lost reply is met by saying it again. */
  async append(
    id: string,
    event: LeaseEvent,
    facts: { holder?: string; stages?: string | null; pending?: string } = {},
  ): Promise<void> {
    const { holder = null, stages = null, pending = null } = facts;
    const until = sql`current_timestamp() + INTERVAL ${literal(RENEWING.includes(event) ? LEASE_SECONDS : 0)} SECONDS`;
    const values = [FORMAT, id, event, holder, stages, pending].map(literal);
    const insert = (): Promise<unknown> =>
      this.connection.execute(
        sql`INSERT INTO ${this.leases} SELECT ${this.target}, ${values}, current_user(), current_timestamp(), ${until}`,
        this.context,
      );
    try {
      await insert();
    } catch (error) {
      if (hasCause(error, 'table-not-found', 'schema-not-found')) await this.create();
      else if (!hasCause(error, 'outcome-unknown')) throw error;
      await insert();
    }
  }

  async open(): Promise<Claim[]> {
    const has = (event: LeaseEvent): Sql => sql`bool_or(event = ${literal(event)})`;
    const rows = await this.ask(
      sql`SELECT ${has('claim')} AND NOT ${has('release')} AS is_open, min(logged_at) < ${daysAgo(2 * KEPT_DAYS)} AS is_old,
          claim_id, max(holder), min_by(user_name, logged_at), max_by(expires_at, logged_at) > current_timestamp(), ${has('revoke')},
          max(expires_at) FILTER (WHERE event IN (${RENEWING.map(literal)})), max(stages), max(format)
        FROM ${this.leases} WHERE target = ${this.target} GROUP BY claim_id HAVING is_open OR is_old`,
    );
    this.hasOldRows = rows.some(([, isOld]) => isOld);
    return rows.flatMap(([isOpen, , id, holder, user, unexpired, revoked, heldUntil, stages, format]) => {
      if (Number(format) > FORMAT) throw newerFormat(Number(format));
      return isOpen ? ({ id, holder, user, live: unexpired && !revoked, revoked, heldUntil, stages } as Claim) : [];
    });
  }

  async now(): Promise<Instant> {
    return (await this.ask(sql`SELECT current_timestamp()`))[0]![0] as Instant;
  }

  /** The write that was recorded under a claim, unless the claim has been released. */
  async pendingOf(id: string): Promise<string | undefined> {
    const [[pending] = []] = await this.ask(
      sql`SELECT max(pending) FROM ${this.leases} WHERE target = ${this.target} AND claim_id = ${literal(id)} HAVING NOT bool_or(event = 'release')`,
    );
    return (pending as string | null) ?? undefined;
  }

  /** Only for the holder, once every other claim is settled. */
  async prune(ownId: string): Promise<void> {
    if (!this.hasOldRows) return;
    const old = sql`logged_at < ${daysAgo(KEPT_DAYS)}`;
    await this.connection.execute(
      sql`DELETE FROM ${this.leases} WHERE target = ${this.target} AND claim_id <> ${literal(ownId)} AND ${old}`,
      this.context,
    );
  }

  private async ask(query: Sql): Promise<Value[][]> {
    return readRows(await this.connection.query(query, this.context));
  }

  private async create(): Promise<void> {
    await this.connection.execute(
      sql`CREATE SCHEMA IF NOT EXISTS ${identifier(this.context.namespace.catalog, LOG_SCHEMA)}`,
      this.context,
    );
    await this.connection.execute(
      sql`CREATE TABLE IF NOT EXISTS ${this.leases} (target STRING, format INT, claim_id STRING, event STRING, holder STRING, stages STRING,
        pending STRING, user_name STRING, logged_at TIMESTAMP, expires_at TIMESTAMP)`,
      this.context,
    );
  }
}

const newerFormat = (format: number): LoadbookError =>
  new LoadbookError({
    cause: 'unsupported',
    summary: 'A newer Loadbook has a lease on this table.',
    reason: `The lease has format ${format}, and this version knows format ${FORMAT}.`,
    resolution: 'Upgrade Loadbook.',
  });
