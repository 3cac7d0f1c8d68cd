import { kindOf } from './cells.ts';
import type { Row } from './records.ts';

/** Half a cent, and what adding doubles loses. */
const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= 0.005 + Math.abs(b) * 1e-9;

/** A cell's number with a decimal point, and with a decimal comma. */
function readings(cell: string | number): [number, number] {
  if (typeof cell === 'number') return [cell, cell];
  const bare = cell.replace('\u2212', '-').replaceAll(/[^-\d.,]/g, '');
  return [Number(bare.replaceAll(',', '')), Number(bare.replaceAll('.', '').replace(',', '.'))];
}

/** The sums of a table's columns, which tell a row of totals from a customer called Total. */
export class Sums {
  private readonly sums: [number, number][] = [];
  private rows = 0;

  add(row: readonly (string | number | null | undefined)[]): void {
    this.rows++;
    row.forEach((cell, index) => {
      if (!cell) return;
      const sum = (this.sums[index] ??= [0, 0]);
      readings(cell).forEach((value, mark) => (sum[mark]! += value));
    });
  }

  /** Whether every number in the row is the sum of its column. */
  match(row: Row): boolean {
    const isSum = (cell: string | null, index: number): boolean =>
      kindOf(cell) !== 'number' || readings(cell!).some((value, mark) => isNear(this.sums[index]?.[mark] ?? 0, value));
    return this.rows > 1 && row.every(isSum);
  }
}
