import type { LoadbookError } from '../errors/error.ts';
import type { NativeValue } from '../local/engine.ts';
import { duckText } from '../local/spelling.ts';
import { badValue, malformedRecord, misfitReason, type Misfit } from './bad-row-errors.ts';
import { isCode } from './convert/text.ts';
import { duckPaths } from './duck-paths.ts';
import type { BadRowMode } from './options.ts';
import { ROW, type Part, type RecordPlace } from './reader.ts';
import type { ScanPlan } from './relation.ts';
import { converted, fingerprint, withBases, type Bound } from './slots.ts';
import type { RejectedRow, SourceFile } from './source.ts';
import { checkedBounds, type Query, type Survey } from './survey.ts';

const BATCH_ROWS = 10_000;

/** A query for the bad rows of one part, in order. */
interface Search {
  part: Part;
  bounds: Bound[];
  sql: string;
}

type BadRow = { file: SourceFile; place: RecordPlace } & ({ fault: string } | { misfit: Misfit });

/** A value that fits neither is reported against the table's type, which is the one that the user knows. */
const twinsFirst = (a: Bound, b: Bound): number => Number(b.slot.isTwin ?? false) - Number(a.slot.isTwin ?? false);

/** For the bad rows that the plan treats in this mode. */
async function searchesFor(
  mode: BadRowMode,
  plan: ScanPlan,
  survey: Survey,
  narrow = (bounds: Bound[]): Bound[] => bounds,
): Promise<Search[]> {
  const searches: Search[] = [];
  for (const part of plan.parts) {
    const suspect = (bound: Bound): boolean => bound.slot.declared && survey.misfits(part, bound) !== false;
    const bounds = plan.onMisfit === mode ? narrow(checkedBounds(plan, part).filter(suspect).toSorted(twinsFirst)) : [];
    const faults = part.faulty === true && plan.onMalformed === mode;
    if (bounds.length === 0 && !faults) continue;
    const rows = converted(await part.rows(true), part, withBases(bounds, part), () => false);
    const first = (value: (bound: Bound, index: number) => string | number, ofFault: string): string =>
      `CASE WHEN ${ROW.fault} IS NOT NULL THEN ${ofFault} ${bounds.map((bound, index) => `WHEN ${bound.misfit} THEN ${value(bound, index)}`).join(' ')} END`;
    const slot = first((_, index) => index, faults ? '-1' : 'NULL');
    const text = first(({ decoder, raw }) => decoder.text(raw), ROW.fault);
    const sql = `SELECT ${ROW.file} AS file, ${ROW.line} AS line, ${ROW.raw} AS raw, ${slot} AS slot, ${text} AS text FROM ${rows} WHERE (${slot}) IS NOT NULL`;
    searches.push({ part, bounds, sql });
  }
  return searches;
}

function misfitOf({ slot, decoder }: Bound, value: string): Misfit {
  const code = slot.keepsCodes && isCode(value);
  const { name } = slot.column;
  const advice = code
    ? {
        resolution: `Earlier files held plain numbers here. To keep this one as it is written, make the table's column a STRING. To take it as a number, give ${name} a number type in schemaHints.`,
      }
    : decoder.advice?.(value, slot.type);
  return { column: name, value, type: slot.type, advice, absent: slot.required && value.trim() === '' };
}

async function placed({ part, bounds }: Search, found: readonly Record<string, NativeValue>[]): Promise<BadRow[]> {
  const byFile = new Map<number, Record<string, NativeValue>[]>(found.map(({ file }) => [Number(file), []]));
  for (const row of found) byFile.get(Number(row.file))!.push(row);
  const bad: BadRow[] = [];
  for (const [index, rows] of byFile) {
    const file = part.files[index]!;
    const places = await part.locate?.(
      file,
      rows.map(({ line }) => Number(line)),
    );
    rows.forEach(({ line, raw, slot, text }, at) => {
      const place = places?.[at] ?? { line: Number(line), raw: (raw as string | null) ?? '' };
      const [bound, value] = [bounds[Number(slot)], (text as string | null) ?? ''];
      bad.push(bound ? { file, place, misfit: misfitOf(bound, value) } : { file, place, fault: value });
    });
  }
  return bad;
}

/**
 * The error for the first row that fails the read, in the order of the files. With `tripped`, the only misfit that counts
 * is the value with that fingerprint.
 */
export async function firstFailure(
  plan: ScanPlan,
  survey: Survey,
  query: Query,
  tripped?: { value: string | undefined },
): Promise<LoadbookError | undefined> {
  const narrow = (bounds: Bound[]): Bound[] => {
    if (!tripped) return bounds;
    if (!tripped.value) return [];
    return bounds.map((bound) => ({
      ...bound,
      misfit: `(${bound.misfit} AND ${fingerprint(bound)} = '${tripped.value}')`,
    }));
  };
  const firsts: BadRow[] = [];
  for (const search of await searchesFor('FAILFAST', plan, survey, narrow))
    firsts.push(...(await placed(search, await query(`${search.sql} LIMIT 1`))));
  const [first] = firsts.toSorted((a, b) => plan.files.indexOf(a.file) - plan.files.indexOf(b.file));
  if (!first) return undefined;
  return 'fault' in first
    ? malformedRecord(first.file, first.fault, first.place)
    : badValue(first.file, first.misfit, first.place);
}

/** Finds the rows that the plan drops, and keeps them on disk until they are asked for. */
export async function findRejected(
  plan: ScanPlan,
  survey: Survey,
  query: Query,
  scratchPath: (ending: string) => string,
): Promise<{ rejectedCount: number; rejected(): AsyncIterable<RejectedRow[]> }> {
  const saved: { search: Search; path: string; count: number }[] = [];
  for (const search of await searchesFor('DROPMALFORMED', plan, survey)) {
    const path = scratchPath('.parquet');
    const [result] = await query(
      `COPY (${search.sql}) TO ${duckText(path)} (FORMAT parquet, ROW_GROUP_SIZE ${BATCH_ROWS})`,
    );
    saved.push({ search, path, count: Number(result!.Count) });
  }
  async function* rejected(): AsyncGenerator<RejectedRow[]> {
    for (const { search, path, count } of saved) {
      const { header } = search.part;
      for (let start = 0; start < count; start += BATCH_ROWS) {
        const source = `read_parquet(${duckPaths([path])}, file_row_number = true, hive_partitioning = false)`;
        const found = await query(
          `FROM ${source} WHERE file_row_number BETWEEN ${start} AND ${start + BATCH_ROWS - 1} ORDER BY file, line`,
        );
        yield (await placed(search, found)).map((row) => ({
          path: row.file.path,
          ...row.place,
          reason: 'fault' in row ? `The record is malformed: ${row.fault}.` : `${misfitReason(row.misfit)}.`,
          ...(header !== undefined && { header }),
        }));
      }
    }
  }
  return { rejectedCount: saved.reduce((sum, { count }) => sum + count, 0), rejected };
}
