import { LoadbookError } from '../../errors/error.ts';
import { COMMIT_TIME, TRACE_COLUMNS } from '../../local/relation.ts';
import type { CreateTable, Insert } from '../../sql/ast/index.ts';
import { findByName } from '../../sql/names.ts';
import { identifier, literal, sql, Sql, typeSql } from '../../sql/text.ts';
import { STRING } from '../../sql/types.ts';
import { tableSql } from '../../warehouses/names.ts';
import { NO_CHANGES } from '../commit/committer.ts';
import { askCount } from '../work.ts';
import { byName, checked, insertFills, type Fill, type Sides } from './pairing.ts';
import { SAMPLE_ROWS, type Outline, type Plan, type Stage } from './plan.ts';
import { replacedRows } from './replace-where.ts';
import { defaultOf, LOAD_ID, SOURCE_FILE } from './target.ts';

export function outlineInsert(sides: Sides, insert: Insert, lineage: boolean): Outline {
  const fills = insertFills(sides, insert);
  return {
    fills,
    routes: [{ fills }],
    traces: lineage ? ['file'] : [],
    rereads: insert.replaceWhere !== undefined,
    plan: async (stage) => {
      const replaced = insert.replaceWhere
        ? await replacedRows(sides.request.text, insert.replaceWhere, stage)
        : await correctedRows(stage);
      return planInsert(sides, stage, fills, replaced ?? (insert.overwrite ? 'all' : undefined));
    },
  };
}

/** CREATE TABLE AS: the user's statement over the landed rows. */
export function outlineCreate(sides: Sides, create: CreateTable): Outline {
  const fills = checked(sides, byName(sides));
  return {
    fills,
    routes: [{ fills }],
    traces: [],
    rereads: false,
    plan: async (stage) => {
      const statement = sides.request.text.edit([
        { span: create.query!.span, text: sql`SELECT * FROM ${stage.source.name}` },
      ]);
      return { ...planInsert(sides, stage, fills, undefined), operation: 'create', statement };
    },
  };
}

function planInsert(sides: Sides, stage: Stage, fills: readonly Fill[], replaced: Sql | 'all' | undefined): Plan {
  const { draft, source, ask } = stage;
  const values = fills.map((fill) => ({ name: fill.column, value: stage.valueOf(fill) }));
  if (stage.lineage) {
    draft.add(LOAD_ID, STRING);
    draft.add(SOURCE_FILE, STRING);
    values.unshift(
      { name: LOAD_ID, value: literal(stage.loadId) },
      { name: SOURCE_FILE, value: identifier(sides.alias, TRACE_COLUMNS.file.name) },
    );
  }
  if (draft.find(COMMIT_TIME)) values.push({ name: COMMIT_TIME, value: sql`TIMESTAMP ${literal(stage.commitTime)}` });

  // REPLACE WHERE takes no column list, so it names a value for every column.
  const columns = draft.columns.filter(({ name }) => replaced instanceof Sql || findByName(values, name));
  const valueOf = (name: string): Sql => findByName(values, name)?.value ?? defaultOf(draft.find(name));
  const from = sql`FROM ${source.name} AS ${identifier(sides.alias)}`;
  const rows = sql`SELECT ${columns.map(({ name }) => valueOf(name))}\n${from}`;
  const list = sql`(${columns.map(({ name }) => identifier(name))})`;
  const table = tableSql(draft.name);
  const gone =
    replaced &&
    sql`FROM ${draft.rows} AS ${identifier(draft.name.table)} ${replaced === 'all' ? sql`` : sql`WHERE ${replaced}`}`;
  const limit = sql`LIMIT ${literal(SAMPLE_ROWS)}`;
  return {
    operation: replaced === undefined ? 'append' : replaced === 'all' ? 'overwrite' : 'replace',
    statement:
      replaced instanceof Sql
        ? sql`INSERT INTO ${table} ${draft.find(COMMIT_TIME) ? list : sql``} REPLACE WHERE ${replaced}\n${rows}`
        : sql`INSERT ${replaced ? sql`OVERWRITE` : sql`INTO`} ${table} ${list}\n${rows}`,
    forecast: async () => ({
      ...NO_CHANGES,
      inserted: source.rows!,
      deleted: gone ? await askCount(ask, sql`SELECT count(*) ${gone}`) : 0,
    }),
    sample: async () => ({
      columns: draft.shown.map(({ name }) => name),
      inserted: await ask(
        sql`SELECT ${draft.shown.map(({ name, type }) => sql`CAST(${valueOf(name)} AS ${typeSql(type)})`)} ${from} ${limit}`,
      ),
      updated: [],
      deleted: gone ? await ask(sql`SELECT ${draft.shown.map(({ name }) => identifier(name))} ${gone} ${limit}`) : [],
    }),
  };
}

/** Under `changedFiles = replace`: the rows that corrected files gave before, and, as REPLACE WHERE demands, those of this load. */
async function correctedRows({ decisions, draft, loadId, ask }: Stage): Promise<Sql | undefined> {
  const earlier = decisions.flatMap(({ replaces = [] }) => replaces);
  if (earlier.length === 0) return undefined;
  const [load, file] = [identifier(LOAD_ID), identifier(SOURCE_FILE)];
  const loads = [...new Set(earlier.map(({ load_id }) => load_id))];
  const traceable = draft.find(LOAD_ID) && draft.find(SOURCE_FILE);
  if (
    !traceable ||
    (await askCount(
      ask,
      sql`SELECT count(*) FROM ${draft.rows} WHERE ${load} IN (${loads.map(literal)}) AND ${file} IS NULL`,
    )) > 0
  ) {
    throw new LoadbookError({
      cause: 'unsupported',
      summary: `The rows that ${earlier[0]!.path} gave before cannot be told from the others.`,
      reason: `They have no ${SOURCE_FILE}: the query grouped rows from several files, or the column was dropped.`,
      resolution: 'Take the earlier load back with loadbook log undo, and run again.',
    });
  }
  const pathsOf = (id: string): Sql[] =>
    earlier.filter(({ load_id }) => load_id === id).map(({ path }) => literal(path));
  return Sql.join(
    [
      sql`${load} = ${literal(loadId)}`,
      ...loads.map((id) => sql`(${load} = ${literal(id)} AND ${file} IN (${pathsOf(id)}))`),
    ],
    ' OR ',
  );
}
