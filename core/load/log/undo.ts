import { LoadbookError } from '../../errors/error.ts';
import { counted, listed } from '../../errors/words.ts';
import { COMMIT_TIME } from '../../local/relation.ts';
import { findByName } from '../../sql/names.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import { identifier, literal, sql } from '../../sql/text.ts';
import { sameTable, tableLabel, tableSql } from '../../warehouses/names.ts';
import type { Versions } from '../../warehouses/warehouse.ts';
import { windowTables } from '../jobs/run.ts';
import { allJobs } from '../jobs/store.ts';
import { LOAD_ID } from '../plan/target.ts';
import { askCount, askOn, controlOf } from '../work.ts';
import type { Bench, Repaired } from './repairs.ts';
import { alignLog, asideId, inEffect, withDeletion, WRITES } from './restores.ts';
import type { Row } from './tables.ts';

const cannot = (load: Row<'loads'>, reason: string, resolution: string): LoadbookError =>
  new LoadbookError({
    cause: 'unsupported',
    subject: load.load_id,
    summary: `The load ${load.load_id.slice(0, 8)} of ${load.target} cannot be undone.`,
    reason,
    resolution,
  });

async function findLoad(id: string | undefined, { log, table }: Bench): Promise<Row<'loads'>> {
  const loads =
    table.id === undefined
      ? []
      : await log.read(
          'loads',
          { target_id: table.id, status: 'done', operation: WRITES },
          sql`ORDER BY committed_at DESC`,
        );
  const matches =
    id === undefined
      ? loads.filter((load) => load.rows_written + load.rows_deleted + load.files_loaded > 0).slice(0, 1)
      : loads.filter(({ load_id }) => load_id.startsWith(id));
  if (matches.length === 1) return matches[0]!;
  throw new LoadbookError({
    cause: 'invalid-option',
    subject: id,
    summary:
      matches.length > 1
        ? `More than one load starts with ${id}.`
        : `${tableLabel(table.name)} has no load ${id === undefined ? '' : `${id} `}to undo.`,
    reason: 'A load is named by the start of its id. One that failed, or has been undone, left nothing to take back.',
    resolution: 'loadbook log lists the loads and their ids.',
  });
}

/** Where tables keep versions, any load can be taken back for as long as it is the last change. */
async function undoLatest(load: Row<'loads'>, versions: Versions, { log, table, work }: Bench): Promise<Repaired> {
  const version = load.table_version;
  if (version === null || load.operation === 'create')
    throw cannot(
      load,
      'The table has no version that is known to lie just before it.',
      'Load the right data over it, or drop the table.',
    );
  const since = await versions.history(table.name, version);
  const counts = inEffect(since);
  const later = since.find((commit) => counts(commit.version) && commit.kind !== 'upkeep' && commit.kind !== 'restore');
  if (later) {
    const reason = `The table has changed since, by ${later.operation} at version ${later.version}, and going back would undo that too.`;
    throw cannot(load, reason, "Undo later loads first. An append with lineage = 'true' can be undone at any time.");
  }
  const files = (await log.read('loaded_files', { load_id: load.load_id })).map(({ path }) => path);
  if (!work.dryRun) {
    await versions.restore(table.name, version - 1);
    await alignLog(log, table, await versions.history(table.name, -1), work);
  }
  const restores = work.dryRun ? 'Would restore' : 'Restored';
  return {
    files,
    deletedRows: load.rows_inserted,
    message: `${restores} the table to version ${version - 1}, as it was before the load ${load.load_id.slice(0, 8)}.${loadsAgain(files)}`,
  };
}

const loadsAgain = (files: readonly string[]): string =>
  files.length > 0 ? ` The next run loads ${listed(files, 3)} again.` : '';

async function logUndone(
  { load_id, table_version, rows_inserted, message }: Row<'loads'>,
  bench: Bench,
): Promise<void> {
  const { log, table, work } = bench;
  const { versions } = work.connection;
  const since =
    versions && table_version !== null && rows_inserted > 0 ? await versions.history(table.name, table_version) : [];
  const deletion = since.find(({ kind, changes }) => kind === 'edit' && changes.deleted > 0);
  if (deletion) await log.update('loaded_files', { load_id }, { target_id: asideId(table) });
  else await log.remove('loaded_files', { load_id });
  await log.remove('rejected_rows', { load_id });
  await log.update(
    'loads',
    { load_id },
    { status: 'undone', message: deletion && withDeletion(message, deletion.version) },
  );
}

/** A job's window never goes back, so what it has copied stays in its own table. */
async function copiedOn({ committed_at }: Row<'loads'>, { table, work }: Bench): Promise<string> {
  const targets: string[] = [];
  for (const job of findByName(table.columns, COMMIT_TIME) ? await allJobs(work) : []) {
    if (job.window_end === null || job.window_end <= committed_at) continue;
    const namespace = { catalog: job.catalog_name, schema: job.schema_name };
    const read = await windowTables({ statement: parseStatement(job.statement), namespace }, work);
    if (read.some(({ name }) => sameTable(name, table.name))) targets.push(`${job.target} (job ${job.name})`);
  }
  return targets.length > 0
    ? ` Its rows have already gone on to ${listed(targets)}. Take them out there too, or the next run adds them a second time.`
    : '';
}

export async function undoLoad(id: string | undefined, bench: Bench): Promise<Repaired> {
  const load = await findLoad(id, bench);
  const warning = await copiedOn(load, bench);
  const undone = await takeBack(load, bench);
  return { ...undone, message: undone.message + warning };
}

/** Takes back one append, rows and log together. The rows go first, so that an undo that was cut short can be run again. */
async function takeBack(load: Row<'loads'>, bench: Bench): Promise<Repaired> {
  const { log, table, work } = bench;
  const { load_id } = load;
  const traced =
    load.operation === 'append' && (load.rows_inserted === 0 || (load.lineage && findByName(table.columns, LOAD_ID)));
  if (!traced && work.connection.versions) return undoLatest(load, work.connection.versions, bench);
  if (load.operation !== 'append') {
    throw cannot(
      load,
      `It was ${load.operation === 'overwrite' ? 'an' : 'a'} ${load.operation}, and the rows that it replaced are not kept.`,
      'Load the right data over it. loadbook log forget makes its files new again.',
    );
  }
  if (load.rows_inserted > 0 && (!load.lineage || !findByName(table.columns, LOAD_ID))) {
    throw cannot(
      load,
      'Its rows carry no lineage, so they cannot be told from the others.',
      "Delete them yourself, then use loadbook log forget. Load with lineage = 'true' from now on.",
    );
  }
  const logged = await log.read('loaded_files', { target_id: table.id });
  const own = logged.filter((file) => file.load_id === load_id);
  const paths = new Set(own.map(({ path, sheet }) => `${sheet}\n${path}`));
  const later = logged.find(
    (file) =>
      file.state === 'grown' &&
      file.loaded_at > load.committed_at &&
      file.load_id !== load_id &&
      file.job === load.job &&
      paths.has(`${file.sheet}\n${file.path}`),
  );
  if (later)
    throw cannot(
      load,
      `${later.path} has grown since, and the load ${later.load_id.slice(0, 8)} took only its added rows.`,
      'Undo that load first.',
    );

  const context = { namespace: table.name, ...controlOf(work, 'writing') };
  const rows = sql`FROM ${tableSql(table.name)} WHERE ${identifier(LOAD_ID)} = ${literal(load_id)}`;
  let deletedRows = 0;
  if (load.rows_inserted > 0) {
    deletedRows = work.dryRun
      ? await askCount(askOn(work.connection, context), sql`SELECT count(*) ${rows}`)
      : (await work.connection.execute(sql`DELETE ${rows}`, context)).deleted;
  }
  if (!work.dryRun) await logUndone(load, bench);
  const files = [...new Set(own.map(({ path }) => path))];
  return {
    files,
    deletedRows,
    message: `${work.dryRun ? 'Would take' : 'Took'} back the load ${load_id.slice(0, 8)} and its ${counted(deletedRows, 'row')}.${loadsAgain(files)}`,
  };
}
