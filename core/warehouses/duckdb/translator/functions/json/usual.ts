/**
 * Most JSON is read alike by Spark and by DuckDB's own functions. One search of the text tells it from the rest, which takes
 * the exact and slower way. Each pattern here may match more than it must, and never less.
 */
import { duckText } from '../../../../../local/spelling.ts';
import { duckPath, type Step } from './paths.ts';
import { FRAGILE, NOT_STANDARD } from './text.ts';

/** Only such a key can be sought in the text. An escape could still hide one of its characters. */
export const isPlainKey = (key: string): boolean => /^[\w -]+$/.test(key);
const ESCAPED_LETTER = String.raw`\\u00[2-7]`;

/** A key up to its value. */
export const member = (key: string): string => String.raw`"${key}"\s*:\s*`;

/** `native` for standard JSON in which none of the `unusual` patterns is found, else `exact`. `text` is a name. */
export function usually(text: string, unusual: readonly string[], native: string, exact: string): string {
  const pattern = duckText(`(?s)${[NOT_STANDARD, ESCAPED_LETTER, ...unusual].join('|')}`);
  return `CASE WHEN json_valid(${text}) AND NOT regexp_matches(${text}, ${pattern}) THEN ${native} ELSE ${exact} END`;
}

/** The key in any other letter case. Two letters outside ASCII have a lower case inside it. */
function otherCase(key: string): string {
  const variants = Array.from(key, (letter, at) => {
    const other = letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
    return other === letter ? [] : [`${key.slice(0, at)}${other}(?i:${key.slice(at + 1)})`];
  }).flat();
  return [...variants.map((variant) => `"${variant}"`), String.raw`\x{130}|\x{212a}|\\u(?i:0130|212a)`].join('|');
}

/** The text at a path of keys and indexes that ends in a key. Any other path is always read the `exact` way. */
export function usualTextAt(text: string, steps: readonly Step[], exact: string): string {
  const last = steps.at(-1);
  const isPlain = steps.every((step) => ('key' in step ? isPlainKey(step.key) : step.index !== '*'));
  if (!isPlain || !last || !('key' in last)) return exact;
  const unusual = [
    String.raw`${member(last.key)}(?:[\[{](?:.*[:,\[])?\s*)?(?:${FRAGILE})`,
    `${member(last.key)}null.*${member(last.key)}`,
    ...steps.flatMap((step) => ('key' in step && !step.exact ? [otherCase(step.key)] : [])),
  ];
  return usually(text, unusual, `json_extract_string(${text}, ${duckPath(steps)})`, exact);
}
