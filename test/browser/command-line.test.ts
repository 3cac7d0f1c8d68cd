import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { electronRuntime } from '../../core/cli/workbench/desktop.ts';
import { serve } from '../server/serve.ts';
import { project } from '../support/project.ts';
import { CLI, loadbook } from './command-line.ts';
import { eventually, notebook, visit } from './workbench.ts';

test('--sample opens a copy, and the address bar keeps no token', async () => {
  const { page, at, url, child, exited } = await loadbook({}, 'open', '--sample');
  await page.getByRole('heading', { name: 'Orders from a coffee shop' }).waitFor();
  expect(fs.existsSync(at('.home/samples/orders/landing'))).toBe(true);
  expect(page.url()).toBe(new URL('/', url).href);
  child.kill();
  await exited;
  await eventually(() => page.locator('.banner[role=alert]').innerText()).toContain('The engine is not answering');
});

test('a data file shows its rows at once, with no command named', async () => {
  const { rows } = await loadbook({ "in/o'clock.csv": 'id,name\n1,Ada\n' }, "in/o'clock.csv");
  await eventually(() => rows(0)).toEqual([['1', 'Ada']]);
});

test('--db and --param reach the notebook', async () => {
  const files = { 'a.sql': notebook('CREATE TABLE t AS SELECT :city AS city; SELECT * FROM t') };
  const { rows, runAll, at, page } = await loadbook(files, 'a.sql', '--db', 'other.duckdb', '--param', 'city=Oslo');
  expect(await page.getByRole('banner').innerText()).toContain('other.duckdb');
  await runAll();
  await eventually(() => rows(0)).toEqual([['Oslo']]);
  expect([at('other.duckdb'), at('warehouse.duckdb')].map(fs.existsSync)).toEqual([true, false]);
});

test.runIf(process.platform === 'linux')('an engine that dies is restarted, and the page keeps its work', async () => {
  const { page, killEngine, retype, run, rows } = await loadbook({ 'a.sql': notebook('SELECT 1') }, 'a.sql');
  await retype(0, 'SELECT 2');
  killEngine();
  await page.getByText('The engine has restarted').waitFor();
  await run(0);
  await eventually(() => rows(0)).toEqual([['2']]);
});

test('a misspelt command and a port in use are named', async () => {
  const fails = (...args) => spawnSync(process.execPath, [CLI, ...args, '--no-open'], { encoding: 'utf8' });
  expect(fails('previw')).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean preview?') });
  const { port } = new URL((await serve()).url);
  expect(fails('--port', port)).toMatchObject({ status: 1, stderr: expect.stringContaining(`port ${port}`) });
});

test.runIf(process.platform === 'linux' && !electronRuntime())(
  'without Electron one line says so, and the browser is given a ticket and not the token',
  async () => {
    const { at, folder } = project({ 'bin/xdg-open': '#!/bin/sh\necho "$1" > opened\n' });
    fs.chmodSync(at('bin/xdg-open'), 0o755);
    const child = spawn(process.execPath, [CLI], { cwd: folder, env: { PATH: at('bin'), LOADBOOK_HOME: at('.home') } });
    onTestFinished(() => void child.kill());
    expect(String((await once(child.stderr, 'data'))[0])).toMatch(/^.*Electron.*opens in your browser\.\n/);
    await eventually(() => fs.existsSync(at('opened')) && fs.readFileSync(at('opened'), 'utf8')).toMatch(
      /\?ticket=.+\n/,
    );
    const { page } = await visit(fs.readFileSync(at('opened'), 'utf8').trim());
    await page.getByRole('heading', { name: /exactly once/ }).waitFor();
  },
);
