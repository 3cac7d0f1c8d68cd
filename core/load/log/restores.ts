/** On a warehouse that keeps versions, RESTORE takes loads out of a table, or brings them back, and the log follows. */
import { counted } from '../../errors/words.ts';
import { sql } from '../../sql/text.ts';
import { tableLabel } from '../../warehouses/names.ts';
import type { TableCommit, TableInfo } from '../../warehouses/warehouse.ts';
import { Clock } from '../clock.ts';
import { jobStore } from '../jobs/store.ts';
import type { Work } from '../work.ts';
import { newLoad } from './entry.ts';
import type { LogStore } from './store.ts';
import type { Row } from './tables.ts';

const RESTORED = 'Taken back by RESTORE.';
export const WRITES = ['append', 'overwrite', 'replace', 'merge', 'create'];

/** A RESTORE may bring their rows back, so the files of a load that was taken back are kept, under this id. */
export const asideId = ({ id }: TableInfo): string => `restored ${id}`;

/** A load's `message` names each version that deleted its rows, since a RESTORE may go behind any of them. */
export const withDeletion = (message: string | null, version: number): string =>
  `${message === RESTORED ? '' : (message ?? '')} Its rows were deleted at version ${version}.`.trim();

const deletionsOf = ({ message }: Row<'loads'>): number[] =>
  Array.from(message?.matchAll(/deleted at version (\d+)/g) ?? [], ([, version]) => Number(version));

/** Whether a version's change is in the table now: no RESTORE that itself still counts went back to before it. */
export function inEffect(commits: readonly TableCommit[]): (version: number) => boolean {
  const gaps: { after: number; before: number }[] = [];
  const counts = (version: number): boolean => !gaps.some(({ after, before }) => after < version && version < before);
  for (const { version, restored } of commits)
    if (restored !== undefined && counts(version)) gaps.push({ after: restored, before: version });
  return counts;
}

/** A job's window goes back to the last of its loads that the table still has. */
async function rewindJobs(
  changed: readonly Row<'loads'>[],
  standing: readonly Row<'loads'>[],
  work: Work,
): Promise<void> {
  for (const name of new Set(changed.flatMap(({ job }) => job ?? []))) {
    const window_end = standing.find(({ job }) => job === name)?.committed_at ?? null;
    await jobStore(work).update('jobs', { name }, { window_end });
  }
}

/** Makes the log agree with the table's history. */
export async function alignLog(
  log: LogStore,
  table: TableInfo,
  commits: readonly TableCommit[],
  work: Work,
): Promise<{ gone: number; back: number }> {
  const counts = inEffect(commits);
  const all = await log.read('loads', { target_id: table.id, operation: WRITES }, sql`ORDER BY committed_at DESC`);
  const loads = all.filter(
    (load) =>
      load.table_version !== null &&
      (load.status === 'done' || load.message === RESTORED || deletionsOf(load).length > 0),
  );
  const standing = loads.filter((load) => counts(load.table_version!) && !deletionsOf(load).some(counts));
  const gone = loads.filter((load) => load.status === 'done' && !standing.includes(load));
  const back = standing.filter(({ status }) => status !== 'done');
  await rewindJobs([...gone, ...back], standing, work);
  for (const [moved, done] of [
    [gone, false],
    [back, true],
  ] as const) {
    if (moved.length === 0) continue;
    const load_id = moved.map((load) => load.load_id);
    await log.update('loaded_files', { load_id }, { target_id: done ? table.id : asideId(table) });
    const status = done ? 'done' : 'undone';
    const deleted = moved.filter((load) => deletionsOf(load).length > 0).map((load) => load.load_id);
    const others = load_id.filter((id) => !deleted.includes(id));
    if (deleted.length > 0) await log.update('loads', { load_id: deleted }, { status });
    if (others.length > 0) await log.update('loads', { load_id: others }, { status, message: done ? null : RESTORED });
  }
  return { gone: gone.length, back: back.length };
}

/** Looks for a RESTORE since the last load. Call it within the table's turn, before reading the log. */
export async function followRestores(log: LogStore, table: TableInfo | undefined, work: Work): Promise<string[]> {
  const { versions } = work.connection;
  if (!versions || table?.id === undefined) return [];
  const last = await log.lastVersion(table.id);
  if (last === null) return [];
  const restore = (await versions.history(table.name, last)).find(({ kind }) => kind === 'restore');
  if (!restore) return [];
  const restored = `${tableLabel(table.name)} was restored to an earlier version`;
  if (work.dryRun) return [`${restored}. A real run will also load the files whose rows that took away.`];

  const { gone, back } = await alignLog(log, table, await versions.history(table.name, -1), work);
  const effects = [
    gone > 0 && ` That took back ${counted(gone, 'load')}, whose files are new again.`,
    back > 0 && ` That brought back ${counted(back, 'load')}.`,
  ];
  const message = `${restored}.${effects.filter(Boolean).join('')}`;
  const committed_at = new Clock(await log.lastTime()).tick();
  await log.add('loads', [
    { ...newLoad(table.name, 'restore'), target_id: table.id, committed_at, table_version: restore.version, message },
  ]);
  return gone + back > 0 ? [message] : [];
}
