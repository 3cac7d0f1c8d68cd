import {
  CellStyleModule,
  ColumnApiModule,
  InfiniteRowModelModule,
  RenderApiModule,
  RowApiModule,
  ScrollApiModule,
  themeQuartz,
  ModuleRegistry,
  type CellKeyDownEvent,
  type GridApi,
  type IDatasource,
} from 'ag-grid-community';
import { AgGridReact } from 'ag-grid-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import { strokeOf } from '../commands/keys.ts';
import { attempt } from '../ui/toasts.ts';
import { columnDefinitions, rowNumberWidth } from './columns.ts';
import { copyRange } from './copy.ts';
import type { Row } from './decode.ts';
import { HeaderContext, type HeaderActions } from './Header.tsx';
import { inspect } from './Inspector.tsx';
import { everything } from './range.ts';
import type { RowSource } from './row-source.ts';
import { HEADER_HEIGHT, ROW_HEIGHT } from './size.ts';
import { ROW_NUMBER, useRange } from './useRange.ts';

ModuleRegistry.registerModules([
  InfiniteRowModelModule,
  CellStyleModule,
  ColumnApiModule,
  RenderApiModule,
  RowApiModule,
  ScrollApiModule,
]);

const THEME = themeQuartz.withParams({
  accentColor: 'var(--accent)',
  backgroundColor: 'var(--paper)',
  foregroundColor: 'var(--ink)',
  borderColor: 'var(--line)',
  headerBackgroundColor: 'var(--wash)',
  rowHoverColor: 'var(--wash)',
  browserColorScheme: 'inherit',
  fontFamily: 'var(--mono)',
  fontSize: 12,
  cellHorizontalPadding: 12,
  wrapperBorder: false,
  wrapperBorderRadius: 0,
  headerColumnResizeHandleColor: 'var(--line)',
  headerColumnResizeHandleWidth: 1,
  headerColumnResizeHandleHeight: '100%',
});

const COLUMN_DEFAULTS = { sortable: false, suppressMovable: true, minWidth: 36 };
const MOVES = /^(Arrow|Page|Home|End|Tab)/;

export interface GridProps extends HeaderActions {
  source: RowSource;
  /** The rows known to exist. */
  rows: number;
  /** There are no more than that. */
  exact: boolean;
  onTotal: (total: number) => void;
  onError: (error: unknown) => void;
  /** Its first rows are on the screen. */
  onDrawn: () => void;
}

export function Grid(props: GridProps) {
  const { source, rows, exact } = props;
  const { columns } = source;
  const [api, setApi] = useState<GridApi<Row>>();
  const selection = useRange(columns.length);
  const latest = useRef(props);
  latest.current = props;

  const definitions = useMemo(() => columnDefinitions(columns, source.first, selection, latest), [columns, selection]);
  const datasource = useMemo(() => datasourceOf(source, latest), [source]);

  useEffect(() => {
    if (!api || api.isDestroyed()) return;
    if (exact || rows > 0) api.setRowCount(exact ? rows : rows + 1, exact);
    api.setColumnWidths([{ key: ROW_NUMBER, newWidth: rowNumberWidth(rows) }]);
  }, [api, rows, exact, source]);

  useEffect(() => {
    selection.range = undefined;
    if (api?.getDisplayedRowCount()) api.ensureIndexVisible(0);
  }, [source, selection]);

  function open({ data, column }: Pick<CellKeyDownEvent<Row>, 'data' | 'column'>) {
    const index = Number(column.getColId());
    if (data && columns[index]) inspect({ ...columns[index], value: data(index) });
  }

  function onCellKeyDown(cell: CellKeyDownEvent<Row>) {
    const event = cell.event as KeyboardEvent;
    if (strokeOf(event) === 'Enter') open(cell);
  }

  return (
    <div
      className="grid"
      onMouseDownCapture={(event) => {
        selection.extending = event.shiftKey;
        selection.range = undefined;
      }}
      onKeyDownCapture={(event) => {
        if (MOVES.test(event.key)) selection.extending = event.shiftKey && event.key !== 'Tab';
        const { range } = selection;
        const stroke = strokeOf(event.nativeEvent);
        if (stroke === 'Mod+A' && api) selection.select(api, everything(columns.length));
        else if (stroke === 'Mod+C' && range) attempt(() => copyRange(source, range));
        else return;
        event.preventDefault();
      }}
      // The grid's own events come late, and the next key may already be Copy.
      onKeyDown={(event) => MOVES.test(event.key) && api && selection.followFocus(api)}
      onMouseDown={() => api && selection.followFocus(api)}
    >
      <HeaderContext value={props}>
        <AgGridReact<Row>
          theme={THEME}
          rowModelType="infinite"
          datasource={datasource}
          columnDefs={definitions}
          defaultColDef={COLUMN_DEFAULTS}
          rowHeight={ROW_HEIGHT}
          headerHeight={HEADER_HEIGHT}
          rowBuffer={3}
          maxBlocksInCache={50}
          maxConcurrentDatasourceRequests={4}
          animateRows={false}
          tabToNextCell={leaveGrid}
          tabToNextHeader={leaveGrid}
          onGridReady={(event) => setApi(event.api)}
          onFirstDataRendered={props.onDrawn}
          onCellFocused={(event) => selection.followFocus(event.api)}
          onCellMouseOver={selection.onCellMouseOver}
          onCellDoubleClicked={open}
          onCellKeyDown={(event) => 'column' in event && onCellKeyDown(event)}
        />
      </HeaderContext>
    </div>
  );
}

/** Tab leaves the grid instead of visiting each of a million cells. The arrow keys move within it. */
const leaveGrid = (): false => false;

function datasourceOf(source: RowSource, grid: { current: GridProps }): IDatasource {
  return {
    getRows(request) {
      source.read(request.startRow, request.endRow).then(
        ({ rows, total }) => {
          request.successCallback(rows, total);
          if (total !== undefined && grid.current.source === source) grid.current.onTotal(total);
        },
        (error: unknown) => {
          request.failCallback();
          if (grid.current.source === source) grid.current.onError(error);
        },
      );
    },
  };
}
