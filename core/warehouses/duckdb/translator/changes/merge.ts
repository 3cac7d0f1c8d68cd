import type { Merge, MergeClause } from '../../../../sql/ast/index.ts';
import type { Changes } from '../../../warehouse.ts';
import type { Step } from '../environment.ts';
import { invalidQuery, unsupported } from '../errors.ts';
import { predicate } from '../expressions/conditions.ts';
import { translateFrom } from '../queries/from.ts';
import { columnMismatch } from '../queries/rows.ts';
import { mayFail } from '../raise.ts';
import { seeing, type Field, type Scope } from '../scope.ts';
import { assign } from './assignment.ts';
import { MergeJoin, SOURCE } from './merge-join.ts';
import { columnList, setList, TargetTable, type Pair } from './target.ts';

const WHEN = { matched: 'MATCHED', 'not-matched': 'NOT MATCHED', 'not-matched-by-source': 'NOT MATCHED BY SOURCE' };

export function translateMerge(merge: Merge, scope: Scope): Step[] {
  if (!merge.on)
    throw invalidQuery(
      'The MERGE has no ON condition.',
      'It must say which rows match.',
      'Add ON with the key columns.',
      merge.span,
    );
  const target = new TargetTable(scope.translation.environment.target(merge.target), merge.alias, scope);
  const source = translateFrom(merge.source, scope);
  const sees = {
    matched: [...target.fields, ...source.fields],
    'not-matched': source.fields,
    'not-matched-by-source': target.fields,
  };
  const on = predicate(merge.on, seeing(scope, sees.matched, 'ON'));
  const join = new MergeJoin(target, on);
  const earlier = { matched: '', 'not-matched': '', 'not-matched-by-source': '' };
  const clauses = merge.clauses.map((clause) => {
    const { when } = clause;
    const inClause = seeing(scope, sees[when], `WHEN ${WHEN[when]}`);
    const condition = clause.condition && predicate(clause.condition, inClause);
    // DuckDB computes every clause's values for every joined row, so one that can fail is kept to its own rows.
    const guarded = (sql: string): string =>
      mayFail(sql)
        ? `CASE WHEN ${join.otherSide(when)} THEN NULL${earlier[when]} WHEN ${condition ?? 'TRUE'} THEN ${sql} END`
        : sql;
    const pairs = written(clause, target, source.fields, inClause).map(([column, value]): Pair => [
      column,
      { ...value, sql: guarded(value.sql) },
    ]);
    earlier[when] += ` WHEN ${condition ?? 'TRUE'} THEN NULL`;
    return `${inClause.clause}${condition ? ` AND ${condition}` : ''} THEN ${action(effect(clause), pairs)}`;
  });
  const matched = merge.clauses.filter((clause) => clause.when === 'matched');
  const onlyDeletes = matched.length === 1 && !matched[0]!.condition && matched[0]!.action.do === 'delete';
  const sql = `WITH ${SOURCE} AS (SELECT * FROM ${source.sql}) MERGE INTO ${target.sql} ${join.using(onlyDeletes)} ${clauses.join(' ')}`;
  return [{ sql, kinds: [...new Set(merge.clauses.map(effect))] }];
}

function effect({ when, action: { do: verb } }: MergeClause): keyof Changes {
  if (when === 'not-matched') return 'inserted';
  return verb === 'delete' ? 'deleted' : 'updated';
}

function action(kind: keyof Changes, pairs: readonly Pair[]): string {
  if (kind === 'inserted')
    return `INSERT ${columnList(pairs)} VALUES (${pairs.map(([, value]) => value.sql).join(', ')})`;
  return kind === 'deleted' ? 'DELETE' : `UPDATE SET ${setList(pairs)}`;
}

/** The columns that a clause writes, with their values. */
function written(
  { action: what, span }: MergeClause,
  target: TargetTable,
  source: readonly Field[],
  scope: Scope,
): Pair[] {
  const insert = (given: Pair[]): Pair[] => target.inserted(given, 'name', span);
  switch (what.do) {
    case 'delete':
      return [];
    case 'update':
      return target.assignments(what.assignments, scope, 'name');
    case 'update-all':
      return target.updated(
        target.byName(source, what.except, span).map(([column, value]) => [column, assign(value, column, 'name')]),
      );
    case 'insert-all':
      return insert(target.byName(source, what.except, span));
    case 'insert': {
      const columns = what.columns.map(({ parts, span: at }) => {
        const { column, path } = target.find(parts, at);
        if (path.length > 0)
          throw invalidQuery(
            'INSERT cannot fill a single field.',
            'It makes whole columns.',
            `Give all of ${column.name}, with named_struct.`,
            at,
          );
        return column;
      });
      const filled = columns.length > 0 ? columns : target.positions();
      if (filled.length !== what.values.length)
        throw columnMismatch(
          `The INSERT fills ${filled.length} columns with ${what.values.length} values.`,
          'They pair by position.',
          span,
        );
      return insert(filled.map((column, index) => [column, target.valueFor(column, what.values[index]!, scope)]));
    }
    default:
      throw unsupported('REPLACE or MAP_COLUMNS_BY_NAME outside a load', span);
  }
}
