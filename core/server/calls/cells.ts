import { z } from 'zod';
import type { RunOptions, Success } from '../../engine/outcome.ts';
import { LoadbookError } from '../../errors/error.ts';
import type { CallContext } from './define.ts';

/** The notebook as the page holds it, saved or not. */
export const notebookSchema = z.object({
  cells: z.array(z.object({ id: z.string(), kind: z.enum(['sql', 'markdown', 'duckdb', 'other']), text: z.string() })),
  parameters: z.record(z.string(), z.string()),
});

/** The last query or view of one cell. Rows that the server has `kept` of it stand in for it, and need no `cells`. */
export const cellQuerySchema = notebookSchema.extend({ id: z.string(), kept: z.string().optional() });

export type CellQuery = z.infer<typeof cellQuerySchema>;

/** Runs a cell's last query inside another, and hands the result to `use`. Nothing in the cell that writes is run. */
export async function withRefined<T>(
  { kept, parameters, id, ...query }: CellQuery,
  options: Required<Pick<RunOptions, 'refine'>> & Pick<RunOptions, 'preview'>,
  { workspace, signal }: Pick<CallContext, 'workspace' | 'signal'>,
  use: (result: Success) => Promise<T>,
): Promise<T> {
  const rerun = { session: workspace.session, cells: query.cells };
  const usesKept = kept !== undefined && (workspace.kept.has(kept) || query.cells.length === 0);
  const { session, cells } = usesKept ? await workspace.kept.open(kept, id) : rerun;
  for await (const outcome of session.runCells(cells, { ...options, only: [id], parameters, signal })) {
    if (!outcome.ok) throw new LoadbookError(outcome.error);
    return await use(outcome);
  }
  throw new LoadbookError({
    cause: 'invalid-query',
    summary: 'This cell has no query.',
    reason: 'Only the rows of a SELECT or of a temporary view can be read again.',
    resolution: 'Run a cell that ends in one.',
  });
}
