import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.ts';

const copy = (options = '', format = '') =>
  `COPY INTO t FROM 'in' FILEFORMAT = CSV ${format && `FORMAT_OPTIONS (${format})`} ${options && `COPY_OPTIONS (${options})`}`;
const keys = async (p) => (await p.rows('SELECT k FROM t ORDER BY k')).flat().map(Number);
const REPLACE = "'lineage' = 'true', 'changedFiles' = 'replace'";
const APPEND = "INSERT INTO t SELECT * FROM STREAM read_files('in')";
const WINDOW = '$commit_time BETWEEN run_start_time() AND run_end_time()';

async function loaded(files, load) {
  const p = project(files);
  await p.run(`CREATE TABLE t (k INT); ${load}`);
  return p;
}

describe('deliveries', () => {
  test('a file that grew and was renamed gives only its added rows once accepted', async () => {
    const p = await loaded({ 'in/a.csv': 'k\n1\n' }, copy(REPLACE));
    fs.rmSync(p.at('in/a.csv'));
    p.write({ 'in/b.csv': 'k\n1\n2\n' });
    expect(await p.counts(copy(REPLACE))).toMatchObject({ heldFiles: 1 });
    await p.session.log.accept('t', 'in/b.csv');
    await p.run(copy(REPLACE));
    expect(await keys(p)).toEqual([1, 2]);
    p.write({ 'in/b.csv': 'k\n3\n' });
    await p.run(copy(REPLACE));
    expect(await keys(p)).toEqual([3]);
  });

  test('an unchanged snapshot still outdates those before it', async () => {
    const snapshot = "INSERT OVERWRITE t SELECT * FROM STREAM read_files('in', latestFile => 'name')";
    const p = await loaded({ 'in/1.csv': 'k\n1\n' }, snapshot);
    p.write({ 'in/3.csv': 'k\n1\n' });
    expect(await p.counts(snapshot)).toMatchObject({ inserted: 0, loadedFiles: 0 });
    fs.rmSync(p.at('in/3.csv'));
    p.write({ 'in/2.csv': 'k\n2\n' });
    await p.run(snapshot);
    expect(await keys(p)).toEqual([1]);
  });

  test('a held bad file does not use up maxFilesPerRun', async () => {
    const p = project({ 'in/b.csv': 'k\n2\n' });
    p.write({ 'in/a.csv': 'k\nx\n' }, 1e9);
    const load = copy("'maxFilesPerRun' = '1', 'badFiles' = 'hold'");
    expect(await p.counts(`CREATE TABLE t (k INT); ${load}`)).toMatchObject({ inserted: 1, heldFiles: 1 });
    expect(await p.counts(load)).toMatchObject({ inserted: 0, skippedFiles: 1, heldFiles: 1 });
  });

  test.each(['k\n', ''])('an empty correction takes rows away only under minRows = 0: %j', async (empty) => {
    const p = await loaded({ 'in/a.csv': 'k\n1\n' }, copy(REPLACE));
    p.write({ 'in/a.csv': empty });
    expect(await p.failure(copy(REPLACE))).toMatchObject({ cause: 'guard-failed' });
    await p.run(copy(`${REPLACE}, 'minRows' = '0'`));
    expect(await keys(p)).toEqual([]);
  });

  test('force with changedFiles = replace swaps the rows', async () => {
    const p = await loaded({ 'in/a.csv': 'k\n1\n' }, copy(REPLACE));
    expect(await p.counts(copy(`${REPLACE}, 'force' = 'true'`))).toMatchObject({ inserted: 1, deleted: 1 });
  });

  test('quiet days do not make an empty table look truncated', async () => {
    const p = await loaded({ 'in/a.csv': 'k\n' }, copy());
    expect((await p.run(copy())).notes).toEqual([]);
  });

  test('a query over no files says so', async () => {
    const { said } = await project({ 'in/a.txt': 'k\n' }).failure("SELECT * FROM read_files('in/*.csv')");
    expect(said).toContain('No file matches in in/*.csv');
  });
});

describe('values', () => {
  test.each([APPEND, `CREATE TABLE IF NOT EXISTS t; ${copy("'mergeSchema' = 'true'")}`])(
    'a column inferred as numbers refuses a later code: %s',
    async (load) => {
      const p = project({ 'in/a.csv': 'k\n10001\n' });
      await p.run(load);
      p.write({ 'in/b.csv': 'k\n00501\n' });
      expect((await p.failure(load)).said).toContain('Earlier files held plain numbers');
    },
  );

  test('a declared column, or one from folders, takes leading zeros', async () => {
    const load = APPEND.replace("'in'", "'in', mergeSchema => true");
    const p = await loaded({ 'in/month=12/a.csv': 'k\n1\n' }, load);
    p.write({ 'in/month=01/a.csv': 'k\n02\n' });
    expect(await p.rows(`${load}; SELECT * FROM t WHERE k = 2`)).toEqual([['2', '1']]);
  });

  test.each([
    'SELECT s.q FROM raw',
    'SELECT s.* FROM raw',
    'SELECT l[0].q FROM raw',
    'SELECT i.q FROM raw LATERAL VIEW explode(l) AS i',
  ])('a nested value is not rounded: %s', async (query) => {
    const p = project({ 'in/a.json': '{"s":{"q":1.5},"l":[{"q":1.5}]}' });
    const load = `CREATE OR REPLACE TABLE t (k INT); CREATE OR REPLACE TEMP VIEW raw AS SELECT * FROM read_files('in');
        INSERT INTO t SELECT * FROM (${query})`;
    expect(await p.failure(load)).toMatchObject({ cause: 'bad-value', said: expect.stringContaining('1.5') });
    p.write({ 'in/a.json': '{"s":{"q":2.0},"l":[{"q":2.0}]}' });
    await p.run(load);
    expect(await keys(p)).toEqual([2]);
  });

  test('a column that began as NULL keeps later objects as JSON text', async () => {
    const load = APPEND.replace("'in'", "'in', mergeSchema => true");
    const p = project({ 'in/a.json': '{"k":1,"s":null,"l":[]}' });
    await p.run(load);
    p.write({ 'in/b.json': '{"k":2,"s":{"a":1},"l":[{"b":2}]}' });
    expect(await p.rows(`${load}; SELECT s, l FROM t WHERE k = 2`)).toEqual([['{"a":1}', ['{"b":2}']]]);
  });

  test.each(['k INT NOT NULL, v STRING', 'k STRING NOT NULL, v STRING'])(
    'a missing value is a bad row: %s',
    async (columns) => {
      const p = project({ 'in/a.csv': 'k,v\n1,a\n,b\n' });
      expect(await p.failure(`CREATE TABLE t (${columns}); ${copy()}`)).toMatchObject({
        cause: 'constraint-violation',
        file: { path: 'in/a.csv', line: 3, column: 'k' },
      });
      expect(await p.counts(copy('', "'mode' = 'DROPMALFORMED'"))).toMatchObject({ inserted: 1, rejected: 1 });
      expect(await p.counts("INSERT INTO t SELECT * FROM read_files('in') WHERE k IS NOT NULL")).toMatchObject({
        inserted: 1,
      });
      expect(
        await p.counts("INSERT INTO t SELECT * FROM read_files('in') QUALIFY rank() OVER (ORDER BY v) = 1"),
      ).toMatchObject({
        inserted: 1,
      });
    },
  );
});

describe('previews', () => {
  test('find a key that comes after the first rows', async () => {
    const p = project({ 'in/a.json': `${'{"k":1}\n'.repeat(50)}{"k":2,"late":3}\n` });
    expect(await p.rows("SELECT * FROM read_files('in')", { preview: 5 })).toHaveLength(5);
    expect(await p.rows("SELECT late FROM read_files('in') WHERE k = 2", { preview: 5 })).toEqual([['3']]);
  });

  test('of many files look at both ends, unless the answer needs them all', async () => {
    const files = Array.from({ length: 120 }, (_, k) => [`in/${100 + k}.csv`, k < 119 ? `k\n${k}\n` : 'k,v\n119,x\n']);
    const p = project(Object.fromEntries(files));
    const { columns, notes } = await p.run("SELECT * FROM read_files('in')", { preview: 5 });
    expect([columns.length, notes[0]]).toEqual([2, expect.stringContaining('the last 50 files')]);
    expect(await p.rows("SELECT count(*) FROM read_files('in')", { preview: 5 })).toEqual([['120']]);
    expect(await p.rows("SELECT k FROM read_files('in') WHERE k = 60", { preview: 5 })).toEqual([['60']]);
  });
});

describe('statements', () => {
  test('WITH may stand before INSERT and MERGE', async () => {
    const p = await loaded(
      { 'in/a.csv': 'k\n1\n' },
      "WITH a AS (SELECT * FROM STREAM read_files('in')), b (n) AS (SELECT k + 1 FROM a) INSERT INTO t SELECT * FROM a UNION ALL SELECT n FROM b",
    );
    await p.run(`CREATE TEMP VIEW s AS SELECT k FROM t; WITH s AS (SELECT k + 1 AS k FROM s)
      MERGE INTO t USING s ON t.k = s.k WHEN NOT MATCHED THEN INSERT *`);
    expect(await keys(p)).toEqual([1, 2, 3]);
  });

  test('a misspelt name in a column list gets a suggestion', async () => {
    const { cause, said } = await project().failure('CREATE TABLE t (total INT); INSERT INTO t (totl) VALUES (1)');
    expect([cause, said]).toEqual(['column-not-found', expect.stringContaining('Did you mean total?')]);
  });

  test('options about storage are accepted', async () => {
    const create = 'CREATE TABLE t (k INT) PRIMARY KEY k COMPRESSION = ZSTD GLOBALLY_UNIQUE_KEYS = false';
    expect(await project().rows(`${create}; SELECT * FROM t`)).toEqual([]);
  });

  test.each([
    `INSERT OVERWRITE u SELECT * FROM t WHERE ${WINDOW}`,
    'INSERT INTO u SELECT *, run_start_time() AS started FROM t',
  ])('a job that would lose or repeat rows is refused: %s', async (write) => {
    const p = await loaded({}, 'INSERT INTO t VALUES (1)');
    expect(await p.failure(`CREATE JOB j AS ${write}`)).toMatchObject({ cause: 'invalid-query' });
  });

  test("a job's view can be tried before the job exists", async () => {
    const p = await loaded({}, 'INSERT INTO t VALUES (1)');
    const view = `CREATE OR REPLACE TEMP VIEW v AS SELECT * FROM t WHERE ${WINDOW}`;
    expect(await p.rows(`${view}; SELECT * FROM v`)).toEqual([['1']]);
    expect(await p.counts(`${view}; CREATE JOB j AS INSERT INTO u SELECT * FROM v`)).toMatchObject({ inserted: 1 });
  });
});
