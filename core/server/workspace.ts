import { openSession, type Session } from '../engine/session.ts';
import { KeptResults } from './kept-results.ts';
import type { ServerOptions } from './options.ts';

export interface WarehouseInfo {
  label: string;
  /** The name of the connection. Null for the embedded warehouse. */
  connection: string | null;
  /** Queries cost only this machine's time, so the page may run some unasked: previews, counts and checks. */
  embedded: boolean;
}

/** One page's folder and warehouse, as a session on the engine. */
export class Workspace {
  readonly options: ServerOptions;
  readonly kept = new KeptResults();
  session: Session;
  /** Calls wait for this, so that none sent after a move lands in the place before it. */
  settled: Promise<unknown> = Promise.resolve();
  private connection: string | null = null;

  constructor(options: ServerOptions) {
    this.options = options;
    this.session = openSession({ folder: options.folder, db: options.db, mounts: options.mounts });
  }

  get folder(): string {
    return this.session.folder;
  }

  get warehouse(): WarehouseInfo {
    return { label: this.session.warehouse.label, connection: this.connection, embedded: this.connection === null };
  }

  /** A connection that is named is opened anew, since its settings may have changed. If that fails, all stays as it was. */
  enter(folder: string, connection?: string | null): Promise<void> {
    const moved = this.settled.then(() =>
      this.move(folder, connection === undefined ? this.connection : connection, typeof connection === 'string'),
    );
    this.settled = moved.catch(() => undefined);
    return moved;
  }

  async close(): Promise<void> {
    await Promise.all([this.kept.close(), this.session.close()]);
  }

  private async move(folder: string, connection: string | null, reopen: boolean): Promise<void> {
    if (folder === this.folder && connection === this.connection && !reopen) return;
    const { db, mounts } = this.options;
    const warehouse =
      connection === null ? undefined : await (await import('../connections/index.ts')).openConnection(connection);
    const left = this.session;
    this.session = openSession({ folder, db, mounts, warehouse });
    this.connection = connection;
    await left.close();
  }
}
