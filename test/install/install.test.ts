/** Installs the package as a user would, outside the checkout. It needs the npm registry and git. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { commandOf, manifestOf, root } from '../../scripts/programs.mjs';

// A space in the path shows up anything that builds a command line from text.
const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'loadbook install ')));
const source = path.join(home, 'source');
// npm hands its own settings down to what it runs, among them the folder of this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_local_prefix|package_)/.test(name)),
);

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
const QUIET = ['--no-audit', '--no-fund', '--no-update-notifier', '--prefer-offline'];
const npm = (cwd, command, ...args) => run(cwd, process.execPath, process.env.npm_execpath, command, ...QUIET, ...args);

/** A repository of the files as they are now, committed or not. */
beforeAll(() => {
  const names = run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const name of names.filter((one) => one && fs.existsSync(path.join(root, one))))
    fs.cpSync(path.join(root, name), path.join(source, name));
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  for (const command of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']])
    run(source, 'git', ...author, ...command);
});
afterAll(() => fs.rmSync(home, { recursive: true, force: true }));

const ORIGINS = {
  'a git URL': () => `git+${pathToFileURL(source).href}`,
  'npm pack': () => {
    fs.symlinkSync(path.join(root, 'node_modules'), path.join(source, 'node_modules'), 'junction');
    npm(source, 'pack', '--pack-destination', home);
    return path.join(home, `loadbook-${manifestOf(root).version}.tgz`);
  },
};

const PROGRAM = `
import { LoadbookError, openSession, type LoadReport } from 'loadbook';

const session = openSession({ db: 'library.duckdb' });
const { load } = await session.execute("INSERT INTO t SELECT * FROM STREAM read_files('in')");
const report: LoadReport | undefined = load;
const inserted: number | undefined = report?.counts.inserted;
// @ts-expect-error The types are real, and not any.
const wrong: string | undefined = load?.counts.inserted;
const cause = await session.execute('SELECT nothing FROM t').catch((error) => error instanceof LoadbookError && error.explanation.cause);
console.log(inserted, wrong, cause);
await session.close();
`;

describe.each(Object.entries(ORIGINS))('installed from %s', (name, origin) => {
  const folder = path.join(home, name);
  const installed = path.join(folder, 'node_modules', 'loadbook');

  beforeAll(() => {
    fs.mkdirSync(path.join(folder, 'in'), { recursive: true });
    fs.writeFileSync(path.join(folder, 'package.json'), '{"private": true, "type": "module"}');
    fs.writeFileSync(path.join(folder, 'in', 'a.csv'), 'id;zip\n1;007\n2;010\n');
    npm(folder, 'install', origin(), `@types/node@${manifestOf(root).devDependencies['@types/node']}`);
  });

  test('the command loads a file once', () => {
    const load = `INSERT INTO t SELECT * FROM STREAM read_files('in')`;
    const script = `${load}; ${load}; SELECT * FROM t ORDER BY id`;
    const output = npm(folder, 'exec', '--no', '--', 'loadbook', 'sql', script, '--json');
    expect(JSON.parse(output.trimEnd().split('\n').at(-1)!).rows).toEqual([
      ['1', '007'],
      ['2', '010'],
    ]);
  });

  test('the command serves the workbench, with all that its page names', async () => {
    const command = path.join(installed, manifestOf(installed).bin.loadbook);
    const settings = { cwd: folder, env: { ...env, LOADBOOK_HOME: path.join(folder, 'settings') } };
    const child = spawn(process.execPath, [command, 'open', '--sample', '--no-open'], settings);
    onTestFinished(() => void child.kill());
    const [address] = await once(createInterface(child.stdout), 'line');
    const first = await fetch(address, { redirect: 'manual' });
    const headers = { cookie: first.headers.getSetCookie()[0]!.split(';')[0]! };
    const page = await (await fetch(new URL('/', address), { headers })).text();
    const parts = [...page.matchAll(/(?:src|href)="([^":]+)"/g)].map(([, part]) => part!);
    expect(parts.some((part) => part.endsWith('.js'))).toBe(true);
    for (const part of parts)
      expect([part, (await fetch(new URL(part, address), { headers })).status]).toEqual([part, 200]);
  });

  test('a program in strict TypeScript imports the library', () => {
    fs.writeFileSync(path.join(folder, 'program.ts'), PROGRAM);
    const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--types', 'node'];
    run(folder, process.execPath, commandOf('typescript', 'tsc'), ...flags, 'program.ts');
    expect(run(folder, process.execPath, 'program.js')).toBe('2 2 column-not-found\n');
  });
});
