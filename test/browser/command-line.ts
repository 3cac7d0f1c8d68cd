import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../server/serve.ts';
import { project } from '../support/project.ts';
import { visit } from './workbench.ts';

export const CLI = path.join(ROOT, 'dist', 'cli.js');

/** The built command's workbench on a scratch folder, with its temporary files in `.tmp`. */
export async function loadbook(files, ...args) {
  const scratch = project({ ...files, '.tmp/.keep': '' });
  const env = {
    ...process.env,
    LOADBOOK_HOME: scratch.at('.home'),
    TMPDIR: scratch.at('.tmp'),
    TEMP: scratch.at('.tmp'),
  };
  const child = spawn(process.execPath, [CLI, ...args, '--no-open'], { cwd: scratch.folder, env });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  const url = String((await once(child.stdout, 'data'))[0]).trim();
  /** On Linux only. */
  const killEngine = () =>
    process.kill(Number(fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8')), 'SIGKILL');
  return { ...scratch, query: scratch.rows, killEngine, child, exited, url, ...(await visit(url)) };
}
