import type { Span } from '../../../../errors/error.ts';
import type { Between, Binary, Case, Expression, In, Is, Like } from '../../../../sql/ast/index.ts';
import { BOOLEAN, isNested, STRING } from '../../../../sql/types.ts';
import { once, onceAround } from '../bind.ts';
import { cast } from '../casts/cast.ts';
import { unify } from '../coercion.ts';
import { compare, comparisonType, requireComparable, type ComparisonOperator } from '../comparison.ts';
import { typeLabel, typeMismatch } from '../errors.ts';
import { rlike } from '../functions/regexes.ts';
import { like } from '../like.ts';
import { constant } from '../literals.ts';
import { mayFail } from '../raise.ts';
import { isStrict, type Scope } from '../scope.ts';
import type { Typed } from '../typed.ts';
import { lookUp } from './columns.ts';
import { isMembership, membership } from './subqueries.ts';
import { chain, translate } from './translate.ts';

export const truth = (sql: string, negated: boolean, span: Span): Typed => ({
  sql: negated ? `(NOT ${sql})` : sql,
  type: BOOLEAN,
  span,
});

/** Text and NULL convert under AND, OR and NOT, but not where they are the whole condition. */
export function asCondition(value: Typed, converts = true): Typed {
  const { kind } = value.type;
  if (kind === 'boolean' || (converts && (kind === 'void' || kind === 'string'))) return cast(value, BOOLEAN);
  throw typeMismatch(
    `A condition must be BOOLEAN, but this is ${typeLabel(value.type)}.`,
    value.span,
    'Compare it with something, as in x = 1 or x IS NOT NULL.',
  );
}

/** A condition that selects rows. Its ANDs stay plain, so that DuckDB can join and skip by them. */
export function predicate(node: Expression, scope: Scope): string {
  const values = chain(node, 'and', scope).map((term) =>
    isMembership(term) ? membership(term, term.among, scope) : translate(term, scope),
  );
  return values.map((value) => asCondition(value, values.length > 1).sql).join(' AND ');
}

/** Spark leaves the right side alone once the left has decided, where DuckDB would compute both. */
export function logical(node: Binary, scope: Scope): Typed {
  const word = node.operator.toUpperCase();
  const left = asCondition(translate(node.left, scope));
  const right = asCondition(translate(node.right, scope)).sql;
  if (!mayFail(right)) return truth(`(${left.sql} ${word} ${right})`, false, node.span);
  const decides = word === 'AND' ? 'NOT ' : '';
  const sql = onceAround(
    left,
    (first) => `CASE WHEN ${decides}${first.sql} THEN ${first.sql} ELSE ${first.sql} ${word} ${right} END`,
  );
  return truth(sql, false, node.span);
}

/** Pads literals and a CHAR column that they are compared with to one length. */
function padToChar(nodes: readonly Expression[], scope: Scope): Typed[] {
  const values = nodes.map((node) => translate(node, scope));
  const widths = nodes.map((node, index) => {
    const { type, constant: text } = values[index]!;
    if (type.kind !== 'string' && text !== null) return undefined;
    if (text !== undefined) return { size: Array.from(text ?? '').length, column: false };
    const declared = node.kind === 'column' ? lookUp(node.parts, scope, node.span, false)?.field.type : undefined;
    return declared?.kind === 'string' && declared.padded ? { size: declared.length ?? 0, column: true } : undefined;
  });
  if (widths.includes(undefined) || !widths.some((width) => width?.column)) return values;
  const size = widths.reduce((most, width) => Math.max(most, width!.size), 0);
  return values.map((value, index) => {
    const padding = ' '.repeat(size - widths[index]!.size);
    if (typeof value.constant === 'string') return constant(STRING, value.constant + padding, value.span);
    return padding && value.constant === undefined ? { ...value, sql: `(${value.sql} || '${padding}')` } : value;
  });
}

export function comparison(operator: ComparisonOperator, node: Binary, scope: Scope): Typed {
  const [left, right] = padToChar([node.left, node.right], scope);
  if (operator === '<=>' && isStrict(scope)) [left!, right!].forEach(requireComparable);
  return compare(operator, left!, right!, node.span);
}

export function isTest({ value, test, negated, span }: Is, scope: Scope): Typed {
  const operand = translate(value, scope);
  const { sql } = test === 'null' ? operand : asCondition(operand);
  return truth(`(${sql} IS ${negated ? 'NOT ' : ''}${test.toUpperCase()})`, false, span);
}

export function between(node: Between, scope: Scope): Typed {
  const { span } = node;
  const [value, low, high] = padToChar([node.value, node.low, node.high], scope);
  const sql = once(
    [value!],
    (bound) => `${compare('>=', bound, low!, span).sql} AND ${compare('<=', bound, high!, span).sql}`,
  );
  return truth(sql, node.negated, span);
}

export function inList(node: In, among: readonly Expression[], scope: Scope): Typed {
  const { span } = node;
  const values = padToChar([node.value, ...among], scope);
  const type = comparisonType(values.map((value) => value.type));
  if (!type) {
    const labels = new Set(values.map((value) => typeLabel(value.type)));
    throw typeMismatch(`IN cannot compare ${[...labels].join(' with ')}.`, span);
  }
  requireComparable({ type, span });
  const [value, ...choices] = values.map((each) => cast(each, type));
  const sql = isNested(type)
    ? once([value!], (bound) => choices.map((choice) => `${bound.sql} = ${choice.sql}`).join(' OR '))
    : `(${value!.sql} IN (${choices.map((choice) => choice.sql).join(', ')}))`;
  return truth(sql, node.negated, span);
}

export function likeAny(node: Like, scope: Scope): Typed {
  const { span, negated, operator, escape } = node;
  if (operator === 'rlike')
    return truth(rlike(translate(node.value, scope), translate(node.patterns[0]!, scope), span).sql, negated, span);
  const patterns = node.patterns.map((pattern) => translate(pattern, scope));
  const tests = (value: Typed): string =>
    patterns
      .map(
        (pattern) =>
          truth(like(value, pattern, span, { ignoreCase: operator === 'ilike', escape }).sql, negated, span).sql,
      )
      .join(node.quantifier === 'all' ? ' AND ' : ' OR ');
  const value = translate(node.value, scope);
  return truth(patterns.length === 1 ? tests(value) : once([value], tests), false, span);
}

export function caseWhen({ subject, branches, otherwise, span }: Case, scope: Scope): Typed {
  const tests = branches.map(({ when }) => translate(when, scope));
  const outcomes = [...branches.map(({ result }) => result), ...(otherwise ? [otherwise] : [])];
  const results = unify(
    outcomes.map((result) => translate(result, scope)),
    span,
  );
  const spell = (test: (value: Typed) => Typed): string =>
    `CASE ${tests.map((value, index) => `WHEN ${test(value).sql} THEN ${results[index]!.sql}`).join(' ')}${otherwise ? ` ELSE ${results.at(-1)!.sql}` : ''} END`;
  const sql = subject
    ? onceAround(translate(subject, scope), (bound) => spell((value) => compare('=', bound, value, value.span)))
    : `(${spell((value) => asCondition(value, false))})`;
  return { sql, type: results[0]!.type, span };
}
