import type { Explanation, FilePlace, Offenders, Position, SchemaColumn, Schemas } from '../../errors/error.ts';
import { sideBySide } from '../../explain/schemas.ts';
import { EXIT, raiseStatus } from '../status.ts';
import { printJsonLine } from './json.ts';
import { stderr, visible, visibleLines } from './terminal.ts';
import { padding, shorten, widthOf } from './width.ts';

/** The cells or script that positions refer to, by id. */
export type Texts = ReadonlyMap<string, { text: string; name?: string }>;

/** How much of a long line is shown on each side of the fault. */
const CONTEXT = 60;
const RAW_LINES = 8;
const SCHEMA_ROWS = 20;

function excerpt({ source, start, end, line, column }: Position, texts?: Texts): string[] {
  const { text, name } = texts?.get(source) ?? {};
  if (text === undefined) return [];
  const shown = (part: string): string => visible(part.replaceAll('\t', '  '));
  const lead = text.slice(start - column + 1, start);
  const before = shown(lead.length > CONTEXT ? `…${lead.slice(-CONTEXT)}` : lead);
  const [rest = ''] = text.slice(start).split(/\r?\n/, 1);
  const after = shorten(shown(rest), CONTEXT);
  const marks = '^'.repeat(Math.max(1, Math.min(widthOf(shown(rest.slice(0, end - start))), widthOf(after))));
  const gutter = ' '.repeat(String(line).length);
  return [
    stderr.paint('dim', `  at ${name ? `${visible(name)}, ` : ''}line ${line}, column ${column}`),
    `  ${line} │ ${before}${after}`,
    `  ${gutter} │ ${' '.repeat(widthOf(before))}${stderr.paint('red', marks)}`,
  ];
}

function fileExcerpt({ path, line, column, raw }: FilePlace): string[] {
  const place = [path, line !== undefined && `line ${line}`, column !== undefined && `column ${column}`].filter(
    Boolean,
  );
  const record = raw === undefined ? [] : [`  ${line ?? ''} │ ${shorten(visible(raw), 3 * CONTEXT)}`];
  return [stderr.paint('dim', `  in ${visible(place.join(', '))}`), ...record];
}

/** Of a wide table, only the columns that differ are shown. */
function schemaLines(schemas: Schemas): string[] {
  const all = sideBySide(schemas);
  const rows = all.length > SCHEMA_ROWS ? all.filter(({ differs }) => differs).slice(0, SCHEMA_ROWS) : all;
  const cell = (column?: SchemaColumn): string =>
    column ? shorten(visible(`${column.name} ${column.type ?? ''}`.trim()), CONTEXT) : '-';
  const width = Math.max('Source'.length, ...rows.map(({ source }) => widthOf(cell(source))));
  const line = (mark: string, left: string, right: string): string =>
    `  ${mark} ${left}${padding(left, width)} │ ${right}`;
  return [
    line(' ', 'Source', 'Table'),
    ...rows.map(({ source, target, differs }) => line(differs ? '!' : ' ', cell(source), cell(target))),
    ...(rows.length < all.length ? [`    and ${all.length - rows.length} more`] : []),
  ];
}

function offenderLines({ columns, rows, more }: Offenders): string[] {
  const line = ({ problem, values }: Offenders['rows'][number]): string => {
    const pairs = values.map((value, index) => `${columns[index]!} = ${value ?? 'NULL'}`);
    return `  ${shorten(visible(`${problem}: ${pairs.join(', ')}`), 3 * CONTEXT)}`;
  };
  return ['Rows at fault:', ...rows.map(line), ...(more ? ['  and more'] : [])];
}

export function explanationLines(error: Explanation, texts?: Texts, output = stderr): string[] {
  const raw = error.file || !error.raw ? undefined : error.raw.trim().split('\n').slice(0, RAW_LINES);
  return [
    `${output.paint('red', 'Error:')} ${output.paint('bold', visible(error.summary))} ${output.paint('dim', `[${error.cause}]`)}`,
    ...(error.file ? fileExcerpt(error.file) : error.position ? excerpt(error.position, texts) : []),
    `Why: ${visibleLines(error.reason)}`,
    ...(error.schemas ? schemaLines(error.schemas) : []),
    ...(error.offenders ? offenderLines(error.offenders) : []),
    `Fix: ${visibleLines(error.resolution)}`,
    ...(raw ?? []).map((line) => output.paint('dim', `  ${shorten(visible(line), 5 * CONTEXT)}`)),
  ];
}

/** Prints an error, and sets the exit status. */
export function reportFailure(
  error: Explanation,
  { json, job }: { json?: boolean; job?: string },
  texts?: Texts,
): Promise<void> {
  raiseStatus(error.cause === 'outcome-unknown' ? EXIT.unknown : EXIT.failed);
  return json ? printJsonLine({ ok: false, error, job }) : stderr.lines(explanationLines(error, texts));
}
