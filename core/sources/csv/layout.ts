import { parseColumns } from '../../sql/parser/index.ts';
import { findByName, foldName } from '../../sql/names.ts';
import type { ReadOptions } from '../options.ts';
import { columnKind, commonest, extentOf, filledCells, isValue, kindOf } from './cells.ts';
import type { Row } from './records.ts';

/** Where the table starts in a grid of cells, and what its columns are called. */
export interface Layout {
  /** The rows before the data: titles, blank rows and the header. */
  skip: number;
  header: boolean;
  names: string[];
  /** The text of each title row that was detected. */
  titles: string[];
  /** Names that were given to columns whose own name was taken. */
  renamed: string[];
}

const MAX_TITLE_ROWS = 40;
const MOST_FACT_CELLS = 3;
const BODY_ROWS = 30;

const isBlank = (row: Row): boolean => extentOf(row) === 0;
const isYear = (cell: string | null | undefined): boolean => /^(?:19|20)\d\d$/.test(cell?.trim() ?? '');
const bodyAfter = (rows: readonly Row[], index: number): Row[] =>
  rows.slice(index + 1, index + 1 + BODY_ROWS).filter((row) => !isBlank(row));

/** What the values say about a row above them: that it names them, that it is one of them, or nothing. */
export function roleOf(row: Row, body: readonly Row[]): 'header' | 'data' | undefined {
  const kinds = row.map(kindOf);
  if (body.length === 0) return kinds.some(isValue) ? 'data' : undefined;
  const years = row.filter(isYear).length > 1;
  let [names, values] = [0, 0];
  kinds.forEach((kind, index) => {
    const below = columnKind(body, index);
    if (kind === 'empty' || !isValue(below)) return;
    if (kind === below && !(years && isYear(row[index]) && !isYear(body[0]![index]))) values++;
    else if (!/^(?:n\/?a|null|nan|none|\\N|[-?])$/i.test(row[index]!.trim())) names++;
  });
  return names > 0 ? 'header' : values > 0 ? 'data' : undefined;
}

/** A header names its columns of numbers and dates, but for a first one that only counts the rows. Data may leave them empty. */
const leavesValuesOut = (row: Row, body: readonly Row[]): boolean =>
  row.some(
    (cell, index) => index > 0 && /^(?:|NULL|\\N)$/.test(cell?.trim() ?? '') && isValue(columnKind(body, index)),
  );

/** Labelled facts, as on a bank statement, may outnumber the rows of the table that stands apart below them. */
function startBelowFacts(rows: readonly Row[], first: number): number | undefined {
  const start = rows.findIndex((row, index) => index >= first && filledCells(row).length > MOST_FACT_CELLS);
  if (start <= first || start > first + MAX_TITLE_ROWS || !isBlank(rows[start - 1]!)) return undefined;
  const facts = rows.slice(first + 1, start).filter((row) => !isBlank(row));
  const isTable = facts.length > 0 && roleOf(rows[first]!, facts) !== undefined;
  return !isTable && roleOf(rows[start]!, bodyAfter(rows, start)) === 'header' ? start : undefined;
}

/** The index of the table's first row. Rows are passed over only for a header that is clearly one. */
function tableStart(rows: readonly Row[], first: number, expectsHeader: boolean): number {
  const filled = rows.slice(first).filter((row) => !isBlank(row));
  const width =
    commonest(
      filled
        .map((row) => row.length)
        .filter((length) => length > 1)
        .toReversed(),
    ) ?? 1;
  const fullest = Math.max(...filled.filter((row) => row.length === width).map((row) => filledCells(row).length));
  if (fullest < 2) return first;
  let [onlyTitles, padded] = [true, false];
  for (let index = first; index < Math.min(rows.length, first + MAX_TITLE_ROWS); index++) {
    const row = rows[index]!;
    const count = filledCells(row).length;
    const full =
      row.length >= width - 1 && count > 1 && (count > 2 ? count > fullest / 2 : count >= fullest - (row[0] ? 0 : 1));
    if (!full) {
      onlyTitles &&= count <= 1;
      padded ||= count > 0 && row.length >= width;
      continue;
    }
    if (index === first) return first;
    const role = roleOf(row, bodyAfter(rows, index));
    const setApart = isBlank(rows[index - 1]!);
    if (role === 'data') return onlyTitles && !padded && (setApart || !expectsHeader) ? index : first;
    if (role === 'header') return onlyTitles || setApart || roleOf(rows[first]!, [row]) !== 'header' ? index : first;
    const allText = filledCells(row).every((cell) => kindOf(cell) === 'text');
    return expectsHeader && allText && (setApart || (onlyTitles && (!padded || width > 2))) ? index : first;
  }
  return first;
}

function uniqueNames(header: Row): Pick<Layout, 'names' | 'renamed'> {
  const written = header.map((cell, index) => cell?.replaceAll('\0', '').trim() || `_c${index}`);
  const [reserved, used] = [new Set(written.map(foldName)), new Map<string, number>()];
  const renamed: string[] = [];
  const names = written.map((name) => {
    let copy = (used.get(foldName(name)) ?? 0) + 1;
    while (copy > 1 && reserved.has(foldName(`${name}_${copy}`))) copy++;
    used.set(foldName(name), copy);
    if (copy > 1) renamed.push(`${name}_${copy}`);
    return copy > 1 ? `${name}_${copy}` : name;
  });
  return { names, renamed };
}

/** `rows` are the first rows of the grid, blank ones included. With `positional`, in doubt the first row is data. */
export function findLayout(rows: readonly Row[], options: ReadOptions, positional = false): Layout {
  const first = rows.findIndex((row, index) => index >= (options.skipRows ?? 0) && !isBlank(row));
  if (first < 0) return { skip: rows.length, header: false, names: [], titles: [], renamed: [] };
  const start =
    options.skipRows === undefined
      ? (startBelowFacts(rows, first) ?? tableStart(rows, first, options.header ?? !positional))
      : first;
  const [top, body] = [rows[start]!, bodyAfter(rows, start)];
  const schema = options.schema === undefined ? undefined : parseColumns(options.schema);
  const namesSchema = top.some((cell) => schema && cell && findByName(schema, cell.trim()));
  const role = namesSchema ? 'header' : (roleOf(top, body) ?? (leavesValuesOut(top, body) ? 'data' : undefined));
  const header = options.header ?? (role ? role === 'header' : !positional && !schema);

  // A separator at the end of every line makes no column.
  const used = Math.max(...[top, ...body].map((row) => Math.min(extentOf(row), top.length)));
  const width = header ? used : Math.max(used, Math.min(top.length, schema?.length ?? top.length));
  const { names, renamed } = uniqueNames(Array.from({ length: width }, (_, index) => (header ? top[index]! : null)));
  const byPosition = schema && (!header || (!namesSchema && schema.length === width));
  return {
    skip: header ? start + 1 : start,
    header,
    names: byPosition ? names.map((name, index) => schema[index]?.name ?? name) : names,
    titles: rows
      .slice(first, start)
      .map((row) => filledCells(row).join(' '))
      .filter(Boolean),
    renamed,
  };
}
