/** Later deliveries whose values are of another kind than the first. */
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.ts';

const stream = (options = '') => `STREAM read_files('in'${options && `, ${options}`})`;
const append = (options = '') => `INSERT INTO t BY NAME SELECT * FROM ${stream(options)}`;

/** Runs the write after each delivery but the last, which is left waiting. */
async function deliver(ending, write, ...deliveries) {
  const p = project();
  for (const [day, text] of deliveries.entries()) {
    p.write({ [`in/${day}.${ending}`]: text });
    if (day < deliveries.length - 1) await p.run(write);
  }
  return p;
}

describe('a column of numbers still sorts as numbers', () => {
  const latest = (options = '') =>
    `INSERT INTO t SELECT * FROM ${stream(options)} QUALIFY row_number() OVER (PARTITION BY k ORDER BY v DESC) = 1`;

  test('after one came in quotes', async () => {
    const days = ['{"k":1,"v":1}', '{"k":2,"v":"2"}', '{"k":3,"v":9}\n{"k":3,"v":"10"}'];
    const p = await deliver('json', latest(), ...days);
    expect(await p.rows(`${latest()}; SELECT v FROM t ORDER BY k`)).toEqual([['1'], ['2'], ['10']]);
  });

  test('after a rejected value, and beside one', async () => {
    const write = latest(`mode => 'DROPMALFORMED'`);
    const p = await deliver('csv', write, 'k,v\n1,5\n', 'k,v\n2,n/a\n2,9\n2,10\n', 'k,v\n3,9\n3,10\n');
    expect(await p.rows(`${write}; SELECT v FROM t ORDER BY k`)).toEqual([['5'], ['10'], ['10']]);
  });

  test('and the odd value is a bad row, with its place', async () => {
    const p = await deliver('csv', latest(), 'k,v\n1,5\n', 'k,v\n2,9\n2,n/a\n');
    expect(await p.failure(latest())).toMatchObject({ cause: 'bad-value', file: { path: 'in/1.csv', line: 3 } });
  });
});

test('a rejected value does not make later dates text', async () => {
  const write = `${append(`mode => 'DROPMALFORMED'`)} WHERE year(v) = 2025`;
  const p = await deliver('csv', write, 'k,v\n1,25/04/2025\n', 'k,v\n2,unknown\n', 'k,v\n3,26/04/2025\n');
  expect(await p.rows(`${write}; SELECT v FROM t ORDER BY k`)).toEqual([['2025-04-25'], ['2025-04-26']]);
});

test('a column that fills one of text does turn into text', async () => {
  const write = `CREATE TABLE IF NOT EXISTS t (k INT, v STRING); ${append()}`;
  const p = await deliver('csv', write, 'k,v\n1,5\n', 'k,v\n2,n/a\n');
  expect(await p.rows(`${write}; SELECT v FROM t ORDER BY k`)).toEqual([['5'], ['n/a']]);
});

test.each([
  ['{"a":1}', '{}', 'v.a'],
  ['{"in":{"a":1}}', '{"in":{}}', 'v.in.a'],
  ['[{"a":1}]', '[{}]', 'v[0].a'],
])('%s keeps its fields after %s', async (full, empty, path) => {
  const write = `INSERT INTO t SELECT k, ${path} AS a FROM ${stream()}`;
  const p = await deliver('json', write, ...[full, empty, full].map((v, k) => `{"k":${k},"v":${v}}`));
  expect(await p.rows(`${write}; SELECT a FROM t ORDER BY k`)).toEqual([['1'], [null], ['1']]);
});

describe('a code is not stored as a number where the type was guessed', () => {
  test.each(['007', '-007', '+4915112345678', '12E3'])('%s', async (code) => {
    const p = await deliver('csv', append(), 'k,v\n1,5\n', `k,v\n2,${code}\n`);
    for (const write of [append(), append(`schemaHints => 'v STRING'`)])
      expect(await p.failure(write)).toMatchObject({ cause: 'bad-value', file: { value: code } });
    expect(await p.counts(append(`schemaHints => 'v BIGINT'`))).toMatchObject({ inserted: 1 });
  });

  test.each([
    ['{"a":1}', '{"a":"00501"}', '*'],
    ['[1]', '["007"]', '*'],
    ['{"a":1}', '{"a":"00501"}', 'v.a'],
  ])('nor in %s, by %s, read as %s', async (first, second, item) => {
    const write = `INSERT INTO t SELECT ${item} FROM ${stream()}`;
    const p = await deliver('json', write, `{"v":${first}}`, `{"v":${second}}`);
    expect(await p.failure(write)).toMatchObject({ cause: 'bad-value' });
  });

  test('but a JSON number is a number', async () => {
    const p = await deliver('json', append(), '{"v":1}', '{"v":12e3}');
    expect(await p.rows(`${append()}; SELECT max(v) FROM t`)).toEqual([['12000']]);
  });

  test('and making the column text, as advised, loads no file twice', async () => {
    const p = await deliver('csv', append(), 'k,v\n1,5\n', 'k,v\n2,007\n');
    await p.run('CREATE OR REPLACE TABLE t AS SELECT k, CAST(v AS STRING) AS v FROM t');
    expect(await p.rows(`${append()}; SELECT v FROM t ORDER BY k`)).toEqual([['5'], ['007']]);
    await p.run('CREATE OR REPLACE TABLE t AS SELECT * FROM t WHERE false');
    expect(await p.counts(append())).toMatchObject({ inserted: 2 });
  });
});

describe('in Parquet', () => {
  async function save(p, name, value) {
    const duck = await DuckDBInstance.create();
    const connection = await duck.connect();
    await connection.run(`COPY (SELECT ${value} AS v) TO '${p.at(`in/${name}.parquet`)}'`);
    connection.closeSync();
    duck.closeSync();
  }

  test('whole numbers widen to hold a fraction', async () => {
    const p = project({ 'in/.keep': '' });
    await save(p, 1, '9007199254740993');
    await p.run(append('mergeSchema => true'));
    await save(p, 2, '2.5::DOUBLE');
    const rows = await p.rows(`${append('mergeSchema => true')}; SELECT v FROM t ORDER BY v`);
    expect(rows).toEqual([['2.5'], ['9007199254740993.0']]);
  });

  test('text and bytes together are bytes', async () => {
    const p = project({ 'in/.keep': '' });
    await save(p, 1, "'a'");
    await save(p, 2, "unhex('ff00')");
    expect(await p.rows(`${append()}; SELECT v FROM t ORDER BY v`)).toEqual([['61'], ['ff00']]);
  });
});

test('dates that read two ways do not pick a winner as text', async () => {
  const { failure, rows } = project({ 'in/a.csv': 'k,v,at\n1,old,12/01/2025 10:00\n1,new,02/03/2026 10:00\n' });
  const latest = (options = '') => `${append(options)} QUALIFY row_number() OVER (PARTITION BY k ORDER BY at DESC) = 1`;
  expect(await failure(latest())).toMatchObject({ cause: 'bad-value', subject: 'at' });
  expect(await rows(`${latest(`dateFormat => 'd/M/yyyy'`)}; SELECT v FROM t`)).toEqual([['new']]);
});
