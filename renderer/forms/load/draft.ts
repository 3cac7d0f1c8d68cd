import { create } from 'zustand';
import { LOAD_MODES, loadProblems, writeLoad, type LoadForm } from '../../../core/compose/load.ts';
import { spellPath } from '../../../core/compose/spelling.ts';
import { LoadbookError } from '../../../core/errors/error.ts';
import type { Cell } from '../../../core/notebook/format.ts';
import { cellById } from '../../notebook/document.ts';
import { focusCell } from '../../notebook/selection.ts';
import { useWarehouse } from '../../shell/warehouse.ts';
import { ask } from '../../ui/ask.tsx';
import { baseName } from '../../ui/format.ts';
import { writeCell } from '../edits.ts';
import { formsOf, isFormWritten, showsForm } from '../views.ts';

/** A form that is half filled in has no SQL. It is kept here, for as long as the cell's text is the one it last stood beside. */
const useDrafts = create<Record<string, { form: LoadForm; text: string } | undefined>>(() => ({}));

function draftOf({ id, text }: Cell, drafts = useDrafts.getState()): LoadForm | undefined {
  return drafts[id]?.text === text ? drafts[id].form : undefined;
}

export const useDraft = (cell: Cell): LoadForm | undefined => useDrafts((drafts) => draftOf(cell, drafts));

export function setDraft(id: string, form: LoadForm): void {
  const cell = cellById(id)!;
  const text = loadProblems(form).length === 0 ? writeLoad(form, cell.text) : cell.text;
  useDrafts.setState({ [id]: { form, text } });
  writeCell(id, text);
}

/** A change feed and a history only mark the rows that are flagged. */
const removesRows = ({ mode, deleteFlag }: LoadForm): boolean =>
  LOAD_MODES[mode].removesRows ?? (mode === 'upsert' && deleteFlag !== undefined);

function removal({
  mode,
  target,
  source,
  keys,
  deleteFlag,
}: LoadForm): [question: string, body: string, answer: string] {
  const [table, view] = [spellPath(target), spellPath(source)];
  if (mode === 'overwrite')
    return [`Overwrite ${table}?`, `All its rows are replaced by those of ${view}.`, 'Overwrite'];
  if (mode === 'mirror')
    return [`Mirror ${view} in ${table}?`, `Rows whose key is not in ${view} are deleted.`, 'Mirror'];
  if (mode === 'replace-periods')
    return [`Replace periods of ${table}?`, `Rows whose ${keys[0]} is in ${view} are replaced.`, 'Replace'];
  if (mode === 'upsert')
    return [`Load and delete rows of ${table}?`, `A key is deleted if its row in ${view} has ${deleteFlag}.`, 'Load'];
  return [`Delete rows of ${table}?`, `Those that match a row of ${view} are deleted.`, 'Delete'];
}

/** What runs is the cell's text, so a form that says something else must not. */
export async function allowsRun(cell: Cell, dryRun: boolean): Promise<boolean> {
  const draft = showsForm(cell) ? draftOf(cell) : undefined;
  const [problem] = draft ? loadProblems(draft) : [];
  if (problem) {
    focusCell(cell.id);
    throw new LoadbookError({
      cause: 'invalid-option',
      summary: 'Nothing ran.',
      reason: 'A Load form is not complete.',
      resolution: problem.message,
    });
  }
  const { load } = formsOf(cell);
  if (dryRun || !load || !removesRows(load) || !(showsForm(cell) || isFormWritten(cell))) return true;
  const [question, body, answer] = removal(load);
  const { label, embedded } = useWarehouse.getState();
  const where = `This changes ${embedded ? baseName(label) : label}. “Preview load” shows the rows first.`;
  return (await ask(question, `${body} ${where}`, [{ title: answer, look: 'danger' }])) !== undefined;
}
