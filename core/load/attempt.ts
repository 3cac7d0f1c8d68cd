import { sql } from '../sql/text.ts';
import type { Batch } from './batch.ts';
import type { Clock } from './clock.ts';
import { NO_CHANGES, type Committed, type PendingWrite } from './commit/committer.ts';
import { fileRecords } from './files/records.ts';
import { checkDeletions } from './guards.ts';
import { completedLoad, type LogEntry } from './log/entry.ts';
import type { LogStore } from './log/store.ts';
import type { Row } from './log/tables.ts';
import { rewrittenId } from './log/upkeep.ts';
import { loadNotes } from './notes.ts';
import type { Guesses } from './plan/guesses.ts';
import { exactValue } from './plan/landing.ts';
import { missingColumnNotes } from './plan/missing-columns.ts';
import type { Plan } from './plan/plan.ts';
import { withRows } from './progress.ts';
import type { FileReport, LoadReport } from './report.ts';
import { hasLineage, stageWrite, type Setting, type Staged } from './stage.ts';
import { askCount, askOn, controlOf } from './work.ts';

/** One try at a write, within its turn. */
export interface Attempt extends Setting {
  batch: Batch;
  log: LogStore;
  guesses: Guesses;
  clock: Clock;
  load: Row<'loads'>;
  progress?: LogEntry['job'];
}

export interface Loaded {
  report: LoadReport;
  notes: string[];
}

export async function attemptWrite(attempt: Attempt): Promise<Loaded> {
  const { request, batch } = attempt;
  const load = { ...attempt.load, committed_at: attempt.clock.tick(), lineage: hasLineage(attempt) };
  const reading = await batch.read();
  if (!reading) return commit(attempt, load);

  const { onProgress } = attempt.work;
  const work = { ...attempt.work, onProgress: onProgress && withRows(onProgress, () => reading.rowCount) };
  const guard = request.sources.filter(({ delivery }) => delivery.maxDeletedPercent !== undefined);
  const corrects = batch.loading.some(({ replaces }) => replaces);
  const rewritten = await rewrittenId(request, work);
  const staged = await stageWrite(
    { ...attempt, work },
    reading,
    work.dryRun || !work.warehouse.capabilities.transactions || guard.length > 0 || corrects || rewritten !== undefined,
  );
  try {
    const { sides, outline, source, draft } = staged;
    const ask = askOn(work.connection, { ...staged.context, ...controlOf(work, 'checking') });
    const plan = await outline.plan({
      source,
      draft,
      ask,
      loadId: load.load_id,
      commitTime: load.committed_at,
      lineage: load.lineage,
      narrowsUpdates: work.warehouse.capabilities.updatesByColumn && !work.dryRun,
      decisions: batch.loading,
      valueOf: (fill) => exactValue(fill, sides, source, draft),
    });
    if (guard.length > 0) {
      const [changes, before] = [await plan.forecast(), await askCount(ask, sql`SELECT count(*) FROM ${draft.rows}`)];
      for (const one of guard) checkDeletions(request, one, changes, before);
    }
    sides.notes.push(...reading.notes, ...missingColumnNotes(reading.parts));
    return await commit(
      { ...attempt, work },
      { ...load, operation: plan.operation },
      { ...staged, plan, keptId: source.rows ? rewritten : undefined },
    );
  } finally {
    await staged.source.release();
  }
}

/** Without `planned` there are no rows to write, and only the log can change. */
async function commit(
  attempt: Attempt,
  started: Row<'loads'>,
  planned?: Staged & { plan: Plan; keptId?: string },
): Promise<Loaded> {
  const { request, work, batch, log } = attempt;
  const { plan, draft, source } = planned ?? {};
  let files: FileReport[] = [];
  const entry = async (): Promise<LogEntry> => {
    const totals = await batch.finish(planned !== undefined);
    const { reports, ...records } = fileRecords(batch, started, totals.rows, work.places);
    files = reports;
    const count = (...actions: FileReport['action'][]): number =>
      reports.filter(({ action }) => actions.includes(action)).length;
    const read = request.sources.length > 0 ? totals.read : (source?.rows ?? 0);
    const load = {
      ...started,
      rows_read: read,
      rows_rejected: totals.rejected,
      rows_filtered: Math.max(0, read - totals.rejected - (source?.rows ?? read)),
      files_loaded: batch.selections.length > 0 ? count('load') : batch.lookupCount,
      files_skipped: count('skip', 'wait'),
      files_held: count('hold'),
    };
    return {
      target: request.target,
      load,
      matched: plan?.matched,
      ...records,
      streams: planned ? [...batch.streams, ...(await attempt.guesses.adding(planned.guessed))] : [],
      job: attempt.progress,
    };
  };
  const write: PendingWrite = {
    log,
    context: {
      namespace: request.namespace,
      relations: planned?.context.relations,
      keptId: planned?.keptId,
      ...controlOf(work, 'writing'),
    },
    prepare: draft && plan?.operation !== 'create' ? draft.prepare : [],
    statement: plan?.statement,
    sourceRows: plan?.sourceRows ?? source?.rows,
    forecast: plan && (() => plan.forecast()),
    entry,
    rejected: () => batch.rejected(),
  };
  const sample = work.dryRun ? await plan?.sample() : undefined;
  // A dry run is a real run that is rolled back, where that can be had.
  const onPaper = work.dryRun && (request.validate || !work.warehouse.capabilities.transactions);
  const done: Committed = onPaper
    ? { entry: await entry(), changes: (await plan?.forecast()) ?? NO_CHANGES }
    : await work.committer.commit(write);

  const load = completedLoad(done.entry, done.changes);
  const report: LoadReport = {
    id: load.load_id,
    target: load.target,
    dryRun: work.dryRun ?? false,
    counts: {
      ...done.changes,
      unchanged: load.rows_unchanged,
      rejected: load.rows_rejected,
      loadedFiles: load.files_loaded,
      skippedFiles: load.files_skipped,
      heldFiles: load.files_held,
    },
    files,
    schemaChanges: draft?.changes ?? [],
    statements: [...write.prepare, ...(write.statement ? [write.statement] : [])].map(({ text }) => text),
    sample,
  };
  return { report, notes: [...new Set([...(await loadNotes(attempt, report)), ...(planned?.sides.notes ?? [])])] };
}
