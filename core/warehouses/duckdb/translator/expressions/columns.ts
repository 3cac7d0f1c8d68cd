import { LoadbookError, type Span } from '../../../../errors/error.ts';
import { nearestName } from '../../../../errors/nearest.ts';
import type { ColumnReference, Star } from '../../../../sql/ast/index.ts';
import { foldName, quoteNameIfNeeded, sameName } from '../../../../sql/names.ts';
import { fieldIndex, fieldOf } from '../access.ts';
import { once } from '../bind.ts';
import { invalidQuery, typeLabel, typeMismatch } from '../errors.ts';
import { computedField, holdsFileValues, isStrict, valueOf, visible, type Field, type Scope } from '../scope.ts';
import { fieldAt, packStruct } from '../structs.ts';
import type { Typed } from '../typed.ts';

/** A column, and the parts of the name that are left to be its fields. */
export interface Found {
  field: Field;
  path: string[];
}

const spelt = (parts: readonly string[]): string => parts.map(quoteNameIfNeeded).join('.');

const qualifies = (field: Field, qualifier: readonly string[]): boolean =>
  qualifier.length <= field.qualifier.length &&
  qualifier.every((part, index) => sameName(part, field.qualifier.at(index - qualifier.length)!));

/** The longest qualifier that fits wins. */
export function findField(fields: readonly Field[], parts: readonly string[], span: Span): Found | undefined {
  for (let at = Math.min(parts.length - 1, 3); at >= 0; at--) {
    const [name, qualifier] = [foldName(parts[at]!), parts.slice(0, at)];
    const named = fields.filter(
      (field) => foldName(field.name) === name && (at === 0 ? !field.merged : qualifies(field, qualifier)),
    );
    const matches = named.some((field) => !field.hidden) ? named.filter((field) => !field.hidden) : named;
    if (matches.some((field) => field.sql !== matches[0]!.sql)) throw ambiguous(parts.slice(0, at + 1), matches, span);
    if (matches[0]) return { field: matches[0], path: parts.slice(at + 1) };
  }
  return undefined;
}

/** The fields that DuckDB text reads, once for each time that it names them. */
export function fieldsIn(sql: string, fields: readonly Field[]): Field[] {
  const known = new Map(fields.map((field) => [field.sql, field]));
  return (sql.match(/_target\."(?:[^"]|"")*"|"\w*#\d+"/g) ?? []).flatMap((name) => known.get(name) ?? []);
}

export function ambiguous(
  parts: readonly string[],
  matches: readonly Pick<Field, 'name' | 'qualifier'>[],
  span: Span,
): LoadbookError {
  const choices = new Set(matches.map((field) => spelt([...field.qualifier.slice(-1), field.name])));
  return new LoadbookError(
    {
      cause: 'ambiguous-column',
      summary: `The name ${spelt(parts)} could mean ${matches.length} columns.`,
      reason: choices.size > 1 ? `It fits ${[...choices].join(' and ')}.` : 'Several columns here have that name.',
      resolution: choices.size > 1 ? "Put its table's name or alias before it." : 'Give them different names with AS.',
      subject: parts.at(-1),
    },
    span,
  );
}

export function columnNotFound(parts: readonly string[], fields: readonly Field[], span: Span): LoadbookError {
  const inTable = parts.length > 1 ? fields.filter((field) => qualifies(field, parts.slice(0, -1))) : [];
  const names = [
    ...new Set((inTable.length > 0 ? inTable : fields).filter((field) => !field.hidden).map((field) => field.name)),
  ];
  const nearest = nearestName(parts.at(-1)!, names);
  const qualifier =
    parts.length > 1 ? (inTable[0] ?? fields.find((field) => field.name === nearest))?.qualifier.slice(-1) : [];
  const listed =
    names.slice(0, 30).map(quoteNameIfNeeded).join(', ') + (names.length > 30 ? ` and ${names.length - 30} more` : '');
  return new LoadbookError(
    {
      cause: 'column-not-found',
      summary: `There is no column named ${spelt(parts).slice(0, 150)}.`,
      reason: names.length > 0 ? `The columns here are ${listed}.` : 'No columns are in sight here.',
      resolution: nearest
        ? `Did you mean ${spelt([...(qualifier ?? []), nearest])}?`
        : 'Check the spelling. Text goes in single quotes, and a name with spaces in backticks.',
      meant: nearest,
      subject: parts.at(-1),
    },
    span,
  );
}

/** The field as an expression after GROUP BY sees it. */
export function grouped(field: Field, scope: Scope, span: Span): Field {
  const key = scope.groups ? scope.groups.key(field) : field;
  if (key) return key;
  throw invalidQuery(
    `The column ${spelt([field.name])} is neither grouped nor aggregated.`,
    'A group has many values of it, and the query does not say which one to use.',
    `Add it to GROUP BY, or wrap it in an aggregate such as max or any_value.`,
    span,
  );
}

/** Looks through lambda parameters, columns, aliases and then the enclosing query. `check` applies GROUP BY's rule. */
export function lookUp(parts: readonly string[], scope: Scope, span: Span, check = true): Found | undefined {
  const [first = '', ...path] = parts;
  const parameter = scope.parameters?.get(foldName(first));
  if (parameter) return { field: computedField(first, parameter), path };
  const alias = (): Found | undefined => {
    const field = scope.aliases?.find(first, span);
    const hasMembers = field && ['struct', 'map', 'array'].includes(field.type.kind);
    return field && (path.length === 0 || hasMembers) ? { field, path } : undefined;
  };
  const hiding = scope.aliases?.hide === 'all' ? alias() : undefined;
  if (hiding) return hiding;
  const found = findField(scope.fields, parts, span);
  if (!found)
    return (
      alias() ??
      (scope.outer && lookUp(parts, isStrict(scope) ? { ...scope.outer, outer: undefined } : scope.outer, span, check))
    );
  const ungrouped = scope.aliases?.hide === 'ungrouped' && scope.groups && !scope.groups.key(found.field);
  return (ungrouped ? alias() : undefined) ?? (check ? { ...found, field: grouped(found.field, scope, span) } : found);
}

export const valueAt = ({ field, path }: Found, span: Span): Typed =>
  path.reduce((value, name) => fieldOf(value, name, span), valueOf(field, span));

export function resolveColumn({ parts, span }: Pick<ColumnReference, 'parts' | 'span'>, scope: Scope): Found {
  const found = lookUp(parts, scope, span);
  if (found) return found;
  if (scope.outer && lookUp(parts, scope.outer, span, false))
    throw invalidQuery(
      `The subquery cannot see ${spelt(parts)}.`,
      'In Databricks SQL a subquery sees only the query directly around it.',
      'Join the tables instead.',
      span,
    );
  throw columnNotFound(parts, [...scope.fields, ...(scope.outer?.fields ?? [])], span);
}

/** The columns, or the fields of a struct, that a `*` stands for. A field is given with the column that it comes `from`. */
export function expandStar({ qualifier, except, span }: Star, scope: Scope): (Field & { from?: Field })[] {
  let fields: (Field & { from?: Field })[] =
    qualifier.length === 0
      ? visible(scope.fields)
      : scope.fields.filter((field) => !field.hidden && qualifies(field, qualifier));
  if (qualifier.length > 0 && fields.length === 0) {
    const found = resolveColumn({ parts: qualifier, span }, { ...scope, groups: undefined });
    const struct = valueAt(found, span);
    if (struct.type.kind !== 'struct')
      throw typeMismatch(
        `${spelt(qualifier)} is ${typeLabel(struct.type)}, which .* cannot expand.`,
        span,
        'Use .* on a table or a struct.',
      );
    fields = struct.type.fields.map(({ name }, index) => ({
      ...computedField(name, fieldAt(struct, index)),
      nested: holdsFileValues(found.field),
      from: found.field,
    }));
  }
  for (const column of except) {
    const found = findField(
      fields.map((field) => ({ ...field, merged: false })),
      column.parts,
      column.span,
    );
    if (!found) throw columnNotFound(column.parts, fields, column.span);
    fields = fields.flatMap((field) => {
      if (field.sql !== found.field.sql) return [field];
      if (found.path.length === 0) return [];
      return [
        { ...computedField(field.name, without(valueOf(field, column.span), found.path)), from: field.from ?? field },
      ];
    });
  }
  return fields;
}

/** A struct less one of its fields, however deep. As in Spark, a NULL struct becomes a struct of NULLs. */
function without(struct: Typed, [name, ...rest]: readonly string[]): Typed {
  const { type, span } = struct;
  if (type.kind !== 'struct')
    throw typeMismatch(
      `EXCEPT cannot take ${name} out of ${typeLabel(type)}.`,
      span,
      'Name a column, or a field of a struct.',
    );
  const dropped = fieldIndex(type.fields, name!, span);
  const kept = [...type.fields.keys()].filter((index) => index !== dropped || rest.length > 0);
  let packed = struct;
  const sql = once([struct], (row) => {
    const values = kept.map((index) => (index === dropped ? without(fieldAt(row, index), rest) : fieldAt(row, index)));
    packed = packStruct(
      kept.map((index) => type.fields[index]!.name),
      values,
      span,
    );
    return packed.sql;
  });
  return { ...packed, sql };
}
