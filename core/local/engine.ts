/** A value in a small internal result: BIGINT and HUGEINT are bigint, lists are arrays, structs are objects. */
export type NativeValue = null | boolean | number | bigint | string | NativeValue[] | { [name: string]: NativeValue };

/** Cancelling and progress, for one piece of work. */
export interface Control {
  signal?: AbortSignal;
  /** Called with the share done, from 0 to 1. */
  onProgress?: (fraction: number) => void;
  /** The same, while rows or files are sent to a warehouse. */
  onUpload?: (fraction?: number) => void;
}

/**
 * DuckDB, spoken to in its own SQL. Files are read through it whichever warehouse is the target.
 * It runs outside any load's transaction, so a failed probe aborts nothing. Failures are `NativeError`.
 */
export interface LocalEngine {
  run(sql: string, control?: Control): Promise<void>;
  /** For small results only: rows become JavaScript objects. */
  all(sql: string, control?: Control): Promise<Record<string, NativeValue>[]>;
}

/** An error in DuckDB's own words, before it is explained. */
export class NativeError extends Error {
  /** DuckDB's exception type, such as `Conversion` or `Invalid Input`. */
  readonly type: string;

  constructor(type: string, message: string) {
    super(message);
    this.name = 'NativeError';
    this.type = type;
  }
}
