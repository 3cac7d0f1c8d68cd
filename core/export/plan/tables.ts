/** Tables with all that a script needs to make them again, and what ALTER TABLE means for a script. */
import { askOn, type Work } from '../../load/work.ts';
import type { AlterTable, CreateTable, Identity, Node, TableChange } from '../../sql/ast/index.ts';
import { findByName } from '../../sql/names.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import { sql, Sql } from '../../sql/text.ts';
import { tableLabel, tableSql } from '../../warehouses/names.ts';
import type { TableColumn, TableInfo, TableName } from '../../warehouses/warehouse.ts';
import { refusal } from '../refusal.ts';
import type { Action, PlannedCell } from './steps.ts';

/** Expressions are Databricks SQL. */
export interface ShapedColumn extends TableColumn {
  formula?: string;
  identity?: Identity;
}

export interface Shape extends TableInfo {
  columns: ShapedColumn[];
  checks: { name: string; condition: string }[];
  properties: Record<string, string>;
  comment?: string;
}

export async function shapeOf(name: TableName, { connection, signal }: Work): Promise<Shape | undefined> {
  const table = await connection.describeTable(name);
  if (table?.kind !== 'table') return table && { ...table, checks: [], properties: {} };
  const [row] = await askOn(connection, { namespace: name, signal })(sql`SHOW CREATE TABLE ${tableSql(name)}`);
  const text = row![0] as string;
  const written = ({ span }: Node): string => text.slice(span.start, span.end);
  const { columns, checks, properties, comment } = parseStatement(text) as CreateTable;
  return {
    ...table,
    columns: table.columns.map((column) => {
      const { generated, identity } = findByName(columns, column.name)!;
      return { ...column, formula: generated && written(generated), identity };
    }),
    checks: checks.map((check) => ({ name: check.name!, condition: written(check.condition) })),
    properties: Object.fromEntries(
      properties.map((one) => [one.name, one.value.kind === 'literal' ? (one.value.value ?? '') : '']),
    ),
    comment,
  };
}

export const idOf = ({ id, name }: TableInfo): string => id ?? tableLabel(name);

/** The changes that statements before and after them see differently, so a script makes them in their place. */
export type Alteration = Extract<TableChange, { do: 'rename' | 'rename-column' | 'drop-columns' | 'add-columns' }>;

/** `history` has the tables that the script has made so far, and whether it has written to each. */
export function planAlter(
  { change }: AlterTable,
  table: Shape,
  after: Shape,
  history: ReadonlyMap<string, boolean>,
): Action {
  const isMade = history.has(idOf(table));
  if (change.do === 'rename' || change.do === 'rename-column' || change.do === 'drop-columns')
    return { kind: 'alter', change, table, after };
  if (change.do === 'add-columns' && !isMade) return { kind: 'alter', change, table, after };
  if (!isMade)
    throw refusal(
      'this ALTER TABLE',
      `It would become part of the CREATE TABLE, and the script does not create ${tableLabel(table.name)}.`,
    );
  if (change.do === 'alter-column' && change.default !== undefined && history.get(idOf(table)))
    throw refusal(
      'a default that changes after a write',
      'It would hold for the earlier write too.',
      'Declare it in CREATE TABLE.',
    );
  return { kind: 'reshape', table: after };
}

/** Every mention of a table in an action, as a way to read and to replace it. */
function mentions(action: Action): { table: Shape; set: (table: Shape) => void }[] {
  const holder = action.kind === 'load' ? action.write : action;
  const read = 'tables' in action ? action.tables : [];
  return [
    ...read.map((table, index) => ({ table, set: (last: Shape) => void (read[index] = last) })),
    ...(holder instanceof Sql || !('table' in holder)
      ? []
      : [{ table: holder.table, set: (last: Shape) => void (holder.table = last) }]),
  ];
}

/**
 * Creates each table once, with all the columns and constraints that it gains later, since a script cannot add them only if they
 * are missing. An alteration in its place starts the table's next stage, in which it may gain no more.
 */
export function settleTables(cells: readonly PlannedCell[]): void {
  const statements = cells.flatMap((cell) => cell.statements);
  const stages = new Map<string, { last: Shape; altered?: Shape }>();
  const settle: (() => void)[] = [];
  for (const action of statements.flatMap(({ actions }) => actions)) {
    for (const { table, set } of mentions(action)) {
      const stage = stages.get(idOf(table)) ?? { last: table };
      stages.set(idOf(table), stage);
      if (stage.altered && JSON.stringify(stage.altered) !== JSON.stringify(table))
        throw refusal(
          `a change of ${tableLabel(table.name)} after its ALTER TABLE`,
          'A script adds columns and constraints only when it creates a table.',
          'Move that ALTER TABLE below the other changes.',
        );
      stage.last = table;
      settle.push(() => set(stage.last));
    }
    if (action.kind === 'alter') stages.set(idOf(action.after), { last: action.after, altered: action.after });
  }
  for (const replace of settle) replace();
  const made = new Set<string>();
  for (const statement of statements) {
    statement.actions = statement.actions.filter((action) => {
      const create = action.kind === 'load' ? action.write : action;
      if (create instanceof Sql || create.kind !== 'create') return true;
      const isFirst = made.size < made.add(idOf(create.table)).size;
      return create !== action || (isFirst && create.table.columns.length > 0);
    });
  }
}
