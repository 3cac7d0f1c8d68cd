import { X } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import { cellFacts } from '../../core/notebook/facts.ts';
import { useDocument } from '../notebook/document.ts';
import { focusCell, useSelection } from '../notebook/selection.ts';
import { useRuns, type Output } from '../runs/state.ts';
import { Button } from '../ui/Button.tsx';
import { Columns } from './Columns.tsx';
import { closeExplorer, useExplorer } from './state.ts';
import './explorer.css';

const resultsOf = (outputs: readonly Output[] = []): Output[] => outputs.filter(({ columns }) => columns.length > 0);

export function Explorer() {
  return useExplorer(({ open }) => open) ? <Pane /> : null;
}

/** Follows the selected cell, and stays with the last one that had rows. */
function Pane() {
  const active = useSelection(({ active }) => active);
  const hasRows = useRuns((runs) => resultsOf(runs[active ?? '']?.shown?.outputs).length > 0);
  const [id, setId] = useState(active);
  if (hasRows && active !== id) setId(active);
  const key = useExplorer((explorer) => explorer.key);
  const results = resultsOf(useRuns((runs) => runs[id ?? '']?.shown?.outputs));
  const cell = useDocument(({ byId }) => byId.get(id ?? ''));
  const output = cell && (results.find((result) => result.key === key) ?? results.at(-1));
  const query = output?.query ?? output?.shownRows;
  const name = cell && output && (cellFacts(cell).defines.at(-1) ?? cell.title ?? cellFacts(cell).reads[0]);

  function close() {
    closeExplorer();
    if (cell) focusCell(cell.id);
  }

  return (
    <aside
      className="explorer"
      aria-label="Column explorer"
      tabIndex={-1}
      onKeyDown={(event: KeyboardEvent) => event.key === 'Escape' && close()}
    >
      <div className="explorer-head row">
        <h2 className="spacer ellipsis">{name ? `Columns of ${name}` : 'Columns'}</h2>
        <Button look="quiet" small icon={X} label="Close the explorer" onClick={close} />
      </div>
      {output && query ? (
        <Columns key={output.key} output={output} query={query} />
      ) : (
        <p className="panel-note">Select a cell that shows rows to see what its columns hold.</p>
      )}
    </aside>
  );
}
