import { userName } from '../../../../local/user.ts';
import type { Call } from '../../../../sql/ast/index.ts';
import { foldName } from '../../../../sql/names.ts';
import { STRING, VOID } from '../../../../sql/types.ts';
import { invalidQuery, unsupported } from '../errors.ts';
import type { Invocation, TypedLambda } from '../functions/entry.ts';
import { FUNCTIONS, resolveFunction } from '../functions/lookup.ts';
import { constant } from '../literals.ts';
import { valueOf, type Scope } from '../scope.ts';
import type { Typed } from '../typed.ts';
import { expandStar, grouped, lookUp, valueAt } from './columns.ts';
import { givenName } from './naming.ts';
import { translate } from './translate.ts';
import { translateWindow } from './windows.ts';

function translateArguments(call: Call, scope: Scope): Pick<Invocation, 'args' | 'names'> {
  const pairs = call.args.flatMap((node, index): [Typed, string | undefined][] => {
    // Spark numbers a struct's nameless fields before it expands a `*`.
    const numbered = call.name === 'struct' ? `col${index + 1}` : undefined;
    if (node.kind === 'lambda') return [[constant(VOID, null, node.span), undefined]];
    if (node.kind !== 'star') return [[translate(node, scope), givenName(node) ?? numbered]];
    return expandStar(node, scope).map((field) => {
      grouped(field.from ?? field, scope, node.span);
      return [valueOf(field, node.span), field.name];
    });
  });
  return { args: pairs.map(([value]) => value), names: pairs.map(([, name]) => name) };
}

function translateLambda(call: Call, index: number, offered: readonly Typed[], scope: Scope): TypedLambda {
  const node = call.args[index];
  if (node?.kind !== 'lambda')
    throw invalidQuery(
      `Argument ${index + 1} of ${call.name} must be a lambda.`,
      'It is applied to each element.',
      'Write it like x -> x + 1.',
      node?.span ?? call.span,
    );
  if (node.parameters.length > offered.length)
    throw invalidQuery(
      `The lambda has too many parameters for ${call.name}.`,
      `It is given ${offered.length}.`,
      'Remove the others.',
      node.span,
    );
  const own = node.parameters.map((name, at) => [foldName(name), offered[at]!] as const);
  const parameters = new Map([...(scope.parameters ?? []), ...own]);
  return { body: translate(node.body, { ...scope, parameters }), arity: own.length };
}

/** Translates a call's arguments and checks their number. */
export function invocation(node: Call, scope: Scope): Invocation {
  const { name, span } = node;
  const { args, names } = translateArguments(node, scope);
  const entry = resolveFunction(name, args.length + node.named.length, span);
  if (node.named[0] && !(entry.kind === 'scalar' && entry.takesNames))
    throw unsupported(`${name} with named arguments`, node.named[0].span, 'Its arguments can be given by position.');
  return {
    name,
    span,
    node,
    args,
    names,
    named: new Map(node.named.map((argument) => [foldName(argument.name), translate(argument.value, scope)])),
    lambda: (index, parameters) => translateLambda(node, index, parameters, scope),
  };
}

export const isAggregate = (node: Call): boolean => !node.over && FUNCTIONS.get(node.name)?.kind === 'aggregate';

function fileName(scope: Scope, span: Call['span']): Typed {
  const found = lookUp(['_metadata', 'file_path'], scope, span);
  if (found) return valueAt(found, span);
  const reason = 'Here it works only in the query that reads the files. Select it there, under an alias.';
  throw unsupported('input_file_name in this place', span, reason);
}

export function translateCall(node: Call, scope: Scope): Typed {
  const { name, span } = node;
  const entry = FUNCTIONS.get(name) ?? resolveFunction(name, node.args.length, span);
  if (entry.kind === 'generator')
    throw invalidQuery(
      `${name} cannot stand here.`,
      'It makes rows, not a value.',
      'Make it a whole item of the select list, or use LATERAL VIEW.',
      span,
    );
  if (entry.kind === 'session') {
    resolveFunction(name, node.args.length, span);
    if (entry.part === 'file') return fileName(scope, span);
    if (entry.part === 'user') return constant(STRING, userName(), span);
    const { namespace } = scope.translation.environment;
    if (namespace) return constant(STRING, namespace[entry.part], span);
    throw unsupported(`${name} in ${scope.clause}`, span);
  }
  if (entry.kind === 'scalar') {
    if (node.over || node.distinct || node.filter || node.withinGroup || node.nulls)
      throw invalidQuery(
        `${name} is not an aggregate or window function.`,
        'Only those take OVER, DISTINCT, FILTER, WITHIN GROUP or IGNORE NULLS.',
        'Remove that clause.',
        span,
      );
    const { sql, type, constant: value } = entry.translate(invocation(node, scope));
    return { sql, type, span, constant: value };
  }
  if (node.over) return translateWindow(node, node.over, entry, scope);
  if (entry.kind === 'window')
    throw invalidQuery(
      `${name} needs an OVER clause.`,
      'It is a window function.',
      'Add OVER (PARTITION BY ... ORDER BY ...).',
      span,
    );
  if (scope.groups) return scope.groups.aggregate(node);
  throw invalidQuery(
    `The aggregate ${name} cannot be used in ${scope.clause}.`,
    'That part of a query sees single rows, not groups.',
    'Filter groups with HAVING, or compute the aggregate in a subquery.',
    span,
  );
}
