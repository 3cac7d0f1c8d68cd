import type { Expression, Query, Select, Star } from '../sql/ast/index.ts';
import { sameName } from '../sql/names.ts';
import { codeTokens } from '../sql/tokens.ts';
import { children, findAll, type AnyNode } from '../sql/walk.ts';
import { indent, spellName, spellText, splice, statementsOf } from './spelling.ts';

const LINE_LENGTH = 100;

/** `mask` hides each letter and digit. `hash` hides the value but still lets equal values be joined. */
export type ColumnEdit =
  | { do: 'rename'; to: string }
  | { do: 'cast'; type: string }
  | { do: 'parse-date'; pattern: string }
  | { do: 'trim' | 'mask' | 'hash' | 'drop' };

/**
 * Changes one of the columns, `names`, of a cell's last query or view, and leaves its rows and other columns as they are.
 * Undefined if the cell ends in no such statement, or would be left with no columns.
 */
export function editColumn(text: string, names: readonly string[], at: number, edit: ColumnEdit): string | undefined {
  const column = names[at]!;
  // Names that repeat cannot be spelt out, and the changed column then comes before them.
  const before = names.slice(0, at).filter((name) => names.filter((other) => sameName(other, name)).length === 1);
  const statement = statementsOf(text)?.at(-1);
  const query = statement?.kind === 'create-view' && statement.columns.length === 0 ? statement.query : statement;
  if (query?.kind !== 'query') return undefined;
  const select = query.body;
  if (select.kind !== 'select') return editOutside(text, query, before, column, edit);

  const item = select.items.find((candidate) => sameName(outputName(candidate) ?? '', column));
  if (item && edit.do === 'drop' && select.items.length === 1) return undefined;
  if (!canEditInside(query, select, column, item)) return editOutside(text, query, before, column, edit);
  if (item) return editItem(text, select, item, column, edit);
  const star = select.items.find((candidate) => candidate.kind === 'star');
  const isWritten = star && text.slice(star.span.start, star.span.end).includes('*');
  const isFromStar = isWritten && select.items.every((other) => other === star || outputName(other) !== undefined);
  return isFromStar
    ? editStar(
        text,
        star,
        before.filter((name) => !select.items.some((other) => sameName(outputName(other) ?? '', name))),
        column,
        edit,
      )
    : editOutside(text, query, before, column, edit);
}

function outputName(item: Expression): string | undefined {
  if (item.kind === 'aliased') return item.names.length === 1 ? item.names[0] : undefined;
  return item.kind === 'column' ? item.parts.at(-1) : undefined;
}

/** False when the query's other clauses depend on the column as it comes out, by name or by position. */
function canEditInside(query: Query, select: Select, column: string, item: Expression | undefined): boolean {
  const { groupBy } = select;
  const keys = [...query.orderBy.map(({ value }) => value), ...(groupBy && 'keys' in groupBy ? groupBy.keys : [])];
  const isAll = (key: Expression): boolean => sameName(outputName(key) ?? '', 'all');
  if (select.distinct || groupBy?.mode === 'all' || keys.some((key) => key.kind === 'literal' || isAll(key)))
    return false;
  // FROM and WHERE see the input. So do the other items, unless the column is an alias.
  const seesInput = (node: AnyNode): boolean =>
    node === item ||
    node === select.from ||
    node === select.where ||
    (item?.kind !== 'aliased' && select.items.some((other) => other === node));
  const later = [...children(select).filter((node) => !seesInput(node)), ...query.orderBy];
  return !later.some((node) => findAll(node, 'column').some(({ parts }) => sameName(parts[0] ?? '', column)));
}

function editedValue(value: string, edit: ColumnEdit): string {
  switch (edit.do) {
    case 'cast':
      return `CAST(${value} AS ${edit.type})`;
    case 'parse-date': {
      const hasTime = /[HhKkms]/.test(edit.pattern.replaceAll(/'[^']*'/g, ''));
      return `${hasTime ? 'to_timestamp' : 'to_date'}(${value}, ${spellText(edit.pattern)})`;
    }
    case 'trim':
      return `trim(${value})`;
    case 'mask':
      return `mask(CAST(${value} AS STRING))`;
    case 'hash':
      return `sha2(CAST(${value} AS STRING), 256)`;
    default:
      return value;
  }
}

const editedItem = (value: string, column: string, edit: ColumnEdit): string =>
  `${editedValue(value, edit)} AS ${spellName(edit.do === 'rename' ? edit.to : column)}`;

function editItem(text: string, select: Select, item: Expression, column: string, edit: ColumnEdit): string {
  if (edit.do === 'drop') return dropItem(text, select.items, item);
  const { span } = item.kind === 'aliased' ? item.value : item;
  return splice(text, item.span, editedItem(text.slice(span.start, span.end), column, edit));
}

/** Removes an item and one comma, and leaves the comments around them. */
function dropItem(text: string, items: readonly Expression[], item: Expression): string {
  const index = items.indexOf(item);
  const [before, after] = index + 1 < items.length ? [item, items[index + 1]] : [items[index - 1], item];
  const [comma = item.span] = codeTokens(text, { start: before?.span.end ?? 0, end: after?.span.start ?? 0 });
  const start = Math.min(comma.start, item.span.start);
  const end = Math.max(comma.end, item.span.end);
  const between = text.slice(Math.min(comma.end, item.span.end), Math.max(comma.start, item.span.start));
  const rest = before === item ? text.slice(end).trimStart() : text.slice(end);
  return text.slice(0, start) + (between.trim() === '' ? '' : between) + rest;
}

/** Names with commas between them, on as many lines as they need. */
const nameList = (names: readonly string[]): string =>
  names.join(', ').length <= LINE_LENGTH ? names.join(', ') : names.join(',\n  ');

/**
 * A star's text with one of its columns changed. The star stays, so that columns that appear later still come through.
 * Those `before` the changed one are spelt out, so that every column keeps its place.
 */
function editedStar(
  star: string,
  qualifier: string,
  before: readonly string[],
  column: string,
  edit: ColumnEdit,
): string {
  const leading = edit.do === 'drop' ? [] : before.map(spellName);
  const left = nameList([...leading, spellName(column)]);
  const rest = star.endsWith(')') ? `${star.slice(0, -1)}, ${left})` : `${star} EXCEPT (${left})`;
  if (edit.do === 'drop') return rest;
  const items = [
    nameList(leading.map((name) => qualifier + name)),
    editedItem(qualifier + spellName(column), column, edit),
    rest,
  ];
  return items.filter(Boolean).join(',\n  ');
}

function editStar(text: string, { span }: Star, before: readonly string[], column: string, edit: ColumnEdit): string {
  const star = text.slice(span.start, span.end);
  return splice(text, span, editedStar(star, star.slice(0, star.indexOf('*')), before, column, edit));
}

function editOutside(
  text: string,
  { span }: Query,
  before: readonly string[],
  column: string,
  edit: ColumnEdit,
): string {
  const inner = indent(text.slice(span.start, span.end));
  return splice(text, span, `SELECT ${editedStar('*', '', before, column, edit)}\nFROM (\n${inner}\n)`);
}
