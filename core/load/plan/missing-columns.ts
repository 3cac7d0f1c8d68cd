/** A column that a file lacks is NULL in its rows. That is said, and it stops the load where it looks like a renaming. */
import { LoadbookError } from '../../errors/error.ts';
import { counted, listed } from '../../errors/words.ts';
import { foldName } from '../../sql/names.ts';
import { findAll } from '../../sql/walk.ts';
import type { Part } from '../reading.ts';
import type { WriteRequest } from '../request.ts';

const MOST_NOTES = 3;

const without = (names: readonly string[], others: readonly string[]): string[] => {
  const folded = new Set(others.map(foldName));
  return names.filter((name) => !folded.has(foldName(name)));
};

const namesOf = (columns: readonly { name: string }[]): string[] => columns.map(({ name }) => name);

/** Throws for a stream's file that lacks a column which the statement names, and has a new one which it does not. */
export function checkRenamed({ statement }: WriteRequest, parts: readonly Part[]): void {
  for (const { source, scan, known = [] } of parts) {
    if (!source.stream || source.delivery.mergeSchema || source.read.schema !== undefined) continue;
    for (const { paths, columns } of scan.layouts ?? []) {
      const [lacking, fresh] = [without(namesOf(known), columns), without(columns, namesOf(known))];
      if (lacking.length === 0 || fresh.length === 0) continue;
      const named = findAll(statement, 'column').flatMap((reference) => reference.parts);
      const [missed, unread] = [without(lacking, without(lacking, named)), without(fresh, named)];
      if (missed.length === 0 || unread.length === 0) continue;
      throw new LoadbookError({
        cause: 'column-mismatch',
        subject: missed[0],
        summary: `${paths[0]!.slice(-100)} has no column ${missed[0]!.slice(0, 60)}, which the query reads.`,
        reason: `Earlier files had it, and this one has the new ${listed(unread, 5)} instead. If it was renamed, its values would be lost.`,
        resolution: `Read both, as in coalesce(${missed[0]}, ${unread[0]}). If the two have nothing to do with each other, set mergeSchema => true.`,
        file: { path: paths[0]!, column: missed[0] },
        position: source.position,
      });
    }
  }
}

export function missingColumnNotes(parts: readonly Part[]): string[] {
  const notes = parts.flatMap(({ source, scan, known = [] }) => {
    const { layouts = [] } = scan;
    const expected =
      source.read.schema === undefined ? [...namesOf(known), ...layouts.flatMap((one) => one.columns)] : [];
    return layouts.flatMap(({ paths, columns }) => {
      const lacking = new Map(without(expected, columns).map((name) => [foldName(name), name]));
      const more = paths.length > 1 ? ` and ${counted(paths.length - 1, 'more file')}` : '';
      return lacking.size > 0
        ? `Missing from ${paths[0]}${more}, and so read as NULL: ${listed([...lacking.values()], 5)}.`
        : [];
    });
  });
  return notes.slice(0, MOST_NOTES);
}
