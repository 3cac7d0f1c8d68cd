import type { Expression, Pivot, Unpivot } from '../../../../sql/ast/index.ts';
import { isNumeric, STRING } from '../../../../sql/types.ts';
import { walk } from '../../../../sql/walk.ts';
import { cast } from '../casts/cast.ts';
import { unifyColumn } from '../coercion.ts';
import { compare } from '../comparison.ts';
import { invalidQuery } from '../errors.ts';
import { lookUp } from '../expressions/columns.ts';
import { columnName } from '../expressions/naming.ts';
import { callOf, translate } from '../expressions/translate.ts';
import { listOfRows } from '../generators.ts';
import { constant } from '../literals.ts';
import { computedField, seeing, visible, type Field, type Scope, type Source } from '../scope.ts';
import { fieldAt } from '../structs.ts';
import { Grouping, hasAggregate } from './grouping.ts';
import { Layers } from './layers.ts';
import { columnMismatch, project } from './rows.ts';

/** The columns that none of these expressions reads. */
function otherColumns(nodes: readonly Expression[], scope: Scope): Field[] {
  const used = new Set<string | undefined>();
  for (const root of nodes)
    walk(root, (node) => {
      if (node.kind === 'column') used.add(lookUp(node.parts, scope, node.span)?.field.sql);
    });
  return visible(scope.fields).filter((field) => !used.has(field.sql));
}

const bare = (node: Expression): Expression => (node.kind === 'aliased' ? node.value : node);

function valueName(node: Expression, scope: Scope): string {
  if (node.kind === 'row') return `{${node.items.map((item) => valueName(item, scope)).join(', ')}}`;
  return node.kind === 'literal' ? (node.value ?? 'null') : columnName(node, scope);
}

export function translatePivot({ aggregates, columns, values, span }: Pivot, input: Source, outer: Scope): Source {
  const scope = seeing(outer, input.fields, 'PIVOT');
  const plain = aggregates.find((node) => !hasAggregate(node));
  if (plain)
    throw invalidQuery(
      'PIVOT needs an aggregate here.',
      'Several rows may fall into one cell.',
      'Wrap the value in sum, max or first.',
      plain.span,
    );
  const keys = otherColumns([...aggregates, ...columns], scope);
  const grouping = new Grouping(
    { mode: 'all' },
    keys.map((field) => ({ name: field.name, field, span })),
    scope,
  );
  const cells = values.flatMap((value) => {
    const written = bare(value);
    const parts = written.kind === 'row' ? written.items : [written];
    if (parts.length !== columns.length)
      throw columnMismatch(
        `PIVOT is for ${columns.length} columns, but this has ${parts.length} values.`,
        'Each column needs one value.',
        value.span,
      );
    const tests = columns.map((column, index) => {
      const actual = translate(column, scope);
      return compare('<=>', actual, cast(translate(parts[index]!, seeing(outer, [], 'PIVOT')), actual.type), span).sql;
    });
    const only = tests.join(' AND ');
    const cell: Scope = {
      ...scope,
      groups: { key: (field) => grouping.key(field), aggregate: (call) => grouping.aggregate(call, only) },
    };
    const results = aggregates.map((node) => translate(node, cell));
    // Spark leaves a cell with no rows NULL, even a count, when all the aggregates are numbers or booleans.
    const sparse = results.every(({ type }) => isNumeric(type) || type.kind === 'boolean');
    const rows = translate(callOf('count', [{ kind: 'star', qualifier: [], except: [], span }], span), cell).sql;
    return results.map(({ sql, type }, index) =>
      computedField(
        valueName(value, scope) + (aggregates.length > 1 ? `_${columnName(aggregates[index]!, scope)}` : ''),
        {
          type,
          sql: sparse ? `CASE WHEN ${rows} > 0 THEN ${sql} END` : sql,
        },
      ),
    );
  });
  return project(
    [...keys.map((field) => grouping.key(field)!), ...cells],
    {},
    () => `FROM ${grouping.over(input.sql)}`,
    outer.translation,
  );
}

export function translateUnpivot(
  { groups, valueColumns, nameColumn, includeNulls, span }: Unpivot,
  input: Source,
  outer: Scope,
): Source {
  const scope = seeing(outer, input.fields, 'UNPIVOT');
  if (groups.some((group) => group.columns.length !== valueColumns.length))
    throw columnMismatch(
      `Each entry of UNPIVOT needs ${valueColumns.length} columns.`,
      'One goes into each value column.',
      span,
    );
  const columns = valueColumns.map((name, index) =>
    unifyColumn(
      groups.map((group) => translate(group.columns[index]!, scope)),
      `The column ${name} of UNPIVOT`,
      span,
    ),
  );
  const rows = groups.map((group, index) => [
    constant(
      STRING,
      group.label ??
        group.columns.map((column) => lookUp(column.parts, scope, span)?.path.at(-1) ?? column.parts.at(-1)).join('_'),
      span,
    ),
    ...columns.map((values) => values[index]!),
  ]);
  const names = [nameColumn, ...valueColumns];
  const { list, element } = listOfRows(names, rows, span);
  const layers = new Layers(outer.translation);
  const item = { sql: layers.add(`unnest(${list})`, 'unpivot'), type: element, span };
  const made = names.map((name, index) => computedField(name, fieldAt(item, index)));
  const filter = includeNulls
    ? ''
    : ` WHERE ${made
        .slice(1)
        .map((field) => `${field.sql} IS NOT NULL`)
        .join(' OR ')}`;
  const kept = otherColumns(
    groups.flatMap((group) => group.columns),
    scope,
  );
  return project([...kept, ...made], input.traces, () => `FROM ${layers.over(input.sql)}${filter}`, outer.translation);
}
