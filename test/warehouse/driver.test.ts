import { describe, expect, onTestFinished, test } from 'vitest';
import { testConnection } from '../../core/connections/index.ts';
import { typeName } from '../../core/sql/types.ts';
import { Bridge } from './bridge/bridge.ts';
import { REAL, useWarehouse } from './support.ts';

const warehouse = useWarehouse();

describe('results', () => {
  test('are exact, whatever their type', async () => {
    const { run } = await warehouse.project();
    const { columns, rows } =
      await run(String.raw`SELECT 9007199254740993 AS a, -1234567890123456789012345678.0123456789BD AS a,
      TIMESTAMP '1500-01-02 03:04:05.000006', TIMESTAMP_NTZ '2024-03-05 10:11:12.999999', DATE '0001-01-01', CAST(1.1 AS FLOAT), X'00ff', NULL,
      named_struct('n', 9007199254740993, 't', array(TIMESTAMP '2024-03-05 10:11:12.000001', NULL), 'm', map(1, 'a"b')),
      INTERVAL '-1 02:00:00.5' DAY TO SECOND, INTERVAL '1-2' YEAR TO MONTH, parse_json('{"a":1}')`);
    expect(columns.map(({ type }) => type.kind)).toEqual(
      'bigint decimal timestamp timestamp_ntz date float binary void struct interval interval variant'.split(' '),
    );
    expect(rows).toEqual([
      [
        '9007199254740993',
        '-1234567890123456789012345678.0123456789',
        '1500-01-02 03:04:05.000006',
        '2024-03-05 10:11:12.999999',
        '0001-01-01',
        '1.1',
        '00ff',
        null,
        { n: '9007199254740993', t: ['2024-03-05 10:11:12.000001', null], m: { 1: 'a"b' } },
        '-93600.5',
        '1-2',
        '{"a":1}',
      ],
    ]);
  });

  test('come whole when they take several requests', async () => {
    const { rows } = await warehouse.project();
    const all = await rows('SELECT id, IF(id % 7 = 0, NULL, id) FROM range(4500) ORDER BY id');
    expect(all).toEqual(Array.from({ length: 4500 }, (_, id) => [String(id), id % 7 === 0 ? null : String(id)]));
  });

  test('of syntax that Loadbook does not parse pass through', async () => {
    const { rows, failure } = await warehouse.project();
    expect((await rows('EXPLAIN SELECT 1'))[0][0]).toContain('Physical Plan');
    expect(await failure("SET TIME ZONE 'Asia/Tokyo'")).toMatchObject({ cause: 'unsupported' });
  });
});

test('the catalog can be browsed down to columns, and a table previewed', async () => {
  const { run, rows, session } = await warehouse.project();
  const { catalog, schema } = session.warehouse.defaultNamespace;
  await run("CREATE TABLE browsed AS SELECT id, named_struct('a', 1.5) AS s FROM range(5)");
  expect(await rows('SHOW CATALOGS')).toContainEqual([catalog]);
  expect(await rows(`SHOW SCHEMAS IN ${catalog}`)).toContainEqual([schema]);
  expect(await rows(`SHOW TABLES IN ${catalog}.${schema}`)).toContainEqual([schema, 'browsed', false]);
  const table = await (await session.warehouse.connect()).describeTable({ catalog, schema, table: 'browsed' });
  expect(table!.columns.map(({ name, type }) => `${name} ${typeName(type)}`)).toEqual([
    'id bigint',
    's struct<a:decimal(2,1)>',
  ]);
  expect(await rows('CREATE TEMP VIEW v AS SELECT * FROM browsed ORDER BY id', { preview: 2 })).toEqual([
    ['0', { a: '1.5' }],
    ['1', { a: '1.5' }],
  ]);
});

describe('errors', () => {
  test("point into the user's text, through views and hidden edits", async () => {
    const { run, failure } = await warehouse.project({ 'a.csv': 'id\n1\n' });
    await run("CREATE TEMP VIEW v AS SELECT '😀' AS face, xpath_int('<a>1</a>', 'a') AS n FROM read_files('a.csv')");
    const error = await failure("SELECT '😀', face,\n  '😀', nope FROM v");
    expect(error).toMatchObject({ cause: 'column-not-found', position: { line: 2, column: 9 } });
    expect(error.raw).not.toMatch(/\n\s+at org\./);
  });

  test('a cancelled query stops, and the next one runs', async () => {
    const { rows, failure } = await warehouse.project();
    // On Spark it must end by itself if the cancel comes too early to be heard, since all tests share one executor.
    const slow = `SELECT count(*) FROM range(${REAL ? 1e14 : 3e8}) WHERE hash(id) = 1`;
    expect(await failure(slow, { signal: AbortSignal.timeout(1500) })).toMatchObject({ cause: 'cancelled' });
    expect(await rows('SELECT 1')).toEqual([['1']]);
  });
});

describe.skipIf(REAL)('over the bridge', () => {
  test('nothing but the warehouse is asked for, so no telemetry', async () => {
    const { rows, session } = await warehouse.project();
    await rows('SELECT 1');
    await session.close();
    expect([...warehouse.bridge.paths].filter((path) => !path.startsWith('/Volumes/'))).toEqual([
      '/sql/1.0/warehouses/test',
    ]);
  });

  test('a session that the warehouse forgot is opened again', async () => {
    const { rows } = await warehouse.project();
    await rows('SELECT 1');
    await warehouse.bridge.forgetSessions();
    expect(await rows('SELECT current_schema(), current_timezone()')).toEqual([[warehouse.schema, 'UTC']]);
  });

  test('a lost reply is a plain failure for a read, and an unknown outcome for a write', async () => {
    const { run, failure } = await warehouse.project();
    await run('CREATE TABLE lost (id INT)');
    warehouse.bridge.faultFor = (statement) =>
      /^(SELECT 42|DELETE FROM lost)/.test(statement) ? { reset: 'at-end' } : undefined;
    expect(await failure('SELECT 42')).toMatchObject({ cause: 'warehouse-unavailable' });
    expect(await failure('DELETE FROM lost')).toMatchObject({ cause: 'outcome-unknown' });
  });

  test('secrets are taken out of what the warehouse says', async () => {
    const { failure, token } = await warehouse.project();
    const error = `[PERMISSION_DENIED] Bearer ${token} may not read https://store/a?sv=1&sig=abc123`;
    warehouse.bridge.faultFor = (statement) => (statement === 'SELECT 1' ? { error } : undefined);
    expect(JSON.stringify(await failure('SELECT 1'))).not.toMatch(new RegExp(`${token}|abc123`));
  });

  describe('testing a connection', () => {
    const lastFinding = async (settings, secret?) => {
      const access = await warehouse.access(settings);
      return (await testConnection('draft', { settings: access.settings, secret: secret ?? access.secret })).at(-1);
    };

    test('passes every step of a sound one', async () => {
      expect(await lastFinding({})).toMatchObject({ step: 'volume', ok: true });
    });

    test('says which part is wrong', async () => {
      expect(await lastFinding({}, 'expired')).toMatchObject({ step: 'sign-in', error: { cause: 'auth-failed' } });
      expect(await lastFinding({ httpPath: '/nope' })).toMatchObject({
        error: { reason: expect.stringContaining('HTTP path') },
      });
      expect(await lastFinding({ schema: 'nope' })).toMatchObject({
        step: 'schema',
        error: { cause: 'schema-not-found' },
      });
    });

    test('sends nothing to a server whose certificate is not trusted', async () => {
      const stranger = await Bridge.start(0, 'untrusted');
      onTestFinished(() => stranger.stop());
      expect(await lastFinding({ host: stranger.host })).toMatchObject({
        error: { reason: expect.stringContaining('certificate') },
      });
      expect(stranger.paths.size).toBe(0);
    });
  });
});
