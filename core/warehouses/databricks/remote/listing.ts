import { unescape } from 'node:querystring';
import { says } from '../../../errors/causes.ts';
import { LoadbookError } from '../../../errors/error.ts';
import { millisecondsOf } from '../../../load/clock.ts';
import type { Control } from '../../../local/engine.ts';
import { alternatives, hasGlob, nameMatcher } from '../../../sources/globs.ts';
import { fileTest, folderColumns, type Listing } from '../../../sources/list.ts';
import type { ReadOptions } from '../../../sources/options.ts';
import { remoteSpelling } from '../../../sources/paths.ts';
import type { SourceFile } from '../../../sources/source.ts';
import { foldName } from '../../../sql/names.ts';
import { literal, sql } from '../../../sql/text.ts';
import type { Session } from '../driver/session.ts';
import { readHistory } from '../history.ts';

/** `absolutePath` is spelt as `_metadata.file_path` spells it, with percent escapes. */
const remoteFile = (absolutePath: string, size: number, modified: string): SourceFile => ({
  remote: true,
  path: remoteSpelling(unescape(absolutePath)),
  absolutePath,
  size,
  modifiedMs: millisecondsOf(modified),
  changedMs: millisecondsOf(modified),
  inode: '',
  folderColumns: {},
});

/** Every file at or under a path, which may be a glob. None is opened. */
export async function listUnder(session: Session, path: string, { signal }: Control): Promise<SourceFile[]> {
  const files = sql`read_files(${literal(path)}, format => 'binaryFile', recursiveFileLookup => 'true')`;
  const rows = await session
    .rows(sql`SELECT _metadata.file_path AS uri, length, modificationTime FROM ${files}`, { signal })
    .catch((error: unknown) => (says(error, /EMPTY_DIR/) ? [] : Promise.reject(error)));
  return rows.map((row) => remoteFile(row.uri as string, Number(row.length), row.modificationTime as string));
}

const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);

/** Whether a file is one that these globs name, or lies in a folder that they name. */
function matcher(globs: readonly string[], recursive: boolean): (segments: readonly string[]) => boolean {
  const choices = globs.map((glob) => segmentsOf(glob).map(nameMatcher));
  return (segments) =>
    choices.some(
      (choice) =>
        choice.every((matches, index) => index < segments.length && matches(segments[index]!)) &&
        (recursive || segments.slice(choice.length, -1).every((folder) => folder.includes('='))),
    );
}

const escapeGlob = (path: string): string => path.replaceAll(/[\\*?[\]{},]/g, '\\$&');

/** The deepest folder that holds all these files, and their paths within it. */
export function inFolder(files: readonly SourceFile[]): { folder: string; names: string[] } {
  const paths = files.map(({ path }) => path);
  let folder = paths[0]!;
  while (!folder.endsWith('/') || !paths.every((path) => path.startsWith(folder))) folder = folder.slice(0, -1);
  return { folder, names: paths.map((path) => path.slice(folder.length)) };
}

/** One glob for exactly these files. */
export function globOf(files: readonly SourceFile[]): string {
  if (files.length === 1) return escapeGlob(files[0]!.path);
  const { folder, names } = inFolder(files);
  return `${escapeGlob(folder)}{${names.map(escapeGlob).join(',')}}`;
}

/** A Delta table is read as a table, so it counts as one file that changes with each commit. */
async function deltaFolder(session: Session, path: string): Promise<SourceFile> {
  const [latest] = await readHistory(session, { catalog: '', schema: 'delta', table: path });
  return { ...remoteFile(path, latest!.version, latest!.time), path };
}

/** The same choice of files as on a local disk, made from the warehouse's listing. */
export async function listRemote(
  session: Session,
  listing: Listing,
  options: ReadOptions,
  control: Control,
): Promise<SourceFile[]> {
  if (options.format === 'delta') return [await deltaFolder(session, listing.path)];
  const written = remoteSpelling(listing.path).replace(/\/+$/, '');
  const firstGlob = written.split('/').findIndex(hasGlob);
  const base = written
    .split('/')
    .slice(0, firstGlob < 0 ? undefined : firstGlob)
    .join('/');
  const recursive = options.recursiveFileLookup ?? listing.recursive;
  const anywhere =
    recursive && listing.pattern !== undefined && !listing.pattern.includes('/')
      ? nameMatcher(listing.pattern)
      : undefined;
  const tails = listing.files?.map(escapeGlob) ?? [anywhere ? '' : (listing.pattern ?? '')];
  const isChosen = matcher(
    tails.flatMap((tail) => alternatives(`${written.slice(base.length)}/${tail}`)),
    recursive,
  );
  const only = options.partitionColumns?.split(',').map((name) => foldName(name.trim()));

  const files = (await listUnder(session, base, control)).flatMap((file) => {
    const segments = segmentsOf(file.path).slice(segmentsOf(base).length);
    if (segments.length > 0 && (!isChosen(segments) || anywhere?.(segments.at(-1)!) === false)) return [];
    return { ...file, folderColumns: folderColumns('', segments.join('/'), only) };
  });
  const missing = listing.files?.find((name) => !files.some(({ path }) => path.endsWith(`/${name}`)));
  const passes = fileTest(options);
  if (missing === undefined)
    return files
      .filter((file) => passes({ ...file, absolutePath: file.path }))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  throw new LoadbookError({
    cause: 'path-not-found',
    summary: `The file ${missing.slice(-150)} does not exist.`,
    reason: `FILES names it, and the warehouse does not find it in ${written}.`,
    resolution: 'Check the spelling.',
    subject: missing,
  });
}
