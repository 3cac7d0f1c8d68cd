import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { loadbook } from './command-line.ts';
import { eventually, notebook, visit } from './workbench.ts';

const ROWS = 60_000;
const onLinux = test.runIf(process.platform === 'linux');

/** `:work` makes a row as slow as is wanted. */
const LOAD = `INSERT INTO t SELECT id, length(sha2(repeat(name, CAST(:work AS INT)), 256)) AS size
  FROM STREAM read_files('in')`;

onLinux('a load that loses its window, its socket or its engine writes nothing and leaves no files', async () => {
  const lines = Array.from({ length: ROWS }, (_, id) => `${id},café ${id}\n`).join('');
  // Neither can be read where it lies, so the load has temporary files.
  const files = { 'in/a.csv.gz': gzipSync(Buffer.from(`id,name\n${lines}`, 'latin1')), 'a.sql': notebook(LOAD) };
  const { url, at, query, killEngine, ...first } = await loadbook(files, 'a.sql', '--param', 'work=10000');
  const scratchFiles = () =>
    fs.readdirSync(at('.tmp'), { recursive: true }).filter((name) => /^loadbook-scratch.*\/./.test(name));
  async function startLoad({ button, cell }) {
    await button('Run', cell(0)).click();
    await cell(0).getByText('Writing').waitFor();
    expect(scratchFiles()).not.toEqual([]);
  }

  await startLoad(first);
  await first.page.close();
  await eventually(scratchFiles).toEqual([]);

  const init = () => {
    globalThis.WebSocket = class extends WebSocket {
      constructor(address) {
        super(address);
        Object.assign(globalThis, { socket: this });
      }
    };
  };
  const second = await visit(url, { init });
  const { page, cell, run, counts } = second;
  for (const interrupt of [() => page.evaluate('socket.close()'), killEngine]) {
    await startLoad(second);
    await interrupt();
    await cell(0).getByText('The connection to the engine was lost.').waitFor();
    await page.locator('.banner[role=alert]').waitFor({ state: 'detached' });
    await page.evaluate('new Promise((done) => setInterval(() => socket.readyState === 1 && done(), 50))');
  }
  expect(await query("SHOW TABLES LIKE 't'")).toEqual([]);

  await page.getByLabel(':work').fill('1');
  await run(0);
  expect(await counts(0)).toEqual({ inserted: ROWS, loadedFiles: 1 });
  await run(0);
  expect(await query('SELECT count(*), count(DISTINCT id) FROM t')).toEqual([[`${ROWS}`, `${ROWS}`]]);
  expect(scratchFiles()).toEqual([]);
});

onLinux('a kill during a save leaves the old text or the new, and the next save works', async () => {
  const [before, after] = [notebook('SELECT 1'), notebook('SELECT 2')];
  const { page, folder, at, retype, press, killEngine } = await loadbook({ 'a.sql': before }, 'a.sql');
  const read = () => fs.readFileSync(at('a.sql'), 'utf8');
  await retype(0, 'SELECT 2');
  const watcher = fs.watch(folder, (_, name) => {
    if (!name.endsWith('.partial')) return;
    watcher.close();
    killEngine();
  });
  onTestFinished(() => watcher.close());
  await press('ControlOrMeta+S');
  await page.getByText('The engine has restarted').waitFor();
  expect([before, after]).toContain(read());

  await press('ControlOrMeta+S');
  await eventually(() => page.title()).toBe('a.sql – Loadbook');
  expect(read()).toBe(after);
  expect(await page.getByText('was changed by another program').count()).toBe(0);
});
