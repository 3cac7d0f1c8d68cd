import type { Span } from '../../../../errors/error.ts';
import { COMMIT_TIME } from '../../../../local/relation.ts';
import { duckName, duckType } from '../../../../local/spelling.ts';
import type { Alias, Assignment, Expression } from '../../../../sql/ast/index.ts';
import { findByName } from '../../../../sql/names.ts';
import { parseExpression } from '../../../../sql/parser/index.ts';
import { fieldIndex } from '../access.ts';
import { once } from '../bind.ts';
import type { Target, TargetColumn } from '../environment.ts';
import { invalidQuery, typeLabel, typeMismatch } from '../errors.ts';
import { columnNotFound, findField } from '../expressions/columns.ts';
import { translate } from '../expressions/translate.ts';
import { constant } from '../literals.ts';
import { aliased, requireUnique } from '../queries/rows.ts';
import { mapPlaces } from '../raise.ts';
import { computedField, seeing, valueOf, type Field, type Scope } from '../scope.ts';
import { fieldAt, packStruct } from '../structs.ts';
import type { Typed } from '../typed.ts';
import { givenValue, refuseIdentityUpdate } from './generated.ts';
import { assign, type FieldPairing } from './assignment.ts';

/** A column with the value that it is to get. */
export type Pair = [TargetColumn, Typed];

/** The table that a statement changes, as its clauses see it. */
export class TargetTable {
  /** Its DuckDB name. */
  readonly name: string;
  /** Its name with the alias that `fields` use. */
  readonly sql: string;
  readonly columns: readonly TargetColumn[];
  readonly fields: readonly Field[];
  private readonly scope: Scope;
  /** The columns for which the statement has written DEFAULT. */
  private readonly defaulted = new Set<TargetColumn>();

  constructor({ sql, info }: Target, alias: Alias | undefined, scope: Scope) {
    const { catalog, schema, table } = info.name;
    const fields = info.columns.map((column): Field => {
      const stored = `_target.${duckName(column.name)}`;
      return {
        name: column.name,
        type: column.type,
        sql: column.foreign ? `CAST(${stored} AS ${duckType(column.type)})` : stored,
        qualifier: [catalog, schema, table],
        origins: [],
        hidden: column.name === COMMIT_TIME,
      };
    });
    this.name = sql;
    this.sql = `${sql} AS _target`;
    this.columns = info.columns;
    this.fields = aliased({ sql, fields, traces: {} }, alias).fields;
    this.scope = scope;
  }

  /** The columns that a write with no column list fills. */
  positions(): TargetColumn[] {
    return this.columns.filter((column) => column.name !== COMMIT_TIME);
  }

  /** The column that a name means, and the fields of it that the name goes on to. */
  find(parts: readonly string[], span: Span): { column: TargetColumn; path: string[] } {
    const found = findField(this.fields, parts, span);
    if (!found) throw columnNotFound(parts, this.fields, span);
    return { column: this.columns[this.fields.indexOf(found.field)]!, path: found.path };
  }

  /** An expression, or the DEFAULT keyword, that is meant for a column. */
  valueFor(column: TargetColumn, node: Expression, scope: Scope): Typed {
    if (node.kind !== 'default') return translate(node, scope);
    this.defaulted.add(column);
    return this.defaultOf(column, node.span);
  }

  /** The columns and the values of an insert, with the defaults of the columns that it leaves out. */
  inserted(pairs: readonly Pair[], pairing: FieldPairing, span: Span): Pair[] {
    const given = pairs.map(([column]) => column);
    requireUnique(
      given.map((column) => column.name),
      'The INSERT',
      span,
    );
    const defaults = this.columns.filter((column) => column.default !== undefined && !given.includes(column));
    const all = [
      ...pairs.map(([column, value]): Pair => [column, assign(value, column, pairing)]),
      ...defaults.map((column): Pair => [column, this.defaultOf(column, span)]),
    ];
    const values = new Map(all);
    const row = this.columns.map((column) =>
      computedField(column.name, values.get(column) ?? constant(column.type, null, span)),
    );
    return all.map(([column, value]) => [
      column,
      this.defaulted.has(column) ? value : givenValue(column, value, row, this.scope),
    ]);
  }

  /** The columns and the values of a SET list. */
  assignments(assignments: readonly Assignment[], scope: Scope, pairing: FieldPairing): Pair[] {
    const changes = new Map<TargetColumn, Change[]>();
    for (const { column: name, value } of assignments) {
      const { column, path } = this.find(name.parts, name.span);
      refuseIdentityUpdate(column, name.span);
      changes.set(column, [...(changes.get(column) ?? []), { path, value: this.valueFor(column, value, scope) }]);
    }
    return this.updated(
      Array.from(changes, ([column, parts]): Pair => {
        const current = valueOf(this.fields[this.columns.indexOf(column)]!, parts[0]!.value.span);
        return [column, changed(current, column, parts, pairing)];
      }),
    );
  }

  /** The values of an update, where one for a generated column must agree with the rest of the new row. */
  updated(pairs: readonly Pair[]): Pair[] {
    const values = new Map(pairs);
    const row = this.columns.map((column, index) =>
      computedField(column.name, values.get(column) ?? this.fields[index]!),
    );
    return pairs.map(([column, value]) => [
      column,
      column.formula === undefined || this.defaulted.has(column) ? value : givenValue(column, value, row, this.scope),
    ]);
  }

  /** Each column of the table, but for `except`, with the source's column of the same name. */
  byName(source: readonly Field[], except: readonly { name: string; span: Span }[], span: Span): Pair[] {
    const skipped = except.map(({ name, span: at }) => this.find([name], at).column);
    return this.positions().flatMap((column): Pair[] => {
      if (skipped.includes(column) || (column.generated && !findByName(source, column.name))) return [];
      const found = findField(source, [column.name], span);
      if (!found) throw columnNotFound([column.name], source, span);
      return [[column, valueOf(found.field, span)]];
    });
  }

  private defaultOf(column: TargetColumn, span: Span): Typed {
    if (column.identity) return { sql: column.nativeDefault!, type: column.type, span };
    if (column.default === undefined) return constant(column.type, null, span);
    const { sql, type } = assign(
      translate(parseExpression(column.default), seeing(this.scope, [], 'DEFAULT')),
      column,
      'position',
    );
    return { sql: mapPlaces(sql, () => span), type, span };
  }
}

export const setList = (pairs: readonly Pair[]): string =>
  pairs.map(([column, value]) => `${duckName(column.name)} = ${value.sql}`).join(', ');

export const columnList = (pairs: readonly Pair[]): string =>
  `(${pairs.map(([column]) => duckName(column.name)).join(', ')})`;

interface Change {
  path: string[];
  value: Typed;
}

/** A column's value with the whole of it, or some of its fields, replaced. */
function changed(
  current: Typed,
  { name, type }: Pick<TargetColumn, 'name' | 'type'>,
  changes: readonly Change[],
  pairing: FieldPairing,
): Typed {
  const { span } = changes.at(-1)!.value;
  if (changes.some(({ path }) => path.length === 0)) {
    if (changes.length === 1) return assign(changes[0]!.value, { name, type }, pairing);
    throw invalidQuery(
      `SET changes ${name} twice.`,
      'A column or field can be given only one value.',
      'Remove one of the assignments.',
      span,
    );
  }
  if (type.kind !== 'struct')
    throw typeMismatch(`${name} is ${typeLabel(type)}, which has no fields to set.`, span, 'Set the whole column.');
  const sql = once([current], (row) => {
    const fields = type.fields.map((field, index) => {
      const own = changes.filter(({ path }) => fieldIndex(type.fields, path[0]!, span) === index);
      return own.length > 0
        ? changed(
            fieldAt(row, index),
            field,
            own.map(({ path, value }) => ({ path: path.slice(1), value })),
            pairing,
          )
        : fieldAt(row, index);
    });
    return packStruct(
      type.fields.map((field) => field.name),
      fields,
      span,
    ).sql;
  });
  return { ...current, sql };
}
