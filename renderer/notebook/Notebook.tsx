import { Code, Plus, Text } from 'lucide-react';
import { memo, useEffect, useState } from 'react';
import { notebookParameters } from '../../core/notebook/parameters.ts';
import { offered } from '../extensions.ts';
import { Button } from '../ui/Button.tsx';
import { classes } from '../ui/classes.ts';
import { MenuButton, type MenuItem } from '../ui/Menu.tsx';
import { attempt } from '../ui/toasts.ts';
import { CellView } from './CellView.tsx';
import { insertCell } from './changes.ts';
import { allCells, useDocument } from './document.ts';
import { dropHandlers, useDrop } from './drag.ts';
import { useParameters } from './parameters.ts';
import { editCell, indexOfCell } from './selection.ts';

const PARAMETERS_DELAY_MS = 300;
/** These are always drawn: the first frame has them, and a short notebook is whole for a screen reader or the browser's search. */
const EARLY_CELLS = 16;

const newCells = (index: number): MenuItem[] => [
  { title: 'SQL', icon: Code, run: () => editCell(insertCell(index)) },
  { title: 'Text', icon: Text, run: () => editCell(insertCell(index, { kind: 'markdown' })) },
  ...offered('newCells').flatMap((items) => items(index)),
];

export function Notebook() {
  const order = useDocument((document) => document.order);
  const gap = useDrop((drop) => drop.gap);
  return (
    <div className="notebook" {...dropHandlers}>
      <Parameters />
      {order.map((id, index) => (
        <Slot key={id} id={id} early={index < EARLY_CELLS} isTarget={gap === index} />
      ))}
      <div className={classes('gap last row', gap === order.length && 'target')} role="group" aria-label="Add a cell">
        {newCells(order.length).map(({ title, icon, run }) => (
          <Button key={title} look="quiet" icon={icon} onClick={() => attempt(run)}>
            {title}
          </Button>
        ))}
      </div>
    </div>
  );
}

/** A cell and the gap above it. The keyboard adds cells with A and B, so Tab passes the gap by. */
const Slot = memo(function Slot({ id, early, isTarget }: { id: string; early: boolean; isTarget: boolean }) {
  const [pointedAt, setPointedAt] = useState(false);
  return (
    <>
      <div className={classes('gap', isTarget && 'target')} onPointerEnter={() => setPointedAt(true)}>
        {pointedAt && (
          <MenuButton
            small
            icon={Plus}
            label="Add a cell here"
            tabIndex={-1}
            items={() => [newCells(indexOfCell(id))]}
          />
        )}
      </div>
      <CellView id={id} early={early} />
    </>
  );
});

function Parameters() {
  const values = useParameters();
  const [names, setNames] = useState(() => notebookParameters(allCells()));
  useEffect(() => {
    let timer: number | undefined;
    return useDocument.subscribe(() => {
      clearTimeout(timer);
      timer = window.setTimeout(() => setNames(notebookParameters(allCells())), PARAMETERS_DELAY_MS);
    });
  }, []);
  if (names.length === 0) return null;
  return (
    <div className="parameters row" role="group" aria-label="Parameters">
      {names.map((name) => (
        <label key={name} className="row">
          <code>:{name}</code>
          <input
            className="input mono"
            placeholder="No value"
            spellCheck={false}
            value={Object.hasOwn(values, name) ? values[name] : ''}
            onChange={({ target }) => useParameters.setState({ [name]: target.value })}
          />
        </label>
      ))}
    </div>
  );
}
