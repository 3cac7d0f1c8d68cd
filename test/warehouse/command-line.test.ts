import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { inFolder, jsonLines } from '../cli/loadbook.ts';
import { REAL, useWarehouse } from './support.ts';

const warehouse = useWarehouse();
const hasKeyring = ['dbus-daemon', 'gnome-keyring-daemon'].every((name) => !spawnSync(name, ['--version']).error);

afterEach(() => void vi.unstubAllEnvs());

function useSettingsIn(folder: string) {
  vi.stubEnv('LOADBOOK_CONFIG_DIR', path.join(folder, 'config'))
    .stubEnv('DATABRICKS_CONFIG_FILE', path.join(folder, 'profiles'))
    .stubEnv('DATABRICKS_HOST', '');
}

/** A Secret Service of the test's own, on a bus of its own, with its files in this folder. */
async function startKeyring(folder: string) {
  for (const name of ['HOME', 'XDG_DATA_HOME', 'XDG_RUNTIME_DIR']) vi.stubEnv(name, folder);
  const start = (program: string, ...args: string[]) => {
    const child = spawn(program, args);
    onTestFinished(() => void child.kill());
    return child;
  };
  const bus = start('dbus-daemon', '--session', '--nofork', '--print-address', `--address=unix:dir=${folder}`);
  vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', String(await once(bus.stdout, 'data')).trim());
  start('gnome-keyring-daemon', '--foreground', '--unlock', '--components=secrets').stdin.end('password');
  const ask = ['--session', '--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'];
  await expect
    .poll(() => String(spawnSync('dbus-send', ask).stdout), { timeout: 60_000 })
    .toContain('freedesktop.secrets');
}

test('the driver is not loaded for the embedded warehouse', async () => {
  vi.stubEnv('NODE_DEBUG', 'module,esm');
  const { err } = await inFolder().loadbook('sql', 'SELECT 1');
  expect([err.includes('duckdb'), /@databricks[\\/]sql/.test(err)]).toEqual([true, false]);
});

describe.skipIf(REAL)('the command line', () => {
  test('runs a notebook on a profile, survives kill -9 after its write, and shows the log', async () => {
    const notebook = `CREATE TEMP VIEW raw AS SELECT * FROM STREAM read_files('in');\nINSERT INTO orders SELECT * FROM raw`;
    const { folder, write, start, loadbook } = inFolder({ 'n.sql': notebook, 'in/a.csv': 'id\n1\n' });
    const { settings, secret } = await warehouse.access();
    const { host, httpPath: http_path, catalog, schema, volume } = settings;
    const profile = Object.entries({ host, http_path, catalog, schema, volume, token: secret });
    write('profiles', `[prod]\n${profile.map((pair) => pair.join(' = ')).join('\n')}\n`);
    useSettingsIn(folder);
    const onProd = (...args) => loadbook(...args, '--connection', 'prod');

    const victim = start('run', 'n.sql', '--connection', 'prod');
    warehouse.bridge.faultFor = (statement) => {
      if (/^INSERT INTO \S+orders/.test(statement)) victim.kill('SIGKILL');
      return undefined;
    };
    expect(await once(victim, 'exit')).toEqual([null, 'SIGKILL']);
    await warehouse.bridge.settled();
    warehouse.bridge.secondsAhead += 100;

    write('in/b.csv', 'id\n2\n');
    expect(await onProd('run', 'n.sql')).toMatchObject({
      status: 0,
      err: expect.stringContaining('had written its rows'),
    });
    expect(jsonLines((await onProd('sql', 'SELECT * FROM orders ORDER BY id', '--json')).out)[0].rows).toEqual([
      ['1'],
      ['2'],
    ]);
    expect((await onProd('log', 'orders', '--files')).out).toMatch(/in\/b.csv[^]*in\/a.csv/);
  });

  test.skipIf(!hasKeyring)('keeps a pasted token in the keychain, and in no file of ours', async () => {
    const { folder, piped, loadbook } = inFolder();
    useSettingsIn(folder);
    await startKeyring(folder);
    const { settings, secret } = await warehouse.access();
    const url = `jdbc:databricks://${settings.host};httpPath=${settings.httpPath};AuthMech=3;UID=token;PWD=${secret}`;
    expect(await piped(url, 'connections', 'add', 'prod', '--jdbc')).toMatchObject({ status: 0 });
    expect(await loadbook('connections', 'test', 'prod')).toMatchObject({ status: 0 });
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    for (const file of files)
      expect(readFileSync(path.join(file.parentPath, file.name), 'latin1')).not.toContain(secret);

    await loadbook('connections', 'remove', 'prod');
    const again = await loadbook(
      'connections',
      'add',
      'prod',
      '--host',
      settings.host,
      '--http-path',
      settings.httpPath,
    );
    expect(again).toMatchObject({ status: 1, err: expect.stringContaining('keychain holds none') });
  });
});
