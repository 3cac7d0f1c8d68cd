import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { emptyRecord, readRecord, writeRecord } from '../../../core/warehouses/duckdb/record.ts';
import { project } from '../../support/project.ts';
import { asAnotherTool, connect, scratchFolder } from './connect.ts';

test('a foreign key is kept, shown and dropped by name, and binds nothing', async () => {
  const { rows, failure } = project();
  const shown = async () => (await rows('SHOW CREATE TABLE lines'))[0][0];
  await rows(`CREATE TABLE orders (id INT PRIMARY KEY);
    CREATE TABLE lines (o INT REFERENCES orders, p INT, q INT);
    ALTER TABLE lines ADD CONSTRAINT second FOREIGN KEY (P) REFERENCES orders (id);
    ALTER TABLE lines RENAME COLUMN p TO parent;
    INSERT INTO lines VALUES (7, 8, 9)`);
  expect(await shown()).toContain('CONSTRAINT lines_orders_fk FOREIGN KEY (o) REFERENCES main.default.orders,');
  expect(await shown()).toContain('CONSTRAINT second FOREIGN KEY (parent) REFERENCES main.default.orders (id)');
  const again = 'ALTER TABLE lines ADD CONSTRAINT second FOREIGN KEY (q) REFERENCES orders';
  expect((await failure(again)).cause).toBe('already-exists');
  expect((await failure('ALTER TABLE lines ADD FOREIGN KEY (z) REFERENCES orders')).cause).toBe('column-not-found');
  await rows('ALTER TABLE lines DROP CONSTRAINT second; ALTER TABLE lines DROP COLUMN o');
  expect(await shown()).not.toContain('FOREIGN KEY');
});

test('a record moves to format 2 only while it has a foreign key', () => {
  const first = '{"loadbook":1,"columns":[],"primaryKey":["id"],"partitionedBy":[],"checks":[],"properties":{}}';
  const foreignKeys = [{ name: 'fk', columns: ['id'], references: 'main.default.u' }];
  const second = writeRecord({ ...readRecord(first, 't'), foreignKeys });
  expect(JSON.parse(second)).toEqual({ ...JSON.parse(first), loadbook: 2, foreignKeys });
  expect(readRecord(second, 't').foreignKeys).toEqual(foreignKeys);
  expect(writeRecord({ ...readRecord(second, 't'), foreignKeys: [] })).toBe(first);
});

test("a view's statement keeps the comments of its columns", async () => {
  const shown = await project().rows("CREATE VIEW v (a COMMENT 'key', b) AS SELECT 1, 2; SHOW CREATE TABLE v");
  expect(shown[0][0]).toContain("(a COMMENT 'key', b)");
});

test('an update may give a generated column only the value that it generates', async () => {
  const { rows, failure } = project();
  await rows('CREATE TABLE t (n INT, twice INT GENERATED ALWAYS AS (n * 2)); INSERT INTO t (n) VALUES (1), (2)');
  const merge = (twice) =>
    `MERGE INTO t USING (SELECT 2 AS n, ${twice} AS twice) s ON t.n = s.n WHEN MATCHED THEN UPDATE SET *`;
  for (const sql of ['UPDATE t SET twice = 5', 'UPDATE t SET n = 3, twice = n * 2', merge(5)])
    expect((await failure(sql)).cause).toBe('constraint-violation');
  await rows(`${merge(4)}; UPDATE t SET n = 3, twice = 6 WHERE n = 1; UPDATE t SET n = 5 WHERE n = 2`);
  expect(await rows('SELECT * FROM t ORDER BY n')).toEqual([
    ['3', '6'],
    ['5', '10'],
  ]);
});

/** A warehouse with the view `v` of one column, in a record of format 1. */
async function withStoredView(query, name) {
  const file = path.join(scratchFolder(), 'warehouse.duckdb');
  const view = { query, namespace: { catalog: 'main', schema: 'default' }, selected: [name], names: [name] };
  await asAnotherTool(
    file,
    `CREATE VIEW v AS SELECT 2 AS "${name}"; COMMENT ON VIEW v IS '${writeRecord({ ...emptyRecord(), view })}'`,
  );
  return connect(file);
}

test('the views that 0.1.0 stored read under their own column names', async () => {
  const stored = fs.readFileSync(new URL('../../fixtures/views-0.1.0.duckdb.gz', import.meta.url));
  const { rows } = project({ 'warehouse.duckdb': gunzipSync(stored) });
  expect(await rows('SELECT `coalesce(1)`.a, a, `upper(a)`, `1E2` FROM named')).toEqual([['x', 'x', 'X', '100.0']]);
  expect(await rows('SELECT * FROM sorted')).toEqual([['2']]);
});

test.each([
  'SELECT k AS a FROM VALUES (2) t(k) GROUP BY k HAVING count(*) > 0 ORDER BY min(k)',
  'SELECT a FROM VALUES ((SELECT 2)) t(a)',
  'SELECT 2 AS a WHERE map(1, 1) <=> map(1, 1)',
  'SELECT a FROM (SELECT 1) LATERAL VIEW explode(array(2)) e AS a JOIN (SELECT 1 AS b) ON a > b',
  'SELECT (SELECT (SELECT k)) AS a FROM VALUES (2) t(k)',
  'SELECT (SELECT k) AS a FROM VALUES (2) t(k) GROUP BY k',
])('a stored view still reads though a new one is refused: %s', async (query) => {
  const { rows, failure } = await withStoredView(query, 'a');
  expect(await rows('SELECT a FROM v')).toEqual([['2']]);
  expect(await failure(`CREATE VIEW w AS ${query}`)).toBeDefined();
});
