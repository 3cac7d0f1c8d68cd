import type { Span } from '../errors/error.ts';

/** A hint is a `comment`. `unclosed` is a string, quoted name or comment that runs to the end of the text. */
export type TokenKind = 'word' | 'quoted-name' | 'string' | 'number' | 'symbol' | 'comment' | 'unclosed';

export interface Token extends Span {
  kind: TokenKind;
  /** A word in upper case, or a symbol. Empty for the other kinds, so quoted text never passes for a keyword. */
  key: string;
}

const SPACE = /\s*/y;
const NUMBER = /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?(?:bd|[lsydf])?(?!\w)/iy;
const ASCII_WORD = /[A-Za-z_]\w*(?![\w\x80-\uffff'"])/y;
const WORD = /\$?[\p{L}\p{N}\p{M}_]+/uy;
const SYMBOL = /<=>|>>>|\?::|<[>=<]|>[>=]|![=<>]|=[=>]|->|\|[|>]|::|\$\{|[^]/uy;
const PLAIN_SYMBOLS = '.=*<>+-/:;|![]%';
const REST_OF_LINE = /[^\r\n]*/y;

/** Splits SQL into tokens that cover all of it but white space. It never throws. */
export const tokenize = (text: string, within?: Span): Token[] => scan(text, within, true);

/** The tokens that carry meaning. */
export const codeTokens = (text: string, within?: Span): Token[] => scan(text, within, false);

function scan(text: string, within: Span | undefined, keepsComments: boolean): Token[] {
  const source = text.slice(0, within?.end);
  const tokens: Token[] = [];
  let token: Token | undefined;
  for (let start = within?.start ?? 0; start < source.length;) {
    const code = source.charCodeAt(start);
    // Most gaps are one space or one line break, which needs no pattern.
    const gap =
      code === 0x20 || code === 0x0a ? 1 : code > 0x20 && code < 0x7f ? 0 : endOfMatch(SPACE, source, start) - start;
    if (gap > 0) start += gap;
    else {
      token = readToken(source, start, token);
      if (keepsComments || token.kind !== 'comment') tokens.push(token);
      start = token.end;
    }
  }
  return tokens;
}

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function readToken(text: string, start: number, previous: Token | undefined): Token {
  const first = text.charAt(start);
  if (first === ',' || first === '(' || first === ')') return { kind: 'symbol', key: first, start, end: start + 1 };
  ASCII_WORD.lastIndex = start;
  if (first >= 'A' && ASCII_WORD.test(text)) return word(text, start, ASCII_WORD.lastIndex);
  const second = text[start + 1];
  if (first === "'" || first === '"') return enclosed('string', text, start, endOfQuoted(text, start));
  if (first === '`') return enclosed('quoted-name', text, start, endOfQuoted(text, start));
  if ((first === 'r' || first === 'R') && (second === "'" || second === '"')) {
    return enclosed('string', text, start, text.indexOf(second, start + 2) + 1);
  }
  if (first === '/' && second === '*') return enclosed('comment', text, start, endOfBlockComment(text, start));
  if (first === '-' && second === '-') return enclosed('comment', text, start, endOfLineComment(text, start));
  if (first === '/' && second === '/' && cannotDivide(text, start, previous)) {
    return enclosed('comment', text, start, endOfMatch(REST_OF_LINE, text, start));
  }
  const numberEnd = first <= '9' ? endOfMatch(NUMBER, text, start) : start;
  if (numberEnd > start) return { kind: 'number', key: '', start, end: numberEnd };
  // The classes of Unicode take milliseconds to compile, so they are kept from plain symbols.
  const wordEnd = PLAIN_SYMBOLS.includes(first) ? start : endOfMatch(WORD, text, start);
  if (wordEnd > start) return word(text, start, wordEnd);
  const end = endOfMatch(SYMBOL, text, start);
  return { kind: 'symbol', key: text.slice(start, end), start, end };
}

const word = (text: string, start: number, end: number): Token => ({
  kind: 'word',
  key: text.slice(start, end).toUpperCase(),
  start,
  end,
});

/** An `end` of 0 means that the closing mark is missing. */
const enclosed = (kind: TokenKind, text: string, start: number, end: number): Token =>
  end === 0 ? { kind: 'unclosed', key: '', start, end: text.length } : { kind, key: '', start, end };

function endOfQuoted(text: string, start: number): number {
  const quote = text[start];
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '\\' && quote !== '`') at++;
    else if (text[at] === quote && text[++at] !== quote) return at;
  }
  return 0;
}

/** Block comments nest. */
function endOfBlockComment(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text.startsWith('/*', at)) depth++;
    else if (text.startsWith('*/', at)) depth--;
    else continue;
    at++;
    if (depth === 0) return at + 1;
  }
  return 0;
}

/** In Spark, a backslash at the end of the line carries the comment on. */
function endOfLineComment(text: string, start: number): number {
  let end = endOfMatch(REST_OF_LINE, text, start);
  while (text.startsWith('\\\n', end - 1)) end = endOfMatch(REST_OF_LINE, text, end + 1);
  return end;
}

/** Upsolver's `//` is a comment only where nobody could mean `7 // 2`, which would lose its divisor in silence. */
function cannotDivide(text: string, start: number, previous: Token | undefined): boolean {
  return !previous || [',', '(', ';'].includes(previous.key) || /[\r\n]/.test(text.slice(previous.end, start));
}
