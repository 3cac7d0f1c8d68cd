export interface TargetFacts {
  label: string;
  language: 'sql' | 'python' | 'typescript';
  extension: string;
}

export const EXPORT_TARGETS = {
  databricks: { label: 'Databricks notebook', language: 'sql', extension: '.databricks.sql' },
  pyspark: { label: 'PySpark', language: 'python', extension: '.py' },
  duckdb: { label: 'DuckDB', language: 'sql', extension: '.duckdb.sql' },
  typescript: { label: 'TypeScript', language: 'typescript', extension: '.mts' },
  snowflake: { label: 'Snowflake', language: 'sql', extension: '.snowflake.sql' },
  synapse: { label: 'Synapse', language: 'sql', extension: '.synapse.sql' },
  athena: { label: 'Athena', language: 'sql', extension: '.athena.sql' },
} as const satisfies Record<string, TargetFacts>;

export type ExportTarget = keyof typeof EXPORT_TARGETS;

export interface ExportOptions {
  to: ExportTarget;
  /** The notebook's name without its extension. */
  name?: string;
  /** The ids of the cells to export. The cells that they depend on come along. */
  only?: readonly string[];
  parameters?: Readonly<Record<string, string>>;
  /** TypeScript and PySpark: the notebook's folder, from where the script will lie. By default they lie together. */
  folder?: string;
  /** Synapse: the column to hash-distribute by, in the tables that have it. */
  distribution?: string;
  /** Where the warehouse finds the files: the notebook's folder on Databricks, the Parquet files for DuckDB, Synapse and Athena. */
  location?: string;
  signal?: AbortSignal;
}

export interface Exported {
  fileName: string;
  script: string;
  /** What the script cannot keep, and what it needs. Its header says the same. */
  notes: string[];
  /** Prepared rows, to be saved beside the script. */
  files: { name: string; bytes: Uint8Array }[];
}
