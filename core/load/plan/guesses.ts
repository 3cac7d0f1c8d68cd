/** A column that a load added has the type of that load's rows. No one chose it, so no later value is rounded to fit it. */
import { digitsOf, widenType } from '../../sources/convert/widen.ts';
import { findByName } from '../../sql/names.ts';
import { parseColumns } from '../../sql/parser/index.ts';
import { isFloating, isNested, isNumeric, isTimestamp, type Column, type DataType } from '../../sql/types.ts';
import type { TableInfo } from '../../warehouses/warehouse.ts';
import type { Unowned } from '../log/entry.ts';
import type { LogStore } from '../log/store.ts';
import { columnList } from '../log/tables.ts';
import type { Fill } from './pairing.ts';
import type { TargetDraft } from './target.ts';

/** In place of a stream's key: the rows of `streams` that list such columns. */
const READING = 'inferred';

/** The number, date and nested columns of a table whose types are guesses. The log is asked only when it matters. */
export class Guesses {
  private readonly log: LogStore;
  private readonly targetId: string | undefined;
  private stored: Promise<Column[]> | undefined;

  constructor(log: LogStore, table: TableInfo | undefined) {
    this.log = log;
    this.targetId = table?.id;
  }

  columns(): Promise<Column[]> {
    return (this.stored ??= this.read());
  }

  /** What to log when a load adds these columns. */
  async adding(columns: readonly Column[]): Promise<Unowned<'streams'>[]> {
    const risky = columns.filter(({ type }) => isNumeric(type) || isNested(type) || type.kind === 'date');
    const known = risky.length > 0 ? await this.columns() : [];
    const fresh = risky.filter(({ name }) => !findByName(known, name));
    return fresh.length > 0 ? [{ reading: READING, column_list: columnList([...known, ...fresh]) }] : [];
  }

  private async read(): Promise<Column[]> {
    const rows = this.targetId ? await this.log.read('streams', { target_id: this.targetId, reading: READING }) : [];
    const all = rows.flatMap(({ column_list }) => parseColumns(column_list));
    return [...new Map(all.map((column) => [column.name, column])).values()];
  }
}

const canRound = (type: DataType): boolean => digitsOf(type) !== undefined || type.kind === 'date';

function rounds(value: DataType, column: DataType): boolean {
  if (column.kind === 'date') return isTimestamp(value);
  return isFloating(value) || (digitsOf(value)?.scale ?? 0) > digitsOf(column)!.scale;
}

export interface Guarding {
  guesses: Guesses;
  draft: TargetDraft;
  /** Columns may widen. */
  evolves: boolean;
  /** The types that need no query to tell. */
  knownType: (fill: Fill) => DataType | undefined;
  /** It was taken unchanged out of a file's struct, array or map. */
  isFilePart: (fill: Fill) => boolean;
  typesOf: (fills: readonly Fill[]) => Promise<DataType[]>;
}

/** Where a value could be rounded to fit a guess: widens the column if it may, and has the value checked. */
export async function guardGuesses(fills: readonly Fill[], guarding: Guarding): Promise<void> {
  const { guesses, draft, evolves, knownType, isFilePart, typesOf } = guarding;
  const alters = (fill: Fill, have: DataType, want: DataType): boolean =>
    rounds(have, want) || (have.kind === 'string' && isNumeric(want) && isFilePart(fill));
  const suspects = fills.filter((fill) => {
    const [have, want] = [knownType(fill), draft.find(fill.column)?.type];
    return !fill.fields && want && canRound(want) && (!have || alters(fill, have, want));
  });
  const guessed = suspects.length > 0 ? await guesses.columns() : [];
  const exposed = suspects.filter(({ column }) => findByName(guessed, column));
  const types = exposed.length > 0 ? await typesOf(exposed) : [];
  for (const [index, fill] of exposed.entries()) {
    const [have, want] = [types[index]!, draft.find(fill.column)!.type];
    if (!alters(fill, have, want)) continue;
    Object.assign(fill, { exactType: have, guessed: true });
    if (evolves) draft.widen(fill.column, widenType(want, have) ?? want);
  }
}
