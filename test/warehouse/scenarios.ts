/** Loads that must end the same on every warehouse. A step is a statement, unless it says otherwise. */
export type Step =
  | string
  | { write: Record<string, string> }
  | { sql: string; fails: string }
  | { dryRun: string }
  | { undo: string }
  | { repair: 'accept' | 'forget'; file: string };

export interface Scenario {
  steps: Step[];
  /** The rows of `t` at the end, in order. */
  rows: unknown[][];
}

const copy = (options = '') => `COPY INTO t FROM 'in' FILEFORMAT = CSV ${options}`;
const files = (options = '') => `read_files('in'${options && `, ${options}`})`;
const upsert = (source: string, evolution = '') =>
  `MERGE ${evolution} INTO t USING (${source}) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`;

const MIRROR = `${upsert(`SELECT * FROM STREAM ${files("latestFile => 'name', maxDeletedPercent => 50")}`)}
  WHEN NOT MATCHED BY SOURCE THEN DELETE`;

export const SCENARIOS: Record<string, Scenario> = {
  'a table with no columns takes new, grown and wider files once, and holds a changed one': {
    steps: [
      'CREATE TABLE t',
      { write: { 'in/a.csv': 'id,full name\n1,Ann\n', 'in/b.csv': 'full name,id\nBo,2\n' } },
      copy("COPY_OPTIONS ('mergeSchema' = 'true')"),
      copy(),
      {
        write: {
          'in/a.csv': 'id,full name\n1,Ann\n3,Cy\n',
          'in/b.csv': 'full name,id\nBob,2\n',
          'in/c.csv': 'id,zip\n4,007\n',
        },
      },
      copy("COPY_OPTIONS ('mergeSchema' = 'true')"),
    ],
    rows: [
      ['1', 'Ann', null],
      ['2', 'Bo', null],
      ['3', 'Cy', null],
      ['4', null, '007'],
    ],
  },
  'bad rows stop a load, trip a guard, are set aside, or are rescued': {
    steps: [
      'CREATE TABLE t (id INT, price DECIMAL(5,2))',
      { write: { 'in/a.csv': 'id,price\n1,1.50\n2,1.239\n3,2\n' } },
      { sql: copy(), fails: 'bad-value' },
      {
        sql: copy("FORMAT_OPTIONS ('mode' = 'DROPMALFORMED') COPY_OPTIONS ('maxRejectedRows' = '0')"),
        fails: 'guard-failed',
      },
      copy("FORMAT_OPTIONS ('mode' = 'DROPMALFORMED')"),
      "SELECT path, line, raw FROM loadbook.rejected_rows WHERE raw = '2,1.239'",
      { write: { 'in/b.csv': 'id,price\n4,free\n' } },
      copy("FORMAT_OPTIONS ('mode' = 'PERMISSIVE') COPY_OPTIONS ('mergeSchema' = 'true')"),
    ],
    rows: [
      ['1', '1.50', null],
      ['3', '2.00', null],
      ['4', null, '{"price":"free"}'],
    ],
  },
  'rows that break NOT NULL or a length are set aside too': {
    steps: [
      'CREATE TABLE t (id INT NOT NULL, code VARCHAR(2))',
      { write: { 'in/a.csv': 'id,code\n1,ab\n,cd\n3,long\n' } },
      copy("FORMAT_OPTIONS ('mode' = 'DROPMALFORMED')"),
    ],
    rows: [['1', 'ab']],
  },
  'a merge checks its keys, leaves equal rows alone, and evolves the table': {
    steps: [
      "CREATE TABLE t AS SELECT * FROM VALUES (1, 'a'), (2, 'b') AS v(id, v)",
      { write: { 'in/a.csv': 'id,v\n2,x\n2,y\n' } },
      { sql: upsert(`SELECT * FROM STREAM ${files()}`), fails: 'duplicate-key' },
      { write: { 'in/a.csv': 'id,v,n\n1,a,\n2,x,5\n30000000000,z,6\n' } },
      { dryRun: upsert(`SELECT * FROM STREAM ${files()}`, 'WITH SCHEMA EVOLUTION') },
      upsert(`SELECT * FROM STREAM ${files()}`, 'WITH SCHEMA EVOLUTION'),
      { sql: upsert("SELECT CAST(NULL AS INT) AS id, 'q' AS v, 1 AS n"), fails: 'null-key' },
    ],
    rows: [
      ['1', 'a', null],
      ['2', 'x', '5'],
      ['30000000000', 'z', '6'],
    ],
  },
  'a file joined to a table keeps its spelling and its lineage, and a corrected one swaps its rows': {
    steps: [
      "CREATE TABLE u AS SELECT * FROM VALUES (1, 'one'), (2, 'two') AS v(id, word)",
      'CREATE TABLE t (id INT, amount STRING, word STRING)',
      { write: { 'in/a.csv': 'id,amount\n1,1.5\n2,2.25\n' } },
      `CREATE TEMP VIEW raw AS SELECT * FROM STREAM ${files("lineage => true, changedFiles => 'replace'")}`,
      'INSERT INTO t BY NAME SELECT r.*, word FROM raw r JOIN u ON r.id = u.id',
      'SELECT id, amount, _source_file FROM t ORDER BY id',
      { write: { 'in/a.csv': 'id,amount\n2,3.5\n1,0.25\n' } },
      'INSERT INTO t BY NAME SELECT r.*, word FROM raw r JOIN u ON r.id = u.id',
      'CREATE OR REPLACE TABLE t AS SELECT id, amount, word FROM t',
    ],
    rows: [
      ['1', '0.25', 'one'],
      ['2', '3.5', 'two'],
    ],
  },
  'overwrites, updates and deletes count their rows': {
    steps: [
      'CREATE TABLE t (id INT, day DATE) PARTITIONED BY (day)',
      "INSERT INTO t VALUES (1, '2024-01-01'), (2, '2024-01-02')",
      { write: { 'in/a.csv': 'id,day\n3,2024-01-03\n4,2024-01-04\n5,2024-01-04\n' } },
      `INSERT OVERWRITE t SELECT * FROM ${files()}`,
      "INSERT INTO t REPLACE WHERE day = '2024-01-04' SELECT 6, DATE '2024-01-04' UNION ALL SELECT 7, DATE '2024-01-04'",
      'UPDATE t SET id = id * 10 WHERE id = 3',
      'DELETE FROM t WHERE id = 7',
    ],
    rows: [
      ['6', '2024-01-04'],
      ['30', '2024-01-03'],
    ],
  },
  "Upsolver's job takes each window once, and the last row of a key wins": {
    steps: [
      'CREATE TABLE u (id INT, v STRING)',
      'CREATE TABLE t (id INT) PRIMARY KEY id',
      "INSERT INTO u VALUES (1, 'old')",
      `CREATE JOB sync_t AS MERGE INTO t USING (SELECT * FROM u WHERE $commit_time BETWEEN run_start_time() AND run_end_time()) s
        WHEN MATCHED THEN REPLACE WHEN NOT MATCHED THEN INSERT MAP_COLUMNS_BY_NAME`,
      "INSERT INTO u VALUES (1, 'newer'), (2, 'b')",
      "INSERT INTO u VALUES (1, 'newest')",
      'RUN JOB sync_t',
      'SELECT * FROM u ORDER BY v',
      'DROP JOB sync_t',
    ],
    rows: [
      ['1', 'newest'],
      ['2', 'b'],
    ],
  },
  'the log follows a rename, an undo and a replacement': {
    steps: [
      'CREATE TABLE u (id INT)',
      { write: { 'in/a.csv': 'id\n1\n' } },
      "COPY INTO u FROM 'in' FILEFORMAT = CSV COPY_OPTIONS ('lineage' = 'true')",
      'ALTER TABLE u RENAME TO t',
      copy(),
      { undo: 't' },
      copy(),
      'CREATE OR REPLACE TABLE t (id INT)',
      copy(),
      'CREATE OR REPLACE TABLE t AS SELECT id + 1 AS id FROM t',
      copy(),
    ],
    rows: [['2']],
  },
  'a mirror of the latest snapshot deletes rows, within its guard': {
    steps: [
      "CREATE TABLE t AS SELECT * FROM VALUES (1, 'a'), (2, 'b'), (3, 'c') AS v(id, v)",
      { write: { 'in/1.csv': 'id,v\n1,a\n' } },
      { sql: MIRROR, fails: 'guard-failed' },
      { write: { 'in/2.csv': 'id,v\n1,a\n2,x\n4,d\n' } },
      MIRROR,
      MIRROR,
    ],
    rows: [
      ['1', 'a'],
      ['2', 'x'],
      ['4', 'd'],
    ],
  },
  'a job over files loads a copy once it is accepted, and a file again once it is forgotten': {
    steps: [
      { write: { 'in/a.csv': 'id\n1\n', 'in/b.csv': 'id\n1\n' } },
      `CREATE JOB take AS INSERT INTO t SELECT * FROM STREAM ${files()}`,
      { repair: 'accept', file: 'b.csv' },
      { repair: 'forget', file: 'a.csv' },
      'RUN JOB take',
      'DROP JOB take',
    ],
    rows: [['1'], ['1'], ['1']],
  },
  'a struct that lacks fields, or has them in another order, is filled by name': {
    steps: [
      'CREATE TABLE t (id INT, s STRUCT<a: INT, b: STRING>, l ARRAY<STRUCT<x: INT, y: INT>>)',
      { write: { 'in/a.json': '{"id":1,"s":{"b":"p"},"l":[{"y":2}]}\n' } },
      `INSERT INTO t BY NAME SELECT * FROM ${files()}`,
      "INSERT INTO t BY NAME SELECT 2 AS id, named_struct('b', '7') AS s, array(named_struct('y', 3, 'x', 4)) AS l",
      'SELECT * FROM t ORDER BY id',
      upsert(`SELECT 3 AS id, named_struct('b', '8') AS s, array(named_struct('y', 5)) AS l
        UNION ALL SELECT 2, named_struct('b', '7'), array(named_struct('y', 6))`),
      "INSERT INTO t SELECT 4, NULL, array(named_struct('y', 1, 'x', 2), NULL)",
      upsert("SELECT 4 AS id, NULL AS s, array(named_struct('y', 1, 'x', 2), NULL) AS l"),
    ],
    rows: [
      ['1', { a: null, b: 'p' }, [{ x: null, y: '2' }]],
      ['2', { a: null, b: '7' }, [{ x: null, y: '6' }]],
      ['3', { a: null, b: '8' }, [{ x: null, y: '5' }]],
      ['4', null, [{ x: '2', y: '1' }, null]],
    ],
  },
  'a nested column grows with its files': {
    steps: [
      { write: { 'in/a.json': '{"id":1,"s":{"a":1,"l":[{"x":"p"}]}}\n' } },
      `INSERT INTO t BY NAME SELECT * FROM STREAM ${files('mergeSchema => true')}`,
      { write: { 'in/b.json': '{"id":2,"s":{"a":2,"b":true,"l":[{"x":"q","y":3}]}}\n' } },
      `INSERT INTO t BY NAME SELECT * FROM STREAM ${files('mergeSchema => true')}`,
    ],
    rows: [
      ['1', { a: '1', b: null, l: [{ x: 'p', y: null }] }],
      ['2', { a: '2', b: true, l: [{ x: 'q', y: '3' }] }],
    ],
  },
};
