import { isAscii } from 'node:buffer';
import { statSync } from 'node:fs';
import { readBytes } from '../bytes.ts';
import { checkColumnCount } from '../column-limit.ts';
import type { ReaderSetup } from '../reader.ts';
import type { SourceFile } from '../source.ts';
import { unpack, type Unpacked } from '../unpack.ts';
import { filledCells } from './cells.ts';
import { Census } from './census.ts';
import { detectEncoding, namesUtf8, transcode, UTF8 } from './encoding.ts';
import { countFooter } from './footer.ts';
import { MAX_RECORD_BYTES, recordTooLong } from './limits.ts';
import { Records, type Mark, type Row } from './records.ts';
import { detectTable, type Table } from './table.ts';
import { Rows, walk, type Extent } from './walk.ts';

/** One file, as far as it has been looked at. */
export interface CsvFile extends Extent {
  encoding: string;
  /** The head is ASCII, so later bytes may yet show another encoding. */
  encodingOpen: boolean;
  /** The text of each footer row that was detected. */
  footer: string[];
  /** The mean length of the head's rows. */
  rowBytes: number;
  /** DuckDB cannot read it in place. */
  irregular: boolean;
  /** Set once every record has been looked at. */
  census?: Census;
}

/** A file and the bytes from its first row on, which are all of them if `final`. */
export interface OpenedFile {
  csv: CsvFile;
  body: Buffer;
  final: boolean;
}

const HEAD_BYTES = 2 ** 17;
const TAIL_BYTES = 2 ** 13;
const SHORT_TAIL_BYTES = 2 ** 9;
const MANY_FILES = 100;
/** How much of a file a preview reads, when it cannot leave the reading to DuckDB. */
export const PREVIEW_BYTES = 2 ** 20;
const SAMPLE_ROWS = 30;
const REMEMBERED_TABLES = 16;

function headOf(source: Unpacked, size: number, length: number): { head: Buffer; final: boolean } {
  const head = readBytes(source.path, 0, Math.min(size, length));
  return { head, final: source.whole && size <= length };
}

function readTable(file: SourceFile, source: Unpacked, size: number, setup: ReaderSetup): Table {
  for (let length = HEAD_BYTES; ; length = Math.min(length * 8, MAX_RECORD_BYTES + HEAD_BYTES)) {
    const { head } = headOf(source, size, length);
    const last = size <= length || length > MAX_RECORD_BYTES;
    if (last && size > length && !head.includes(10) && !head.includes(13) && !setup.options.lineSep)
      throw recordTooLong(file, 1);
    const table = detectTable(head, last, setup);
    if (table) return table;
  }
}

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
async function startOfLast(count: number, extent: Extent, setup: ReaderSetup): Promise<number> {
  let starts: number[] = [];
  for await (const rows of walk(extent, setup.signal)) {
    while (rows.next()) starts.push(rows.records.mark.offset);
    starts = starts.slice(-count);
  }
  return starts[0] ?? extent.end;
}

function findFooter(
  extent: Extent,
  body: Buffer,
  final: boolean,
  tailBytes: number,
): { end: number; footer: string[] } {
  const { table } = extent;
  const none = { end: extent.end, footer: [] };
  const count = (last: readonly { row: Row }[], sample: () => Row[]): number =>
    countFooter(
      last.map(({ row }) => row),
      table.names.length,
      sample,
    );
  const last = lastRecords(extent, tailBytes);
  const start = last.length - count(last, () => firstRows(body, table, final, SAMPLE_ROWS));
  const footer = last
    .slice(start)
    .map(({ row }) => filledCells(row).join(' '))
    .filter(Boolean);
  // A closing quote among these rows would make them the end of a field.
  const bytes = footer.length > 0 && readBytes(extent.path, last[start]!.offset, extent.end - last[start]!.offset);
  if (!bytes || (table.dialect.quote && bytes.toString().split(table.dialect.quote).length % 2 === 0)) return none;
  return { end: last[start]!.offset, footer };
}

/** Where a grown file's new records start. */
async function markAt(offset: number, extent: Extent, setup: ReaderSetup): Promise<Mark> {
  let mark = extent.from;
  for await (const { records } of walk({ ...extent, end: Math.min(offset, extent.end), whole: true }, setup.signal))
    while (records.next()) mark = records.nextMark;
  return mark;
}

/** Opens files one after another. One that starts like an earlier one takes its table, which spares detecting it again. */
export class FileOpener {
  private readonly setup: ReaderSetup;
  private readonly tables: Table[] = [];

  constructor(setup: ReaderSetup) {
    this.setup = setup;
  }

  async open(file: SourceFile, knownEncoding = this.setup.options.encoding): Promise<OpenedFile> {
    const { setup } = this;
    let source = await unpack(file, setup);
    let size = source.path === file.absolutePath ? file.size : statSync(source.path).size;
    let { head, final } = headOf(source, size, HEAD_BYTES);
    const encoding = knownEncoding ?? (await detectEncoding(head));
    if (!namesUtf8(encoding)) {
      source = await transcode(file, source, encoding, setup.headOnly ? PREVIEW_BYTES : Infinity, setup);
      size = statSync(source.path).size;
      ({ head, final } = headOf(source, size, HEAD_BYTES));
    }
    const { table, census } = this.tableOf(head, final, () => readTable(file, source, size, setup));
    checkColumnCount(table.names.length, file);
    const csv: CsvFile = {
      file,
      table,
      path: source.path,
      from: table.dataStart,
      end: size,
      whole: source.whole,
      encoding: namesUtf8(encoding) ? UTF8 : encoding,
      encodingOpen: knownEncoding === undefined && encoding === UTF8 && isAscii(head),
      footer: [],
      rowBytes: Math.ceil(head.length / (census.rows + 1)),
      irregular: false,
    };
    const body = head.subarray(table.dataStart.offset);
    const { skipFooter } = setup.options;
    if (source.whole && skipFooter === undefined)
      Object.assign(csv, findFooter(csv, body, final, setup.files.length > MANY_FILES ? SHORT_TAIL_BYTES : TAIL_BYTES));
    else if (skipFooter && (final || !setup.headOnly)) csv.end = await startOfLast(skipFooter, csv, setup);
    if (source.startAt > table.dataStart.offset) csv.from = await markAt(source.startAt, csv, setup);

    const trimmed = csv.end < size || csv.from !== table.dataStart;
    const seen = trimmed ? censusOf(head.subarray(csv.from.offset, csv.end), table, final) : census;
    csv.irregular = trimmed || seen.irregular || !table.native || !source.whole;
    if (final) csv.census = seen;
    return { csv, body: head.subarray(table.dataStart.offset, csv.end), final };
  }

  private tableOf(head: Buffer, final: boolean, detect: () => Table): { table: Table; census: Census } {
    const look = (table: Table): { table: Table; census: Census } => ({
      table,
      census: censusOf(head.subarray(table.dataStart.offset), table, final),
    });
    const earlier = this.tables.find(({ preamble }) => preamble.equals(head.subarray(0, preamble.length)));
    const reused = earlier && look(earlier);
    if (reused && reused.census.faults === 0) return reused;
    const fresh = look(detect());
    const { header, dialect, preamble } = fresh.table;
    const telling = header && fresh.table.names.length > 1 && dialect.quote === '"' && dialect.escape === '"';
    if (telling && !earlier && preamble.at(-1) === 10 && this.tables.unshift(fresh.table) > REMEMBERED_TABLES)
      this.tables.pop();
    return fresh;
  }
}

function censusOf(bytes: Buffer, table: Table, final: boolean): Census {
  const census = new Census();
  census.take(new Rows(bytes, table, table.dataStart, final), table.newline);
  return census;
}
