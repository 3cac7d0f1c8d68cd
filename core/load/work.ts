import type { Control } from '../local/engine.ts';
import type { Value } from '../results/result.ts';
import { readRows } from '../results/values.ts';
import type { Places } from '../sources/source.ts';
import type { Sql } from '../sql/text.ts';
import type { Connection, Context, TableName, Warehouse } from '../warehouses/warehouse.ts';
import { committerFor } from './commit/choose.ts';
import type { Committer } from './commit/committer.ts';
import type { OnProgress, Progress } from './progress.ts';

export interface WorkOptions {
  /** Later statements see the effects of earlier ones, and nothing is left behind. */
  dryRun?: boolean;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** Where work is done. */
export interface Site {
  warehouse: Warehouse;
  places: Places;
  /** The folder that stored folders are relative to, so that a warehouse file can move with its notebooks. */
  home?: string;
}

/** One run's connection and settings. */
export interface Work extends Site, WorkOptions {
  connection: Connection;
  committer: Committer;
  /** Tables with no columns that a dry run has only pretended to create. A load treats one as its own to create. */
  unmade: TableName[];
}

/** The caller closes `connection`. */
export async function startWork(site: Site, { dryRun = false, signal, onProgress }: WorkOptions): Promise<Work> {
  const connection = await site.warehouse.connect(controlOf({ signal, onProgress }, 'waiting'));
  return {
    ...site,
    dryRun,
    signal,
    onProgress,
    connection,
    unmade: [],
    committer: committerFor(site.warehouse, connection, dryRun),
  };
}

export async function withWork<T>(site: Site, options: WorkOptions, use: (work: Work) => Promise<T>): Promise<T> {
  const work = await startWork(site, options);
  try {
    return await use(work);
  } finally {
    await work.connection.close();
  }
}

/** Writes a failure to the log. Its own error matters more than one in recording it, and a cancelled load does not wait long for its turn. */
export async function tryToRecord({ committer }: Work, record: () => Promise<void>): Promise<void> {
  await committer.turn([], { signal: AbortSignal.timeout(5000) }, record).catch(() => undefined);
}

export const controlOf = ({ signal, onProgress }: WorkOptions, phase: Progress['phase']): Control => ({
  signal,
  onProgress: onProgress && ((fraction) => onProgress({ phase, fraction })),
  onUpload: onProgress && ((fraction) => onProgress({ phase: 'uploading', fraction })),
});

/** Runs a query whose result is small. */
export type Ask = (query: Sql) => Promise<Value[][]>;

export const askOn =
  (connection: Connection, context: Context): Ask =>
  async (query) =>
    readRows(await connection.query(query, context));

export const askCount = async (ask: Ask, query: Sql): Promise<number> => Number((await ask(query))[0]?.[0] ?? 0);
