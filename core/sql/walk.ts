import type * as ast from './ast/index.ts';

export type AnyNode =
  | ast.Statement
  | ast.Expression
  | ast.QueryBody
  | ast.FromItem
  | ast.Identifier
  | ast.NamedArgument
  | ast.Window
  | ast.SortKey
  | ast.CommonTable
  | ast.Alias
  | ast.ObjectName
  | ast.Option
  | ast.MergeClause
  | ast.Assignment
  | ast.JobOption
  | ast.ColumnDefinition
  | ast.Check
  | ast.ForeignKey;

export type NodeOf<Kind extends AnyNode['kind']> = Extract<AnyNode, { kind: Kind }>;

const isNode = (value: object): value is AnyNode => 'span' in value;

function collect(holder: object, found: AnyNode[]): void {
  const values: unknown[] = Array.isArray(holder) ? holder : Object.values(holder);
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    if (isNode(value)) found.push(value);
    else collect(value, found);
  }
}

/** The nodes directly below a node, in the order of the text. */
export function children(node: AnyNode): AnyNode[] {
  if (node.kind === 'literal' || node.kind === 'column') return [];
  const found: AnyNode[] = [];
  // The path of a COPY INTO with a SELECT is reached through that SELECT.
  collect(node.kind === 'copy-into' && node.select ? { ...node, path: undefined } : node, found);
  return found.sort((a, b) => a.span.start - b.span.start);
}

/** Visits a node and all below it, parents first, in the order of the text. Returning false skips a node's children. */
export function walk(root: AnyNode, visit: (node: AnyNode) => boolean | void): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) === false) continue;
    for (const child of children(node).reverse()) pending.push(child);
  }
}

/** Every node of one kind at or below `root`, in the order of the text. */
export function findAll<Kind extends AnyNode['kind']>(root: AnyNode, kind: Kind): NodeOf<Kind>[] {
  const found: NodeOf<Kind>[] = [];
  const isWanted = (node: AnyNode): node is NodeOf<Kind> => node.kind === kind;
  walk(root, (node) => {
    if (isWanted(node)) found.push(node);
  });
  return found;
}

/** The terms of `a AND b AND c`, however they are grouped. */
export function conjuncts(condition: ast.Expression): ast.Expression[] {
  if (condition.kind !== 'binary' || condition.operator !== 'and') return [condition];
  return [...conjuncts(condition.left), ...conjuncts(condition.right)];
}
