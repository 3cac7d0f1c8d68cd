import type { Places, SourceFile } from '../../sources/source.ts';
import { instantOf } from '../clock.ts';
import { isStillThere, type FileSource } from '../file-source.ts';
import type { Control } from '../../local/engine.ts';
import { digest, type Digest } from './fingerprint.ts';
import type { History, Logged } from './history.ts';
import { isPacked, PACKED_ENDINGS, plainPath, Repacked, shortSize, trailerOf } from './repacked.ts';

/** How a file stands to those that the log has. */
export type Standing =
  | { state: 'new' }
  | { state: 'loaded' | 'grown' | 'changed' | 'moved'; earlier: Logged }
  /** At a new path, it starts with the rows of a loaded file that is gone. */
  | { state: 'extends'; earlier: Logged }
  /** It has the name and the time that unpacking a loaded file would give, and that file is gone. */
  | { state: 'unpacked'; of: string }
  /** The table has it from a statement or job that keeps other progress. */
  | { state: 'foreign'; earlier: Logged }
  | { state: 'copy'; of: string; sameFolders: boolean };

export interface Classified {
  file: SourceFile;
  standing: Standing;
  /** Left out for a file that cannot be any other: its hash can wait, and be taken while it loads. */
  sha256?: string;
}

export const foldersOf = (file: SourceFile): string =>
  JSON.stringify(Object.entries(file.folderColumns).toSorted(([a], [b]) => (a < b ? -1 : 1)));

const BINARY = /\.(avro|parquet|orc|xlsx)$/i;

/** Sets the files of a write's streams against the log and against each other. */
export class Classifier {
  private readonly history: History;
  private readonly places: Places;
  private readonly control: Control;
  private readonly sizes = new Map<number, Set<string>>();
  private readonly batch = new Map<string, SourceFile[]>();
  /** Known paths that now hold something else than what was loaded from them. */
  private readonly replaced = new Set<string>();
  private readonly present: Map<string, boolean>;
  private readonly repacked: Repacked;
  private plainSizes: Set<number> | undefined;
  private vanished: Logged[] | undefined;

  /** `listed` are all files that will be asked about. */
  constructor(history: History, listed: readonly SourceFile[], places: Places, control: Control) {
    this.history = history;
    this.places = places;
    this.control = control;
    this.repacked = new Repacked(control.signal);
    this.present = new Map(listed.map(({ path }) => [path, true]));
    for (const { size, path } of [...listed, ...history.own, ...history.foreign]) {
      this.sizes.set(size, (this.sizes.get(size) ?? new Set<string>()).add(path));
    }
  }

  /** In the order of `files`. Of equal files the oldest is the original. */
  async classify(files: readonly SourceFile[], source: FileSource): Promise<Classified[]> {
    const known = files.filter(({ path }) => this.history.lastAt(path));
    const unknown = files
      .filter(({ path }) => !this.history.lastAt(path))
      .sort((a, b) => a.modifiedMs - b.modifiedMs || a.path.length - b.path.length);
    const verdicts = new Map<SourceFile, Classified>();
    for (const file of known) verdicts.set(file, await this.atKnownPath(file, source, verdicts.size / files.length));
    for (const file of known) this.repacked.add(file);
    for (const file of unknown) {
      const verdict = await this.atNewPath(file, source, verdicts.size / files.length);
      const standing = verdict.standing.state === 'new' && (await this.byText(file));
      const sha256 = verdict.sha256 ?? (standing ? (await digest(file, [], this.control.signal)).sha256 : undefined);
      verdicts.set(file, standing ? { file, sha256, standing } : verdict);
      this.repacked.add(file);
    }
    return files.map((file) => verdicts.get(file)!);
  }

  private async atKnownPath(file: SourceFile, source: FileSource, done: number): Promise<Classified> {
    const earlier = this.history.lastAt(file.path)!;
    if (this.history.hashOf(file) === earlier.sha256)
      return { file, sha256: earlier.sha256, standing: { state: 'loaded', earlier } };
    const { sha256, prefixes } = await this.digest(file, canGrow(file, source) ? [earlier.size] : [], done);
    const state =
      sha256 === earlier.sha256 ? 'loaded' : prefixes.get(earlier.size) === earlier.sha256 ? 'grown' : 'changed';
    if (state === 'changed') this.replaced.add(file.path);
    if (state !== 'loaded') this.enter(file, sha256);
    // A file that had no rows left nothing in the table to be corrected.
    const fresh = state !== 'loaded' && this.history.loadsOf(file.path).every(({ num_rows }) => num_rows === 0);
    return { file, sha256, standing: fresh ? { state: 'new' } : { state, earlier } };
  }

  private async atNewPath(file: SourceFile, source: FileSource, done: number): Promise<Classified> {
    const { history } = this;
    const starts = canGrow(file, source) ? this.vanishedFiles().filter(({ size }) => size < file.size) : [];
    const alone = this.sizes.get(file.size)!.size === 1 && starts.length === 0;
    if (alone && !history.foreignAt(file.path) && history.heldAt(file.path).length === 0)
      return { file, standing: { state: 'new' } };
    const remembered = starts.length === 0 ? history.hashOf(file) : undefined;
    const { sha256, prefixes } = remembered
      ? { sha256: remembered, prefixes: new Map<number, string>() }
      : await this.digest(
          file,
          starts.map(({ size }) => size),
          done,
        );
    const extended = starts.findLast((earlier) => prefixes.get(earlier.size) === earlier.sha256);
    const standing =
      this.byContent(file, sha256) ?? (extended ? { state: 'extends', earlier: extended } : { state: 'new' });
    this.enter(file, sha256);
    return { file, sha256, standing };
  }

  private byContent(file: SourceFile, sha256: string): Standing | undefined {
    const logged = this.history.withContent(sha256);
    const twins = (this.batch.get(sha256) ?? []).filter(({ path }) => path !== file.path);
    const earlier = logged.findLast(({ modified_at }) => modified_at === instantOf(file.modifiedMs));
    if (earlier && this.isGone(earlier.path) && twins.length === 0) return { state: 'moved', earlier };
    const foreign = this.history.foreignAt(file.path) ?? this.history.foreignWith(sha256);
    if (foreign && logged.length === 0 && foreign.num_rows !== 0) return { state: 'foreign', earlier: foreign };
    return copyAmong(file, twins, logged);
  }

  /** For a file whose bytes are new: how it stands once packing is left aside. */
  private async byText(file: SourceFile): Promise<Standing | undefined> {
    const { history, repacked } = this;
    const suspect = !file.remote && isPacked(file) && this.mayBeLoggedPlain(file) && (await repacked.hashOf(file));
    const logged = suspect && this.byContent(file, suspect);
    if (logged) return logged;
    const copy = copyAmong(file, await repacked.twinsOf(file));
    if (copy) return copy;
    const packed = PACKED_ENDINGS.map((ending) => history.lastAt(file.path + ending)).find(Boolean);
    const sameTime = packed?.modified_at === instantOf(file.modifiedMs);
    return packed && sameTime && this.isGone(packed.path) ? { state: 'unpacked', of: packed.path } : undefined;
  }

  private mayBeLoggedPlain(file: SourceFile): boolean {
    const { own, foreign } = this.history;
    this.plainSizes ??= new Set(
      [...own, ...foreign].filter((one) => !isPacked(one)).map(({ size }) => shortSize(size)),
    );
    if (this.plainSizes.size === 0) return false;
    return this.history.lastAt(plainPath(file.path)) !== undefined || this.plainSizes.has(trailerOf(file)?.size ?? -1);
  }

  /** Notes a file of this batch, once for each set of folder columns. */
  private enter(file: SourceFile, sha256: string): void {
    const twins = this.batch.get(sha256) ?? [];
    if (!twins.some((twin) => foldersOf(twin) === foldersOf(file))) this.batch.set(sha256, [...twins, file]);
  }

  private digest(file: SourceFile, lengths: number[], done: number): Promise<Digest> {
    this.control.onProgress?.(done);
    return digest(file, lengths, this.control.signal);
  }

  private vanishedFiles(): Logged[] {
    return (this.vanished ??= this.history.own.filter(
      (file) => file.num_rows !== 0 && this.history.lastAt(file.path) === file && this.isGone(file.path),
    ));
  }

  private isGone(path: string): boolean {
    if (!this.present.has(path)) this.present.set(path, isStillThere(path, this.places));
    return this.replaced.has(path) || !this.present.get(path);
  }
}

/** Among files with its content, the original is the first that has its folder columns too. */
function copyAmong(
  file: SourceFile,
  twins: readonly SourceFile[],
  logged: readonly Logged[] = [],
): Standing | undefined {
  const others = [...logged, ...twins.map((twin) => ({ path: twin.path, folders: foldersOf(twin) }))];
  const original = others.find(({ folders }) => folders === foldersOf(file));
  return others[0] && { state: 'copy', of: (original ?? others[0]).path, sameFolders: original !== undefined };
}

/** Whether added bytes can only be added rows. */
const canGrow = (file: SourceFile, { read }: FileSource): boolean =>
  ['csv', 'json', 'text'].includes(read.format ?? 'csv') &&
  !read.skipFooter &&
  !BINARY.test(file.path) &&
  !isPacked(file);
