/** All that a load must read from the log, in one query, for warehouses where each statement is a round trip. */
import type { Value } from '../../results/result.ts';
import { identifier, literal, sql, Sql } from '../../sql/text.ts';
import { BEGINNING, type Instant } from '../clock.ts';
import { columnsOf, decodeRows, type LogTable, type Row } from './tables.ts';

const OWNED = ['loaded_files', 'held_files', 'streams'] as const;

export interface LogExtract {
  targetId: string | undefined;
  /** The target's rows. */
  rows: { [Table in LogTable]?: Row<Table>[] };
  format: number;
  lastTime: Instant;
  lastVersion: number | null;
}

interface Part {
  table: LogTable;
  values: Sql[];
  where?: Sql;
}

/** Each part has columns of its own in the result, so that every value keeps its type. */
async function readParts(
  parts: readonly Part[],
  sqlOf: (table: LogTable) => Sql,
  ask: (query: Sql) => Promise<Value[][]>,
): Promise<Value[][][]> {
  const selects = parts.map((part, index) => {
    const values = parts.flatMap((other) => (other === part ? part.values : other.values.map(() => sql`NULL`)));
    const items = [literal(index), ...values].map((value, at) => sql`${value} AS ${identifier(`c${at}`)}`);
    return sql`SELECT ${items} FROM ${sqlOf(part.table)} WHERE ${part.where ?? sql`TRUE`}`;
  });
  const rows = await ask(Sql.join(selects, '\nUNION ALL '));
  let end = 1;
  return parts.map(({ values }, index) => {
    end += values.length;
    return rows.filter(([part]) => Number(part) === index).map((row) => row.slice(end - values.length, end));
  });
}

export async function readExtract(
  targetId: string | undefined,
  sqlOf: (table: LogTable) => Sql,
  ask: (query: Sql) => Promise<Value[][]>,
): Promise<LogExtract> {
  const where = targetId === undefined ? sql`FALSE` : sql`target_id = ${literal(targetId)}`;
  const [formats, loads, jobs, ...owned] = await readParts(
    [
      { table: 'format', values: [sql`version`] },
      { table: 'loads', values: [sql`max(committed_at)`, sql`max(table_version) FILTER (WHERE ${where})`] },
      { table: 'jobs', values: [sql`last_run_at`] },
      ...OWNED.map((table) => ({ table, values: columnsOf(table).map(({ name }) => identifier(name)), where })),
    ],
    sqlOf,
    ask,
  );
  const [committed, version] = loads![0]!;
  const times = [committed, ...jobs!.flat()].map((time) => (time as Instant | null) ?? BEGINNING);
  return {
    targetId,
    rows: Object.fromEntries(OWNED.map((table, index) => [table, decodeRows(table, owned[index]!)])),
    format: Math.max(0, ...formats!.flat().map(Number)),
    lastTime: times.sort().at(-1)!,
    lastVersion: version === null ? null : Number(version),
  };
}
