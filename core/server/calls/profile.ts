import { z } from 'zod';
import type { KeyCount } from '../../compose/likely-keys.ts';
import type { Value } from '../../results/result.ts';
import { readRows } from '../../results/values.ts';
import { identifier, literal, sql, Sql } from '../../sql/text.ts';
import type { Column } from '../../sql/types.ts';
import { readSpread, readSummary, spreadQuery, summaryQuery, type Subject } from '../profile.ts';
import { filteredRows, positionsOf, rowViewSchema, type RowView } from '../row-view.ts';
import { cellQuerySchema, withRefined, type CellQuery } from './cells.ts';
import { defineCall, type CallContext } from './define.ts';

/** With `head`, only that many first rows are looked at. */
const sampled = cellQuerySchema.extend({ head: z.number().int().positive().optional() });

/** Asks something about a query's rows, given to `build` as something to select from, with the `wanted` columns of the view. */
function askAbout(
  { head, view, columns: wanted, ...query }: CellQuery & { head?: number; view: RowView; columns: number[] },
  context: CallContext,
  build: (rows: Sql, subjects: Subject[]) => Sql,
): Promise<Value[][]> {
  function refine(whole: Sql, columns: readonly Column[]): Sql {
    const at = positionsOf(view, columns);
    const subjects = wanted
      .map((column) => at[column]!)
      .map((now) => ({ ...columns[now]!, sql: identifier(`c${now}`) }));
    const rows = filteredRows(whole, columns, view);
    return build(
      head === undefined
        ? rows
        : sql`(SELECT ${subjects.map((subject) => subject.sql)} FROM ${rows} LIMIT ${literal(head)})`,
      subjects,
    );
  }
  return withRefined(query, { refine }, context, readRows);
}

export const profileCalls = {
  profileColumns: defineCall(
    sampled.extend({ view: rowViewSchema, columns: z.array(z.number().int().nonnegative()).min(1) }),
    async (input, context) => {
      let columns: Column[] = [];
      const [figures] = await askAbout(input, context, (from, subjects) => {
        columns = subjects;
        return summaryQuery(from, subjects);
      });
      const { rows, summaries } = readSummary(figures!, columns);
      const counts = await askAbout(input, context, (from, subjects) => spreadQuery(from, subjects, summaries, rows));
      return { rows, whole: rows !== input.head, columns: readSpread(counts, summaries) };
    },
  ),

  /** How each set of columns would do as a key. */
  countKeys: defineCall(
    sampled.extend({ sets: z.array(z.array(z.string()).min(1)) }),
    async ({ sets, ...input }, context) => {
      const names = [...new Set(sets.flat())];
      const view = { names, sort: [], filters: [] };
      const [[rows, ...figures] = []] = await askAbout(
        { ...input, view, columns: [...names.keys()] },
        context,
        (from, subjects) => {
          const counts = sets.flatMap((set) => {
            const parts = set.map((name) => subjects[names.indexOf(name)]!.sql);
            const isNull = Sql.join(
              parts.map((part) => sql`${part} IS NULL`),
              ' OR ',
            );
            return [sql`count(DISTINCT ${parts})`, sql`count_if(${isNull})`];
          });
          return sql`SELECT ${[sql`count(*)`, ...counts]} FROM ${from}`;
        },
      );
      const counts = sets.map((columns, at): KeyCount => ({
        columns,
        distinct: Number(figures[2 * at]),
        nulls: Number(figures[2 * at + 1]),
      }));
      return { rows: Number(rows), counts };
    },
  ),
};
