import { splitStatements } from '../../core/sql/split.ts';
import { words } from '../../core/sql/parser/keywords.ts';
import { codeTokens, tokenize, type Token } from '../../core/sql/tokens.ts';
import { KEYWORDS } from './vocabulary.ts';

/** Something that a statement reads or writes, as it is written there. */
export interface NamedRelation {
  text: string;
  /** Its alias, or the last part of its name. */
  name: string;
}

/** What belongs at the caret. `start` is where the text to replace begins. */
export type Place = { start: number } & (
  | { wants: 'nothing' }
  | { wants: 'path'; folder: string }
  | { wants: 'option'; list: string; quoted: boolean }
  | { wants: 'option-value'; option: string }
  | { wants: 'relation'; qualifier: string }
  | { wants: 'value'; qualifier: string; relations: NamedRelation[] }
);

const BEFORE_RELATION = words('FROM JOIN INTO USING TABLE UPDATE OVERWRITE STREAM DESCRIBE');
const OPTION_LISTS = words('FORMAT_OPTIONS COPY_OPTIONS');

const isName = (token: Token | undefined): boolean => token?.kind === 'word' || token?.kind === 'quoted-name';
const unquoted = (text: string, { start, end }: Token): string => text.slice(start, end).replaceAll(/^[`']|[`']$/g, '');

/** Works on tokens, because text that is being typed rarely parses. */
export function placeAt(text: string, offset: number): Place {
  const all = tokenize(text, { start: 0, end: offset });
  const touching = all.at(-1)?.end === offset ? all.at(-1) : undefined;
  if (touching?.kind === 'comment' || touching?.kind === 'string') return { wants: 'nothing', start: offset };
  const typing = touching?.kind === 'word' || touching?.kind === 'unclosed' ? touching : undefined;
  const before = all.filter((token) => token !== typing && token.kind !== 'comment');
  const start = typing?.start ?? offset;
  if (typing?.kind === 'unclosed') return placeInQuotes(text, before, start, offset);

  const list = enclosingCall(before);
  const previous = before.at(-1)?.key ?? '';
  if (list === 'READ_FILES' && previous === ',') return { wants: 'option', list, quoted: false, start };

  const namesSomething = previous === 'AS' && !list.endsWith('CAST') && isAfterSelect(before);
  if (namesSomething) return { wants: 'nothing', start };

  let first = before.length;
  while (before[first - 1]?.key === '.' && isName(before[first - 2])) first -= 2;
  const qualifier = before
    .slice(first)
    .filter(isName)
    .map((token) => unquoted(text, token))
    .join('.');
  if (BEFORE_RELATION.has(before[first - 1]?.key ?? '')) return { wants: 'relation', qualifier, start };
  return { wants: 'value', qualifier, relations: relationsAround(text, offset), start };
}

const isAfterSelect = (before: readonly Token[]): boolean =>
  before.findLast(({ key }) => key === 'SELECT' || key === ';')?.key === 'SELECT';

function placeInQuotes(text: string, before: Token[], quote: number, offset: number): Place {
  const [name, previous] = [before.at(-2), before.at(-1)?.key];
  const list = enclosingCall(before);
  const start = quote + 1;
  const isPath =
    text[quote] === '`' ? previous === '.' : previous === 'FROM' || (list === 'READ_FILES' && previous === '(');
  if (isPath) {
    const folder = /^.*\//.exec(text.slice(start, offset))?.[0] ?? '';
    return { wants: 'path', folder, start: start + folder.length };
  }
  if (name && (previous === '=>' || (previous === '=' && OPTION_LISTS.has(list))))
    return { wants: 'option-value', option: unquoted(text, name), start };
  return OPTION_LISTS.has(list) ? { wants: 'option', list, quoted: true, start } : { wants: 'nothing', start };
}

/** The word before the bracket that is still open. */
function enclosingCall(before: readonly Token[]): string {
  let depth = 0;
  for (let at = before.length - 1; at >= 0 && before[at]!.key !== ';'; at--) {
    if (before[at]!.key === ')') depth++;
    else if (before[at]!.key === '(' && depth-- === 0) return before[at - 1]?.key ?? '';
  }
  return '';
}

export function relationsAround(text: string, offset: number): NamedRelation[] {
  const statement = splitStatements(text).findLast(({ start }) => start <= offset);
  const tokens = statement ? codeTokens(text, statement) : [];
  const isPlainName = (token: Token | undefined) => isName(token) && !KEYWORDS.has(token!.key);
  return tokens.flatMap((token, index) => {
    if (!BEFORE_RELATION.has(token.key) || !isPlainName(tokens[index + 1])) return [];
    let last = index + 1;
    while (tokens[last + 1]?.key === '.' && isName(tokens[last + 2])) last += 2;
    const name = tokens[last]!;
    if (name.key === 'READ_FILES') last = closingBracket(tokens, last + 1);
    const alias = tokens[last + (tokens[last + 1]?.key === 'AS' ? 2 : 1)];
    return [
      {
        text: text.slice(tokens[index + 1]!.start, tokens[last]!.end),
        name: unquoted(text, isPlainName(alias) ? alias! : name),
      },
    ];
  });
}

function closingBracket(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    if (tokens[at]!.key === '(') depth++;
    else if (tokens[at]!.key === ')' && --depth === 0) return at;
  }
  return tokens.length - 1;
}
