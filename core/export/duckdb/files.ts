import { TRACE_COLUMNS, type Relation } from '../../local/relation.ts';
import { duckName, duckText, duckType } from '../../local/spelling.ts';
import { foldName } from '../../sql/names.ts';
import { parseExpression } from '../../sql/parser/index.ts';
import { translateExpression } from '../../warehouses/duckdb/translator/index.ts';
import { withoutPlaces } from '../../warehouses/duckdb/translator/raise.ts';
import { commented } from '../comments.ts';
import { NOT_PREPARED, step } from '../layout.ts';
import { ARGUMENT, converted, type Definition, type Functions, type Words } from '../reading/converted.ts';
import { skipsOthers, type FileSet } from '../reading/file-set.ts';
import { latestFirst, timeTests } from '../reading/selection.ts';
import { inLines } from './lines.ts';
import { variable } from './translate.ts';

export const FILE = 'loadbook_file';
export const PREPARED_FOLDER = 'prepared_folder';

export const WORDS: Words = {
  name: duckName,
  text: duckText,
  fail: 'error',
  path: 'loadbook_listed.path',
  below: 'loadbook_listed.below',
};

export function macroOf({ name, from, body }: Definition): string {
  const { sql } = translateExpression(parseExpression(body.text), [{ name: ARGUMENT, type: from }]);
  return `${commented(`| ${body.text}`)}\n${inLines(`CREATE OR REPLACE TEMP MACRO ${name}(${ARGUMENT}) AS ${withoutPlaces(sql)}`)}`;
}

export const listOf = ({ name }: FileSet): string => `${name}_list`;

/** Makes the table of the files that the source matches. `base` is where they lie, and `label` how their paths are spelt. */
export function listing(set: FileSet, base: string, label = base): string {
  const { isFile, deep, tests } = set.selection;
  const { latestFile } = set.delivery;
  const subjects = { below: 'below', name: 'parse_filename(filename)' };
  const conditions = [
    ...tests.map(
      ({ subject, pattern, excludes }) =>
        `${excludes ? 'NOT ' : ''}regexp_full_match(${subjects[subject]}, ${duckText(pattern)})`,
    ),
    ...timeTests(set, 'last_modified', 'TIMESTAMPTZ'),
  ];
  const path = isFile ? label : `regexp_replace(${label} || '/' || below, '^(\\./)+', '')`;
  const replaceAll = (text: string, pattern: string, prefix: string): string =>
    `regexp_replace(${text}, '${pattern}', '${prefix}\\1', 'g')`;
  return [
    `CREATE OR REPLACE TEMP TABLE ${listOf(set)} AS`,
    `SELECT filename AS ${FILE}, ${path} AS path, below, size, last_modified`,
    `FROM (SELECT filename, size, last_modified, replace(substr(filename, length(${base}) + 2), '\\', '/') AS below`,
    `  FROM read_blob(loadbook_unglob(${base})${isFile ? '' : deep ? " || '/**'" : " || '/*'"}))`,
    ...(conditions.length > 0 ? [`WHERE ${conditions.join('\n  AND ')}`] : []),
    ...(latestFile ? [latestFirst(latestFile, 'last_modified', replaceAll)] : []),
  ].join('\n');
}

export const UNGLOB = String.raw`CREATE OR REPLACE TEMP MACRO loadbook_unglob(path) AS regexp_replace(path, '[*?\[]', '[\0]', 'g')`;

/** DuckDB's name for an encoding that it reads without an extension. As Latin-1 it refuses the bytes that Windows uses otherwise. */
export const duckEncoding = (encoding = ''): string | undefined =>
  /^(windows-?1252|cp1252|iso-?8859-1|latin-?1)$/i.test(encoding)
    ? 'latin-1'
    : /^utf-?16(le)?$/i.test(encoding)
      ? 'utf-16'
      : undefined;

const nameList = ({ raw }: FileSet, spell = (name: string) => name): string =>
  raw.map(({ name }) => duckText(spell(name))).join(', ');

const selected = (set: FileSet): string =>
  skipsOthers(set) ? `SELECT COLUMNS(lambda name: lower(name) IN (${nameList(set, foldName)}, '${FILE}')) ` : '';

/** `rows` says what becomes of those with too few fields. */
function csvReader(set: FileSet, files: string, rows?: 'padded' | 'dropped'): string {
  const { sep = ',', quote = '"', escape = quote, comment = '', header = true, skipRows = 0, nullValue } = set.options;
  const encoding = duckEncoding(set.options.encoding);
  const texts = { delim: sep, quote, escape, comment, ...(encoding && { encoding }) };
  const settings = [
    Object.entries(texts)
      .map(([name, value]) => `${name} = ${duckText(value)}`)
      .join(', '),
    `header = ${header}, skip = ${skipRows}, all_varchar = true, allow_quoted_nulls = false`,
    header ? 'union_by_name = true' : `names = [${nameList(set)}]`,
    ...(nullValue ? [`nullstr = ['', ${duckText(nullValue)}]`] : []),
    ...(rows === 'padded' ? ['null_padding = true, parallel = false'] : []),
    ...(rows === 'dropped' || set.options.mode === 'DROPMALFORMED' ? ['ignore_errors = true'] : []),
  ];
  return `${selected(set)}FROM read_csv(${files}, ${settings.join(',\n    ')},\n    hive_partitioning = false, filename = '${FILE}')`;
}

/** DuckDB reads a JSON fraction as a double, so one with more digits than that holds is stopped. */
function jsonReader(set: FileSet, files: string): string {
  const pointer = (name: string): string => duckText(`/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`);
  const values = set.raw.map(({ name }) => `json ->> ${pointer(name)} AS ${duckName(name)}`);
  const strangers = `list_filter(json_keys(json), lambda key: key NOT IN (${nameList(set)}))`;
  const long = String.raw`list_filter(regexp_extract_all(json, '(?:"\s*:|[,\[])\s*-?(\d+\.\d+)', 1), lambda digits: length(trim(digits, '0')) > 16)`;
  const faults = [
    ...(skipsOthers(set)
      ? []
      : [`len(${strangers}) > 0 THEN error(filename || ' has a new key: ' || json_keys(json)::VARCHAR)`]),
    `len(${long}) > 0 THEN error(filename || ' has a number with too many digits to read exactly.')`,
  ];
  return `SELECT ${values.join(', ')}, filename AS ${FILE}
  FROM read_json_objects(${files}, format = 'auto', hive_partitioning = false, filename = true)
  WHERE CASE WHEN ${faults.join('\n    WHEN ')} ELSE true END`;
}

function textReader({ options }: FileSet, files: string): string {
  const lines = String.raw`unnest(string_split_regex(regexp_replace(content, '(\r\n|\r|\n)\z', ''), '\r\n|\r|\n'))`;
  return `SELECT ${options.wholeText ? 'content' : lines} AS value, filename AS ${FILE} FROM read_text(${files})`;
}

function preparedReader(set: FileSet, files: string): string {
  return `SELECT ${set.raw.map(({ name }) => `prepared.${duckName(name)}`).join(', ')}, ${FILE}
  FROM ${listOf(set)} AS listed JOIN read_blob(${files}) AS file ON file.filename = ${FILE}
  LEFT JOIN read_parquet(loadbook_unglob(${variable(PREPARED_FOLDER)}) || ${duckText(`/${set.prepared!}`)}) AS prepared
    ON loadbook_below = listed.below AND loadbook_sha256 = sha256(file.content)
  WHERE CASE WHEN loadbook_sha256 IS NULL THEN error(listed.path || ${duckText(NOT_PREPARED)}) ELSE loadbook_row IS NOT NULL END
  ORDER BY listed.last_modified, listed.path, loadbook_row`;
}

function readerOf(set: FileSet, files: string): string {
  if (set.prepared) return preparedReader(set, files);
  if (set.format === 'csv') return csvReader(set, files, set.options.skipFooter ? 'padded' : undefined);
  if (set.format === 'json') return jsonReader(set, files);
  if (set.format === 'text') return textReader(set, files);
  return `${selected(set)}FROM read_parquet(${files}, union_by_name = true, hive_partitioning = false, filename = '${FILE}')`;
}

const dollarQuoted = (text: string): string => (text.includes('$') ? duckText(text) : `$$${text}$$`);

/** A reader fails on an empty list, so its query is only made if there are files. */
function filled(set: FileSet, table: string, reader: string): string[] {
  const columns = set.raw.map((one) => `${duckName(one.name)} ${duckType(one.type)}`);
  return [
    `CREATE OR REPLACE TEMP TABLE ${table} (${columns.join(', ')}, ${FILE} VARCHAR)`,
    `INSERT INTO ${table} BY NAME FROM query(CASE WHEN ${variable(set.name)} IS NULL THEN 'SELECT NULL AS ${FILE} LIMIT 0' ELSE\n  ${dollarQuoted(reader)} END)`,
  ];
}

/** A footer may have fewer fields than the table. No other row may. */
function withoutFooter(set: FileSet, rows: number): string[] {
  const [text, whole] = [`${set.name}_text`, `${set.name}_whole`];
  return [
    `DELETE FROM ${text} WHERE rowid IN (\n  SELECT rowid FROM ${text} QUALIFY row_number() OVER (PARTITION BY ${FILE} ORDER BY rowid DESC) <= ${rows})`,
    ...filled(set, whole, csvReader(set, variable(set.name), 'dropped')),
    `SELECT error(${FILE} || ' has a row with too few fields.') FROM (FROM ${text} EXCEPT ALL FROM ${whole})`,
  ];
}

function trimmed({ name, raw, options }: FileSet): string[] {
  const { ignoreLeadingWhiteSpace: leading, ignoreTrailingWhiteSpace: trailing } = options;
  const trim = leading && trailing ? 'trim' : leading ? 'ltrim' : trailing && 'rtrim';
  const sets = raw
    .map((one) => duckName(one.name))
    .map((one) => `${one} = if(${one} = '', '', nullif(${trim}(${one}), ''))`);
  return trim ? [`UPDATE ${name}_text SET\n  ${sets.join(',\n  ')}`] : [];
}

export const namingFiles = (set: FileSet): string =>
  `SET VARIABLE ${set.name} = (SELECT list(loadbook_unglob(${FILE}) ORDER BY last_modified, path) FROM ${listOf(set)} WHERE size > 0)`;

/** Fills a table with the text of the listed files. */
export function readText(set: FileSet): string[] {
  const { skipFooter } = set.options;
  const isCsv = set.format === 'csv' && !set.prepared;
  return [
    namingFiles(set),
    ...filled(set, `${set.name}_text`, readerOf(set, variable(set.name))),
    ...(isCsv && skipFooter ? withoutFooter(set, skipFooter) : []),
    ...(isCsv ? trimmed(set) : []),
  ];
}

/** That table, with each row's file as `loadbook_listed`. */
export const withFiles = (set: FileSet): string =>
  `${set.name}_text JOIN (SELECT ${FILE}, listed AS loadbook_listed FROM ${listOf(set)} AS listed) USING (${FILE})`;

export function typedView(set: FileSet, functions: Functions): string {
  const { items, kept } = converted(set, WORDS, functions);
  const facts = [
    `{file_path: loadbook_listed.path, file_name: parse_filename(${FILE}), file_size: loadbook_listed.size::BIGINT,\n    file_modification_time: loadbook_listed.last_modified::TIMESTAMP} AS _metadata`,
    `loadbook_listed.path AS ${TRACE_COLUMNS.file.name}`,
    `${set.name}_text.rowid AS ${TRACE_COLUMNS.position.name}`,
  ];
  const where = kept.length > 0 ? `\nWHERE ${kept.join('\n  AND ')}` : '';
  return `SELECT\n  ${[...items, ...facts].join(',\n  ')}\nFROM ${withFiles(set)}${where}`;
}

/** Reads the listed files as text, and makes the view that converts it. */
export const reading = (set: FileSet, functions: Functions): string[] => [
  ...step('read', readText(set)),
  ...step('convert', [`CREATE OR REPLACE TEMP VIEW ${set.name} AS ${typedView(set, functions)}`]),
];

export const fileRelation = ({ name, columns }: FileSet): Relation => ({
  sql: name,
  columns,
  fromFiles: true,
  traces: { file: TRACE_COLUMNS.file.name, position: TRACE_COLUMNS.position.name },
});
