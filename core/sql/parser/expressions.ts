import type { BinaryOperator, Expression, Like, Node } from '../ast/index.ts';
import type { Cursor } from './cursor.ts';
import { syntaxError, unsupported } from './errors.ts';
import { atBareAlias, atQuery } from './keywords.ts';
import { stringValue } from './literals.ts';
import { name } from './names.ts';
import { operand, primary } from './operands.ts';
import { query } from './queries.ts';

/** From the loosest to the tightest. AND, OR, NOT and predicates such as IN are looser still. */
const LEVELS: Record<string, BinaryOperator>[] = [
  {
    '=': '=',
    '==': '=',
    '<>': '<>',
    '!=': '<>',
    '<': '<',
    '<=': '<=',
    '!>': '<=',
    '>': '>',
    '>=': '>=',
    '!<': '>=',
    '<=>': '<=>',
  },
  { '|': '|' },
  { '^': '^' },
  { '&': '&' },
  { '<<': '<<', '>>': '>>', '>>>': '>>>' },
  { '+': '+', '-': '-', '||': '||' },
  { '*': '*', '/': '/', '%': '%', DIV: 'div' },
];
const OPERATORS = new Map(
  LEVELS.flatMap((operators, level) => Object.entries(operators).map(([key, operator]) => [key, { operator, level }])),
);
const LIKE_OPERATORS: Record<string, Like['operator']> = {
  LIKE: 'like',
  ILIKE: 'ilike',
  RLIKE: 'rlike',
  REGEXP: 'rlike',
};

/** Most expressions are one name or literal in a list, and need not pass every level of precedence. */
export function expression(cursor: Cursor): Expression {
  const after = cursor.key(1);
  const isLone = (after === ',' || after === ')') && cursor.peek().kind !== 'symbol' && cursor.key() !== 'NOT';
  return isLone ? primary(cursor) : cursor.nested(disjunction);
}

/** An expression that may have an alias. */
export function namedExpression(cursor: Cursor): Expression {
  const value = expression(cursor);
  if (!cursor.accept('AS') && !atBareAlias(cursor)) return value;
  const names = cursor.at('(') ? cursor.bracketedList(name) : [name(cursor)];
  return { kind: 'aliased', value, names, span: cursor.spanFrom(value.span.start) };
}

/** Joins the terms of an associative chain into a tree whose height grows only with the logarithm of their number. */
export function balance<T extends Node>(terms: readonly T[], join: (left: T, right: T) => T): T {
  if (terms.length === 1) return terms[0]!;
  const middle = Math.ceil(terms.length / 2);
  return join(balance(terms.slice(0, middle), join), balance(terms.slice(middle), join));
}

function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  return { kind: 'binary', operator, left, right, span: { start: left.span.start, end: right.span.end } };
}

function chain(cursor: Cursor, key: string, operator: 'and' | 'or', term: (cursor: Cursor) => Expression): Expression {
  const first = term(cursor);
  if (cursor.key() !== key) return first;
  const terms = [first];
  while (cursor.accept(key)) terms.push(term(cursor));
  return balance(terms, (left, right) => binary(operator, left, right));
}

const disjunction = (cursor: Cursor): Expression => chain(cursor, 'OR', 'or', conjunction);
const conjunction = (cursor: Cursor): Expression => chain(cursor, 'AND', 'and', negation);

function negation(cursor: Cursor): Expression {
  const { key, start } = cursor.peek();
  const isColumn = key === 'NOT' && [',', 'AS'].includes(cursor.key(1));
  if (isColumn || (key !== 'NOT' && key !== '!')) return predicate(cursor, arithmetic(cursor));
  cursor.next();
  return { kind: 'unary', operator: 'not', value: cursor.nested(negation), span: cursor.spanFrom(start) };
}

/** Operands joined by operators of `lowest` level or tighter. */
export function arithmetic(cursor: Cursor, lowest = 0): Expression {
  let left = operand(cursor);
  for (let next = OPERATORS.get(cursor.key()); next && next.level >= lowest; next = OPERATORS.get(cursor.key())) {
    cursor.next();
    if (next.level === 0 && ['ANY', 'SOME', 'ALL'].includes(cursor.key()) && cursor.key(2) === 'SELECT') {
      throw unsupported(
        `A comparison with ${cursor.key()} (SELECT ...)`,
        cursor.spanAhead(),
        'Use IN, EXISTS, min() or max().',
      );
    }
    left = binary(next.operator, left, arithmetic(cursor, next.level + 1));
  }
  return left;
}

function predicate(cursor: Cursor, value: Expression): Expression {
  const key = cursor.key(cursor.key() === 'NOT' ? 1 : 0);
  if (key === 'IS') return isTest(cursor, value);
  if (key !== 'IN' && key !== 'BETWEEN' && !Object.hasOwn(LIKE_OPERATORS, key)) return value;
  const { start } = value.span;
  const negated = cursor.accept('NOT');
  if (cursor.accept('IN')) {
    const among = cursor.at('(') && atQuery(cursor, 1) ? cursor.bracketed(query) : cursor.bracketedList(expression);
    return { kind: 'in', value, among, negated, span: cursor.spanFrom(start) };
  }
  if (!cursor.accept('BETWEEN')) return like(cursor, value, negated);
  const low = arithmetic(cursor);
  cursor.expect('AND');
  return { kind: 'between', value, low, high: arithmetic(cursor), negated, span: cursor.spanFrom(start) };
}

function isTest(cursor: Cursor, value: Expression): Expression {
  cursor.expect('IS');
  const negated = cursor.accept('NOT');
  if (cursor.accept('DISTINCT', 'FROM')) {
    const same = binary('<=>', value, arithmetic(cursor));
    return negated ? same : { kind: 'unary', operator: 'not', value: same, span: same.span };
  }
  const test = cursor.expectChoice({ NULL: 'null', TRUE: 'true', FALSE: 'false', UNKNOWN: 'null' });
  return { kind: 'is', value, test, negated, span: cursor.spanFrom(value.span.start) };
}

function like(cursor: Cursor, value: Expression, negated: boolean): Like {
  const operator = cursor.expectChoice(LIKE_OPERATORS);
  const quantifier = cursor.key(1) === '(' ? cursor.choose({ ANY: 'any', SOME: 'any', ALL: 'all' }) : undefined;
  const patterns = quantifier ? cursor.bracketedList(expression) : [arithmetic(cursor)];
  const escape = cursor.accept('ESCAPE') ? stringValue(cursor) : undefined;
  const span = cursor.spanFrom(value.span.start);
  if (escape !== undefined && escape.length !== 1) throw syntaxError('ESCAPE takes exactly one character.', span);
  return { kind: 'like', operator, value, patterns, quantifier, escape, negated, span };
}
