import { useState } from 'react';
import type { CellQuery } from '../../core/server/calls/cells.ts';
import type { RowView } from '../../core/server/row-view.ts';
import { server } from '../link/server.ts';
import { useAnswer } from '../link/useAnswer.ts';
import { useWarehouse } from '../shell/warehouse.ts';

const HEAD_ROWS = 10_000;

/** The first rows' figures at once, then the whole result's: unasked on this machine, where that costs nothing. */
export function useProfile(query: CellQuery, view: RowView, columns: number[]) {
  const [wantsWhole, setWantsWhole] = useState(useWarehouse.getState().embedded || query.kept !== undefined);
  const asked = { ...query, view, columns };
  const head = useAnswer((signal) => server.profileColumns({ ...asked, head: HEAD_ROWS }, { signal }), []);
  const isDue = wantsWhole && head.value?.whole === false;
  const whole = useAnswer(async (signal) => (isDue ? server.profileColumns(asked, { signal }) : undefined), [isDue]);
  const error = head.error ?? whole.error;
  return { profile: whole.value ?? head.value, error, reading: isDue && !whole.value && !error, setWantsWhole };
}
