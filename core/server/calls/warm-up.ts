import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makeScratchFolder, removeScratchFolder } from '../../local/scratch.ts';
import { literal, sql } from '../../sql/text.ts';
import type { RunEvent } from '../protocol.ts';
import { notebookSchema } from './cells.ts';
import { defineCall, type CallContext } from './define.ts';
import { runCalls } from './run.ts';

/** Enough for the file to be read as a large one is. */
const LINES = 50_000;

const line = (n: number): string => `${n},2025-03-${10 + (n % 20)},some text ${n % 97},${(n % 997) / 4}\n`;

export const warmUpCalls = {
  /**
   * Previews a made-up file after the notebook's cells, none of which runs. DuckDB is then started, the cells are parsed and
   * our code is compiled before anyone waits for rows.
   */
  warmUp: defineCall(notebookSchema, async ({ cells, parameters }, context: CallContext<RunEvent>) => {
    if (!context.workspace.warehouse.embedded) return;
    const folder = makeScratchFolder();
    try {
      const path = join(folder, 'rows.csv');
      await writeFile(path, `a,b,c,d\n${Array.from({ length: LINES }, (_, n) => line(n)).join('')}`);
      const cell = { id: 'warm-up', kind: 'sql' as const, text: sql`SELECT * FROM read_files(${literal(path)})`.text };
      const run = { cells: [...cells, cell], parameters, only: [cell.id], dryRun: false };
      // Code is compiled well only when it has run more than once.
      for (const emit of [async () => undefined, context.emit]) await runCalls.run.handle(run, { ...context, emit });
    } finally {
      removeScratchFolder(folder);
    }
  }),
};
