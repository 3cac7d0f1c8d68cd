import { dirname } from 'node:path';
import type { DBSQLClient } from '@databricks/sql';
import type { RecordBatch } from 'apache-arrow';
import type { Access } from '../../../connections/settings.ts';
import { cancelled, throwIfCancelled } from '../../../errors/cancelled.ts';
import { hasCause } from '../../../errors/causes.ts';
import { LoadbookError } from '../../../errors/error.ts';
import type { Control } from '../../../local/engine.ts';
import type { Result, Value } from '../../../results/result.ts';
import { readRows } from '../../../results/values.ts';
import { identifier, literal, sql, type Sql } from '../../../sql/text.ts';
import type { Namespace } from '../../warehouse.ts';
import { explainFailure, isSessionGone, OUTCOME_UNKNOWN, wasCancelled } from './failures.ts';
import { FETCH_ROWS, fetchOf, type Fetch, type Operation } from './results.ts';
import { abandonSignIn } from './sign-in.ts';

type DriverSession = Awaited<ReturnType<DBSQLClient['openSession']>>;

export interface StatementOptions extends Control {
  /** What short names in the statement mean. */
  namespace?: Namespace;
  /** It may change something, so a lost reply leaves its outcome unknown. */
  writes?: boolean;
  /** The local folder that PUT may read from. */
  stagingFolder?: string;
}

export type Row = Partial<Record<string, Value>>;

const SETTINGS = [sql`SET TIME ZONE 'UTC'`, sql`SET ansi_mode = true`];
const ignore = (): void => {};

/** Gives up waiting when the signal fires. For waits that the driver cannot cancel, such as a sign-in. */
async function untilCancelled<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  let stop = ignore;
  const stopped = new Promise<never>((_, reject) => (stop = () => reject(cancelled(signal))));
  signal?.addEventListener('abort', stop);
  try {
    return await Promise.race([work, stopped]);
  } finally {
    signal?.removeEventListener('abort', stop);
  }
}

/** One session on the warehouse, in UTC and ANSI mode. It opens when first used, and again if the warehouse forgets it. */
export class Session {
  private readonly access: Access;
  private readonly client: () => Promise<DBSQLClient>;
  private opened: Promise<DriverSession> | undefined;
  private namespace: Partial<Namespace> = {};
  private readonly unread = new Set<Operation>();

  constructor(access: Access, client: () => Promise<DBSQLClient>) {
    this.access = access;
    this.client = client;
  }

  async run(statement: Sql, options: StatementOptions = {}): Promise<Result> {
    const operation = await this.start(statement, options);
    const explain = (error: unknown): LoadbookError =>
      explainFailure(error, this.access, { statement, writes: options.writes, started: true });
    try {
      await this.finish(operation, options);
      const fetch = await fetchOf(operation);
      const first = await fetch.next();
      if (!first.more) await this.discard(operation);
      return { columns: fetch.columns, batches: this.batches(operation, fetch, first, explain, options.signal) };
    } catch (error) {
      await this.discard(operation);
      throw explain(error);
    }
  }

  /** A small result, by column name. */
  async rows(statement: Sql, options?: StatementOptions): Promise<Row[]> {
    const result = await this.run(statement, options);
    return (await readRows(result)).map((row) =>
      Object.fromEntries(result.columns.map(({ name }, index) => [name, row[index]])),
    );
  }

  /** A write that has gone astray is stopped if it can be, so that it does not commit long after it was given up. */
  async write(statement: Sql, options?: StatementOptions): Promise<Row[]> {
    try {
      return await this.rows(statement, { ...options, writes: true });
    } catch (error) {
      if (hasCause(error, 'outcome-unknown')) await this.close();
      throw error;
    }
  }

  /** Without `stagingFolder` the driver reports success and uploads nothing. */
  async put(file: string, destination: string, control: Control): Promise<void> {
    const statement = sql`PUT ${literal(file.replaceAll('\\', '/'))} INTO ${literal(destination)} OVERWRITE`;
    await this.discard(await this.start(statement, { signal: control.signal, stagingFolder: dirname(file) }));
  }

  async remove(path: string): Promise<void> {
    await this.discard(await this.start(sql`REMOVE ${literal(path)}`, { stagingFolder: import.meta.dirname }));
  }

  /** Lets go of results that were not read to their end. */
  async tidy(): Promise<void> {
    await Promise.all(Array.from(this.unread, (operation) => this.discard(operation)));
  }

  /** Closing also stops whatever still runs in the session. The next statement opens another. */
  async close(): Promise<void> {
    const closing = this.opened;
    this.opened = undefined;
    this.unread.clear();
    await closing?.then((session) => session.close()).catch(ignore);
  }

  private async open(): Promise<DriverSession> {
    const session = await (await this.client()).openSession();
    this.namespace = {};
    for (const setting of SETTINGS) await this.set(session, setting);
    return session;
  }

  private async set(session: DriverSession, setting: Sql): Promise<void> {
    const operation = await session.executeStatement(setting.text);
    await operation.finished().finally(() => operation.close().catch(ignore));
  }

  private async enter({ namespace, signal }: StatementOptions): Promise<DriverSession> {
    throwIfCancelled(signal);
    const session = await untilCancelled((this.opened ??= this.open()), signal).catch((error: unknown) => {
      this.opened = undefined;
      if (signal?.aborted) this.client().then(abandonSignIn, ignore);
      throw error;
    });
    if (namespace && (namespace.catalog !== this.namespace.catalog || namespace.schema !== this.namespace.schema)) {
      this.namespace = {};
      await this.set(session, sql`USE ${identifier(namespace.catalog, namespace.schema)}`);
      this.namespace = namespace;
    }
    return session;
  }

  private async start(statement: Sql, options: StatementOptions, mayReopen = true): Promise<Operation> {
    let sent = false;
    try {
      const session = await this.enter(options);
      throwIfCancelled(options.signal);
      sent = true;
      const operation = await session.executeStatement(statement.text, {
        maxRows: FETCH_ROWS,
        stagingAllowedLocalPath: options.stagingFolder,
      });
      this.unread.add(operation);
      return operation;
    } catch (error) {
      if (mayReopen && isSessionGone(error)) {
        this.opened = undefined;
        return this.start(statement, options, false);
      }
      const failure = explainFailure(error, this.access, sent ? { statement, writes: options.writes } : {});
      // An expired sign-in would otherwise be offered for ever.
      if (this.access.signIn && failure.explanation.cause === 'auth-failed') {
        this.opened = undefined;
        await this.access.signIn.write(undefined);
      }
      throw failure;
    }
  }

  /** A write may commit just as it is cancelled, so the warehouse's word that it was cancelled proves nothing. */
  private async finish(operation: Operation, { signal, writes }: StatementOptions): Promise<void> {
    const cancelIfAsked = async (): Promise<void> => throwIfCancelled(signal);
    try {
      await untilCancelled(operation.finished({ callback: cancelIfAsked }), signal);
    } catch (error) {
      if (!signal?.aborted && !wasCancelled(error)) throw error;
      await operation.cancel().catch(ignore);
      if (!writes) throw cancelled(signal);
      throw new LoadbookError({
        ...OUTCOME_UNKNOWN,
        reason: 'It was cancelled while it ran, and may have committed just before.',
      });
    }
  }

  private async *batches(
    operation: Operation,
    fetch: Fetch,
    first: Awaited<ReturnType<Fetch['next']>>,
    explain: (error: unknown) => LoadbookError,
    signal: AbortSignal | undefined,
  ): AsyncGenerator<RecordBatch> {
    try {
      for (let fetched = first; ; fetched = await fetch.next()) {
        yield* fetched.batches;
        if (!fetched.more) return;
        throwIfCancelled(signal);
      }
    } catch (error) {
      throw explain(error);
    } finally {
      await this.discard(operation);
    }
  }

  private async discard(operation: Operation): Promise<void> {
    if (this.unread.delete(operation)) await operation.close().catch(ignore);
  }
}
