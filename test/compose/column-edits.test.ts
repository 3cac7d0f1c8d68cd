import { expect, test } from 'vitest';
import { editColumn, type ColumnEdit } from '../../core/compose/column-edits.ts';
import { project } from '../support/project.ts';

const DROP = { do: 'drop' } as const;
const TRIM = { do: 'trim' } as const;

test.each<[string, ColumnEdit, string | undefined]>([
  ['SELECT t.a, b FROM t', { do: 'rename', to: 'order' }, 'SELECT t.a AS `order`, b FROM t'],
  [
    'CREATE TEMP VIEW v AS SELECT x || y a FROM t WHERE a;',
    TRIM,
    'CREATE TEMP VIEW v AS SELECT trim(x || y) AS a FROM t WHERE a;',
  ],
  ['SELECT * FROM t', TRIM, 'SELECT trim(a) AS a,\n  * EXCEPT (a) FROM t'],
  ['SELECT * EXCEPT (b), 1 AS c FROM t', DROP, 'SELECT * EXCEPT (b, a), 1 AS c FROM t'],
  ['SELECT\n  a,\n  b\nFROM t', DROP, 'SELECT\n  b\nFROM t'],
  ['SELECT\n  b,\n  a\nFROM t', DROP, 'SELECT\n  b\nFROM t'],
  ['SELECT b, -- Note\n  a FROM t', DROP, 'SELECT b -- Note\n   FROM t'],
  ['SELECT DISTINCT a, b FROM t', DROP, 'SELECT * EXCEPT (a)\nFROM (\n  SELECT DISTINCT a, b FROM t\n)'],
  ['SELECT a FROM t', DROP, undefined],
  ['INSERT INTO t SELECT a', TRIM, undefined],
])('%j after %j', (text, edit, expected) => expect(editColumn(text, ['a', 'b'], 0, edit)).toBe(expected));

test.each<[ColumnEdit, unknown]>([
  [{ do: 'cast', type: 'INT' }, '3042025'],
  [{ do: 'parse-date', pattern: 'ddMMyyyy' }, '2025-04-03'],
  [{ do: 'parse-date', pattern: 'ddMMyymm' }, '2020-04-03 00:25:00.000000'],
  [{ do: 'mask' }, 'nnnnnnnn'],
  [{ do: 'hash' }, expect.stringMatching(/^[\da-f]{64}$/)],
])('%j runs', async (edit, value) => {
  expect(
    await project().rows(
      editColumn("SELECT * FROM VALUES ('03042025') t(a) CROSS JOIN VALUES (1) u(b)", ['a', 'b'], 0, edit),
    ),
  ).toEqual([[value, '1']]);
});

test.each([
  'SELECT DISTINCT a, b FROM t',
  'SELECT a, count(*) AS b FROM t GROUP BY ALL',
  'SELECT a, count(*) AS b FROM t GROUP BY 1',
  "SELECT trim(t.a) AS a, a || '\nx' AS b FROM t ORDER BY a DESC LIMIT 1",
  'SELECT * FROM t QUALIFY row_number() OVER (PARTITION BY a ORDER BY b) = 1',
  'SELECT a, b FROM t UNION SELECT a, b FROM t',
  'FROM t',
])('an edit leaves the rows and other columns of %j as they are', async (query) => {
  const { run, rows } = project();
  await run("CREATE TEMP VIEW t AS SELECT * FROM VALUES ('x', 1), ('x', 1), ('y', 1) v(a, b)");
  const others = (text) => rows(`SELECT b FROM (${text}) ORDER BY b`);
  for (const edit of [DROP, { do: 'mask' }, { do: 'rename', to: 'c' }] as const) {
    expect(await others(editColumn(query, ['a', 'b'], 0, edit))).toEqual(await others(query));
  }
});

test.each([
  'SELECT * FROM t',
  'SELECT * EXCEPT (b) FROM t',
  "SELECT 'k' AS k, t.*, 'z' AS z FROM t JOIN t AS u USING (a)",
  'SELECT DISTINCT * FROM t',
])('every column of %j keeps its place, one edit after another', async (query) => {
  const { run } = project();
  await run("CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 'b', 'c', 'd') v(a, b, `c c`, d)");
  const names = (await run(query)).columns.map(({ name }) => name);
  let text = query;
  for (const at of [1, names.length - 1, 0, 2]) text = editColumn(text, names, at, TRIM);
  const { columns, rows } = await run(text);
  expect([columns.map(({ name }) => name), rows]).toEqual([names, (await run(query)).rows]);
});
