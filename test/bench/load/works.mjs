/**
 * What is timed. `loadbook` and `duckdb` are each one's SQL, with `before` run untimed; `rival` is the task for rivals.py.
 * `loadbook+...` are further ways to do the same work in Loadbook.
 */
import { COLUMNS } from './data.mjs';

const DUCK_COLUMNS = `{${COLUMNS.replaceAll(/(\w+) (\S+?)(?=, |$)/g, "$1: '$2'")}}`;

const copy = (folder, format = 'CSV', options = '') =>
  `COPY INTO t FROM 'data/${folder}' FILEFORMAT = ${format} ${options}`;
const typed = `CREATE TABLE t (${COLUMNS}); ${copy('csv')}`;
const duckTyped = `CREATE TABLE t AS FROM read_csv('data/csv/orders.csv', header = true, columns = ${DUCK_COLUMNS})`;

const append = (folder, format, reader) => ({
  loadbook: { sql: `CREATE TABLE t; ${copy(folder, format)}` },
  duckdb: { sql: `CREATE TABLE t AS FROM ${reader}('data/${folder}/*')` },
  rival: { task: 'append', folder, format: format.toLowerCase() },
});

/** With another floor, and no rival. */
const instead = ({ loadbook }, source) => ({ loadbook, duckdb: { sql: `CREATE TABLE t AS FROM ${source}` } });

const merge = (folder) => ({
  loadbook: {
    before: typed,
    sql: `MERGE INTO t USING (SELECT * FROM STREAM read_files('data/${folder}')) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`,
  },
  duckdb: {
    before: duckTyped,
    sql: `MERGE INTO t USING read_csv('data/${folder}/orders.csv') s ON t.id = s.id WHEN MATCHED THEN UPDATE BY NAME WHEN NOT MATCHED THEN INSERT BY NAME`,
  },
  rival: { task: 'merge', folder, format: 'csv', before: 'csv' },
});

const traced = `CREATE TABLE t (${COLUMNS}); ${copy('csv', 'CSV', "COPY_OPTIONS ('lineage' = 'true', 'minRows' = '1', 'maxRejectedRows' = '0')")}`;

export const WORKS = {
  'Append CSV, inferred types': append('csv', 'CSV', 'read_csv'),
  'Append CSV, declared types': {
    loadbook: { sql: typed },
    'loadbook+library': { sql: typed, library: true },
    'loadbook+job': {
      sql: `CREATE TABLE t (${COLUMNS}); CREATE JOB j AS INSERT INTO t SELECT * FROM STREAM read_files('data/csv')`,
    },
    'loadbook+lineage': { sql: traced },
    'loadbook+undo': { before: traced, args: ['log', 'undo', 't'], unchecked: true },
    'loadbook+dry run': { args: ['sql', typed, '--dry-run'], unchecked: true },
    duckdb: { sql: duckTyped },
    rival: { task: 'append', folder: 'csv', format: 'csv', declared: true },
  },
  'Append gzip CSV': append('gzip', 'CSV', 'read_csv'),
  'Append JSON lines': append('json', 'JSON', 'read_json'),
  'Append Parquet': append('parquet', 'PARQUET', 'read_parquet'),
  'Merge all rows, 5% changed': merge('changed'),
  'Merge 10,000 rows': merge('few'),
  '2,000 small files, ten columns': {
    ...append('pieces', 'CSV'),
    duckdb: { sql: `CREATE TABLE t AS FROM read_csv('data/pieces/*', union_by_name = true)` },
  },
  '2,000 small files, three columns': {
    ...append('small', 'CSV'),
    duckdb: { sql: `CREATE TABLE t AS FROM read_csv('data/small/*', union_by_name = true)` },
    shape: 'small',
  },
  'Rerun over 10,000 files': {
    loadbook: { before: `CREATE TABLE t; ${copy('many')}`, sql: copy('many') },
    rival: { task: 'rerun', folder: 'many', format: 'csv', before: 'many', only: ['dlt'] },
    shape: 'small',
  },
  'Avro, against the same rows as CSV': instead(append('avro', 'AVRO'), `read_csv('data/csv/*')`),
  'xlsx of 200,000 rows, against the same rows as CSV': {
    loadbook: { sql: `CREATE TABLE t AS SELECT * FROM read_files('data/xlsx')` },
    duckdb: { sql: `CREATE TABLE t AS FROM read_csv('data/short/*')` },
  },
  'UTF-16 CSV': instead(append('utf16', 'CSV'), `read_csv('data/utf16/*', encoding = 'utf-16')`),
  '1,000 columns, a hundredth of the rows': {
    ...instead(append('wide', 'CSV'), `read_csv('data/wide/*')`),
    shape: 'wide',
  },
  'Nested JSON, a third of the rows': {
    ...instead(append('nested', 'JSON'), `read_json('data/nested/*')`),
    shape: 'nested',
  },
  '1% bad rows, set aside': {
    loadbook: {
      sql: `CREATE TABLE t (${COLUMNS}); ${copy('bad', 'CSV', "FORMAT_OPTIONS ('mode' = 'DROPMALFORMED')")}`,
    },
    duckdb: {
      sql: `CREATE TABLE t AS FROM read_csv('data/bad/*', header = true, columns = ${DUCK_COLUMNS}, store_rejects = true)`,
    },
  },
  'A late value widens a type': instead(append('late', 'CSV'), `read_csv('data/late/*', sample_size = -1)`),
  'SELECT 1': {
    loadbook: { sql: 'SELECT 1', unchecked: true },
    duckdb: { sql: 'SELECT 1', memory: true, unchecked: true },
  },
};
