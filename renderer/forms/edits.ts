import type { FileOptions } from '../../core/compose/source.ts';
import { changeCell } from '../notebook/changes.ts';
import { cellById, typeInCell } from '../notebook/document.ts';
import { stopLivePreview } from '../runs/live.ts';
import { runCells } from '../runs/queue.ts';
import { useRuns } from '../runs/state.ts';
import { usePreferences } from '../shell/preferences.ts';
import { useWarehouse } from '../shell/warehouse.ts';
import { attempt } from '../ui/toasts.ts';
import { PAUSE_MS } from '../ui/useSettled.ts';
import { formsOf } from './views.ts';

const timers = new Map<string, number>();

/** A text field has its own undo, so only the other controls make a step of the notebook's. */
const isTyping = (): boolean => document.activeElement?.matches('input:not([type])') ?? false;

/** Puts what a form says in its cell. */
export function writeCell(id: string, text: string): void {
  if (text === cellById(id)?.text) return;
  if (isTyping()) typeInCell(id, text);
  else changeCell(id, { text });
}

/** Shows a Source cell's rows once the changes pause. A form has no text to underline, so a failure must be a card. */
export function previewSoon(id: string): void {
  if (!useWarehouse.getState().embedded || !usePreferences.getState().livePreview) return;
  stopLivePreview(id);
  clearTimeout(timers.get(id));
  const preview = () => {
    const cell = cellById(id);
    const isShown = useRuns.getState()[id]?.shown?.snapshot.cells.some((ran) => ran === cell);
    if (cell && formsOf(cell).source && !isShown) attempt(() => runCells([id]));
  };
  timers.set(id, window.setTimeout(preview, PAUSE_MS));
}

/** An option may be written in any letter case, and under any of its names. */
export const keyOf = (options: FileOptions, names: readonly string[]): string =>
  Object.keys(options).find((key) => names.some((name) => name.toLowerCase() === key.toLowerCase())) ?? names[0]!;

export const optionOf = (options: FileOptions, ...names: string[]): string | undefined =>
  options[keyOf(options, names)];

/** An empty value removes the option. */
export function withOption(options: FileOptions, names: readonly string[], value: string): FileOptions {
  const key = keyOf(options, names);
  const { [key]: _, ...others } = options;
  return value === '' ? others : { ...options, [key]: value };
}
