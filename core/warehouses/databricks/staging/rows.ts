/** Brings rows to a stage. There columns are numbered, since Delta and Parquet refuse many names that a query allows. */
import { join } from 'node:path';
import { unless } from '../../../errors/causes.ts';
import { LoadbookError } from '../../../errors/error.ts';
import type { Relation } from '../../../local/relation.ts';
import { makeScratchFolder, removeScratchFolder } from '../../../local/scratch.ts';
import { duckText } from '../../../local/spelling.ts';
import type { Value } from '../../../results/result.ts';
import { batchRows } from '../../../results/values.ts';
import { identifier, literal, sql, Sql, typeSql } from '../../../sql/text.ts';
import { arrayOf, mapOf, STRING, structOf, typeName, type Column, type DataType } from '../../../sql/types.ts';
import { selectFrom } from '../../duckdb/binder.ts';
import { explainNative } from '../../duckdb/errors.ts';
import type { Context } from '../../warehouse.ts';
import type { Session } from '../driver/session.ts';
import type { LocalFiles } from '../local-files.ts';
import { ANY_NAMES, type Stage } from './stages.ts';
import { insertBatches } from './values.ts';

/** Small enough that a failed upload is cheap to repeat. */
const PART_BYTES = 64 << 20;

export interface Tools {
  session: Session;
  local: LocalFiles;
  maxBatchSize: number;
}

/** Rows in the warehouse, as the columns c0, c1 and so on. */
export interface Staged {
  from: Sql;
  rows: number;
}

export const fieldAt = (index: number): string => `c${index}`;

/** Nothing stores a column of bare NULLs. */
function storedType(type: DataType): DataType {
  if (type.kind === 'array') return arrayOf(storedType(type.element));
  if (type.kind === 'map') return mapOf(storedType(type.key), storedType(type.value));
  if (type.kind === 'struct') return structOf(type.fields.map(({ name, type }) => ({ name, type: storedType(type) })));
  return type.kind === 'void' || type.kind === 'string' ? STRING : type;
}

const storedColumns = (types: readonly DataType[]): Column[] =>
  types.map((type, index) => ({ name: fieldAt(index), type: storedType(type) }));

/** Struct fields keep their names. */
const tableOptions = (types: readonly DataType[]): Sql =>
  types.some((type) => typeName(type).includes('`')) ? ANY_NAMES : sql`USING DELTA`;

export const noRows = (types: readonly DataType[]): Sql =>
  sql`(SELECT ${types.map((type, index) => sql`${type.kind === 'void' ? sql`NULL` : sql`CAST(NULL AS ${typeSql(type)})`} AS ${identifier(fieldAt(index))}`)} WHERE FALSE)`;

async function count(session: Session, from: Sql, { signal }: Context): Promise<number> {
  return Number((await session.rows(sql`SELECT count(*) AS n FROM ${from}`, { signal }))[0]!.n);
}

/** Runs a query in the warehouse, once. `values` are its columns, and `rest` follows them. */
export async function stageQuery(
  stage: Stage,
  values: readonly Sql[],
  types: readonly DataType[],
  rest: Sql,
  session: Session,
  context: Context,
): Promise<Staged> {
  const items = storedColumns(types).map(({ name, type }, index) => {
    const value =
      type.kind === 'interval' || type.kind === 'variant'
        ? values[index]!
        : sql`CAST(${values[index]!} AS ${typeSql(type)})`;
    return sql`${value} AS ${identifier(name)}`;
  });
  await stage.create('TABLE', sql`${tableOptions(types)} AS SELECT ${items} ${rest}`, context);
  return { from: stage.name, rows: await count(session, stage.name, context) };
}

async function inBatches(
  stage: Stage,
  relation: Relation,
  { local, maxBatchSize }: Tools,
  context: Context,
): Promise<Staged> {
  const types = relation.columns.map(({ type }) => type);
  const columns = storedColumns(types);
  const definitions = columns.map(({ name, type }) => sql`${identifier(name)} ${typeSql(type)}`);
  await stage.create('TABLE', sql`(${definitions}) ${tableOptions(types)}`, { signal: context.signal });
  const result = await local.stream(relation, { signal: context.signal });
  async function* groups(): AsyncGenerator<Value[][]> {
    for await (const batch of result.batches) yield batchRows(batch, result.columns);
  }
  let total = 0;
  for await (const { statement, rows } of insertBatches(stage.name, columns, groups(), maxBatchSize)) {
    context.onUpload?.();
    await stage.write(statement, { signal: context.signal });
    total += rows;
  }
  return { from: stage.name, rows: total };
}

/** DuckDB's one timestamp type has no zone, and its variant is JSON text. */
function parquetRows(path: string, columns: readonly Column[]): Sql {
  const items = columns.map(({ name, type }) => {
    const field = identifier(name);
    return sql`${type.kind === 'variant' ? sql`parse_json(${field})` : sql`CAST(${field} AS ${typeSql(type)})`} AS ${field}`;
  });
  const options = Sql.raw(
    "format => 'parquet', datetimeRebaseMode => 'CORRECTED', ignoreMissingFiles => 'false', schemaEvolutionMode => 'none'",
  );
  return sql`SELECT ${items} FROM read_files(${literal(path)}, ${options})`;
}

async function asParquet(
  stage: Stage,
  relation: Relation,
  { session, local }: Tools,
  context: Context,
): Promise<Staged> {
  const columns = storedColumns(relation.columns.map(({ type }) => type));
  const stored = {
    sql: relation.sql,
    columns: relation.columns.map((column, index) => ({ ...column, ...columns[index]! })),
  };
  const scratch = makeScratchFolder();
  try {
    const copy = `COPY (${selectFrom(stored)}) TO ${duckText(join(scratch, 'parts'))} (FORMAT parquet, COMPRESSION zstd, FILE_SIZE_BYTES ${PART_BYTES}, RETURN_FILES)`;
    const [written] = await local.engine
      .all(copy, context)
      .catch((error: unknown) => Promise.reject(explainNative(error)));
    const rows = Number(written!.Count);
    const parts = rows > 0 ? await stage.upload(written!.Files as string[], 'parquet', context) : [];
    const query =
      rows > 0
        ? parquetRows(parts.length > 1 ? stage.folder! : parts[0]!, columns)
        : noRows(columns.map(({ type }) => type));
    const arrive = async (): Promise<number> => {
      await stage.create('VIEW', sql`AS ${query}`, { signal: context.signal });
      // Making the view has read the end of a lone part, which proves that it is there and whole.
      return parts.length > 1 ? count(session, stage.name, context) : rows;
    };
    const arrived = (await arrive().catch(unless('path-not-found'))) ?? 0;
    if (arrived === rows) return { from: stage.name, rows };
    throw new LoadbookError({
      cause: 'warehouse-unavailable',
      summary: `${rows} rows were uploaded, and the warehouse finds ${arrived}.`,
      reason: `Files in ${stage.folder} were lost or removed. Nothing was written.`,
      resolution: 'Run again, and check that nothing else cleans that folder.',
    });
  } finally {
    removeScratchFolder(scratch);
  }
}

/** Rows that DuckDB reads: as Parquet in the volume, or in batches into a table where there is none. */
export const stageLocalRows = (stage: Stage, relation: Relation, tools: Tools, context: Context): Promise<Staged> =>
  (stage.folder ? asParquet : inBatches)(stage, relation, tools, context);
