import { afterAll, beforeAll, expect, test } from 'vitest';
import { explainMessage } from '../../core/explain/explain.ts';
import { rehearse } from '../../core/export/plan/rehearse.ts';
import { stagedScript } from '../../core/export/staged/script.ts';
import { snowflake } from '../../core/export/staged/snowflake.ts';
import { CASES, comparable, notebook } from '../export/cases.ts';
import { python } from './export/python.ts';
import { pipInstall } from './spark/install.ts';

const PACKAGES = ['sqlglot==30.22.0', 'fakesnow==0.12.1', 'snowflake-connector-python==4.8.1', 'duckdb==2.0.1'];
const NAMES = Object.keys(CASES);
let tools;

beforeAll(async () => {
  tools = python('dialects.py', [], { PYTHONPATH: await pipInstall('fakesnow-0.12.1', PACKAGES) });
});

afterAll(() => tools?.stop());

const AWKWARD_NAMES = {
  snowflake: ['MY-SHOP', 'ORDER-LINES', `IT'S "A" NA]ME`],
  synapse: ['my-shop', 'order-lines', `it's "a" na]me`],
  athena: ['my_shop', 'order_lines', 'it_s__a__na_me'],
};

test.each(Object.keys(AWKWARD_NAMES).flatMap((to) => NAMES.map((name) => [name, to])))(
  '%s for %s parses',
  async (name, to) => {
    const { script } = await notebook(name).exported(to, { distribution: 'id' });
    const { unparsed, names } = await tools.ask('parse', { script, dialect: to === 'synapse' ? 'tsql' : to });
    expect(unparsed).toEqual([]);
    expect(names).toEqual(expect.arrayContaining(name === 'awkward' ? AWKWARD_NAMES[to] : []));
  },
);

async function onFakesnow(site, script) {
  const tables = site.tables.map((table) => `"${table.toUpperCase().replaceAll('.', '"."')}"`);
  const found = await tools.ask('run', { folder: site.folder, databases: ['DEV', 'LAKE'], script, tables });
  return Object.fromEntries(found.map(([names, rows], index) => [site.tables[index], comparable(names, rows)]));
}

test.each(NAMES)('%s on fakesnow ends in the same tables', async (name) => {
  // fakesnow itself fails on an apostrophe in a column's name and a hyphen in a schema's.
  const plain = JSON.stringify(CASES[name])
    .replaceAll(/it's (?=\\")/g, 'its ')
    .replaceAll('my-shop', 'shop');
  const site = notebook(name, JSON.parse(plain));
  const { script } = await site.exported('snowflake');
  expect(await onFakesnow(site, script)).toEqual(await site.runAll());
});

const BETWEEN_TABLES = `
CREATE TABLE a.s (id INT, v STRING, n DECIMAL(9, 2));
INSERT INTO a.s VALUES (1, 'same', 1), (2, 'old', 2), (3, 'flagged', 3), (4, 'absent', 4), (6, 'absent', NULL);
CREATE TABLE a.news (id INT, v STRING, gone BOOLEAN);
INSERT INTO a.news VALUES (1, 'same', false), (2, NULL, NULL), (3, 'x', true), (5, 'new', false), (5, 'new', false);
MERGE INTO a.s t USING (SELECT id, v, gone, count(*) AS c FROM a.news GROUP BY ALL) s ON t.id = s.id
WHEN MATCHED AND s.gone THEN DELETE
WHEN MATCHED THEN UPDATE SET v = s.v
WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, s.v)
WHEN NOT MATCHED BY SOURCE AND t.n > 0 THEN DELETE
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET v = 'kept';
UPDATE a.s x SET n = n * 2 WHERE EXISTS (SELECT 1 FROM a.s WHERE s.id = x.id + 3);
INSERT INTO a.s REPLACE WHERE id = 1 SELECT id, upper(v) || '!', 0 FROM a.s WHERE id = 1;
CREATE TABLE b.copy AS WITH w AS (SELECT *, rank() OVER (ORDER BY n) AS r FROM a.s QUALIFY r <= 3) SELECT id, r FROM w`;

test.each([true, false])('steps between tables end in the same rows, with MERGE %s', async (hasMerge) => {
  const site = notebook('n', { tables: ['a.s', 'b.copy'], files: { 'n.sql': BETWEEN_TABLES } });
  const dialect = { ...snowflake(), hasMerge };
  const plan = await rehearse(
    site.session.site,
    site.cells,
    { to: 'snowflake' },
    { notes: [], prepares: dialect.fold },
  );
  const { script, files } = stagedScript(plan, dialect, 'n', []);
  site.write(Object.fromEntries(files.map(({ name, bytes }) => [name, bytes])));
  expect(await onFakesnow(site, script)).toEqual(await site.runAll());
});

test.each([
  ['INSERT INTO MISSING (ID) SELECT 1', 'TEST', 'table-not-found', /MISSING.*upper case/],
  ['CREATE SCHEMA SALES', null, 'schema-not-found', /No database or schema is chosen/],
])("fakesnow's message for %s is explained", async (statement, database, cause, words) => {
  const { cause: found, summary, resolution } = explainMessage(await tools.ask('fail', { statement, database }));
  expect([found, `${summary} ${resolution}`]).toEqual([cause, expect.stringMatching(words)]);
});
