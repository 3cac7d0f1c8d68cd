import fs from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, notebook, workbench } from './workbench.ts';

const MARKUP = '<img src=x onerror=alert(1) class=planted>';

test('markup in values, column names, file names, titles and errors stays text', async () => {
  const file = process.platform === 'win32' ? 'a.csv' : `${MARKUP}.csv`;
  const { page, cell, runAll, rows } = await workbench({
    [`in/${file}`]: `id,${MARKUP}\n1,${MARKUP}\n`,
    'notebook.sql': notebook(
      { title: MARKUP, text: "SELECT * FROM read_files('in')" },
      "INSERT INTO t SELECT id FROM STREAM read_files('in')",
      `SELECT raise_error('${MARKUP}')`,
    ),
  });
  await runAll();
  await eventually(() => rows(0)).toEqual([['1', MARKUP]]);
  expect(await cell(0).locator('.grid .grid-header').last().innerText()).toContain(MARKUP);
  await cell(1).getByRole('tab', { name: '1 file' }).click();
  expect(await cell(1).locator('.load-details').innerText()).toContain(file);
  expect(await cell(2).locator('.error-card').innerText()).toContain(MARKUP);
  expect(await page.locator('.planted').count()).toBe(0);
});

test('Markdown cannot run, fetch, restyle or ask for anything', async () => {
  const text = `# Safe\n${MARKUP}<script>alert(1)</script><style>main{display:none}</style><form><input></form>
<p style="position:fixed" id="root">over</p>\n\n[a](javascript:alert(1)) ![b](https://pictures.invalid/b.png) [c](https://docs.invalid/)`;
  const { cell, faults } = await workbench({ 'notebook.sql': notebook({ kind: 'markdown', text }) });
  const prose = cell(0).locator('.prose');
  await prose.getByRole('heading', { name: 'Safe' }).waitFor();
  expect(await prose.locator('script, style, form, input, [onerror], [style], [id], [class], [src]').count()).toBe(0);
  expect(await prose.locator('[href]').evaluateAll((links) => links.map((link) => [link.href, link.rel]))).toEqual([
    ['https://docs.invalid/', 'noreferrer'],
  ]);
  // Chromium reports the handler while the sanitiser parses it, in a document that runs nothing.
  expect(faults.splice(0).filter((fault) => !fault.includes('inline event handler'))).toEqual([]);
});

test('opening someone else’s notebook runs nothing, and neither does looking through it', async () => {
  const { cells, edit, press, at, page } = await workbench({
    'notebook.sql': notebook(
      'CREATE TABLE t AS SELECT 1 AS n',
      { kind: 'duckdb', text: 'CREATE TABLE u AS SELECT 1' },
      'SELECT 1',
    ),
  });
  for (const index of [0, 1, 2]) await edit(index);
  await press('Escape');
  // Longer than the pause after which typing would start a preview.
  await page.waitForTimeout(1000);
  expect(await cells.evaluateAll((all) => all.map((cell) => cell.dataset.state))).toEqual(['idle', 'idle', 'idle']);
  expect(fs.existsSync(at('warehouse.duckdb'))).toBe(false);
});
