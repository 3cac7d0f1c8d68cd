import type { Explanation } from '../errors/error.ts';
import type { NativeError } from '../local/engine.ts';
import type { DataType } from '../sql/types.ts';
import type { ScanSetup, SourceFile } from './source.ts';

export type Advice = Pick<Explanation, 'resolution' | 'settings'> & { reason?: string };

/** DuckDB expressions that turn one raw value into one type. None of them may raise an error. */
export interface Conversion {
  /** Exactly the value, or NULL when the type cannot hold it. */
  exact: string;
  /** True when the raw value stands for NULL, so a NULL from `exact` is no misfit. By default: the raw value is NULL. */
  absent?: string;
  /** A cheaper way for the usual spelling: `value` is taken wherever `holds` is true of it, and `exact` elsewhere. */
  quick?: { value: string; holds: (value: string) => string };
  /** No value can misfit. */
  total?: boolean;
}

/**
 * Knows the values of one field. It starts from the heads; the scan later finds the values that `convert` refuses,
 * and shows one of each `shape` to `learn`, until the type holds them all.
 */
export interface Decoder {
  /** The narrowest type that holds every value seen: `void` before the first. */
  readonly type: DataType;
  /** The values are text only because they read two ways. */
  readonly ambiguous?: boolean;
  /** The values so far suggest that a conversion's quick way will do for all. */
  readonly isTidy?: boolean;
  /** While the values so far leave the type open and yet none misfits: the condition for one that `learn` should see. */
  decides?(raw: string): string | undefined;
  /**
   * `type` is any type at all. With `declared` it comes from a schema or a table, and any spelling of exactly the value fits.
   * Without, it was inferred, and a value that would have been inferred as text (`007`) is a misfit.
   * With `keepsCodes` such a value is a misfit even in a declared type, since an earlier load only guessed that type.
   */
  convert(raw: string, type: DataType, declared: boolean, keepsCodes?: boolean): Conversion;
  /** The raw value as VARCHAR, for messages, rescued data and `learn`. */
  text(raw: string): string;
  /** A VARCHAR with few distinct values, equal for raw values that teach the same. Left out when the type is fixed. */
  shape?(raw: string): string;
  /** The VARCHAR that `learn` takes, when `text` would hide something: in JSON, "12" is not 12. */
  lesson?(raw: string): string;
  learn?(text: string): void;
  /** What a declared type must grow to hold, when that is not `type`: `007` is inferred as text but needs only an integer. */
  needs?(declared: DataType): DataType;
  /** What to do about this misfit, when there is better advice than changing the type. */
  advice?(text: string, type: DataType): Advice | undefined;
}

export interface Field {
  /** As the file spells it, trimmed. Unique in its part, whatever the letter case. */
  name: string;
  /** Its raw value: a column of the part's rows, or a cheap expression over them. */
  sql: string;
  decoder: Decoder;
  /** It has no name in the file, so it is a column only once it has a value. */
  spare?: boolean;
}

/** The columns that a part's rows have besides its fields. */
export const ROW = {
  /** An integer: the index into `Part.files`. Always there. */
  file: '__file',
  /** In located rows, a BIGINT: the physical line on which the record starts, or else its number from 1. */
  line: '__line',
  /** In located rows, a VARCHAR: the record as the file has it, or NULL. */
  raw: '__raw',
  /** In located rows and faulty parts, a VARCHAR: NULL, or why the record is malformed, as in "it has 3 fields". */
  fault: '__fault',
} as const;

/** Rows call DuckDB's `error()` with a message that holds this when a guess fails, such as on an unknown key. */
export const MISS = 'loadbook:miss';

export interface RecordPlace {
  line: number;
  raw: string;
}

/** Files that one query reads, since they have the same fields. */
export interface Part {
  readonly files: readonly SourceFile[];
  readonly fields: readonly Field[];
  /** Known to hold malformed records, so the scan only asks for located rows. */
  readonly faulty?: boolean;
  /** Each record names its own fields, so one that none of them has is nothing unusual. */
  readonly sparse?: boolean;
  /** The header line as the files have it. */
  readonly header?: string;
  /**
   * A query in parentheses that gives the records in each file's order, and may fail until `Reading.inspect` has run.
   * Located rows may cost more, and are asked for only after `inspect`.
   */
  rows(located: boolean): Promise<string>;
  /** For a part whose `__line` only numbers the records: where these records are. The numbers rise. */
  locate?(file: SourceFile, numbers: readonly number[]): Promise<RecordPlace[]>;
}

/** What a format's reader makes of a set of files. The scan reads the properties afresh after every call. */
export interface Reading {
  /** A file with no columns, such as an empty one, is in no part. */
  readonly parts: readonly Part[];
  /** The decoders have seen every value, or need not, and `inspect` would find nothing new. */
  readonly complete: boolean;
  readonly detected: Readonly<Record<string, string>>;
  readonly notes: readonly string[];
  /** Paths of the files that hold no rows. */
  readonly emptyFiles: readonly string[];
  /** Whether this error of DuckDB's may come from reading these files. */
  raised(error: NativeError): boolean;
  /**
   * Goes through all of every file for late fields and malformed records, so that rows no longer fail.
   * Throws the error, with `file` set, for a file that is cut or corrupt. Called at most once.
   */
  inspect(): Promise<void>;
  /** Records in each file, by path, malformed ones included. Should cost far less than a parse. */
  count(): Promise<ReadonlyMap<string, number>>;
}

export interface ReaderSetup extends ScanSetup {
  /** A new path in the scan's temporary folder, which goes when the scan closes. */
  scratchPath(ending: string): string;
}

/** Called with at least one file. */
export type Reader = (setup: ReaderSetup) => Promise<Reading>;
