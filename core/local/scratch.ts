/** Temporary folders and files that outlive neither their process nor, after a kill, the next one. */
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';

/** The host is named because containers can share a temporary folder, but not each other's process ids. */
const PREFIX = `loadbook-scratch-${os.hostname().replaceAll(/\W/g, '_').slice(0, 40)}-`;

const folders = new Set<string>();

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Removes what killed processes left behind. Another user's folders refuse, which is as it should be. */
async function sweep(folder: string, prefix: string): Promise<void> {
  const abandoned = (await readdir(folder).catch(() => [])).filter(
    (name) => name.startsWith(prefix) && !isRunning(Number.parseInt(name.slice(prefix.length))),
  );
  await Promise.allSettled(abandoned.map((name) => rm(path.join(folder, name), { recursive: true })));
}

export const sweepScratchFolders = (): Promise<void> => sweep(os.tmpdir(), PREFIX);

/** A hidden, unused name in the folder of this file. */
export async function scratchBeside(file: string): Promise<string> {
  await sweep(path.dirname(file), `.${PREFIX}`);
  return path.join(path.dirname(file), `.${PREFIX}${process.pid}-${randomUUID()}.partial`);
}

export function makeScratchFolder(): string {
  const folder = mkdtempSync(path.join(os.tmpdir(), `${PREFIX}${process.pid}-`));
  folders.add(folder);
  return folder;
}

export function removeScratchFolder(folder: string): void {
  folders.delete(folder);
  rmSync(folder, { recursive: true, force: true });
}

process.on('exit', () => folders.forEach(removeScratchFolder));
