import { duckText } from '../../local/spelling.ts';
import { textDecoders, type TextColumn } from '../convert/text.ts';
import type { Vote } from '../convert/vote.ts';
import type { ReadOptions } from '../options.ts';
import type { Field } from '../reader.ts';
import type { OpenedFile } from './file.ts';
import { cell } from './part.ts';
import type { Table } from './table.ts';
import { Rows } from './walk.ts';

const ROWS_LEARNT_WHOLE = 30;
const OUTLINE_LENGTH = 40;

/** A hash that is equal for values which differ only in their digits, a leading zero aside, or in their letters. */
function outlineOf(value: string): number {
  let hash = value.startsWith('0') ? 1 : 0;
  for (let at = 0; at < Math.min(value.length, OUTLINE_LENGTH); at++) {
    const code = value.charCodeAt(at);
    hash = (Math.imul(hash, 31) + (code >= 65 ? 65 : code >= 48 && code <= 57 ? 48 : code)) | 0;
  }
  return hash;
}

/** Files with the same columns and separator. They are taken to spell their values alike. */
export class Group {
  readonly decoders: TextColumn[];
  readonly fields: Field[];
  private readonly options: ReadOptions;

  constructor({ names, dialect, header, spaced }: Table, options: ReadOptions) {
    this.options = spaced ? { ...options, ignoreLeadingWhiteSpace: true } : options;
    this.decoders = textDecoders(names.length, options, dialect.sep);
    this.fields = names.map((name, index) => ({
      name,
      sql: this.valueSql(cell(index)),
      decoder: this.decoders[index]!,
      spare: header && name === `_c${index}`,
    }));
  }

  /** Its values show both orders of day and month, or both decimal marks. */
  get disagrees(): boolean {
    const differ = (votes: Vote<unknown>[]): boolean =>
      votes.some(({ split }) => split) || new Set(votes.flatMap(({ own }) => own ?? [])).size > 1;
    return (['numbers', 'moments'] as const).some((kind) => differ(this.decoders.map((decoder) => decoder[kind].vote)));
  }

  /** Shows the decoders about `budget` cells of a head. Gives how many it showed, and whether that was all of the file. */
  learn({ csv, body, final }: OpenedFile, budget: number): { cells: number; all: boolean } {
    const rows = new Rows(body, csv.table, csv.table.dataStart, final);
    const outlines = this.decoders.map(() => new Set<number>());
    let open: boolean[] = [];
    let cells = 0;
    while (rows.next()) {
      if (cells >= budget) return { cells, all: false };
      if (rows.fault()) continue;
      const row = rows.records.row();
      this.decoders.forEach((decoder, index) => {
        const value = this.valueOf(row[index] ?? null);
        if (value === null) return;
        // Every value of a longer file is checked as it is read, so here only those that look new are worth the time.
        const seen = outlines[index]!;
        const looksOld = !final && seen.size === seen.add(outlineOf(value)).size;
        if (!looksOld || cells < row.length * ROWS_LEARNT_WHOLE || open[index]) decoder.learn(value);
      });
      cells += row.length;
      if (cells === row.length * ROWS_LEARNT_WHOLE) open = this.decoders.map(({ ambiguous }) => ambiguous);
    }
    return { cells, all: final };
  }

  private valueOf(field: string | null): string | null {
    const { ignoreLeadingWhiteSpace, ignoreTrailingWhiteSpace, nullValue } = this.options;
    let value = field;
    if (value && ignoreLeadingWhiteSpace) value = value.replace(/^[ \t]+/, '') || null;
    if (value && ignoreTrailingWhiteSpace) value = value.replace(/(?<![ \t])[ \t]+$/, '') || null;
    return value === nullValue ? null : value;
  }

  private valueSql(field: string): string {
    const { ignoreLeadingWhiteSpace: leading, ignoreTrailingWhiteSpace: trailing, nullValue } = this.options;
    const trim = leading && trailing ? 'trim' : leading ? 'ltrim' : 'rtrim';
    const value =
      leading || trailing ? `CASE WHEN ${field} = '' THEN '' ELSE nullif(${trim}(${field}, ' \t'), '') END` : field;
    return nullValue === undefined ? value : `nullif(${value}, ${duckText(nullValue)})`;
  }
}
