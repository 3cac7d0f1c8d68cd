import type { Expression, FileReference, NamedArgument } from '../sql/ast/index.ts';
import { sameName } from '../sql/names.ts';
import { parseColumns, tryParse } from '../sql/parser/index.ts';
import { typeName } from '../sql/types.ts';
import { findAll } from '../sql/walk.ts';
import { keepComments } from './comments.ts';
import { bareText, indent, spellName, spellText, splice, statementsOf, wordsOf } from './spelling.ts';

/** Options of read_files by name, each value as text. Guards, `lineage` and `latestFile` are among them. */
export type FileOptions = Record<string, string>;

export interface SourceForm {
  /** The name of the view. */
  name: string;
  path: string;
  /** Whether a load takes only the files that it has not loaded. */
  stream: boolean;
  options: FileOptions;
  /** Types that the user chose, in Spark's spelling. They are written as `schemaHints`. */
  columnTypes: { name: string; type: string }[];
}

/** Detected afresh in each file, unless the user pins them: a later file that differs would lose rows or letters unnoticed. */
const VARIES_BY_FILE = ['skipRows', 'encoding', 'quote', 'escape', 'ignoreLeadingWhiteSpace'];

/** A new source's options, with what its first reading detected. */
export function withPinned(options: FileOptions, detected: FileOptions = {}): FileOptions {
  const pinned = Object.entries(detected).filter(([name]) => !VARIES_BY_FILE.includes(name) && !(name in options));
  return { ...options, ...Object.fromEntries(pinned) };
}

/** Options whose value is text even when it looks like a number or a flag. */
const TEXT_OPTIONS = [
  'nullValue',
  'sheet',
  'sep',
  'delimiter',
  'quote',
  'escape',
  'comment',
  'pathGlobFilter',
  'fileFilter',
];

function spellOption([name, value]: [string, string]): string {
  const isBare =
    /^(?:true|false|0|[1-9]\d{0,8})$/.test(value) && !TEXT_OPTIONS.some((option) => sameName(option, name));
  return `${spellName(name)} => ${isBare ? value : spellText(value)}`;
}

const readFilesCall = (stream: boolean, args: readonly string[]): string =>
  `${stream ? 'STREAM ' : ''}read_files(${args.length === 1 ? args.join('') : `\n${indent(args.join(',\n'))}\n`})`;

/** The form's options with its column types among them. */
export function allOptions({ options, columnTypes }: SourceForm): FileOptions {
  const schemaHints = columnTypes.map((column) => `${spellName(column.name)} ${column.type}`).join(', ');
  return schemaHints === '' ? options : { ...options, schemaHints };
}

function sourceSql(form: SourceForm): string {
  const { name, path, stream } = form;
  const entries = Object.entries(allOptions(form));
  const call = readFilesCall(stream, [spellText(path), ...entries.map(spellOption)]);
  return `CREATE OR REPLACE TEMP VIEW ${spellName(name)} AS\nSELECT * FROM ${call};`;
}

/** The cell for a Source form. It keeps the comments of `previous`, and all of it if the form has not changed. */
export function writeSource(form: SourceForm, previous = ''): string {
  const sql = sourceSql(form);
  const before = readSource(previous);
  return before && sourceSql(before) === sql ? previous : keepComments(previous, sql);
}

const constantOf = (value: Expression): string | undefined =>
  value.kind === 'literal' && ['string', 'boolean', 'int', 'bigint', 'decimal'].includes(value.type.kind)
    ? (value.value ?? undefined)
    : undefined;

const constantOptions = (options: readonly NamedArgument[]): [string, string][] =>
  options.flatMap(({ name, value }): [string, string][] => {
    const constant = constantOf(value);
    return constant === undefined ? [] : [[name, constant]];
  });

/** The form for a cell, or undefined if the cell says anything that the form cannot show. */
export function readSource(text: string): SourceForm | undefined {
  const [view, other] = statementsOf(text) ?? [];
  if (other || view?.kind !== 'create-view' || !view.temporary || view.ifNotExists) return undefined;
  const [files] = findAll(view, 'files');
  const [name, qualifier] = view.name.parts;
  if (!files || name === undefined || qualifier !== undefined) return undefined;
  const lead = wordsOf(text, { start: view.name.span.end, end: files.source.start });
  if (lead.join(' ') !== 'SELECT * FROM' || files.source.end !== view.span.end) return undefined;

  const path = constantOf(files.path);
  const entries = constantOptions(files.options);
  if (path === undefined || new Set(entries.map(([option]) => option.toLowerCase())).size !== files.options.length)
    return undefined;
  const hints = entries.find(([option]) => sameName(option, 'schemaHints'));
  const columns = hints && tryParse(() => parseColumns(hints[1]));
  const options = Object.fromEntries(entries.filter((entry) => !columns || entry !== hints));
  return {
    name,
    path,
    stream: files.stream,
    options: files.format ? { format: files.format } : options,
    columnTypes: (columns ?? []).map((column) => ({ name: column.name, type: spellType(typeName(column.type)) })),
  };
}

/** In upper case, unless it holds the names of fields. */
export const spellType = (type: string): string => (type.includes('struct<') ? type : type.toUpperCase());

/** The files that a cell's loads follow: its stream, or else its first read_files. */
function mainFiles(text: string): FileReference | undefined {
  const statements = (statementsOf(text) ?? []).filter(({ kind }) => kind !== 'copy-into');
  const references = statements.flatMap((statement) => findAll(statement, 'files'));
  return references.find(({ stream }) => stream) ?? references[0];
}

/** The constant options of the read_files in any cell, whether or not the Source form can show the cell. */
export function readFileOptions(text: string): { stream: boolean; options: FileOptions } | undefined {
  const files = mainFiles(text);
  return files && { stream: files.stream, options: Object.fromEntries(constantOptions(files.options)) };
}

/** Sets options of the read_files in any cell; undefined removes one. The Load form keeps its guards there. */
export function setFileOptions(text: string, changes: Readonly<Record<string, string | undefined>>): string {
  const files = mainFiles(text);
  if (!files) return text;
  const written = files.options.map(({ name, span }) => ({ name, sql: bareText(text, span) }));
  if (files.format) written.push({ name: 'format', sql: spellOption(['format', files.format]) });
  for (const [name, value] of Object.entries(changes)) {
    const index = written.findIndex((option) => sameName(option.name, name));
    const replacement = value === undefined ? [] : [{ name, sql: spellOption([name, value]) }];
    written.splice(index === -1 ? written.length : index, 1, ...replacement);
  }
  const constantPath = constantOf(files.path);
  const path = constantPath === undefined ? bareText(text, files.path.span) : spellText(constantPath);
  const previous = text.slice(files.source.start, files.source.end);
  const call = readFilesCall(files.stream, [path, ...written.map(({ sql }) => sql)]);
  return wordsOf(call).join(' ') === wordsOf(previous).join(' ')
    ? text
    : splice(text, files.source, keepComments(previous, call));
}
