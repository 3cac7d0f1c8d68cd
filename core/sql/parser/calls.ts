import type { Call, Expression, NamedArgument } from '../ast/index.ts';
import type { Cursor } from './cursor.ts';
import { dataType } from './data-types.ts';
import { arithmetic, expression, namedExpression } from './expressions.ts';
import { atValue, words } from './keywords.ts';
import { atString, stringLiteral, textLiteral } from './literals.ts';
import { name } from './names.ts';
import { orderBy, overClause } from './windows.ts';

type Arguments = Pick<Call, 'name' | 'args'> & Partial<Pick<Call, 'named' | 'distinct' | 'nulls'>>;

const TIME_UNITS = words('YEAR QUARTER MONTH WEEK DAY DAYOFYEAR HOUR MINUTE SECOND MILLISECOND MICROSECOND');
const CALL_CLAUSES = words('WITHIN FILTER IGNORE RESPECT OVER');
const TAKES_TIME_UNIT = words('timestampadd dateadd date_add timestampdiff datediff date_diff timediff');

/** Keywords that stand in place of a function's commas, in order. */
const SEPARATORS = new Map([
  ['substring', ['FROM', 'FOR']],
  ['substr', ['FROM', 'FOR']],
  ['overlay', ['PLACING', 'FROM', 'FOR']],
  ['position', ['IN']],
]);

/** What follows a function's name. */
export function call(cursor: Cursor, functionName: string, start: number): Expression {
  if (functionName === 'identifier') {
    return { kind: 'dynamic-name', value: cursor.bracketed(expression), span: cursor.spanFrom(start) };
  }
  if (functionName !== 'cast' && functionName !== 'try_cast') return functionCall(cursor, functionName, start);
  cursor.expect('(');
  const value = expression(cursor);
  cursor.expect('AS');
  const type = dataType(cursor);
  cursor.expect(')');
  return { kind: 'cast', value, type, lenient: functionName === 'try_cast', span: cursor.spanFrom(start) };
}

export function tableCall(cursor: Cursor): Call {
  const { start } = cursor;
  return functionCall(cursor, name(cursor).toLowerCase(), start);
}

function functionCall(cursor: Cursor, functionName: string, start: number): Call {
  cursor.expect('(');
  const inside = cursor.at(')') ? { name: functionName, args: [] } : callArguments(cursor, functionName);
  if (!cursor.accept(')')) throw cursor.expected('"," or ")"');
  const { name: called, args, named = [], distinct = false, nulls } = inside;
  const plain: Call = { kind: 'call', name: called, args, named, distinct, nulls, span: cursor.spanFrom(start) };
  return CALL_CLAUSES.has(cursor.key()) ? withClauses(cursor, plain) : plain;
}

function withClauses(cursor: Cursor, plain: Call): Call {
  const withinGroup = cursor.accept('WITHIN', 'GROUP') ? cursor.bracketed(orderBy) : undefined;
  const filter = cursor.accept('FILTER', '(', 'WHERE') ? expression(cursor) : undefined;
  if (filter) cursor.expect(')');
  const nulls = nullTreatment(cursor) ?? plain.nulls;
  const over = overClause(cursor);
  return { ...plain, nulls, withinGroup, filter, over, span: cursor.spanFrom(plain.span.start) };
}

function nullTreatment(cursor: Cursor): Call['nulls'] {
  if (cursor.accept('IGNORE', 'NULLS')) return 'ignore';
  return cursor.accept('RESPECT', 'NULLS') ? 'respect' : undefined;
}

function callArguments(cursor: Cursor, functionName: string): Arguments {
  if (functionName === 'trim') return trimArguments(cursor);
  if (functionName === 'struct') return { name: functionName, args: cursor.list(namedExpression) };
  if (functionName === 'extract' && cursor.key(1) === 'FROM') {
    const field = atString(cursor) ? stringLiteral(cursor) : wordAsText(cursor);
    cursor.expect('FROM');
    return { name: functionName, args: [field, expression(cursor)] };
  }
  const separators = SEPARATORS.get(functionName);
  if (separators) {
    // In POSITION(a IN b), IN is no predicate.
    const args = [functionName === 'position' ? cursor.nested(arithmetic) : expression(cursor)];
    while (cursor.acceptAny(',', ...separators.slice(args.length - 1, args.length))) args.push(expression(cursor));
    return { name: functionName, args };
  }
  return plainArguments(cursor, functionName);
}

function wordAsText(cursor: Cursor): Expression {
  const { start } = cursor;
  return textLiteral(name(cursor), cursor.spanFrom(start));
}

function plainArguments(cursor: Cursor, functionName: string): Arguments {
  const distinct = cursor.accept('DISTINCT');
  if (cursor.at('ALL') && atValue(cursor, 1)) cursor.next();
  const startsWithUnit = TAKES_TIME_UNIT.has(functionName) && TIME_UNITS.has(cursor.key()) && cursor.key(1) === ',';
  const args: Expression[] = [];
  const named: NamedArgument[] = [];
  do {
    if (cursor.key(1) === '=>') named.push(namedArgument(cursor));
    else if (named.length > 0)
      throw cursor.expected('name => value', 'After one named argument, write each of the rest as name => value.');
    else args.push(expression(cursor));
  } while (cursor.accept(','));
  if (startsWithUnit && args.length === 3 && args[0]) args[0] = textLiteral(cursor.textOf(args[0].span), args[0].span);
  return { name: functionName, args, named, distinct, nulls: nullTreatment(cursor) };
}

function namedArgument(cursor: Cursor): NamedArgument {
  const { start } = cursor;
  const argumentName = name(cursor);
  cursor.expect('=>');
  return { kind: 'named-argument', name: argumentName, value: expression(cursor), span: cursor.spanFrom(start) };
}

/** `TRIM([BOTH | LEADING | TRAILING] [characters] FROM text)`, or plain arguments. */
function trimArguments(cursor: Cursor): Arguments {
  const isColumn = [',', ')'].includes(cursor.key(1));
  const side = isColumn ? undefined : cursor.choose({ BOTH: 'trim', LEADING: 'ltrim', TRAILING: 'rtrim' });
  const args = cursor.at('FROM') && !isColumn ? [] : cursor.list(expression);
  if (side || cursor.at('FROM')) {
    cursor.expect('FROM');
    args.push(expression(cursor));
  }
  return { name: side ?? 'trim', args };
}
