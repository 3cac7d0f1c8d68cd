import type { Position } from '../../errors/error.ts';
import type { Sql } from '../../sql/text.ts';

/** A query of rows that would fail a write. Its first column says what is wrong with each. */
export interface Probe {
  rows: Sql;
  /** The user's text that fails on them. */
  position?: Position | undefined;
}
