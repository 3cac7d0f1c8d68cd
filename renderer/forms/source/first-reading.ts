import { withPinned, writeSource } from '../../../core/compose/source.ts';
import { cellById, typeInCell } from '../../notebook/document.ts';
import { stopLivePreview } from '../../runs/live.ts';
import { runCells } from '../../runs/queue.ts';
import { updateShown, useRuns } from '../../runs/state.ts';
import { formsOf } from '../views.ts';

/** Shows the rows of a source that has a new path, then pins what that one reading detected. */
export async function readAndPin(id: string): Promise<void> {
  const read = cellById(id)!;
  if (!(await runCells([id]))) return;
  const [cell, shown] = [cellById(id), useRuns.getState()[id]?.shown];
  const form = cell && formsOf(cell).source;
  if (!form || !shown || form.path !== formsOf(read).source?.path) return;
  typeInCell(
    id,
    writeSource({ ...form, options: withPinned(form.options, shown.outputs.at(-1)?.detected) }, cell.text),
  );
  if (cell !== read) return;
  // The pinned text gives the rows that are already shown.
  stopLivePreview(id);
  const cells = shown.snapshot.cells.map((ran) => (ran.id === id ? cellById(id)! : ran));
  updateShown(id, { snapshot: { ...shown.snapshot, cells } });
}
