import { describe, expect, test } from 'vitest';
import { many, read, refusal, type Asked } from './scanning.ts';

const column = (values: string[]): string => `v\n${values.map((value) => `"${value}"\n`).join('')}`;
const valuesOf = async (values: string[], asked?: Asked) => {
  const { types, rows } = await read(column(values), { header: true, ...asked });
  return [types[0], ...rows.flat()];
};

describe('inference', () => {
  test.each([
    [['1', '-20', ' 3 '], 'bigint', '1', '-20', '3'],
    [['1', ''], 'bigint', '1', null],
    [['9223372036854775807', '-9223372036854775808'], 'bigint', '9223372036854775807', '-9223372036854775808'],
    [['9223372036854775808'], 'decimal(38,0)', '9223372036854775808'],
    [['1.5', '2.25', '.5'], 'decimal(18,2)', '1.50', '2.25', '0.50'],
    [['1234567890123456.78'], 'decimal(38,2)', '1234567890123456.78'],
    [['0.30000000000000004', '0.5'], 'double', '0.30000000000000004', '0.5'],
    [['1e-05', '2.5', 'NaN', '-Infinity'], 'double', '1e-05', '2.5', 'nan', '-inf'],
    [['1,234.50', '7'], 'decimal(18,2)', '1234.50', '7.00'],
    [['1.234,50', '7,25', '1.000'], 'decimal(18,2)', '1234.50', '7.25', '1000.00'],
    [['1 234,5', '1\u202f000,0'], 'decimal(18,1)', '1234.5', '1000.0'],
    [["1'234.5", '(2.5)', '3.5-', '\u22121.0'], 'decimal(18,1)', '1234.5', '-2.5', '-3.5', '-1.0'],
    [['1,23,456.5'], 'decimal(18,1)', '123456.5'],
    [['1,234,567', '1,000'], 'bigint', '1234567', '1000'],
    [['TRUE', 'false'], 'boolean', 'true', 'false'],
    [['2024-02-29', '2024/3/5', '5 Mar 2024', 'March 5, 2024'], 'date', '2024-02-29', ...Array(3).fill('2024-03-05')],
    [['25.03.2025', '02.03.2025'], 'date', '2025-03-25', '2025-03-02'],
    [['3/25/2025 1:05 PM', '3/2/2025'], 'timestamp', '2025-03-25 13:05:00', '2025-03-02 00:00:00'],
    [['2025-01-02T03:04:05.123456+02:00'], 'timestamp', '2025-01-02 01:04:05.123456'],
    [
      ['2025-01-02 03:04:05.1234560', '2025-01-02T03:04Z'],
      'timestamp',
      '2025-01-02 03:04:05.123456',
      '2025-01-02 03:04:00',
    ],
    [
      ['2025-01-02 03:04:05.5 +0100', '2025-01-02 03:04:05 UTC'],
      'timestamp',
      '2025-01-02 02:04:05.5',
      '2025-01-02 03:04:05',
    ],
    [['Tue, 05 Mar 2024 10:00:00 GMT'], 'timestamp', '2024-03-05 10:00:00'],
  ])('%j is %s', async (values, ...expected) => {
    expect(await valuesOf(values)).toEqual(expected);
  });

  test.each([
    ['007', '1'],
    ['12E3'],
    ['0x1F'],
    ['1_000'],
    ['+4915112345678'],
    ['555 123 456'],
    ['192.168.100.200'],
    ['1'.repeat(39)],
    ['NO', 'T'],
    ['NaN'],
    [''],
    ['$5'],
    ['1,234'],
    ['1.5', '2,5'],
    ['03/04/2025'],
    ['25/03/2025', '03/25/2025', '03/04/2025'],
    ['25/03/25'],
    ['2023-02-29'],
    ['0000-00-00'],
    ['2025-01-02 03:04:05.123456789'],
    ['1.0000000000000000001e-5'],
  ])('%j stays text', async (...values) => {
    expect(await valuesOf(values)).toEqual(['string', ...values]);
  });

  test.each([
    ['4', '2.6', 'decimal(18,1)', '2.6'],
    ['4', '0045', 'string', '0045'],
    ['4', '12E2', 'string', '12E2'],
    ['4', '99999999999999999999', 'decimal(38,0)', '99999999999999999999'],
    ['1.5', '1.500', 'decimal(18,3)', '1.500'],
    ['1.5', '1e-7', 'double', '1e-07'],
    ['', '7', 'bigint', '7'],
    ['""', '7', 'bigint', '7'],
    ['true', 'yes', 'string', 'yes'],
    ['2024-01-02', '2024-01-02 10:11:12', 'timestamp', '2024-01-02 10:11:12'],
    ['2024-01-02', 'infinity', 'string', 'infinity'],
    ['2024-01-02 10:11:12', '2024-01-02 10:11:12+02', 'timestamp', '2024-01-02 08:11:12'],
    ['01/02/2024', '13/02/2024', 'date', '2024-02-13'],
  ])('after many of %j, a late %j makes %s', async (usual, late, type, value) => {
    const { types, rows } = await read(`k,v\n${many(`1,${usual}\n`)}1,${late}\n`);
    expect([types[1], rows.at(-1)![1]]).toEqual([type, value]);
  });

  test('one retry settles every column', async () => {
    const filler = many('1,1,1\n');
    const { types, attempts } = await read(`a,b,c\n${filler}x,1,1\n${filler}1,1.5,1\n${filler}1,1.25,007\n`);
    expect([types, attempts]).toEqual([['string', 'decimal(18,2)', 'string'], 2]);
  });

  test('a column shows how its neighbours are spelled', async () => {
    expect((await read('a;b;c;d\n1,5;1.234;25/03/2025;03/04/2025\n')).rows).toEqual([
      ['1.5', '1234', '2025-03-25', '2025-04-03'],
    ]);
    const { types, notes } = await read('a;b\n1;1.234\n');
    expect(types).toEqual(['bigint', 'string']);
    expect(notes.join()).toContain('decimalSeparator');
  });

  test('options decide what the values leave open', async () => {
    expect(await valuesOf(['1,234'], { decimalSeparator: ',' })).toEqual(['decimal(18,3)', '1.234']);
    expect(await valuesOf(['1,234'], { decimalSeparator: '.' })).toEqual(['bigint', '1234']);
    expect(await valuesOf(['03/04/25'], { dateFormat: 'dd/MM/yy' })).toEqual(['date', '2025-04-03']);
    expect(await valuesOf(['20250403'], { dateFormat: 'yyyyMMdd' })).toEqual(['date', '2025-04-03']);
    expect(await valuesOf(['2025-07-01 12:00:00'], { timeZone: 'Europe/Oslo' })).toEqual([
      'timestamp',
      '2025-07-01 10:00:00',
    ]);
    expect(await valuesOf(['1', 'NA'], { nullValue: 'NA' })).toEqual(['bigint', '1', null]);
    expect(await valuesOf(['1'], { inferSchema: false })).toEqual(['string', '1']);
  });
});

describe('a declared type', () => {
  test.each([
    ['INT', [' 2 ', '3.0', '+4', '007', '1e3', '1500e-2', '5.', ''], ['2', '3', '4', '7', '1000', '15', '5', null]],
    ['BIGINT', ['9007199254740993.00'], ['9007199254740993']],
    ['DECIMAL(5,2)', ['1.5', '1.2300', '1234e-2', '0.00001e5'], ['1.50', '1.23', '12.34', '1.00']],
    ['DECIMAL(9,2)', ['1.5', '2,5'], ['1.50', '2.50']],
    ['DOUBLE', ['0.1', '0.10000000000000001', '1e300', '0', '007'], ['0.1', '0.1', '1e+300', '0.0', '7.0']],
    ['FLOAT', ['1.1', '16777216'], ['1.1', '16777216.0']],
    ['BOOLEAN', ['Y', 'no', '1', 'True'], ['true', 'false', 'true', 'true']],
    ['DATE', ['2024-03-05 00:00:00', '20240305', '05-MAR-2024'], Array(3).fill('2024-03-05')],
    ['TIMESTAMP', ['2024-03-05'], ['2024-03-05 00:00:00']],
    ['STRING', ['1.50', ''], ['1.50', '']],
  ])('%s takes %j', async (type, values, expected) => {
    expect((await valuesOf(values, { into: `v ${type}` })).slice(1)).toEqual(expected);
  });

  test.each([
    ['INT', '1.5', 'bad-value'],
    ['INT', '0x1F', 'bad-value'],
    ['INT', '2147483648', 'value-too-large'],
    ['DECIMAL(5,2)', '1.239', 'bad-value'],
    ['DECIMAL(5,2)', '1000', 'value-too-large'],
    ['DECIMAL(5,2)', '1e-3', 'bad-value'],
    ['DOUBLE', '9007199254740993', 'bad-value'],
    ['DOUBLE', '1e400', 'bad-value'],
    ['DOUBLE', '1e-400', 'bad-value'],
    ['FLOAT', '16777217', 'bad-value'],
    ['DATE', '2024-03-05 10:00:00', 'bad-value'],
    ['DATE', '2024-03-05T00:00:00+02:00', 'bad-value'],
    ['TIMESTAMP', '2024-03-05 10:00:00.1234567', 'bad-value'],
    ['TIMESTAMP_NTZ', '2024-03-05 10:00:00+02:00', 'bad-value'],
    ['VARCHAR(2)', 'abc', 'value-too-large'],
  ])('%s refuses %s', async (type, value, cause) => {
    expect(await refusal(column([value]), { into: `v ${type}` })).toMatchObject({
      cause,
      file: { line: 2, column: 'v', value },
    });
  });

  test('asks about values that read two ways', async () => {
    expect((await refusal(column(['03/04/2025']), { into: 'v DATE' })).resolution).toContain('dateFormat');
    expect((await refusal(column(['1,234']), { into: 'v INT' })).resolution).toContain('decimalSeparator');
  });

  test.each([
    ['INT', ['1', '3.0', '007'], 'int'],
    ['INT', ['3000000000'], 'bigint'],
    ['INT', ['1.25'], 'decimal(12,2)'],
    ['DECIMAL(5,2)', ['1.230', '999'], 'decimal(5,2)'],
    ['DECIMAL(5,2)', ['1234.567'], 'decimal(7,3)'],
    ['FLOAT', ['16777217'], 'double'],
    ['DATE', ['2024-03-05 10:00:00'], 'timestamp'],
  ])('%s that may widen takes %j as %s', async (type, values, wider) => {
    expect((await valuesOf(values, { into: `v ${type}`, widen: true }))[0]).toBe(wider);
  });

  test('widens for a late value, but never to text', async () => {
    expect((await read(`v\n${many('1\n')}2.5\n`, { into: 'v INT', widen: true })).types).toEqual(['decimal(11,1)']);
    expect((await refusal(column(['x']), { into: 'v INT', widen: true })).cause).toBe('bad-value');
  });

  test('a column inferred as numbers does not swallow leading zeros', async () => {
    const refused = await refusal(column(['00501']), { into: 'v BIGINT', inferred: true });
    expect(refused.resolution).toContain('Earlier files held plain numbers');
  });

  test('a twin takes the value as the schema read it', async () => {
    expect(await valuesOf(['007'], { schema: 'v INT', into: 'v STRING' })).toEqual(['string', '7']);
    expect((await refusal(column(['1.5']), { schemaHints: 'v DOUBLE', into: 'v INT' })).file?.value).toBe('1.5');
  });
});
