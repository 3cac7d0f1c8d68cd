import { columnKind, filledCells, isValue, kindOf } from './cells.ts';
import type { Row } from './records.ts';
import type { Sums } from './sums.ts';

const MAX_FOOTER_ROWS = 12;
const TOTAL = /^(?:grand |sub)?(?:totals?|totale|totaal|sum|summe|gesamt|gesamtsumme|somme|suma)\s*:?$/i;
const REMARK =
  /^(?:[#*=`-]{2,}|# |©)|^\(?\d[\d,.]* (?:rows?|records?|lines?)\b|^(?:totals?|generated|exported|printed|created|end of|source|page|rows?|records?|report|notes?)\b.*[\s:]\S/i;

/** A label such as Total, and then only numbers. */
export function looksLikeTotal(row: Row): boolean {
  if (!TOTAL.test(row.find((cell) => cell?.trim())?.trim() ?? '')) return false;
  const amounts = filledCells(row).slice(1);
  return amounts.length > 0 && amounts.every((cell) => kindOf(cell) === 'number');
}

/**
 * How many of the last rows are a footer: remarks and totals. `sample` gives rows of the table. A row that could be data, or
 * data cut short, is never taken for one, unless `sums` of all the other rows show it to be their total.
 */
export function countFooter(
  lastRows: readonly Row[],
  width: number,
  sample: () => readonly Row[],
  sums?: Sums,
): number {
  const isFooter = (row: Row, setApart: boolean): boolean => {
    const cells = filledCells(row);
    const label = cells[0]!.trim();
    const outOfPlace = (): boolean => row.length < width || isValue(columnKind(sample(), row.indexOf(cells[0]!)));
    if (kindOf(label) !== 'text') return false;
    if (TOTAL.test(label)) {
      const others = sample().filter((other) => filledCells(other)[0] !== cells[0] && filledCells(other).length > 0);
      const skipsAColumn =
        others.length > 1 && row.some((cell, index) => !cell && others.every((other) => other[index]));
      return looksLikeTotal(row) && (outOfPlace() || setApart || skipsAColumn || sums?.match(row) === true);
    }
    if (cells.length > Math.min(2, width - 1) || !outOfPlace()) return false;
    return REMARK.test(cells.join(' ')) || (setApart && cells.length === 1 && /\S\s+\S/.test(label));
  };
  if (width < 2) return 0;
  const isBlank = (row: Row): boolean => filledCells(row).length === 0;
  const earliest = Math.max(lastRows.length - MAX_FOOTER_ROWS, 0);
  let count = 0;
  for (let index = lastRows.length - 1; index >= earliest; index--) {
    if (isBlank(lastRows[index]!)) continue;
    const above = lastRows.slice(earliest, index);
    const gap = above.findLastIndex(isBlank);
    const setApart = gap >= 0 && above.slice(gap + 1).every((row) => isFooter(row, true));
    if (!isFooter(lastRows[index]!, setApart)) break;
    count = lastRows.length - index;
  }
  return count;
}
