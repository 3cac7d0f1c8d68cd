import { Expander } from '../../engine/expand.ts';
import type { Scope } from '../../engine/scope.ts';
import { writeRequest } from '../../engine/write-request.ts';
import { BEGINNING, instantOf } from '../../load/clock.ts';
import type { FileSource } from '../../load/file-source.ts';
import { replacingWords } from '../../load/guards.ts';
import { DEFAULT_SETTINGS, jobSettings } from '../../load/jobs/options.ts';
import { stampRows, windowTables } from '../../load/jobs/run.ts';
import { jobName } from '../../load/jobs/store.ts';
import { bindWindow, windowCall } from '../../load/jobs/window.ts';
import { mannerOf } from '../../load/load.ts';
import { exactValue } from '../../load/plan/landing.ts';
import type { DeferredCheck, Plan } from '../../load/plan/plan.ts';
import { LOAD_ID, SOURCE_FILE } from '../../load/plan/target.ts';
import type { Reading } from '../../load/reading.ts';
import type { WriteRequest } from '../../load/request.ts';
import { hasLineage, stageWrite, type Setting } from '../../load/stage.ts';
import { TRACE_COLUMNS } from '../../local/relation.ts';
import type { CreateJob, CreateTable, Write } from '../../sql/ast/index.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import { identifier, literal, sql, Sql } from '../../sql/text.ts';
import { STRING } from '../../sql/types.ts';
import { isPathTable, tableLabel, tableSql } from '../../warehouses/names.ts';
import { preparedRows } from '../duckdb/translate.ts';
import { refusal } from '../refusal.ts';
import { parquetOf } from '../reading/choose.ts';
import type { Taking } from '../reading/file-set.ts';
import { fileSetsOf, tablesOf, withReading, type Planning } from './sources.ts';
import { ROWS, type Action, type CreateStep, type Creation, type LoadStep } from './steps.ts';
import { idOf, shapeOf } from './tables.ts';
import { markedParameter, RUN_VARIABLES } from './variables.ts';

export const creationOf = ({ replace, ifNotExists }: { replace: boolean; ifNotExists: boolean }): Creation =>
  replace ? 'replace' : ifNotExists ? 'if-missing' : 'new';

function jobOf({ options }: CreateJob): Setting['job'] {
  const settings = { ...DEFAULT_SETTINGS, ...jobSettings(options, instantOf(Date.now())) };
  const bound = settings.start_from === BEGINNING ? settings.end_at !== null && 'END_AT' : 'START_FROM';
  if (bound) throw refusal(`the job option ${bound}`, "A script's jobs start from the beginning and never end.");
  return { addsColumns: settings.add_missing_columns };
}

function withWindow(request: WriteRequest): WriteRequest {
  const window = { start: RUN_VARIABLES.loadbook_start, end: RUN_VARIABLES.loadbook_time };
  const text = bindWindow(request.text, request.statement, window);
  return { ...request, text, statement: text.locating(parseStatement) as WriteRequest['statement'] };
}

/** A snapshot that replaces rows is simply read on every run. */
function takingOf(setting: Setting, { stream, delivery }: FileSource): Taking {
  const { request } = setting;
  const whole = delivery.force || replacingWords(request) || request.statement.kind === 'create-table';
  const changed = delivery.changedFiles ?? (mannerOf(setting) === 'append' ? 'hold' : 'load');
  if (changed === 'hold') return { logged: stream && !whole, changed: 'stop' };
  return { logged: stream && !whole, changed: changed === 'replace' && !hasLineage(setting) ? 'stop' : changed };
}

/** A write that replaces rows needs some, and `minRows` may ask for more. */
function rowGuards(setting: Setting): DeferredCheck[] {
  const { request } = setting;
  const { statement } = request;
  const replaces = replacingWords(request) ?? (statement.kind === 'create-table' && statement.replace);
  return request.sources.flatMap((source) => {
    const { minRows = replaces ? 1 : 0 } = source.delivery;
    if (minRows === 0) return [];
    return {
      query: sql`SELECT count(*) FROM ${identifier(source.relation)} HAVING count(*) < ${literal(minRows)}`,
      fault: `The files hold too few rows: the least is ${minRows}.`,
    };
  });
}

function deletionGuards({ sources, target }: WriteRequest, { operation, deletions }: Plan): DeferredCheck[] {
  const most = Math.min(100, ...sources.flatMap(({ delivery }) => delivery.maxDeletedPercent ?? []));
  if (most < 100 && operation === 'replace')
    throw refusal('maxDeletedPercent with REPLACE WHERE', 'A script does not count the rows that this replaces.');
  if (most === 100 || (operation !== 'overwrite' && !deletions)) return [];
  const held = sql`(SELECT count(*) AS n FROM ${tableSql(target)}) AS held`;
  const counted = sql`(SELECT count(*) AS n FROM ${deletions ? sql`(${deletions}) AS gone` : identifier(ROWS)}) AS counted`;
  const lost = deletions ? sql`counted.n` : sql`(held.n - counted.n)`;
  const query = sql`SELECT 1 FROM ${held}, ${counted} WHERE ${lost} * 100 > ${literal(most)} * held.n`;
  return [{ query, fault: `The write would remove more than ${most}% of the rows.` }];
}

/** Gives the target the columns that a first run would, so that the plan is the one of every later run. */
async function shapeTarget(setting: Setting, reading: Reading): Promise<Setting> {
  const { request, work } = setting;
  const { connection } = work;
  if (request.statement.kind === 'create-table') return setting;
  for (const part of reading.parts) part.known = part.scan.columns;
  const table = await connection.describeTable(request.target);
  const { draft, source, context } = await stageWrite({ ...setting, table }, reading, false);
  await source.release();
  if (hasLineage({ ...setting, table })) for (const name of [LOAD_ID, SOURCE_FILE]) draft.add(name, STRING);
  for (const change of draft.prepare) await connection.execute(change, context);
  return { ...setting, table: await connection.describeTable(request.target) };
}

/** Plans a write as a run does, and shapes its target. Its rows are not written, and its checks are left to the script. */
export async function planLoad(
  text: Sql,
  statement: Write | CreateTable | CreateJob,
  scope: Scope,
  planning: Planning,
): Promise<Action[]> {
  const { work, prepares, notes } = planning;
  const { connection } = work;
  const job = statement.kind === 'create-job' ? statement : undefined;
  const write = statement.kind === 'create-job' ? statement.write : statement;
  const written = writeRequest(text, write, scope, new Expander(scope, false, markedParameter));
  const { target, namespace } = written;
  if (isPathTable(target)) throw refusal('a write to a path', 'A script writes to named tables.');
  const windows = job && windowCall(written.statement) && (await windowTables(written, work)).map(({ name }) => name);
  if (windows) await stampRows(written, BEGINNING, work);
  const request = job ? withWindow(written) : written;

  return withReading(request.sources, work, async (reading) => {
    const setting = await shapeTarget({ request, table: undefined, job: job && jobOf(job), work }, reading);
    const { sides, outline, source, draft, context, query, landed } = await stageWrite(setting, reading, false);
    const checks = prepares ? [] : rowGuards(setting);
    const rows = { ...source, name: identifier(ROWS), rows: undefined };
    const plan = await outline.plan({
      source: rows,
      draft,
      ask: () => Promise.resolve([]),
      defer: (check) => checks.push(check),
      loadId: RUN_VARIABLES.loadbook_load_id,
      commitTime: RUN_VARIABLES.loadbook_time,
      lineage: hasLineage(setting),
      decisions: [],
      valueOf: (fill) => exactValue(fill, sides, rows, draft),
    });
    checks.push(...deletionGuards(request, plan));
    const read = await tablesOf(parseStatement(query.text), namespace, work);
    if (request.statement.kind === 'create-table') {
      const empty = { span: request.statement.query!.span, text: sql`SELECT * FROM ${source.name} LIMIT 0` };
      await connection.execute(request.text.edit([empty]), context);
    }
    await source.release();
    const shaped = (await shapeOf(target, work))!;
    planning.history.set(idOf(shaped), true);
    const create: CreateStep = { kind: 'create', table: shaped, creation: 'if-missing' };
    if (!plan.statement) return [create];

    const used = [plan.statement, ...checks.map((check) => check.query)].map((one) => one.text).join();
    const load: LoadStep = {
      kind: 'load',
      target: shaped.name,
      job: job ? jobName(scope.nameParts(job.name)) : '',
      namespace,
      tables: [shaped, ...read, ...(await tablesOf(request.statement, namespace, work))],
      files: prepares ? [] : await fileSetsOf(reading, context.relations!, planning, (one) => takingOf(setting, one)),
      query,
      selected: sides.source,
      columns: source.columns,
      landed,
      traces: outline.traces.filter((trace) => used.includes(TRACE_COLUMNS[trace].name)),
      windows,
      checks,
      write:
        write.kind === 'create-table'
          ? { ...create, creation: creationOf(write), location: write.location }
          : plan.statement,
    };
    if (prepares && read.length === 0)
      load.prepared = await parquetOf(preparedRows(load, context.relations!, prepares), work);
    else if (prepares && request.sources.length > 0) {
      const reason = `The rows are prepared here, and ${tableLabel(read[0]!.name)} is read there.`;
      throw refusal('a query that reads both files and tables', reason, 'Load the files into a table first.');
    }
    if (request.sources.some((one) => one.read.mode === 'DROPMALFORMED'))
      notes.push(`Bad rows for ${tableLabel(target)} are dropped, and the rejected rows are not kept.`);
    return write.kind === 'create-table' ? [load] : [create, load];
  });
}
