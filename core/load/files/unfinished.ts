import type { FileSource } from '../file-source.ts';

/** What transfer programs and browsers add to a file's name until all of it has arrived. */
const UPLOAD_ENDINGS = ['part', 'partial', 'filepart', 'crdownload', 'download', 'tmp', '_copying_'];

const endingOf = (name: string): string | undefined => /\.(\w+)$/.exec(name)?.[1]!.toLowerCase();

/** Those that mark a file of this source as unfinished: all but the ones that it asks for. */
export function unfinishedEndings({ path, pattern, files = [], read }: FileSource): string[] {
  const asked = new Set(
    [path, pattern, read.pathGlobFilter, read.fileFilter, ...files].map((name) => endingOf(name ?? '')),
  );
  return UPLOAD_ENDINGS.filter((ending) => !asked.has(ending));
}

export const hasEnding = (path: string, endings: readonly string[]): boolean => endings.includes(endingOf(path) ?? '');
