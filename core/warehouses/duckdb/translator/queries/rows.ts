import { LoadbookError, type Span } from '../../../../errors/error.ts';
import type { Trace } from '../../../../local/relation.ts';
import type { Alias } from '../../../../sql/ast/index.ts';
import { foldName } from '../../../../sql/names.ts';
import { requireComparable } from '../comparison.ts';
import type { Field, Source, Traces, Translation } from '../scope.ts';

/** One row and no columns worth seeing, for a select with no FROM. */
export const ONE_ROW: Source = { sql: '(SELECT 1)', fields: [], traces: {} };

export const tracesOf = (traces: Traces): [Trace, string][] => Object.entries(traces) as [Trace, string][];

/**
 * Selects the fields, their twins and the traces under new names. `rest` writes what follows the select list,
 * and is given the new fields.
 */
export function project(
  fields: readonly Field[],
  traces: Traces,
  rest: (outputs: Field[]) => string,
  translation: Translation,
): Source {
  const items: string[] = [];
  const output = (sql: string, name: string): string => {
    const column = translation.fresh(name);
    items.push(`${sql} AS ${column}`);
    return column;
  };
  const outputs = fields.map((field) => ({
    ...field,
    sql: output(field.sql, field.name),
    twin: field.twin && { type: field.twin.type, sql: output(field.twin.sql, `landed_${field.name}`) },
  }));
  const carried = Object.fromEntries(tracesOf(traces).map(([trace, sql]) => [trace, output(sql, trace)]));
  return { sql: `(SELECT ${items.join(', ') || '1'} ${rest(outputs)})`, fields: outputs, traces: carried };
}

/** The same rows under new DuckDB names, so that one table can appear twice. */
export const renamed = (source: Source, translation: Translation): Source =>
  project(source.fields, source.traces, () => `FROM ${source.sql}`, translation);

/** One row of each kind. Twins take no part in telling rows apart, so there are as many rows as the preview had. */
export function distinct(source: Source, translation: Translation, span: Span): Source {
  for (const { type } of source.fields) requireComparable({ type, span });
  const fields = source.fields.map((field) => ({
    ...field,
    twin: field.twin && { ...field.twin, sql: `first(${field.twin.sql})` },
  }));
  return project(
    fields,
    {},
    () => `FROM ${source.sql} GROUP BY ${fields.map((field) => field.sql).join(', ')}`,
    translation,
  );
}

/** The rows as `alias` names them. */
export function aliased(source: Source, alias: Pick<Alias, 'name' | 'columns' | 'span'> | undefined): Source {
  if (!alias) return source;
  const { name, columns, span } = alias;
  const shown = source.fields.filter((field) => !field.hidden).length;
  if (columns.length > 0 && columns.length !== shown)
    throw columnMismatch(
      `${name || 'The alias'} names ${columns.length} columns, but there are ${shown}.`,
      'Each column needs exactly one name.',
      span,
    );
  let next = 0;
  const fields = source.fields.map((field) => ({
    ...field,
    qualifier: name ? [name] : [],
    madeUp: field.madeUp && columns.length === 0,
    name: field.hidden ? field.name : (columns[next++] ?? field.name),
  }));
  return { ...source, fields };
}

export function columnMismatch(
  summary: string,
  reason: string,
  span: Span,
  resolution = 'Add or remove columns until the two lists agree.',
): LoadbookError {
  return new LoadbookError({ cause: 'column-mismatch', summary, reason, resolution }, span);
}

export function requireUnique(names: readonly string[], what: string, span: Span): void {
  const seen = new Set<string>();
  const twice = names.find((name) => seen.size === seen.add(foldName(name)).size);
  if (twice === undefined) return;
  throw new LoadbookError(
    {
      cause: 'duplicate-column',
      summary: `${what} names ${twice} twice.`,
      reason: 'Names must differ by more than letter case.',
      resolution: 'Remove or rename one of them.',
      subject: twice,
    },
    span,
  );
}
