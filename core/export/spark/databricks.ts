import { serializeNotebook, type Cell } from '../../notebook/format.ts';
import { findByName, quoteName, quoteText } from '../../sql/names.ts';
import { typeName } from '../../sql/types.ts';
import { headerText } from '../comments.ts';
import { cellBody } from '../layout.ts';
import { isTyped, skipsOthers, type FileSet } from '../reading/file-set.ts';
import type { NotebookPlan } from '../plan/steps.ts';
import { FILE, FOLDER, namesOf, readerOptions } from './files.ts';
import { parameterVariable } from './text.ts';
import { SparkWriter, type SparkHost } from './writer.ts';

const USAGE = `Import this file as a notebook, and run it on a SQL warehouse or on Databricks Runtime 14.3 or later, in ANSI mode.
Set the variables in the next cell first: relative paths start at \`${FOLDER}\`. Catalogs must exist already.`;

const RESCUED = 'loadbook_rescued';

function readFiles(set: FileSet, options: readonly [string, string][]): string {
  const all = [...options, ['recursiveFileLookup', String(set.selection.deep)], ['partitionColumns', '']];
  return `read_files(${namesOf(set).root},\n  ${all.map(([name, value]) => `${name!} => ${quoteText(value!)}`).join(',\n  ')})`;
}

/** Naming a rescued column makes Databricks pair each file's columns by name, and shows what the schema has no place for. */
function read(set: FileSet): string {
  const { text, chosen } = namesOf(set);
  const stored = isTyped(set) ? set.columns.filter(({ name }) => findByName(set.raw, name)) : set.raw;
  const schema = stored.map(({ name, type }) => `${quoteName(name)} ${typeName(type)}`).join(', ');
  const items = set.raw.map(({ name, type }) =>
    stored === set.raw ? quoteName(name) : `CAST(${quoteName(name)} AS ${typeName(type)}) AS ${quoteName(name)}`,
  );
  const stranger = `raise_error(concat('A file has a new column or type: ', ${RESCUED}))`;
  const isChosen = `map_contains_key(${chosen}, _metadata.file_path)`;
  const rescues = set.format !== 'text';
  const options: [string, string][] = rescues
    ? [
        ['schema', schema],
        ['rescuedDataColumn', RESCUED],
      ]
    : [];
  const tests =
    rescues && !skipsOthers(set)
      ? `\n  AND CASE WHEN ${RESCUED} IS NOT NULL AND ${isChosen} THEN ${stranger} ELSE true END`
      : '';
  return `CREATE OR REPLACE TEMP VIEW ${text} AS
SELECT ${items.join(', ')}, _metadata AS ${FILE}
FROM ${readFiles(set, [['format', set.format], ...options, ...readerOptions(set)])}
WHERE ${isChosen}${tests};`;
}

function open(set: FileSet): string {
  const { stored, root } = namesOf(set);
  const head = `CREATE OR REPLACE TEMP VIEW ${stored} AS SELECT *`;
  if (set.prepared)
    return `${head} FROM read_files(${FOLDER} || ${quoteText(`/${set.prepared}`)}, format => 'parquet');`;
  // IDENTIFIER does not take a path in every version.
  return `DECLARE OR REPLACE VARIABLE loadbook_statement STRING;
SET VAR loadbook_statement = '${head}, _metadata AS ${FILE} FROM delta.\`' || replace(${root}, '\`', '\`\`') || '\`';
EXECUTE IMMEDIATE loadbook_statement;`;
}

const run = (statement: string): string => `${statement};`;

const HOST: SparkHost = {
  fold: (name) => name,
  hasCatalogs: true,
  hasGeneratedColumns: true,
  defaultSchema: undefined,
  run,
  show: run,
  list: (set) =>
    `CREATE OR REPLACE TEMP VIEW ${namesOf(set).listing} AS\nSELECT _metadata AS ${FILE}${set.prepared ? ', content' : ''} FROM ${readFiles(set, [['format', 'binaryFile']])};`,
  read,
  open,
  onlyIf: (_, code) => code,
};

export function databricksScript(plan: NotebookPlan, name: string, notes: string[], location?: string): string {
  const writer = new SparkWriter(plan, HOST, notes);
  const cells = plan.cells.map((planned): Cell => {
    if (planned.cell.kind === 'markdown') return planned.cell;
    return { ...planned.cell, text: cellBody(planned, { mark: '--', quotes: false, notes, write: writer.write }) };
  });
  notes.push(...writer.notes);
  if (location === undefined) notes.push(`Upload the notebook's files to a volume, and set ${FOLDER} to it.`);
  if (plan.files.length > 0) notes.push(`Upload the prepared rows to ${FOLDER} too.`);
  const declare = (variable: string, value: string | undefined): string =>
    value === undefined
      ? `-- A secret: declare it before this notebook runs, or read it here with secret(scope, key).\nSELECT length(${variable}) > 0 AS is_set;`
      : `DECLARE OR REPLACE VARIABLE ${variable} STRING DEFAULT ${quoteText(value)};`;
  const variables = [
    declare(FOLDER, location ?? '/Volumes/catalog/schema/volume'),
    ...plan.parameters.live.map((one) => declare(parameterVariable(one), plan.parameters.defaultOf(one))),
  ];
  return serializeNotebook({
    cells: [
      { id: 'header', kind: 'markdown', text: headerText(name, USAGE, [...new Set(notes)]) },
      { id: 'variables', kind: 'sql', title: 'Parameters', text: variables.join('\n') },
      { id: 'setup', kind: 'sql', title: 'Set-up', text: writer.setup.join('\n') },
      ...cells,
    ],
  });
}
