import { setTimeout as sleep } from 'node:timers/promises';
import { hasCause } from '../../errors/causes.ts';
import { LoadbookError } from '../../errors/error.ts';
import { LOG_SCHEMA } from '../../load/log/tables.ts';
import type { Result } from '../../results/result.ts';
import type { Delete, Insert, Merge, Statement, Update } from '../../sql/ast/index.ts';
import { sql, type Sql } from '../../sql/text.ts';
import { codeTokens } from '../../sql/tokens.ts';
import { findAll } from '../../sql/walk.ts';
import type { Changes, Context } from '../warehouse.ts';
import type { Row, Session, StatementOptions } from './driver/session.ts';

const LOG_RETRIES = 8;

export type RowChange = Insert | Merge | Update | Delete;

export const isRowChange = (statement: Statement): statement is RowChange =>
  ['insert', 'merge', 'update', 'delete'].includes(statement.kind);

/** Spark itself reports nothing for an INSERT. */
export function changesOf(kind: string, row: Row = {}): Changes {
  const count = (name: string, ownKind: string): number =>
    Math.max(0, Number(row[name] ?? (kind === ownKind ? row.num_affected_rows : 0) ?? 0));
  return {
    inserted: count('num_inserted_rows', 'insert'),
    updated: count('num_updated_rows', 'update'),
    deleted: count('num_deleted_rows', 'delete'),
  };
}

/** REPLACE WHERE takes no column list. The planner's names every column in order, so it can go. */
export function withoutColumnList(text: Sql, { target, pairing, replaceWhere }: Insert): Sql {
  if (!replaceWhere || pairing.by !== 'list') return text;
  const end = text.text.indexOf(')', pairing.columns.at(-1)!.span.end) + 1;
  return text.edit([{ span: { start: target.span.end, end }, text: sql`` }]);
}

/** The log's own statements name everything in full, so they can spare the round trip that would enter its schema. */
export function optionsFor(statement: Statement, context: Context): StatementOptions {
  const isLog = context.namespace.schema === LOG_SCHEMA && statement.kind !== 'show';
  return isLog && findAll(statement, 'name').every(({ parts }) => parts.length === 3)
    ? { signal: context.signal }
    : context;
}

/** Loads of different tables share the log, where Delta lets only one of two changes through. The other has changed nothing. */
export async function retryingInLog<T>(schema: string, change: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await change();
    } catch (error) {
      if (
        schema !== LOG_SCHEMA ||
        attempt > LOG_RETRIES ||
        !hasCause(error, 'concurrent-write', 'already-exists', 'location-not-empty')
      )
        throw error;
      await sleep(Math.random() * 500 * attempt);
    }
  }
}

/** A statement that Loadbook cannot parse. */
export function passThrough(session: Session, text: Sql, context: Context): Promise<Result> {
  const words = codeTokens(text.text)
    .map(({ key }) => key)
    .join(' ');
  if (/^(SET (.* )?(TIME ?ZONE|ANSI_MODE|ANSI \. ENABLED)\b|RESET$)/.test(words)) {
    throw new LoadbookError({
      cause: 'unsupported',
      summary: 'The time zone and ANSI mode of the session cannot be changed.',
      reason: 'Loads count on UTC and on casts that fail loudly. Otherwise timestamps would shift.',
      resolution: 'Use the reader option timeZone, or from_utc_timestamp and try_cast in the query.',
    });
  }
  return session.run(text, {
    ...context,
    writes: !/^(\( )*(SELECT|SHOW|DESC|DESCRIBE|EXPLAIN|LIST)\b/.test(words),
  });
}
