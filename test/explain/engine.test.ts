import { expect, test } from 'vitest';
import { sideBySide } from '../../core/explain/schemas.ts';
import { project } from '../support/project.ts';
import { FAILURES, FILES, OFFENCES, rowsAtFault, SETUP } from './failures.ts';

test.each(FAILURES)('%s has the cause %s and a position', async (statement, cause, words) => {
  const { run, failure } = project(FILES);
  await run(SETUP);
  const error = await failure(`SELECT 1;\n${statement}`);
  expect(error).toMatchObject({ cause, position: { line: 2 } });
  expect(error.said).toMatch(words);
});

test.each([
  ...OFFENCES,
  [
    'INSERT INTO t SELECT 6 div (n - 1), digits FROM src WHERE n > 0',
    'bad-value',
    [['(n - 1) is zero', '1', '7', 'ab']],
  ],
  ['INSERT INTO t SELECT digits, NULL FROM src', 'bad-value', [['id does not fit INT', 'x', null]]],
  [
    "CREATE TABLE u AS SELECT to_date(digits, 'd') AS day FROM src",
    'bad-value',
    [['digits is not a valid DATE', '2', 'x', null]],
  ],
  ["INSERT INTO t SELECT if(n > 0, CAST(word AS INT), 1), 'a' FROM src", 'bad-value', undefined],
])('%s comes with the rows at fault', async (statement, cause, rows) => {
  const { run, failure } = project(FILES);
  await run(SETUP);
  const error = await failure(statement);
  expect(error).toMatchObject({ cause, position: { source: expect.any(String) } });
  expect(rowsAtFault(error)).toEqual(rows);
});

test('a preview shows the first rows at fault in files', async () => {
  const { run, failure } = project({ 'a.csv': `id\n${'-1\n'.repeat(12)}` });
  await run(SETUP);
  const { offenders } = await failure("INSERT INTO t BY NAME SELECT * FROM read_files('a.csv')", { dryRun: true });
  expect(offenders).toMatchObject({ columns: ['id', 'name'], rows: { length: 10 }, more: true });
});

test('columns that do not pair come with both schemas', async () => {
  const { run, failure } = project(FILES);
  await run('CREATE TABLE t (name STRING, id INT, age INT)');
  const { schemas } = await failure("COPY INTO t FROM 'wide.csv' FILEFORMAT = CSV");
  expect(sideBySide(schemas!).map(({ source, target, differs }) => [source?.name, target?.type, differs])).toEqual([
    ['name', 'string', false],
    ['id', 'int', false],
    [undefined, 'int', true],
    ['note', undefined, true],
  ]);
});
