import { flushSync } from 'react-dom';
import { create } from 'zustand';
import type { Cell } from '../../core/notebook/format.ts';
import type { Caret } from '../editor/handles.ts';
import { allCells, cellById, useDocument } from './document.ts';

interface Selection {
  active?: string;
  /** The other end, when several cells are selected. */
  anchor?: string;
  /** Keys go to the active cell's editor. */
  editing: boolean;
  /** A request for the editor to take the focus, once it is there. */
  caret?: Caret;
}

export const useSelection = create<Selection>(() => ({ editing: false }));

export const isEditing = (): boolean => useSelection.getState().editing;
export const activeCell = (): Cell | undefined => cellById(useSelection.getState().active);
export const indexOfCell = (id: string | undefined): number => useDocument.getState().order.indexOf(id ?? '');

export function selectedIds({ active, anchor = active }: Selection = useSelection.getState()): string[] {
  const ends = [indexOfCell(active), indexOfCell(anchor)].filter((index) => index >= 0);
  return useDocument.getState().order.slice(Math.min(...ends), Math.max(...ends) + 1);
}

export const selectedCells = (): Cell[] => selectedIds().map((id) => cellById(id)!);

export const cellElementId = (id: string): string => `cell-${id}`;

/** Drawn at once, since the next key must find the focus where it belongs. */
function select(selection: Selection): HTMLElement | null {
  flushSync(() => useSelection.setState(selection, true));
  return document.getElementById(cellElementId(selection.active ?? ''));
}

/** Selects a cell, or the cells from `anchor` to it, without editing. */
export function focusCell(id: string, anchor?: string): void {
  const element = select({ active: id, anchor, editing: false });
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: 'nearest' });
}

export function editCell(id: string, caret: Caret = 'kept'): void {
  const element = select({ active: id, editing: true, caret });
  if (!element || element.querySelector('.editor')) return;
  // A form stands in the editor's place.
  focusCell(id);
  element.querySelector<HTMLElement>('.cell-head ~ * :is(input, select, textarea)')?.focus();
}

export function takeCaret(): Caret | undefined {
  const { caret } = useSelection.getState();
  useSelection.setState({ caret: undefined });
  return caret;
}

export function neighbour(step: number): Cell | undefined {
  return allCells()[indexOfCell(useSelection.getState().active) + step];
}

export function editNeighbour(step: 1 | -1): void {
  const cell = neighbour(step);
  if (!cell) return;
  const offset = step === 1 ? 0 : cell.text.length;
  editCell(cell.id, { start: offset, end: offset });
}

/** Follows the focus as the mouse or Tab moves it. */
export function noteFocus(id: string, editing: boolean): void {
  const { active, anchor } = useSelection.getState();
  useSelection.setState({ active: id, anchor: active === id && !editing ? anchor : undefined, editing }, true);
}

/** Editing goes on behind a dialog, a menu or another program's window, which will hand the focus back. */
export function noteBlur(id: string, next: Element | null): void {
  const { active, editing } = useSelection.getState();
  if (active === id && editing && document.hasFocus() && !next?.closest('.cell, dialog, .menu')) noteFocus(id, false);
}

/** Brings a run's output into view when it comes, unless the user has moved on. */
export async function revealing(run: Promise<unknown>): Promise<void> {
  const { active } = useSelection.getState();
  const element = document.getElementById(cellElementId(active ?? ''));
  const top = () => element?.getBoundingClientRect().top;
  const before = top();
  await run;
  await new Promise(requestAnimationFrame);
  if (useSelection.getState().active === active && top() === before) element?.scrollIntoView({ block: 'nearest' });
}
