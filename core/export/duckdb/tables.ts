import { duckName, duckText, duckType } from '../../local/spelling.ts';
import { findByName, foldName } from '../../sql/names.ts';
import { parseExpression } from '../../sql/parser/index.ts';
import type { Column } from '../../sql/types.ts';
import { CONDITION } from '../../warehouses/duckdb/constraints.ts';
import { duckTable } from '../../warehouses/duckdb/names.ts';
import { translateExpression } from '../../warehouses/duckdb/translator/index.ts';
import { withoutPlaces } from '../../warehouses/duckdb/translator/raise.ts';
import { tableLabel } from '../../warehouses/names.ts';
import type { AlterStep } from '../plan/steps.ts';
import type { Shape, ShapedColumn } from '../plan/tables.ts';

const translated = (expression: string, columns: readonly Column[], into: Column): string =>
  withoutPlaces(translateExpression(parseExpression(expression), columns, into).sql);

const sequenceOf = ({ name }: Shape, column: Column): string =>
  `main.${foldName(`${tableLabel(name)}_${column.name}`).replaceAll(/\W/g, '_')}_identity`;

/** The next number of an identity column. */
export const nextValue = (table: Shape, column: Column): string => `nextval(${duckText(sequenceOf(table, column))})`;

export const sequences = (table: Shape): string[] =>
  table.columns.flatMap((column) =>
    column.identity
      ? `CREATE SEQUENCE IF NOT EXISTS ${sequenceOf(table, column)} INCREMENT BY ${column.identity.step} MINVALUE -9223372036854775807 MAXVALUE 9223372036854775807 START WITH ${column.identity.start}`
      : [],
  );

export function columnSql(table: Shape, column: ShapedColumn): string {
  const { name, type, nullable, formula, identity } = column;
  const fallback = identity ? nextValue(table, column) : column.default && translated(column.default, [], column);
  return `${duckName(name)} ${duckType(type)}${nullable || formula ? '' : ' NOT NULL'}${fallback ? ` DEFAULT ${fallback}` : ''}`;
}

/** Fills generated columns and tests constraints after a write, in its transaction. DuckDB's own cannot hold every expression. */
export function enforcing({ name, columns, checks }: Shape): string[] {
  const table = duckTable(name);
  const generating = columns.flatMap((column) => {
    const [field, value] = [duckName(column.name), column.formula && translated(column.formula, columns, column)];
    return value ? `UPDATE ${table} SET ${field} = ${value} WHERE ${field} IS DISTINCT FROM (${value})` : [];
  });
  const required = columns.filter(({ formula, nullable }) => formula && !nullable);
  const tests = [
    ...checks.map(
      (check) => [`${check.name} (${check.condition})`, translated(check.condition, columns, CONDITION)] as const,
    ),
    ...required.map((column) => [`${column.name} NOT NULL`, `${duckName(column.name)} IS NOT NULL`] as const),
  ];
  const failing = tests.map(
    ([label, holds]) =>
      `SELECT error(${duckText(`A row of ${tableLabel(name)} breaks the constraint ${label}.`)})\nFROM ${table} WHERE (${holds}) IS NOT TRUE`,
  );
  return [...generating, ...failing];
}

export function alterations({ change, table, after }: AlterStep): string[] {
  const alter = (words: string): string => `ALTER TABLE ${duckTable(table.name)} ${words}`;
  switch (change.do) {
    case 'rename':
      return [alter(`RENAME TO ${duckName(after.name.table)}`)];
    case 'rename-column':
      return [alter(`RENAME COLUMN ${duckName(change.column.name)} TO ${duckName(change.to.name)}`)];
    case 'drop-columns':
      return change.columns.map(({ name }) => alter(`DROP COLUMN IF EXISTS ${duckName(name)}`));
    default:
      return change.columns.map(({ name }) =>
        alter(`ADD COLUMN IF NOT EXISTS ${columnSql(after, findByName(after.columns, name)!)}`),
      );
  }
}
