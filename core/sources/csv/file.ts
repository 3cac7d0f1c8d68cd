import { isAscii } from 'node:buffer';
import { statSync } from 'node:fs';
import { readBytes } from '../bytes.ts';
import { checkColumnCount } from '../column-limit.ts';
import type { ReaderSetup } from '../reader.ts';
import type { SourceFile } from '../source.ts';
import { unpack, type Unpacked } from '../unpack.ts';
import { Census } from './census.ts';
import { detectEncoding, namesUtf8, transcode, UTF8 } from './encoding.ts';
import { findFooter, startOfLast } from './ending.ts';
import { MAX_RECORD_BYTES, PREVIEW_BYTES, recordTooLong } from './limits.ts';
import type { Mark } from './records.ts';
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
    if (source.whole && skipFooter === undefined) Object.assign(csv, await findFooter(csv, body, final, setup));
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
