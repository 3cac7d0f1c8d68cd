import { LoadbookError } from '../../../../errors/error.ts';
import type { Binary, Call, ColumnReference, Expression, Literal, Unary } from '../../../../sql/ast/index.ts';
import { foldName } from '../../../../sql/names.ts';
import { parseExpression } from '../../../../sql/parser/index.ts';
import { BOOLEAN, STRING } from '../../../../sql/types.ts';
import { fieldOf, subscript } from '../access.ts';
import { arithmetic, bitwise, invertBits, negate, shift } from '../arithmetic.ts';
import { cast } from '../casts/cast.ts';
import { asNumber, isTime } from '../coercion.ts';
import { invalidQuery, unsupported } from '../errors.ts';
import { jsonPath } from '../functions/json-path.ts';
import { intervalFromTotal, intervalOf, isYearMonth } from '../intervals.ts';
import { constant } from '../literals.ts';
import { computedField, holdsFileValues, valueOf, type Field, type Scope } from '../scope.ts';
import type { Typed } from '../typed.ts';
import { translateCall } from './calls.ts';
import { lookUp, resolveColumn, valueAt } from './columns.ts';
import { asCondition, between, caseWhen, comparison, inList, isTest, likeAny, logical } from './conditions.ts';
import { translatedTypes } from './naming.ts';
import { exists, inSubquery, negatedMembership, scalarSubquery } from './subqueries.ts';

/** Functions that may be written without parentheses. */
const BARE_FUNCTIONS = new Set([
  'current_date',
  'current_timestamp',
  'current_user',
  'session_user',
  'user',
  'grouping__id',
]);

export function translate(node: Expression, scope: Scope): Typed {
  const computed = scope.computed?.(node, scope);
  const value = computed ? valueOf(computed, node.span) : compute(node, scope);
  translatedTypes.set(node, value.type);
  return value;
}

function compute(node: Expression, scope: Scope): Typed {
  const { span } = node;
  switch (node.kind) {
    case 'literal':
      return literal(node);
    case 'interval': {
      const type = intervalOf(node.from, node.to);
      return { sql: intervalFromTotal(isYearMonth(type) ? String(node.months) : node.microseconds, type), type, span };
    }
    case 'column':
      return column(node, scope);
    case 'dynamic-name':
      return translate(namedColumn(node.value, scope), scope);
    case 'call':
      return translateCall(node, scope);
    case 'cast':
      return cast({ ...translate(node.value, scope), span }, node.type, node.lenient);
    case 'unary':
      return unary(node, scope);
    case 'binary':
      return binary(node, scope);
    case 'is':
      return isTest(node, scope);
    case 'between':
      return between(node, scope);
    case 'in':
      return Array.isArray(node.among) ? inList(node, node.among, scope) : inSubquery(node, node.among, scope);
    case 'like':
      return likeAny(node, scope);
    case 'case':
      return caseWhen(node, scope);
    case 'field':
      return fieldOf(translate(node.value, scope), node.name, span);
    case 'subscript':
      return subscript(translate(node.value, scope), translate(node.index, scope), span);
    case 'json-path':
      return jsonPath(translate(node.value, scope), node.steps, span);
    case 'subquery':
      return scalarSubquery(node, scope);
    case 'exists':
      return exists(node, scope);
    case 'row':
      return translateCall(callOf('struct', node.items, span), scope);
    case 'aliased':
      return translate(node.value, scope);
    case 'parameter':
      if (scope.translation.environment.parameter)
        return { ...scope.translation.environment.parameter(node.name), span: node.span };
      throw new LoadbookError(
        {
          cause: 'missing-parameter',
          summary: `The parameter :${node.name} has no value.`,
          reason: 'A parameter cannot be kept in a stored definition.',
          resolution: 'Write the value in its place.',
          subject: node.name,
        },
        span,
      );
    default: {
      const what = { star: '*', lambda: 'A lambda', default: 'DEFAULT' }[node.kind];
      throw invalidQuery(
        `${what} cannot stand here.`,
        'A single value is needed in this place.',
        'Write a column or an expression.',
        span,
      );
    }
  }
}

/** An expression as an output column. A column that passes through unchanged keeps its origins and its twin. */
export function translateField(node: Expression, name: string, scope: Scope): Field {
  const found =
    node.kind === 'column' && !scope.computed?.(node, scope) ? lookUp(node.parts, scope, node.span) : undefined;
  const same = found?.path.length === 0 ? found.field : scope.computed?.(node, scope);
  return same ? { ...same, name } : { ...computedField(name, translate(node, scope)), nested: isFromFile(node, scope) };
}

/** Whether an expression is a file's column, or a part of one. */
export function isFromFile(node: Expression | undefined, scope: Scope): boolean {
  if (node?.kind === 'field' || node?.kind === 'subscript') return isFromFile(node.value, scope);
  const field = node?.kind === 'column' ? lookUp(node.parts, scope, node.span)?.field : undefined;
  return field !== undefined && holdsFileValues(field);
}

/** A call that the user wrote in some other way. */
export const callOf = (name: string, args: Expression[], span: Call['span']): Call => ({
  kind: 'call',
  name,
  args,
  named: [],
  distinct: false,
  span,
});

function literal({ type, value, span }: Literal): Typed {
  if (isTime(type)) return cast(constant(STRING, value, span), type);
  return { ...constant(type, value, span), bare: true };
}

function column(node: ColumnReference, scope: Scope): Typed {
  const name = foldName(node.parts.join('.'));
  if (BARE_FUNCTIONS.has(name) && !lookUp(node.parts, scope, node.span))
    return translateCall(callOf(name.replace('__', '_'), [], node.span), scope);
  return valueAt(resolveColumn(node, scope), node.span);
}

/** The column that `IDENTIFIER(...)` names. */
export function namedColumn(node: Expression, scope: Scope): ColumnReference {
  const text = (part: Expression): string | null | undefined => {
    if (part.kind !== 'binary' || part.operator !== '||') return translate(part, scope).constant;
    const [left, right] = [text(part.left), text(part.right)];
    return typeof left === 'string' && typeof right === 'string' ? left + right : undefined;
  };
  const name = text(node);
  if (typeof name !== 'string') throw unsupported('IDENTIFIER of anything but text, parameters and ||', node.span);
  try {
    const parsed = parseExpression(name);
    if (parsed.kind === 'column') return { ...parsed, span: node.span };
  } catch (error) {
    if (!(error instanceof LoadbookError)) throw error;
  }
  throw invalidQuery(
    'IDENTIFIER was not given a name.',
    `Its text is ${name}.`,
    'Put a name with spaces or symbols in backticks.',
    node.span,
  );
}

function unary({ operator, value: operand, span }: Unary, scope: Scope): Typed {
  const negation = operator === 'not' ? negatedMembership(operand) : undefined;
  if (negation) return translate(negation, scope);
  const value = translate(operand, scope);
  if (operator === 'not') return { sql: `(NOT ${asCondition(value).sql})`, type: BOOLEAN, span };
  if (operator === '+') return value.type.kind === 'interval' ? value : asNumber(value);
  return operator === '-' ? negate(value, span) : invertBits(value, span);
}

function binary(node: Binary, scope: Scope): Typed {
  const { operator, span } = node;
  const operands = (): [Typed, Typed] => [translate(node.left, scope), translate(node.right, scope)];
  switch (operator) {
    case 'and':
    case 'or':
      return logical(node, scope);
    case '||':
      return translateCall(concatenation(chain(node, operator, scope), span), scope);
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
    case 'div':
      return arithmetic(operator, ...operands(), span);
    case '&':
    case '|':
    case '^':
      return bitwise(operator, ...operands(), span);
    case '<<':
    case '>>':
    case '>>>':
      return shift(operator, ...operands(), span);
    default: {
      const isDenial = operator === '=' && node.right.kind === 'literal' && node.right.value === 'false';
      const negation = isDenial ? negatedMembership(node.left) : undefined;
      return negation ? translate(negation, scope) : comparison(operator, node, scope);
    }
  }
}

/** The operands of a chain such as `a || b || c`, however it is bracketed. */
export function chain(node: Expression, operator: Binary['operator'], scope: Scope): Expression[] {
  if (node.kind !== 'binary' || node.operator !== operator || scope.computed?.(node, scope)) return [node];
  return [...chain(node.left, operator, scope), ...chain(node.right, operator, scope)];
}

/** As a balanced tree: the time that DuckDB takes to plan a chain grows with the cube of its length. */
function concatenation(parts: Expression[], span: Call['span']): Call {
  if (parts.length <= 16) return callOf('concat', parts, span);
  const half = Math.ceil(parts.length / 2);
  return callOf('concat', [concatenation(parts.slice(0, half), span), concatenation(parts.slice(half), span)], span);
}
