import { TRACE_COLUMNS, type Relation, type RelationColumn, type Trace } from '../local/relation.ts';
import { duckText, duckType } from '../local/spelling.ts';
import { findByName } from '../sql/names.ts';
import { BIGINT, STRING, structOf, TIMESTAMP, type DataType } from '../sql/types.ts';
import type { ScanColumn } from './columns.ts';
import type { BadRowMode } from './options.ts';
import { perFile } from './per-file.ts';
import { MISS, ROW, type Part } from './reader.ts';
import { bindAll, converted, type Bound, type ColumnSlots, type Slot } from './slots.ts';
import type { SourceFile } from './source.ts';

/** All that decides what a relation reads. */
export interface ScanPlan {
  files: readonly SourceFile[];
  parts: readonly Part[];
  columns: readonly ColumnSlots[];
  /** Those of all the columns, each once. */
  slots: readonly Slot[];
  /** Fields that `schema` leaves out. */
  extra: readonly ScanColumn[];
  rescued: string | undefined;
  /** What becomes of a value that misfits a declared type, and of a malformed record. */
  onMisfit: BadRowMode;
  onMalformed: BadRowMode;
}

/** A column of the relation, and its SQL in one part. */
interface Output {
  field: string;
  type: DataType;
  sql(part: Part, bounds: ReadonlyMap<Slot, Bound>): string | undefined;
}

const METADATA = structOf([
  { name: 'file_path', type: STRING },
  { name: 'file_name', type: STRING },
  { name: 'file_size', type: BIGINT },
  { name: 'file_modification_time', type: TIMESTAMP },
]);
const LINES_A_FILE = 2 ** 36;

const pathOf = ({ files }: Part): string =>
  perFile(
    files.map(({ path }) => path),
    'VARCHAR',
  );

function metadataOf(part: Part): string {
  const names = perFile(
    part.files.map(({ path }) => path.slice(path.lastIndexOf('/') + 1)),
    'VARCHAR',
  );
  const sizes = perFile(
    part.files.map(({ size }) => size),
    'BIGINT',
  );
  const times = perFile(
    part.files.map(({ modifiedMs }) => Math.floor(modifiedMs)),
    'BIGINT',
  );
  return `struct_pack(file_path := ${pathOf(part)}, file_name := ${names}, file_size := ${sizes}, file_modification_time := epoch_ms(${times}))`;
}

function traceOutputs({ files }: ScanPlan, traces: readonly Trace[]): [Trace, Output][] {
  const output = (trace: Trace, sql: Output['sql']): [Trace, Output][] =>
    traces.includes(trace) ? [[trace, { field: TRACE_COLUMNS[trace].name, type: TRACE_COLUMNS[trace].type, sql }]] : [];
  const ordered = files.toSorted((a, b) => a.modifiedMs - b.modifiedMs || (a.path < b.path ? -1 : 1));
  const ranks = new Map(ordered.map(({ path }, rank) => [path, rank]));
  const position = (part: Part): string =>
    `${perFile(
      part.files.map(({ path }) => ranks.get(path)!),
      'BIGINT',
    )} * ${LINES_A_FILE} + ${ROW.line}`;
  return [...output('file', pathOf), ...output('position', position)];
}

/** A JSON object of the text that did not fit, by column. */
function rescuedOf({ extra }: ScanPlan, part: Part, bounds: readonly Bound[]): string {
  const entry = (name: string, when: string, text: string): string =>
    `CASE WHEN ${when} THEN ${duckText(`${JSON.stringify(name)}:`)} || CAST(to_json(${text}) AS VARCHAR) END`;
  const misfits = bounds.filter(({ slot, conversion }) => (slot.isTwin ?? slot.column.declared) && !conversion.total);
  const entries = [
    ...misfits.map(({ slot, misfit, decoder, raw }) => entry(slot.column.name, misfit, decoder.text(raw))),
    ...extra.flatMap(({ name, fields }) => {
      const field = fields.get(part);
      return field ? [entry(name, `${field.sql} IS NOT NULL`, field.decoder.text(field.sql))] : [];
    }),
    ...(part.faulty
      ? [entry('_corrupt_record', `${ROW.fault} IS NOT NULL`, `coalesce(${ROW.raw}, ${ROW.fault})`)]
      : []),
  ];
  return `nullif('{' || concat_ws(',', ${['NULL', ...entries].join(', ')}) || '}', '{}')`;
}

async function partQuery(plan: ScanPlan, part: Part, outputs: readonly Output[], located: boolean): Promise<string> {
  let rows = await part.rows(located || part.faulty === true);
  if (part.faulty && plan.onMalformed !== 'PERMISSIVE') {
    const otherwise = plan.onMalformed === 'FAILFAST' ? `error('${MISS}')` : 'false';
    rows = `(SELECT * FROM ${rows} WHERE CASE WHEN ${ROW.fault} IS NULL THEN true ELSE ${otherwise} END)`;
  }
  const bounds = bindAll(plan.slots, part);
  const from = converted(rows, part, bounds, (slot) => !slot.declared || plan.onMisfit === 'FAILFAST');
  const dropped = bounds.filter(
    ({ slot, conversion }) => plan.onMisfit === 'DROPMALFORMED' && slot.declared && !conversion.total,
  );
  const bySlot = new Map(bounds.map((bound) => [bound.slot, bound]));
  const selected = outputs.map((output) => selection(output, output.sql(part, bySlot)));
  return `SELECT ${selected.join(', ')} FROM ${from}${dropped.length > 0 ? ` WHERE NOT ${anyMisfit(dropped)}` : ''}`;
}

/** One CASE, because DuckDB would push the terms of an OR into the conversions and compute those twice. */
export const anyMisfit = (bounds: readonly Bound[]): string =>
  `CASE ${bounds.map(({ misfit }) => `WHEN ${misfit} THEN true`).join(' ')} ELSE false END`;

const selection = ({ field, type }: Output, sql: string | undefined): string =>
  `${sql ?? `CAST(NULL AS ${duckType(type)})`} AS ${field}`;

/** As a balanced tree, since a long chain passes DuckDB's limit on depth. */
function unionOf(queries: readonly string[]): string {
  const half = queries.length >> 1;
  return half === 0 ? queries[0]! : `(${unionOf(queries.slice(0, half))}) UNION ALL (${unionOf(queries.slice(half))})`;
}

export async function relationOf(plan: ScanPlan, traces: readonly Trace[]): Promise<Relation> {
  const outputs = plan.slots.map((slot): Output => ({
    field: slot.field,
    type: slot.type,
    sql: (_, bounds) => (bounds.has(slot) ? slot.field : undefined),
  }));
  const columns = plan.columns.map(({ own, twin }): RelationColumn => ({
    name: own.column.name,
    type: own.type,
    field: own.field,
    ...(twin && { landed: { field: twin.field, type: twin.type } }),
  }));
  if (plan.rescued) {
    const field = '__rescued';
    outputs.push({ field, type: STRING, sql: (part, bounds) => rescuedOf(plan, part, [...bounds.values()]) });
    columns.push({ name: plan.rescued, type: STRING, field, landed: { field, type: STRING } });
  }
  if (!findByName(columns, '_metadata')) {
    outputs.push({ field: '__metadata', type: METADATA, sql: metadataOf });
    columns.push({ name: '_metadata', type: METADATA, field: '__metadata', hidden: true });
  }
  const traced = traceOutputs(plan, traces);
  outputs.push(...traced.map(([, output]) => output));

  const queries: string[] = [];
  for (const part of plan.parts) queries.push(await partQuery(plan, part, outputs, traces.includes('position')));
  const nothing = `SELECT ${outputs.map((output) => selection(output, undefined)).join(', ')} WHERE false`;
  return {
    sql: `(${queries.length > 0 ? unionOf(queries) : nothing})`,
    columns,
    fromFiles: true,
    traces: Object.fromEntries(traced.map(([trace, { field }]) => [trace, field])),
  };
}
