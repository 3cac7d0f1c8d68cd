import { LoadbookError } from '../../errors/error.ts';
import { counted, listed } from '../../errors/words.ts';
import { nameMatcher } from '../../sources/globs.ts';
import { listFiles } from '../../sources/list.ts';
import { tableLabel } from '../../warehouses/names.ts';
import type { TableInfo, TableName } from '../../warehouses/warehouse.ts';
import { Clock, instantOf } from '../clock.ts';
import type { Verdict } from '../commit/pending.ts';
import { digest } from '../files/fingerprint.ts';
import { UNSEEN } from '../files/history.ts';
import { controlOf, type Work } from '../work.ts';
import { newLoad } from './entry.ts';
import { followRestores } from './restores.ts';
import { LogStore } from './store.ts';
import type { Row } from './tables.ts';

/** What a repair did, or in a dry run would do. */
export interface Repair {
  action: 'undo' | 'forget' | 'accept' | 'ignore' | 'settle';
  target: string;
  dryRun: boolean;
  /** The paths that it concerns. */
  files: string[];
  /** Rows taken out of the table. */
  deletedRows: number;
  message: string;
}

export type Repaired = Pick<Repair, 'files' | 'message'> & { deletedRows?: number };

export interface Bench {
  log: LogStore;
  table: TableInfo;
  work: Work;
}

export async function requireTable(name: TableName, { connection }: Work): Promise<TableInfo> {
  const table = await connection.describeTable(name);
  if (table) return table;
  throw new LoadbookError({
    cause: 'table-not-found',
    subject: name.table,
    summary: `The table ${tableLabel(name)} does not exist.`,
    reason: 'The log is kept for each table, and a dropped table is forgotten.',
    resolution: 'Check the name, and that this is the right warehouse.',
  });
}

/** Runs a repair in the table's turn and records it. In a dry run `mend` must only look. */
export function repair(
  action: Repair['action'],
  name: TableName,
  work: Work,
  mend: (bench: Bench) => Promise<Repaired>,
  told?: Verdict,
): Promise<Repair> {
  return work.committer.turn(
    [name],
    controlOf(work, 'waiting'),
    async () => {
      const log = new LogStore(work.connection, name.catalog);
      const table = await requireTable(name, work);
      await log.readAhead(table.id);
      await followRestores(log, table, work);
      const { files, message, deletedRows = 0 } = await mend({ log, table, work });
      if (!work.dryRun) {
        const committed_at = new Clock(await log.lastTime()).tick();
        const target_id = await work.connection.identify(name);
        await log.add('loads', [
          { ...newLoad(table.name, action), target_id, committed_at, rows_deleted: deletedRows, message },
        ]);
      }
      return { action, target: tableLabel(table.name), dryRun: work.dryRun ?? false, files, deletedRows, message };
    },
    told,
  );
}

/** The turn has done the work: it settles what was pending, by the user's word where the history gives none. */
export async function settled({ work }: Bench): Promise<Repaired> {
  const notes = work.committer.takeNotes?.() ?? [];
  return {
    files: [],
    message: notes.join(' ') || (work.dryRun ? 'A dry run settles nothing.' : 'No load was waiting to be settled.'),
  };
}

/** The paths that a glob picks: the path as written if the log has it, else whole paths, or file names when the glob has no folder. */
function picked(paths: readonly string[], glob: string): string[] {
  const wanted = glob.replace(/^\.[\\/]/, '');
  if (paths.includes(wanted)) return [wanted];
  const parts = wanted.split('/').map(nameMatcher);
  const matches = (path: string): boolean => {
    const names = parts.length === 1 ? path.split('/').slice(-1) : path.split('/');
    return names.length === parts.length && names.every((name, index) => parts[index]!(name));
  };
  return [...new Set(paths)].filter(matches).sort();
}

function noFiles(glob: string, kind: string, { table }: Bench, known: readonly string[]): LoadbookError {
  return new LoadbookError({
    cause: 'path-not-found',
    subject: glob,
    summary: `No ${kind} file of ${tableLabel(table.name)} matches ${glob}.`,
    reason: known.length > 0 ? `Its ${kind} files are ${listed([...new Set(known)])}.` : `It has no ${kind} files.`,
    resolution: 'Give the path as loadbook log shows it, a file name, or a glob of either.',
  });
}

const owned = <Table extends 'loaded_files' | 'held_files'>(
  name: Table,
  { log, table }: Bench,
): Promise<Row<Table>[]> =>
  table.id === undefined
    ? Promise.resolve([])
    : (log.read<'loaded_files' | 'held_files'>(name, { target_id: table.id }) as Promise<Row<Table>[]>);

/** Makes files new again. Their rows stay in the table. */
export async function forgetFiles(glob: string, bench: Bench): Promise<Repaired> {
  const { log, table, work } = bench;
  const loaded = await owned('loaded_files', bench);
  const known = [...loaded, ...(await owned('held_files', bench))].map(({ path }) => path);
  const files = picked(known, glob);
  if (files.length === 0) throw noFiles(glob, 'logged', bench, known);
  // A moved file would still be known under the name that it had.
  const path = new Set(files);
  for (const one of path)
    for (const { moved_from } of loaded.filter((file) => file.moved_from !== null && file.path === one))
      path.add(moved_from!);
  if (!work.dryRun) {
    await log.remove('loaded_files', { target_id: table.id, path: [...path] });
    await log.remove('held_files', { target_id: table.id, path: [...path] });
    if (loaded.every((file) => path.has(file.path))) await log.remove('streams', { target_id: table.id });
  }
  return {
    files,
    message: `${work.dryRun ? 'Would forget' : 'Forgot'} ${listed(files)}. The next run takes ${files.length > 1 ? 'them' : 'it'} as new; rows loaded before stay in the table.`,
  };
}

/** Settles held files, as they are now: other content at the same path is a new question. */
export async function settleFiles(decision: 'accept' | 'ignore', glob: string, bench: Bench): Promise<Repaired> {
  const { log, table, work } = bench;
  const held = (await owned('held_files', bench)).filter(
    (file) => file.decision !== decision && (decision === 'ignore' || file.state !== 'bad'),
  );
  let files = picked(
    held.map(({ path }) => path),
    glob,
  );
  if (files.length > 0 && !work.dryRun)
    await log.update('held_files', { target_id: table.id, path: files }, { decision });
  if (files.length === 0 && decision === 'ignore') files = await ignoreUnseen(glob, bench);
  if (files.length === 0)
    throw noFiles(
      glob,
      'held',
      bench,
      held.map(({ path }) => path),
    );
  const outcome = decision === 'accept' ? 'The next run loads' : 'Runs skip';
  const done = work.dryRun ? `Would ${decision}` : decision === 'accept' ? 'Accepted' : 'Ignored';
  return {
    files,
    message: `${done} ${listed(files)}. ${outcome} ${files.length > 1 ? `these ${counted(files.length, 'file')}` : 'it'}, unless the content changes.`,
  };
}

/** A file that fails every load is never held, and can be set aside all the same. */
async function ignoreUnseen(glob: string, { log, table, work }: Bench): Promise<string[]> {
  const files = await listFiles({ path: glob, recursive: false }, {}, work.places).catch(() => []);
  if (work.dryRun || files.length === 0) return files.map(({ path }) => path);
  const owner = {
    target: tableLabel(table.name),
    target_id: await work.connection.identify(table.name),
    job: null,
    sheet: '',
  };
  const rows: Row<'held_files'>[] = [];
  for (const file of files) {
    const { sha256 } = await digest(file, [], work.signal);
    rows.push({
      ...owner,
      path: file.path,
      size: file.size,
      sha256,
      stamp: null,
      state: UNSEEN,
      reason: 'Set aside by hand.',
      decision: 'ignore',
      held_at: instantOf(Date.now()),
    });
  }
  await log.add('held_files', rows);
  return rows.map(({ path }) => path);
}
