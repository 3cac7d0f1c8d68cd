import { HEAD_RECORDS } from '../counted.ts';
import { countFooter, looksLikeTotal } from '../csv/footer.ts';
import { findLayout } from '../csv/layout.ts';
import { Sums } from '../csv/sums.ts';
import type { ReadOptions } from '../options.ts';
import { ROW, type ReaderSetup } from '../reader.ts';
import { writeSpool, type Spool } from '../spool.ts';
import { columnLetters } from './cells.ts';
import { boundsOf, cellName, type Cell, type Row } from './sheet.ts';

/** The table on one sheet, with its rows spooled. */
export interface Table {
  /** `index` counts from the sheet's first column. */
  columns: { name: string; index: number }[];
  spool: Spool;
  count: number;
  /** The first rows, to infer types from. */
  head: Row[];
  header: boolean;
  /** Rows above the header or the data. */
  skipRows: number;
  titles: number;
  footers: number;
  firstError: string | undefined;
  faulty: boolean;
}

export const SPOOL_COLUMNS = { [ROW.line]: 'BIGINT', [ROW.fault]: 'VARCHAR', cells: 'VARCHAR[]' };

const HEAD_ROWS = 500;
const FOOTER_ROWS = 10;

/** A cell as `LeafDecoder` takes it: typed text in quotes, values bare. */
export function cellLiteral(cell: Cell | undefined, options: ReadOptions): string | null {
  if (!cell || cell.kind === 'formula') return null;
  let { text } = cell;
  if (options.ignoreLeadingWhiteSpace) text = text.trimStart();
  if (options.ignoreTrailingWhiteSpace) text = text.trimEnd();
  if (text === options.nullValue) return null;
  return cell.kind === 'value' ? text : JSON.stringify(text);
}

function spoolLine({ line, cells }: Row, options: ReadOptions): string {
  const unsaved = cells.findIndex((cell) => cell?.kind === 'formula');
  const fault =
    unsaved < 0
      ? null
      : `its cell ${cellName(unsaved, line)} has a formula that was never calculated; open the workbook and save it again`;
  return JSON.stringify({
    [ROW.line]: line,
    [ROW.fault]: fault,
    cells: cells.map((cell) => cellLiteral(cell, options)),
  });
}

/** Undefined for a sheet with no rows. Where `range` gives a first or a last row, no title or footer is looked for. */
export async function readTable(batches: AsyncGenerator<Row[]>, setup: ReaderSetup): Promise<Table | undefined> {
  const { options } = setup;
  const bounds = boundsOf(options.range);
  const top = bounds.top || 1;
  const skipFooter = options.skipFooter ?? (bounds.bottom < Infinity ? 0 : undefined);
  const wanted = (rows: Row[]): Row[] => rows.filter((row) => row.line >= top + (options.skipRows ?? 0));
  let pending: Row[] = [];
  for (let next; pending.length < HEAD_ROWS && !(next = await batches.next()).done;)
    pending = pending.concat(wanted(next.value));
  if (pending.length === 0) return undefined;

  const left = Math.min(...pending.map((row) => row.cells.findIndex(Boolean)));
  const width = Math.max(...pending.map((row) => row.cells.length)) - left;
  const texts = (row: Row): (string | null)[] =>
    Array.from({ length: width }, (_, index) => row.cells[left + index]?.text ?? null);
  const fixedTop = options.skipRows !== undefined || bounds.top > 0;
  const layout = findLayout(
    pending.slice(0, HEAD_ROWS).map(texts),
    { ...options, ...(fixedTop && { skipRows: 0 }) },
    setup.positional ?? false,
  );
  const titles = layout.skip - Number(layout.header);
  const firstRow = pending[titles];
  pending = pending.slice(layout.skip);

  const sample = pending.slice(0, 30).map(texts);
  const table = { count: 0, head: [] as Row[], footers: 0, firstError: undefined as string | undefined, faulty: false };
  const used = new Set<number>();
  const sums = new Sums();
  if (layout.header) firstRow?.cells.forEach((_, index) => used.add(index));

  function take(row: Row): string {
    if (table.count++ < HEAD_ROWS) table.head.push(row);
    row.cells.forEach((cell, index) => {
      used.add(index);
      table.faulty ||= cell!.kind === 'formula';
      if (cell!.kind === 'error' && cell!.text !== options.nullValue)
        table.firstError ??= `${cell!.text} in ${cellName(index, row.line)}`;
    });
    return spoolLine(row, options);
  }

  function addUp(rows: readonly Row[]): void {
    for (const row of rows) {
      const amounts = row.cells.slice(left).map((cell) => (cell?.kind === 'value' && Number(cell.text)) || undefined);
      if (!looksLikeTotal(texts(row))) sums.add(amounts);
    }
  }

  async function* lines(): AsyncGenerator<string[]> {
    const held = skipFooter ?? FOOTER_ROWS;
    for await (const batch of batches) {
      pending = pending.concat(batch);
      const ready = pending.splice(0, pending.length - held);
      addUp(ready);
      yield ready.map(take);
      if (setup.headOnly && table.count >= HEAD_RECORDS) return;
    }
    addUp(pending);
    table.footers = Math.min(
      pending.length,
      skipFooter ?? countFooter(pending.slice(-FOOTER_ROWS).map(texts), width, () => sample, sums),
    );
    yield pending.slice(0, pending.length - table.footers).map(take);
  }

  const spool = await writeSpool(setup, lines());
  // Without a header a column is known by its place, so an empty one between others stays.
  if (!layout.header) for (let index = Math.max(...used); index > Math.min(...used); index--) used.add(index);
  const columns = [...used]
    .sort((a, b) => a - b)
    .map((index) => ({
      index,
      name: layout.names[index - left] ?? `_c${index < left ? columnLetters(index) : index - left}`,
    }));
  return { ...table, columns, spool, header: layout.header, titles, skipRows: (firstRow?.line ?? top) - top };
}
