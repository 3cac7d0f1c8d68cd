import { cancelled } from './cancelled.ts';
import { LoadbookError, type Explanation } from './error.ts';
import { redact } from './redact.ts';

/** Whatever was thrown, as something to show a user. */
export function explanationOf(error: unknown, signal?: AbortSignal): Explanation {
  if (error instanceof LoadbookError) return error.explanation;
  if (signal?.aborted) return cancelled(signal).explanation;
  const {
    message: words,
    code,
    path,
  } = error instanceof Error
    ? (error as Error & { code?: unknown; path?: unknown })
    : { message: String(error), code: undefined, path: undefined };
  const message = redact(words);
  const place = typeof path === 'string' ? path : 'a file';
  if (code === 'ENOSPC' || code === 'EDQUOT' || code === 'EFBIG') {
    return {
      cause: 'limit-exceeded',
      summary: 'The disk is full.',
      reason: `There was no room to write ${place}.`,
      resolution: 'Free some space, and run again.',
      raw: message,
    };
  }
  if (code === 'EACCES' || code === 'EPERM' || code === 'EROFS') {
    return {
      cause: 'permission-denied',
      summary: 'The system refused access to a file.',
      reason: `This user may not use ${place}.`,
      resolution: 'Change its permissions, or choose another place.',
      raw: message,
    };
  }
  if (code === 'ENOENT') {
    return {
      cause: 'path-not-found',
      summary: 'A file or folder is missing.',
      reason: `There is no ${place}.`,
      resolution: 'Check the path, and run again.',
      raw: message,
    };
  }
  return {
    cause: 'unknown',
    summary: `Loadbook met an error that it does not know: ${message.split('\n', 1)[0]}`.slice(0, 200),
    reason: 'This is most likely a fault in Loadbook. A write that it stopped has changed nothing.',
    resolution: 'Run again. If it repeats, report it with the statement and the message.',
    raw: message,
  };
}
