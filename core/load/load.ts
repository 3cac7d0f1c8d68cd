import { isDeepStrictEqual } from 'node:util';
import { hasCause } from '../errors/causes.ts';
import { LoadbookError } from '../errors/error.ts';
import { isPathTable, sameTable, tableLabel } from '../warehouses/names.ts';
import type { TableInfo, TableName } from '../warehouses/warehouse.ts';
import { attemptWrite, type Loaded } from './attempt.ts';
import { Batch } from './batch.ts';
import { Clock } from './clock.ts';
import type { Manner } from './files/decide.ts';
import type { Taker } from './files/select.ts';
import { replacesOwnPeriods } from './guards.ts';
import { newLoad, type LogEntry } from './log/entry.ts';
import { followRestores } from './log/restores.ts';
import { LogStore } from './log/store.ts';
import type { Row } from './log/tables.ts';
import { withOffenders } from './offenders/find.ts';
import { Guesses } from './plan/guesses.ts';
import type { WriteRequest } from './request.ts';
import { checkStreams } from './stream-rules.ts';
import { upserts, type Setting } from './stage.ts';
import { controlOf, tryToRecord, type Work } from './work.ts';

/** A job's part in a load. */
export interface JobRun {
  name: string;
  /** The tables whose commit times it reads. No one else may write to them while it runs. */
  reads: TableName[];
  /** Called within the turn, once for each attempt. */
  open(clock: Clock, table: TableInfo | undefined): Promise<OpenedRun>;
}

export interface OpenedRun {
  /** With this run's window in it. */
  request: WriteRequest;
  addsColumns: boolean;
  files: NonNullable<Taker['job']>;
  progress: NonNullable<LogEntry['job']>;
}

export function mannerOf(setting: Setting): Manner {
  if (setting.request.statement.kind === 'merge' || upserts(setting)) return 'merge';
  return replacesOwnPeriods(setting.request) ? 'replace' : 'append';
}

/** Carries out one write: its rows and its record in the log commit together, or neither does. */
export async function runLoad(written: WriteRequest, work: Work, job?: JobRun): Promise<Loaded> {
  checkStreams(written);
  const { target, statement } = written;
  const load = newLoad(target, statement.kind === 'merge' ? 'merge' : 'append', job?.name);
  let batch: Batch | undefined;
  let tried: Setting | undefined;
  let chosenAt: string | undefined;
  const notes: string[] = [];

  const attempt = async (): Promise<Loaded> => {
    const log = new LogStore(work.connection, target.catalog);
    const table = await findTarget(written, work);
    await log.readAhead(table?.id);
    notes.push(...(work.committer.takeNotes?.() ?? []), ...(await followRestores(log, table, work)));
    const last = await log.lastTime();
    const clock = new Clock(last);
    const run = await job?.open(clock, table);
    const setting = { request: run?.request ?? written, table, job: run, work };
    tried = setting;
    // Another writer may have had a turn since the last attempt.
    const state = `${table?.id} ${last}`;
    if (!batch || chosenAt !== state) {
      await batch?.close();
      batch = undefined;
      batch = await Batch.select(
        written,
        table?.columns ?? [],
        { log, targetId: table?.id, manner: mannerOf(setting), job: run?.files },
        work,
      );
      chosenAt = state;
    }
    const loaded = await attemptWrite({
      ...setting,
      batch,
      log,
      guesses: new Guesses(log, table),
      clock,
      load,
      progress: run?.progress,
    });
    return { ...loaded, notes: [...notes, ...loaded.notes] };
  };

  try {
    for (;;) {
      try {
        return await work.committer.turn([target, ...(job?.reads ?? [])], controlOf(work, 'waiting'), attempt);
      } catch (error) {
        if (tried && (await showsNewRule(error, tried))) chosenAt = undefined;
        else if (!(await batch?.recover(error))) throw error;
      }
    }
  } catch (error) {
    await recordFailure(target, load, error, work);
    throw tried && batch?.opened ? await withOffenders(error, tried, batch.opened) : error;
  } finally {
    await batch?.close();
  }
}

/** Some warehouses tell a column's rules only when a write breaks one. A load that sets bad rows aside can then do so, at a second try. */
async function showsNewRule(error: unknown, { request, table, work }: Setting): Promise<boolean> {
  const lenient = request.sources.some(
    ({ read, delivery }) =>
      (read.mode ?? 'FAILFAST') !== 'FAILFAST' || read.rescuedDataColumn || delivery.badFiles === 'hold',
  );
  if (
    !lenient ||
    work.warehouse.capabilities.transactions ||
    !hasCause(error, 'constraint-violation', 'value-too-large')
  )
    return false;
  return !isDeepStrictEqual(table?.columns, (await work.connection.describeTable(request.target))?.columns);
}

async function findTarget(
  { statement, target, text, copy }: WriteRequest,
  { connection, unmade }: Work,
): Promise<TableInfo | undefined> {
  if (statement.kind === 'create-table') return undefined;
  const table = await connection.describeTable(target);
  const creates = statement.kind === 'insert' && !copy && statement.pairing.by !== 'list' && !isPathTable(target);
  if (table ? table.kind === 'table' : creates || unmade.some((name) => sameTable(name, target))) return table;
  const name = tableLabel(target);
  const form = isPathTable(target)
    ? 'A write to a path'
    : copy
      ? 'COPY INTO'
      : statement.kind === 'merge'
        ? 'MERGE'
        : 'An INSERT with a column list';
  throw new LoadbookError({
    subject: target.table,
    position: text.locate(statement.target.span),
    ...(table
      ? {
          cause: 'invalid-query',
          summary: `${name} is a view, which cannot be written to.`,
          reason: 'A view holds a query, not rows.',
          resolution: 'Write to the table that it reads.',
        }
      : {
          cause: 'table-not-found',
          summary: `The table ${name} does not exist.`,
          reason: `${form} needs a table that is already there.`,
          resolution: `Check the name, or run CREATE TABLE IF NOT EXISTS ${name} first. It needs no columns: the first load adds them.`,
        }),
  });
}

async function recordFailure(target: TableName, load: Row<'loads'>, error: unknown, work: Work): Promise<void> {
  const { cause, summary } =
    error instanceof LoadbookError ? error.explanation : { cause: 'unknown', summary: 'An unexpected error.' };
  if (work.dryRun || ['warehouse-unavailable', 'auth-failed', 'concurrent-write', 'outcome-unknown'].includes(cause))
    return;
  const record = async (): Promise<void> => {
    const log = new LogStore(work.connection, target.catalog);
    const target_id = (await work.connection.describeTable(target))?.id ?? null;
    await log.add('loads', [
      { ...load, target_id, status: 'failed', committed_at: new Clock(await log.lastTime()).tick(), message: summary },
    ]);
  };
  await tryToRecord(work, record);
}
