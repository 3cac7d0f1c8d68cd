/** Statements that must fail alike on every warehouse. */
export const FILES = {
  'wide.csv': 'id,name,note\n1,a,b\n',
  'bad.csv': 'id,name\nx,a\n',
  'ragged.csv': 'id,name\n1,a\n2,b\n3,c,d\n4,e\n',
  'twice.csv': 'id,name\n1,a\n1,b\n',
  'changes.csv': 'id,name,gone\n5,fine,false\n6,far too long,true\n7,ok,false\n',
  'lines.json': '{"line":{"id":1.5}}\n',
  'fake.parquet': 'not Parquet at all',
};
export const SETUP =
  'CREATE TABLE t (id INT NOT NULL, name VARCHAR(3)); ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0 OR id IS NULL);' +
  "INSERT INTO t VALUES (5, 'old'); CREATE TABLE src AS SELECT * FROM VALUES (1, '7', 'ab'), (2, 'x', NULL), (-3, '9', 'abcd') AS v(n, digits, word)";
const upsert = (source) =>
  `MERGE INTO t USING (${source}) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`;

/** A statement, the cause of its failure, and words that the explanation has. */
export const FAILURES = [
  ['INSERT INTO t', 'syntax-error', /SELECT|query/],
  ['INSERT INTO t SELECT * FROM clean', 'table-not-found', /clean/],
  ['INSERT INTO missing (id) SELECT 1', 'table-not-found', /missing.*CREATE TABLE|missing.*[Cc]reate/],
  ['INSERT INTO my-table SELECT 1', 'invalid-name', /`my-table`/],
  ['SHOW TABLES IN nowhere', 'schema-not-found', /nowhere/],
  ['SELECT nme FROM t', 'column-not-found', /Did you mean name/],
  ['SELECT nothing(1)', 'function-not-found', /nothing/],
  ['SELECT id FROM t a, t b', 'ambiguous-column', /id/],
  ['SELECT :day', 'missing-parameter', /day/],
  ['CREATE TABLE t (a INT)', 'already-exists', /t/],
  ['CREATE TABLE u AS SELECT 1 AS a, 2 AS A', 'duplicate-column', /A/],
  ['INSERT INTO t SELECT 1', 'column-mismatch', /1 column/],
  ["INSERT INTO t VALUES (3000000000, 'a')", 'value-too-large', /3000000000/],
  ["SELECT CAST('x' AS INT)", 'bad-value', /x/],
  ['SELECT 2147483647 + id FROM VALUES (1) AS v(id)', 'value-too-large', /2147483647/],
  ['SELECT 1 / 0', 'bad-value', /zero/],
  ['SELECT (SELECT id FROM VALUES (1), (2) AS v(id))', 'invalid-query', /row/],
  ["COPY INTO t FROM 'wide.csv' FILEFORMAT = CSV", 'column-mismatch', /note/],
  ["COPY INTO t FROM 'bad.csv' FILEFORMAT = CSV", 'bad-value', /bad.csv, line 2/],
  ["COPY INTO t FROM 'ragged.csv' FILEFORMAT = CSV", 'malformed-file', /line 4/],
  ["COPY INTO t FROM 'fake.parquet' FILEFORMAT = PARQUET", 'malformed-file', /fake.parquet/],
  ["COPY INTO t FROM 'gone.csv' FILEFORMAT = CSV", 'path-not-found', /gone.csv/],
  ["COPY INTO t FROM 'twice.csv' FILEFORMAT = CSV COPY_OPTIONS ('minRows' = '9')", 'guard-failed', /minRows/],
  [upsert("SELECT * FROM read_files('twice.csv')"), 'duplicate-key', /id = 1/],
  [upsert("SELECT CAST(NULL AS INT) AS id, 'a' AS name"), 'null-key', /id/],
  [
    "INSERT INTO t SELECT line.id, 'a' FROM read_files('lines.json')",
    'bad-value',
    /1.5 does not fit the int column id exactly/,
  ],
] as const;

/** Loads that the warehouse stops, with the rows at fault: what is wrong, and then the row's values. */
export const OFFENCES = [
  [
    'INSERT INTO t SELECT try_cast(digits AS INT), digits FROM src',
    'constraint-violation',
    [['id is NULL', null, 'x']],
  ],
  ['INSERT INTO t SELECT n, digits FROM src', 'constraint-violation', [['It breaks positive', '-3', '9']]],
  ['INSERT INTO t SELECT abs(n), word FROM src', 'value-too-large', [['name is too long for VARCHAR(3)', '3', 'abcd']]],
  [
    "INSERT INTO t WITH w AS (SELECT * FROM src) SELECT CAST(digits AS INT), 'a' FROM w WHERE n > 0",
    'bad-value',
    [['digits is not a valid INT', '2', 'x', null]],
  ],
  [
    `MERGE INTO t USING (SELECT * FROM read_files('changes.csv')) s ON t.id = s.id
     WHEN MATCHED THEN UPDATE SET name = upper(s.name) WHEN NOT MATCHED AND NOT s.gone THEN INSERT (id, name) VALUES (s.id, upper(s.name))`,
    'value-too-large',
    [['name is too long for VARCHAR(3)', '5', 'FINE']],
  ],
] as const;

export const rowsAtFault = ({ offenders }) => offenders?.rows.map(({ problem, values }) => [problem, ...values]);
