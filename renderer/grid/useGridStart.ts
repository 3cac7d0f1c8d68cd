import { useState } from 'react';
import { useSelection } from '../notebook/selection.ts';
import { useRuns, type Output } from '../runs/state.ts';
import { useTurn } from '../ui/useTurn.ts';

/** When the grid takes over from the first rows. Under a cell that is being typed in, it waits until it is pointed at. */
export function useGridStart({ page, position: { source: id } }: Output, near: boolean) {
  const isEditing = useSelection(({ active, editing }) => editing && active === id);
  const isLive = useRuns((runs) => runs[id]?.shown?.mode === 'live');
  const [wanted, setWanted] = useState(false);
  const [drawn, setDrawn] = useState(false);
  if (!wanted && !(isEditing && isLive)) setWanted(true);
  const started = useTurn(wanted && near && (page.rows > 0 || page.state !== 'filling'));
  if (drawn && !started) setDrawn(false);
  return { started, drawn, want: () => setWanted(true), onDrawn: () => setDrawn(true) };
}
