/** Queries for the rows that a table's columns and constraints turn away. */
import { findByName } from '../../sql/names.ts';
import { identifier, literal, sql, Sql, typeSql } from '../../sql/text.ts';
import { isNested, typeName } from '../../sql/types.ts';
import { tableSql } from '../../warehouses/names.ts';
import type { TableColumn, TableInfo } from '../../warehouses/warehouse.ts';
import type { Route } from '../plan/plan.ts';
import { defaultOf, isSystemColumn } from '../plan/target.ts';
import type { Ask } from '../work.ts';
import type { Probe } from './probe.ts';

const CHECK_PROPERTY = 'delta.constraints.';

const when = (test: Sql, problem: string): Sql => sql`WHEN ${test} THEN ${literal(problem)}`;

function valueFaults({ name, type }: TableColumn): Sql[] {
  const value = identifier(name);
  const label = typeName(type).toUpperCase();
  if (isNested(type)) return [];
  if (type.kind !== 'string')
    return [
      when(
        sql`${value} IS NOT NULL AND try_cast(${value} AS ${typeSql(type)}) IS NULL`,
        `${name} does not fit ${label}`,
      ),
    ];
  if (type.length === undefined) return [];
  return [when(sql`length(CAST(${value} AS STRING)) > ${literal(type.length)}`, `${name} is too long for ${label}`)];
}

async function constraintFaults(table: TableInfo, columns: readonly TableColumn[], ask: Ask): Promise<Sql[]> {
  const properties = (await ask(sql`SHOW TBLPROPERTIES ${tableSql(table.name)}`)) as string[][];
  return [
    ...columns.flatMap(({ name, nullable }) =>
      nullable ? [] : when(sql`${identifier(name)} IS NULL`, `${name} is NULL`),
    ),
    ...properties.flatMap(([key = '', condition = '']) =>
      key.startsWith(CHECK_PROPERTY)
        ? when(sql`(${Sql.raw(condition)}) IS NOT TRUE`, `It breaks ${key.slice(CHECK_PROPERTY.length)}`)
        : [],
    ),
  ];
}

/** The rows as one route would write them, under the table's names. A constraint judges them in the table's types. */
function written(
  { fills, join }: Route,
  table: TableInfo,
  columns: readonly TableColumn[],
  source: Sql,
  typed: boolean,
): Sql {
  const items = columns.map((column) => {
    const { name, type } = column;
    const kept = join?.keeps ? identifier(join.alias, name) : defaultOf(column);
    const value =
      findByName(
        fills.flatMap((fill) => (fill.fields ? [] : { ...fill, name: fill.column })),
        name,
      )?.value ?? kept;
    const converts = typed && !isNested(type) && type.kind !== 'string';
    return sql`${converts ? sql`try_cast(${value} AS ${typeSql(type)})` : value} AS ${identifier(name)}`;
  });
  if (!join) return sql`SELECT ${items} FROM ${source}`;
  const target = sql`${tableSql(table.name)} AS ${identifier(join.alias)}`;
  return sql`SELECT ${items} FROM ${source} ${join.matched ? sql`JOIN` : sql`LEFT ANTI JOIN`} ${target} ON ${join.on} WHERE ${join.condition}`;
}

/** `source` has its alias. */
export async function columnProbes(
  routes: readonly Route[],
  table: TableInfo,
  source: Sql,
  about: 'constraints' | 'values',
  ask: Ask,
): Promise<Probe[]> {
  const columns = table.columns.filter(({ name, generated }) => !generated && !isSystemColumn(name));
  const faults = about === 'values' ? columns.flatMap(valueFaults) : await constraintFaults(table, columns, ask);
  if (faults.length === 0) return [];
  return routes.map((route) => {
    const rows = written(route, table, columns, source, about === 'constraints');
    const judged = sql`SELECT CASE ${Sql.join(faults, ' ')} END AS loadbook_problem, * FROM (${rows}) AS written`;
    return { rows: sql`SELECT * FROM (${judged}) AS judged WHERE loadbook_problem IS NOT NULL` };
  });
}
