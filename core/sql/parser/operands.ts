import type { Case, Expression, JsonPath, Lambda, Parameter } from '../ast/index.ts';
import { BOOLEAN, VOID } from '../types.ts';
import { call } from './calls.ts';
import type { Cursor } from './cursor.ts';
import { dataType } from './data-types.ts';
import { excerpt, syntaxError, unsupported } from './errors.ts';
import { expression, namedExpression } from './expressions.ts';
import { intervalLiteral } from './intervals.ts';
import { atMisplacedKeyword, atQuery, atValue } from './keywords.ts';
import { atString, numberLiteral, stringLiteral, stringValue, typedLiteral, wholeNumber } from './literals.ts';
import { atName, columnName, name, namePart } from './names.ts';
import { query } from './queries.ts';

/** A value with its signs before it and its fields, subscripts and casts after it. */
export function operand(cursor: Cursor): Expression {
  const { key, start } = cursor.peek();
  if (key === '+' || key === '~' || (key === '-' && cursor.peek(1).kind !== 'number')) {
    cursor.next();
    return { kind: 'unary', operator: key, value: cursor.nested(operand), span: cursor.spanFrom(start) };
  }
  let value = primary(cursor);
  for (let longer = suffixed(cursor, value); longer; longer = suffixed(cursor, value)) value = longer;
  return value;
}

function suffixed(cursor: Cursor, value: Expression): Expression | undefined {
  const { start } = value.span;
  switch (cursor.key()) {
    case '.':
      cursor.next();
      return { kind: 'field', value, name: namePart(cursor), span: cursor.spanFrom(start) };
    case '[': {
      cursor.next();
      const index = expression(cursor);
      cursor.expect(']');
      return { kind: 'subscript', value, index, span: cursor.spanFrom(start) };
    }
    case '::':
    case '?::': {
      const lenient = cursor.next().key === '?::';
      return { kind: 'cast', value, type: dataType(cursor), lenient, span: cursor.spanFrom(start) };
    }
    case ':':
      return { kind: 'json-path', value, steps: jsonSteps(cursor), span: cursor.spanFrom(start) };
    case 'COLLATE':
      throw unsupported('COLLATE', cursor.spanAhead());
    default:
      return undefined;
  }
}

function jsonSteps(cursor: Cursor): JsonPath['steps'] {
  cursor.expect(':');
  const steps: JsonPath['steps'] = cursor.at('[') ? [] : [{ key: namePart(cursor), exact: false }];
  for (;;) {
    if (cursor.accept('.')) steps.push({ key: namePart(cursor), exact: false });
    else if (!cursor.accept('[')) return steps;
    else {
      if (atString(cursor)) steps.push({ key: stringValue(cursor), exact: true });
      else steps.push({ index: cursor.accept('*') ? '*' : wholeNumber(cursor) });
      cursor.expect(']');
    }
  }
}

export function primary(cursor: Cursor): Expression {
  const { kind, key, start } = cursor.peek();
  if (kind === 'number' || key === '-') return numberLiteral(cursor);
  if (kind === 'string') return atName(cursor) && cursor.key(1) === '.' ? reference(cursor) : stringLiteral(cursor);
  if (kind === 'word') return keywordValue(cursor) ?? typedLiteral(cursor) ?? reference(cursor);
  if (kind === 'quoted-name') return reference(cursor);
  if (key === '(') return bracketedValue(cursor);
  if (key === '*') return star(cursor, [], start);
  if (key === ':') return parameter(cursor);
  if (key === '?')
    throw unsupported('The ? parameter marker', cursor.spanAhead(), 'Give the parameter a name, as in :day.');
  throw cursor.expected('an expression', key === '[' ? 'Write an array as array(1, 2, 3).' : undefined);
}

export function parameter(cursor: Cursor): Parameter {
  const { start } = cursor;
  cursor.expect(':');
  return { kind: 'parameter', name: namePart(cursor), span: cursor.spanFrom(start) };
}

function keywordValue(cursor: Cursor): Expression | undefined {
  const { key, start } = cursor.peek();
  switch (key) {
    case 'NULL':
    case 'TRUE':
    case 'FALSE': {
      cursor.next();
      const [type, value] = key === 'NULL' ? [VOID, null] : [BOOLEAN, key.toLowerCase()];
      return { kind: 'literal', type, value, span: cursor.spanFrom(start) };
    }
    case 'CASE':
      return ['WHEN', '-'].includes(cursor.key(1)) || atValue(cursor, 1) || cursor.key(2) === 'WHEN'
        ? caseExpression(cursor)
        : undefined;
    case 'INTERVAL':
      return intervalLiteral(cursor);
    case 'EXISTS':
      if (cursor.key(1) !== '(' || !atQuery(cursor, 2)) return undefined;
      cursor.next();
      return { kind: 'exists', query: cursor.bracketed(query), span: cursor.spanFrom(start) };
    case 'TIME':
      if (atString(cursor, 1)) throw unsupported('TIME', cursor.spanAhead());
      return undefined;
    default:
      if (!atMisplacedKeyword(cursor)) return undefined;
      throw cursor.expected(
        'an expression',
        `Remove any comma or operator left before ${key}. If it is a column, put it in backticks.`,
      );
  }
}

/** What starts with a name: a column, `t.*`, a call or a lambda. */
function reference(cursor: Cursor): Expression {
  const { start } = cursor;
  const parts = [namePart(cursor)];
  if (cursor.at('->')) return lambda(cursor, parts, start);
  while (cursor.accept('.')) {
    if (cursor.at('*')) return star(cursor, parts, start);
    parts.push(namePart(cursor));
  }
  // In `REPLACE WHERE a = b (SELECT ...)` the bracket is the INSERT's query.
  if (!cursor.at('(') || cursor.at('(', 'SELECT')) return { kind: 'column', parts, span: cursor.spanFrom(start) };
  if (parts.length > 1) throw unsupported(`The catalog function ${excerpt(parts.join('.'))}`, cursor.spanFrom(start));
  return call(cursor, parts.join('').toLowerCase(), start);
}

function star(cursor: Cursor, qualifier: string[], start: number): Expression {
  cursor.expect('*');
  if (cursor.at('EXCLUDE', '(')) throw cursor.expected('EXCEPT', 'Write * EXCEPT (a, b).');
  const hasExcept = cursor.at('EXCEPT', '(') && !atQuery(cursor, 2) && cursor.accept('EXCEPT');
  return {
    kind: 'star',
    qualifier,
    except: hasExcept ? cursor.bracketedList(columnName) : [],
    span: cursor.spanFrom(start),
  };
}

function lambda(cursor: Cursor, parameters: string[], start: number): Lambda {
  cursor.expect('->');
  return { kind: 'lambda', parameters, body: expression(cursor), span: cursor.spanFrom(start) };
}

function bracketedValue(cursor: Cursor): Expression {
  const { start } = cursor;
  if (atQuery(cursor, 1)) return { kind: 'subquery', query: cursor.bracketed(query), span: cursor.spanFrom(start) };
  if (cursor.key(cursor.pastBrackets(0)) === '->') return lambda(cursor, cursor.bracketedList(name), start);
  const items = cursor.bracketedList(namedExpression);
  const span = cursor.spanFrom(start);
  const only = items.length === 1 ? items[0] : undefined;
  if (only?.kind === 'aliased') {
    throw syntaxError('Expected an operator or ")" after the value.', {
      start: only.value.span.end,
      end: only.span.end,
    });
  }
  return only ? { ...only, span } : { kind: 'row', items, span };
}

function caseExpression(cursor: Cursor): Case {
  const { start } = cursor.next();
  const subject = cursor.at('WHEN') ? undefined : expression(cursor);
  const branches: Case['branches'] = [];
  do {
    cursor.expect('WHEN');
    const when = expression(cursor);
    cursor.expect('THEN');
    branches.push({ when, result: expression(cursor) });
  } while (cursor.at('WHEN'));
  const otherwise = cursor.accept('ELSE') ? expression(cursor) : undefined;
  cursor.expect('END');
  return { kind: 'case', subject, branches, otherwise, span: cursor.spanFrom(start) };
}

/** A value in VALUES or SET, where DEFAULT may stand. */
export function valueOrDefault(cursor: Cursor, value = expression): Expression {
  const parsed = value(cursor);
  const isDefault = parsed.kind === 'column' && cursor.textOf(parsed.span).toUpperCase() === 'DEFAULT';
  return isDefault ? { kind: 'default', span: parsed.span } : parsed;
}
