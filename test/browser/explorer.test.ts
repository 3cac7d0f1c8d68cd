import { expect, test } from 'vitest';
import { eventually, notebook, workbench } from './workbench.ts';

async function exploring(...cells) {
  const bench = await workbench({ 'notebook.sql': notebook(...cells) });
  const explorer = bench.page.getByRole('complementary', { name: 'Column explorer' });
  return {
    ...bench,
    explorer,
    explore: async (which) => {
      await bench.run(which);
      await bench.button('Explore the columns', bench.cell(which)).click();
    },
    summary: (name) => explorer.getByRole('group', { name, exact: true }).innerText(),
  };
}

test('%duckdb and DESCRIBE results are explored, sorted and filtered without running again', async () => {
  const { page, cell, button, press, rows, query, explorer, explore, summary } = await exploring(
    { kind: 'duckdb', text: 'INSERT INTO t FROM range(10) RETURNING n, n % 2 AS odd' },
    'DESCRIBE t',
    { kind: 'duckdb', text: 'FROM range(100001)' },
  );
  await query('CREATE TABLE t (n BIGINT)');
  await explore(0);
  await explorer.getByText('All 10 rows').waitFor();
  expect(await summary('odd')).toContain('2 distinct');
  await button('Filter the rows', cell(0)).click();
  await page.getByLabel('Test', { exact: true }).selectOption('>');
  await page.getByLabel('Value', { exact: true }).fill('6');
  await press('Enter');
  await explorer.getByText('All 3 rows').waitFor();
  await explorer.getByText('Only rows that pass the grid’s filter').waitFor();
  await button('Menu of n', cell(0)).click();
  await page.getByRole('menuitem', { name: 'Sort descending' }).click();
  await eventually(async () => (await rows(0)).join(' ')).toBe('9,1 8,0 7,1');
  expect(await query('SELECT count(*) FROM t')).toEqual([['10']]);

  await explore(1);
  await eventually(() => summary('data_type')).toContain('1 distinct');
  await explore(2);
  await explorer.getByText('The first 100,000 rows only').waitFor();
  expect(await button('Filter the rows', cell(2)).isDisabled()).toBe(true);
});

test('every column of a wide result can be reached', async () => {
  const items = Array.from({ length: 320 }, (_, n) => `id % ${n + 1} AS c${n + 1}`);
  const { button, explorer, explore, summary } = await exploring(`SELECT ${items.join(', ')} FROM range(400)`);
  await explore(0);
  await button('Later columns').click();
  await eventually(() => summary('c51')).toContain('51 distinct');
  await explorer.getByLabel('Find a column').fill('c320');
  await eventually(() => summary('c320')).toContain('320 distinct');
});
