import fs from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, onTestFinished, test } from 'vitest';
import { afterTwoRuns, CASES, inline, notebook } from './cases.ts';
import { FIXTURES, ORDINARY } from './ordinary.ts';

/** Runs a script on plain DuckDB, from the notebook's folder, into the file that `tablesNow` reads. */
async function runScript(site, script) {
  const home = process.cwd();
  onTestFinished(() => process.chdir(home));
  process.chdir(site.folder);
  const instance = await DuckDBInstance.create(site.at('warehouse.duckdb'), { autoinstall_known_extensions: 'false' });
  const connection = await instance.connect();
  try {
    await connection.run(script);
  } finally {
    connection.closeSync();
    instance.closeSync();
    process.chdir(home);
  }
}

async function expectSameTables(name, details) {
  const site = notebook(name, details);
  const { script } = await site.exported('duckdb');
  expect(fs.existsSync(site.at('warehouse.duckdb'))).toBe(false);
  await runScript(site, script);
  site.write(site.later);
  await runScript(site, script);
  await runScript(site, script);
  const expected = await afterTwoRuns(name, details);
  expect(Object.values(expected).flat()).not.toEqual([]);
  expect(await site.tablesNow()).toEqual(expected);
}

test.each(Object.entries(CASES))('%s ends in the same tables', expectSameTables);

test.each(Object.entries(ORDINARY))('%s', (_, details) => expectSameTables('n', details));

test.each([
  ['orders.xlsx', 'orders.xlsx', 'the format xlsx'],
  ['types.avro', 'null.avro', 'the format avro'],
  ['delta', 'delta', 'the format delta'],
])('%s is prepared, and a change stops the script', async (name, other, words) => {
  const site = notebook('n', inline("CREATE OR REPLACE TABLE t AS SELECT * FROM read_files('in')", {}));
  fs.cpSync(new URL(name, FIXTURES), site.at(name === 'delta' ? 'in' : `in/${name}`), { recursive: true });
  const { script, notes } = await site.exported('duckdb');
  expect(notes.join()).toContain(words);
  await runScript(site, script);
  expect(await site.rows('SELECT * FROM t')).toEqual(await site.rows("SELECT * FROM read_files('in')"));
  const added = name === 'delta' ? 'in/_delta_log/00000000000000000004.json' : `in/new-${other}`;
  site.write({ [added]: 'x' });
  await expect(runScript(site, script)).rejects.toThrow(`${added} is new or has changed`);
});

test('after another export, prepared files load once each', async () => {
  const text = "INSERT INTO t BY NAME SELECT * FROM STREAM read_files('in')";
  const details = inline(
    text,
    { 'in/a.csv': 'id,n\n1,2\n3,4\nTotal,6\n' },
    { 'in/b.csv': 'id,n\n5,6\n7,8\nTotal,14\n' },
  );
  const site = notebook('n', details);
  await runScript(site, (await site.exported('duckdb')).script);
  site.write(site.later);
  await runScript(site, (await site.exported('duckdb')).script);
  expect(await site.tablesNow()).toEqual(await afterTwoRuns('n', details));
});

const STREAM = "STREAM read_files('in', header => true)";
const FIRST = { 'in/a.csv': 'id,v\n1,a\n2,b\n' };
const SECOND = { 'in/b.csv': 'v,id\nc,2\nd,3\n' };

test.each([
  [
    'USE, a stored view and a name in a parameter',
    inline(
      `USE SCHEMA s; INSERT INTO IDENTIFIER(:name) SELECT * FROM ${STREAM}; CREATE OR REPLACE VIEW v (n) AS SELECT id FROM raw; INSERT OVERWRITE default.t SELECT sum(n) AS n FROM v; USE SCHEMA default`,
      FIRST,
      SECOND,
      { name: 'raw' },
    ),
  ],
  [
    'RUN JOB',
    inline(`CREATE JOB j AS INSERT INTO t SELECT *, _metadata.file_path FROM ${STREAM}; RUN JOB j`, FIRST, SECOND),
  ],
  ['a count of each batch', inline(`INSERT INTO t SELECT count(*) AS n FROM ${STREAM}`, FIRST, SECOND)],
  [
    'a snapshot',
    inline(
      "INSERT OVERWRITE t BY NAME SELECT * FROM STREAM read_files('in', latestFile => 'name', maxDeletedPercent => 50)",
      FIRST,
      SECOND,
    ),
  ],
  [
    'CREATE OR REPLACE TABLE AS',
    inline(
      'CREATE OR REPLACE TABLE t AS SELECT * FROM csv.`in`; UPDATE t SET v = upper(v) WHERE id > 1; DELETE FROM t WHERE id = 1',
      FIRST,
      SECOND,
    ),
  ],
  ['a dropped table', inline(`DROP TABLE IF EXISTS t; INSERT INTO t BY NAME SELECT * FROM ${STREAM}`, FIRST, SECOND)],
  [
    'the last row of a key',
    inline(
      `CREATE TABLE IF NOT EXISTS t (id INT, v STRING) PRIMARY KEY id; MERGE INTO t USING (SELECT * FROM ${STREAM}) s WHEN MATCHED THEN REPLACE WHEN NOT MATCHED THEN INSERT MAP_COLUMNS_BY_NAME`,
      FIRST,
      { 'in/b.csv': 'id,v\n2,x\n2,y\n' },
    ),
  ],
  [
    'periods',
    inline(
      `CREATE TABLE IF NOT EXISTS t (id INT, v STRING); CREATE TEMP VIEW s AS SELECT id, v FROM ${STREAM}; INSERT INTO t REPLACE WHERE id IN (SELECT id FROM s) SELECT * FROM s`,
      FIRST,
      SECOND,
    ),
  ],
  [
    'no header',
    inline(
      "CREATE TABLE IF NOT EXISTS t (id INT, v STRING DEFAULT 'x', w STRING); COPY INTO t (id, w) FROM 'in' FILEFORMAT = CSV",
      { 'in/a.csv': '1;a\n2;b\n' },
      { 'in/b.csv': '3;c\n', 'in/deep/c.csv': '4;d\n' },
    ),
  ],
  [
    'dropped rows',
    inline(
      "CREATE TABLE IF NOT EXISTS t (id INT, v STRING); COPY INTO t FROM 'in' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true', 'mode' = 'DROPMALFORMED')",
      FIRST,
      { 'in/b.csv': 'id,v\nx,c\n4,d\n5,e,extra\n6.5,f\n' },
    ),
  ],
  [
    'a pattern in a parameter',
    inline(
      `INSERT INTO t SELECT date_format(DATE '2025-03-04', :form) AS d, id FROM ${STREAM} WHERE id > :least`,
      FIRST,
      SECOND,
      { form: 'dd/MM', least: '1' },
    ),
  ],
])('%s', (_, details) => expectSameTables('n', details));

test('Parquet files are read exactly', async () => {
  const site = notebook(
    'n',
    inline("INSERT INTO t SELECT * FROM STREAM read_files('.', pathGlobFilter => '*.parquet')", {}),
  );
  const row = "1 AS id, 0.1::DOUBLE AS f, 2.50 AS d, [1, 2] AS list, TIMESTAMP '2025-01-02 03:04:05.678901' AS moment";
  await runScript(site, `COPY (SELECT ${row}) TO 'a.parquet'`);
  await runScript(site, (await site.exported('duckdb')).script);
  expect(await site.rows('SELECT * FROM t')).toEqual([['1', '0.1', '2.50', ['1', '2'], '2025-01-02 03:04:05.678901']]);
});

const APPEND = `CREATE TABLE IF NOT EXISTS t (id INT, v STRING); INSERT INTO t BY NAME SELECT * FROM ${STREAM}`;
const MERGE = `CREATE TABLE IF NOT EXISTS t; MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT * FROM ${STREAM}) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`;

test.each([
  ['a value that would be rounded', APPEND, { 'in/b.csv': 'id,v\n3,c\n4.5,d\n' }, /in\/b.csv: 4.5 does not fit/],
  ['a new column', APPEND, { 'in/b.csv': 'id,v,extra\n3,c,x\n' }, /extra/],
  ['a changed file', APPEND, { 'in/a.csv': 'id,v\n1,a\n2,b\n3,c\n' }, /has changed.*in\/a.csv/],
  ['two rows for one of the table', MERGE, { 'in/b.csv': 'id,v\n1,x\n1,y\n' }, /Several source rows/],
  ['one new key twice', MERGE, { 'in/b.csv': 'id,v\n7,x\n7,y\n' }, /more than once/],
  ['a late delivery', "INSERT INTO t SELECT * FROM STREAM read_files('in', minFiles => 1)", {}, /too few files/],
  [
    'a snapshot that was cut short',
    `${MERGE.replace('header => true', "latestFile => 'name', maxDeletedPercent => 25")} WHEN NOT MATCHED BY SOURCE THEN DELETE`,
    { 'in/b.csv': 'id,v\n1,a\n' },
    /more than 25%/,
  ],
  [
    'a broken constraint',
    APPEND.replace('v STRING', 'v STRING, CONSTRAINT positive CHECK (id > 0)'),
    { 'in/b.csv': 'id,v\n0,c\n' },
    /breaks the constraint positive/,
  ],
  [
    'an empty correction',
    APPEND.replace('header => true', "lineage => true, changedFiles => 'replace'"),
    { 'in/a.csv': 'id,v\n' },
    /corrected file has no rows/,
  ],
  ['too few new rows', APPEND.replace('header => true', 'minRows => 2'), { 'in/b.csv': 'id,v\n3,c\n' }, /too few rows/],
  ['a NULL key', MERGE, { 'in/b.csv': 'id,v\n,x\n' }, /is NULL/],
  [
    'an empty delivery',
    "INSERT OVERWRITE t SELECT * FROM read_files('in/a.csv')",
    { 'in/a.csv': 'id,v\n' },
    /too few rows/,
  ],
])('%s stops the script and changes nothing', async (_, text, later, message) => {
  const site = notebook('n', inline(text, FIRST));
  const { script } = await site.exported('duckdb');
  await runScript(site, script);
  site.write(later);
  await expect(runScript(site, script)).rejects.toThrow(message);
  expect(await site.rows('SELECT id, v FROM t ORDER BY id')).toEqual([
    ['1', 'a'],
    ['2', 'b'],
  ]);
});

test('only a footer may have too few fields', async () => {
  const text = "INSERT INTO t SELECT * FROM STREAM read_files('in', skipFooter => 1)";
  const site = notebook('n', inline(text, { 'in/a.csv': 'id,v\n1,a\n2,b\nThe end\n' }));
  const { script } = await site.exported('duckdb');
  site.write({ 'in/b.csv': 'id,v\n3\n4,d\nThe end\n' });
  await expect(runScript(site, script)).rejects.toThrow('b.csv has a row with too few fields');
});

test('a new key inside a JSON value stops the script', async () => {
  const site = notebook('nested');
  const { script } = await site.exported('duckdb');
  site.write({ 'in/2.json': '{"id":3,"lines":[{"n":1,"colour":"red"}]}' });
  await expect(runScript(site, script)).rejects.toThrow(/colour.*does not fit/);
});

test('parameters stay variables', async () => {
  const text = 'INSERT INTO t SELECT id, :tag AS tag FROM STREAM read_files(:folder)';
  const site = notebook('n', inline(text, { ...FIRST, 'other/a.csv': 'id,v\n9,z\n' }, {}, { tag: 'x', folder: 'in' }));
  const { script } = await site.exported('duckdb');
  await runScript(site, `SET VARIABLE tag = 'y'; SET VARIABLE folder = 'other/';\n${script}`);
  expect(await site.rows('SELECT * FROM t')).toEqual([['9', 'y']]);
});

test('a notebook that has run exports all the same, and its script keeps out of that warehouse', async () => {
  const site = notebook('n', inline(APPEND, FIRST));
  const before = await site.exported('duckdb');
  const tables = await site.runAll();
  expect((await site.exported('duckdb')).script).toBe(before.script);
  await expect(runScript(site, before.script)).rejects.toThrow('would load the same files again');
  expect(await site.tablesNow()).toEqual(tables);
});

test.each(['007', '+4412'])('a later %s stops a script that took its column for numbers', async (code) => {
  const text = `INSERT INTO t SELECT id, trim(code) AS code FROM ${STREAM}`;
  const site = notebook('n', inline(text, { 'in/a.csv': 'id,code\n1,12\n' }));
  const { script } = await site.exported('duckdb');
  site.write({ 'in/b.csv': `id,code\n2,${code}\n` });
  await expect(runScript(site, script)).rejects.toThrow(`${code} does not fit`);
});
