/** Databricks answers a query in Arrow. Spark's Thrift server cannot, so its exact text is turned into Arrow here. */
import * as arrow from 'apache-arrow';
import { columnData } from '../../../core/results/build.ts';
import { arrowType, batchOf } from '../../../core/results/layout.ts';
import type { Value } from '../../../core/results/result.ts';
import { quoteName } from '../../../core/sql/names.ts';
import { parseType } from '../../../core/sql/parser/index.ts';
import { isNested, STRING, type Column, type DataType } from '../../../core/sql/types.ts';
import { thriftColumn, thriftRows } from '../../../core/warehouses/databricks/driver/columns.ts';
import { types, type SparkAnswer } from './spark-session.ts';

const BATCH_ROWS = 1000;
const END_OF_STREAM = 8;
/** The log's timestamps all have a zone. */
const READS_LOG = /`loadbook_\w{8}`\.`(?!stage_)/;

export interface ArrowAnswer extends SparkAnswer {
  arrow: { schema: Buffer; batches: { batch: Buffer; rowCount: number }[] };
}

/** Spark's text for a nested value is ambiguous, and its JSON rounds. JSON of text leaves is neither. */
function withTextLeaves(type: DataType): string {
  if (type.kind === 'array') return `array<${withTextLeaves(type.element)}>`;
  if (type.kind === 'map') return `map<string,${withTextLeaves(type.value)}>`;
  if (type.kind === 'struct')
    return `struct<${type.fields.map((field) => `${quoteName(field.name)}:${withTextLeaves(field.type)}`).join(',')}>`;
  return type.kind === 'boolean' || type.kind === 'binary' ? type.kind : 'string';
}

function fromJson(value: Value, type: DataType): Value {
  if (value === null) return null;
  const fields = value as Record<string, Value>;
  if (type.kind === 'array') return (value as Value[]).map((item) => fromJson(item, type.element));
  if (type.kind === 'map')
    return Object.fromEntries(Object.entries(fields).map(([key, item]) => [key, fromJson(item, type.value)]));
  if (type.kind === 'struct')
    return Object.fromEntries(type.fields.map(({ name, type }) => [name, fromJson(fields[name] ?? null, type)]));
  return type.kind === 'binary' ? Buffer.from(value as string, 'base64').toString('hex') : value;
}

function asJson(query: string, columns: Column[]): string {
  const items = columns.map(({ type }, index) =>
    type.kind === 'variant'
      ? `to_json(c${index})`
      : isNested(type)
        ? `to_json(CAST(c${index} AS ${withTextLeaves(type)}))`
        : `c${index}`,
  );
  return `SELECT ${items.join(', ')} FROM (${query}\n) t(${columns.map((_, index) => `c${index}`).join(', ')})`;
}

/** The stream's messages apart: the schema alone, and each batch without it. Intervals go as text, as Databricks sends them. */
function encode(columns: Column[], rows: Value[][]): ArrowAnswer['arrow'] {
  const sent = columns.map(({ type }) => (type.kind === 'interval' ? STRING : type));
  const schema = new arrow.Schema(
    sent.map(
      (type, index) =>
        new arrow.Field(
          `f${index}`,
          arrowType(type),
          true,
          new Map([['Spark:DataType:SqlName', type.kind.toUpperCase()]]),
        ),
    ),
  );
  const stream = (batches: arrow.RecordBatch[]) => {
    const writer = new arrow.RecordBatchStreamWriter().reset(undefined, schema);
    batches.forEach((batch) => writer.write(batch));
    return Buffer.from(writer.finish().toUint8Array(true).slice(0, -END_OF_STREAM));
  };
  const head = stream([]);
  const batches = [];
  for (let start = 0; start < rows.length; start += BATCH_ROWS) {
    const part = rows.slice(start, start + BATCH_ROWS);
    const batch = batchOf(
      schema,
      part.length,
      sent.map((type, index) =>
        columnData(
          part.map((row) => row[index]!),
          type,
        ),
      ),
    );
    batches.push({ batch: stream([batch]).subarray(head.length), rowCount: part.length });
  }
  return { schema: head, batches };
}

type Run = (statement: string) => Promise<SparkAnswer>;

/** Thrift's own types say too little of nested values and timestamps, and a variant fails its query. Only then is Spark asked twice. */
async function typedAnswer(query: string, run: Run): Promise<{ answer: SparkAnswer; columns: Column[] }> {
  const plain = await run(query).catch((error: Error) =>
    /variant/i.test(error.message.split('\n')[0]!) ? undefined : Promise.reject(error),
  );
  const isTold = ({ typeDesc }: SparkAnswer['schema'][number]): boolean => {
    const name = types.TTypeId[typeDesc.types[0]!.primitiveEntry!.type];
    return name === 'TIMESTAMP_TYPE' ? READS_LOG.test(query) : !/ARRAY|MAP|STRUCT|INTERVAL/.test(name);
  };
  if (plain?.schema.every(isTold)) return { answer: plain, columns: plain.schema.map(thriftColumn) };
  // If it cannot be described, the query itself gives the error, at the right position.
  const described = await run(`DESCRIBE QUERY ${query}`).catch(
    async (error) => (await run(query), Promise.reject(error)),
  );
  const [names, typeNames] = described.columns.map((column) => column.stringVal!.values);
  const columns = names!.map((name, index) => ({ name, type: parseType(typeNames![index]!) }));
  const needsJson = columns.some(({ type }) => isNested(type) || type.kind === 'variant');
  return { answer: plain && !needsJson ? plain : await run(needsJson ? asJson(query, columns) : query), columns };
}

export async function queryAsArrow(query: string, run: Run): Promise<ArrowAnswer> {
  const { answer, columns } = await typedAnswer(query, run);
  const asSent = answer.schema
    .map(thriftColumn)
    .map((column) => (column.type.kind === 'interval' ? { ...column, type: STRING } : column));
  const rows = thriftRows(answer.columns, asSent).map((row) =>
    row.map((value, index) =>
      value !== null && isNested(columns[index]!.type)
        ? fromJson(JSON.parse(value as string), columns[index]!.type)
        : value,
    ),
  );
  const schema = answer.schema.map(
    (column, index) => new types.TColumnDesc(Object.assign(column, { columnName: columns[index]!.name })),
  );
  return { schema, columns: [], arrow: encode(columns, rows) };
}
