import { expect, test } from 'vitest';
import { eventually, notebook, workbench } from './workbench.ts';

async function result(text, files = {}) {
  const bench = await workbench({ 'notebook.sql': notebook(text), ...files });
  const { page } = bench;
  await bench.run(0);
  await page.locator('.ag-cell').first().waitFor();
  return {
    ...bench,
    header: (name) => page.locator('.grid .grid-header').filter({ has: page.getByText(name, { exact: true }) }),
    spot: (row, column) => page.locator(`[row-index="${row}"] [col-id="${column}"]`),
    count: () => page.locator('.row-count').innerText(),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    filter: async (column, comparison, value) => {
      await bench.button('Filter the rows').click();
      await page.getByLabel('Column', { exact: true }).selectOption({ label: column });
      await page.getByLabel('Test', { exact: true }).selectOption(comparison);
      await page.getByLabel('Value', { exact: true }).fill(value);
      await bench.press('Enter');
    },
  };
}

test('values are exact, types are in the headers, and NULL is not text', async () => {
  const { rows, header, spot } = await result(`SELECT 9007199254740993 AS big, 1234567890123456.78 AS money,
    TIMESTAMP '2024-03-05 10:11:12.000001' AS at, NULL AS a, '' AS a, 'NULL' AS \`a.b\``);
  await eventually(() => rows(0)).toEqual([
    ['9007199254740993', '1234567890123456.78', '2024-03-05 10:11:12.000001', 'NULL', '', 'NULL'],
  ]);
  expect(await header('money').innerText()).toContain('decimal(18,2)');
  expect(await spot(0, 3).getAttribute('class')).toMatch(/\bnull\b/);
  expect(await spot(0, 5).getAttribute('class')).not.toMatch(/\bnull\b/);
});

test('it scrolls to the last of three million rows, and sorts and filters them all', async () => {
  const { rows, count, header, spot, press, filter, button } = await result(
    'SELECT id, id % 1000 AS rest FROM range(3000000)',
  );
  await eventually(count).toBe('3,000,000 rows · 2 columns');
  await spot(0, 0).click();
  await press('Control+ArrowDown');
  await eventually(async () => (await rows(0)).at(-1)).toEqual(['2999999', '999']);

  await header('id').click();
  await header('id').click();
  await eventually(async () => (await rows(0))[0]).toEqual(['2999999', '999']);
  await filter('rest', '=', '7');
  await eventually(count).toBe('3,000 rows · 2 columns');
  await eventually(async () => (await rows(0))[0]).toEqual(['2999007', '7']);
  await button('Remove the filter rest = 7').click();
  await eventually(count).toBe('3,000,000 rows · 2 columns');
});

test('rows in no fixed order are sorted before a second page is shown', async () => {
  const { page, rows, count, spot, press } = await result(
    'SELECT id % 20000 AS k, count(*) AS n FROM range(400000) GROUP BY 1',
  );
  await eventually(count).toBe('20,000 rows · 2 columns');
  await spot(0, 0).click();
  await press('Control+ArrowDown');
  await page.getByText('Sorted by k').first().waitFor();
  await eventually(async () => {
    await page.locator('.ag-cell').first().click();
    await press('Control+ArrowDown');
    return (await rows(0)).at(-1);
  }).toEqual(['19999', '20']);
});

test('sorting a query does not repeat the write before it, and a bad filter is explained', async () => {
  const { page, rows, header, query, filter } = await result(
    'INSERT INTO t SELECT 2 AS n UNION ALL SELECT 1; SELECT n, -n AS m FROM t',
  );
  await header('m').click();
  await eventually(async () => (await rows(0)).map(([n]) => n)).toEqual(['2', '1']);
  expect(await query('SELECT count(*) FROM t')).toEqual([['2']]);
  await filter('n', '>', '1 OR true');
  await page.getByText('“1 OR true” is not a number.').waitFor();
});

test('a range is selected and copied, with formulas kept as text', async () => {
  const { spot, press, clipboard } = await result(
    "SELECT * FROM VALUES (-1, '=1+1', 'x'), (2, 'a\\tb', 'y'), (3, NULL, 'z') AS t(n, s, u)",
  );
  await spot(0, 0).click();
  await press('Shift+ArrowRight', 'Shift+ArrowDown', 'ControlOrMeta+C');
  await eventually(clipboard).toBe(`-1\t'=1+1\n2\t"a\tb"`);
  await spot(1, 2).dragTo(spot(2, 1));
  await press('ControlOrMeta+C');
  await eventually(clipboard).toBe('"a\tb"\ty\n\tz');
  await press('ControlOrMeta+A', 'ControlOrMeta+C');
  await eventually(clipboard).toMatch(/^n\ts\tu\n-1.*\n3\t\tz$/s);
});

test('the keyboard sorts, opens a column’s menu and opens a nested value, and letters do not reach the cell', async () => {
  const { page, spot, press, rows, cells } = await result(
    "SELECT -id AS n, named_struct('tags', array('a', 'b')) AS s FROM range(3)",
  );
  await spot(0, 1).click();
  await press('d', 'd', 'Enter');
  await page.getByRole('dialog').getByText('tags:', { exact: true }).click();
  await eventually(() => page.getByRole('dialog').innerText()).toMatch(/0: a\s+1: b/);
  await press('Escape', 'ArrowLeft', 'ArrowUp', 'Enter');
  await eventually(async () => (await rows(0))[0]).toEqual(['-2', '{tags: ["a", "b"]}']);
  await press('Alt+ArrowDown', 'ArrowDown', 'Enter');
  await eventually(async () => (await rows(0))[0]?.[0]).toBe('0');
  expect(await cells.count()).toBe(1);
});

test('the whole filtered result is saved as CSV, JSON lines or Parquet', async () => {
  const { page, button, filter, read, query } = await result("SELECT id, concat('=', id) AS formula FROM range(9000)");
  await filter('id', '>=', '1000');
  for (const [title, extension] of [
    ['CSV', 'csv'],
    ['JSON lines', 'jsonl'],
    ['Parquet', 'parquet'],
  ]) {
    await button('Copy or save the rows').click();
    await page.getByRole('menuitem', { name: `Save as ${title}…` }).click();
    await button('Save', page.getByRole('dialog')).click();
    await page.getByText(`Saved 8,000 rows to result.${extension}`).waitFor();
    expect(await query(`SELECT count(*), min(id) FROM read_files('result.${extension}')`)).toEqual([['8000', '1000']]);
  }
  expect(read('result.csv')).toContain("1000,'=1000");
});

test('a short result is sorted as it was shown, without running its query again', async () => {
  const { rows, header, write } = await result("SELECT * FROM read_files('a.csv')", { 'a.csv': 'n\n2\n1\n' });
  write({ 'a.csv': 'n\n9\n' });
  await header('n').click();
  await eventually(() => rows(0)).toEqual([['1'], ['2']]);
});
