import { closeSync, openSync, readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { throwIfCancelled } from '../errors/cancelled.ts';

/** Up to `length` bytes of a file. It blocks, since for thousands of small reads that is several times as fast. */
export function readBytes(path: string, start: number, length: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

export function* readChunks(path: string, chunkSize: number, end = Infinity): Generator<Buffer> {
  for (let start = 0; start < end; start += chunkSize) {
    const chunk = readBytes(path, start, Math.min(chunkSize, end - start));
    if (chunk.length > 0) yield chunk;
    if (chunk.length < chunkSize) return;
  }
}

/** Returns the size of the file written. */
export async function writeChunks(
  path: string,
  chunks: Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>,
  signal?: AbortSignal,
): Promise<number> {
  const handle = await open(path, 'w');
  try {
    for await (const chunk of chunks) {
      throwIfCancelled(signal);
      // The error of a write names no file, and a user needs to know which disk is full.
      await handle.writeFile(chunk).catch((error: Error) => Promise.reject(Object.assign(error, { path })));
    }
    return (await handle.stat()).size;
  } finally {
    await handle.close();
  }
}

export const startsWith = (bytes: Buffer, magic: string): boolean =>
  bytes.toString('latin1', 0, magic.length) === magic;
