import { setFileOptions } from '../../compose/source.ts';
import { spellText, statementsOf } from '../../compose/spelling.ts';
import type { Cell } from '../../notebook/format.ts';
import { upstream } from '../../notebook/graph.ts';
import type { CopyInto, FileReference } from '../../sql/ast/index.ts';
import { findByName } from '../../sql/names.ts';
import { codeTokens } from '../../sql/tokens.ts';
import { findAll } from '../../sql/walk.ts';
import { inserting, replacing, type Fix, type Fixer, type Place } from './place.ts';

type Clause = 'FORMAT_OPTIONS' | 'COPY_OPTIONS';

export function settingCopyOption(
  label: string,
  cell: Cell,
  copy: CopyInto,
  clause: Clause,
  [name, value]: [string, string],
): Fix {
  const options = clause === 'COPY_OPTIONS' ? copy.copyOptions : copy.formatOptions;
  const written = findByName(options, name);
  if (written) return replacing(label, cell, written.value.span, spellText(value));
  const pair = `${spellText(name)} = ${spellText(value)}`;
  const last = options.at(-1);
  if (last) return inserting(label, cell, last.span.end, `, ${pair}`);
  // Databricks wants FORMAT_OPTIONS first.
  const next = codeTokens(cell.text, copy.span).find(({ key }) => key === 'COPY_OPTIONS');
  return next
    ? inserting(label, cell, next.start, `${clause} (${pair})\n`)
    : inserting(label, cell, copy.span.end, `\n${clause} (${pair})`);
}

const filesRead = ({ text }: Cell): FileReference[] =>
  (statementsOf(text) ?? []).flatMap((statement) => findAll(statement, 'files'));

/** With several sources in sight there is no telling which one the option belongs to. */
function settingReadOption(label: string, { cells, cell, statement }: Place, option: [string, string]): Fix[] {
  if (statement?.kind === 'copy-into') return [settingCopyOption(label, cell, statement, 'FORMAT_OPTIONS', option)];
  const sources = [...upstream(cells, cell.id), cell].flatMap((one) => filesRead(one).map(() => one));
  const [source] = sources;
  if (!source || sources.length > 1) return [];
  const text = setFileOptions(source.text, Object.fromEntries([option]));
  return text === source.text ? [] : [{ label, cell: source.id, text }];
}

function labelOf(name: string, value: string): string {
  if (name === 'decimalSeparator') return `Read the ${value === ',' ? 'comma' : 'point'} as the decimal mark`;
  return `Read the ${value.startsWith('d') ? 'day' : 'month'} first (${value})`;
}

export const readOptionFixes: Fixer = ({ settings = [] }, place) =>
  settings.flatMap(({ name, value }) => settingReadOption(labelOf(name, value), place, [name, value]));
