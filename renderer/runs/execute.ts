import type { Progress } from '../../core/engine/outcome.ts';
import { LoadbookError, type Explanation } from '../../core/errors/error.ts';
import type { RunEvent } from '../../core/server/protocol.ts';
import { setProblem } from '../editor/problems.ts';
import { explain } from '../link/explain.ts';
import { server } from '../link/server.ts';
import { cellById } from '../notebook/document.ts';
import { noteWrites } from './effects.ts';
import { Gathering } from './outputs.ts';
import { updateRun, useRuns, type RunMode, type Shown, type Snapshot } from './state.ts';

export interface RunRequest {
  /** Several only in a dry run, whose cells share one transaction. */
  ids: string[];
  mode: RunMode;
  snapshot: Snapshot;
  signal: AbortSignal;
  /** Other cells wait for this one. */
  hurried?: boolean;
}

/** Runs cells now and shows what comes of them. True when nothing failed. */
export async function execute({ ids, mode, snapshot, signal, hurried }: RunRequest): Promise<boolean> {
  const started = performance.now();
  const shown = new Map<string, Shown>();
  const gathering = new Gathering(snapshot, mode);
  const latest = () => gathering.outputs.at(-1);

  function show(id: string, change: Partial<Shown>): void {
    const before = shown.get(id) ?? { mode, snapshot, outputs: [] };
    shown.set(id, { ...before, ...change });
    updateRun(id, { shown: shown.get(id) });
  }

  function onEvent(event: RunEvent, bytes?: Uint8Array): void {
    if (event.type === 'progress') return showProgress(ids, event.progress);
    if (!gathering.take(event, bytes)) return;
    const id = latest()!.position.source;
    show(id, { outputs: gathering.outputs.filter(({ position }) => position.source === id) });
  }

  for (const id of ids) updateRun(id, { activity: { state: 'running', mode, since: started } });
  const { failure } = await server
    .run({ ...snapshot, only: ids, dryRun: mode === 'dry-run', hurried }, { signal, onEvent })
    .catch((error: unknown) => ({ failure: { cell: latest()?.position.source ?? ids[0]!, error: explain(error) } }));

  const elapsedMs = performance.now() - started;
  if (failure) {
    latest()?.page.fail(new LoadbookError(failure.error));
    show(failure.cell, { error: failure.error });
    underline(failure.error, snapshot);
  }
  for (const id of failure ? shown.keys() : ids) show(id, { elapsedMs });
  if (mode !== 'dry-run') for (const [id, result] of shown) noteWrites(id, result);
  return !failure;
}

function showProgress(ids: readonly string[], progress: Progress): void {
  for (const id of ids) {
    const activity = useRuns.getState()[id]?.activity;
    if (activity) updateRun(id, { activity: { ...activity, progress } });
  }
}

/** Only in text that is still as it was when it ran. */
function underline(error: Explanation, { cells }: Snapshot): void {
  const { position, cause } = error;
  if (!position || cause === 'cancelled' || error.file) return;
  const part = (text: string | undefined) => text?.slice(position.start, position.end);
  const ran = cells.find(({ id }) => id === position.source);
  if (part(ran?.text) === part(cellById(position.source)?.text)) setProblem(position.source, error);
}
