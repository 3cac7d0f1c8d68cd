import { LoadbookError, type Position, type SchemaColumn, type Schemas } from '../../errors/error.ts';
import { nearestName } from '../../errors/nearest.ts';
import { counted, listed } from '../../errors/words.ts';
import { COMMIT_TIME, type Origin } from '../../local/relation.ts';
import type { Identifier, Insert, QueryBody } from '../../sql/ast/index.ts';
import { findByName, foldName, sameName } from '../../sql/names.ts';
import { identifier, type Sql } from '../../sql/text.ts';
import { typeName } from '../../sql/types.ts';
import type { DataType } from '../../sql/types.ts';
import { tableLabel } from '../../warehouses/names.ts';
import type { QueryColumn, TableColumn, TableInfo } from '../../warehouses/warehouse.ts';
import type { WriteRequest } from '../request.ts';
import { isSystemColumn } from './target.ts';

/** One value for one column of the target. */
export interface Fill {
  column: string;
  /** The path into a struct column, when only a field is set. */
  fields?: string[];
  value: Sql;
  /** The source's column, by position, when the value is just that. */
  from?: number;
  /** Its type, when it may not be rounded though it is no file's column: it is a field of one, or fills a guessed type. */
  exactType?: DataType;
  /** Its column's type is a guess, so not even text may be read as a number that is spelt otherwise. */
  guessed?: boolean;
}

/** What is known when a write's columns are paired. */
export interface Sides {
  request: WriteRequest;
  table: TableInfo | undefined;
  source: QueryColumn[];
  /** The source's alias in our statements. */
  alias: string;
  /** Columns that the table lacks may be added. */
  grows: boolean;
  /** How to allow that, in words. */
  growthHint: string;
  /** Whether the stream that this column comes from has had it in an earlier load. */
  isKnown: (origin: Origin) => boolean;
  notes: string[];
}

/** The two sides, to be shown together. `filled` names the table's columns where the write lists its own. */
function schemasOf({ source, table }: Sides, by: Schemas['by'], filled?: readonly string[]): Schemas {
  const columns = openColumns(table);
  const shown = (name: string, type = findByName(columns, name)?.type): SchemaColumn => ({
    name,
    type: type && typeName(type),
  });
  return {
    source: source.map(({ name, type }) => shown(name, type)),
    target: (filled ?? columns.map(({ name }) => name)).map((name) => shown(name)),
    by,
  };
}

/** A column that the table lacks and may not gain. */
export class NewColumnError extends LoadbookError {
  readonly origin: Origin | undefined;

  constructor(
    sides: Sides,
    names: readonly string[],
    origin: Origin | undefined,
    position?: Position,
    reason?: string,
  ) {
    const [name = ''] = names;
    const nearest = nearestName(name, sides.table?.columns.map((column) => column.name) ?? []);
    super({
      cause: 'column-mismatch',
      subject: name,
      summary: `${tableLabel(sides.request.target)} has no ${names.length > 1 ? 'columns' : 'column'} ${listed(names, 3)}.`,
      reason: reason ?? 'The source has values that the table has no place for, and they are not dropped in silence.',
      resolution: `${nearest ? `If it is ${nearest} under another name, rename it in a SELECT. ` : ''}${sides.growthHint}, or leave it out of the query.`,
      schemas: schemasOf(sides, 'name'),
      position,
    });
    this.origin = origin;
  }
}

export const sourceFill = (sides: Sides, column: string, from: number): Fill => ({
  column: findByName(sides.table?.columns ?? [], column)?.name ?? column,
  value: identifier(sides.alias, sides.source[from]!.name),
  from,
});

/** The column that keeps misfit text is asked for by naming the mode, so it needs no further leave. */
export const isRescueColumn = ({ request }: Sides, name: string): boolean =>
  request.sources.some(
    ({ read }) =>
      (read.rescuedDataColumn !== undefined || read.mode === 'PERMISSIVE') &&
      sameName(read.rescuedDataColumn ?? '_rescued_data', name),
  );

/** The columns that a user's values can fill. */
export const openColumns = (table: TableInfo | undefined): TableColumn[] =>
  table?.columns.filter(({ name }) => !isSystemColumn(name)) ?? [];

/** Refuses fills for columns that the table lacks and may not gain, and two fills for one column. */
export function checked(sides: Sides, fills: Fill[], position?: Position): Fill[] {
  const seen = new Set<string>();
  for (const { column, fields = [] } of fills) {
    const path = [column, ...fields].join('.');
    if (seen.size === seen.add(foldName(path)).size) throw duplicateColumn(path, position);
  }
  const fresh = fills.filter(
    ({ column }) => !findByName(sides.table?.columns ?? [], column) && !isRescueColumn(sides, column),
  );
  if (fresh.length === 0 || sides.grows) return fills;
  throw new NewColumnError(
    sides,
    fresh.map(({ column }) => column),
    sides.source[fresh[0]!.from ?? -1]?.origins[0],
    position,
  );
}

export function duplicateColumn(name: string, position?: Position): LoadbookError {
  return new LoadbookError({
    cause: 'duplicate-column',
    subject: name,
    summary: `The write has two values for the column ${name}.`,
    reason: 'Columns pair by name, whatever their letter case, so each name can stand only once.',
    resolution: 'Give one of them another name with AS, or leave it out.',
    position,
  });
}

/** Each source column for the target's column of its name. */
export function byName(sides: Sides, except: readonly Identifier[] = []): Fill[] {
  const names = [...sides.source, ...(sides.table?.columns ?? [])];
  const unknown = except.find(({ name }) => !findByName(names, name));
  if (unknown) {
    const nearest = nearestName(
      unknown.name,
      names.map(({ name }) => name),
    );
    throw new LoadbookError({
      cause: 'column-not-found',
      subject: unknown.name,
      meant: nearest,
      summary: `EXCEPT names ${unknown.name}, which is not a column.`,
      reason: `The source has ${listed(
        sides.source.map(({ name }) => name),
        12,
      )}.`,
      resolution: nearest ? `Did you mean ${nearest}?` : 'Correct the name, or take it out of the list.',
      position: sides.request.text.locate(unknown.span),
    });
  }
  const kept = (name: string): boolean => !findByName(except, name) && !sameName(name, COMMIT_TIME);
  return sides.source.flatMap(({ name }, from) => (kept(name) ? sourceFill(sides, name, from) : []));
}

function byPosition(sides: Sides, columns: readonly string[], position: Position | undefined): Fill[] {
  const places = sides.source.flatMap(({ name }, from) => (isRescueColumn(sides, name) ? [] : from));
  const rescued = sides.source.flatMap(({ name }, from) =>
    isRescueColumn(sides, name) ? sourceFill(sides, name, from) : [],
  );
  const names = columns.filter((name) => !rescued.some(({ column }) => sameName(column, name)));
  if (names.length === places.length)
    return [...names.map((name, index) => sourceFill(sides, name, places[index]!)), ...rescued];
  throw new LoadbookError({
    cause: 'column-mismatch',
    subject: sides.request.target.table,
    summary: `The source has ${counted(places.length, 'column')} for ${names.length} in ${tableLabel(sides.request.target)}.`,
    reason: `They pair by position. The source has ${listed(
      places.map((from) => sides.source[from]!.name),
      12,
    )}; the target needs ${listed(names, 12)}.`,
    resolution: 'Select the same number of columns, list the ones to fill after the table name, or pair them BY NAME.',
    schemas: schemasOf(sides, 'position', names),
    position,
  });
}

function selectsStar(body: QueryBody): boolean {
  if (body.kind === 'select') return body.items.some(({ kind }) => kind === 'star');
  return body.kind === 'query' ? selectsStar(body.body) : body.kind === 'set-operation' && selectsStar(body.left);
}

/** Under `*` the order is the files' and not the user's, so where their headers name the table's columns, the names decide. */
function headersDecide(sides: Sides, insert: Insert, columns: readonly TableColumn[]): boolean {
  if (sides.request.copy || !selectsStar(insert.query)) return false;
  const named = sides.source.filter(({ name, origins }) => origins.length > 0 && findByName(columns, name));
  const moved = named.some(
    (column) => sides.source.indexOf(column) !== columns.indexOf(findByName(columns, column.name)!),
  );
  return moved || (named.length > 0 && sides.source.length !== columns.length);
}

function listedColumns({ request, table, grows }: Sides, list: readonly Identifier[]): string[] {
  const unknown = grows ? undefined : list.find(({ name }) => !findByName(table?.columns ?? [], name));
  if (!unknown) return list.map(({ name }) => name);
  const names = openColumns(table).map(({ name }) => name);
  const nearest = nearestName(unknown.name, names);
  throw new LoadbookError({
    cause: 'column-not-found',
    subject: unknown.name,
    meant: nearest,
    summary: `${tableLabel(request.target)} has no column ${unknown.name}.`,
    reason: `Its columns are ${listed(names, 12)}.`,
    resolution: nearest ? `Did you mean ${nearest}?` : 'Correct the name, or add the column with ALTER TABLE.',
    position: request.text.locate(unknown.span),
  });
}

export function insertFills(sides: Sides, insert: Insert): Fill[] {
  const { pairing } = insert;
  const position = sides.request.text.locate(insert.target.span);
  const all = sides.table?.columns.filter(({ name }) => name !== COMMIT_TIME) ?? [];
  const columns = all.length === sides.source.length ? all : openColumns(sides.table);
  let fills: Fill[];
  if (pairing.by === 'list') fills = byPosition(sides, listedColumns(sides, pairing.columns), position);
  else if (pairing.by === 'map-columns') fills = byName(sides, pairing.except);
  else if (pairing.by === 'name' || columns.length === 0 || headersDecide(sides, insert, columns))
    fills = byName(sides);
  else {
    // Under evolution, the columns past the table's last are new.
    const extra = sides.grows ? sides.source.slice(columns.length) : [];
    fills = byPosition(
      sides,
      [...columns, ...extra].map(({ name }) => name),
      position,
    );
  }
  return checked(sides, fills, position);
}
