import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseExpression } from '../../../../core/sql/parser/index.ts';
import { STRING } from '../../../../core/sql/types.ts';
import { FUNCTIONS } from '../../../../core/warehouses/duckdb/translator/functions/lookup.ts';
import { FAMILIES } from '../../../../core/warehouses/duckdb/translator/functions/table.ts';
import { translateExpression } from '../../../../core/warehouses/duckdb/translator/index.ts';
import { functionPage } from '../../../../scripts/function-page.ts';
import { project } from '../../../support/project.ts';

describe('the function table', () => {
  test('gives each name one entry', () => {
    const names = FAMILIES.flatMap((family) => family.functions).flatMap((entry) => [entry.name, ...entry.aliases]);
    expect(names.toSorted()).toEqual([...FUNCTIONS.keys()].toSorted());
  });

  test('is what docs/functions.md lists (node scripts/write-function-page.mjs renews it)', () => {
    const page = fs.readFileSync(new URL('../../../../docs/functions.md', import.meta.url), 'utf8');
    expect(page.replaceAll('\r\n', '\n')).toBe(functionPage());
  });
});

describe('a call that cannot run', () => {
  test.each([
    ['SELECT uppr(1)', 'function-not-found', 'Did you mean upper?', 8],
    ["SELECT sentences('a')", 'unsupported', '%duckdb', 8],
    ['SELECT input_file_name()', 'unsupported', 'query that reads the files', 8],
    ["SELECT lpad('a')", 'invalid-query', 'lpad(str, len[, pad])', 8],
    [String.raw`SELECT 'aa' RLIKE '(a)\\1'`, 'unsupported', 'back reference', 19],
    ["SELECT to_date('1', 'YYYY')", 'invalid-option', 'YYYY', 21],
    ["SELECT to_date(s, 'dd/MM/yyyy') FROM VALUES ('1 May') t(s)", 'bad-value', "'1 May'", 8],
    ["SELECT from_json('{}', 'a INTT')", 'syntax-error', 'INTT', 24],
    ["SELECT assert_true(n > 0, 'n must be positive') FROM VALUES (0) t(n)", 'guard-failed', 'n must be positive', 8],
  ])('%s says why and where', async (sql, cause, words, column) => {
    const failure = await project().failure(sql);
    expect(failure).toMatchObject({ cause, position: { column } });
    expect(failure.said).toContain(words);
  });
});

test('input_file_name gives the path of the file that a row came from', async () => {
  const { rows } = project({ 'in/a.csv': 'n\n1\n', 'in/b.csv': 'n\n2\n' });
  const found = await rows("SELECT n, input_file_name(), _metadata.file_path FROM read_files('in') ORDER BY n");
  expect(found.map(([, name]) => name)).toEqual(found.map(([, , path]) => path));
  await rows(
    "CREATE TEMP VIEW v AS SELECT n, input_file_name() AS f FROM STREAM read_files('in'); INSERT INTO t SELECT * FROM v",
  );
  expect(await rows('SELECT n, right(f, 5) FROM t ORDER BY n')).toEqual([
    ['1', 'a.csv'],
    ['2', 'b.csv'],
  ]);
});

describe('nested calls', () => {
  const wrappers = [
    'trim(?)',
    'initcap(?)',
    'upper(?)',
    'reverse(?)',
    "nullif(?, '')",
    "split_part(?, '-', 1)",
    "lpad(?, 3, '0')",
    "regexp_substr(?, '.+$')",
    String.raw`regexp_replace(?, '\\s+$', '')`,
    "array_join(split(?, ','), ',')",
    "concat_ws('', split(?, ','))",
    "substring_index(?, ',', 1)",
    "get_json_object(?, '$')",
    'url_decode(url_encode(?))',
    'string(round(?, 1))',
    "date_format(to_date(?, 'DDD'), 'DDD')",
  ];
  const nested = (wrapper, depth, core = 's') =>
    Array.from({ length: depth }).reduce<string>((inner) => wrapper.replace('?', () => inner), core);

  test.each(wrappers)('%s grows in step with its depth, and evaluates its argument once', async (wrapper) => {
    const sql = (depth, core?) =>
      translateExpression(parseExpression(nested(wrapper, depth, core)), [{ name: 's', type: STRING }]).sql;
    expect(sql(20).length).toBeLessThan(2.2 * sql(10).length);
    expect(sql(3, 'uuid()').split('uuid()')).toHaveLength(2);
    const [[value]] = await project().rows(`SELECT ${nested(wrapper, 8)} FROM VALUES ('123') t(s)`);
    expect(Number(value)).toBe(123);
  });
});

describe('column:path on text, which Apache Spark lacks', () => {
  const json =
    '{"Owner":"amy","zip code":94025,"none":null,"price":1234567890123456.78,"books":[{"isbn":"1"},{},{"isbn":"3"}]}';

  test.each([
    ['raw:owner', 'amy'],
    ["raw:['owner']", null],
    ["raw:['zip code']", '94025'],
    ['raw:none', null],
    ['raw:missing.deeper[0]', null],
    ['raw:price::decimal(18,2)', '1234567890123456.78'],
    ['raw:books[2]', '{"isbn":"3"}'],
    ['raw:BOOKS[0].isbn', '1'],
    ['raw:books[*].isbn', '["1",null,"3"]'],
  ])('%s', async (path, expected) => {
    expect(await project().rows(`SELECT ${path} FROM VALUES ('${json}'), ('not json') t(raw)`)).toEqual([
      [expected],
      [null],
    ]);
  });

  test('refuses to choose between keys that differ only in letter case', async () => {
    const failure = await project().failure(`SELECT raw:id FROM VALUES ('{"id":1,"ID":2}') t(raw)`);
    expect(failure.cause).toBe('ambiguous-column');
  });
});
