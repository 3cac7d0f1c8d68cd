import type { Explanation } from '../../core/errors/error.ts';
import { cellFacts } from '../../core/notebook/facts.ts';
import type { Cell } from '../../core/notebook/format.ts';
import type { RunEvent } from '../../core/server/protocol.ts';
import type { Query, Statement } from '../../core/sql/ast/index.ts';
import { parseStatement } from '../../core/sql/parser/index.ts';
import { splitStatements } from '../../core/sql/split.ts';
import { Sql } from '../../core/sql/text.ts';
import { setProblem } from '../editor/problems.ts';
import { explain } from '../link/explain.ts';
import { server } from '../link/server.ts';
import { cellById, useDocument } from '../notebook/document.ts';
import { parsedStatements } from '../notebook/statements.ts';
import { usePreferences } from '../shell/preferences.ts';
import { useWarehouse } from '../shell/warehouse.ts';
import { Gathering } from './outputs.ts';
import { narrowed, takeSnapshot } from './snapshot.ts';
import { updateRun, useRuns } from './state.ts';

const PAUSE_MS = 350;
/** A query that takes longer waits to be asked for. */
const BUDGET_MS = 3000;

const inHand = new Map<string, AbortController>();

export function stopLivePreview(id: string): void {
  inHand.get(id)?.abort();
  inHand.delete(id);
}

/** Reads a cell's rows again as typing would: it neither dims them nor counts as a run. */
export function refreshLive(id: string): void {
  stopLivePreview(id);
  const controller = new AbortController();
  inHand.set(id, controller);
  setTimeout(() => void check(id, controller.signal), PAUSE_MS);
}

/** When typing pauses, checks the cell that changed and, if it only reads, shows its rows. */
export function watchTyping(): void {
  useDocument.subscribe(({ byId }, before) => {
    for (const [id, cell] of byId) {
      const old = before.byId.get(id);
      if (!old || (old.text === cell.text && old.kind === cell.kind)) continue;
      setProblem(id, undefined);
      refreshLive(id);
    }
  });
}

async function check(id: string, superseded: AbortSignal): Promise<void> {
  const cell = cellById(id);
  if (superseded.aborted || cell?.kind !== 'sql') return;
  const signal = AbortSignal.any([superseded, AbortSignal.timeout(BUDGET_MS)]);
  const problem = syntaxProblem(cell) ?? (await engineProblem(cell, signal).catch(explain));
  if (!signal.aborted) setProblem(id, problem);
}

function syntaxProblem(cell: Cell): Explanation | undefined {
  try {
    for (const span of splitStatements(cell.text)) Sql.of(cell).locating((text) => parseStatement(text, span));
    return undefined;
  } catch (error) {
    return explain(error);
  }
}

async function engineProblem(cell: Cell, signal: AbortSignal): Promise<Explanation | undefined> {
  const { readOnly, statements } = cellFacts(cell);
  const isIdle = !useRuns.getState()[cell.id]?.activity;
  if (statements.length === 0 || !isIdle || !useWarehouse.getState().embedded) return undefined;
  if (!readOnly) return sourceProblem(cell, signal);
  if (usePreferences.getState().livePreview) return preview(cell, signal);
  await server.describe({ ...takeSnapshot(), id: cell.id }, { signal });
  return undefined;
}

function sourceOf(statement: Statement): Query | undefined {
  if (statement.kind === 'create-job') return sourceOf(statement.write);
  if (statement.kind === 'merge') return statement.source.kind === 'derived' ? statement.source.query : undefined;
  return statement.kind === 'insert' || statement.kind === 'create-table' ? statement.query : undefined;
}

/** Looks at the query of the cell's first write, without running either. A table that is missing may yet be made. */
async function sourceProblem(cell: Cell, signal: AbortSignal): Promise<Explanation | undefined> {
  const source = parsedStatements(cell).map(sourceOf).find(Boolean);
  if (!source || source.body.kind === 'values') return undefined;
  const query = { ...narrowed(takeSnapshot(), cell.id, source.span), id: cell.id };
  const problem = await server.describe(query, { signal }).then(() => undefined, explain);
  return problem?.cause === 'table-not-found' || problem?.cause === 'schema-not-found' ? undefined : problem;
}

/** Its rows replace the old ones only when it has worked, so a half-typed query leaves them in view. */
async function preview({ id }: Cell, signal: AbortSignal): Promise<Explanation | undefined> {
  const [snapshot, started] = [takeSnapshot(), performance.now()];
  const gathering = new Gathering(snapshot, 'live');
  const onEvent = (event: RunEvent, bytes?: Uint8Array) => gathering.take(event, bytes);
  const { failure } = await server.run({ ...snapshot, only: [id], dryRun: false }, { signal, onEvent });
  if (!failure && !signal.aborted)
    updateRun(id, {
      shown: { mode: 'live', snapshot, outputs: gathering.outputs, elapsedMs: performance.now() - started },
    });
  return failure?.error;
}
