import type { Control, LocalEngine } from '../local/engine.ts';
import type { Relation, Trace } from '../local/relation.ts';
import type { Column, DataType } from '../sql/types.ts';
import type { ReadOptions } from './options.ts';

/** What paths are relative to. */
export interface Places {
  /** The notebook's folder, or the working folder. */
  folder: string;
  /** Remote prefixes, such as `dbfs:/landing`, and the local folders that stand in for them. */
  mounts: Readonly<Record<string, string>>;
}

export interface SourceFile {
  /** As the log and messages spell it: with a mount's prefix, else relative to the folder if under it, with forward slashes. */
  path: string;
  absolutePath: string;
  size: number;
  modifiedMs: number;
  changedMs: number;
  inode: string;
  /** Only the warehouse can read it, at `absolutePath`. Its path, size and modification time stand for its content. */
  remote?: boolean;
  /** From `key=value` folders. */
  folderColumns: Record<string, string | null>;
  /** A grown file: only the records from this byte on are read, under the file's own header and with its own line numbers. */
  startAt?: number;
}

/** The type that a file column must land in. */
export interface Wanted {
  type: DataType;
  /** Under schema evolution: the type may widen, when that loses nothing. */
  widen: boolean;
  /** The type was inferred from earlier files, so it does not say that a code such as `007` is a number. */
  inferred?: boolean;
  /** The column is NOT NULL, so a row with no value is a bad row. */
  required?: boolean;
}

export interface ScanSetup extends Control {
  files: readonly SourceFile[];
  options: ReadOptions;
  /** A stream's columns so far. They are all present, even with no files, and their types only widen. */
  known?: readonly Column[];
  /** Columns pair by position, so in doubt the first row is data. */
  positional?: boolean;
  /** Only first rows will be read, so a large file need not be unpacked or decoded whole. */
  headOnly?: boolean;
  /** Under `headOnly`, how many rows that is, if it is known. */
  headRows?: number;
  /** The kind of load that will take the rows, if one will. */
  takenBy?: 'copy' | 'write';
  engine: LocalEngine;
}

export interface ScanRequest {
  /** By column name, as `Scan.columns` spells it. Each gets a landed twin. */
  wanted: ReadonlyMap<string, Wanted>;
  traces: readonly Trace[];
  /** `account` will be asked for, so rows are counted while the statement runs. */
  counted?: boolean;
  /** The query may leave rows out, so a misfit is at fault only once the statement trips on it: `settle` lets it pass. */
  filtered?: boolean;
}

export interface RejectedRow {
  path: string;
  line: number;
  reason: string;
  raw: string;
  /** The header line as the file has it, where the format has one. */
  header?: string;
}

/** What a read that reached its end saw. */
export interface ScanAccount {
  /** Records read from each file, by path, rejected ones included. */
  rows: ReadonlyMap<string, number>;
  rejectedCount: number;
  /** In batches, since there may be millions. */
  rejected(): AsyncIterable<RejectedRow[]>;
}

/**
 * One reading of a set of files. Types are guessed from the heads and every conversion is checked, so a relation either gives
 * exact values or fails; `recover` then says whether to try again.
 */
export interface Scan {
  /** The columns as known now, without `_metadata`. `recover` and `settle` may widen them or add to them. */
  readonly columns: readonly Column[];
  /** Every row has been seen, so the types are final. */
  readonly settled: boolean;
  /** The options that were detected and that all files agree on, as the Source form would pin them. */
  readonly detected: Readonly<Record<string, string>>;
  /** What was detected or skipped, in sentences. */
  readonly notes: readonly string[];
  /** The names of the columns that are text only because their values read two ways. */
  readonly ambiguous?: readonly string[];
  /** The columns that files with rows have, where the format names them once for a file. */
  readonly layouts?: readonly { paths: readonly string[]; columns: readonly string[] }[];
  /** Paths of the files that hold no rows. */
  readonly emptyFiles: readonly string[];
  /** The records in all the files, once they have been counted. */
  readonly rowCount?: number;

  relation(request: ScanRequest): Promise<Relation>;
  /** Reads every row, so that `relation` with this request cannot miss. Throws the located error for a bad row under FAILFAST. */
  settle(request: ScanRequest): Promise<void>;
  /**
   * Looks into an error from a statement that read the latest relation. True: the guess was mended, so ask for the relation again.
   * False: the error is not about these files. Throws the located error, with `file` set, when a file is at fault.
   */
  recover(error: unknown): Promise<boolean>;
  account(): Promise<ScanAccount>;
  /** Removes temporary files. */
  close(): Promise<void>;
}
