import { Ellipsis, Eye, Play, Square } from 'lucide-react';
import { memo } from 'react';
import { cellFacts } from '../../core/notebook/facts.ts';
import type { Cell } from '../../core/notebook/format.ts';
import { keyLabel } from '../commands/keys.ts';
import { commandItem } from '../commands/registry.ts';
import { offered } from '../extensions.ts';
import type { Mark } from '../runs/marks.ts';
import { previewLoads, runCells, stopCell } from '../runs/queue.ts';
import type { CellRun } from '../runs/state.ts';
import { Button } from '../ui/Button.tsx';
import { MenuButton } from '../ui/Menu.tsx';
import { attempt } from '../ui/toasts.ts';
import { CellStatus } from './CellStatus.tsx';
import { changeCell } from './changes.ts';
import { focusCell, revealing } from './selection.ts';

const MENU = [
  ['run.toHere', 'run.fromHere', 'run.clear'],
  ['cell.moveUp', 'cell.moveDown', 'cell.duplicate', 'cell.merge'],
  ['cell.toSql', 'cell.toMarkdown', 'cell.toDuckDb'],
  ['cell.delete'],
];

export function CellMenu() {
  return (
    <MenuButton small icon={Ellipsis} label="Cell menu" items={() => MENU.map((group) => group.map(commandItem))} />
  );
}

export const CellHead = memo(function CellHead({ cell, run, mark }: { cell: Cell; run?: CellRun; mark?: Mark }) {
  const { id, kind, title = '' } = cell;
  const { defines, writes } = cellFacts(cell);
  const canPreview = kind === 'sql' && writes.length > 0;

  return (
    <div className="cell-head row">
      <input
        key={title}
        className="cell-title"
        aria-label="Cell title"
        placeholder={defines[0] ?? writes.at(-1) ?? 'Add a title'}
        data-named={defines.length + writes.length > 0 || undefined}
        defaultValue={title}
        spellCheck={false}
        onBlur={({ target }) =>
          target.value.trim() !== title && changeCell(id, { title: target.value.trim() || undefined })
        }
        onKeyDown={(event) => {
          if (event.key === 'Escape') event.currentTarget.value = title;
          if (event.key === 'Enter' || event.key === 'Escape') focusCell(id);
        }}
      />
      {kind !== 'sql' && (
        <span className="badge muted">{kind === 'duckdb' ? 'DuckDB SQL' : 'Not run by Loadbook'}</span>
      )}
      <span className="spacer" />
      <CellStatus run={run} mark={mark} />
      {offered('CellTools').map((Tools, index) => (
        <Tools key={index} cell={cell} />
      ))}
      {canPreview && (
        <Button
          look="quiet"
          small
          icon={Eye}
          title={keyLabel('Mod+Shift+Enter')}
          onClick={() => attempt(() => revealing(previewLoads([id])))}
        >
          Preview load
        </Button>
      )}
      <Button
        look="quiet"
        className="run"
        small
        icon={run?.activity ? Square : Play}
        title={run?.activity ? 'I I' : keyLabel('Mod+Enter')}
        onClick={() => (run?.activity ? stopCell(id) : attempt(() => runCells([id])))}
      >
        {run?.activity ? 'Stop' : 'Run'}
      </Button>
      <CellMenu />
    </div>
  );
});
