import { LoadbookError } from '../../errors/error.ts';
import type { SourceFile } from '../source.ts';

/** 64 MiB of values, and room for what surrounds them. */
/** How much of a file a preview reads, when it cannot leave the reading to DuckDB. */
export const PREVIEW_BYTES = 2 ** 20;

export const MAX_RECORD_BYTES = 65 * 2 ** 20;

export function recordTooLong(file: SourceFile, line: number): LoadbookError {
  return new LoadbookError({
    cause: 'limit-exceeded',
    summary: `Line ${line} of ${file.path.slice(-120)} is longer than 64 MB.`,
    reason: 'A record is held in memory whole, so its length is limited.',
    resolution:
      'If records end in something other than a line break, set lineSep. Otherwise check that the file is CSV.',
    file: { path: file.path, line },
  });
}
