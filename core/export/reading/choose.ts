/** Decides how a script gets the rows of a source: with its own engine's reader, or from rows that are prepared now. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Position } from '../../errors/error.ts';
import type { Work } from '../../load/work.ts';
import type { Relation } from '../../local/relation.ts';
import { makeScratchFolder, removeScratchFolder } from '../../local/scratch.ts';
import { duckName, duckText } from '../../local/spelling.ts';
import { namesUtf8 } from '../../sources/csv/encoding.ts';
import type { FileFormat } from '../../sources/options.ts';
import { forwardSlashes } from '../../sources/paths.ts';
import { typeName } from '../../sql/types.ts';
import { duckEncoding, FILE, listing, listOf, namingFiles } from '../duckdb/files.ts';
import type { Planning } from '../plan/sources.ts';
import { refusal } from '../refusal.ts';
import type { Conversion, FileSet } from './file-set.ts';
import { Trial } from './trial.ts';

export type Engine = 'duckdb' | 'databricks' | 'pyspark';

const PLAIN_FORMATS: FileFormat[] = ['csv', 'json', 'parquet', 'text'];
/** Their values have types, so no trial is needed, and DuckDB could make none. */
const SPARK_FORMATS: FileFormat[] = ['avro', 'delta'];

async function inScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = makeScratchFolder();
  return use(folder).finally(() => removeScratchFolder(folder));
}

export const parquetOf = (query: string, { connection, signal }: Work): Promise<Uint8Array> =>
  inScratch(async (folder) => {
    const file = path.join(folder, 'rows.parquet');
    await connection.local.run(`COPY (${query}) TO ${duckText(file)} (FORMAT parquet)`, { signal });
    return readFile(file);
  });

/** What is known beforehand to be beyond the engine's reader. */
function obstacle({ format, options: { encoding = 'utf8', skipFooter } }: FileSet, engine: Engine): string | undefined {
  const isOnSpark = engine !== 'duckdb';
  if (![...PLAIN_FORMATS, ...(isOnSpark ? SPARK_FORMATS : [])].includes(format)) return `the format ${format}`;
  if (skipFooter && engine === 'databricks') return 'a footer';
  const isKnown = namesUtf8(encoding) || (format === 'csv' && (isOnSpark || duckEncoding(encoding)));
  return isKnown ? undefined : `the encoding ${encoding}`;
}

const likelyObstacle = ({ options }: FileSet, engine: Engine): string =>
  engine === 'duckdb' && duckEncoding(options.encoding) === 'latin-1'
    ? 'signs beyond Latin-1, such as €, or an odd layout'
    : 'an odd layout, such as a footer without skipFooter, a broken row, or columns with the same name or none';

async function readable(set: FileSet, trial: Trial, engine: Engine): Promise<FileSet | undefined> {
  const { encoding = 'utf8' } = set.options;
  if (SPARK_FORMATS.includes(set.format)) return set;
  if (engine === 'duckdb' || namesUtf8(encoding)) return trial.matching(set);
  return inScratch(async (folder) => {
    await trial.readCopies(set, folder);
    const found = await trial.matching({ ...set, options: { ...set.options, encoding: undefined } });
    return found && { ...found, options: set.options };
  });
}

/** Files of plain ASCII pass for UTF-8, so beside files from Windows no one encoding is detected. */
const variantsOf = (set: FileSet): FileSet[] =>
  set.format === 'csv' && set.options.encoding === undefined
    ? [set, { ...set, options: { ...set.options, encoding: 'windows-1252' } }]
    : [set];

/** Each row goes with its file's place and hash, so a script can tell a file that it has no rows for. `rows` is the table of Loadbook's. */
async function prepared(set: FileSet, trial: Trial, rows: string, { work, name, files }: Planning): Promise<FileSet> {
  // Any commit to a Delta table shows in its log.
  const selection = set.format === 'delta' ? { ...set.selection, deep: true, tests: [] } : set.selection;
  const raw = set.columns.flatMap(({ hidden, field, type, landed }) =>
    hidden ? [] : [{ name: field, type }, ...(landed ? [{ name: landed.field, type: landed.type }] : [])],
  );
  await trial.run(listing({ ...set, selection }, duckText(selection.local)), namingFiles(set));
  const paths = set.files.map((file) => `(${duckText(forwardSlashes(file.absolutePath))}, ${duckText(file.path)})`);
  const bytes = await parquetOf(
    `SELECT listed.below AS loadbook_below, loadbook_sha256, loadbook_row, ${raw.map((one) => `${rows}.${duckName(one.name)}`).join(', ')}
     FROM ${listOf(set)} AS listed
     JOIN (SELECT filename AS ${FILE}, sha256(content) AS loadbook_sha256 FROM read_blob(getvariable('${set.name}'))) USING (${FILE})
     LEFT JOIN (VALUES ${paths.join(', ')}) AS paths(absolute, path) ON paths.absolute = replace(${FILE}, '\\', '/')
     LEFT JOIN ${rows} ON loadbook_path = paths.path ORDER BY loadbook_row, loadbook_below`,
    work,
  );
  let file = files.find((other) => Buffer.compare(other.bytes, bytes) === 0);
  if (!file) files.push((file = { name: `${name.replaceAll(/\W/g, '_')}_rows_${files.length + 1}.parquet`, bytes }));
  const conversions = raw.map((from): Conversion => ({
    field: from.name,
    from,
    type: from.type,
    spelling: {},
    onMisfit: 'stop',
  }));
  return { ...set, selection, raw, conversions, folders: [], rescued: undefined, prepared: file.name };
}

export async function chooseReading(
  set: FileSet,
  ours: Relation,
  planning: Planning,
  position?: Position,
): Promise<FileSet> {
  const { work, notes, engine = 'duckdb' } = planning;
  const { written } = set.selection;
  const trial = new Trial(work, ours);
  const rows = await trial.start(set);
  const known = obstacle(set, engine);
  for (const variant of known ? [] : variantsOf(set)) {
    const found = await readable(variant, trial, engine);
    if (found) return found;
  }
  const what = known ?? likelyObstacle(set, engine);
  const odd = set.columns.find(
    ({ name, type, hidden }) => /\b(variant|interval)\b/.test(typeName(type)) || (name === '_metadata' && !hidden),
  );
  if (odd)
    throw refusal(
      `the column ${odd.name}`,
      `Because of ${what} the rows must be prepared as Parquet, which cannot hold it.`,
      undefined,
      position,
    );
  const result = await prepared(set, trial, rows, planning);
  notes.push(
    `The script cannot read ${written} by itself, because of ${what}. Today's rows are prepared in ${result.prepared!}. A new or changed file there stops the script until you export again; the typescript export has no such limit.`,
  );
  return result;
}
