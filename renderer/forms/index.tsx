import { ArrowRightToLine, FileInput, FolderInput, TextCursorInput } from 'lucide-react';
import { cellFacts } from '../../core/notebook/facts.ts';
import type { Cell } from '../../core/notebook/format.ts';
import { dependants } from '../../core/notebook/graph.ts';
import type { Feature } from '../extensions.ts';
import { allCells, cellById, useDocument } from '../notebook/document.ts';
import { activeCell } from '../notebook/selection.ts';
import type { Output } from '../runs/state.ts';
import { Button } from '../ui/Button.tsx';
import { CellForm, switchView, ViewSwitch } from './CellForm.tsx';
import { columnMenu } from './column-menu.ts';
import { allowsRun } from './load/draft.ts';
import { addLoad, addSource, loadFrom, showData } from './new-cells.ts';
import { hasForm } from './views.ts';

/** The next step for a view that nothing loads yet. */
function LoadButton({ output: { kind, position } }: { output: Output }) {
  // Looked at again as cells come and go, and not on every key.
  useDocument(({ order }) => order);
  const isLoaded = () => dependants(allCells(), position.source).some((cell) => !cellFacts(cell).readOnly);
  if (kind !== 'create-view' || isLoaded()) return null;
  return (
    <Button
      small
      className="next-step"
      icon={ArrowRightToLine}
      title="L"
      onClick={() => loadFrom(cellById(position.source)!)}
    >
      Load into a table
    </Button>
  );
}

const definesView = (cell: Cell): boolean => cellFacts(cell).defines.length > 0;

const activeHas = (test: typeof hasForm) => (): boolean => activeCell() !== undefined && test(activeCell()!);

// prettier-ignore
export const forms: Feature = {
  CellBody: CellForm,
  CellTools: ViewSwitch,
  ResultTools: LoadButton,
  showData: (path) => showData(path),
  allowsRun,
  columnMenu,
  starts: [{ title: 'Read a folder of files', icon: FolderInput, run: () => addSource('folder') }],
  newCells: (index) => [
    { title: 'Source', icon: FolderInput, run: () => addSource('folder', index) },
    ...(allCells().slice(0, index).some(definesView) ? [{ title: 'Load', icon: ArrowRightToLine, run: () => addLoad(index) }] : []),
  ],
  commands: [
    { id: 'source.folder', title: 'Read a folder of files…', icon: FolderInput, cellKeys: ['S'], run: () => addSource('folder') },
    { id: 'source.file', title: 'Read a file…', icon: FileInput, cellKeys: ['Shift+S'], run: () => addSource('open') },
    { id: 'load.add', title: 'Load this view into a table', icon: ArrowRightToLine, cellKeys: ['L'], enabled: activeHas(definesView), run: () => loadFrom(activeCell()!) },
    { id: 'cell.form', title: 'Switch between the form and the SQL', icon: TextCursorInput, cellKeys: ['F'], enabled: activeHas(hasForm), run: () => switchView(activeCell()!) },
  ],
};
