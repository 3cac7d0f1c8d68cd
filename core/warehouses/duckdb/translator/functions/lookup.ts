import { LoadbookError, type Span } from '../../../../errors/error.ts';
import { nearestName } from '../../../../errors/nearest.ts';
import { unsupported } from '../errors.ts';
import type { FunctionInfo } from './entry.ts';
import { DATABRICKS_FUNCTIONS, SUBSTITUTES } from './known.ts';
import { FAMILIES, type FunctionEntry } from './table.ts';

/** Every name and alias, in lower case. */
export const FUNCTIONS: ReadonlyMap<string, FunctionEntry> = new Map(
  FAMILIES.flatMap((family) => family.functions).flatMap((entry) =>
    [entry.name, ...entry.aliases].map((name) => [name, entry] as const),
  ),
);

/** The entry for a call. It throws when there is none, or when the number of arguments is wrong. */
export function resolveFunction(name: string, argumentCount: number, span: Span): FunctionEntry {
  const entry = FUNCTIONS.get(name);
  if (!entry)
    throw DATABRICKS_FUNCTIONS.has(name)
      ? unsupported(`The function ${name}`, span, SUBSTITUTES.get(name))
      : notFound(name, span);
  const [fewest, most] = entry.arity;
  if (argumentCount < fewest || argumentCount > most) throw wrongArity(name, entry, argumentCount, span);
  return entry;
}

function notFound(name: string, span: Span): LoadbookError {
  const nearest = nearestName(name, FUNCTIONS.keys());
  return new LoadbookError(
    {
      cause: 'function-not-found',
      summary: `There is no function named ${name}.`,
      reason: 'Databricks SQL has no built-in function of that name.',
      resolution: nearest
        ? `Did you mean ${nearest}?`
        : "Check the spelling. DuckDB's own functions run in a %duckdb cell.",
      meant: nearest,
      subject: name,
    },
    span,
  );
}

function wrongArity(name: string, entry: FunctionInfo, count: number, span: Span): LoadbookError {
  return new LoadbookError(
    {
      cause: 'invalid-query',
      summary: `${name} does not take ${count} argument${count === 1 ? '' : 's'}.`,
      reason: entry.description,
      resolution: `Write it as ${entry.signature}.`,
      subject: name,
    },
    span,
  );
}
