/** The call of the warehouse's own reader, with every option spelt out whose default there would damage data. */
import { LoadbookError } from '../../../errors/error.ts';
import { hasGlob } from '../../../sources/globs.ts';
import { findReadOption, type FileFormat, type ReadOptions } from '../../../sources/options.ts';
import type { SourceFile } from '../../../sources/source.ts';
import { identifier, literal, sql, Sql } from '../../../sql/text.ts';
import { globOf, inFolder } from './listing.ts';

type Options = Record<string, string | number | boolean | undefined>;

/** As many as COPY INTO's FILES takes. */
const MOST_COPIED_FILES = 1000;

/** Spark reads `""` as NULL unless NULL has a spelling of its own. No file holds this one. */
const NO_SPELLING = 'loadbook-null-5f0c7e1a';

const EXTENSIONS: Partial<Record<string, FileFormat>> = {
  csv: 'csv',
  tsv: 'csv',
  json: 'json',
  jsonl: 'json',
  ndjson: 'json',
  parquet: 'parquet',
  avro: 'avro',
  orc: 'orc',
};

const extensionOf = ({ path }: SourceFile): string => /\.(\w+)(\.(gz|zst|bz2))?$/i.exec(path)?.[1]?.toLowerCase() ?? '';

export function refusal(
  subject: string,
  reason: string,
  resolution = 'Leave it out, or load a local copy of the files.',
): LoadbookError {
  return new LoadbookError({
    cause: 'unsupported',
    summary: `Files that the warehouse reads cannot have ${subject}.`,
    reason,
    resolution,
    subject,
  });
}

export function formatOf(files: readonly SourceFile[], { format }: ReadOptions): FileFormat {
  const formats = new Set(files.map((file) => format ?? EXTENSIONS[extensionOf(file)]));
  const [only] = formats;
  if (only && formats.size === 1) return only;
  throw refusal(
    'their format detected',
    'Their names do not agree on one, and Loadbook does not open them.',
    "Name it, as in format => 'csv'.",
  );
}

export function checkOptions(options: ReadOptions): void {
  const own = Object.keys(options).find((name) => findReadOption(name)?.added && name !== 'fileFilter');
  if (own) throw refusal(`the option ${own}`, "Only Loadbook's own reader knows it.");
  if (options.format === 'xlsx' || options.format === 'xml')
    throw refusal(
      `the format ${options.format}`,
      "Loadbook cannot make the warehouse's reader keep every value of it.",
    );
  const lenient = options.rescuedDataColumn
    ? 'rescuedDataColumn'
    : (options.mode ?? 'FAILFAST') !== 'FAILFAST' && `mode '${options.mode}'`;
  if (lenient) throw refusal(lenient, "The warehouse's readers would not say which rows were bad, or why.");
}

function csvOptions(files: readonly SourceFile[], options: ReadOptions, positional: boolean): Options {
  const { quote = '"', escape = quote, comment, skipRows, ignoreLeadingWhiteSpace, ignoreTrailingWhiteSpace } = options;
  return {
    header: options.header ?? !positional,
    sep: options.sep ?? (extensionOf(files[0]!) === 'tsv' ? '\t' : ','),
    quote,
    escape,
    comment: comment || undefined,
    skipRows,
    ignoreLeadingWhiteSpace,
    ignoreTrailingWhiteSpace,
    nullValue: options.nullValue ?? NO_SPELLING,
    multiLine: true,
    enforceSchema: false,
    unescapedQuoteHandling: 'RAISE_ERROR',
    mode: 'FAILFAST',
    // Values are read as text and converted behind a check.
    inferColumnTypes: false,
  };
}

export function optionsFor(
  format: FileFormat,
  files: readonly SourceFile[],
  options: ReadOptions,
  positional: boolean,
): Options {
  const { encoding, lineSep, multiLine, wholeText } = options;
  switch (format) {
    case 'csv':
      return { encoding, lineSep, ...csvOptions(files, options, positional) };
    case 'json': {
      const primitivesAsString = options.primitivesAsString ?? options.inferSchema === false;
      return { encoding, lineSep, multiLine, primitivesAsString, prefersDecimal: true, mode: 'FAILFAST' };
    }
    case 'text':
      return { encoding, lineSep, wholeText };
    case 'parquet':
      return { mergeSchema: true, datetimeRebaseMode: 'CORRECTED' };
    default:
      return { mergeSchema: true };
  }
}

const spelt = (options: Options, pair: (name: string, value: Sql) => Sql): Sql[] =>
  Object.entries({ ...options, ignoreMissingFiles: false, ignoreCorruptFiles: false }).flatMap(
    ([name, value]: [string, Options[string]]) => (value === undefined ? [] : pair(name, literal(String(value)))),
  );

export function readerOf(format: FileFormat, files: readonly SourceFile[], options: Options): Sql {
  if (format === 'delta') return identifier('delta', files[0]!.path);
  const all = { format, ...options, schemaEvolutionMode: 'none', partitionColumns: '' };
  return sql`read_files(${literal(globOf(files))}, ${spelt(all, (name, value) => sql`${Sql.raw(name)} => ${value}`)})`;
}

/**
 * COPY INTO of these files into an empty table, unless they are too many for one statement, or lie where a name would be taken
 * for a glob. It calls the inference of types by another name, and `recursiveFileLookup` keeps it from typing folder names.
 */
export function copyOf(
  table: Sql,
  items: Sql,
  format: FileFormat,
  files: readonly SourceFile[],
  { inferColumnTypes: inferSchema, ...options }: Options,
): Sql | undefined {
  const { folder, names } = inFolder(files);
  if (files.length > MOST_COPIED_FILES || files.some(({ path }) => hasGlob(path))) return undefined;
  const all = { ...options, inferSchema, recursiveFileLookup: true };
  return sql`COPY INTO ${table} FROM (SELECT ${items} FROM ${literal(folder)}) FILEFORMAT = ${Sql.raw(format.toUpperCase())}
    FILES = (${names.map(literal)}) FORMAT_OPTIONS (${spelt(all, (name, value) => sql`${literal(name)} = ${value}`)})
    COPY_OPTIONS ('mergeSchema' = 'true')`;
}
