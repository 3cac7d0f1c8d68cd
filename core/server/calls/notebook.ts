import { existsSync, unwatchFile, watchFile } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../atomic.ts';
import { keepDraft, readDraft, revisionOf } from '../drafts.ts';
import { isNotebookPath, readNotebookFile, revisionOnDisk } from '../notebook-file.ts';
import { rememberNotebook } from '../settings.ts';
import { defineCall, untilAborted, type CallContext } from './define.ts';

const WATCH_INTERVAL_MS = 500;

const notebookPath = z.string().refine(isNotebookPath, 'A notebook’s name ends in .sql');

/** Where a path leads: to a notebook, to a folder to work in, or to data that a new notebook in `folder` should read. */
interface Destination {
  folder: string;
  path?: string;
  data?: string;
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

async function destinationOf(path: string, workingFolder: string): Promise<Destination> {
  const isFolder = (await stat(path)).isDirectory();
  if (!isFolder && isNotebookPath(path)) return { folder: dirname(path), path };
  if (isFolder && (isWithin(path, workingFolder) || (await readdir(path)).some(isNotebookPath)))
    return { folder: path };
  const folder = isWithin(workingFolder, path) ? workingFolder : dirname(path);
  return { folder, data: relative(folder, path).replaceAll(sep, '/') };
}

export const notebookCalls = {
  /** Reads, and runs nothing. With `asFolder`, a folder is one to work in, whatever it holds. */
  open: defineCall(z.object({ path: z.string(), asFolder: z.boolean().optional() }), async (input, { workspace }) => {
    const { home, folder: workingFolder } = workspace.options;
    const path = resolve(workspace.folder, input.path);
    const destination: Destination = input.asFolder ? { folder: path } : await destinationOf(path, workingFolder);
    const file = destination.path ? await readNotebookFile(destination.path) : undefined;
    const draft = await readDraft(home, destination.path ?? destination.folder);
    if (destination.path) await rememberNotebook(home, destination.path);
    await workspace.enter(destination.folder);
    return { ...destination, file, draft, warehouse: workspace.warehouse };
  }),

  /** Moves to a folder, and to a connection if one is given: null is the embedded warehouse. */
  enter: defineCall(
    z.object({ folder: z.string(), connection: z.string().nullish() }),
    async ({ folder, connection }, { workspace }) => {
      await workspace.enter(folder, connection);
      return workspace.warehouse;
    },
  ),

  /** Writes only over the revision that the page has seen, unless forced. */
  save: defineCall(
    z.object({ path: notebookPath, text: z.string(), revision: z.string().optional(), force: z.boolean() }),
    async ({ path, text, revision, force }, { workspace }) => {
      // A save whose answer was lost has left this very text.
      const known = [revision, revisionOf(text)];
      if (!force && existsSync(path) && !known.includes(await revisionOnDisk(path))) return { conflict: true } as const;
      await writeAtomically(path, text);
      await rememberNotebook(workspace.options.home, path);
      return { conflict: false, revision: revisionOf(text), folder: dirname(path) } as const;
    },
  ),

  keepDraft: defineCall(
    z.object({ owner: z.string(), draft: z.object({ text: z.string(), revision: z.string().optional() }).optional() }),
    ({ owner, draft }, { workspace }) => keepDraft(workspace.options.home, owner, draft),
  ),

  /** Reports the file's revision now and after each change, until cancelled. Polling survives editors that save by renaming. */
  watchNotebook: defineCall(
    z.object({ path: notebookPath }),
    async ({ path }, { signal, emit }: CallContext<{ revision?: string }>) => {
      const report = () => void revisionOnDisk(path).then((revision) => emit({ revision }));
      watchFile(path, { interval: WATCH_INTERVAL_MS }, report);
      report();
      await untilAborted(signal);
      unwatchFile(path, report);
    },
  ),
};
