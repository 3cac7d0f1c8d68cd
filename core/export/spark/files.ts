import { TRACE_COLUMNS } from '../../local/relation.ts';
import { quoteName, quoteText } from '../../sql/names.ts';
import { typeName } from '../../sql/types.ts';
import { optionsFor } from '../../warehouses/databricks/remote/reader.ts';
import { CHANGED_FILE, NOT_PREPARED } from '../layout.ts';
import { ARGUMENT, converted, type Definition, type Functions } from '../reading/converted.ts';
import { isTyped, type FileSet } from '../reading/file-set.ts';
import { latestFirst, timeTests } from '../reading/selection.ts';
import type { Parameters } from '../plan/variables.ts';
import { parameterVariable, type Extras } from './text.ts';

export const FOLDER = 'notebook_folder';
/** The column in which the views of listed and of read files keep Spark's `_metadata`. */
export const FILE = 'loadbook_file';

/** The variables and views of one source. */
export const namesOf = ({ name }: FileSet) => ({
  root: `${name}_root`,
  listing: `${name}_listing`,
  /** A map from each file's address to its path, its size, and its path below the root. */
  chosen: `${name}_chosen`,
  text: `${name}_text`,
  /** The rows of a Delta table, or those that were prepared. */
  stored: `${name}_stored`,
});

export const declarations = (set: FileSet): string[] => [
  `DECLARE OR REPLACE VARIABLE ${namesOf(set).root} STRING`,
  `DECLARE OR REPLACE VARIABLE ${namesOf(set).chosen} MAP<STRING, STRUCT<path: STRING, size: BIGINT, below: STRING>>`,
];

/** A Delta table is read whole, and names its own files. */
export const isListed = ({ format }: FileSet): boolean => format !== 'delta';

export function readerOptions({ format, files, options }: FileSet): [string, string][] {
  const mode =
    isTyped({ format }) || format === 'text' ? undefined : options.mode === 'DROPMALFORMED' ? options.mode : 'FAILFAST';
  const all = { ...optionsFor(format, files, { ...options, primitivesAsString: true }, false), mode };
  return Object.entries(all).flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, String(value)]],
  );
}

function baseOf({ selection: { base, written } }: FileSet, parameters: Parameters): string {
  if (base.every((part) => 'text' in part)) return quoteText(written);
  const parts = base.map((part) => {
    if ('text' in part) return quoteText(part.text);
    const isLive = parameters.live.includes(part.parameter);
    return isLive ? parameterVariable(part.parameter) : quoteText(parameters.values.get(part.parameter)!);
  });
  return `rtrim('/', ${parts.join(' || ')})`;
}

export function setRoot(set: FileSet, parameters: Parameters): string {
  const base = baseOf(set, parameters);
  const under = `rtrim('/', ${FOLDER}) || '/' || ${base}`;
  const isPlain =
    base === quoteText(set.selection.written) && /^\w[^:]*$/.test(set.selection.written) && !base.includes('/.');
  if (isPlain) return `SET VAR ${namesOf(set).root} = ${under}`;
  const whole = `if(${base} RLIKE '^(/|[A-Za-z0-9]+:)', ${base}, ${under})`;
  return `SET VAR ${namesOf(set).root} = regexp_replace(${whole}, '(/[.]|/[^/.][^/]*/[.][.])(?=/|$)', '')`;
}

/** Fixes the list of files, so that one that arrives during the run is neither half read nor recorded. `mine` gives the load's progress. */
export function choose(set: FileSet, parameters: Parameters, mine: string): string {
  const { root, listing, chosen } = namesOf(set);
  const { isFile, tests } = set.selection;
  const base = baseOf(set, parameters);
  const subjects = { below: 'below', name: "substring_index(address, '/', -1)" };
  const { latestFile, maxFilesPerRun } = set.delivery;
  const conditions = [
    ...tests.map(
      ({ subject, pattern, excludes }) =>
        `${subjects[subject]} ${excludes ? 'NOT ' : ''}RLIKE ${quoteText(`^(?:${pattern})$`)}`,
    ),
    ...timeTests(set, 'modified', 'TIMESTAMP'),
  ];
  const below = [
    `regexp_replace(${root}, '^[A-Za-z0-9]+:/*', '') || '/' AS start,`,
    'if(contains(address, start), substring(address, instr(address, start) + length(start)),',
    `  raise_error(address || ' is not under ' || ${root}))`,
  ].join('\n      ');
  const replaceAll = (text: string, pattern: string, prefix: string): string =>
    `regexp_replace(${text}, '${pattern}', '${prefix}$1')`;
  const isNew = {
    load: 'loaded_size IS NULL OR loaded_size <> size',
    replace: 'loaded_size IS NULL OR loaded_size <> size',
    skip: 'loaded_size IS NULL',
    stop: `CASE WHEN loaded_size <> size THEN raise_error(${quoteText(CHANGED_FILE)} || path) ELSE loaded_size IS NULL END`,
  }[set.changed];
  return [
    `SET VAR ${chosen} = (`,
    `  WITH listed AS (`,
    `    SELECT ${FILE}.file_path AS uri, ${FILE}.file_size AS size, ${FILE}.file_modification_time AS modified,`,
    `      url_decode(replace(uri, '+', '%2B')) AS address,`,
    `      ${isFile ? "''" : below} AS below`,
    `    FROM ${listing}`,
    `  ), matching AS (`,
    `    SELECT uri, size, modified, below, regexp_replace(${isFile ? base : `${base} || '/' || below`}, '^([.]/)+', '') AS path FROM listed`,
    ...(conditions.length > 0 ? [`    WHERE ${conditions.join('\n      AND ')}`] : []),
    ...(latestFile ? [`    ${latestFirst(latestFile, 'modified', replaceAll)}`] : []),
    ...(set.logged
      ? [
          '  ), pending AS (',
          '    SELECT * FROM matching',
          `    LEFT JOIN (SELECT path, max_by(size, loaded_at) AS loaded_size\n      ${mine} AND state = 'done' GROUP BY path) USING (path)`,
          `    WHERE ${isNew}`,
          ...(maxFilesPerRun ? [`    ORDER BY modified, path LIMIT ${maxFilesPerRun}`] : []),
        ]
      : []),
    '  )',
    `  SELECT map_from_entries(collect_list(struct(uri, struct(path, size, below)))) FROM ${set.logged ? 'pending' : 'matching'}`,
    ')',
  ].join('\n');
}

const castItems = ({ raw }: FileSet, table: string): string =>
  raw
    .map(({ name, type }) => `CAST(${table}.${quoteName(name)} AS ${typeName(type)}) AS ${quoteName(name)}`)
    .join(', ');

/** Makes the view `text` from the view `stored`. */
export function fromStored(set: FileSet): string {
  const { text, stored, listing, chosen } = namesOf(set);
  const head = `CREATE OR REPLACE TEMP VIEW ${text} AS\nSELECT ${castItems(set, stored)}`;
  if (!set.prepared) return `${head}, ${FILE} FROM ${stored}`;
  const listed = `try_element_at(${chosen}, ${FILE}.file_path)`;
  return `${head}, file.${FILE}
FROM (SELECT ${FILE}, ${listed} AS listed, sha2(content, 256) AS sha256 FROM ${listing} WHERE ${listed}.size > 0) AS file
LEFT JOIN ${stored} ON loadbook_below = file.listed.below AND loadbook_sha256 = file.sha256
WHERE CASE WHEN loadbook_sha256 IS NULL THEN raise_error(file.listed.path || ${quoteText(NOT_PREPARED)}) ELSE loadbook_row IS NOT NULL END`;
}

export const functionOf = ({ name, from, to, body }: Definition): string =>
  `CREATE OR REPLACE TEMPORARY FUNCTION ${name}(${ARGUMENT} ${typeName(from)}) RETURNS ${to.kind === 'string' ? 'string' : typeName(to)}\nRETURN ${body.text}`;

/** The view that converts the files' text, each value behind a check. */
export function typedView(set: FileSet, { metadata, file }: Extras, functions: Functions): string {
  const { chosen, text } = namesOf(set);
  const listed = `try_element_at(${chosen}, ${FILE}.file_path)`;
  const path = isListed(set) ? `${listed}.path` : `${FILE}.file_path`;
  const words = {
    name: quoteName,
    text: quoteText,
    fail: 'raise_error',
    path: `${FILE}.file_name`,
    below: `${listed}.below`,
  };
  const { items, kept } = converted(set, words, functions);
  const facts = `named_struct('file_path', ${path}, 'file_name', substring_index(${path}, '/', -1),\n    'file_size', ${FILE}.file_size, 'file_modification_time', ${FILE}.file_modification_time)`;
  if (metadata) items.push(`${facts} AS _metadata`);
  if (file) items.push(`${path} AS ${TRACE_COLUMNS.file.name}`);
  const where = kept.length > 0 ? `\nWHERE ${kept.join('\n  AND ')}` : '';
  return `CREATE OR REPLACE TEMP VIEW ${set.name} AS SELECT\n  ${items.join(',\n  ')}\nFROM ${text}${where}`;
}
