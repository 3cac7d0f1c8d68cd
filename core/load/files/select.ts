import { setTimeout } from 'node:timers/promises';
import { LoadbookError } from '../../errors/error.ts';
import { deltaEntry } from '../../sources/delta/folders.ts';
import { openScan } from '../../sources/scan.ts';
import type { SourceFile } from '../../sources/source.ts';
import { listSource, sheetOf, type FileSource } from '../file-source.ts';
import type { LogStore } from '../log/store.ts';
import { atSource } from '../reading.ts';
import { controlOf, type Work } from '../work.ts';
import { Classifier } from './classify.ts';
import { decide, type Decision, type Manner } from './decide.ts';
import { isUnchanged } from './fingerprint.ts';
import { History } from './history.ts';
import { decideSnapshots, latestOf } from './snapshot.ts';
import { hasEnding, unfinishedEndings } from './unfinished.ts';

/** Whose files are being picked, and for what. */
export interface Taker {
  log: LogStore;
  targetId: string | undefined;
  manner: Manner;
  job?: {
    name: string;
    /** Files last modified outside these times, in milliseconds, are not the job's. */
    from: number;
    until: number;
    /** How long a file must have been left alone to count as complete, and whether to wait that out. */
    quietMs: number;
    waits: boolean;
  };
}

export interface StreamSelection {
  source: FileSource;
  history: History;
  /** One for each listed file, in the listing's order. */
  decisions: Decision[];
}

const isOldEnough = (file: SourceFile, { delivery }: FileSource): boolean =>
  !delivery.minFileAge || Date.now() - file.modifiedMs >= delivery.minFileAge * 1000;

async function list(source: FileSource, work: Work): Promise<SourceFile[]> {
  const files = await listSource(source, work).catch((error: unknown) => Promise.reject(atSource(error, source)));
  if (!(source.stream || source.delivery.latestFile) || !files.some(deltaEntry)) return files;
  throw new LoadbookError({
    cause: 'unsupported',
    summary: `${source.path} is a Delta table, which cannot be loaded file by file.`,
    reason: 'Delta writes old rows into new files when it updates or compacts them, so those rows would load twice.',
    resolution: 'Read it whole, as delta.`path`, into a MERGE or an INSERT OVERWRITE.',
    position: source.position,
  });
}

/** The files that a source gives when no log is asked. */
export async function allFiles(source: FileSource, work: Work): Promise<SourceFile[]> {
  const files = (await list(source, work)).filter((file) => isOldEnough(file, source));
  const latest = source.delivery.latestFile && latestOf(files, source.delivery.latestFile);
  return latest ? [latest] : files;
}

/** Settles what a write does with each file of its streams. */
export async function selectFiles(
  streams: readonly FileSource[],
  taker: Taker,
  work: Work,
): Promise<StreamSelection[]> {
  const listings = new Map<FileSource, SourceFile[]>();
  for (const source of streams) listings.set(source, await list(source, work));
  const selections = new Map<FileSource, StreamSelection>();
  for (const sheet of new Set(streams.map(sheetOf))) {
    const sources = streams.filter((source) => sheetOf(source) === sheet);
    const history = await History.read(taker.log, { targetId: taker.targetId, job: taker.job?.name ?? null, sheet });
    const classifier = new Classifier(
      history,
      sources.flatMap((source) => listings.get(source)!),
      work.places,
      controlOf(work, 'hashing'),
    );
    for (const source of sources) {
      const files = listings.get(source)!;
      const early = await setAside(
        files.filter((file) => !history.hashOf(file)),
        source,
        taker,
        work,
      );
      const ready = files.filter((file) => !early.has(file.path));
      const { latestFile } = source.delivery;
      const decided = latestFile
        ? await decideSnapshots(ready, source, latestFile, history, work.signal)
        : (await classifier.classify(ready, source)).map((one) =>
            decide(one, { manner: taker.manner, options: source.delivery, history }),
          );
      await skipEmptyCopies(decided, source, work);
      limitFiles(decided, source.delivery.maxFilesPerRun);
      const byPath = new Map([...early, ...decided.map((decision) => [decision.file.path, decision] as const)]);
      selections.set(source, { source, history, decisions: files.map(({ path }) => byPath.get(path)!) });
    }
  }
  return streams.map((source) => selections.get(source)!);
}

/** Files that are too young, still being written, or outside a job's times. They are not even hashed. */
async function setAside(
  files: readonly SourceFile[],
  source: FileSource,
  { job }: Taker,
  work: Work,
): Promise<Map<string, Decision>> {
  const quietIn = (file: SourceFile): number =>
    job && source.delivery.minFileAge === undefined ? file.changedMs + job.quietMs - Date.now() : 0;
  const recent = new Set(files.filter((file) => quietIn(file) > 0 && quietIn(file) <= 2 * job!.quietMs));
  if (recent.size > 0 && job?.waits)
    await setTimeout(
      [...recent].reduce((most, file) => Math.max(most, quietIn(file)), 0),
      undefined,
      { signal: work.signal },
    );
  const endings = unfinishedEndings(source);
  const aside = new Map<string, Decision>();
  for (const file of files) {
    const unfinished = hasEnding(file.path, endings) || (recent.has(file) && (!job?.waits || !isUnchanged(file)));
    if (job && (file.modifiedMs < job.from || file.modifiedMs >= job.until))
      aside.set(file.path, { file, state: 'ignored', action: 'skip' });
    else if (unfinished || !isOldEnough(file, source)) aside.set(file.path, { file, state: 'young', action: 'wait' });
  }
  return aside;
}

/** Quiet days give equal files with a header and no rows. They are not worth a question. */
async function skipEmptyCopies(decisions: Decision[], source: FileSource, work: Work): Promise<void> {
  const copies = decisions.filter(({ state, action }) => state === 'copy' && action === 'hold');
  const samples = [...new Map(copies.map((copy) => [copy.sha256, copy])).values()];
  const empty = new Set<string | undefined>();
  for (const { file, sha256 } of samples) {
    const setup = {
      files: [file],
      options: source.read,
      positional: source.positional,
      headOnly: true,
      engine: work.connection.local,
    };
    // A copy that cannot be read is not empty, and stays held.
    const scan = await openScan(setup).catch(() => undefined);
    if (scan?.emptyFiles.length) empty.add(sha256);
    await scan?.close();
  }
  for (const copy of copies) if (empty.has(copy.sha256)) Object.assign(copy, { action: 'skip', reason: undefined });
}

/** Lets the oldest so many files load. Run again once one of them is held, it gives that place to the next. */
export function limitFiles(decisions: Decision[], most = Infinity): void {
  const due = decisions
    .filter(({ action, state }) => action === 'load' || (action === 'wait' && state !== 'young'))
    .sort((a, b) => a.file.modifiedMs - b.file.modifiedMs);
  for (const [index, decision] of due.entries()) decision.action = index < most ? 'load' : 'wait';
}
