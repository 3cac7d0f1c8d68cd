import { findByName, foldName } from '../sql/names.ts';
import { identifier, sql, type Sql } from '../sql/text.ts';
import type { Column, DataType } from '../sql/types.ts';
import type { Context, LandedSource, TableInfo } from '../warehouses/warehouse.ts';
import { outlineMerge, outlineUpsert } from './merge/outline.ts';
import { aliasesOf } from './merge/references.ts';
import { guardGuesses, type Guesses } from './plan/guesses.ts';
import { outlineCreate, outlineInsert } from './plan/insert.ts';
import { planLanding, type Landing } from './plan/landing.ts';
import { checkRenamed } from './plan/missing-columns.ts';
import { checkOrdering } from './plan/ordering.ts';
import { duplicateColumn, openColumns, type Fill, type Sides } from './plan/pairing.ts';
import type { Outline } from './plan/plan.ts';
import { sourceQuery, withDistinctNames } from './plan/source-query.ts';
import { TargetDraft } from './plan/target.ts';
import type { Reading } from './reading.ts';
import type { WriteRequest } from './request.ts';
import { controlOf, type Work } from './work.ts';

/** A write, the table as it stands, and what its job adds. */
export interface Setting {
  request: WriteRequest;
  table: TableInfo | undefined;
  job?: { addsColumns: boolean };
  guesses?: Guesses;
  work: Work;
}

export interface Staged {
  /** The query of the rows, and its columns that were converted straight from files, by position. */
  query: Sql;
  landed: number[];
  sides: Sides;
  outline: Outline;
  source: LandedSource;
  draft: TargetDraft;
  /** The columns that the table gains, whose types no one chose. */
  guessed: Column[];
  context: Context;
}

/** A job's INSERT into a table with a primary key replaces the rows of each key. */
export const upserts = ({ request: { statement, copy }, table, job }: Setting): boolean =>
  job !== undefined &&
  !copy &&
  statement.kind === 'insert' &&
  !statement.overwrite &&
  !statement.replaceWhere &&
  Boolean(table?.primaryKey.length);

export const wantsLineage = ({ sources }: WriteRequest): boolean => sources.some(({ delivery }) => delivery.lineage);

export const hasLineage = (setting: Setting): boolean =>
  wantsLineage(setting.request) && setting.request.statement.kind === 'insert' && !upserts(setting);

const evolves = ({ statement, sources }: WriteRequest): boolean =>
  statement.kind === 'create-table' || statement.evolve || sources.some(({ delivery }) => delivery.mergeSchema);

function growthHint({ request, job }: Setting): string {
  if (job) return 'Set ADD_MISSING_COLUMNS = TRUE to add it';
  if (request.copy) return "Add COPY_OPTIONS ('mergeSchema' = 'true') to add it";
  const words = request.statement.kind === 'merge' ? 'MERGE WITH SCHEMA EVOLUTION' : 'INSERT WITH SCHEMA EVOLUTION';
  return `Write ${words}${request.sources.length > 0 ? ', or mergeSchema => true in read_files,' : ''} to add it`;
}

/** Pairs the write's columns, and reads no rows. */
export async function pair(
  setting: Setting,
  reading: Reading,
): Promise<{ query: Sql; sides: Sides; outline: Outline; landing: Landing }> {
  const { request, table, job, work, guesses } = setting;
  checkRenamed(request, reading.parts);
  const { statement, namespace } = request;
  let query = sourceQuery(request, table);
  let columns = await work.connection.describeQuery(query, {
    namespace,
    relations: await reading.relations(),
    signal: work.signal,
  });
  const names = new Set<string>();
  const twice = columns.find(({ name }) => names.size === names.add(foldName(name)).size);
  if (twice) {
    const positional =
      statement.kind === 'insert' &&
      ['position', 'list'].includes(statement.pairing.by) &&
      openColumns(table).length > 0;
    if (!positional) throw duplicateColumn(twice.name);
    ({ query, columns } = withDistinctNames(query, columns));
  }
  const sides: Sides = {
    request,
    table,
    source: columns,
    alias: statement.kind === 'merge' ? aliasesOf(statement).source : 'source',
    grows: evolves(request) || (job?.addsColumns ?? false) || openColumns(table).length === 0,
    growthHint: growthHint(setting),
    isKnown: ({ relation, column }) =>
      reading.parts.some(
        ({ source, known = [] }) => source.relation === relation && (!source.stream || findByName(known, column)),
      ),
    notes: [],
  };
  let outline: Outline;
  if (statement.kind === 'insert')
    outline = upserts(setting) ? outlineUpsert(sides, statement) : outlineInsert(sides, statement, hasLineage(setting));
  else outline = statement.kind === 'merge' ? outlineMerge(sides, statement) : outlineCreate(sides, statement);
  const inferred = guesses && request.sources.length > 0 ? await guesses.columns() : [];
  return { query, sides, outline, landing: planLanding(sides, outline, evolves(request), inferred) };
}

/** Pairs the write's columns, lands its rows in the target's types, and drafts the target. The caller releases `source`. */
export async function stageWrite(setting: Setting, reading: Reading, reread: boolean): Promise<Staged> {
  const { request, table, work } = setting;
  let paired = await pair(setting, reading);
  // A wrong guess would abort a dry run's one transaction, or waste an upload, so there every row is seen first.
  for (let before; (work.dryRun || !work.warehouse.capabilities.transactions) && reading.parts.length > 0;) {
    const asked = JSON.stringify([...paired.landing.requests.values()].map(({ wanted }) => [...wanted]));
    if (asked === before) break;
    before = asked;
    await reading.settle(paired.landing.requests);
    paired = await pair(setting, reading);
  }
  const { query, sides, outline, landing } = paired;
  const context = {
    namespace: request.namespace,
    relations: await reading.relations(landing.requests),
    ...controlOf(work, 'reading'),
  };
  checkOrdering(request, reading.parts);
  const landed = [...new Set(landing.landed.map(({ from }) => from))];
  const source = await work.connection.land(query, context, {
    landed,
    traces: outline.traces,
    reread: reread || outline.rereads,
  });
  const draft = new TargetDraft(request.target, table);
  if (evolves(request)) for (const { from, column } of landing.landed) draft.widen(column, source.columns[from]!.type);
  const { statement } = request;
  const knownType = ({ from }: Fill): DataType | undefined => source.columns[from ?? -1]?.type;
  const typesOf = async (fills: readonly Fill[]): Promise<DataType[]> => {
    if (fills.every(knownType)) return fills.map((fill) => knownType(fill)!);
    const target =
      statement.kind === 'merge' && draft.columns.length > 0
        ? sql`, ${draft.rows} AS ${identifier(aliasesOf(statement).target)}`
        : sql``;
    const values = sql`SELECT ${fills.map(({ value }) => value)} FROM ${source.name} AS ${identifier(sides.alias)}${target}`;
    return (await work.connection.describeQuery(values, context)).map(({ type }) => type);
  };
  const { guesses } = setting;
  const isFilePart = ({ from, exactType }: Fill): boolean => Boolean(sides.source[from ?? -1]?.nested ?? exactType);
  if (guesses)
    await guardGuesses(outline.fills, { guesses, draft, evolves: evolves(request), knownType, isFilePart, typesOf });
  const added: Column[] = [];
  for (const fill of outline.fills) {
    if (fill.fields || draft.find(fill.column)) continue;
    const [type] = await typesOf([fill]);
    draft.add(fill.column, type!);
    added.push({ name: fill.column, type: type! });
  }
  // CREATE TABLE AS over tables means just what it does on Databricks.
  const guessed = statement.kind === 'create-table' && request.sources.length === 0 ? [] : added;
  return { query, landed, sides, outline, source, draft, guessed, context };
}
