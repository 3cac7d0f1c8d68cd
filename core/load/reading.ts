import path from 'node:path';
import { LoadbookError } from '../errors/error.ts';
import type { Origin, Relation } from '../local/relation.ts';
import { isRemote } from '../sources/list.ts';
import { openScan } from '../sources/scan.ts';
import type { Scan, ScanRequest, ScanSetup, SourceFile } from '../sources/source.ts';
import { findByName } from '../sql/names.ts';
import type { Column } from '../sql/types.ts';
import type { FileSource } from './file-source.ts';
import { controlOf, type Work } from './work.ts';

export interface Input {
  source: FileSource;
  files: readonly SourceFile[];
  known?: readonly Column[];
  /** Only so many first rows will be read. */
  headRows?: number;
  takenBy?: ScanSetup['takenBy'];
}

export interface Part extends Input {
  scan: Scan;
}

/** What each source is asked for, by its relation's name. */
export type Requests = ReadonlyMap<string, ScanRequest>;

const PLAIN: ScanRequest = { wanted: new Map(), traces: [] };

/** Points an error about files at the place in the statement that names them. */
export function atSource(error: unknown, { position }: FileSource): unknown {
  if (!(error instanceof LoadbookError) || error.explanation.position) return error;
  return new LoadbookError({ ...error.explanation, position }, undefined, { cause: error.cause });
}

/** The open scans of one statement. */
export class Reading {
  readonly parts: Part[] = [];
  private readonly work: Work;

  private constructor(work: Work) {
    this.work = work;
  }

  static async open(inputs: readonly Input[], work: Work): Promise<Reading> {
    const reading = new Reading(work);
    for (const input of inputs) {
      try {
        reading.parts.push({ ...input, scan: await reading.scan(input, input.headRows !== undefined) });
      } catch (error) {
        await reading.close();
        throw atSource(error, input.source);
      }
    }
    return reading;
  }

  get settled(): boolean {
    return this.parts.every(({ scan }) => scan.settled);
  }

  /** Known once every scan has counted its rows. */
  get rowCount(): number | undefined {
    const counts = this.parts.flatMap(({ scan }) => scan.rowCount ?? []);
    return counts.length === this.parts.length ? counts.reduce((sum, count) => sum + count, 0) : undefined;
  }

  get notes(): string[] {
    return [...new Set(this.parts.flatMap(({ scan }) => scan.notes))];
  }

  async relations(requests?: Requests): Promise<Map<string, Relation>> {
    return new Map(
      await this.each(
        async ({ source, scan }) =>
          [source.relation, await scan.relation(requests?.get(source.relation) ?? PLAIN)] as const,
      ),
    );
  }

  async settle(requests?: Requests): Promise<void> {
    await this.each(({ source, scan }) => scan.settle(requests?.get(source.relation) ?? PLAIN));
  }

  /** Whether to try again after this error. Throws a better error when a file is at fault. */
  async recover(error: unknown): Promise<boolean> {
    if ((await this.each(({ scan }) => scan.recover(error))).includes(true)) return true;
    // A key that no head showed may be further down, and a type that the query chokes on may be a wrong guess.
    const cause = error instanceof LoadbookError && error.explanation.cause;
    if (this.settled || !(cause === 'column-not-found' || cause === 'type-mismatch')) return false;
    await this.settle();
    return this.settled;
  }

  /** The paths of the first few files that have this column. */
  async filesWith({ relation, column }: Origin, most: number): Promise<string[]> {
    const part = this.parts.find(({ source }) => source.relation === relation);
    const search = async (files: readonly SourceFile[], wanted: number): Promise<string[]> => {
      if (!part || files.length === 0 || wanted === 0) return [];
      const scan = await this.scan({ source: part.source, files }, true);
      await scan.close();
      if (!findByName(scan.columns, column)) return [];
      if (files.length === 1) return [files[0]!.path];
      const first = await search(files.slice(0, files.length >> 1), wanted);
      return [...first, ...(await search(files.slice(files.length >> 1), wanted - first.length))];
    };
    return search(part?.files ?? [], most);
  }

  async close(): Promise<void> {
    await Promise.all(this.parts.map(({ scan }) => scan.close()));
  }

  private scan({ source, files, known, headRows, takenBy }: Input, headOnly: boolean): Promise<Scan> {
    const { read: options, positional } = source;
    const { remote } = this.work.connection;
    const isOrc = (file: SourceFile): boolean => (options.format ?? path.extname(file.path).slice(1)) === 'orc';
    const warehouseReads = remote && (isRemote(source.path, this.work.places) || files.some(isOrc));
    const setup = {
      files,
      options,
      known,
      positional,
      headOnly,
      headRows,
      takenBy,
      engine: this.work.connection.local,
      ...controlOf(this.work, 'reading'),
    };
    return warehouseReads ? remote.openScan(setup) : openScan(setup);
  }

  private async each<T>(use: (part: Part) => Promise<T>): Promise<T[]> {
    const values: T[] = [];
    for (const part of this.parts) {
      try {
        values.push(await use(part));
      } catch (error) {
        throw atSource(error, part.source);
      }
    }
    return values;
  }
}
