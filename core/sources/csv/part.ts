import { duckText } from '../../local/spelling.ts';
import { duckPaths } from '../duck-paths.ts';
import { perFile } from '../per-file.ts';
import { MISS, ROW, type Field, type Part, type ReaderSetup, type RecordPlace } from '../reader.ts';
import type { SourceFile } from '../source.ts';
import { Locator } from './census.ts';
import { dialectOfCopy, writeCopy } from './copy.ts';
import type { CsvFile } from './file.ts';
import { headerText, repeatableHeader, type Table } from './table.ts';

/** DuckDB's limit on a line. A longer one fails the statement, and the census that follows raises the limit. */
const USUAL_LINE_BYTES = 2_000_000;
const PREVIEW_LINE_BYTES = 2 ** 17;
const SLACK_BYTES = 2 ** 14;

/** DuckDB cuts a buffer into four batches, and pays for every column of a batch as if it had 2,048 rows. */
const ROWS_A_BUFFER = 4 * 2048;
const MOST_BUFFER_BYTES = 2 ** 25;

/** Opening a file costs DuckDB as much as copying this much costs us, so many smaller files are joined first. */
const SMALL_FILE_BYTES = 2 ** 15;
const MANY_FILES = 16;

export const cell = (index: number): string => `c${index}`;

/** Files with one table, which DuckDB reads either in place or from one copy. */
export class CsvPart implements Part {
  readonly files: readonly SourceFile[];
  readonly fields: readonly Field[];
  readonly faulty: boolean;
  readonly header: string | undefined;
  private readonly members: readonly CsvFile[];
  private readonly table: Table;
  private readonly cells: string[];
  private readonly setup: ReaderSetup;
  private readonly isCopied: boolean;
  private copy: Promise<string> | undefined;
  private located: { file: SourceFile; locator: Locator } | undefined;

  constructor(members: readonly CsvFile[], fields: readonly Field[], setup: ReaderSetup) {
    this.members = members;
    this.files = members.map(({ file }) => file);
    this.fields = fields;
    this.table = members[0]!.table;
    this.cells = this.table.names.map((_, index) => cell(index));
    this.header = headerText(this.table);
    this.setup = setup;
    const size = members.reduce((sum, { end }) => sum + end, 0);
    const manySmall = members.length >= MANY_FILES && size <= members.length * SMALL_FILE_BYTES;
    this.isCopied = members[0]!.irregular || (manySmall && !setup.headOnly);
    this.faulty = this.isCopied && members.some(({ census }) => census?.faults !== 0);
  }

  rows(located: boolean): Promise<string> {
    if (this.isCopied) return (this.copy ??= this.copied());
    return Promise.resolve(located ? this.numbered() : this.inPlace());
  }

  locate(file: SourceFile, numbers: readonly number[]): Promise<RecordPlace[]> {
    if (this.located?.file !== file)
      this.located = { file, locator: new Locator(this.members[this.files.indexOf(file)]!) };
    return this.located.locator.find(numbers, this.setup.signal);
  }

  /** `leading` are the columns before the table's own. */
  private readCsv(
    paths: readonly string[],
    leading: readonly string[],
    settings: { delim: string; quote: string; skip: number; new_line: string },
    longest: number,
  ): string {
    const usual = this.setup.headOnly ? PREVIEW_LINE_BYTES : USUAL_LINE_BYTES;
    const lineBytes = Math.max(longest + SLACK_BYTES, usual);
    const fullBatches = this.members[0]!.rowBytes * ROWS_A_BUFFER;
    const all = {
      ...settings,
      escape: settings.quote,
      comment: '',
      compression: 'none',
      auto_detect: false,
      header: false,
      hive_partitioning: false,
      allow_quoted_nulls: false,
      // DuckDB's threads guess where records start, and give up on some fields with line breaks.
      parallel: !this.members.some(({ census }) => census?.multiline),
      max_line_size: lineBytes,
      buffer_size: Math.max(lineBytes + SLACK_BYTES, 4 * usual, Math.min(fullBatches, MOST_BUFFER_BYTES)),
    };
    const named = Object.entries(all).map(
      ([name, value]) => `${name} = ${typeof value === 'string' ? duckText(value) : value}`,
    );
    const columns = [...leading, ...this.cells.map((name) => `${name}: 'VARCHAR'`)];
    return `read_csv(${duckPaths(paths)}, ${named.join(', ')}, columns = {${columns.join(', ')}})`;
  }

  private inPlace(): string {
    const { dialect, skip, newline, preamble } = this.table;
    const settings = { delim: dialect.sep, quote: dialect.quote, skip, new_line: JSON.stringify(newline).slice(1, -1) };
    const longest = this.members.reduce((most, { census }) => Math.max(most, census?.longest ?? 0), preamble.length);
    const source = this.readCsv(
      this.members.map(({ path }) => path),
      [],
      settings,
      longest,
    );
    return `(SELECT CAST(file_index AS BIGINT) AS ${ROW.file}, ${this.cells.join(', ')} FROM ${source} WHERE ${this.isRow()})`;
  }

  /** Passes over rows of separators, and stops at what may be a repeated header until a census has ruled that out. */
  private isRow(): string {
    const filled = `coalesce(${this.cells.join(', ')}) IS NOT NULL`;
    if (!repeatableHeader(this.table) || this.members.every(({ census }) => census)) return filled;
    const { headerRow } = this.table;
    const named = this.cells.flatMap((name, index) => (headerRow[index] ? [[name, duckText(headerRow[index])]] : []));
    // The first name may come with a byte-order mark.
    const later = named.slice(1, 4);
    const isHeader = later.map((pair) => pair.join(' = ')).join(' AND ');
    return `CASE WHEN ${later[0]!.join(' <> ')} THEN true WHEN ${isHeader} THEN error('${MISS}') ELSE ${filled} END`;
  }

  /** DuckDB knows no line numbers, but rows come in order and each file's count is known. */
  private numbered(): string {
    let total = 0;
    const before = this.members.map(({ census }) => (total += census!.rows) - census!.rows);
    const number = `row_number() OVER () - ${perFile(before, 'BIGINT')}`;
    return `(SELECT *, ${number} AS ${ROW.line}, CAST(NULL AS VARCHAR) AS ${ROW.raw}, CAST(NULL AS VARCHAR) AS ${ROW.fault} FROM ${this.inPlace()})`;
  }

  private async copied(): Promise<string> {
    const { path, longest } = await writeCopy(this.members, this.setup);
    const { sep, quote } = dialectOfCopy(this.table);
    const leading = [
      `${ROW.file}: 'BIGINT'`,
      `${ROW.line}: 'BIGINT'`,
      `${ROW.fault}: 'VARCHAR'`,
      `${ROW.raw}: 'VARCHAR'`,
    ];
    return `(FROM ${this.readCsv([path], leading, { delim: sep, quote, skip: 0, new_line: String.raw`\n` }, longest)})`;
  }
}
