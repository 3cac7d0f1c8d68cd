/** Later deliveries that differ from the first. */
import fs from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.ts';

const stream = (options = '') => `STREAM read_files('in'${options && `, ${options}`})`;
const APPEND = `INSERT INTO t SELECT * FROM ${stream()}`;

describe('a computed column whose type came from the first delivery', () => {
  const deliver = async (write) => {
    const p = project({ 'in/1.csv': 'id,qty,price,at\n1,2,10,2025-03-01\n' });
    await p.run(`CREATE TABLE t; ${write}`);
    p.write({ 'in/2.csv': 'id,qty,price,at\n1,1,19.99,2025-03-02 10:00:00\n' });
    return p;
  };

  test.each(['qty * price', 'coalesce(price, 0)', 'coalesce(at, at)'])(
    'is not rounded to fit it: %s',
    async (value) => {
      const write = `INSERT INTO t SELECT id, ${value} AS v FROM ${stream()}`;
      const p = await deliver(write);
      expect(await p.failure(write)).toMatchObject({ cause: 'bad-value', said: expect.stringContaining('column v') });
      expect(await p.rows('SELECT count(*) FROM t')).toEqual([['1']]);
    },
  );

  test('widens under schema evolution', async () => {
    const write = `INSERT INTO t SELECT qty * price AS v, coalesce(at, at) AS day FROM ${stream('mergeSchema => true')}`;
    const p = await deliver(write);
    expect(await p.rows(`${write}; SELECT * FROM t ORDER BY day`)).toEqual([
      ['20.00', '2025-03-01 00:00:00.000000'],
      ['19.99', '2025-03-02 10:00:00.000000'],
    ]);
  });

  test('is not rounded by an assignment of a MERGE', async () => {
    const p = await deliver(`INSERT INTO t SELECT id, qty * price AS v FROM ${stream()}`);
    const merge = `INTO t USING (SELECT * FROM ${stream()}) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = t.v + s.price`;
    expect(await p.failure(`MERGE ${merge}`)).toMatchObject({ cause: 'bad-value' });
    expect(await p.rows(`MERGE WITH SCHEMA EVOLUTION ${merge}; SELECT v FROM t`)).toEqual([['39.99']]);
  });

  test('is not rounded on the way from one table to the next', async () => {
    const jobs = `INSERT INTO t SELECT * FROM ${stream('mergeSchema => true')};
      CREATE JOB j AS INSERT INTO next MAP_COLUMNS_BY_NAME SELECT price FROM t WHERE time_filter()`;
    expect(await (await deliver(jobs)).failure(jobs)).toMatchObject({ cause: 'bad-value' });
  });

  test('unlike one that was declared, which takes values as Spark does', async () => {
    const { rows } = project();
    const declared = 'CREATE TABLE a (v INT); CREATE TABLE b AS SELECT 1 AS v';
    const inserts = 'INSERT INTO a SELECT 2.5; INSERT INTO b SELECT 2.5';
    expect(await rows(`${declared}; ${inserts}; SELECT (SELECT v FROM a), max(v) FROM b`)).toEqual([['2', '2']]);
  });
});

test.each([
  ['{"zip":"a"}', '{"zip":"b","city":"x"}', { zip: 'a', city: null }, { zip: 'b', city: 'x' }],
  ['{"a":1,"b":2}', '{"c":3,"b":2}', { a: '1', b: '2', c: null }, { a: null, b: '2', c: '3' }],
  ['[{"n":1}]', '[{"m":{"k":true},"n":2.5}]', [{ n: '1.0', m: null }], [{ n: '2.5', m: { k: true } }]],
  ['{"in":{"a":1}}', '{"in":{"b":2}}', { in: { a: '1', b: null } }, { in: { a: null, b: '2' } }],
])('a MERGE with schema evolution lets %s grow to hold %s', async (first, second, kept, added) => {
  const merge = `MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT * FROM ${stream()}) s ON t.id = s.id
    WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`;
  const p = project({ 'in/1.json': `{"id":1,"v":${first}}\n{"id":2,"v":${first}}\n{"id":3}` });
  await p.run(`CREATE TABLE t; ${merge}`);
  p.write({ 'in/2.json': `{"id":2,"v":${second}}\n{"id":3}` });
  expect(await p.counts(merge, { dryRun: true })).toMatchObject({ updated: 1, unchanged: 1 });
  expect(await p.rows(`${merge}; SELECT v FROM t ORDER BY id`)).toEqual([[kept], [added], [null]]);
});

describe('a file that lacks a column', () => {
  const paid = (status = 'status', options = '') =>
    `INSERT INTO t SELECT id, amount FROM ${stream(options)} WHERE ${status} = 'paid'`;
  const deliver = async (second) => {
    const p = project({ 'in/1.csv': 'id,amount,status\n1,10,paid\n' });
    await p.run(paid());
    p.write({ 'in/2.csv': second });
    return p;
  };

  test('stops the load when it has another in its place', async () => {
    const p = await deliver('id,amount,state\n2,20,paid\n');
    expect(await p.failure(paid())).toMatchObject({
      cause: 'column-mismatch',
      file: { path: 'in/2.csv' },
      said: expect.stringContaining('coalesce(status, state)'),
    });
    expect(await p.counts(paid('coalesce(status, state)'))).toMatchObject({ inserted: 1 });
  });

  test('loads under mergeSchema all the same', async () => {
    const p = await deliver('id,other,status\n2,20,paid\n');
    expect(await p.rows(`${paid('status', 'mergeSchema => true')}; SELECT amount FROM t WHERE id = 2`)).toEqual([
      [null],
    ]);
  });

  test('is named when the column is simply gone', async () => {
    const p = await deliver('id,status\n2,paid\n');
    expect((await p.run(paid())).notes).toEqual(['Missing from in/2.csv, and so read as NULL: amount.']);
  });

  test('is nothing unusual in JSON', async () => {
    const p = project({ 'in/1.json': '{"id":1,"amount":1,"status":"paid"}' });
    await p.run(paid());
    p.write({ 'in/2.json': '{"id":2,"other":1,"status":"paid"}' });
    expect(await p.run(paid())).toMatchObject({ notes: [], load: { counts: { inserted: 1 } } });
  });
});

describe('the same text, packed', () => {
  const TEXT = 'id,a\n1,10\n';
  const states = async (p) =>
    Object.fromEntries((await p.run(APPEND)).load.files.map((f) => [f.path, `${f.state} ${f.action}`]));

  test('is the loaded file, moved, when it took its place and time', async () => {
    const p = project();
    p.write({ 'in/1.csv': TEXT }, 1000);
    await p.run(APPEND);
    fs.rmSync(p.at('in/1.csv'));
    p.write({ 'in/old/1.csv.1.gz': gzipSync(TEXT) }, 1000);
    expect(await states(p)).toEqual({ 'in/old/1.csv.1.gz': 'moved skip' });
    expect(await states(p)).toEqual({ 'in/old/1.csv.1.gz': 'loaded skip' });
  });

  test.each([
    ['a.csv', 'b.csv.gz', TEXT, gzipSync(TEXT)],
    ['a.csv.gz', 'b.csv', gzipSync(TEXT), TEXT],
    ['a.csv.gz', 'b.csv.gz', gzipSync(TEXT), gzipSync(TEXT, { level: 0 })],
  ])('is a copy: %s and then, or with it, %s', async (first, second, one, other) => {
    for (const together of [true, false]) {
      const p = project();
      p.write({ [`in/${first}`]: one }, 1000);
      if (!together) await p.run(APPEND);
      p.write({ [`in/${second}`]: other }, 2000);
      for (const _ of [1, 2]) expect(await states(p)).toMatchObject({ [`in/${second}`]: 'copy hold' });
      expect(await p.rows('SELECT count(*) FROM t')).toEqual([['1']]);
    }
  });

  test('is held when a loaded file was unpacked in place', async () => {
    const p = project();
    p.write({ 'in/1.csv.gz': gzipSync(TEXT) }, 1000);
    await p.run(APPEND);
    p.write({ 'in/1.csv': gunzipSync(fs.readFileSync(p.at('in/1.csv.gz'))) }, 1000);
    fs.rmSync(p.at('in/1.csv.gz'));
    expect(await states(p)).toEqual({ 'in/1.csv': 'copy hold' });
  });

  test('is not other text of the same length', async () => {
    const p = project({ 'in/1.csv': TEXT });
    await p.run(APPEND);
    p.write({ 'in/1.csv.gz': gzipSync('id,a\n2,10\n'), 'in/3.csv.gz': gzipSync('id,a\n3,10\n') });
    expect(await p.counts(APPEND)).toMatchObject({ inserted: 2, heldFiles: 0 });
  });
});

test('an upload under way is left for later, unless its ending is asked for', async () => {
  const p = project({ 'in/0.csv': 'id,a\n0,0\n', 'in/1.csv.filepart': 'id,a\n1,10\n2,2' });
  expect((await p.run(APPEND)).notes.join()).toContain('left for a later run: in/1.csv.filepart');
  expect(await p.counts(`INSERT INTO u SELECT * FROM ${stream(`pathGlobFilter => '*.filepart'`)}`)).toMatchObject({
    inserted: 2,
  });
  fs.rmSync(p.at('in/1.csv.filepart'));
  p.write({ 'in/1.csv': 'id,a\n1,10\n2,20\n' });
  expect(await p.rows(`${APPEND}; SELECT count(*), sum(a) FROM t`)).toEqual([['3', '30']]);
});

test('a newer snapshot whose name sorts earlier is named', async () => {
  const write = `INSERT OVERWRITE t SELECT * FROM ${stream(`latestFile => 'name'`)}`;
  const p = project();
  p.write({ 'in/30-03-2025.csv': 'n\n1\n' }, 1000);
  p.write({ 'in/31-03-2025.csv': 'n\n2\n' }, 2000);
  expect((await p.run(write)).notes.join()).not.toContain('Newer');
  p.write({ 'in/01-04-2025.csv': 'n\n3\n' }, 3000);
  expect((await p.run(write)).notes).toEqual([expect.stringMatching(/^Newer.*in\/01-04-2025\.csv\. /)]);
});

test('undoing a load names the tables that jobs have copied its rows to', async () => {
  const p = project({ 'in/1.csv': 'id\n1\n' });
  const load = `INSERT INTO t SELECT * FROM ${stream('lineage => true')}`;
  await p.run(`${load}; CREATE JOB j AS INSERT INTO next MAP_COLUMNS_BY_NAME SELECT id FROM t WHERE time_filter()`);
  p.write({ 'in/2.csv': 'id\n2\n' });
  await p.run(load);
  expect((await p.session.log.undo('t')).message).not.toContain('gone on');
  expect((await p.session.log.undo('t')).message).toContain('main.default.next (job j)');
});
