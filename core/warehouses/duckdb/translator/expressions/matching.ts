import type { Call, Expression } from '../../../../sql/ast/index.ts';
import { foldName } from '../../../../sql/names.ts';
import { walk, type AnyNode } from '../../../../sql/walk.ts';
import { FUNCTIONS } from '../functions/lookup.ts';
import type { Field, Scope } from '../scope.ts';
import { lookUp } from './columns.ts';

/** Whether a node passes the test anywhere in an expression, its subqueries aside. */
export function mentions(root: AnyNode, test: (node: AnyNode) => boolean): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= test(node);
    return !found && node.kind !== 'query';
  });
  return found;
}

/** The calls in an expression, its subqueries aside. */
export function callsIn(root: AnyNode): Call[] {
  const calls: Call[] = [];
  walk(root, (node) => {
    if (node.kind === 'call') calls.push(node);
    return node.kind !== 'query';
  });
  return calls;
}

/** `count(*)` or `count(1)`. */
const countsRows = ({ name, distinct, args: [only, second] }: Call): boolean =>
  name === 'count' &&
  !distinct &&
  !second &&
  (only?.kind === 'star' || (only?.kind === 'literal' && only.value === '1'));

/** Equal for two spellings of one expression, such as `t.a + 1` and `A+1`. */
export function fingerprint(root: AnyNode, scope: Scope): string {
  return JSON.stringify(root, (key, value: unknown) => {
    if (key === 'span') return undefined;
    const node = value as Expression | null | undefined;
    if (node?.kind === 'call' && countsRows(node)) return { ...node, args: [] };
    if (node?.kind === 'call') return { ...node, name: FUNCTIONS.get(node.name)?.name };
    if (node?.kind !== 'column') return value;
    const found = lookUp(node.parts, scope, node.span, false);
    return found ? [found.field.sql, ...found.path.map(foldName)] : node.parts.map(foldName);
  });
}

const outline = (node: Expression): string => `${node.kind} ${'operator' in node ? node.operator : ''}`;

/** A `Scope.computed` that finds these expressions, which were written in `scope`. */
export function finder(known: readonly { node: Expression; field: Field }[], scope: Scope): Scope['computed'] {
  const outlines = new Set(known.map(({ node }) => outline(node)));
  const fields = new Map(known.map(({ node, field }) => [fingerprint(node, scope), field]));
  return (node, where) =>
    node.kind !== 'literal' && outlines.has(outline(node)) ? fields.get(fingerprint(node, where)) : undefined;
}
