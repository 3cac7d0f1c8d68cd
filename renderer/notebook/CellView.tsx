import { GripVertical, Pencil } from 'lucide-react';
import { memo, useDeferredValue, useRef, type FocusEvent, type MouseEvent, type ReactNode } from 'react';
import type { Cell } from '../../core/notebook/format.ts';
import { CodeEditor } from '../editor/CodeEditor.tsx';
import { offered } from '../extensions.ts';
import { explain } from '../link/explain.ts';
import { ErrorCard } from '../output/ErrorCard.tsx';
import { Outputs } from '../output/Outputs.tsx';
import { useMarks, type Mark } from '../runs/marks.ts';
import { useRuns, type CellRun } from '../runs/state.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Button } from '../ui/Button.tsx';
import { classes } from '../ui/classes.ts';
import { useNear } from '../ui/useNear.ts';
import { CellHead, CellMenu } from './CellHead.tsx';
import { useDocument } from './document.ts';
import { startDrag } from './drag.ts';
import { Markdown } from './Markdown.tsx';
import { cellElementId, editCell, focusCell, noteBlur, noteFocus, selectedIds, useSelection } from './selection.ts';
import { useReach } from './useReach.ts';

type Mode = 'editing' | 'active' | 'selected';

const isCurrent = (mode: Mode | undefined): boolean => mode === 'editing' || mode === 'active';

function stateOf({ activity, shown }: CellRun = {}, mark: Mark | undefined): string {
  if (activity) return activity.state;
  if (mark) return 'stale';
  if (!shown) return 'idle';
  return !shown.error ? 'done' : shown.error.cause === 'cancelled' ? 'stopped' : 'failed';
}

/** Stands in until the cell has been laid out once. */
const guessedHeight = ({ text }: Cell): number => 52 + 20 * text.split('\n', 40).length;

/**
 * Subscribes to its own entries only, so a key press or a batch of rows redraws one cell. Out of reach it is an empty
 * frame unless it is `early`, since the browser spends time in every frame on all that is drawn, seen or not.
 */
export const CellView = memo(function CellView({ id, early }: { id: string; early: boolean }) {
  const ref = useRef<HTMLElement>(null);
  const cell = useDocument((document) => document.byId.get(id));
  const run = useRuns((runs) => runs[id]);
  const mark = useMarks((marks) => marks[id]);
  const mode = useSelection((selection): Mode | undefined => {
    if (selection.active === id) return selection.editing ? 'editing' : 'active';
    return selection.anchor && selectedIds(selection).includes(id) ? 'selected' : undefined;
  });
  const reach = useReach(ref);
  if (!cell) return null;
  const isProse = cell.kind === 'markdown';
  const isDrawn = early || reach.within || isCurrent(mode);

  function onMouseDown(event: MouseEvent) {
    const { active, anchor = active } = useSelection.getState();
    if (!event.shiftKey || active === id) return;
    event.preventDefault();
    event.stopPropagation();
    focusCell(id, anchor);
  }

  return (
    <section
      ref={ref}
      id={cellElementId(id)}
      className={classes('cell', isProse ? 'text' : 'code', !isDrawn && 'far', mode)}
      style={isDrawn ? undefined : { height: reach.height ?? guessedHeight(cell) }}
      data-state={isProse ? undefined : stateOf(run, mark)}
      role="group"
      aria-label={cell.title ?? (isProse ? 'Text cell' : 'SQL cell')}
      tabIndex={isCurrent(mode) ? 0 : -1}
      onFocus={(event: FocusEvent) => noteFocus(id, event.target.closest('.editor') !== null)}
      onBlur={(event) => noteBlur(id, event.relatedTarget)}
      onKeyDown={(event) => {
        const isInEditor = (event.target as Element).closest('.editor') !== null;
        if (event.key === 'Escape' && !event.defaultPrevented && !isInEditor) focusCell(id);
      }}
      onMouseDownCapture={onMouseDown}
    >
      {/* Output is kept though it is not drawn, for its sort, filters and open tabs. */}
      {(isDrawn || run?.shown) && <Card cell={cell} run={run} mark={mark} mode={mode} />}
    </section>
  );
});

function Card({ cell, run, mark, mode }: { cell: Cell; run?: CellRun; mark?: Mark; mode?: Mode }) {
  const ref = useRef<HTMLDivElement>(null);
  const near = useNear(ref) || isCurrent(mode);
  // The heading parses the cell, which must not hold up the key that changed it.
  const settled = useDeferredValue(cell);
  const awaitsOutput = run?.activity && (run.shown?.elapsedMs !== undefined || run.activity.state === 'queued');
  return (
    <>
      <div className="grip" draggable title="Drag to move" onDragStart={(event) => startDrag(event, cell.id)}>
        <GripVertical />
      </div>
      <div ref={ref} className="card">
        {cell.kind === 'markdown' ? (
          <Prose cell={cell} editing={mode === 'editing'} />
        ) : (
          <>
            <CellHead cell={settled} run={run} mark={mark} />
            {offered('CellBody').reduce<ReactNode>(
              (editor, Body) => (
                <Body cell={cell} editor={editor} />
              ),
              <CodeEditor cell={cell} near={near} />,
            )}
            {run?.shown && (
              <div className={classes('cell-output', awaitsOutput && 'old')}>
                <Boundary fallback={(error) => <ErrorCard error={explain(error)} />}>
                  <Outputs id={cell.id} shown={run.shown} near={near} />
                </Boundary>
              </div>
            )}
          </>
        )}
      </div>
    </>
  );
}

function Prose({ cell, editing }: { cell: Cell; editing: boolean }) {
  if (editing) return <CodeEditor cell={cell} near />;
  return (
    <div onDoubleClick={() => editCell(cell.id)}>
      <div className="prose-tools row">
        <Button look="quiet" small icon={Pencil} label="Edit the text" onClick={() => editCell(cell.id)} />
        <CellMenu />
      </div>
      <Markdown text={cell.text} />
    </div>
  );
}
