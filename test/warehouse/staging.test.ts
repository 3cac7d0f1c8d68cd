import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { expectNoStage } from './arena.ts';
import { REAL, uniqueName, useWarehouse } from './support.ts';

const warehouse = useWarehouse();

const TEXT = 'it\'s "q" \\ \\n ${x} 😀\n\t end ';
const ROW = {
  big: '9007199254740993',
  exact: '-1234567890123456789012345678.0123456789',
  at: '2024-03-05 10:11:12.123456',
  ntz: '1500-01-01 00:00:00.000001',
  day: '0001-01-01',
  ratio: '0.1',
  text: TEXT,
  empty: '',
  nested: { n: '-9223372036854775808', texts: [TEXT, null], at: '1969-12-31 23:59:59.999999' },
  lookup: { [TEXT]: '1.10' },
};
const COLUMNS = `big BIGINT, exact DECIMAL(38,10), at TIMESTAMP, ntz TIMESTAMP_NTZ, day DATE, ratio DOUBLE, text STRING, empty STRING,
  nested STRUCT<n: BIGINT, texts: ARRAY<STRING>, at: TIMESTAMP>, lookup MAP<STRING, DECIMAL(3,2)>`;

const numbers = (count: number) => `id\n${Array.from({ length: count }, (_, id) => `${id}\n`).join('')}`;

describe.each([
  ['a volume', {}],
  ['batches', { volume: undefined }],
])('through %s', (_, settings) => {
  test('values survive the round trip', async () => {
    const { run, rows } = await warehouse.project({ 'a.json': `${JSON.stringify(ROW)}\n{"big":"1"}\n` }, settings);
    const table = uniqueName('exact');
    await run(`CREATE TABLE ${table} (${COLUMNS}, bytes BINARY)`);
    await run(`INSERT INTO ${table} BY NAME SELECT *, X'00ff' AS bytes FROM read_files('a.json')`);
    expect(await rows(`SELECT * FROM ${table} ORDER BY big DESC`)).toEqual([
      [...Object.values(ROW), '00ff'],
      ['1', ...Array(9).fill(null), '00ff'],
    ]);
  });
});

test('a literal and a parameter keep ${x}', async () => {
  const { rows } = await warehouse.project();
  expect(await rows("SELECT '${x}', r'\\${x}', :p", { parameters: { p: TEXT } })).toEqual([['${x}', '\\${x}', TEXT]]);
});

test('a dry run gives the counts, changes nothing, and stops where it would need its own write', async () => {
  const { run, rows, session } = await warehouse.project({ 'a.csv': numbers(3) });
  await run('CREATE TABLE rehearsed (id INT)');
  const script =
    "CREATE TABLE IF NOT EXISTS rehearsed (id INT); COPY INTO rehearsed FROM 'a.csv' FILEFORMAT = CSV; SELECT * FROM rehearsed; SELECT 1";
  const outcomes = [];
  for await (const outcome of session.run(script, { dryRun: true })) outcomes.push(outcome);
  expect(outcomes).toMatchObject([
    { ok: true },
    { load: { counts: { inserted: 3 } } },
    { notes: [expect.stringContaining('stops here')] },
  ]);
  expect(await rows('SELECT count(*) FROM rehearsed')).toEqual([['0']]);
});

describe.skipIf(REAL)('over the bridge', () => {
  const sentDuring = async (work: () => Promise<unknown>) => {
    const before = warehouse.bridge.statements.length;
    await work();
    return warehouse.bridge.statements.slice(before);
  };

  test('a query of local files alone sends the warehouse nothing', async () => {
    const { rows } = await warehouse.project({ 'a.csv': numbers(3) });
    const sent = await sentDuring(async () =>
      expect(await rows("SELECT sum(id) FROM read_files('a.csv')")).toEqual([['3']]),
    );
    expect(sent).toEqual([]);
  });

  test('a function that only the warehouse has is run there, on the staged rows', async () => {
    const { rows } = await warehouse.project({ 'a.csv': numbers(1) });
    const query = "SELECT *, xpath_int('<a>7</a>', 'a'), _metadata.file_name FROM read_files('a.csv')";
    expect(await rows(query)).toEqual([['0', '7', 'a.csv']]);
  });

  test('batches hold maxBatchSize rows of the result, and one statement changes the target', async () => {
    const { run, rows } = await warehouse.project({ 'a.csv': numbers(50) }, { volume: undefined, maxBatchSize: 2 });
    const sent = await sentDuring(() => run("INSERT INTO batched SELECT * FROM read_files('a.csv') WHERE id < 5"));
    expect(sent.filter((text) => /^INSERT INTO \S+stage_/.test(text))).toHaveLength(3);
    expect(sent.filter((text) => /^INSERT INTO \S+batched/.test(text))).toHaveLength(1);
    expect(await rows('SELECT count(*) FROM batched')).toEqual([['5']]);
  });

  test('a failed upload is sent again, and progress tells of it', async () => {
    const { counts } = await warehouse.project({ 'a.csv': numbers(3) });
    warehouse.bridge.failingUploads = 2;
    const progress: unknown[] = [];
    const onProgress = ({ phase, fraction }) => phase === 'uploading' && progress.push(fraction);
    const load = "INSERT INTO retried SELECT * FROM read_files('a.csv')";
    expect(await counts(load, { onProgress })).toMatchObject({ inserted: 3 });
    expect(progress).toEqual([0, 1]);
  });

  test('an upload that only seems to succeed fails the load', async () => {
    const { failure, rows } = await warehouse.project({ 'a.csv': numbers(3) });
    warehouse.bridge.faultFor = (statement) => (statement.startsWith('PUT') ? { instead: 'SELECT 1' } : undefined);
    expect(await failure("INSERT INTO unsent SELECT * FROM read_files('a.csv')")).toMatchObject({
      cause: 'warehouse-unavailable',
    });
    expect(await rows("SHOW TABLES LIKE 'unsent'")).toEqual([]);
  });

  test('a large file goes in parts', async () => {
    const { write, counts, rows } = await warehouse.project();
    // Random text does not compress.
    const noise = Array.from({ length: 300_000 }, (_, id) => `${id},x${randomBytes(450).toString('base64')}\n`);
    write({ 'a.csv': `id,noise\n${noise.join('')}` });
    const sent = await sentDuring(() => counts(`INSERT INTO parted SELECT * FROM read_files('a.csv')`));
    expect(sent.filter((text) => text.startsWith('PUT')).length).toBeGreaterThan(1);
    expect(await rows('SELECT count(DISTINCT id), count(*) FROM parted')).toEqual([['300000', '300000']]);
  });

  test('a step from table to table moves no row through this machine', async () => {
    const { run, rows } = await warehouse.project();
    const sent = await sentDuring(() => run('INSERT INTO copied SELECT id + 7654321 AS id FROM range(2)'));
    expect(sent.filter((text) => text.startsWith('PUT') || text.includes('7654322'))).toEqual([]);
    expect(await rows('SELECT max(id) FROM copied')).toEqual([['7654322']]);
  });

  test('no stage is left, even by a load that fails', async () => {
    const { run, rows, failure } = await warehouse.project({ 'a.csv': 'id,v\n1,\n' });
    await run('CREATE TABLE strict (id INT, v STRING NOT NULL)');
    expect(await failure("COPY INTO strict FROM 'a.csv' FILEFORMAT = CSV")).toMatchObject({
      cause: 'constraint-violation',
    });
    await expectNoStage(warehouse, { rows });
  });
});
