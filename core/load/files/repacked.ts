/** Finds the file that a new one is a packed or repacked copy of. Their bytes differ, so their hashes do not show it. */
import { createHash } from 'node:crypto';
import { readBytes } from '../../sources/bytes.ts';
import type { SourceFile } from '../../sources/source.ts';
import { compressionOf, plainChunks } from '../../sources/unpack.ts';
import { digest } from './fingerprint.ts';

export const PACKED_ENDINGS = ['.gz', '.gzip', '.zst', '.zstd'];
const PACKED_ENDING = new RegExp(`(?:\\${PACKED_ENDINGS.join('|\\')})$`, 'i');
const GZIP_TRAILER_BYTES = 8;

export const isPacked = ({ path }: { path: string }): boolean => PACKED_ENDING.test(path);
export const plainPath = (path: string): string => path.replace(PACKED_ENDING, '');

/** As gzip records a size. */
export const shortSize = (size: number): number => size % 2 ** 32;

/** The checksum and the size of a gzip file's text. */
export function trailerOf(file: SourceFile): { checksum: number; size: number } | undefined {
  if (!/\.gz(?:ip)?$/i.test(file.path) || file.size < GZIP_TRAILER_BYTES) return undefined;
  try {
    const bytes = readBytes(file.absolutePath, file.size - GZIP_TRAILER_BYTES, GZIP_TRAILER_BYTES);
    return { checksum: bytes.readUInt32LE(0), size: bytes.readUInt32LE(4) };
  } catch {
    // Its load will say what is wrong with it.
    return undefined;
  }
}

/** The hash that the file would have unpacked. Undefined for one that cannot be read, which its load will report. */
async function plainHash(file: SourceFile, signal?: AbortSignal): Promise<string | undefined> {
  try {
    const compression = compressionOf(readBytes(file.absolutePath, 0, 4));
    if (!compression) return (await digest(file, [], signal)).sha256;
    const hash = createHash('sha256');
    for await (const chunk of plainChunks(file, compression)) {
      signal?.throwIfAborted();
      hash.update(chunk);
    }
    return hash.digest('hex');
  } catch (error) {
    if (signal?.aborted) throw error;
    return undefined;
  }
}

/** Files that are there to be read, by what is cheap to know of their text. Only likely pairs are unpacked and compared. */
export class Repacked {
  private readonly signal: AbortSignal | undefined;
  private readonly waiting: SourceFile[] = [];
  private readonly byKey = new Map<string, SourceFile[]>();
  private readonly hashes = new Map<SourceFile, Promise<string | undefined>>();
  private hasPacked = false;

  constructor(signal: AbortSignal | undefined) {
    this.signal = signal;
  }

  add(file: SourceFile): void {
    if (!file.remote) this.waiting.push(file);
    this.hasPacked ||= isPacked(file);
  }

  hashOf(file: SourceFile): Promise<string | undefined> {
    if (!this.hashes.has(file)) this.hashes.set(file, plainHash(file, this.signal));
    return this.hashes.get(file)!;
  }

  /** The added files with the same text as this one, where at least one of the two is packed. */
  async twinsOf(file: SourceFile): Promise<SourceFile[]> {
    if (file.remote || !(this.hasPacked || isPacked(file))) return [];
    for (const other of this.waiting.splice(0))
      for (const key of keysOf(other).own) if (!this.byKey.get(key)?.push(other)) this.byKey.set(key, [other]);
    const twins: SourceFile[] = [];
    for (const other of new Set(keysOf(file).sought.flatMap((key) => this.byKey.get(key) ?? []))) {
      const hash = other.path !== file.path && (await this.hashOf(file));
      if (hash && hash === (await this.hashOf(other))) twins.push(other);
    }
    return twins;
  }
}

function keysOf(file: SourceFile): { own: string[]; sought: string[] } {
  const name = `name ${plainPath(file.path)}`;
  if (!isPacked(file)) {
    const size = shortSize(file.size);
    return { own: [name, `plain ${size}`], sought: [name, `packed ${size}`] };
  }
  const trailer = trailerOf(file);
  if (!trailer) return { own: [name], sought: [name] };
  const same = `gzip ${trailer.size} ${trailer.checksum}`;
  return { own: [name, same, `packed ${trailer.size}`], sought: [name, same, `plain ${trailer.size}`] };
}
