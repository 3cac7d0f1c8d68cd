/**
 * A phrase is a regular expression that ignores letter case. A space stands for any white space, `…` for a stretch of
 * any text, and `<column>` or another fact for a name, value, type or path, in whatever quotes the vendor uses.
 * Every part has a bound, so that no message can make a phrase slow.
 */
import type { Fact, Facts } from './rule.ts';

const QUOTED = String.raw`\x60[^\x60\n]{0,300}\x60|"[^"\n]{0,300}"|'[^'\n]{0,300}'`;
const WORD = String.raw`[\w$#@\u00c0-\uffff-]`;
const PART = String.raw`(?:${QUOTED}|\[[^\]\n]{1,300}\]|(?<!${WORD})${WORD}{1,128}(?!${WORD}))`;
const NAME = String.raw`${PART}(?:\.${PART}){0,5}`;
const VALUE = String.raw`'(?:[^'\n]|'\w){0,500}'|${QUOTED}|(?<!\S)\S{1,200}`;
const TYPE = String.raw`${QUOTED}|\w{1,40}(?: precision| varying| with(?:out)? time zone)?(?:\([\w, ]{1,20}\)|<\S{1,200}>)?`;

const SHAPES: Record<Exclude<Fact, 'detail' | 'fragment'>, string> = {
  column: NAME,
  table: NAME,
  schema: NAME,
  name: NAME,
  value: VALUE,
  near: VALUE,
  type: TYPE,
  from: TYPE,
  file: String.raw`${QUOTED}|(?<![^\s(=\[:])[^\s'"\x60,;()\[\]]{0,500}[^\s'"\x60,;()\[\].:]`,
  line: String.raw`\d{1,12}`,
  length: String.raw`\d{1,9}`,
  choices: String.raw`[^\n\]]{1,600}`,
};

const compiled = new Map<string, RegExp>();

function compile(phrase: string): RegExp {
  const source = phrase
    .replaceAll(/ (\??)/g, (_, optional) => String.raw`\s{${optional ? 0 : 1},9}`)
    .replaceAll('…', '[^]{0,400}?')
    .replaceAll(/(?<!\(\?)<([a-z]+)>/g, (_, fact: keyof typeof SHAPES) => `(?<${fact}>${SHAPES[fact]})`);
  const pattern = new RegExp(source, 'id');
  compiled.set(phrase, pattern);
  return pattern;
}

export const findPhrase = (phrase: string, text: string): RegExpExecArray | null =>
  (compiled.get(phrase) ?? compile(phrase)).exec(text);

function unquoted(fact: string, text: string): string {
  if (fact === 'choices') return text;
  if (['column', 'table', 'schema', 'name'].includes(fact)) return text.replaceAll(/[`"'[\]]/g, '');
  const inner = /^([`"'])([^]*)\1$/.exec(text)?.[2] ?? text.replace(/[.,;:]$/, '');
  return fact === 'value' || fact === 'near' ? inner : inner.replaceAll('`', '');
}

/** What these phrases pick out of a text. The first to name a fact counts. */
export function factsIn(phrases: readonly string[], text: string): Facts {
  const found = phrases
    .flatMap((phrase) => Object.entries<string | undefined>(findPhrase(phrase, text)?.groups ?? {}))
    .flatMap(([fact, written]): [string, string][] => (written ? [[fact, unquoted(fact, written)]] : []))
    .filter(([fact, value]) => value !== '' || fact === 'value');
  return Object.fromEntries(found.reverse());
}
