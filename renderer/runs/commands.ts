import { Eraser, Eye, FastForward, Play, RotateCcw, Square } from 'lucide-react';
import type { Command } from '../commands/registry.ts';
import { editors } from '../editor/handles.ts';
import { restartSession } from '../link/socket.ts';
import { indexAbove, indexBelow, insertCell } from '../notebook/changes.ts';
import { allCells, isRunnable, useDocument } from '../notebook/document.ts';
import { activeCell, editCell, focusCell, isEditing, revealing, selectedIds } from '../notebook/selection.ts';
import { previewLoads, runCells, runSelection, stopAll } from './queue.ts';
import { isBusy, updateRun } from './state.ts';
import { summarised } from './summary.ts';

const ids = (start?: number, end?: number): string[] => useDocument.getState().order.slice(start, end);
const enabled = (): boolean => activeCell() !== undefined;

/** The selected text if there is some, else the selected cells. Markdown is shown. */
function runInPlace(): Promise<boolean> {
  const cell = activeCell()!;
  if (!isRunnable(cell)) focusCell(cell.id);
  const span = isEditing() ? editors.get(cell.id)?.selection() : undefined;
  const part = span && cell.text.slice(span.start, span.end).trim();
  return span && part && part !== cell.text.trim() ? runSelection(cell, span) : runCells(selectedIds());
}

function runThen(add: boolean): Promise<boolean> {
  const running = runCells(selectedIds());
  const next = allCells()[indexBelow()];
  if (next && !add) focusCell(next.id);
  else editCell(insertCell(indexBelow()));
  return running;
}

async function restart(): Promise<void> {
  await stopAll();
  restartSession();
}

const clear = (cells: string[]): void => cells.forEach((id) => updateRun(id, { shown: undefined }));

// prettier-ignore
export const runCommands: Command[] = [
  { id: 'run.cell', title: 'Run the cell or the selection', icon: Play, keys: ['Mod+Enter'], enabled, run: () => revealing(runInPlace()) },
  { id: 'run.advance', title: 'Run the cell and go on', icon: Play, keys: ['Shift+Enter'], enabled, run: () => runThen(false) },
  { id: 'run.andAdd', title: 'Run the cell and add one', icon: Play, keys: ['Alt+Enter'], enabled, run: () => runThen(true) },
  { id: 'run.all', title: 'Run all', icon: FastForward, keys: ['Mod+Alt+Enter'], run: () => summarised(ids(), runCells) },
  { id: 'run.toHere', title: 'Run to here', icon: FastForward, enabled, run: () => summarised(ids(0, indexBelow()), runCells) },
  { id: 'run.fromHere', title: 'Run from here', icon: FastForward, enabled, run: () => summarised(ids(indexAbove()), runCells) },
  { id: 'run.preview', title: 'Preview the load', icon: Eye, keys: ['Mod+Shift+Enter'], enabled, run: () => revealing(previewLoads(selectedIds())) },
  { id: 'run.previewAll', title: 'Preview all loads', icon: Eye, run: () => summarised(ids(), previewLoads) },
  { id: 'run.stop', title: 'Stop', icon: Square, cellKeys: ['I I'], enabled: () => isBusy(), run: stopAll },
  { id: 'run.restart', title: 'Restart the session', icon: RotateCcw, cellKeys: ['0 0'], run: restart },
  { id: 'run.clear', title: 'Clear the output', icon: Eraser, enabled, run: () => clear(selectedIds()) },
  { id: 'run.clearAll', title: 'Clear all outputs', icon: Eraser, run: () => clear(ids()) },
];
