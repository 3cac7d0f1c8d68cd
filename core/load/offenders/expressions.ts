/** Queries for the rows on which an expression of the user's cannot be computed. */
import type { Position } from '../../errors/error.ts';
import type { Expression, Select } from '../../sql/ast/index.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import { literal, sql, typeSql, type Sql } from '../../sql/text.ts';
import { DATE, TIMESTAMP, typeName, type DataType } from '../../sql/types.ts';
import { children, type AnyNode } from '../../sql/walk.ts';
import type { Probe } from './probe.ts';

interface Fault {
  test: Sql;
  problem: string;
}

const MOMENTS: Partial<Record<string, DataType>> = { to_date: DATE, to_timestamp: TIMESTAMP };

/** Whether a row may never reach what lies under these is not worked out, so no row is blamed for it. */
const isConditional = (node: AnyNode): boolean =>
  node.kind === 'case' || node.kind === 'lambda' || (node.kind === 'call' && /^(iff?|nvl2|try_\w+)$/.test(node.name));

function faultOf(node: AnyNode, query: Sql): Fault | undefined {
  const text = ({ span }: Expression): Sql => query.slice(span);
  const misfit = (value: Expression, type: DataType, tried = sql`try_cast(${text(value)} AS ${typeSql(type)})`) => ({
    test: sql`(${text(value)}) IS NOT NULL AND ${tried} IS NULL`,
    problem: `${text(value).text} is not a valid ${typeName(type).toUpperCase()}`,
  });
  if (node.kind === 'cast' && !node.lenient) return misfit(node.value, node.type);
  if (node.kind === 'binary' && ['/', '%', 'div'].includes(node.operator))
    return {
      test: sql`(${text(node.left)}) IS NOT NULL AND (${text(node.right)}) = 0`,
      problem: `${text(node.right).text} is zero`,
    };
  const type = node.kind === 'call' ? MOMENTS[node.name] : undefined;
  if (node.kind !== 'call' || !type || !node.args[0]) return undefined;
  const [value, pattern] = node.args;
  return misfit(value, type, pattern && sql`try_to_timestamp(${text(value)}, ${text(pattern)})`);
}

/** `path` leads from the whole query to the expression. */
function probeOf(query: Sql, path: readonly AnyNode[], { test, problem }: Fault): Probe | undefined {
  const at = path.findLastIndex(({ kind }) => kind === 'select');
  const { from, where } = (path[at] ?? {}) as Partial<Select>;
  if (!from || path[at + 1] === from || path.slice(at).some(isConditional)) return undefined;
  const kept = where && path[at + 1] !== where ? sql`(${query.slice(where.span)}) AND ` : sql``;
  let rows = sql`SELECT ${literal(problem)}, * FROM ${query.slice(from.span)}\nWHERE ${kept}${test}`;
  for (const outer of path.slice(0, at).toReversed())
    if (outer.kind === 'query' && outer.with.length > 0)
      rows = sql`WITH ${outer.with.map(({ span }) => query.slice(span))}\nSELECT * FROM (${rows}) AS found`;
  return { rows, position: query.locate(path.at(-1)!.span) };
}

/** Inner expressions come first, since they are computed first. Where the warehouse named a place, only what starts there counts. */
export function expressionProbes(query: Sql, failed: Position | undefined): Probe[] {
  const probesUnder = (path: readonly AnyNode[]): Probe[] => {
    const node = path.at(-1)!;
    const fault = faultOf(node, query);
    const own = fault && probeOf(query, path, fault);
    return [...children(node).flatMap((child) => probesUnder([...path, child])), ...(own ? [own] : [])];
  };
  return probesUnder([parseStatement(query.text)]).filter(
    ({ position }) =>
      !failed || (position?.source === failed.source && position.start <= failed.start && failed.start < position.end),
  );
}
