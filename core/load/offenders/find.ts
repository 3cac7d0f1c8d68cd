import { hasCause } from '../../errors/causes.ts';
import { LoadbookError, type Explanation } from '../../errors/error.ts';
import { redact } from '../../errors/redact.ts';
import { clipped } from '../../errors/words.ts';
import type { Value } from '../../results/result.ts';
import { readRows } from '../../results/values.ts';
import { sameName } from '../../sql/names.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import { identifier, literal, sql } from '../../sql/text.ts';
import { findAll } from '../../sql/walk.ts';
import type { Context, TableColumn, TableInfo } from '../../warehouses/warehouse.ts';
import type { Reading } from '../reading.ts';
import { pair, type Setting } from '../stage.ts';
import { askOn, type Work } from '../work.ts';
import { columnProbes } from './columns.ts';
import { expressionProbes } from './expressions.ts';
import type { Probe } from './probe.ts';

const SHOWN_ROWS = 10;
const LONGEST_VALUE = 200;
const MOST_PROBES = 8;
/** The error is already known, so the user does not wait long for its rows. */
const PATIENCE_MS = 60_000;

const shown = (value: Value): string | null =>
  value === null ? null : clipped(redact(typeof value === 'string' ? value : JSON.stringify(value)), LONGEST_VALUE);

type Found = Pick<Explanation, 'offenders' | 'position'>;

async function firstWithRows(
  probes: readonly Probe[],
  { connection }: Work,
  context: Context,
): Promise<Found | undefined> {
  for (const { rows: query, position } of probes.slice(0, MOST_PROBES)) {
    try {
      const result = await connection.query(sql`${query}\nLIMIT ${literal(SHOWN_ROWS + 1)}`, context);
      const rows = await readRows(result);
      if (rows.length === 0) continue;
      const offenders = {
        columns: result.columns.slice(1).map(({ name }) => name),
        rows: rows
          .slice(0, SHOWN_ROWS)
          .map(([problem, ...values]) => ({ problem: shown(problem!)!, values: values.map(shown) })),
        more: rows.length > SHOWN_ROWS,
      };
      return { offenders, position };
    } catch (error) {
      // A probe fails where its rows depend on the expression at fault, or on an outer query.
      if (!(error instanceof LoadbookError)) throw error;
    }
  }
  return undefined;
}

function withDeclared(table: TableInfo, declared: Explanation['declared']): TableInfo {
  const columns = table.columns.map((column): TableColumn => {
    if (!declared || !sameName(column.name, declared.column)) return column;
    const { notNull, length } = declared;
    return notNull ? { ...column, nullable: false } : { ...column, type: { kind: 'string', length } };
  });
  return { ...table, columns };
}

async function search(
  { cause, position, declared }: Explanation,
  setting: Setting,
  reading: Reading,
): Promise<Found | undefined> {
  const { request, table, work } = setting;
  const isSpoilt = work.dryRun && work.warehouse.capabilities.transactions;
  // The failure ended the dry run's one transaction, and took with it what earlier statements had written.
  if (isSpoilt) await work.connection.rollback();
  const signal = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(work.signal ? [work.signal] : [])]);
  const { query, sides, outline } = await pair(setting, reading);
  const context = { namespace: request.namespace, relations: await reading.relations(), signal };
  const tables = findAll(parseStatement(query.text), 'table');
  if (isSpoilt && tables.some(({ name }) => !context.relations.has(name.parts.join('.')))) return undefined;
  const about = cause === 'constraint-violation' ? 'constraints' : 'values';
  const inQuery = about === 'values' && (await firstWithRows(expressionProbes(query, position), work, context));
  if (inQuery || !table) return inQuery || undefined;
  const source = sql`(${query}\n) AS ${identifier(sides.alias)}`;
  const probes = await columnProbes(
    outline.routes,
    withDeclared(table, declared),
    source,
    about,
    askOn(work.connection, context),
  );
  return firstWithRows(probes, work, context);
}

/** The error of a write that some rows failed, with the first of those rows. Any other comes back as it is, as does one whose rows cannot be had. */
export async function withOffenders(error: unknown, setting: Setting, reading: Reading): Promise<unknown> {
  if (!hasCause(error, 'bad-value', 'value-too-large', 'constraint-violation') || error.explanation.file) return error;
  const { explanation, span, cause } = error;
  const found = await search(explanation, setting, reading).catch(() => undefined);
  if (!found) return error;
  const position = explanation.position ?? found.position;
  return new LoadbookError({ ...explanation, offenders: found.offenders, position }, span, { cause });
}
