import { LoadbookError } from '../../errors/error.ts';
import { listed } from '../../errors/words.ts';
import { COMMIT_TIME } from '../../local/relation.ts';
import type { Expression } from '../../sql/ast/index.ts';
import { findByName, foldName, sameName } from '../../sql/names.ts';
import { identifier, sql, Sql } from '../../sql/text.ts';
import { conjuncts } from '../../sql/walk.ts';
import { tableLabel } from '../../warehouses/names.ts';
import { sourceFill, type Fill, type Sides } from '../plan/pairing.ts';
import { typeAt } from '../plan/target.ts';
import type { Resolved, Resolver, Side } from './references.ts';

/** One equality of ON between the target and the source. */
export interface Key {
  label: string;
  source: Sql;
  /** Set when the target's side is a plain column. */
  pair?: Fill;
  /** Compared with `<=>`, so NULL is a key like any other. */
  nullSafe: boolean;
  /** The key of a row made from these values, if they fill its columns. */
  of: (values: readonly Fill[]) => Sql | undefined;
}

/** How a MERGE pairs rows. */
export interface Matching {
  on: Sql;
  keys: Key[];
  /** The target's columns that ON reads. */
  columns: string[];
}

const valueFor = (values: readonly Fill[], column: string): Sql | undefined =>
  values.find((fill) => !fill.fields && sameName(fill.column, column))?.value;

const columnKey = (pair: Fill, nullSafe: boolean): Key => ({
  label: pair.column,
  source: pair.value,
  pair,
  nullSafe,
  of: (values) => valueFor(values, pair.column),
});

/** A fill from a resolved value, noting the source's column if it is just that. */
export function fillOf(sides: Sides, column: string, value: Resolved): Fill {
  const { plain, field } = value;
  const from = plain?.side === 'source' ? sides.source.findIndex(({ name }) => sameName(name, plain.column)) : -1;
  if (from >= 0) return sourceFill(sides, column, from);
  const struct = field?.side === 'source' ? findByName(sides.source, field.column) : undefined;
  const exactType =
    struct && (struct.origins.length > 0 || struct.nested) ? typeAt(struct.type, field?.fields) : undefined;
  return { column: findByName(sides.table?.columns ?? [], column)?.name ?? column, value: value.sql, exactType };
}

export function matchingOn(sides: Sides, resolver: Resolver, on: Expression): Matching {
  const keys = conjuncts(on).flatMap((test): Key[] => {
    if (test.kind !== 'binary' || (test.operator !== '=' && test.operator !== '<=>')) return [];
    const both = [test.left, test.right].map((side) => resolver.resolve(side, 'matched'));
    const only = (side: Side): Resolved | undefined =>
      both.find(({ references }) => references.length > 0 && references.every((one) => one.side === side));
    const [target, source, nullSafe] = [only('target'), only('source'), test.operator === '<=>'];
    if (!target || !source) return [];
    if (target.plain) return [columnKey(fillOf(sides, target.plain.column, source), nullSafe)];
    const of: Key['of'] = (values) =>
      target.references.every(({ column }) => valueFor(values, column))
        ? target.substitute(({ column }) => valueFor(values, column)!)
        : undefined;
    return [{ label: target.sql.text.replaceAll('`', ''), source: source.sql, nullSafe, of }];
  });
  const { sql: condition, references } = resolver.resolve(on, 'matched');
  return {
    on: condition,
    keys,
    columns: [...new Set(references.filter(({ side }) => side === 'target').map(({ column }) => foldName(column)))],
  };
}

/** With no ON, rows pair on the table's key and partition columns, as the write fills them. */
export function matchingKey(sides: Sides, targetAlias: string, mapped: readonly Fill[]): Matching {
  const { table, request } = sides;
  const name = tableLabel(request.target);
  if (!table?.primaryKey.length) {
    throw new LoadbookError({
      cause: 'invalid-query',
      subject: request.target.table,
      summary: `A MERGE without ON needs a primary key, and ${name} has none.`,
      reason: "Rows pair on the table's key and partition columns when ON is left out.",
      resolution: 'Write an ON condition, or give the table a PRIMARY KEY.',
    });
  }
  const columns = [...new Set([...table.primaryKey, ...table.partitionedBy].map(foldName))].filter(
    (column) => column !== COMMIT_TIME,
  );
  const keys = columns.map((column) => {
    const from = sides.source.findIndex((one) => sameName(one.name, column));
    const pair =
      mapped.find((fill) => sameName(fill.column, column)) ?? (from < 0 ? undefined : sourceFill(sides, column, from));
    if (pair) return columnKey(pair, !table.primaryKey.some((key) => sameName(key, column)));
    throw new LoadbookError({
      cause: 'column-mismatch',
      subject: column,
      summary: `The source has no value for ${column}, which rows of ${name} pair on.`,
      reason: `Its key and partition columns are ${listed(columns, 12)}, and the write must fill them all.`,
      resolution: `Select a column AS ${column}.`,
    });
  });
  const tests = keys.map(
    ({ label, source, nullSafe }) =>
      sql`${identifier(targetAlias, label)} ${Sql.raw(nullSafe ? '<=>' : '=')} (${source})`,
  );
  return { on: Sql.join(tests, ' AND '), keys, columns };
}
