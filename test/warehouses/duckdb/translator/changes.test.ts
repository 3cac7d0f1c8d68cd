import { describe, expect, it } from 'vitest';
import { connect } from '../connect.ts';

async function withOrders() {
  const db = await connect();
  await db.run(`CREATE TABLE t (id INT, name STRING, total DECIMAL(6,2));
    INSERT INTO t VALUES (1, 'a', 1.5), (2, 'b', 2.5), (3, 'c', NULL)`);
  return { ...db, all: () => db.rows('SELECT * FROM t ORDER BY id') };
}

describe('INSERT', () => {
  it('pairs by position, by a list and by name', async () => {
    const { run, rows } = await withOrders();
    await run(`INSERT INTO t SELECT '4', 44, 4.444; INSERT INTO t (total, id) VALUES (5, 5.9);
      INSERT INTO t BY NAME SELECT 'f' AS NAME, 6L AS id`);
    expect(await rows('SELECT * FROM t WHERE id > 3 ORDER BY id')).toEqual([
      ['4', '44', '4.44'],
      ['5', null, '5.00'],
      ['6', 'f', null],
    ]);
  });

  it.each([
    ['INSERT INTO t VALUES (1)', 'column-mismatch'],
    ['INSERT INTO t (id, ID) VALUES (1, 2)', 'duplicate-column'],
    ['INSERT INTO t BY NAME SELECT 1 AS nmae', 'column-not-found'],
    ["INSERT INTO t (id) VALUES ('1.5')", 'bad-value'],
    ['INSERT INTO t (id) VALUES (3000000000)', 'value-too-large'],
    ['INSERT INTO t (total) VALUES (10000)', 'value-too-large'],
    ["INSERT INTO t (id) VALUES (DATE'2024-01-01')", 'type-mismatch'],
    ["INSERT INTO t REPLACE WHERE id > 1 SELECT 1, 'x', 0", 'constraint-violation'],
    ["INSERT INTO t REPLACE WHERE id > 1 SELECT NULL, 'x', 0", 'constraint-violation'],
    ['INSERT OVERWRITE t SELECT name, name, 0 FROM t', 'bad-value'],
  ])('%s fails with %s and changes nothing', async (statement, cause) => {
    const { failure, all } = await withOrders();
    const before = await all();
    expect((await failure(statement)).cause).toBe(cause);
    expect(await all()).toEqual(before);
  });

  it('overwrites a table from its own rows', async () => {
    const { run, all } = await withOrders();
    const changes = await run('INSERT OVERWRITE t SELECT id * 10, name, total FROM t WHERE id < 3');
    expect(changes).toEqual({ inserted: 2, updated: 0, deleted: 3 });
    expect((await all()).map(([id]) => id)).toEqual(['10', '20']);
  });

  it('replaces only the rows that meet the condition', async () => {
    const { run, all } = await withOrders();
    await run("INSERT INTO t REPLACE WHERE total > 2 SELECT 9, 'z', '3'");
    expect((await all()).map(([id]) => id)).toEqual(['1', '3', '9']);
  });

  it('fills defaults, and leaves the commit time out of the positions and of *', async () => {
    const { run, rows } = await connect();
    await run(`CREATE TABLE d (id INT, \`$commit_time\` TIMESTAMP, day DATE DEFAULT CAST('2024-1' || '-2' AS DATE));
      INSERT INTO d VALUES (1, DEFAULT), (2, NULL); INSERT INTO d (id, $commit_time) VALUES (3, DATE'2020-01-01')`);
    expect(await rows('SELECT *, $commit_time FROM d ORDER BY id')).toEqual([
      ['1', '2024-01-02', null],
      ['2', null, null],
      ['3', '2024-01-02', '2020-01-01 00:00:00.000000'],
    ]);
  });

  it('holds VARCHAR to its length, and pads CHAR in storage and in comparisons', async () => {
    const { run, rows, failure } = await connect();
    await run("CREATE TABLE s (v VARCHAR(3), c CHAR(3)); INSERT INTO s VALUES ('äbc', 'x')");
    expect(await rows("SELECT v, c, c = 'x', c IN ('x    ', 'y') FROM s")).toEqual([['äbc', 'x  ', true, true]]);
    expect((await failure("INSERT INTO s (v) VALUES ('abc ')")).cause).toBe('value-too-large');
  });

  it("pairs a struct's fields by position, or by name under BY NAME", async () => {
    const { run, rows, failure } = await connect();
    await run(`CREATE TABLE n (id INT, s STRUCT<a: INT, b: STRING>);
      INSERT INTO n SELECT 1, (1 AS b, 2 AS a); INSERT INTO n BY NAME SELECT 2 AS id, (1 AS b, 2 AS a) AS s`);
    expect(await rows('SELECT s FROM n ORDER BY id')).toEqual([[{ a: '1', b: '2' }], [{ a: '2', b: '1' }]]);
    expect((await failure('INSERT INTO n BY NAME SELECT (1 AS a, 2 AS c) AS s')).cause).toBe('type-mismatch');
  });
});

describe('MERGE', () => {
  const source = "(SELECT * FROM VALUES ('x', '1', 9), ('y', '2', 0), ('z', '4', 7) AS v(name, id, total)) s";

  it('takes the first clause that fits, and counts each kind of change', async () => {
    const { run, all } = await withOrders();
    const changes = await run(`MERGE INTO t USING ${source} ON t.id = s.id
      WHEN MATCHED AND s.total = 0 THEN DELETE
      WHEN MATCHED THEN UPDATE SET *
      WHEN NOT MATCHED THEN INSERT (id, t.name) VALUES (id, upper(name))
      WHEN NOT MATCHED BY SOURCE THEN UPDATE SET total = id / 2`);
    expect(changes).toEqual({ inserted: 1, updated: 2, deleted: 1 });
    expect(await all()).toEqual([
      ['1', 'x', '9.00'],
      ['3', 'c', '1.50'],
      ['4', 'Z', null],
    ]);
  });

  it.each([
    ['WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *', { inserted: 1, updated: 2, deleted: 0 }],
    ['WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *', { inserted: 1, updated: 0, deleted: 2 }],
    ['WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED BY SOURCE THEN DELETE', { inserted: 0, updated: 2, deleted: 1 }],
  ])('counts %s', async (clauses, changes) => {
    const { run } = await withOrders();
    expect(await run(`MERGE INTO t USING ${source} ON t.id = s.id ${clauses}`)).toEqual(changes);
  });

  it('counts a row once when two source rows delete it', async () => {
    const { run } = await withOrders();
    const changes = await run(`MERGE INTO t USING (SELECT * FROM VALUES (1), (1), (8) AS v(id)) s ON t.id = s.id
      WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (id)`);
    expect(changes).toEqual({ inserted: 1, updated: 0, deleted: 1 });
  });

  it('is not misled by a column named rowid', async () => {
    const { run, rows } = await connect();
    await run(`CREATE TABLE r (id INT, rowid INT); INSERT INTO r VALUES (1, NULL);
      MERGE INTO r USING (SELECT 1 AS id, '5' AS n) s ON r.id = s.id WHEN MATCHED THEN UPDATE SET rowid = n`);
    expect(await rows('SELECT rowid FROM r')).toEqual([['5']]);
  });

  it('converts only the values that a clause writes', async () => {
    const { run } = await withOrders();
    const changes = await run(`MERGE INTO t USING (SELECT * FROM VALUES (1, 'bad'), (7, '7') AS v(id, total)) s
      ON t.id = s.id WHEN MATCHED AND s.total <> 'bad' THEN UPDATE SET total = s.total
      WHEN NOT MATCHED THEN INSERT * EXCEPT (name)`);
    expect(changes).toEqual({ inserted: 1, updated: 0, deleted: 0 });
  });

  it('keeps each clause to its own side of the join', async () => {
    const { run, all } = await withOrders();
    await run(`MERGE INTO t USING (SELECT * FROM VALUES (1), (2), (7) AS v(id)) s ON t.id = s.id
      WHEN MATCHED AND s.id = 1 THEN DELETE
      WHEN MATCHED THEN UPDATE SET total = 1 / (nvl(t.id, 1) - 1) / nvl(s.id, 0)
      WHEN NOT MATCHED THEN INSERT (id, total) VALUES (id, 5 / (nvl(id, 2) - 2))
      WHEN NOT MATCHED BY SOURCE THEN UPDATE SET total = 3 / (nvl(id, 2) - 2)`);
    expect((await all()).map((row) => row[2])).toEqual(['0.50', '3.00', '1.00']);
  });

  it('compares the entries of maps, and structs, with <=>', async () => {
    const { run } = await connect();
    await run(`CREATE TABLE n (id INT, m MAP<STRING, INT>, s STRUCT<a: INT, b: INT>);
      INSERT INTO n VALUES (1, map('k', NULL), (1, NULL)), (2, NULL, (1, 2))`);
    const changes = await run(`MERGE INTO n USING (SELECT id, m, (1 AS a, NULL AS b) AS s FROM n) u ON n.id = u.id
      WHEN MATCHED AND NOT (map_entries(n.m) <=> map_entries(u.m) AND n.s <=> u.s) THEN UPDATE SET s.b = NULL`);
    expect(changes.updated).toBe(1);
  });

  it.each([
    ['WHEN MATCHED THEN UPDATE SET total = total', 'ambiguous-column'],
    ['WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id)', 'column-not-found'],
    ['WHEN NOT MATCHED BY SOURCE THEN UPDATE SET name = s.name', 'column-not-found'],
    ['WHEN MATCHED THEN UPDATE SET name = 1, name = 2', 'invalid-query'],
  ])('%s is refused with %s', async (clause, cause) => {
    const { failure } = await withOrders();
    expect((await failure(`MERGE INTO t USING ${source} ON t.id = s.id ${clause}`)).cause).toBe(cause);
  });
});

describe('UPDATE and DELETE', () => {
  it('read the old row, and take subqueries', async () => {
    const { run, all } = await withOrders();
    await run(`UPDATE t AS o SET o.name = id, id = id + (SELECT max(id) FROM t) WHERE total < 2;
      DELETE FROM t WHERE EXISTS (SELECT 1 FROM t u WHERE u.total > t.total AND u.id < t.id - 5) OR default.t.total IS NULL`);
    expect(await all()).toEqual([
      ['2', 'b', '2.50'],
      ['4', '1', '1.50'],
    ]);
  });

  it('set single fields of a struct', async () => {
    const { run, rows } = await connect();
    await run(`CREATE TABLE n (s STRUCT<a: INT, b: STRUCT<c: INT, d: INT>>); INSERT INTO n SELECT (1, (2, 3));
      UPDATE n SET s.b.c = s.a, n.s.a = '7'`);
    expect(await rows('SELECT s FROM n')).toEqual([[{ a: '7', b: { c: '1', d: '3' } }]]);
  });
});
