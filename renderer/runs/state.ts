import { create } from 'zustand';
import type { Progress } from '../../core/engine/outcome.ts';
import type { Explanation } from '../../core/errors/error.ts';
import type { Cell } from '../../core/notebook/format.ts';
import type { CellQuery } from '../../core/server/calls/cells.ts';
import type { ResultHead } from '../../core/server/protocol.ts';
import type { Page } from '../grid/page.ts';

/** The notebook as it was when a run was asked for. */
export interface Snapshot {
  cells: Cell[];
  parameters: Record<string, string>;
}

/** What one statement gave. */
export interface Output extends ResultHead {
  key: number;
  page: Page;
  /** Gives its rows again, to sort, count or profile. Absent if they can be neither read again nor all kept. */
  query?: CellQuery;
  /** Gives only the first rows, which were kept, for want of `query`. */
  shownRows?: CellQuery;
}

/** `live` is a preview made while typing. */
export type RunMode = 'run' | 'dry-run' | 'selection' | 'live';

export interface Activity {
  state: 'queued' | 'running';
  mode: RunMode;
  since: number;
  progress?: Progress;
}

export interface Shown {
  mode: RunMode;
  snapshot: Snapshot;
  outputs: Output[];
  error?: Explanation;
  /** Absent while the run goes on. */
  elapsedMs?: number;
  /** A table that it reads has been written since. */
  outdated?: boolean;
  /** A load has since taken the files that it showed as pending, so reading it again may give other rows. */
  drained?: boolean;
}

/** Old output stays in `shown` until the run in hand has something to replace it with. */
export interface CellRun {
  activity?: Activity;
  shown?: Shown;
}

export const useRuns = create<Record<string, CellRun | undefined>>(() => ({}));

export function updateRun(id: string, change: CellRun): void {
  useRuns.setState((runs) => ({ [id]: { ...runs[id], ...change } }));
}

export function updateShown(id: string, change: Partial<Shown>): void {
  const shown = useRuns.getState()[id]?.shown;
  if (shown) updateRun(id, { shown: { ...shown, ...change } });
}

export const isBusy = (runs = useRuns.getState()): boolean => Object.values(runs).some((run) => run?.activity);
