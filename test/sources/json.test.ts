import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { splitRecords } from '../../core/sources/json/records.ts';
import { project } from '../support/project.ts';
import { typedRow } from './format-support.ts';

const ALL = `SELECT * FROM read_files('in')`;
const COPY = (options = '') => `COPY INTO t FROM 'in' FILEFORMAT = JSON ${options}`;
/** Enough to put what follows beyond the head. */
const many = (record: string) => `${record}\n`.repeat(12_000);
const read = (text: string | Buffer, options = '') =>
  project({ 'in/a.json': text }).run(`SELECT * FROM read_files('in'${options})`);

describe('layouts', () => {
  test.each(
    Object.entries({
      lines: '{"k":1}\n\n  {"k":2}',
      'CRLF and a byte-order mark': '\ufeff{"k":1}\r\n{"k":2}\r\n',
      CR: '{"k":1}\r{"k":2}\r',
      array: '\n[\n  {"k": 1},\n  {"k": 2}\n]\n',
      'an array a line': '[{"k":1}]\n[{"k":2}]\n',
      pretty: '{\n  "k": 1\n}\n{\n  "k": 2\n}',
      'run together': '{"k":1}{"k":2}',
      'UTF-16': Buffer.from('\ufeff[{"k":1},{"k":2}]', 'utf16le'),
      gzip: gzipSync('{"k":1}\n{"k":2}\n'),
    }),
  )('%s', async (_, text) => {
    expect((await read(text)).rows).toEqual([['1'], ['2']]);
  });

  test('empty files add nothing', async () => {
    const { rows } = project({ 'in/a.json': '', 'in/b.json': '[ ]\n', 'in/c.json': '{"k":1}' });
    expect(await rows(ALL)).toEqual([['1']]);
  });

  test.each([
    '[{"k":1},{"k":2},',
    '[{"k":1},{"k":2}',
    '[{"k":1},{"k":[2]',
    '{\n"k":1}\n{\n"k":',
    `[${many('{"k":1},')}`,
  ])('cut file %# fails in any mode', async (text) => {
    const { failure } = project({ 'in/a.json': text });
    const error = await failure(`CREATE TABLE t AS SELECT * FROM read_files('in', mode => 'DROPMALFORMED')`);
    expect(error).toMatchObject({ cause: 'malformed-file', file: { path: 'in/a.json' } });
  });

  test('records split the same wherever chunks end', () => {
    const records = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })), { maxLength: 4 });
    const property = fc.property(records, fc.integer({ min: 1, max: 9 }), fc.boolean(), (values, size, asArray) => {
      const bytes = Buffer.from(
        asArray ? JSON.stringify(values, null, 1) : values.map((value) => JSON.stringify(value)).join('\r\n'),
      );
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
        bytes.subarray(index * size, (index + 1) * size),
      );
      const split = [...splitRecords(chunks, asArray ? 'array' : 'newline_delimited', undefined!)];
      expect(split.map((record) => JSON.parse(Buffer.from(record.bytes, 'latin1').toString()))).toEqual(
        JSON.parse(JSON.stringify(values)),
      );
      for (const { line, start } of split) expect(line).toBe(bytes.toString('latin1', 0, start).split('\n').length);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('values', () => {
  test('keep every digit, and text stays text', async () => {
    const row = typedRow(
      await read(String.raw`{"id":123456789012345678901234567,"total":1234567890123456.78,"rate":0.12345678901234567890123,"cents":0.00,"tiny":0.0000001,
        "code":"12","note":"1.50, \"é\" \u00e9","empty":"","day":"2025-03-01","on":true,"deep":{"list":[1.10,null,12345678901234567.25]},"v1.0 a/b~":1}`),
    );
    expect(Object.values(row).map(([, value]) => value)).toEqual([
      '123456789012345678901234567',
      '1234567890123456.78',
      '0.12345678901234567890123',
      '0.00',
      '0.0000001',
      '12',
      '1.50, "é" é',
      '',
      '2025-03-01',
      true,
      { list: ['1.10', null, '12345678901234567.25'] },
      '1',
    ]);
    expect([row.code![0], row.day![0], row.on![0]]).toEqual(['string', 'date', 'boolean']);
  });

  test('a number with an exponent keeps every digit', async () => {
    const long = '1.2345678901234567890123e-5';
    const { rows } = await read(`{"a":1E5,"b":${long},"c":[ -1.50E+3, "x"],"d":"\\u00e9:1e-5"}\n{"a":2.5e-1}`);
    expect([Number(rows[0]![0]), rows[1]![0]]).toEqual([100_000, '0.25']);
    expect(rows[0]!.slice(1)).toEqual([long, ['-1.50E+3', 'x'], 'é:1e-5']);
    const { rows: load } = project({ 'in/a.json': '{"a":1.00000000000000001e2}' });
    expect(await load(`CREATE TABLE t (a DECIMAL(20, 15)); INSERT INTO t ${ALL}; TABLE t`)).toEqual([
      ['100.000000000000001'],
    ]);
  });

  test.each([
    ['"x"', '1.50E-3', '1.50E-3'],
    ['"x"', '15e2', '15e2'],
    ['"x"', '1e-400', '1e-400'],
    ['"x"', '[12345678901234567890e1]', '[12345678901234567890e1]'],
    ['"x"', '"v1.5e3 :2e4"', 'v1.5e3 :2e4'],
    ['true', '1E2', '1E2'],
    ['7', '12345678901234567891e-1', '12345678901234567891e-1'],
    ['0.5', '100000000000000000001e-20', '100000000000000000001e-20'],
    ['{"b":"x"}', '{"b":15e-1}', '{"b":15e-1}'],
  ])('after many of %s, the exponent in %s keeps its digits too', async (usual, late, expected) => {
    const { rows } = project({ 'in/a.json': `${`{"k":0,"a":${usual}}\n`.repeat(9000)}{"k":1,"a":${late}}` });
    expect(await rows(`SELECT a FROM read_files('in', schemaHints => 'a STRING') WHERE k = 1`)).toEqual([[expected]]);
  });

  test('a hint can name a field, and the others are still inferred', async () => {
    const early = '{"s":{"raw":{"x":1.50},"n":1},"l":[{"q":"7"}]}\n';
    const { rows } = project({ 'in/a.json': `${early.repeat(3000)}{"s":{"raw":[],"n":2.5,"late":true}}` });
    const hinted = "read_files('in', schemaHints => 's.raw STRING, l.element.q INT')";
    expect(await rows(`SELECT DISTINCT s.*, l[0].q + 1 FROM ${hinted} ORDER BY n`)).toEqual([
      ['{"x":1.50}', '1.0', null, '8'],
      ['[]', '2.5', true, null],
    ]);
  });

  test('mixed kinds become text', async () => {
    expect((await read('{"v":1.10}\n{"v":"a"}\n{"v":{"x":[1.50]}}\n{"v":null}\n{"v":true}')).rows).toEqual([
      ['1.10'],
      ['a'],
      ['{"x":[1.50]}'],
      [null],
      ['true'],
    ]);
  });

  test('an empty string is not taken for NULL among dates or numbers', async () => {
    expect((await read('{"d":"2025-03-01","n":1}\n{"d":"","n":""}')).rows).toEqual([
      ['2025-03-01', '1'],
      ['', ''],
    ]);
  });

  test('keys pair whatever their letter case', async () => {
    expect((await read('{"id":1,"who":{"name":"a"}}\n{"ID":2,"Who":{"NAME":"b"}}')).rows).toEqual([
      ['1', { name: 'a' }],
      ['2', { name: 'b' }],
    ]);
  });

  test('an object that no struct can hold stays JSON', async () => {
    expect((await read('{"a":{},"b":{"x":1,"X":2},"c":{"":1}}')).rows).toEqual([['{}', '{"x":1,"X":2}', '{"":1}']]);
  });

  test('schemaHints choose text, a map or a number', async () => {
    const { rows } = await read(
      '{"a":{"x": 1.10},"b":{"p":1,"q":null},"c":"7"}',
      `, schemaHints => 'a STRING, b MAP<STRING, INT>, c INT'`,
    );
    expect(rows).toEqual([['{"x":1.10}', { p: '1', q: null }, '7']]);
  });

  test('decimalSeparator bears on strings only', async () => {
    expect(
      (await read('{"v":1.234}\n{"v":"1.234,5"}', `, schema => 'v DECIMAL(9,3)', decimalSeparator => ','`)).rows,
    ).toEqual([['1.234'], ['1234.500']]);
  });
});

describe('what the head did not show', () => {
  test.each([
    ['a key', '{"k":1}', '{"k":2,"late":"x"}', ['2', 'x']],
    ['a spelling', '{"k":1}', '{"K":2}', ['2']],
    [
      'a nested key',
      '{"k":1,"a":[{"x":1}]}',
      '{"k":2,"a":[{"x":1},{"y":{"z":true}}]}',
      [
        '2',
        [
          { x: '1', y: null },
          { x: null, y: { z: true } },
        ],
      ],
    ],
    ['a fraction', '{"k":1,"a":{"x":1}}', '{"k":2,"a":{"x":1.5}}', ['2', { x: '1.5' }]],
    ['a number in quotes', '{"k":1,"v":1}', '{"k":2,"v":"007"}', ['2', '007']],
    ['a first value', '{"k":1,"v":null,"w":[]}', '{"k":2,"v":{"x":1},"w":["a"]}', ['2', { x: '1' }, ['a']]],
    ['another kind', '{"k":1,"v":{"x":1}}', '{"k":2,"v":[1]}', ['2', '[1]']],
    ['a long record', '{"k":1,"v":""}', `{"k":2,"v":"${'x'.repeat(5e6)}"}`, ['2', 'x'.repeat(5e6)]],
  ])('%s', async (_, usual, late, expected) => {
    const { rows } = project({ 'in/a.json': many(usual) + late });
    expect(await rows(`CREATE TABLE t AS ${ALL}; SELECT * FROM t WHERE k = 2`)).toEqual([expected]);
  });

  test('a key in the last of many files', async () => {
    const files = Array.from({ length: 40 }, (_, index) => [
      `in/${index + 10}.json`,
      '{"k":1}\n'.repeat(400) + (index === 39 ? '{"late":2}' : ''),
    ]);
    expect(
      await project(Object.fromEntries(files)).rows(`CREATE TABLE t AS ${ALL}; SELECT count(*), sum(late) FROM t`),
    ).toEqual([['16001', '2']]);
  });
});

test('every record of a long file is counted, and no blank line', async () => {
  const { rows } = project({ 'in/a.json': `\ufeff\n${many('{"k":1,"v":"some words"}\r\n \r')}{"k":2}` });
  expect(await rows(`CREATE TABLE t (k INT, v STRING); ${COPY()}; SELECT rows_read FROM loadbook.loads`)).toEqual([
    ['12001'],
  ]);
});

describe('bad rows', () => {
  const files = {
    'in/a.json': Buffer.from('{"k":1}\n\n{"k":2\n{"k":"x"}\n5\n{"k":1,"k":2}\n{"k":"\xff"}\n{"k":3}\n', 'latin1'),
  };
  const UTF8 = `'encoding' = 'UTF-8'`;

  test('the first stops the load, on its own line', async () => {
    const error = await project(files).failure(`CREATE TABLE t (k INT); ${COPY(`FORMAT_OPTIONS (${UTF8})`)}`);
    expect(error).toMatchObject({ cause: 'malformed-file', file: { path: 'in/a.json', line: 3 } });
  });

  test('are set aside with their lines', async () => {
    const { counts, rows } = project(files);
    expect(
      await counts(`CREATE TABLE t (k INT); ${COPY(`FORMAT_OPTIONS (${UTF8}, 'mode' = 'DROPMALFORMED')`)}`),
    ).toMatchObject({ inserted: 2, rejected: 5 });
    expect(await rows('SELECT line, raw FROM loadbook.rejected_rows WHERE line < 6 ORDER BY line')).toEqual([
      ['3', '{"k":2'],
      ['4', '{"k":"x"}'],
      ['5', '5'],
    ]);
  });

  test('are rescued', async () => {
    const { rows } = await read('{"k":1}\n{"k":"x"}\n{"k":', `, schema => 'k INT', mode => 'PERMISSIVE'`);
    expect(rows).toEqual([
      ['1', null],
      [null, expect.stringContaining('"k":"x"')],
      [null, expect.stringContaining('{\\"k\\":')],
    ]);
  });

  test('a value in an array file is located', async () => {
    const { failure } = project({ 'in/a.json': '[\n {"a": {"x": 1}},\n {"a": {"x": 1.5}}\n]' });
    expect(await failure(`CREATE TABLE t (a STRUCT<x: INT>); ${COPY()}`)).toMatchObject({
      file: { line: 3, column: 'a' },
    });
  });

  test("a key that the table's struct lacks is not dropped", async () => {
    const { failure, rows } = project({ 'in/a.json': '{"a":{"x":1,"y":2}}' });
    expect((await failure(`CREATE TABLE t (a STRUCT<x: INT>); ${COPY()}`)).said).toContain('mergeSchema');
    expect(await rows(`${COPY(`COPY_OPTIONS ('mergeSchema' = 'true')`)}; SELECT a FROM t`)).toEqual([
      [{ x: '1', y: '2' }],
    ]);
  });

  test('a file with no object at all is not taken for empty', async () => {
    expect((await project({ 'in/a.json': 'k,v\n1,2\n' }).failure(ALL)).cause).toBe('malformed-file');
  });
});

test('a grown file gives its added records, under their own line numbers', async () => {
  const { run, write, failure, rows } = project({ 'in/a.json': '{"k":1,"v":"é"}\r\n' });
  await run(`CREATE TABLE t (k INT, v STRING); ${COPY()}`);
  write({ 'in/a.json': '{"k":1,"v":"é"}\r\n{"k":"x"}\r\n' });
  expect((await failure(COPY())).file).toMatchObject({ line: 2 });
  write({ 'in/a.json': '{"k":1,"v":"é"}\r\n{"k":2}\r\n' });
  expect(await rows(`${COPY()}; SELECT k FROM t ORDER BY k`)).toEqual([['1'], ['2']]);
});
