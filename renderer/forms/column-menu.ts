import { CalendarDays, EyeOff, Fingerprint, Pencil, Scissors, Shuffle, Trash2 } from 'lucide-react';
import { editColumn, type ColumnEdit } from '../../core/compose/column-edits.ts';
import { writeLoad } from '../../core/compose/load.ts';
import { spellName } from '../../core/compose/spelling.ts';
import { cellFacts } from '../../core/notebook/facts.ts';
import type { Cell } from '../../core/notebook/format.ts';
import { dependants } from '../../core/notebook/graph.ts';
import { findByName, sameName } from '../../core/sql/names.ts';
import { server } from '../link/server.ts';
import { changeCell, changeCells } from '../notebook/changes.ts';
import { allCells, cellById, newCell } from '../notebook/document.ts';
import { focusCell, indexOfCell } from '../notebook/selection.ts';
import { runCells } from '../runs/queue.ts';
import { takeSnapshot } from '../runs/snapshot.ts';
import type { Output } from '../runs/state.ts';
import { askText } from '../ui/askText.tsx';
import { choicesOf } from '../ui/fields.tsx';
import type { MenuGroups } from '../ui/Menu.tsx';
import { notify } from '../ui/toasts.ts';
import { cleanCellOf, cleanName } from './new-cells.ts';
import { COMMON_TYPES, typedType } from './types.ts';
import { formsOf, showsForm } from './views.ts';

const DATE_PATTERNS = choicesOf([
  'dd/MM/yyyy',
  'MM/dd/yyyy',
  'dd.MM.yyyy',
  'yyyyMMdd',
  'd MMM yyyy',
  'dd/MM/yyyy HH:mm',
  'MM/dd/yyyy HH:mm',
]);

/** A Source form shows only how files are read. So its columns are changed in a new cell, which its Load forms then read. */
function addCleanCell(cell: Cell, view: string): Cell {
  const name = cleanName(view);
  const clean = newCell({
    title: 'Clean',
    text: `CREATE OR REPLACE TEMP VIEW ${spellName(name)} AS\nSELECT *\nFROM ${spellName(view)};`,
  });
  const readers = dependants(allCells(), cell.id);
  const cells = allCells().map((other) => {
    const load = readers.includes(other) ? formsOf(other).load : undefined;
    return load && sameName(load.source.join('.'), view)
      ? { ...other, text: writeLoad({ ...load, source: [name] }, other.text) }
      : other;
  });
  changeCells(cells.toSpliced(indexOfCell(cell.id) + 1, 0, clean));
  return clean;
}

const namesOf = async ({ id }: Cell): Promise<string[]> =>
  (await server.describe({ ...takeSnapshot(), id })).map(({ name }) => name);

async function apply(id: string, shownNames: string[], column: string, edit: ColumnEdit): Promise<void> {
  const shown = cellById(id)!;
  const source = showsForm(shown) ? formsOf(shown).source : undefined;
  const cell = source ? (cleanCellOf(shown) ?? addCleanCell(shown, source.name)) : shown;
  const names = cell === shown ? shownNames : await namesOf(cell);
  const at = names.findIndex((name) => sameName(name, column));
  if (at < 0) {
    focusCell(cell.id);
    return notify(`${column} has already been renamed or dropped here.`);
  }
  const text = editColumn(cell.text, names, at, edit);
  if (text === undefined) return;
  changeCell(cell.id, { text });
  if (cell !== shown) focusCell(cell.id);
  if (cellFacts(cell).readOnly) await runCells([cell.id]);
}

/** Changes a column by editing the SQL of the cell whose last statement gave it. */
export function columnMenu({ position, columns }: Output, index: number): MenuGroups {
  const { name, type } = columns[index]!;
  const cell = cellById(position.source);
  const isLast = cell !== undefined && cellFacts(cell).statements.at(-1)?.span.start === position.start;
  const names = columns.map((column) => column.name);
  const others = columns.toSpliced(index, 1);
  const disabled =
    !isLast ||
    findByName(others, name) !== undefined ||
    editColumn(cell.text, names, index, { do: 'trim' }) === undefined;
  const notText = disabled || type.kind !== 'string';
  const edit = (change: ColumnEdit) => apply(position.source, names, name, change);

  async function rename() {
    const problem = (text: string) => (findByName(others, text) ? 'Another column has that name.' : undefined);
    const to = await askText({ title: `Rename ${name}`, label: 'New name', answer: 'Rename', initial: name, problem });
    if (to && to !== name) await edit({ do: 'rename', to });
  }

  async function cast() {
    const problem = (text: string) => (typedType(text) ? undefined : 'Write a type, such as INT or DECIMAL(10,2).');
    const typed = await askText({
      title: `Cast ${name}`,
      label: 'Type',
      answer: 'Cast',
      choices: COMMON_TYPES,
      problem,
    });
    if (typed) await edit({ do: 'cast', type: typedType(typed)! });
  }

  async function parseDate() {
    const pattern = await askText({
      title: `Parse ${name} as a date`,
      label: 'Pattern',
      answer: 'Parse',
      choices: DATE_PATTERNS,
    });
    if (pattern) await edit({ do: 'parse-date', pattern });
  }

  return [
    [
      { title: 'Rename…', icon: Pencil, disabled, run: rename },
      { title: 'Cast…', icon: Shuffle, disabled, run: cast },
      { title: 'Trim', icon: Scissors, disabled: notText, run: () => edit({ do: 'trim' }) },
      { title: 'Parse as a date…', icon: CalendarDays, disabled: notText, run: parseDate },
      { title: 'Mask', icon: EyeOff, disabled, run: () => edit({ do: 'mask' }) },
      { title: 'Hash', icon: Fingerprint, disabled, run: () => edit({ do: 'hash' }) },
      { title: 'Drop', icon: Trash2, disabled: disabled || others.length === 0, run: () => edit({ do: 'drop' }) },
    ],
  ];
}
