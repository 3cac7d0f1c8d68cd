import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import { cancelled } from '../../core/errors/cancelled.ts';
import type { CellQuery } from '../../core/server/calls/cells.ts';
import type { RowView } from '../../core/server/row-view.ts';
import { isComparable } from '../../core/sql/types.ts';
import { server } from '../link/server.ts';
import { useAnswer } from '../link/useAnswer.ts';
import { isBusy, updateShown, useRuns, type Output } from '../runs/state.ts';
import { useWarehouse } from '../shell/warehouse.ts';
import { formatCount } from '../ui/format.ts';
import { notify } from '../ui/toasts.ts';
import { Page } from './page.ts';
import { RowSource, type FetchPage } from './row-source.ts';
import { setRowView, useRowView } from './views.ts';

const PAGE_ROWS = 5000;
/** A count that nobody asked for gives up after this long, for good. */
const UNASKED_COUNT_MS = 3000;

/** Rows read now may not be those that were shown, and the cell then says so. */
function noteRereading({ id, kept }: CellQuery): void {
  if (!kept && useRuns.getState()[id]?.shown?.drained) queueMicrotask(() => updateShown(id, { outdated: true }));
}

/** Each page is a run of its own, and pages in no fixed order would repeat some rows and miss others. */
function sortFor({ columns, unordered, query }: Output, view: RowView): RowView['sort'] | undefined {
  const column = columns.findIndex(isComparable);
  const drifts = !query?.kept && (unordered || !useWarehouse.getState().embedded);
  return drifts && view.sort.length === 0 && column >= 0 ? [{ column, descending: false }] : undefined;
}

function sourceOf(output: Output, view: RowView): RowSource {
  const { columns, page, query } = output;
  if (!query) return new RowSource(columns, page);
  const fetchPage: FetchPage = (offset, limit, signal) => {
    noteRereading(query);
    const fetched = new Page();
    const sort = offset > 0 ? sortFor(output, view) : undefined;
    if (sort) {
      notify(
        `Sorted by ${columns[sort[0]!.column]!.name}, to show rows past the first ${formatCount(limit)} without gaps.`,
      );
      setRowView(output, { ...view, sort });
      signal.addEventListener('abort', () => fetched.fail(cancelled(signal)));
      return fetched;
    }
    server
      .readPage({ ...query, view, offset, limit }, { signal, onEvent: (event, bytes) => fetched.take(event, bytes) })
      .catch((error: unknown) => fetched.fail(error));
    return fetched;
  };
  return new RowSource(columns, view.sort.length + view.filters.length === 0 ? page : PAGE_ROWS, fetchPage);
}

/** A result as the grid sorts and filters it, and how many rows that is. */
export function useViewedRows(output: Output, visible: boolean) {
  const view = useRowView(output);
  const source = useMemo(() => sourceOf(output, view), [output, view]);
  useEffect(() => () => source.close(), [source]);
  const { first } = source;
  useSyncExternalStore(first.subscribe, () => `${first.rows} ${first.state}`);

  // Sorting keeps the count, so it belongs to the filters.
  const [counted, setCounted] = useState<{ of: RowView['filters']; total: number }>();
  const [askedOf, setAskedOf] = useState<RowView['filters']>();
  const setTotal = (total: number) => setCounted({ of: view.filters, total });
  const total = first.state === 'last' ? first.rows : counted?.of === view.filters ? counted.total : undefined;
  const asked = askedOf === view.filters;
  const embedded = useWarehouse((warehouse) => warehouse.embedded);
  const isCalm = useRuns((runs) => {
    const shown = runs[output.position.source]?.shown;
    return !isBusy(runs) && !shown?.outdated && !shown?.drained;
  });
  const [tooLong, setTooLong] = useState<RowView['filters']>();
  const isWorthTrying = visible && embedded && isCalm && tooLong !== view.filters;
  const shouldCount = first.state === 'more' && total === undefined && (asked || isWorthTrying);
  const counting = useAnswer(
    async (signal) => {
      if (!shouldCount || !output.query) return;
      noteRereading(output.query);
      const timer = asked ? undefined : setTimeout(() => signal.aborted || setTooLong(view.filters), UNASKED_COUNT_MS);
      setTotal(await server.countRows({ ...output.query, view }, { signal }).finally(() => clearTimeout(timer)));
    },
    [shouldCount, asked, view.filters],
  );

  return {
    view,
    source,
    total,
    setTotal,
    counting: shouldCount && counting.pending,
    countError: asked ? counting.error : undefined,
    count: () => setAskedOf(view.filters),
    change: (change: Partial<RowView>) => setRowView(output, { ...view, ...change }),
  };
}

export type ViewedRows = ReturnType<typeof useViewedRows>;
