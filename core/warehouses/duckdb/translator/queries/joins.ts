import type { Span } from '../../../../errors/error.ts';
import type { Join } from '../../../../sql/ast/index.ts';
import { sameName } from '../../../../sql/names.ts';
import { unify } from '../coercion.ts';
import { compare } from '../comparison.ts';
import { invalidQuery, unsupported } from '../errors.ts';
import { columnNotFound, findField } from '../expressions/columns.ts';
import { predicate } from '../expressions/conditions.ts';
import {
  inside,
  isStrict,
  seeing,
  valueOf,
  visible,
  type Field,
  type Scope,
  type Source,
  type Traces,
} from '../scope.ts';
import { asLateralView, lateralView, translateFrom } from './from.ts';
import { isGenerator } from './generating.ts';
import { Layers } from './layers.ts';
import { tracesOf } from './rows.ts';
import { mergedOrigins, twinOf } from './twins.ts';

export function translateJoin(join: Join, scope: Scope): Source {
  const { type, span } = join;
  if (join.left.kind === 'lateral-view' && isStrict(scope))
    throw invalidQuery(
      'A join cannot follow LATERAL VIEW.',
      'Spark cannot parse it.',
      'Put the joins first, or the LATERAL VIEW in a subquery.',
      join.right.span,
    );
  const left = translateFrom(join.left, scope);
  const lateral = 'lateral' in join.right && join.right.lateral;
  const unconditional =
    !join.using && !join.natural && (!join.on || (join.on.kind === 'literal' && join.on.value === 'true'));
  if (lateral && join.right.kind === 'table-function' && isGenerator(join.right.call)) {
    const { name } = join.right.call;
    if (type === 'left' && !name.endsWith('_outer'))
      throw unsupported(
        `LEFT JOIN LATERAL ${name}`,
        join.right.span,
        'Spark drops the rows with nothing to join, against the standard. LATERAL VIEW OUTER keeps them everywhere.',
      );
    if (unconditional && ['cross', 'inner', 'left'].includes(type))
      return lateralView(left, asLateralView(join.right), scope);
  }
  const right = translateFrom(join.right, lateral ? inside(seeing(scope, left.fields, 'FROM')) : scope);
  const pairs = keyPairs(join, left, right);
  const condition = join.on
    ? predicate(join.on, seeing(scope, [...left.fields, ...right.fields], 'ON'))
    : pairs.map(([a, b]) => compare('=', valueOf(a, span), valueOf(b, span), span).sql).join(' AND ');
  const other = join.right.kind === 'join' ? `(SELECT * FROM ${right.sql})` : right.sql;
  const word = type === 'cross' ? 'INNER' : type.toUpperCase();
  const joined = `${left.sql} ${word} JOIN ${lateral ? 'LATERAL ' : ''}${other} ON ${condition || 'TRUE'}`;

  const layers = new Layers(scope.translation);
  const keys = pairs.map(([a, b]) => ({
    ...(type === 'full' ? eitherKey(a, b, layers, span) : type === 'right' ? b : a),
    qualifier: [],
  }));
  const leftOnly = type === 'semi' || type === 'anti';
  const paired = new Set(pairs.flat());
  const fields = [...left.fields, ...(leftOnly ? [] : right.fields)].map((field) =>
    paired.has(field) ? { ...field, merged: true } : field,
  );
  const traces = leftOnly ? left.traces : joinedTraces(left.traces, right.traces, type, layers);
  return { sql: layers.over(joined), fields: [...keys, ...fields], traces };
}

function keyPairs({ natural, using = [], span }: Join, left: Source, right: Source): [Field, Field][] {
  const shared = (): { name: string; span: Span }[] =>
    visible(left.fields)
      .filter((a) => visible(right.fields).some((b) => sameName(a.name, b.name)))
      .map(({ name }) => ({ name, span }));
  return (natural ? shared() : using).map((key) => {
    const find = ({ fields }: Source): Field => {
      const found = findField(fields, [key.name], key.span);
      if (!found) throw columnNotFound([key.name], fields, key.span);
      return found.field;
    };
    return [find(left), find(right)];
  });
}

/** The key of a full join, from whichever side has the row. */
function eitherKey(a: Field, b: Field, layers: Layers, span: Span): Field {
  const [first, second] = unify([valueOf(a, span), valueOf(b, span)], span);
  const type = (a.twin ?? b.twin)?.type;
  return {
    ...a,
    type: first!.type,
    rank: false,
    sql: layers.add(`coalesce(${first!.sql}, ${second!.sql})`, a.name),
    origins: mergedOrigins([a, b]),
    twin: type && {
      type,
      sql: layers.add(`coalesce(${twinOf(a, type, span)}, ${twinOf(b, type, span)})`, `landed_${a.name}`),
    },
  };
}

/** A joined row is traced to one side: the one from files, else the one whose rows the join keeps, else the left. */
function joinedTraces(left: Traces, right: Traces, type: Join['type'], layers: Layers): Traces {
  const rank = (traces: Traces): number => (traces.file || traces.position ? 2 : traces.commitTime ? 1 : 0);
  if (rank(left) !== rank(right)) return rank(left) > rank(right) ? left : right;
  if (type !== 'full') return type === 'right' ? right : left;
  const either = tracesOf({ ...right, ...left }).map(([trace, sql]) => [
    trace,
    layers.add(`coalesce(${sql}, ${right[trace] ?? 'NULL'})`, trace),
  ]);
  return Object.fromEntries(either) as Traces;
}
