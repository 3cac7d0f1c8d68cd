/** What Spark rejects in a query with groups, though DuckDB could run it. */
import type { Call, Expression, Select, SortKey } from '../../../../sql/ast/index.ts';
import { sameName } from '../../../../sql/names.ts';
import { walk, type AnyNode } from '../../../../sql/walk.ts';
import { invalidQuery } from '../errors.ts';
import { isAggregate } from '../expressions/calls.ts';
import { callsIn, fingerprint, mentions } from '../expressions/matching.ts';
import type { Scope } from '../scope.ts';
import type { Item } from './items.ts';

const aggregatesIn = (nodes: readonly (AnyNode | undefined)[]): Call[] =>
  nodes.flatMap((node) => (node ? callsIn(node).filter(isAggregate) : []));

const isNamed = (node: AnyNode, items: readonly Item[]): boolean =>
  node.kind === 'column' && items.some((item) => sameName(item.name, node.parts.at(-1)!));

/** Whether HAVING uses an aggregate or a key that is not a whole item of the select list. */
function needsMore(having: Expression, items: readonly Item[], scope: Scope): boolean {
  const selected = new Set(items.map(({ node }) => node && fingerprint(node, scope)));
  let more = false;
  walk(having, (node) => {
    if (node.kind === 'query' || isNamed(node, items) || selected.has(fingerprint(node, scope))) return false;
    more ||= node.kind === 'column' || (node.kind === 'call' && isAggregate(node));
    return !more;
  });
  return more;
}

/** Why Spark cannot find its way from ORDER BY back to the groups, if it cannot. */
function obstacle(call: Call, { having }: Select, items: readonly Item[], scope: Scope): string | undefined {
  const aliased = items.filter((item) => item.aliases);
  if (mentions(call, (node) => node.kind === 'column' && node.parts.length === 1 && isNamed(node, aliased)))
    return 'its argument is also the name of a result column';
  if (items.some(({ node }) => node && mentions(node, (part) => part.kind === 'window')))
    return 'the select list has a window function';
  return having && needsMore(having, items, scope) ? 'HAVING uses a value that is not selected' : undefined;
}

export function checkGroupRules(
  select: Select,
  orderBy: readonly SortKey[],
  items: readonly Item[],
  scope: Scope,
): void {
  const [sorting] = select.qualify ? [] : aggregatesIn(orderBy).filter((call) => obstacle(call, select, items, scope));
  if (sorting)
    throw invalidQuery(
      `ORDER BY cannot use ${sorting.name} in this query.`,
      `Spark rejects it when ${obstacle(sorting, select, items, scope)}.`,
      'Select the aggregate under an alias, and sort by that.',
      sorting.span,
    );
  const hidden = aggregatesIn([select.having, ...orderBy])
    .flatMap((call) => (/^grouping(?:_id)?$/.test(call.name) ? call.args : []))
    .find((key) => key.kind === 'column' && !isNamed(key, items));
  if (hidden)
    throw invalidQuery(
      'grouping cannot take a key here that is not selected.',
      'In HAVING and ORDER BY, Spark looks for it among the result columns.',
      'Select the key under its own name, or select grouping(key) under an alias and use that.',
      hidden.span,
    );
}

/** For DISTINCT with FILTER, or over two sets of values, Spark computes every argument before it applies any FILTER. */
export function computesEagerly({ items, having }: Select, scope: Scope): boolean {
  const distinct = aggregatesIn([...items, having]).filter((call) => call.distinct);
  const sets = new Set(distinct.map(({ args }) => args.map((arg) => fingerprint(arg, scope)).join()));
  return sets.size > 1 || distinct.some((call) => call.filter);
}
