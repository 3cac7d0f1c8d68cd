import type { LoadbookError, Span } from '../../errors/error.ts';
import { codeTokens, type Token } from '../tokens.ts';
import { excerpt, syntaxError, tooDeep, unsupported } from './errors.ts';

const MAX_NESTING = 300;

/** The parser's place in the tokens. It only moves forward, so parsing takes linear time. */
export class Cursor {
  readonly text: string;
  /** The names met so far that Databricks takes only in backticks: `"a"` and `$a`. */
  readonly foreignNames: { name: string; span: Span }[] = [];
  private readonly tokens: Token[];
  private readonly last: Token;
  private index = 0;
  private previousEnd: number;
  private depth = 0;
  private closers: Map<number, number> | undefined;

  constructor(text: string, within: Span) {
    this.text = text;
    this.tokens = codeTokens(text, within);
    this.previousEnd = within.start;
    const end = this.tokens.at(-1)?.end ?? within.start;
    this.last = { kind: 'symbol', key: '', start: end, end };
  }

  get start(): number {
    return (this.tokens[this.index] ?? this.last).start;
  }

  atEnd(ahead = 0): boolean {
    return this.index + ahead >= this.tokens.length;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.index + ahead] ?? this.last;
  }

  key(ahead = 0): string {
    return (this.tokens[this.index + ahead] ?? this.last).key;
  }

  next(): Token {
    const token = this.tokens[this.index++] ?? this.last;
    this.previousEnd = token.end;
    return token;
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** From `start` to the end of the last token taken. */
  spanFrom(start: number): Span {
    return { start, end: this.previousEnd };
  }

  spanAhead(count = 1): Span {
    return { start: this.start, end: this.peek(count - 1).end };
  }

  /** Whether these keywords or symbols come next, in this order. */
  at(...keys: string[]): boolean {
    for (let ahead = 0; ahead < keys.length; ahead++) if (this.key(ahead) !== keys[ahead]) return false;
    return true;
  }

  /** Most calls fail at their first key, and so return before any list is spread. */
  accept(...keys: string[]): boolean {
    if (this.key() !== keys[0] || (keys.length > 1 && !this.at(...keys))) return false;
    for (let count = keys.length; count > 0; count--) this.next();
    return true;
  }

  expect(...keys: string[]): void {
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at]!;
      if (this.key() !== key) throw this.expected(/\w/.test(key) ? key : `"${key}"`);
      this.next();
    }
  }

  /** Takes any one of these keywords. */
  acceptAny(...keys: string[]): boolean {
    return keys.some((key) => this.accept(key));
  }

  /** Takes one of the table's keywords and gives its meaning. */
  choose<const T>(meanings: Readonly<Record<string, T>>): T | undefined {
    return Object.hasOwn(meanings, this.key()) ? meanings[this.next().key] : undefined;
  }

  expectChoice<const T>(meanings: Readonly<Record<string, T>>): T {
    const meaning = this.choose(meanings);
    if (meaning === undefined)
      throw this.expected(
        Object.keys(meanings)
          .join(', ')
          .replace(/, (\w+)$/, ' or $1'),
      );
    return meaning;
  }

  /** Takes the `>` that ends a type, even from the front of `>>`. */
  closeAngle(): void {
    const token = this.peek();
    if (token.key.length < 2 || !token.key.startsWith('>')) return this.expect('>');
    this.previousEnd = token.start + 1;
    this.tokens[this.index] = { ...token, key: token.key.slice(1), start: token.start + 1 };
  }

  /** One or more items with commas between them. */
  list<T>(item: (cursor: Cursor) => T): T[] {
    const items = [item(this)];
    while (this.accept(',')) items.push(item(this));
    return items;
  }

  bracketed<T>(inside: (cursor: Cursor) => T): T {
    this.expect('(');
    const value = inside(this);
    this.expect(')');
    return value;
  }

  bracketedList<T>(item: (cursor: Cursor) => T): T[] {
    this.expect('(');
    const items = this.list(item);
    if (!this.accept(')')) throw this.expected('"," or ")"');
    return items;
  }

  /** How far ahead the token after the bracket that opens at `ahead` is. */
  pastBrackets(ahead: number): number {
    this.closers ??= pairBrackets(this.tokens);
    return (this.closers.get(this.index + ahead) ?? this.tokens.length) + 1 - this.index;
  }

  /** Passes over a bracket whose content means nothing here. */
  skipBrackets(): void {
    const inside = this.pastBrackets(0) - 2;
    this.expect('(');
    this.index += inside;
    this.expect(')');
  }

  /** Every rule that can contain itself goes through here, which keeps the call stack bounded. */
  nested<T>(rule: (cursor: Cursor) => T): T {
    if (++this.depth > MAX_NESTING) throw tooDeep(MAX_NESTING, this.spanAhead());
    const value = rule(this);
    this.depth--;
    return value;
  }

  /** Refuses, by name, any of these phrases that comes next. */
  refuse(phrases: readonly (readonly string[])[]): void {
    const phrase = phrases.find((keys) => this.at(...keys));
    if (phrase) throw unsupported(phrase.filter((key) => key !== '(').join(' '), this.spanAhead(phrase.length));
  }

  expected(what: string, resolution?: string): LoadbookError {
    const token = this.peek();
    const span = this.spanAhead();
    if (this.atEnd()) return syntaxError(`Expected ${what}, but the statement ends.`, span, resolution);
    const found = excerpt(this.textOf(token));
    if (token.kind === 'unclosed') {
      const mend = found.startsWith('/*')
        ? 'End the comment with */.'
        : 'Add the closing quote. In a string, write \\\\ for a backslash.';
      return syntaxError(`${found} is never closed.`, span, mend);
    }
    if (token.key === '${')
      return unsupported(
        'The ${name} form of a parameter',
        span,
        'Write :name, or IDENTIFIER(:name) for a table or column.',
      );
    if (/^[‘’“”]/.test(found))
      return syntaxError(`Expected ${what}, but found a curly quote.`, span, "Use straight quotes: '.");
    return syntaxError(
      `Expected ${what}, but found ${token.kind === 'symbol' ? `"${found}"` : found}.`,
      span,
      resolution,
    );
  }
}

function pairBrackets(tokens: readonly Token[]): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach(({ key }, index) => {
    if (key === '(') open.push(index);
    else if (key === ')') closers.set(open.pop() ?? -1, index);
  });
  return closers;
}

/** `'SORT BY, TABLESAMPLE ('` as the argument of `Cursor.refuse`. */
export const phrases = (list: string): string[][] => list.split(/,\s*/).map((phrase) => phrase.split(' '));
