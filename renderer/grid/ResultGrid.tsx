import { ChevronsDownUp, ChevronsUpDown, Download, ListFilter, LoaderCircle } from 'lucide-react';
import { useRef, useState } from 'react';
import { counted } from '../../core/errors/words.ts';
import { offered } from '../extensions.ts';
import { explain } from '../link/explain.ts';
import { ErrorCard } from '../output/ErrorCard.tsx';
import { Notes } from '../output/Notes.tsx';
import type { Output } from '../runs/state.ts';
import { Button } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { MenuButton, showMenu } from '../ui/Menu.tsx';
import { report } from '../ui/toasts.ts';
import { FilterBar } from './FilterBar.tsx';
import { FirstRows } from './FirstRows.tsx';
import { Grid } from './Grid.tsx';
import { columnMenu, isSortable, nextSort, saveMenu } from './menus.ts';
import { gridHeight } from './size.ts';
import { useGridStart } from './useGridStart.ts';
import { useViewedRows, type ViewedRows } from './useViewedRows.ts';
import './grid.css';

/** Sort, filters and size are kept here, so they outlive the grid itself, which exists only near the viewport. */
export function ResultGrid({ output, near }: { output: Output; near: boolean }) {
  const grid = useGridStart(output, near);
  const rows = useViewedRows(output, grid.drawn);
  const { source, view, total } = rows;
  const { first } = source;
  const [adding, setAdding] = useState<number>();
  const [tall, setTall] = useState(false);
  const filterButton = useRef<HTMLButtonElement>(null);
  const failed = first.state === 'failed' && first !== output.page;
  const waiting = first.state === 'filling' && first.rows === 0;

  function endFilter() {
    setAdding(undefined);
    filterButton.current?.focus({ preventScroll: true });
  }

  return (
    <div className="result">
      <FilterBar
        columns={output.columns}
        filters={view.filters}
        adding={adding}
        onCancel={endFilter}
        onChange={(filters) => {
          rows.change({ filters });
          endFilter();
        }}
      />
      {failed && <ErrorCard error={{ ...explain(first.error), position: undefined }} />}
      <div className="result-body" style={{ height: gridHeight(output.page.rows, tall) }} onPointerMove={grid.want}>
        {!grid.drawn && first.rows > 0 && <FirstRows page={first} />}
        {grid.started && (
          <Grid
            source={source}
            rows={total ?? first.rows}
            exact={total !== undefined}
            sort={view.sort}
            onTotal={(found) => output.query && first.state === 'more' && rows.setTotal(found)}
            onError={report}
            onDrawn={grid.onDrawn}
            onSort={(column, add) =>
              isSortable(output, column) && rows.change({ sort: nextSort(view.sort, column, add) })
            }
            onMenu={(column, anchor) =>
              showMenu(
                anchor,
                columnMenu(output, column, rows, () => setAdding(column)),
              )
            }
          />
        )}
        {total === 0 && (
          <p className="none muted">{view.filters.length > 0 ? 'No row passes the filters' : 'No rows'}</p>
        )}
      </div>
      <div className="result-foot row">
        {waiting ? <LoaderCircle className="spin" aria-label="Reading" /> : <RowCount output={output} rows={rows} />}
        <span className="spacer" />
        {offered('ResultTools').map((Tools, index) => (
          <Tools key={index} output={output} />
        ))}
        <Button
          ref={filterButton}
          look="quiet"
          small
          icon={ListFilter}
          label="Filter the rows"
          disabled={!output.query}
          onClick={() => setAdding(0)}
        />
        <MenuButton small icon={Download} label="Copy or save the rows" items={() => saveMenu(output, rows)} />
        {gridHeight(output.page.rows, true) > gridHeight(output.page.rows, false) && (
          <Button
            look="quiet"
            small
            icon={tall ? ChevronsDownUp : ChevronsUpDown}
            label={tall ? 'Show fewer rows' : 'Show more rows'}
            onClick={() => setTall(!tall)}
          />
        )}
      </div>
      <Notes notes={first.notes} />
    </div>
  );
}

function RowCount({ output, rows }: { output: Output; rows: ViewedRows }) {
  const { total, counting, countError } = rows;
  const { first } = rows.source;
  const columns = counted(output.columns.length, 'column');
  if (total !== undefined) return <span className="row-count">{`${counted(total, 'row')} · ${columns}`}</span>;
  if (first.state === 'more' && !output.query)
    return (
      <span className="row-count">{`The first ${formatCount(first.rows)} rows; more are not shown · ${columns}`}</span>
    );
  return (
    <>
      <span className="row-count">{`${formatCount(first.rows)}+ rows · ${columns}`}</span>
      {counting && <LoaderCircle className="spin" aria-label="Counting" />}
      {countError && <span className="bad ellipsis">{countError.summary}</span>}
      {first.state === 'more' && !counting && !countError && (
        <Button look="quiet" small onClick={rows.count}>
          Count all
        </Button>
      )}
    </>
  );
}
