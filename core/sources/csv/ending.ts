/** Where a file's rows end. */
import { readBytes } from '../bytes.ts';
import type { ReaderSetup } from '../reader.ts';
import { filledCells } from './cells.ts';
import { countFooter, looksLikeTotal } from './footer.ts';
import { PREVIEW_BYTES } from './limits.ts';
import { Records, type Row } from './records.ts';
import { Sums } from './sums.ts';
import type { Table } from './table.ts';
import { Rows, walk, type Extent } from './walk.ts';

const TAIL_BYTES = 2 ** 13;
const SHORT_TAIL_BYTES = 2 ** 9;
const MANY_FILES = 100;
const SAMPLE_ROWS = 30;

function firstRows(body: Buffer, table: Table, final: boolean, count: number): Row[] {
  const rows = new Rows(body, table, table.dataStart, final);
  const found: Row[] = [];
  while (found.length < count && rows.next()) if (!rows.fault()) found.push(rows.records.row());
  return found;
}

/** The last records, or none if the bytes may start inside a quoted field. */
function lastRecords(extent: Extent, length: number): { offset: number; row: Row }[] {
  const offset = Math.max(extent.end - length, extent.table.dataStart.offset);
  const records = new Records(
    readBytes(extent.path, offset, extent.end - offset),
    extent.table.dialect,
    { offset, line: 0 },
    true,
  );
  if (offset > extent.table.dataStart.offset) records.next();
  const found = [];
  while (records.next()) found.push({ offset: records.mark.offset, row: records.isComment ? [] : records.row() });
  return found;
}

/** Counting from the start is the only way to know which line ends are inside quotes. */
export async function startOfLast(count: number, extent: Extent, setup: ReaderSetup): Promise<number> {
  let starts: number[] = [];
  for await (const rows of walk(extent, setup.signal)) {
    while (rows.next()) starts.push(rows.records.mark.offset);
    starts = starts.slice(-count);
  }
  return starts[0] ?? extent.end;
}

async function sumsOf(extent: Extent, setup: ReaderSetup): Promise<Sums> {
  const sums = new Sums();
  for await (const rows of walk(extent, setup.signal)) {
    while (rows.next()) {
      const row = rows.records.row();
      if (!rows.fault() && !looksLikeTotal(row)) sums.add(row);
    }
  }
  return sums;
}

/** `body` has the bytes from the first row on, which are all of them if `final`. */
export async function findFooter(
  extent: Extent,
  body: Buffer,
  final: boolean,
  setup: ReaderSetup,
): Promise<{ end: number; footer: string[] }> {
  const { table } = extent;
  const none = { end: extent.end, footer: [] };
  const last = lastRecords(extent, setup.files.length > MANY_FILES ? SHORT_TAIL_BYTES : TAIL_BYTES);
  const rows = last.map(({ row }) => row);
  const startWith = (sums?: Sums): number =>
    rows.length - countFooter(rows, table.names.length, () => firstRows(body, table, final, SAMPLE_ROWS), sums);
  let start = startWith();
  const lastKept = rows.slice(0, start).findLast((row) => filledCells(row).length > 0);
  const inSight = !setup.headOnly || extent.end <= PREVIEW_BYTES;
  if (lastKept && looksLikeTotal(lastKept) && inSight)
    start = startWith(await sumsOf({ ...extent, end: last[start]?.offset ?? extent.end }, setup));
  const footer = last
    .slice(start)
    .map(({ row }) => filledCells(row).join(' '))
    .filter(Boolean);
  // A closing quote among these rows would make them the end of a field.
  const bytes = footer.length > 0 && readBytes(extent.path, last[start]!.offset, extent.end - last[start]!.offset);
  if (!bytes || (table.dialect.quote && bytes.toString().split(table.dialect.quote).length % 2 === 0)) return none;
  return { end: last[start]!.offset, footer };
}
