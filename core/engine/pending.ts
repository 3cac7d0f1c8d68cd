import { counted } from '../errors/words.ts';
import { knownColumns } from '../load/batch.ts';
import type { FileSource } from '../load/file-source.ts';
import type { Decision } from '../load/files/decide.ts';
import { allFiles, selectFiles, type Taker } from '../load/files/select.ts';
import { mannerOf } from '../load/load.ts';
import { LogStore } from '../load/log/store.ts';
import type { Input } from '../load/reading.ts';
import type { Work } from '../load/work.ts';
import type { Column } from '../sql/types.ts';
import { tableLabel } from '../warehouses/names.ts';
import type { Feed } from './survey.ts';

/** What the next run of the write that a stream feeds would do with each of its files. */
export async function pendingFiles(
  source: FileSource,
  { request, job }: Feed,
  work: Work,
): Promise<{ decisions: Decision[]; known?: Column[] }> {
  const table =
    request.statement.kind === 'create-table' ? undefined : await work.connection.describeTable(request.target);
  const taker: Taker = {
    log: new LogStore(work.connection, request.target.catalog),
    targetId: table?.id,
    manner: mannerOf({ request, table, work, job: job === undefined ? undefined : { addsColumns: true } }),
    job: job === undefined ? undefined : { name: job, from: -Infinity, until: Infinity, quietMs: 0, waits: false },
  };
  await taker.log.readAhead(table?.id);
  const [selection] = await selectFiles([source], taker, work);
  return { decisions: selection!.decisions, known: await knownColumns(source, taker) };
}

/** The files that a query shows: of a stream that feeds one target, those that would load next if there are any. */
export async function shownFiles(
  source: FileSource,
  feed: Feed | undefined,
  work: Work,
): Promise<Input & { note?: string }> {
  if (!source.stream) return { source, files: await allFiles(source, work) };
  const { decisions = [], known } = feed ? await pendingFiles(source, feed, work) : {};
  const pending = decisions.filter(({ action }) => action === 'load').map(({ file }) => file);
  const files = pending.length > 0 ? pending : await allFiles(source, work);
  const which =
    feed && pending.length > 0
      ? `the ${counted(files.length, 'file')} in ${source.path} that ${tableLabel(feed.target)} has yet to load`
      : `all ${counted(files.length, 'file')} in ${source.path}${feed ? `: none is waiting for ${tableLabel(feed.target)}` : ''}`;
  return { source, files, known, note: `Showing ${which}.` };
}
