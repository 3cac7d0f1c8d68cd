import { LoadbookError } from '../../errors/error.ts';
import { findByName } from '../../sql/names.ts';
import type { TableColumn } from '../warehouse.ts';

/** NOT NULL, or the length of a VARCHAR. */
export interface ColumnRule {
  column: string;
  length?: number;
}

/** DESCRIBE does not tell a Delta table's rules, but the error of a write that breaks one does. */
export function brokenRule(error: unknown): ColumnRule | undefined {
  if (!(error instanceof LoadbookError)) return undefined;
  const { raw = '' } = error.explanation;
  const [, required] = /NOT NULL constraint violated for column: (.+?)\.(?:$|\s+SQLSTATE)/m.exec(raw) ?? [];
  if (required) return { column: required };
  const [, column, length] = /Failed check: .*length\(['`]?(.+?)`?\) <= (\d+)/.exec(raw) ?? [];
  return column ? { column, length: Number(length) } : undefined;
}

export function applyRule(columns: readonly TableColumn[], { column, length }: ColumnRule): void {
  const found = findByName(columns, column);
  if (found && length === undefined) found.nullable = false;
  else if (found?.type.kind === 'string') found.type = { ...found.type, length };
}
