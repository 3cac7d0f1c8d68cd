import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { withPinned, writeSource } from '../../core/compose/source.ts';
import { dispatch } from '../../core/server/calls/index.ts';
import { serverOptions } from '../../core/server/options.ts';
import { Workspace } from '../../core/server/workspace.ts';
import { pageRows } from '../../renderer/grid/decode.ts';
import { Page } from '../../renderer/grid/page.ts';
import { project } from '../support/project.ts';

function calls(files = {}) {
  const scratch = project(files);
  const workspace = new Workspace(serverOptions(scratch.folder, { folder: scratch.folder }));
  onTestFinished(() => workspace.close());
  const context = { workspace, signal: new AbortController().signal };
  return {
    ...scratch,
    call: (name, input, emit = async () => undefined) => dispatch(name, input, { ...context, emit }),
  };
}

const cell = (text) => ({ id: 'c', cells: [{ id: 'c', kind: 'sql', text }], parameters: {} });
const named = (...names) => ({ view: { names, sort: [], filters: [] }, columns: [...names.keys()] });

/** A Source form as it stands once its rows have been shown. */
async function newSource(call, wanted) {
  const { path, options } = await call('proposeSource', { path: wanted });
  const text = writeSource({ name: 'raw', stream: true, columnTypes: [], path, options });
  let detected;
  const run = { cells: [{ id: 'a', kind: 'sql', text }], parameters: {}, only: ['a'], dryRun: false };
  await call('run', run, async ({ head }) => void (detected ??= head?.detected));
  return { path, options: withPinned(options, detected) };
}

test('a profile is exact for every kind of column, and says whether it saw all rows', async () => {
  const items = {
    n: 'id + 9007199254740000',
    odd: "CASE id WHEN 0 THEN double('NaN') WHEN 1 THEN double('-Infinity') ELSE double(id) END",
    day: "date_add(DATE'2024-01-01', int(id))",
    at: 'timestamp_seconds(id * 60)',
    kind: "CASE WHEN id % 10 = 0 THEN NULL WHEN id % 2 = 0 THEN 'even' ELSE '' END",
    flag: 'id < 1',
    list: 'array(id)',
    nothing: 'NULL',
    bytes: "CAST('ab' AS BINARY)",
    span: 'INTERVAL 1 DAY',
    local: 'CAST(timestamp_seconds(id) AS TIMESTAMP_NTZ)',
  };
  const list = Object.entries(items).map(([name, value]) => `${value} AS ${name}`);
  const query = {
    ...cell(`SELECT ${list.join(', ')}, id AS n FROM range(1000)`),
    ...named(...Object.keys(items), 'n'),
  };
  const { call } = calls();
  const { rows, whole, columns } = await call('profileColumns', query);
  const [n, odd, day, at, kind, flag, nested, nothing, bytes] = columns;
  expect({ rows, whole }).toEqual({ rows: 1000, whole: true });
  expect(n).toMatchObject({ nulls: 0, distinct: 1000, min: '9007199254740000', max: '9007199254740999' });
  expect(odd.histogram.reduce((sum, count) => sum + count)).toBe(998);
  expect(day).toMatchObject({ min: '2024-01-01', histogram: Array.from({ length: 20 }, () => 50) });
  expect(at.histogram).toEqual(day.histogram);
  expect(kind).toMatchObject({
    nulls: 100,
    distinct: 2,
    top: [
      { value: '', count: 500 },
      { value: 'even', count: 400 },
    ],
  });
  expect(flag.top[0]).toEqual({ value: 'false', count: 999 });
  expect([nested.nulls, nothing.nulls, bytes.top[0].value]).toEqual([0, 1000, '6162']);
  expect(columns.at(-1)).toMatchObject({ max: '999', mean: 499.5 });
  expect(await call('profileColumns', { ...query, head: 10 })).toMatchObject({ rows: 10, whole: false });
  expect(await call('profileColumns', { ...cell('SELECT 1 AS a WHERE false'), ...named('a') })).toMatchObject({
    rows: 0,
  });
});

test('keys are counted alone and together', async () => {
  const rows = cell('SELECT * FROM VALUES (1, 1), (1, 2), (2, NULL) AS t(a, b)');
  expect(await calls().call('countKeys', { ...rows, sets: [['a'], ['a', 'b']] })).toEqual({
    rows: 3,
    counts: [
      { columns: ['a'], distinct: 2, nulls: 0 },
      { columns: ['a', 'b'], distinct: 2, nulls: 1 },
    ],
  });
});

test('a proposed source pins what was detected, and raw lines are unpacked and decoded', async () => {
  const text = 'name;city\nRené;Besançon\nZoë;Orléans\n';
  const { call, at } = calls({ 'in/a.csv.gz': gzipSync(Buffer.from(text, 'latin1')), 'in/notes.md': 'Hello' });
  const { path, options } = await newSource(call, at('in'));
  expect({ path, ...options }).toMatchObject({ path: 'in', pathGlobFilter: '*.csv.gz', format: 'csv', sep: ';' });
  const head = await call('fileHead', { path: 'in/a.csv.gz', options });
  expect(head.lines).toEqual(text.trim().split('\n'));
  expect(head.rows[0]).toEqual(['René', 'Besançon']);
});

async function deliveries(first, later) {
  const scratch = calls({ 'in/1.csv': first });
  const proposed = await newSource(scratch.call, 'in');
  const source = writeSource({ name: 'raw', stream: true, columnTypes: [], ...proposed });
  const load = `${source} INSERT WITH SCHEMA EVOLUTION INTO t BY NAME SELECT * FROM raw`;
  await scratch.run(load);
  scratch.write({ 'in/2.csv': later });
  return { ...scratch, load };
}

test.each([
  ['no title rows', 'Report\n\nid,v\n1,a\n'],
  ['another encoding', Buffer.from('id,v\n1,Besançon René Orléans\n', 'latin1')],
])('what a new source pins does not garble a later file with %s', async (_, first) => {
  const { run, rows, load } = await deliveries(first, 'id,v\n2,é\n3,c\n4,d\n');
  await run(load);
  expect((await rows('SELECT v FROM t WHERE id IS DISTINCT FROM 1 ORDER BY id')).flat()).toEqual(['é', 'c', 'd']);
});

test('a later file with another separator than the pinned one is refused, and not loaded as one new column', async () => {
  const { failure, rows, load } = await deliveries('id,v\n1,a\n', 'id;v\n2;b\n3;c\n');
  expect((await failure(load)).summary).toBe('in/2.csv has ";" between its fields, not ",".');
  expect(await rows('SELECT * FROM t')).toEqual([['1', 'a']]);
});

test('dropped files are found where they are or copied, and never written over others', async () => {
  const { call, write, at, folder } = calls();
  write({ 'in/a.csv': 'abc' }, 1000);
  const a = { within: ['a.csv'], size: 3, modified: 1e6 };
  const b = { within: ['sub', 'b.csv'], size: 4, modified: 2e6 };
  expect(await call('placeDrop', { name: 'in', files: [a, b] })).toEqual({ name: 'in', missing: [false, true] });
  expect(await call('placeDrop', { name: 'in', files: [{ ...a, size: 4 }] })).toEqual({
    name: 'in_2',
    missing: [true],
  });
  const itself = { name: path.basename(folder), files: [{ ...a, within: ['in', 'a.csv'] }] };
  expect(await call('placeDrop', itself)).toEqual({ name: '.', missing: [false] });

  await call('receiveDrop', { ...b, name: 'in', offset: 0, base64: btoa('12') });
  expect(fs.existsSync(at('in/sub/b.csv'))).toBe(false);
  await call('receiveDrop', { ...b, name: 'in', offset: 2, base64: btoa('34') });
  expect([fs.readFileSync(at('in/sub/b.csv'), 'utf8'), fs.statSync(at('in/sub/b.csv')).mtimeMs]).toEqual(['1234', 2e6]);
  await expect(call('receiveDrop', { ...a, name: 'in', offset: 0, base64: btoa('xyz') })).rejects.toThrow('already');
  await expect(call('placeDrop', { name: '..', files: [a] })).rejects.toThrow('does not accept');
  expect(fs.readFileSync(at('in/a.csv'), 'utf8')).toBe('abc');
});

test.each([
  [
    'duckdb',
    `SELECT 9007199254740993 AS a, 'x' AS a, NULL AS "b.c", 1.10 AS d, INTERVAL 2 DAY AS i, uuid '00000000-0000-0000-0000-000000000001' AS u,
      [{'k': 1}] AS l, MAP {1: 'one'} AS m, '{"j": 1}'::JSON AS j, 'ab'::BLOB AS b, 'nan'::DOUBLE AS n, 170141183460469231731687303715884105::HUGEINT AS h,
      TIMESTAMP '2024-01-02 03:04:05.000006' AS t`,
  ],
  ['sql', 'DESCRIBE QUERY SELECT 1 AS a'],
  [
    'sql',
    "SELECT NULL AS v, INTERVAL 14 MONTH AS y, INTERVAL 3 HOUR AS h, TIMESTAMP_NTZ'2024-01-02 03:04:05' AS t, array() AS e, 1 AS ``",
  ],
])('kept rows are exact: %s %#', async (kind, text) => {
  const { call } = calls();
  async function result(name, input) {
    const [page, events] = [new Page(), []];
    await call(name, input, async (event, bytes) => {
      events.push(event);
      page.take(event, bytes);
    });
    const rows = pageRows(page, 0, 10).map((row) => page.columns.map((_, at) => row(at)));
    return { shown: { columns: page.columns, rows }, kept: events.at(-1).kept };
  }
  const run = { cells: [{ id: 'c', kind, text }], parameters: {}, only: ['c'], dryRun: false };
  const { shown, kept } = await result('run', run);
  const query = { ...cell(''), cells: [], kept, ...named(...shown.columns.map(({ name }) => name)) };
  expect((await result('readPage', { ...query, offset: 0, limit: 10 })).shown).toEqual(shown);
  expect(await call('profileColumns', query)).toMatchObject({ rows: 1 });

  await result('run', run);
  await expect(call('countRows', query)).rejects.toThrow('no longer holds');
});
