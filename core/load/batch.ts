import { LoadbookError } from '../errors/error.ts';
import { listed } from '../errors/words.ts';
import type { RejectedRow, ScanAccount, SourceFile } from '../sources/source.ts';
import { findByName } from '../sql/names.ts';
import { parseColumns } from '../sql/parser/index.ts';
import type { Column } from '../sql/types.ts';
import { readingKey, type FileSource } from './file-source.ts';
import type { Decision } from './files/decide.ts';
import { changedWhileRead, digest, isUnchanged } from './files/fingerprint.ts';
import { allFiles, limitFiles, selectFiles, type StreamSelection, type Taker } from './files/select.ts';
import { checkCorrections, checkFileCount, checkRowCounts, replacingWords } from './guards.ts';
import type { Unowned } from './log/entry.ts';
import { columnList } from './log/tables.ts';
import { NewColumnError } from './plan/pairing.ts';
import { Reading, type Input } from './reading.ts';
import type { WriteRequest } from './request.ts';
import type { Work } from './work.ts';

/** The columns that a stream has had in earlier loads. */
export async function knownColumns(source: FileSource, { log, targetId, job }: Taker): Promise<Column[] | undefined> {
  // Errors advise turning mergeSchema on, which must not make it another stream.
  const { mergeSchema: _, ...read } = source.read;
  const reading = [readingKey(source), readingKey({ ...source, read })];
  const found = targetId ? await log.read('streams', { target_id: targetId, job: job?.name ?? null, reading }) : [];
  const stored = found.find((row) => row.reading === reading[0]) ?? found[0];
  return stored && parseColumns(stored.column_list);
}

/** The files of one write, from listing to the last row. It outlives a failed attempt, so that nothing is listed or hashed twice. */
export class Batch {
  readonly selections: StreamSelection[];
  /** When the files were first looked at. */
  readonly listedAt: number;
  opened: Reading | undefined;
  private readonly request: WriteRequest;
  private readonly work: Work;
  private readonly lookups = new Map<FileSource, SourceFile[]>();
  private readonly known = new Map<FileSource, Column[] | undefined>();
  private readonly stop = new AbortController();
  private hashing: Promise<void> | undefined;
  private accounts: ScanAccount[] = [];

  private constructor(request: WriteRequest, work: Work, selections: StreamSelection[], listedAt: number) {
    this.request = request;
    this.work = work;
    this.selections = selections;
    this.listedAt = listedAt;
  }

  static async select(request: WriteRequest, columns: readonly Column[], taker: Taker, work: Work): Promise<Batch> {
    const listedAt = Date.now();
    const streams = request.sources.filter(({ stream }) => stream);
    if (request.sources.length > 0) work.onProgress?.({ phase: 'listing' });
    const batch = new Batch(request, work, await selectFiles(streams, taker, work), listedAt);
    if (batch.isIdle) return batch;
    // With no query to keep its meaning, a column that the table has dropped need not come back with every batch.
    const isStillWanted = ({ name }: Column): boolean => !request.plainCopy || Boolean(findByName(columns, name));
    for (const source of request.sources) {
      if (!source.stream) batch.lookups.set(source, await allFiles(source, work));
      else batch.known.set(source, (await knownColumns(source, taker))?.filter(isStillWanted));
    }
    return batch;
  }

  get loading(): Decision[] {
    return this.selections.flatMap(({ decisions }) => decisions.filter(({ action }) => action === 'load'));
  }

  /** How many files are read without the log. */
  get lookupCount(): number {
    return [...this.lookups.values()].reduce((count, files) => count + files.length, 0);
  }

  /** It streams, and has no new file. */
  get isIdle(): boolean {
    return this.selections.length > 0 && this.loading.length === 0;
  }

  /** Opens the files. Undefined when the streams bring no rows and the write need not run. */
  async read(): Promise<Reading | undefined> {
    const inputs = this.request.sources.map((source): Input => ({
      source,
      files: this.filesOf(source),
      known: this.known.get(source),
      takenBy: this.request.copy ? 'copy' : 'write',
    }));
    for (const { source, files } of inputs) if (source.stream || !this.isIdle) checkFileCount(source, files.length);
    this.hashing = this.hashRest(this.loading, this.hashing);
    this.hashing.catch(() => undefined);
    if (this.isIdle) return undefined;
    this.opened ??= await Reading.open(inputs, this.work);
    const empty = this.opened.parts.filter(({ files, scan }) => scan.emptyFiles.length === files.length);
    for (const { source, files } of empty)
      checkRowCounts(
        this.request,
        source,
        files.map(({ path }) => path),
        0,
        0,
      );
    for (const { source, scan } of this.opened.parts) checkCorrections(source, this.loading, scan.emptyFiles);
    const bare =
      this.selections.length > 0 && this.selections.every(({ source }) => empty.some((part) => part.source === source));
    return bare && !replacingWords(this.request) && !this.loading.some(({ replaces }) => replaces)
      ? undefined
      : this.opened;
  }

  /** Whether to try again after this error. Throws a better one where it can. */
  async recover(error: unknown): Promise<boolean> {
    if (error instanceof Error && 'syscall' in error) this.checkUnchanged();
    if (!(error instanceof LoadbookError) || ['cancelled', 'outcome-unknown'].includes(error.explanation.cause))
      return false;
    this.checkUnchanged();
    try {
      if (error instanceof NewColumnError) throw await this.withFiles(error);
      if (error.explanation.file) throw error;
      return (await this.opened?.recover(error)) ?? false;
    } catch (located) {
      this.checkUnchanged();
      if (!(located instanceof LoadbookError) || !this.holdBadFile(located)) throw located;
      await this.opened?.close();
      this.opened = undefined;
      return true;
    }
  }

  /** Once the rows have been read: applies the guards on them, and makes sure that the files are those that were hashed. */
  async finish(wereRead: boolean): Promise<{ read: number; rejected: number; rows: Map<string, number> }> {
    const parts = wereRead ? (this.opened?.parts ?? []) : [];
    const totals = { read: 0, rejected: 0, rows: new Map<string, number>() };
    this.accounts = [];
    for (const { source, files, scan } of parts) {
      const account = await scan.account();
      const read = [...account.rows.values()].reduce((sum, rows) => sum + rows, 0);
      checkRowCounts(
        this.request,
        source,
        files.map(({ path }) => path),
        read - account.rejectedCount,
        account.rejectedCount,
      );
      this.accounts.push(account);
      totals.rejected += account.rejectedCount;
      // The rows of a lookup file are not the load's, but those that it lost are.
      totals.read += source.stream || this.selections.length === 0 ? read : account.rejectedCount;
      if (source.stream) for (const [path, rows] of account.rows) totals.rows.set(path, rows);
    }
    await this.hashing;
    this.checkUnchanged();
    return totals;
  }

  async *rejected(): AsyncIterable<RejectedRow[]> {
    for (const account of this.accounts) if (account.rejectedCount > 0) yield* account.rejected();
  }

  /** The streams whose columns are not as the log has them. */
  get streams(): Unowned<'streams'>[] {
    return (this.opened?.parts ?? [])
      .filter(
        ({ source, scan, known = [] }) =>
          this.known.has(source) && scan.columns.length > 0 && columnList(scan.columns) !== columnList(known),
      )
      .map(({ source, scan }) => ({ reading: readingKey(source), column_list: columnList(scan.columns) }));
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.opened?.close();
  }

  private filesOf(source: FileSource): SourceFile[] {
    const decisions = this.selections.find((selection) => selection.source === source)?.decisions;
    if (!decisions) return this.lookups.get(source) ?? [];
    const loading = decisions.filter(({ action }) => action === 'load');
    // When one of several snapshots is new, a write that replaces rows needs the standing ones as well.
    const standing = loading.length === 0 && !this.isIdle && replacingWords(this.request);
    return (
      standing
        ? decisions.filter(({ sha256, state }) => sha256 && ['loaded', 'moved', 'copy'].includes(state))
        : loading
    ).map(({ file }) => file);
  }

  /** The hashes that the choice of files did not need are taken while DuckDB reads. */
  private async hashRest(decisions: Decision[], begun: Promise<void> | undefined): Promise<void> {
    await begun;
    for (const decision of decisions) decision.sha256 ??= (await digest(decision.file, [], this.stop.signal)).sha256;
  }

  private checkUnchanged(): void {
    const changed = this.request.sources.flatMap((source) => this.filesOf(source)).find((file) => !isUnchanged(file));
    if (changed) throw changedWhileRead(changed);
  }

  private async withFiles(error: NewColumnError): Promise<unknown> {
    const [path, ...more] = (error.origin && (await this.opened?.filesWith(error.origin, 3))) ?? [];
    if (path === undefined) return error;
    const { explanation } = error;
    const reason = `${explanation.reason} The column is in ${more.length > 1 ? `${path} and other files` : listed([path, ...more])}.`;
    return new LoadbookError({ ...explanation, reason, file: { path, column: explanation.subject } });
  }

  private holdBadFile({ explanation: { cause, file, summary, reason } }: LoadbookError): boolean {
    const decisions = this.selections
      .filter(({ source }) => source.delivery.badFiles === 'hold')
      .flatMap((selection) => selection.decisions);
    const bad =
      cause === 'file-changed'
        ? []
        : decisions.filter((decision) => decision.action === 'load' && decision.file.path === file?.path);
    const said = `${summary.includes(file?.path ?? '') ? '' : `${file?.path}: `}${summary} ${reason} Mend the file, or leave it with loadbook log ignore.`;
    for (const decision of bad) Object.assign(decision, { state: 'bad', action: 'hold', reason: said });
    for (const selection of this.selections) limitFiles(selection.decisions, selection.source.delivery.maxFilesPerRun);
    return bad.length > 0;
  }
}
