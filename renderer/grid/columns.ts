import type { ColDef } from 'ag-grid-community';
import type { RefObject } from 'react';
import { isNumeric, typeName, type Column } from '../../core/sql/types.ts';
import { formatCount } from '../ui/format.ts';
import { pageRows, type Row } from './decode.ts';
import { displayText } from './display.ts';
import { Header, type HeaderActions } from './Header.tsx';
import type { Page } from './page.ts';
import { ROW_NUMBER, type RangeSelection } from './useRange.ts';

const CHARACTER_WIDTH = 7.25;
const PADDING = 26;
const WIDTH_SAMPLE_ROWS = 40;

const widthOf = (characters: number): number => Math.ceil(characters * CHARACTER_WIDTH) + PADDING;

export const rowNumberWidth = (rows: number): number => widthOf(Math.max(formatCount(rows).length, 2)) - 4;

export const widthSample = (page: Page): Row[] => pageRows(page, 0, WIDTH_SAMPLE_ROWS);

/** Wide enough for the heading and for these rows, within reason. */
export function fittedWidth(columns: readonly Column[], index: number, sample: readonly Row[]): number {
  const { name, type } = columns[index]!;
  const longest = columns.length > 4 ? 44 : 80;
  const lengths = sample.map((row) => displayText(row(index), type).length);
  const heading = Math.max(name.length + 1, Math.min(typeName(type).length, 16));
  return widthOf(Math.min(Math.max(6, heading, ...lengths), longest));
}

export function columnDefinitions(
  columns: readonly Column[],
  first: Page,
  selection: RangeSelection,
  actions: RefObject<HeaderActions>,
): ColDef<Row>[] {
  const sample = widthSample(first);
  const rowNumber: ColDef<Row> = {
    colId: ROW_NUMBER,
    headerName: '#',
    headerClass: 'row-number',
    cellClass: 'row-number',
    pinned: 'left',
    resizable: false,
    initialWidth: rowNumberWidth(first.rows),
    valueGetter: ({ node }) => formatCount((node?.rowIndex ?? 0) + 1),
  };
  const shown = columns.map((column, index): ColDef<Row> => ({
    colId: String(index),
    headerName: column.name,
    headerComponent: Header,
    headerComponentParams: { shown: column, index },
    width: fittedWidth(columns, index, sample),
    valueGetter: ({ data }) => data && displayText(data(index), column.type),
    cellClass: isNumeric(column.type) ? 'number' : 'text',
    cellClassRules: {
      null: ({ data, value }) => value === 'NULL' && data?.(index) === null,
      selected: ({ rowIndex }) => selection.has({ row: rowIndex, column: index }),
    },
    suppressHeaderKeyboardEvent({ event }) {
      if (event.key === 'Enter') actions.current.onSort(index, event.shiftKey);
      else if (event.key === 'ArrowDown' && event.altKey) actions.current.onMenu(index, event.target as Element);
      else return false;
      event.preventDefault();
      return true;
    },
  }));
  return [rowNumber, ...shown];
}
