export type Cause =
  | 'table-not-found'
  | 'schema-not-found'
  | 'column-not-found'
  | 'function-not-found'
  | 'path-not-found'
  | 'job-not-found'
  | 'already-exists'
  | 'syntax-error'
  | 'invalid-name'
  | 'invalid-option'
  | 'invalid-query'
  | 'missing-parameter'
  | 'bad-value'
  | 'value-too-large'
  | 'type-mismatch'
  | 'column-mismatch'
  | 'duplicate-column'
  | 'ambiguous-column'
  | 'malformed-file'
  | 'file-changed'
  | 'duplicate-key'
  | 'null-key'
  | 'constraint-violation'
  | 'location-not-empty'
  | 'not-a-delta-table'
  | 'concurrent-write'
  | 'transaction-aborted'
  | 'permission-denied'
  | 'auth-failed'
  | 'warehouse-unavailable'
  | 'warehouse-fault'
  | 'limit-exceeded'
  | 'guard-failed'
  | 'cancelled'
  | 'outcome-unknown'
  | 'unsupported'
  | 'unknown';

/** UTF-16 offsets into one text; `end` is excluded. */
export interface Span {
  start: number;
  end: number;
}

/** A place in text that the user wrote. `line` and `column` count from 1. */
export interface Position extends Span {
  /** The id of the cell or script. */
  source: string;
  line: number;
  column: number;
}

/** A place in a data file. `line` is physical and counts from 1. */
export interface FilePlace {
  path: string;
  line?: number;
  column?: string;
  value?: string;
  /** The record as the file has it. */
  raw?: string;
}

export interface SchemaColumn {
  name: string;
  type?: string | undefined;
}

/** The two sides of a write whose columns do not pair. */
export interface Schemas {
  source: SchemaColumn[];
  target: SchemaColumn[];
  by: 'name' | 'position';
}

/** The first rows that a write failed on, their values as text. */
export interface Offenders {
  columns: string[];
  rows: { problem: string; values: (string | null)[] }[];
  /** There are others. */
  more: boolean;
}

/** A value for a reader's option. */
export interface OptionSetting {
  name: string;
  value: string;
}

/** What happened, why, and what to do. Plain data, so it crosses the socket and prints as JSON. */
export interface Explanation {
  cause: Cause;
  /** One sentence of at most 200 characters. */
  summary: string;
  reason: string;
  resolution: string;
  /** The warehouse's own words, secrets removed. */
  raw?: string;
  /** The table, column, function or option at fault. */
  subject?: string;
  /** The name that a misspelt subject most likely stands for. */
  meant?: string;
  /** For a value that reads more than one way: the settings that would each decide it. */
  settings?: OptionSetting[];
  schemas?: Schemas;
  /** What the message says that a column is declared as. Not every warehouse tells this in any other way. */
  declared?: { column: string; notNull: boolean; length?: number };
  offenders?: Offenders;
  /** For a key that stands twice: the source's date and time columns, which could tell its latest row. */
  timeColumns?: string[];
  position?: Position;
  file?: FilePlace;
}

/** The only error that leaves the engine. */
export class LoadbookError extends Error {
  readonly explanation: Explanation;
  /** Offsets into the text being processed; `Sql.locating` turns them into a position. */
  readonly span: Span | undefined;

  constructor(explanation: Explanation, span?: Span, options?: ErrorOptions) {
    super(explanation.summary, options);
    this.name = 'LoadbookError';
    this.explanation = explanation;
    this.span = span;
  }
}
