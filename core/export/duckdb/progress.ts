/** What a script has loaded, and which files that leaves. `mine` is the FROM and WHERE of one load's progress. */
import { SOURCE_FILE } from '../../load/plan/target.ts';
import { duckText } from '../../local/spelling.ts';
import { duckTable } from '../../warehouses/duckdb/names.ts';
import type { TableName } from '../../warehouses/warehouse.ts';
import { CHANGED_FILE, EMPTY_CORRECTION, PROGRESS } from '../layout.ts';
import { tooFewFiles, type FileSet } from '../reading/file-set.ts';
import { FILE, listOf } from './files.ts';

export const KEEP_OUT = `SELECT error('Loadbook loads this database, and this script would load the same files again. Run it on another.')
FROM duckdb_tables() WHERE schema_name = 'loadbook' AND table_name = 'loaded_files'`;

export const PROGRESS_TABLE = [
  'CREATE SCHEMA IF NOT EXISTS loadbook_export',
  `CREATE TABLE IF NOT EXISTS ${PROGRESS} (target VARCHAR, job VARCHAR, path VARCHAR, size BIGINT, loaded_at TIMESTAMP)`,
];

export const enoughFiles = (set: FileSet): string[] =>
  set.delivery.minFiles
    ? [
        `SELECT error(${duckText(tooFewFiles(set))}) WHERE (SELECT count(*) FROM ${listOf(set)}) < ${set.delivery.minFiles}`,
      ]
    : [];

/** Takes the files that were loaded before off the list, and those that are left for a later run. */
export function newFiles(set: FileSet, mine: string): string[] {
  if (!set.logged) return [];
  const known = `path IN (SELECT path ${mine})`;
  const same = `(path, size) IN (\n  SELECT path, size ${mine}\n  QUALIFY loaded_at = max(loaded_at) OVER (PARTITION BY path))`;
  const { maxFilesPerRun } = set.delivery;
  return [
    `DELETE FROM ${listOf(set)} WHERE ${set.changed === 'skip' ? known : same}`,
    ...(set.changed === 'stop'
      ? [`SELECT error(${duckText(CHANGED_FILE)} || path) FROM ${listOf(set)} WHERE ${known}`]
      : []),
    ...(maxFilesPerRun
      ? [
          `DELETE FROM ${listOf(set)} WHERE ${FILE} IN (SELECT ${FILE} FROM ${listOf(set)} ORDER BY last_modified, path OFFSET ${maxFilesPerRun})`,
        ]
      : []),
  ];
}

/** Removes the rows that corrected files gave before. */
export function replacing(set: FileSet, target: TableName, mine: string): string[] {
  if (set.changed !== 'replace') return [];
  const corrected = `FROM ${listOf(set)} WHERE path IN (SELECT path ${mine})`;
  return [
    `SELECT error(${duckText(EMPTY_CORRECTION)} || path) ${corrected}
  AND ${FILE} NOT IN (SELECT ${FILE} FROM ${set.name}_text)`,
    `DELETE FROM ${duckTable(target)} WHERE ${SOURCE_FILE} IN (SELECT path ${corrected})`,
  ];
}
