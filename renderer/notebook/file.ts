import { create } from 'zustand';
import { readSource } from '../../core/compose/source.ts';
import { parseNotebook, serializeNotebook, type Cell } from '../../core/notebook/format.ts';
import { offered } from '../extensions.ts';
import { server } from '../link/server.ts';
import { runCells, stopAll } from '../runs/queue.ts';
import { isBusy, useRuns } from '../runs/state.ts';
import { pickPath } from '../shell/PathPicker.tsx';
import { warehouseChanged } from '../shell/warehouse.ts';
import { ask } from '../ui/ask.tsx';
import { baseName } from '../ui/format.ts';
import { notify } from '../ui/toasts.ts';
import { forgetHistory } from './changes.ts';
import { allCells, isDirty, newCell, setCells, useDocument } from './document.ts';
import { useSelection } from './selection.ts';

/** How the file differs from the one that the edits started from. */
export const useDisk = create<{ state: 'same' | 'changed' | 'gone' }>(() => ({ state: 'same' }));

const cellsOf = (text: string | undefined): Cell[] =>
  text === undefined ? [] : parseNotebook(text).cells.map(newCell);

export const notebookName = (path = useDocument.getState().path): string => (path ? baseName(path) : 'Untitled');

export const notebookText = (): string =>
  serializeNotebook({ cells: allCells(), original: useDocument.getState().saved?.text });

/** Keeps unsaved work where it survives a crash, or forgets it. */
export function keepDraft(wanted = isDirty()): Promise<void> {
  const { path, folder, saved } = useDocument.getState();
  const draft = wanted ? { text: notebookText(), revision: saved?.revision } : undefined;
  return server.keepDraft({ owner: path ?? folder, draft });
}

/** Shows a notebook, a folder or a data file in place of what is open. */
export async function load(path: string, asFolder = false, { restores = true } = {}): Promise<void> {
  const { folder, file, data, warehouse, ...opened } = await server.open({ path, asFolder });
  const draft = restores ? opened.draft : undefined;
  const savedCells = cellsOf(file?.text);
  // With the draft's own revision, a file that has changed since is noticed, and not overwritten.
  const saved = file && { ...file, revision: draft?.revision ?? file.revision };
  useRuns.setState({}, true);
  useDisk.setState({ state: 'same' });
  useDocument.setState({ folder, path: opened.path, saved, savedCells });
  setCells(draft ? cellsOf(draft.text) : savedCells);
  useSelection.setState({ active: allCells()[0]?.id, editing: false }, true);
  forgetHistory();
  warehouseChanged(warehouse);
  if (draft && isDirty()) notify('Unsaved changes were restored');
  if (data === undefined) return;
  const showing = allCells().find(({ text }) => readSource(text)?.path === data);
  await (showing ? runCells([showing.id]) : offered('showData')[0]?.(data));
}

export async function mayStop(): Promise<boolean> {
  const body = 'A cell is still running. A load that is stopped writes nothing.';
  if (isBusy() && !(await ask('Stop the run?', body, [{ title: 'Stop', look: 'danger' }]))) return false;
  await stopAll();
  return true;
}

async function mayLeave(): Promise<boolean> {
  if (!(await mayStop())) return false;
  const answer = isDirty()
    ? await ask(`Save the changes to ${notebookName()}?`, 'They will be lost otherwise.', [
        { title: 'Don’t save' },
        { title: 'Save', look: 'primary' },
      ])
    : 'Don’t save';
  if (answer === 'Don’t save') await keepDraft(false);
  return answer === 'Save' ? save() : answer !== undefined;
}

export async function open(path: string, asFolder = false): Promise<void> {
  if (await mayLeave()) await load(path, asFolder);
}

export async function pickAndOpen(mode: 'open' | 'folder'): Promise<void> {
  const title = mode === 'open' ? 'Open a notebook or a data file' : 'Work in a folder';
  const path = await pickPath({ title, mode, folder: useDocument.getState().folder });
  if (path) await open(path, mode === 'folder');
}

export async function reloadFromDisk(): Promise<void> {
  if (!(await mayStop())) return;
  await load(useDocument.getState().path!, false, { restores: false });
  await keepDraft(false);
}

let writing: Promise<unknown> = Promise.resolve();

/** Settles when no save is under way, and so the page knows the file's revision. */
export const whenSaved = (): Promise<unknown> => writing;

function write(path: string, force: boolean): Promise<boolean> {
  const turn = writing.then(async () => {
    const before = useDocument.getState();
    const [text, savedCells] = [notebookText(), allCells()];
    const result = await server.save({ path, text, revision: before.saved?.revision, force });
    useDisk.setState({ state: result.conflict ? 'changed' : 'same' });
    if (result.conflict) return false;
    const { folder, revision } = result;
    if (folder !== before.folder) warehouseChanged(await server.enter({ folder }));
    useDocument.setState({ path, folder, saved: { text, revision }, savedCells });
    await server.keepDraft({ owner: before.path ?? before.folder });
    return true;
  });
  writing = turn.catch(() => undefined);
  return turn;
}

/** False when the user cancelled, or when the file had changed and `force` was not given. */
export function save(force = false): Promise<boolean> {
  const { path } = useDocument.getState();
  return path ? write(path, force) : saveAs();
}

export async function saveAs(): Promise<boolean> {
  const { path: current, folder } = useDocument.getState();
  const name = current ? baseName(current) : 'notebook.sql';
  const path = await pickPath({ title: 'Save the notebook', mode: 'save', folder, name, extension: 'sql' });
  if (!path) return false;
  const moves = path.slice(0, -baseName(path).length - 1) !== folder;
  const body = 'Its relative paths, and the embedded warehouse beside it, will then be those of the new folder.';
  if (moves && !(await ask('Save in another folder?', body, [{ title: 'Save', look: 'primary' }]))) return false;
  return (!moves || (await mayStop())) && write(path, true);
}
