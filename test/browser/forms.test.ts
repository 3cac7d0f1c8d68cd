import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { drop, field, MESSY, tab, textOf } from './forms.ts';
import { eventually, notebook, workbench } from './workbench.ts';

test('a messy folder that is dropped on the page becomes a correct, repeatable merge, with no SQL typed', async () => {
  const elsewhere = project(MESSY);
  const { page, cell, button, rows, counts, run, query, write, accessibilityFaults } = await workbench();
  await drop(page, elsewhere.at('orders'));
  const [source, load] = [cell('Source'), cell('Load')];
  await eventually(async () => (await rows('Source')).length).toBe(7);
  expect(await field(source, 'Pattern').inputValue()).toBe('*.csv');
  await tab(source, 'Columns differ').waitFor();

  await tab(source, '3 files, 1 left out').click();
  await source.getByRole('row', { name: /README.txt.*Leaves it out/ }).waitFor();
  await tab(source, 'Columns differ').click();
  await source.getByRole('columnheader', { name: 'coupon', exact: true }).waitFor();
  expect(await source.getByRole('row', { name: /orders_2024-01.csv.*missing/ }).count()).toBe(1);
  await tab(source, 'Raw lines').click();
  await eventually(() => field(source, 'Raw lines').first().innerText()).toContain('Orders export');
  await field(source, 'Parsed rows').getByText('SPRING').waitFor();
  expect(await accessibilityFaults()).toEqual([]);
  await tab(source, 'Options').click();
  await field(source, 'Separator').waitFor();
  await tab(source, 'Options').click();

  await button('Load into a table').click();
  await button('Update or insert').click();
  await button('Remove order_id from the key').waitFor();
  await load.getByText('2 of the 7 rows repeat a key: only the one with the highest updated_at is kept.').waitFor();
  await button('Preview load', load).click();
  await eventually(() => counts('Load')).toMatchObject({ inserted: 5 });
  expect(await accessibilityFaults()).toEqual([]);

  const table = async () => textOf(await query('SELECT order_id, total FROM orders ORDER BY 1'));
  await run('Load');
  await eventually(table).toBe('1,10.50 2,25.00 3,7.25 4,99.90 5,1.00');
  await tab(source, 'none to load').waitFor();
  await run('Load');
  await load.getByText('Nothing new to load').waitFor();

  write({
    'orders/orders_2024-04.csv': 'order_id,total,updated_at\n3,8.00,2024-04-01 00:00:00\n4,0.10,2020-01-01 00:00:00\n',
  });
  await run('Load');
  await eventually(table).toBe('1,10.50 2,25.00 3,8.00 4,99.90 5,1.00');
  await tab(load, /columns/).click();
  await tab(page, /^Log/).click();
  await page.getByText('merge: 1 updated').waitFor();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await accessibilityFaults()).toEqual([]);
  await page.setViewportSize({ width: 620, height: 900 });
  await eventually(() => load.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
});

test('an expert reads, cleans, loads and explores from the keyboard', async () => {
  const { page, cell, rows, counts, press, texts, idle, query, accessibilityFaults } = await workbench(MESSY);
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  await page.getByRole('treeitem', { name: 'orders' }).waitFor();
  await press('1', 'ArrowRight');
  await page.getByRole('treeitem', { name: 'late' }).waitFor();
  await press('ArrowDown', 'r');
  expect(await focused()).toBe('README.txt');
  await press('ArrowLeft', 'Enter');
  await eventually(async () => (await rows('Source')).length).toBe(7);

  await press('f');
  await eventually(async () => (await texts())[0]).toContain("pathGlobFilter => '*.csv'");
  await cell('Source').locator('.monaco-editor.focused').waitFor();
  await press('Escape', 'f');
  await eventually(() => page.evaluate(() => document.activeElement.value)).toBe('orders');
  await press('Escape', 'e');
  const explorer = page.getByRole('complementary', { name: 'Column explorer' });
  await explorer.getByText('All 7 rows').waitFor();
  await eventually(() => explorer.getByRole('group', { name: 'coupon' }).innerText()).toContain('86%');
  await press('Tab', 'Tab', 'Tab', 'Enter');
  await eventually(() => explorer.getByRole('listitem').first().innerText()).toMatch(/Ann\s+2\s+29%/);
  expect(await accessibilityFaults()).toEqual([]);

  await press('Escape', 'l');
  await eventually(() => page.evaluate(() => document.activeElement.value)).toBe('orders');
  await press('ControlOrMeta+A');
  await page.keyboard.type('shop.sales');
  await press('ControlOrMeta+Enter');
  await eventually(() => counts('Load')).toMatchObject({ inserted: 7 });
  await idle();
  expect(await query('SELECT count(DISTINCT _source_file) FROM shop.sales')).toEqual([['3']]);

  await press('Escape', '2');
  await page.getByRole('treeitem', { name: 'sales' }).getByText('7 rows').waitFor();
  await press('End', 'ArrowRight');
  await page.getByRole('treeitem', { name: 'coupon' }).waitFor();
  expect(await accessibilityFaults()).toEqual([]);
  await press('Enter');
  await eventually(async () => (await rows(2)).length).toBe(7);
});

test('the Source form and its SQL are one cell, and other SQL is left alone', async () => {
  const own = "CREATE OR REPLACE TEMP VIEW mine AS\nSELECT id + 1 AS id FROM read_files('in/people.csv')";
  const formed = "-- From the office\nCREATE OR REPLACE TEMP VIEW raw AS\nSELECT * FROM STREAM read_files('in');";
  const { page, cell, button, rows, run, texts, press, read } = await workbench({
    'notebook.sql': notebook({ title: 'Source', text: formed }, own),
    'in/people.csv': 'id;born;note\n1;03/04/2001;n/a\n2;05/06/2002; hi \n',
    'in/stock_1.csv': 'sku,left\na,1\n',
  });
  const source = cell('Source');
  expect(await button('Form', cell(1)).count()).toBe(0);
  await button('Only people*.csv').waitFor();
  await button('Only people*.csv').click();
  await eventually(async () => (await rows('Source')).length).toBe(2);

  await tab(source, 'Options').click();
  await button('Pin what was detected').click();
  await field(source, 'Text for NULL').fill('n/a');
  await field(source, 'Date format').fill('dd/MM/yyyy');
  await eventually(async () => (await rows('Source'))[0]).toEqual(['1', '2001-04-03', 'NULL']);
  await tab(source, 'Column types').click();
  await field(source, 'note').fill('int');
  await source.getByRole('alert').waitFor();
  await field(source, 'note').fill('');
  await field(source, 'id').fill('string');
  await eventually(() => source.locator('.ag-header').innerText()).toMatch(/id\s+string/i);

  await button('Load into a table').click();
  const editNote = async (within, item) => {
    await within.locator('.ag-header-cell', { hasText: 'note' }).getByRole('button').click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  await source.scrollIntoViewIfNeeded();
  await editNote(source, 'Trim');
  await eventually(async () => (await rows('Clean'))[1]).toEqual(['2', '2002-06-05', 'hi']);
  await editNote(cell('Clean'), 'Rename…');
  await page.keyboard.type('remark');
  await press('Enter');
  await eventually(() => cell('Clean').locator('.ag-header').innerText()).toContain('remark');
  expect(await field(cell('Load'), 'Rows from').inputValue()).toBe('clean_raw');
  await run('Load');

  await button('SQL', source).click();
  await eventually(async () => (await texts())[0]).toContain("schemaHints => 'id STRING'");
  await press('ControlOrMeta+S');
  await eventually(() => read('notebook.sql')).toContain("sep => ';'");
  expect(read('notebook.sql')).toContain('-- From the office');
  expect(read('notebook.sql')).toContain(own);
});

test('the Load form shows conflicts, keeps guards, and asks before it overwrites', async () => {
  const { page, cell, button, run, counts, query, accessibilityFaults } = await workbench({
    'notebook.sql': notebook(
      "CREATE TABLE stock (item STRING, qty INT, place STRING); INSERT INTO stock VALUES ('old', 1, 'x')",
      "CREATE OR REPLACE TEMP VIEW raw AS\nSELECT * FROM STREAM read_files('in');",
    ),
    'in/1.csv': 'name,qty\nnut,few\n',
    'in/2.csv': 'name,qty\nnut,3\nbolt,4\n',
  });
  const load = cell('Load');
  await run(0);
  await button('Load').click();
  await field(load, 'Table').fill('stock');
  await tab(load, '2 columns, 1 to check').click();
  await load.getByText('INT: not every STRING fits').waitFor();
  await button('Rename or compute name').click();
  await field(load, 'Column').fill('item');
  await button('Fill place').click();
  await field(load, 'Expression for place').fill("upper('a'");
  await load.getByText('The expression for place is not valid SQL.').waitFor();
  await button('Run', load).click();
  await page.getByText('Nothing ran.').waitFor();
  await field(load, 'Expression for place').fill("upper('a')");

  await button('Overwrite', load).click();
  await load.getByText('Choose the files that hold the whole table').waitFor();
  await field(load, 'Which files').selectOption('name');
  await tab(load, 'Guards').click();
  await field(load, 'Fewest rows').fill('3');
  await button('Run', load).click();
  const question = page.getByRole('dialog', { name: 'Overwrite stock?' });
  await question.waitFor();
  await button('Overwrite', question).click();
  await eventually(() => load.locator('.error-card').innerText()).toContain('minRows');
  expect(await accessibilityFaults()).toEqual([]);

  await field(load, 'Fewest rows').fill('2');
  await button('Run', load).click();
  await button('Cancel', question).click();
  expect(await query('SELECT item FROM stock')).toEqual([['old']]);
  await button('Run', load).click();
  await button('Overwrite', question).click();
  await eventually(() => counts('Load')).toMatchObject({ inserted: 2 });
  expect(textOf(await query('SELECT * FROM stock ORDER BY qty'))).toBe('nut,3,A bolt,4,A');
});

test('history needs no typing either, and an error in a form can be shown in its SQL', async () => {
  const { page, cell, button, run, query } = await workbench({
    'notebook.sql': notebook("CREATE OR REPLACE TEMP VIEW raw_prices AS\nSELECT * FROM STREAM read_files('in');"),
    'in/1.csv': 'sku,price,changed_on\na,1,2024-01-01\nb,5,2024-01-01\na,2,2024-02-01\n',
  });
  const load = cell('Load');
  await button('Load').click();
  await button('More', load).click();
  await page.getByRole('menuitem', { name: 'Keep history' }).click();
  await button('Remove sku from the key').waitFor();
  await run('Load');
  await eventually(async () => textOf(await query('SELECT price FROM prices WHERE is_current ORDER BY sku'))).toBe(
    '2 5',
  );
  await tab(load, 'Guards').click();

  await field(load, 'Rows from').fill('raw_pries');
  await run('Load');
  await load.getByTitle('Go there').click();
  await load.locator('.monaco-editor.focused').waitFor();
});

test('a merge is made, previewed and run without the mouse', async () => {
  const { page, cell, button, press, counts } = await workbench(MESSY);
  const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
  async function tabTo(name) {
    for (let presses = 0; presses < 20 && !(await hasFocus(button(name))); presses++) await press('Tab');
    await press('Enter');
  }
  await page.getByRole('treeitem', { name: 'orders' }).waitFor();
  await press('1', 'Enter');
  await button('Load into a table').waitFor();
  await press('l');
  await tabTo('Update or insert');
  await button('Remove order_id from the key').waitFor();
  await press('ControlOrMeta+Shift+Enter');
  await tabTo('Run this load');
  await cell('Load').getByText('Loaded 5 rows').waitFor();
  expect(await counts('Load')).toEqual({ inserted: 5, loadedFiles: 3 });
  await press('3');
  await page.getByText('merge: 5 inserted').waitFor();
  await press('Escape');
  expect(await hasFocus(cell('Load'))).toBe(true);
});
