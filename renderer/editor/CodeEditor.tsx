import { useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';
import type { Cell } from '../../core/notebook/format.ts';
import { editCell, takeCaret, useSelection } from '../notebook/selection.ts';
import { useTurn } from '../ui/useTurn.ts';
import { editors } from './handles.ts';
import { StaticCode } from './StaticCode.tsx';

const useMonaco = create<{ mountEditor?: typeof import('./monaco.ts').mountEditor }>(() => ({}));

/** Monaco measures its font once, so that must be there first. */
export async function loadEditor(): Promise<void> {
  const [{ mountEditor }] = await Promise.all([
    import('./monaco.ts'),
    document.fonts.load("13px 'JetBrains Mono Variable'"),
  ]);
  useMonaco.setState({ mountEditor });
}

/** Monaco for a cell that is near the viewport or being edited, and static text of the same height for the rest. */
export function CodeEditor({ cell, near }: { cell: Cell; near: boolean }) {
  const { id, kind } = cell;
  const host = useRef<HTMLDivElement>(null);
  const caret = useSelection((state) => (state.active === id ? state.caret : undefined));
  const loaded = useMonaco((state) => state.mountEditor);
  const hasTurn = useTurn(loaded !== undefined && near);
  const isActive = useSelection((state) => state.active === id);
  const mountEditor = hasTurn || isActive ? loaded : undefined;

  useLayoutEffect(() => {
    if (!mountEditor) return;
    const handle = mountEditor(host.current!, cell);
    editors.set(id, handle);
    return () => {
      editors.delete(id);
      handle.dispose();
    };
  }, [mountEditor, id, kind]);

  useLayoutEffect(() => {
    if (mountEditor && caret) editors.get(id)?.focus(takeCaret() ?? caret);
  }, [mountEditor, caret, id]);

  return (
    <div className="editor">
      <div ref={host} />
      {!mountEditor && (
        <div
          onMouseDown={(event) => {
            event.preventDefault();
            editCell(id, { x: event.clientX, y: event.clientY });
          }}
        >
          <StaticCode text={cell.text} plain={kind === 'markdown' || kind === 'other'} />
        </div>
      )}
    </div>
  );
}
