import { TRACE_COLUMNS, type Relation } from '../../local/relation.ts';
import { duckName, duckText, duckType } from '../../local/spelling.ts';
import type { Delete, Insert, Merge, ObjectName, Query, Update } from '../../sql/ast/index.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import type { Sql } from '../../sql/text.ts';
import { STRING, TIMESTAMP, type Column } from '../../sql/types.ts';
import { tableRelation } from '../../warehouses/duckdb/binder.ts';
import { duckTable, tableName } from '../../warehouses/duckdb/names.ts';
import { translateChange, translateQuery, type Environment } from '../../warehouses/duckdb/translator/index.ts';
import type { QueryOptions } from '../../warehouses/duckdb/translator/index.ts';
import { withoutPlaces } from '../../warehouses/duckdb/translator/raise.ts';
import { sameTable, tableLabel } from '../../warehouses/names.ts';
import type { LoadStep, Names } from '../plan/steps.ts';
import type { Shape } from '../plan/tables.ts';
import { withVariables } from '../plan/variables.ts';
import { refusal } from '../refusal.ts';
import { inLines } from './lines.ts';
import { nextValue } from './tables.ts';

export const variable = (name: string): string => `getvariable(${duckText(name)})`;

/** The columns of a load's rows: the query's, and then the traces that its statement reads. */
export const rowColumns = ({ columns, traces }: LoadStep): Column[] => [
  ...columns,
  ...traces.map((trace) => TRACE_COLUMNS[trace]),
];

/** Translates a step's SQL as the embedded warehouse does, with the names that the script gives things. */
export class Translator {
  private readonly environment: Environment;
  private readonly live: readonly string[];

  constructor({ namespace, tables }: Names, relations: ReadonlyMap<string, Relation>, live: readonly string[]) {
    const find = (reference: ObjectName): Shape => {
      const name = tableName(reference, namespace);
      const table = tables.find((one) => sameTable(one.name, name));
      if (table) return table;
      throw refusal(`the table ${tableLabel(name)}`, 'Its columns are not known when the notebook is rehearsed.');
    };
    this.live = live;
    this.environment = {
      namespace,
      relation: (reference) => {
        const local = reference.parts.length === 1 && relations.get(reference.parts[0]!);
        if (local) return local;
        const { name, columns } = find(reference);
        return { ...tableRelation({ sql: duckTable(name), columns }), path: [name.catalog, name.schema, name.table] };
      },
      target: (reference) => {
        const table = find(reference);
        const columns = table.columns.map((one) =>
          one.identity ? { ...one, nativeDefault: nextValue(table, one) } : one,
        );
        return { sql: duckTable(table.name), info: { ...table, columns } };
      },
      parameter: (name) => {
        const type = ['loadbook_start', 'loadbook_time'].includes(name) ? TIMESTAMP : STRING;
        return { sql: `CAST(${variable(name)} AS ${duckType(type)})`, type };
      },
    };
  }

  /** `names` take the place of the columns' own. */
  query(text: Sql, options?: QueryOptions, names?: readonly string[]): string {
    const {
      sql,
      columns,
      traces = {},
    } = this.translating(text, (query: Query) => translateQuery(query, this.environment, options));
    const values = [
      ...columns.map(({ field, type }) => `CAST(${field} AS ${duckType(type)})`),
      ...Object.values(traces),
    ];
    if (names && names.length !== values.length)
      throw refusal(
        'a * over a table that gains columns later',
        'The script creates the table with all of them.',
        'List the columns.',
      );
    const items = values.map(
      (value, index) => `${value} AS ${duckName((names?.[index] ?? columns[index]!.name) || '_')}`,
    );
    return inLines(`SELECT ${items.join(', ')} FROM ${withoutPlaces(sql)}`);
  }

  change(text: Sql): string[] {
    const steps = this.translating(text, (change: Insert | Merge | Update | Delete) =>
      translateChange(change, this.environment),
    );
    return steps.map(({ sql }) => inLines(withoutPlaces(sql).replace(/ RETURNING merge_action$/, '')));
  }

  private translating<Parsed, T>(text: Sql, translate: (statement: Parsed) => T): T {
    const bound = withVariables(text, {
      run: (name) => `(:${name})`,
      parameter: (name) => (this.live.includes(name) ? `(:${name})` : undefined),
    });
    return bound.locating((written) => translate(parseStatement(written) as Parsed));
  }
}

/** The query of a load's rows, over Loadbook's own reading of the files. */
export const preparedRows = (
  load: LoadStep,
  relations: ReadonlyMap<string, Relation>,
  rename: (column: string) => string,
): string =>
  new Translator(load, relations, []).query(
    load.query,
    load,
    rowColumns(load).map(({ name }) => rename(name)),
  );
