import { counted, listed } from '../errors/words.ts';
import { sql } from '../sql/text.ts';
import { tableSql } from '../warehouses/names.ts';
import type { Batch } from './batch.ts';
import { BEGINNING, instantOf } from './clock.ts';
import type { FileSource } from './file-source.ts';
import type { StreamSelection } from './files/select.ts';
import type { FileReport, LoadReport, SchemaChange } from './report.ts';
import { hasLineage, wantsLineage, type Setting } from './stage.ts';
import { askOn } from './work.ts';

const MOST_HELD_NOTES = 20;

function schemaNotes(changes: readonly SchemaChange[], { target, dryRun }: LoadReport): string[] {
  const was = dryRun ? 'would be' : 'was';
  const added = changes.flatMap((change) => (change.change === 'add-column' ? `${change.name} ${change.type}` : []));
  return [
    ...changes.flatMap((change) => {
      if (change.change === 'create-table')
        return `The table ${target} ${was} created, with ${counted(change.columns.length, 'column')}.`;
      return change.change === 'widen-column'
        ? `The column ${change.name} ${was} widened from ${change.from} to ${change.type}.`
        : [];
    }),
    ...(added.length > 0 ? [`${dryRun ? 'Would add' : 'Added'} to ${target}: ${listed(added, 12)}.`] : []),
  ];
}

function fileNotes(files: readonly FileReport[]): string[] {
  const held = files.filter(({ action }) => action === 'hold');
  const note = (picks: (file: FileReport) => boolean, words: string): string[] => {
    const paths = files.filter(picks).map(({ path }) => path);
    return paths.length > 0 ? [`${words}: ${listed(paths, 3)}.`] : [];
  };
  return [
    ...held.slice(0, MOST_HELD_NOTES).map(({ reason }) => `Held: ${reason}`),
    ...(held.length > MOST_HELD_NOTES
      ? [`${counted(held.length, 'file')} are held in all. loadbook.held_files lists them.`]
      : []),
    ...note(({ state, action }) => state === 'grown' && action === 'load', 'Grown since the last load'),
    ...note(({ state, action }) => state === 'changed' && action === 'load', 'Changed since the last load'),
    ...note(
      ({ state, action }) => state === 'changed' && action === 'skip',
      'Changed since the last load, and skipped',
    ),
    ...note(({ state }) => state === 'moved', 'Loaded before under another name, and skipped'),
    ...note(({ state }) => state === 'young', 'Too young or still being written, and left for a later run'),
    ...note(
      ({ state, action }) => state !== 'young' && action === 'wait',
      'Past maxFilesPerRun, and left for a later run',
    ),
  ];
}

/** A snapshot that came last, but whose name does not sort last, may be a correction or have its day before its month. */
function passedOver({ source, decisions, history }: StreamSelection): string[] {
  const taken = history.own.at(-1)?.modified_at ?? BEGINNING;
  const newest = decisions.reduce((most, { action, file }) => {
    const modified = instantOf(file.modifiedMs);
    return action === 'load' && modified > most ? modified : most;
  }, taken);
  const later = decisions.filter(({ state, file }) => state === 'superseded' && instantOf(file.modifiedMs) > newest);
  if (source.delivery.latestFile !== 'name' || later.length === 0) return [];
  const paths = later.map(({ file }) => file.path);
  return [
    `Newer than the snapshot that was taken, but earlier by name, and so skipped: ${listed(paths, 3)}. To go by time, set latestFile to 'time'.`,
  ];
}

function noFiles(sources: readonly FileSource[]): string {
  const shallow = sources.some(({ recursive, pattern }) => !recursive && !pattern?.includes('/'));
  const hint = shallow ? ' Its subfolders are read only with recursiveFileLookup.' : '';
  return `No file matches in ${listed(sources.map(({ path }) => path))}.${hint}`;
}

/** What a user should know of a load beyond its counts. */
export async function loadNotes(setting: Setting & { batch: Batch }, report: LoadReport): Promise<string[]> {
  const { request, table, work, batch } = setting;
  const { counts, files, target } = report;
  const notes = [
    ...schemaNotes(report.schemaChanges, report),
    ...fileNotes(files),
    ...batch.selections.flatMap(passedOver),
  ];
  if (counts.rejected > 0) {
    notes.push(
      report.dryRun
        ? `${counted(counts.rejected, 'row')} would be rejected.`
        : `Rejected, and kept in loadbook.rejected_rows: ${counted(counts.rejected, 'row')}.`,
    );
  }
  if (counts.loadedFiles > 0 && wantsLineage(request) && !hasLineage(setting))
    notes.push('lineage marks the rows of an INSERT or COPY INTO only, so it had no effect here.');
  if (request.sources.some(({ stream }) => stream) && files.length === 0) notes.push(noFiles(request.sources));
  const hadRows = batch.selections.some(({ decisions }) =>
    decisions.some(({ state, earlier }) => (state === 'loaded' || state === 'moved') && earlier?.num_rows),
  );
  if (table && counts.loadedFiles === 0 && hadRows) {
    const ask = askOn(work.connection, { namespace: request.namespace });
    if ((await ask(sql`SELECT 1 FROM ${tableSql(request.target)} LIMIT 1`)).length === 0) {
      notes.push(
        `${target} is empty, yet its files were skipped: the log outlives TRUNCATE and DELETE. To load them again, set force to true or use loadbook log forget.`,
      );
    }
  }
  return notes;
}
