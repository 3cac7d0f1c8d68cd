/**
 * Times the window in Chromium: `node test/bench/workbench.mjs [megabytes of CSV]`, after a build.
 * A time ends when the frame that shows the thing has been painted. Beside it stands the CPU time of the page's main thread.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { chromium } from 'playwright-core';
import { provideChromium, QUIET_FLAGS } from '../../scripts/chromium.mjs';
import { root } from '../../scripts/programs.mjs';

const TYPED = ", upper('some text') AS first_name, 2 + 3 AS total, 4 AS quantity";
const NEW_ROWS = '.cell-output:not(.old) .first-rows';
const CELLS = { preview: 0, typing: 1, load: 2, wide: 3, otherLoad: 4 };

const megabytes = Number(process.argv[2] ?? 3000);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'loadbook-bench-'));
const csv = path.join(folder, 'orders.csv');
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
const results = {};

function note(name, walls, cpu) {
  const [median, slow] = [0.5, 0.9].map((share) => Math.round(quantile(walls, share)));
  results[name] = {
    ms: median,
    ...(walls.length > 1 && { 'slowest tenth': slow }),
    ...(cpu && { 'page CPU': Math.round(cpu) }),
  };
}

function writeFiles() {
  const line = (n) =>
    `${n},2025-03-${10 + (n % 20)},user${(n * 7919) % 100_003}@example.com,${(n % 9973) / 100},${n % 7},item ${n % 811}\n`;
  const block = times(100_000, line).join('');
  fs.writeFileSync(csv, 'id,ordered,email,total,quantity,item\n');
  for (let size = 0; size < megabytes * 1e6; size += block.length) fs.appendFileSync(csv, block, { flush: true });
  const wideLine = (row) =>
    times(1000, (n) => (row === 0 ? `c${n}` : [row * n, `t${row % 50}`, row / 4][n % 3])).join();
  fs.writeFileSync(path.join(folder, 'wide.csv'), times(2000, wideLine).join('\n'));
  const cells = [
    "SELECT * FROM read_files('orders.csv')",
    'SELECT 1',
    "INSERT INTO t SELECT * FROM STREAM read_files('orders.csv')",
    "SELECT * FROM read_files('wide.csv')",
    "INSERT INTO u SELECT *, sha2(repeat(email, 200), 256) AS h FROM STREAM read_files('orders.csv')",
    ...times(195, (n) => `CREATE TEMP VIEW v${n} AS\nSELECT id, id + ${n} AS n\nFROM range(10)`),
  ];
  const text = cells.join('\n\n-- COMMAND ----------\n\n');
  fs.writeFileSync(path.join(folder, 'bench.sql'), `-- Databricks notebook source\n${text}\n`);
}

/** Runs in the page before its own code. Times count from the last key press, or from the asking for the page. */
function installWatches() {
  let pressed = 0;
  const painted = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => scheduler.postTask(() => resolve(performance.now()), { priority: 'user-blocking' })),
    );
  window.keys = [];
  addEventListener(
    'keydown',
    async ({ timeStamp }) => {
      pressed = timeStamp;
      window.keys.push((await painted()) - timeStamp);
    },
    true,
  );
  // Looking in every frame would itself take a core from the work that is being timed.
  window.appearing = (selector) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(async () => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        resolve((await painted()) - pressed);
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  window.watched = Promise.all(['.cell', '.monaco-editor .view-line'].map(window.appearing));
}

async function openPage(url) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  page.setDefaultTimeout(600_000);
  await page.addInitScript(installWatches);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const cpu = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  // The browser's own start is not the page's.
  await page.waitForTimeout(1500);
  await page.goto(url, { waitUntil: 'commit' });
  return { page, cpu, cell: (name) => page.locator('.cell').nth(CELLS[name]) };
}

/** Runs a cell, and gives the time until each of these shows in it. */
async function timeRun({ page, cell }, name, ...selectors) {
  await cell(name).focus();
  const id = await cell(name).getAttribute('id');
  await page.waitForTimeout(300);
  await page.evaluate(
    (all) => void (window.watched = Promise.all(all.map(window.appearing))),
    selectors.map((one) => `#${id} ${one}`),
  );
  await page.keyboard.press('Control+Enter');
  return page.evaluate('watched');
}

/** Each run but the first replaces the rows of the one before. */
async function timePreviews(tab, name, rounds) {
  const runs = [];
  while (runs.length < rounds) {
    runs.push(await timeRun(tab, name, NEW_ROWS, `${NEW_ROWS} + .grid .ag-cell[col-id="2"]:not(:empty)`));
    await tab.cell(name).and(tab.page.locator('[data-state=done]')).waitFor();
  }
  await tab.page.keyboard.press('Control+K');
  await tab.page.keyboard.type('clear all outputs\n');
  return { rows: runs.map(([rows]) => rows), grid: runs.map(([, grid]) => grid) };
}

async function timeTyping({ page, cpu }, name, field) {
  await field.click();
  await page.keyboard.press('Control+End');
  await page.evaluate('keys = []');
  const before = await cpu();
  await page.keyboard.type(TYPED, { delay: 120 });
  note(name, await page.evaluate('keys'), ((await cpu()) - before) / TYPED.length);
}

/** Each page has a context of its own, and so nothing cached. */
async function timeStart(url) {
  const starts = [];
  while (starts.length < 3) {
    const { page } = await openPage(url);
    starts.push(await page.evaluate('watched'));
    await page.context().close();
  }
  for (const [at, name] of ['200 cells shown', 'editor ready'].entries())
    note(
      name,
      starts.map((start) => start[at]),
    );
}

async function measure(url) {
  await timeStart(url);
  const tab = await openPage(url);
  const { page, cell } = tab;
  await page.waitForTimeout(3000);

  const { rows, grid } = await timePreviews(tab, 'preview', 8);
  note('first rows, first run', [rows.shift()]);
  note('first rows, later runs', rows);
  note('the grid takes over', grid);
  note('first rows of 1,000 columns', (await timePreviews(tab, 'wide', 1)).rows);
  await timeTyping(tab, 'a key', cell('typing').locator('.view-lines'));

  await timeRun(tab, 'otherLoad', '[role=progressbar]');
  await timeTyping(tab, 'a key, during a load', cell('typing').locator('.view-lines'));
  note('first rows, during a load', (await timePreviews(tab, 'preview', 3)).rows);
  // There is no such button if the load ended too soon to be in the way.
  await cell('otherLoad').getByRole('button', { name: 'Stop' }).click({ timeout: 2000 });
  await cell('otherLoad').getByText('Stopped').first().waitFor();

  note('load', await timeRun(tab, 'load', '.load-card'));

  await page.evaluate(() => document.body.replaceChildren(document.createElement('textarea')));
  await timeTyping(tab, 'a key, in a bare text area', page.locator('textarea'));
}

async function timePlainDuckDb() {
  const instance = await DuckDBInstance.create(path.join(folder, 'plain.duckdb'), {
    autoinstall_known_extensions: 'false',
  });
  const connection = await instance.connect();
  const start = performance.now();
  await connection.run('CREATE TABLE t AS FROM read_csv($1)', [csv]);
  connection.closeSync();
  instance.closeSync();
  note('load, plain DuckDB', [performance.now() - start]);
}

writeFiles();
const env = { ...process.env, LOADBOOK_HOME: path.join(folder, '.home') };
const cli = spawn(process.execPath, [path.join(root, 'dist', 'cli.js'), 'bench.sql', '--no-open'], {
  cwd: folder,
  env,
});
const address = once(cli.stdout, 'data');
const browser = await chromium.launch({ executablePath: await provideChromium(), args: QUIET_FLAGS });
try {
  await measure(String((await address)[0]).trim());
  await timePlainDuckDb();
} finally {
  console.table(results);
  await browser.close();
  cli.kill();
  await once(cli, 'exit');
  fs.rmSync(folder, { recursive: true, force: true });
}
