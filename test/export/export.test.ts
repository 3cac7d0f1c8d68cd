import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { EXPORT_TARGETS } from '../../core/index.ts';
import { inFolder } from '../cli/loadbook.ts';
import { afterTwoRuns, ASSETS, CASES, notebook } from './cases.ts';

const TARGETS = Object.keys(EXPORT_TARGETS);
const FILES = { 'in/a.csv': 'id,v\n1,a\n' };
const inline = (text, files = {}, parameters = {}) =>
  notebook('n', { files: { 'n.sql': text, ...FILES, ...files }, parameters });
const cells = (...texts) => texts.join('\n\n-- COMMAND ----------\n\n');

test('every sample notebook is among the cases', () => {
  const samples = fs.readdirSync(ASSETS, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(Object.keys(CASES)).toEqual(expect.arrayContaining(samples.map(({ name }) => name)));
});

test.each(Object.keys(CASES))('%s as TypeScript, on the built library, ends in the same tables', async (name) => {
  const site = notebook(name);
  const { script } = await site.exported('typescript');
  site.write({ 'script.mjs': script });
  fs.mkdirSync(site.at('node_modules'));
  fs.symlinkSync(fileURLToPath(new URL('../..', import.meta.url)), site.at('node_modules/loadbook'), 'junction');
  const run = () => promisify(execFile)(process.execPath, [site.at('script.mjs')]);
  await run();
  site.write(site.later);
  await run();
  expect(await site.tablesNow()).toEqual(await afterTwoRuns(name));
});

test.each(TARGETS)('%s keeps titles and comments, and has its notes in its header', async (to) => {
  const { script, notes } = await notebook('awkward').exported(to);
  const words = script.replaceAll(/\s*\n(--( MAGIC)?|#|\/\/)\s+/g, ' ');
  for (const kept of [`It's "odd"`, 'Ends a comment', 'A comment above', 'A comment inside', ...notes])
    expect(words).toContain(kept);
});

test.each(['typescript', 'duckdb', 'databricks', 'pyspark'])('%s holds no secret parameter', async (to) => {
  const site = inline(
    '-- password = hunter2\nINSERT INTO t SELECT md5(v || :hash_secret) AS h FROM csv.`in`',
    {},
    { hash_secret: 'hunter2' },
  );
  const { script } = await site.exported(to);
  expect(script).toContain('hash_secret');
  expect(script).not.toContain('hunter2');
});

test.each([
  ['typescript', "COPY INTO t FROM 's3://b' WITH (CREDENTIAL (AWS_SECRET_KEY = 'x')) FILEFORMAT = CSV", 'a secret'],
  ['duckdb', "INSERT INTO t SELECT * FROM read_files('in', maxRejectedRows => 1)", 'the option maxRejectedRows'],
  [
    'duckdb',
    "CREATE TABLE t (id INT, v STRING); INSERT INTO t (id) VALUES (1); ALTER TABLE t ALTER COLUMN v SET DEFAULT 'x'",
    'a default that changes after a write',
  ],
  [
    'databricks',
    'CREATE TABLE t (id INT, v STRING); ALTER TABLE t DROP COLUMN v; ALTER TABLE t ADD COLUMN w INT',
    'a change of main.default.t after its ALTER TABLE',
  ],
  [
    'duckdb',
    'CREATE TABLE t (id INT); INSERT INTO u SELECT *, 1 AS one FROM t; ALTER TABLE t ADD COLUMN w INT',
    'a * over a table that gains columns later',
  ],
  ['pyspark', 'CREATE TABLE t (id INT, twice INT GENERATED ALWAYS AS (id * 2))', 'a generated column'],
  ['snowflake', 'CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY, v STRING)', 'a generated column'],
  ['pyspark', '-- MAGIC %duckdb\n-- MAGIC SELECT 1', 'a %duckdb cell'],
  [
    'snowflake',
    'CREATE TABLE a (v STRING); INSERT INTO t SELECT initcap(v) AS v FROM a',
    'the function initcap in a step that reads tables',
  ],
  [
    'synapse',
    'CREATE TABLE a (n INT); INSERT INTO t SELECT n / 2 AS n FROM a',
    'the operator / on int in a step that reads tables',
  ],
  [
    'athena',
    'CREATE TABLE a (id INT); INSERT INTO t SELECT v FROM csv.`in` f JOIN a ON a.id = f.id',
    'a query that reads both files and tables',
  ],
])('%s refuses %s', async (to, text, subject) => {
  const exporting = inline(text).exported(to);
  await expect(exporting).rejects.toMatchObject({ explanation: { cause: 'unsupported', subject } });
});

test('Synapse distributes by the column that is given, and round robin without', async () => {
  const site = inline('INSERT INTO t SELECT * FROM csv.`in`');
  expect((await site.exported('synapse', { distribution: 'ID' })).script).toContain('WITH (DISTRIBUTION = HASH([id]))');
  expect((await site.exported('synapse')).script).toContain('WITH (DISTRIBUTION = ROUND_ROBIN)');
});

test('the command takes cells with those that they depend on, and writes nothing else', async () => {
  const text = cells(
    'CREATE TEMP VIEW v AS SELECT * FROM csv.`in`',
    'INSERT INTO other SELECT 1 AS n',
    'INSERT INTO t SELECT * FROM v',
  );
  const { loadbook, folder } = inFolder({ 'n.sql': text, ...FILES });
  const printed = await loadbook('export', 'n.sql', '--to', 'duckdb', '--cells', '3');
  expect(printed).toMatchObject({ status: 0, err: expect.stringContaining('which come along: 1.') });
  expect(printed.out).toContain('INSERT INTO "main"."t"');
  expect(printed.out).not.toContain('"other"');
  expect(await loadbook('export', 'n.sql', '--to', 'duckdb', '--cells', '3-4')).toMatchObject({ status: 2 });
  expect(await loadbook('export', 'n.sql', '--to', 'duckdb', '--out', 'n.sql')).toMatchObject({ status: 2 });
  expect(await loadbook('export', 'n.sql', '--to', 'athena', '--cells', '3', '--out', 'out/a.sql')).toMatchObject({
    status: 0,
  });
  expect(fs.readdirSync(folder).toSorted()).toEqual(['in', 'n.sql', 'out']);
  expect(fs.readdirSync(`${folder}/out`).toSorted()).toEqual(['a.sql', 'n_1_t.parquet']);
});
