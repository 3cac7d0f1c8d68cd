import type { Cause, Explanation, Schemas } from '../errors/error.ts';
import { redact } from '../errors/redact.ts';
import { clipped, listed } from '../errors/words.ts';
import { ruleFor } from './classify.ts';
import { vendorOf } from './codes.ts';
import { factsOf, meantName } from './facts.ts';
import type { Fact, Facts, Rule, Vendor } from './rule.ts';
import { schemasIn, sideBySide } from './schemas.ts';
import { coreLine, layersOf, markedSql } from './unwrap.ts';

const LONGEST_SUMMARY = 200;
const FACT = /\{(\w+)\}/g;

const UNKNOWN: Rule = {
  cause: 'unknown',
  summary: 'Loadbook does not know this error[: {detail}].',
  reason: 'It has no error class, code or wording that Loadbook has a rule for.',
  resolution: "Read the original message, and look up its code or first line in the warehouse's documentation.",
};

/** A sentence of a rule with the facts in their places. */
export function filled(template: string, facts: Facts): string {
  const isKnown = (part: string): boolean => [...part.matchAll(FACT)].every(([, fact]) => fact! in facts);
  return template
    .replaceAll(/\[([^\]]*)\]/g, (_, part: string) => (isKnown(part) ? part : ''))
    .replaceAll(FACT, (_, fact: Fact) => (facts[fact] ?? '').replaceAll('\n', ' '))
    .replace(/…\.$/, '…');
}

const LABELS: [Fact, string][] = [
  ['name', '{name}'],
  ['schema', 'the schema {schema}'],
  ['table', 'the table {table}'],
  ['column', 'the column {column}'],
  ['value', "the value '{value}'"],
  ['file', '{file}'],
  ['line', 'line {line}'],
];

/** As a whole word: a table called `t` is not mentioned by every word with that letter. */
const mentions = (said: string, words: string): boolean =>
  said
    .split(words)
    .some(
      (before, at, parts) => at + 1 < parts.length && !/[a-z\d]$/i.test(before) && !/^[a-z\d]/i.test(parts[at + 1]!),
    );

const namesSomething = (facts: Facts): boolean => LABELS.some(([fact]) => facts[fact]);

/** A sentence for whatever the message names and the rule's own sentences do not. */
function alsoNamed(facts: Facts, said: string): string | undefined {
  const left = LABELS.filter(
    ([fact]) => facts[fact] && !mentions(said, fact === 'line' ? `line ${facts.line}` : facts[fact]),
  );
  const places = left.map(([, label]) => filled(label, facts));
  return places.length > 0 ? `The message points to ${listed(places, Infinity)}.` : undefined;
}

/** Quoted text, numbers, paths and identifiers: what tells one message from another of its kind. */
const PARTICULARS = /(?<=[`"'])[^\s`"'.]+(?=[`"'])|\w*[\d_/]\w*/g;

/** The warehouse's own line, when it has particulars that no phrase picked out or when none picked anything. */
function ownWords(facts: Facts, said: string): string | undefined {
  const { detail } = facts;
  if (!detail || said.includes(detail)) return undefined;
  const addsSomething =
    !namesSomething(facts) || !(detail.match(PARTICULARS) ?? []).every((word) => mentions(said, word));
  return addsSomething ? `The warehouse's words: “${detail}”.` : undefined;
}

/** What the message says of this failure beyond the sentences of its rule. */
function particulars(facts: Facts, said: string): string {
  const { fragment } = facts;
  const quote = ownWords(facts, sentences(said, alsoNamed(facts, said)));
  return sentences(
    quote,
    alsoNamed(facts, sentences(said, quote)),
    fragment && !namesSomething(facts) ? `It marks ${fragment} in the SQL.` : undefined,
  );
}

function unpaired(schemas: Schemas | undefined): string[] {
  if (!schemas) return [];
  const rows = sideBySide(schemas);
  const extra = rows.flatMap(({ source, target }) => (source && !target ? source.name : []));
  const missing = rows.flatMap(({ source, target }) => (target && !source ? target.name : []));
  return [
    ...(extra.length > 0 ? [`The table has no place for ${listed(extra, 10)}.`] : []),
    ...(missing.length > 0 ? [`The data has nothing for ${listed(missing, 10)}.`] : []),
  ];
}

/** What the summary names first, or else the narrowest thing that the message names. */
function subjectOf({ summary }: Rule, facts: Facts): string | undefined {
  const named = [...summary.matchAll(FACT)].map(([, fact]) => fact);
  const subjects: Fact[] = ['column', 'name', 'table', 'schema', 'file'];
  const known = subjects.filter((fact) => facts[fact]);
  const fact = known.find((one) => named.includes(one)) ?? known[0];
  return fact && facts[fact];
}

function declarationOf({ notNull }: Rule, { column, length }: Facts): Pick<Explanation, 'declared'> {
  if (!column || !(notNull ?? length)) return {};
  return { declared: { column, notNull: notNull ?? false, ...(length && { length: Number(length) }) } };
}

const MISSPELLINGS: Cause[] = ['column-not-found', 'table-not-found', 'function-not-found'];

const sentences = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' ');

export interface MessageOrigin {
  /** Told from the text if left out. */
  vendor?: Vendor;
  /** The statement was written by Loadbook, so what the message quotes of it would mean nothing to the user. */
  generated?: boolean;
}

/** Explains any warehouse's error text. It never throws. */
export function explainMessage(message: string, origin: MessageOrigin = {}): Explanation {
  const raw = redact(message);
  const layers = layersOf(raw);
  const text = layers.join('\n');
  const vendor = origin.vendor ?? vendorOf(text);
  const rule = ruleFor(text, vendor) ?? UNKNOWN;
  const schemas = rule.cause === 'column-mismatch' ? schemasIn(raw) : undefined;
  // Two schemas say more than the line that lists them.
  const detail = schemas ? undefined : coreLine(layers);
  const fragment = origin.generated ? undefined : markedSql(raw);
  const facts = {
    ...(rule !== UNKNOWN && factsOf(rule, text)),
    ...(detail && { detail }),
    ...(fragment && { fragment }),
  };
  const subject = subjectOf(rule, facts);
  const suggestion = subject && MISSPELLINGS.includes(rule.cause) ? meantName(subject, facts.choices) : undefined;
  const summary = clipped(filled(rule.summary, facts), LONGEST_SUMMARY);
  const reason = sentences(filled(rule.reason, facts), ...unpaired(schemas));
  return {
    cause: rule.cause,
    summary,
    reason: sentences(reason, particulars(facts, `${summary} ${reason}`)),
    resolution: sentences(
      suggestion && `Did you mean ${suggestion}?`,
      filled(rule.resolution, facts),
      vendor && rule.on?.[vendor],
    ),
    raw,
    ...(subject && { subject }),
    ...(suggestion && { meant: suggestion }),
    ...declarationOf(rule, facts),
    ...(schemas && { schemas }),
  };
}
