import { instantOf } from '../../../load/clock.ts';
import { COMMIT_TIME } from '../../../local/relation.ts';
import type { ScanSetup, SourceFile } from '../../../sources/source.ts';
import { findByName } from '../../../sql/names.ts';
import { parseColumns } from '../../../sql/parser/index.ts';
import { identifier, literal, sql, type Sql } from '../../../sql/text.ts';
import { STRING, type Column } from '../../../sql/types.ts';
import type { Session } from '../driver/session.ts';
import { ANY_NAMES, type Stage } from '../staging/stages.ts';
import { copyOf, formatOf, optionsFor, readerOf, refusal } from './reader.ts';

/** A column as the reader gives it. */
export interface RawColumn extends Column {
  value: Sql;
  /** It is a file's text, or a folder's name, and has no type of its own. */
  untyped: boolean;
}

/** The records of a list of files, each beside what the listing says of its file, which is called `file`. */
export interface Records {
  from: Sql;
  columns: RawColumn[];
}

export const NO_RECORDS: Records = {
  from: sql`(VALUES ('', 0, '', 0)) AS file(path, size, modified, place) WHERE FALSE`,
  columns: [],
};

const URI = '__loadbook_uri';
const WITH_URI = sql`*, _metadata.file_path AS ${identifier(URI)}`;

/** The files' records, each with its file's address. With a stage they are read once, into it, however often a load then looks at them. */
async function recordSource(setup: ScanSetup, places: readonly SourceFile[], stage: Stage | undefined): Promise<Sql> {
  const { files, positional = false, takenBy, signal } = setup;
  const format = formatOf(files, setup.options);
  const options = optionsFor(format, places, setup.options, positional);
  const reader = readerOf(format, places, options);
  if (format === 'delta') return reader;
  const query = sql`SELECT ${WITH_URI} FROM ${reader}`;
  if (!stage) return sql`(${query})`;
  const copy = takenBy === 'copy' && copyOf(stage.name, WITH_URI, format, places, options);
  await stage.create('TABLE', copy ? ANY_NAMES : sql`${ANY_NAMES} AS ${query}`, { signal });
  if (copy) await stage.write(copy, { signal });
  return stage.name;
}

/** `places` has each file as the warehouse knows it, which for an uploaded one is not as the log does. */
export async function recordsOf(
  setup: ScanSetup,
  places: readonly SourceFile[],
  stage: Stage | undefined,
  session: Session,
): Promise<Records> {
  const { files, options, signal } = setup;
  const format = formatOf(files, options);
  const records = await recordSource(setup, places, stage);
  const read = (await session.run(sql`SELECT * FROM ${records} LIMIT 0`, { signal })).columns.filter(
    ({ name }) => name !== COMMIT_TIME && name !== URI,
  );
  if (format === 'csv' && read.length === 1 && options.sep === undefined && /[;|\t]/.test(read[0]!.name))
    throw refusal(
      'their separator detected',
      `With commas they have one column, ${read[0]!.name.slice(0, 100)}.`,
      "Name it, as in sep => ';'.",
    );

  const declared = options.schema ? parseColumns(options.schema) : [];
  const nameOf = (name: string, index: number): string =>
    (name === `_c${index}` && declared[index]?.name) || name.trim();
  const folders = [...new Set(files.flatMap(({ folderColumns }) => Object.keys(folderColumns)))].filter(
    (name) => !findByName(read, name),
  );
  const order = new Map(files.toSorted((a, b) => a.modifiedMs - b.modifiedMs).map((file, index) => [file, index]));
  const rows = files.map((file, index) => {
    const facts = [places[index]!.absolutePath, file.path, file.size, instantOf(file.modifiedMs), order.get(file)!];
    return sql`(${[...facts, ...folders.map((name) => file.folderColumns[name] ?? null)].map(literal)})`;
  });
  const names = ['uri', 'path', 'size', 'modified', 'place', ...folders.map((_, index) => `folder${index}`)];
  const on = format === 'delta' ? sql`TRUE` : sql`file.uri = ${identifier('record', URI)}`;
  return {
    from: sql`${records} AS record LEFT JOIN (VALUES ${rows}) AS file(${names.map((name) => identifier(name))}) ON ${on}`,
    columns: [
      ...read.map(({ name, type }, index) => ({
        name: nameOf(name, index),
        type,
        value: identifier('record', name),
        untyped: format === 'csv',
      })),
      ...folders.map((name, index) => ({
        name,
        type: STRING,
        value: sql`CAST(${identifier('file', `folder${index}`)} AS STRING)`,
        untyped: true,
      })),
    ],
  };
}
