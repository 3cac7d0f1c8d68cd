import type { Exists, Expression, In, Query, Subquery } from '../../../../sql/ast/index.ts';
import { SUBQUERY_MARK } from '../bind.ts';
import { cast } from '../casts/cast.ts';
import { comparisonType, requireComparable } from '../comparison.ts';
import { invalidQuery, operandMismatch } from '../errors.ts';
import { translateRows } from '../queries/query.ts';
import { inside, isStrict, valueOf, type Scope, type Source } from '../scope.ts';
import type { Typed } from '../typed.ts';
import { fieldsIn } from './columns.ts';
import { truth } from './conditions.ts';
import { mentions } from './matching.ts';
import { outerNames } from './naming.ts';
import { translate } from './translate.ts';

function rowsOf(query: Query, scope: Scope, columns?: number): Source {
  if (scope.parameters)
    throw invalidQuery(
      'A lambda cannot hold a subquery.',
      'Databricks SQL does not allow it.',
      'Join its result to the rows first.',
      query.span,
    );
  const rows = translateRows(query, inside(scope));
  outerNames.set(
    query,
    fieldsIn(rows.sql, scope.fields).map((field) => field.name),
  );
  if (columns === undefined || rows.fields.length === columns) return rows;
  throw invalidQuery(
    `The subquery gives ${rows.fields.length} columns where ${columns} ${columns === 1 ? 'is' : 'are'} needed.`,
    'It must give one column for each value that it stands for or is compared with.',
    "Change the subquery's select list.",
    query.span,
  );
}

const select = (values: readonly string[], rows: Source): string =>
  `(${SUBQUERY_MARK} SELECT ${values.join(', ')} FROM ${rows.sql})`;

export function scalarSubquery({ query, span }: Subquery, scope: Scope): Typed {
  const rows = rowsOf(query, scope, 1);
  const isMisplaced = scope.clause.endsWith('ORDER BY') || (scope.groups && scope.clause === 'the select list');
  if (isMisplaced && isStrict(scope) && outerNames.get(query)!.length > 0)
    throw invalidQuery(
      'A subquery in this place cannot read the columns of the query around it.',
      'Databricks SQL does not allow it in ORDER BY, or in the select list beside GROUP BY.',
      'Compute it in an inner query under an alias, or use a join.',
      span,
    );
  const value = valueOf(rows.fields[0]!, span);
  return { ...value, sql: select([value.sql], rows) };
}

export const exists = ({ query, span }: Exists, scope: Scope): Typed =>
  truth(`(EXISTS ${select(['1'], rowsOf(query, scope))})`, false, span);

export const isMembership = (node: Expression): node is In & { among: Query } =>
  node.kind === 'in' && !Array.isArray(node.among);

/** Spark carries a NOT down to any IN (SELECT ...) under it, which matters because that test is never NULL. */
export function negatedMembership(node: Expression): Expression | undefined {
  const { span } = node;
  if (isMembership(node)) return { ...node, negated: !node.negated };
  const not = (value: Expression): Expression => ({ kind: 'unary', operator: 'not', value, span });
  const holdsOne = (): boolean => mentions(node, (part) => part.kind === 'in' && isMembership(part));
  if (node.kind === 'unary' && node.operator === 'not' && holdsOne()) return node.value;
  if (node.kind !== 'binary' || (node.operator !== 'and' && node.operator !== 'or') || !holdsOne()) return undefined;
  return { ...node, operator: node.operator === 'and' ? 'or' : 'and', left: not(node.left), right: not(node.right) };
}

/** Spark's parser takes the `SELECT 'a'` of `IN (SELECT 'a')` for a typed literal, like `DATE '2024-01-31'`. */
function refuseLoneText({ body, span }: Query): void {
  const [only, second] = body.kind === 'select' && !body.from && !body.where ? body.items : [];
  if (!second && only?.kind === 'literal' && only.type.kind === 'string')
    throw invalidQuery(
      'IN cannot take a SELECT of nothing but text.',
      'Spark cannot parse it.',
      'Leave out SELECT.',
      span,
    );
}

/** Spark runs IN (SELECT ...) as a join that finds a row or does not, so it is false where the standard says NULL. */
export function inSubquery(node: In, query: Query, scope: Scope): Typed {
  return truth(`coalesce(${membership(node, query, scope).sql}, FALSE)`, false, node.span);
}

/** The test as DuckDB can turn it into a join. It may be NULL, so it serves only to select rows. */
export function membership({ value, negated, span }: In, query: Query, scope: Scope): Typed {
  if (isStrict(scope)) refuseLoneText(query);
  const values = (value.kind === 'row' ? value.items : [value]).map((item) => translate(item, scope));
  const rows = rowsOf(query, scope, values.length);
  const pairs = values.map((left, index) => {
    const right = valueOf(rows.fields[index]!, query.span);
    const type = comparisonType([left.type, right.type]);
    if (!type) throw operandMismatch('in', left, right, span);
    requireComparable({ type, span });
    return { left: cast(left, type).sql, right: cast(right, type).sql };
  });
  return truth(
    `((${pairs.map(({ left }) => left).join(', ')}) IN ${select(
      pairs.map(({ right }) => right),
      rows,
    )})`,
    negated,
    span,
  );
}
