import { z } from 'zod';
import type { Outcome, Progress, RunOptions } from '../../engine/outcome.ts';
import type { Explanation } from '../../errors/error.ts';
import { withTimeLeft } from '../../load/progress.ts';
import { cellFacts } from '../../notebook/facts.ts';
import type { RunEvent } from '../protocol.ts';
import { sendResult } from '../send-result.ts';
import { notebookSchema } from './cells.ts';
import { defineCall, type CallContext } from './define.ts';

const PAGE_ROWS = 5000;
/** For results that cannot be read again a page at a time, such as a %duckdb cell's. */
const ONLY_PAGE_ROWS = 100_000;
const REPORT_MS = 250;
const GLANCE_MS = 2000;
const NO_GLANCE = 'Its rows were left out, to get on with the run. Run this cell by itself to see them.';

const runSchema = notebookSchema.extend({
  only: z.array(z.string()),
  dryRun: z.boolean(),
  /** Other cells are waiting, so a view's rows are shown only if that is cheap: the load will compute them again. */
  hurried: z.boolean().optional(),
});

export interface Ran {
  failure?: { cell: string; error: Explanation };
}

type Context = CallContext<RunEvent>;

async function send(
  outcomes: AsyncIterable<Outcome>,
  { emit, workspace }: Context,
  { dryRun, notes = [] }: { dryRun: boolean; notes?: string[] },
): Promise<Ran> {
  for await (const outcome of outcomes) {
    if (!outcome.ok) return { failure: { cell: outcome.position.source, error: outcome.error } };
    const isPaged = outcome.kind === 'query' || outcome.kind === 'create-view';
    const allNotes = outcome.kind === 'create-view' ? [...outcome.notes, ...notes] : outcome.notes;
    const { columns, position } = outcome;
    const place = `${position.source} ${position.start}`;
    await sendResult({ ...outcome, notes: allNotes }, emit, {
      limit: isPaged ? PAGE_ROWS : ONLY_PAGE_ROWS,
      keep: (batches, more) =>
        more && isPaged && !dryRun ? undefined : workspace.kept.keep({ place, columns, batches }),
    });
  }
  return {};
}

/** Tells when one pass over the data has gone on too long. The cell's whole time would also count a cold start. */
function slowness(): (progress: Progress) => boolean {
  let pass = { since: 0, phase: '', fraction: 0 };
  return ({ phase, fraction = 0 }) => {
    const goesOn = phase === pass.phase && phase !== 'waiting' && fraction >= pass.fraction;
    pass = { since: goesOn ? pass.since : performance.now(), phase, fraction };
    return fraction < 0.9 && performance.now() - pass.since > GLANCE_MS;
  };
}

/** Each report costs the page a frame, and so the load a share of the machine. One that comes after the run is ignored. */
function reporter(emit: Context['emit']): (progress: Progress) => void {
  let due: Progress | undefined;
  return (progress) => {
    if (!due)
      setTimeout(() => {
        void emit({ type: 'progress', progress: due! });
        due = undefined;
      }, REPORT_MS);
    due = progress;
  };
}

async function run({ cells, hurried, ...options }: z.infer<typeof runSchema>, context: Context): Promise<Ran> {
  const { workspace, signal, emit } = context;
  const report = withTimeLeft(reporter(emit));
  const start = (more: RunOptions) =>
    workspace.session.runCells(cells, { ...options, signal, onProgress: report, ...more });
  const statements = cells.filter(({ id }) => options.only.includes(id)).flatMap((cell) => cellFacts(cell).statements);
  if (!hurried || statements.some(({ effect }) => effect !== 'setup'))
    return send(start({ preview: PAGE_ROWS + 1 }), context, options);

  if (workspace.warehouse.embedded) {
    const glance = new AbortController();
    const isSlow = slowness();
    const outcomes = start({
      preview: PAGE_ROWS + 1,
      signal: AbortSignal.any([signal, glance.signal]),
      onProgress: (progress) => (isSlow(progress) ? glance.abort() : report(progress)),
    });
    const ran = await send(outcomes, context, options);
    if (!ran.failure || !glance.signal.aborted) return ran;
  }
  return send(start({}), context, { ...options, notes: [NO_GLANCE] });
}

export const runCalls = {
  /** Runs cells until one fails, and says which. */
  run: defineCall(runSchema, run),
};
