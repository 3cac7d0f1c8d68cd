import { LoadbookError, type Span } from '../../../errors/error.ts';
import { nearestName } from '../../../errors/nearest.ts';
import { findByName, foldName } from '../../../sql/names.ts';
import type { Column } from '../../../sql/types.ts';
import { spell } from '../names.ts';

export function alreadyExists(kind: string, name: string, resolution: string, span: Span): LoadbookError {
  const summary = `The ${kind} ${spell(name)} already exists.`;
  const reason = 'Names must be unique, and letter case does not tell them apart.';
  return new LoadbookError({ cause: 'already-exists', summary, reason, resolution, subject: name }, span);
}

export function schemaNotFound(kind: 'schema' | 'catalog', name: string, span: Span): LoadbookError {
  return new LoadbookError(
    {
      cause: 'schema-not-found',
      summary: `The ${kind} ${spell(name)} was not found.`,
      reason: `A ${kind} exists once it has been created or a table has been written to it.`,
      resolution: `Check the name with SHOW ${kind.toUpperCase()}S.`,
      subject: name,
    },
    span,
  );
}

export function requireColumn<T extends Column>(
  columns: readonly T[],
  { name, span }: { name: string; span: Span },
): T {
  const column = findByName(columns, name);
  if (column) return column;
  const names = columns.map((known) => known.name);
  const nearest = nearestName(name, names);
  throw new LoadbookError(
    {
      cause: 'column-not-found',
      summary: `The column ${spell(name)} was not found.`,
      reason: names.length > 0 ? `The columns are ${names.slice(0, 30).join(', ')}.` : 'The table has no columns yet.',
      resolution: nearest ? `Did you mean ${spell(nearest)}?` : 'Check the name with DESCRIBE.',
      meant: nearest,
      subject: name,
    },
    span,
  );
}

export function checkDistinct(columns: readonly { name: string; span?: Span }[], span: Span): void {
  const seen = new Set<string>();
  const repeated = columns.find(({ name }) => seen.size === seen.add(foldName(name)).size);
  if (!repeated) return;
  throw new LoadbookError(
    {
      cause: 'duplicate-column',
      summary: `There would be two columns named ${spell(repeated.name)}.`,
      reason: 'The columns of a table or view must differ by more than letter case.',
      resolution: 'Rename one of them, or leave it out.',
      subject: repeated.name,
    },
    repeated.span ?? span,
  );
}
