import type { Cause } from '../errors/error.ts';

/** `spark` includes Databricks and Delta, `synapse` includes SQL Server, and `athena` includes Trino. */
export type Vendor = 'spark' | 'duckdb' | 'snowflake' | 'synapse' | 'athena' | 'postgres';

/** What a message can name. */
export type Fact =
  | 'column'
  | 'table'
  | 'schema'
  | 'name'
  | 'value'
  | 'type'
  | 'from'
  | 'file'
  | 'line'
  | 'length'
  | 'near'
  | 'choices'
  | 'detail'
  | 'fragment';

export type Facts = Partial<Record<Fact, string>>;

/**
 * One kind of failure: how to know it, and what to say.
 *
 * A message is tried against `classes`, vendor codes and `states`, then `words`, then `broad`, and last `hints`.
 * Several rules may share a code: the one whose words fit counts, or else the first.
 */
export interface Rule {
  cause: Cause;
  /** Error classes of Spark, Delta, Databricks and Athena, separated by spaces. A class covers its subclasses. */
  classes?: string;
  snowflake?: number[];
  synapse?: number[];
  /** SQLSTATEs that mean this and little else. */
  states?: string;
  /** Phrases, as `phrases.ts` reads them. They also pick the facts out of a message that a code has placed. */
  words?: string[];
  /** Classes and SQLSTATEs that cover several kinds of failure. `*` stands for any characters; the longest counts. */
  broad?: string;
  /** Phrases too vague to outweigh any code. */
  hints?: string[];
  /** The column that it names is NOT NULL. */
  notNull?: true;
  /** `{column}` is a fact. A part in square brackets is left out unless its facts are known. */
  summary: string;
  reason: string;
  resolution: string;
  /** Advice that holds for one vendor, added to the resolution. */
  on?: Partial<Record<Vendor, string>>;
}
