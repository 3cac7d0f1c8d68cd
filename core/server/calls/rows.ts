import { z } from 'zod';
import { saveResult } from '../../results/save.ts';
import { readRows } from '../../results/values.ts';
import { literal, sql, type Sql } from '../../sql/text.ts';
import type { Column } from '../../sql/types.ts';
import type { RunEvent } from '../protocol.ts';
import { filteredRows, positionsOf, rowViewSchema, viewedRows } from '../row-view.ts';
import { sendResult } from '../send-result.ts';
import { cellQuerySchema, withRefined } from './cells.ts';
import { defineCall, type CallContext } from './define.ts';

const viewedQuery = cellQuerySchema.extend({ view: rowViewSchema });

export const rowCalls = {
  /** One page of a result. Nothing stays open between pages, so the warehouse is free while the user reads. */
  readPage: defineCall(
    viewedQuery.extend({ offset: z.number().int().nonnegative(), limit: z.number().int().min(1).max(100_000) }),
    ({ view, offset, limit, ...query }, context: CallContext<RunEvent>) => {
      const refine = (rows: Sql, columns: readonly Column[]) =>
        sql`${viewedRows(rows, columns, view, positionsOf(view, columns))} LIMIT ${literal(limit + 1)} OFFSET ${literal(offset)}`;
      // The first page set the length of the others, so only it may end early.
      return withRefined(query, { refine }, context, (result) =>
        sendResult(result, context.emit, { limit, maxBytes: offset > 0 ? Infinity : undefined }),
      );
    },
  ),

  countRows: defineCall(viewedQuery, ({ view, ...query }, context) =>
    withRefined(
      query,
      { refine: (rows, columns) => sql`SELECT count(*) FROM ${filteredRows(rows, columns, view)}` },
      context,
      async (result) => Number((await readRows(result))[0]![0]),
    ),
  ),

  /** Saves every row, as the grid sorts and filters them. Gives their number. */
  saveRows: defineCall(
    viewedQuery.extend({ path: z.string(), format: z.enum(['csv', 'jsonl', 'parquet']) }),
    ({ view, path, format, ...query }, context) =>
      withRefined(
        query,
        { refine: (rows, columns) => viewedRows(rows, columns, view, [...columns.keys()]) },
        context,
        (result) => saveResult(result, path, format, context.signal),
      ),
  ),

  /** A query's columns, or what is wrong with it, without reading its rows. */
  describe: defineCall(cellQuerySchema, async (query, context) => {
    let found: Column[] = [];
    function refine(_: Sql, columns: readonly Column[]): Sql {
      found = columns.map(({ name, type }) => ({ name, type }));
      return sql`SELECT 1`;
    }
    return withRefined(query, { refine }, context, async () => found);
  }),
};
