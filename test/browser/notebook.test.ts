import { expect, test } from 'vitest';
import { eventually, notebook, workbench } from './workbench.ts';

const open = (...cells) => workbench({ 'notebook.sql': notebook(...cells) });

test('a notebook is written, run and saved from the keyboard alone', async () => {
  const { page, press, rows, read, cell } = await workbench();
  await page.getByRole('heading', { name: /exactly once/ }).waitFor();
  await press('b', 'm', 'Enter');
  await page.locator('.monaco-editor.focused').waitFor();
  await page.keyboard.type('# Title');
  await press('Shift+Enter');
  await page.keyboard.type('SELECT 6 * 7 AS answer;');
  await press('ControlOrMeta+Enter');
  await eventually(() => rows(1)).toEqual([['42']]);
  expect(await cell(0).getByRole('heading').innerText()).toBe('Title');

  await press('ControlOrMeta+S');
  await eventually(() => page.getByRole('button', { name: 'Save', exact: true }).last().isEnabled()).toBe(true);
  await press('Enter');
  await eventually(() => page.title()).toBe('notebook.sql – Loadbook');
  expect(read('notebook.sql')).toBe(notebook({ kind: 'markdown', text: '# Title' }, 'SELECT 6 * 7 AS answer;'));
});

test('Jupyter’s keys move, delete, paste, merge and split cells, and each step can be undone', async () => {
  const { page, press, texts, edit } = await open('SELECT 1', 'SELECT 2', 'SELECT 3');
  const step = async (keys, expected) => {
    await press(...keys.split(' '));
    await eventually(texts).toEqual(expected);
  };
  // A key waits while the editor loads, and `d d` must come in quick succession.
  await page.locator('.monaco-editor').nth(2).waitFor();
  await step('j d d', ['SELECT 1', 'SELECT 3']);
  await step('z', ['SELECT 1', 'SELECT 2', 'SELECT 3']);
  await step('Shift+Z', ['SELECT 1', 'SELECT 3']);
  await step('z Control+Shift+ArrowUp', ['SELECT 2', 'SELECT 1', 'SELECT 3']);
  await step('Shift+J x v', ['SELECT 3', 'SELECT 2', 'SELECT 1']);
  await step('Shift+M', ['SELECT 3', expect.stringMatching(/^SELECT 2;\s+SELECT 1$/)]);
  await edit(1);
  await step('ControlOrMeta+End Home ControlOrMeta+Shift+Minus', ['SELECT 3', 'SELECT 2;', 'SELECT 1']);
  await step('Home ArrowUp End 0 Escape Escape', ['SELECT 3', 'SELECT 2;0', 'SELECT 1']);
});

test('undoing a deletion keeps what was typed elsewhere since', async () => {
  const { press, texts, retype } = await open('SELECT 1', 'SELECT 2');
  await press('d', 'd');
  await retype(0, 'SELECT 22');
  await press('Escape', 'z');
  await eventually(texts).toEqual(['SELECT 1', 'SELECT 22']);
});

test('cells are dragged into another order', async () => {
  const { cell, texts } = await open('SELECT 1', 'SELECT 2', 'SELECT 3');
  await cell(2)
    .locator('.grip')
    .dragTo(cell(0), { targetPosition: { x: 200, y: 4 } });
  await eventually(texts).toEqual(['SELECT 3', 'SELECT 1', 'SELECT 2']);
});

test('editing a view marks what depends on it, runs no write, and restoring it clears the marks', async () => {
  const view = 'CREATE TEMP VIEW v AS SELECT 1 AS n';
  const { cells, runAll, retype, query, rows } = await open(view, 'INSERT INTO t SELECT * FROM v', 'SELECT 5');
  const states = () => cells.evaluateAll((all) => all.map((cell) => cell.dataset.state));
  await runAll();
  await retype(0, view.replace('1', '2'));
  await eventually(() => rows(0)).toEqual([['2']]);
  await eventually(states).toEqual(['done', 'stale', 'done']);
  await retype(0, view);
  await eventually(states).toEqual(['done', 'done', 'done']);
  expect(await query('SELECT * FROM t')).toEqual([['1']]);
});

test('a write marks the cells that read its table', async () => {
  const { cell, runAll, run } = await open('INSERT INTO t SELECT 1 AS n', 'SELECT count(*) FROM t');
  await runAll();
  await run(0);
  await eventually(() => cell(1).innerText()).toContain('Inputs changed');
});

test('Run all stops at the first failure, and Run to here stops here', async () => {
  const { cells, cell, runAll, command, idle, button } = await open(
    'SELECT 1',
    'SELECT 2',
    'SELECT nothing',
    'SELECT 4',
  );
  const states = () => cells.evaluateAll((all) => all.map((one) => one.dataset.state));
  await cell(1).focus();
  await command('run to here');
  await idle();
  await eventually(states).toEqual(['done', 'done', 'idle', 'idle']);
  await runAll();
  expect(await states()).toEqual(['done', 'done', 'failed', 'idle']);
  expect(await button('Run all').isVisible()).toBe(true);
});

test('parameters are inputs, and stay values', async () => {
  const { page, cell, run, rows } = await open('SELECT :who AS who');
  await run(0);
  expect(await cell(0).getByRole('alert').innerText()).toContain('who');
  await page.getByLabel(':who').fill("O'Brien'; --");
  await run(0);
  await eventually(() => rows(0)).toEqual([["O'Brien'; --"]]);
  await page.getByLabel(':who').fill('Ada');
  await eventually(() => cell(0).innerText()).toContain('Inputs changed');
});

test('a %duckdb cell runs DuckDB’s own SQL on the notebook’s views', async () => {
  const { run, rows } = await open('CREATE TEMP VIEW v AS SELECT 7 AS n', {
    kind: 'duckdb',
    text: 'FROM v SELECT n // 2',
  });
  await run(1);
  await eventually(() => rows(1)).toEqual([['3']]);
});

test('of 200 cells only those near the viewport get an editor, and the palette finds the others', async () => {
  const { page, command, cell } = await open(...Array.from({ length: 200 }, (_, n) => `SELECT ${n} AS number_${n}`));
  await cell(2).locator('.monaco-editor').waitFor();
  await command('number_187');
  await cell(188).locator('.monaco-editor').waitFor();
  await cell(2).locator('.static-code').waitFor();
  expect(await page.locator('.cell .monaco-editor').count()).toBeLessThan(30);
  expect(await cell(100).innerText()).toBe('');
  await cell(100).scrollIntoViewIfNeeded();
  await cell(100).getByText('number_100').waitFor();
});

test('Tab reaches a cell’s grid, Escape returns to the cell, and a click outside ends editing', async () => {
  const { page, cell, run, press, edit } = await open('SELECT 1 AS n');
  await run(0);
  await cell(0).locator('.ag-cell').first().waitFor();
  const focusIsIn = (selector) => page.evaluate((within) => document.activeElement.closest(within) !== null, selector);
  await cell(0).focus();
  for (let presses = 0; presses < 12 && !(await focusIsIn('.grid')); presses++) await press('Tab');
  expect(await focusIsIn('.grid')).toBe(true);
  await press('Tab');
  expect(await focusIsIn('.result-foot')).toBe(true);
  await press('Escape');
  expect(await cell(0).evaluate((element) => element === document.activeElement)).toBe(true);
  await edit(0);
  await page.locator('.notebook').click({ position: { x: 5, y: 400 } });
  expect(await cell(0).getAttribute('class')).not.toContain('editing');
});

test('Run all does not wait for the rows of a slow view', async () => {
  const slow = 'CREATE TEMP VIEW v AS SELECT max(md5(CAST(id AS STRING))) AS h FROM range(20000000000)';
  const { cell, runAll, rows } = await open(slow, 'SELECT 1');
  await runAll();
  expect(await cell(0).innerText()).toContain('Run this cell by itself');
  await eventually(() => rows(1)).toEqual([['1']]);
});
