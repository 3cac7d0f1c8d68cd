import { subjectOf } from '../../core/compose/file-patterns.ts';
import { newLoadForm, writeLoad } from '../../core/compose/load.ts';
import { writeSource } from '../../core/compose/source.ts';
import { cellFacts } from '../../core/notebook/facts.ts';
import type { Cell } from '../../core/notebook/format.ts';
import { dependants } from '../../core/notebook/graph.ts';
import { server } from '../link/server.ts';
import { insertCell } from '../notebook/changes.ts';
import { allCells, useDocument } from '../notebook/document.ts';
import { cellElementId, focusCell, indexOfCell } from '../notebook/selection.ts';
import { runCells } from '../runs/queue.ts';
import { pickPath } from '../shell/PathPicker.tsx';
import { isShared, setFeedOptions } from './load/feed.ts';
import { readAndPin } from './source/first-reading.ts';
import { formsOf } from './views.ts';

export const viewsIn = (cells: readonly Cell[]): string[] => [
  ...new Set(cells.flatMap((cell) => cellFacts(cell).defines)),
];

function freeName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}_${number}`;
  return name;
}

/** Adds a Source cell for a file or folder and shows its rows. A path that has one already goes to that. */
export async function showData(wanted: string, index?: number): Promise<void> {
  const { path, options } = await server.proposeSource({ path: wanted });
  const name = freeName(`raw_${subjectOf(path === '.' ? useDocument.getState().folder : path)}`, viewsIn(allCells()));
  const text = writeSource({ name, path, stream: true, options, columnTypes: [] });
  const known = index === undefined && allCells().find((cell) => formsOf(cell).source?.path === path);
  const id = known ? known.id : insertCell(index ?? allCells().length, { title: 'Source', text });
  focusCell(id);
  await (known ? runCells([id]) : readAndPin(id));
  document.getElementById(cellElementId(id))?.scrollIntoView({ block: 'nearest' });
}

export const pickData = (mode: 'open' | 'folder'): Promise<string | undefined> =>
  pickPath({
    title: mode === 'folder' ? 'Read a folder of files' : 'Read a file',
    mode,
    folder: useDocument.getState().folder,
  });

export async function addSource(mode: 'open' | 'folder', index?: number): Promise<void> {
  const path = await pickData(mode);
  if (path) await showData(path, index);
}

/** Adds a Load cell that appends a view's rows, which loses none whatever they are. */
export function addLoad(index: number, view = viewsIn(allCells().slice(0, index)).at(-1)): void {
  if (view === undefined) return;
  const written = allCells().flatMap((cell) => cellFacts(cell).writes);
  const subject = view.replace(/^(raw|clean)_(?=[a-z])/, '');
  // A table with the name of a view could not be reached from this notebook.
  const table = freeName(subject === view ? `${view}_table` : subject, [...written, ...viewsIn(allCells())]);
  const id = insertCell(index, { title: 'Load', text: writeLoad(newLoadForm([view], [table])) });
  if (!isShared(id)) setFeedOptions(id, { lineage: 'true' });
  const element = document.getElementById(cellElementId(id));
  element?.querySelector<HTMLElement>('[name=table]')?.focus();
  element?.scrollIntoView({ block: 'center' });
}

export const cleanName = (source: string): string => `clean_${source.toLowerCase().replace(/^raw_/, '')}`;

/** The cell that holds the changes made to a Source cell's columns, if any were. */
export function cleanCellOf(cell: Cell): Cell | undefined {
  const { source } = formsOf(cell);
  return (
    source &&
    dependants(allCells(), cell.id).find((other) => cellFacts(other).defines.at(-1) === cleanName(source.name))
  );
}

/** Loads what a cell's view gives, or what was made of it, so that a masked column cannot slip past. */
export function loadFrom(cell: Cell): void {
  const last = cleanCellOf(cell) ?? cell;
  addLoad(indexOfCell(last.id) + 1, cellFacts(last).defines.at(-1));
}
