import { INEXACT_VALUE } from '../../errors/own-classes.ts';
import type { Trace } from '../../local/relation.ts';
import type { ScanRequest, Wanted } from '../../sources/source.ts';
import { findByName } from '../../sql/names.ts';
import { literal, sql, typeSql, type Sql } from '../../sql/text.ts';
import { isNumeric, isTimestamp, typeName, type Column } from '../../sql/types.ts';
import { findAll, type AnyNode } from '../../sql/walk.ts';
import type { LandedSource } from '../../warehouses/warehouse.ts';
import type { Requests } from '../reading.ts';
import { comparable } from '../merge/steps.ts';
import type { Fill, Sides } from './pairing.ts';
import type { Outline } from './plan.ts';
import { sameStorage, typeAt, type TargetDraft } from './target.ts';
import { wholeValue } from './whole-value.ts';

export interface Landing {
  requests: Requests;
  /** The source's columns that are converted straight from the files' text, by position, and the target's columns that set their types. */
  landed: { from: number; column: string }[];
}

/** Only then is it known beforehand that each row of the files needs a value for a NOT NULL column. */
const writesEveryRow = (statement: AnyNode): boolean =>
  statement.kind === 'insert' &&
  findAll(statement, 'join').length + findAll(statement, 'set-operation').length === 0 &&
  findAll(statement, 'query').every(({ limit, offset }) => !limit && !offset) &&
  findAll(statement, 'select').every(({ where, having, qualify }) => !where && !having && !qualify);

/** Asks the readers for the target's type in every file column that reaches the target unchanged. */
export function planLanding(
  sides: Sides,
  { fills, traces }: Outline,
  widen: boolean,
  inferred: readonly Column[],
): Landing {
  const { sources, statement } = sides.request;
  const wanted = new Map(sources.map(({ relation }) => [relation, new Map<string, Wanted>()]));
  const pairs = fills.flatMap(({ column, fields, from }) => {
    const type = fields ? undefined : findByName(sides.table?.columns ?? [], column)?.type;
    const source = sides.source[from ?? -1];
    return type && source?.origins.length ? [{ from: from!, target: column, source, type }] : [];
  });
  // A file column has one twin. Where it fills two columns, text comes first, since a spelling cannot be had back from a number.
  const respelt = ({ source, type }: (typeof pairs)[number]): number =>
    Number(type.kind === 'string') * (source.type.kind === 'string' ? -1 : 1);
  const writesAll = writesEveryRow(statement);
  const landed: Landing['landed'] = [];
  for (const { from, target, source, type } of pairs.toSorted((a, b) => respelt(b) - respelt(a))) {
    const taken = source.origins.map(({ relation, column }) => wanted.get(relation)?.get(column)?.type);
    if (taken.some((other) => other && !sameStorage(other, type))) continue;
    const required = writesAll && findByName(sides.table!.columns, target)!.nullable === false;
    const want = { type, widen, required, inferred: findByName(inferred, target) !== undefined };
    for (const { relation, column } of source.origins) wanted.get(relation)?.set(column, want);
    landed.push({ from, column: target });
  }
  // Rows are traced to the streams, not to the lookup files joined to them, and the places of two readings cannot be compared.
  const traced = sources.some(({ stream }) => stream) ? sources.filter(({ stream }) => stream) : sources;
  const tracesOf = (trace: Trace): boolean => trace === 'file' || (trace === 'position' && traced.length === 1);
  const filters = findAll(statement, 'select').some(({ where }) => where);
  const requests = sources.map((source): [string, ScanRequest] => [
    source.relation,
    {
      wanted: wanted.get(source.relation)!,
      traces: traced.includes(source) ? traces.filter(tracesOf) : [],
      counted: true,
      // A dry run cannot try again without a bad file, so those must all be found beforehand.
      filtered: filters && source.delivery.badFiles !== 'hold',
    },
  ]);
  return { requests: new Map(requests), landed };
}

/** The fill's value, behind a check where it is a file's and did not land in the target's type. */
export function exactValue(fill: Fill, sides: Sides, source: LandedSource, draft: TargetDraft): Sql {
  const have = source.columns[fill.from ?? -1]?.type ?? fill.exactType;
  const want = typeAt(draft.find(fill.column)?.type, fill.fields);
  if (!have || !want || have.kind === 'void' || sameStorage(have, want)) return fill.value;
  const { origins = [], nested } = sides.source[fill.from ?? -1] ?? {};
  const mayRound = isNumeric(have) ? isNumeric(want) : isTimestamp(have) && want.kind === 'date';
  const { statement } = sides.request;
  const byName = statement.kind !== 'insert' || !['position', 'list'].includes(statement.pairing.by);
  if (origins.length === 0 && !(nested && mayRound) && !(fill.exactType && (mayRound || fill.guessed)))
    return wholeValue(fill.value, have, want, byName);
  const converted = sql`try_cast(${fill.value} AS ${typeSql(want)})`;
  const back = comparable(sql`try_cast(${converted} AS ${typeSql(have)})`, have);
  const complaint = literal(` does not fit the ${typeName(want)} column ${fill.column} exactly.`);
  return sql`CASE WHEN ${back} <=> ${comparable(fill.value, have)} THEN ${converted} ELSE raise_error(concat(${literal(`[${INEXACT_VALUE}] `)}, CAST(${fill.value} AS STRING), ${complaint})) END`;
}
