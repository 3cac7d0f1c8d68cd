import { LoadbookError, type Span } from '../../../errors/error.ts';
import { nearestName } from '../../../errors/nearest.ts';
import { sameName } from '../../../sql/names.ts';
import { arrayOf, BIGINT, isInteger, STRING, type Column } from '../../../sql/types.ts';
import { lambda, once } from './bind.ts';
import { cast } from './casts/cast.ts';
import { implicitCast } from './coercion.ts';
import { typeLabel, typeMismatch } from './errors.ts';
import { constant } from './literals.ts';
import { raise } from './raise.ts';
import { fieldAt } from './structs.ts';
import type { Typed } from './typed.ts';

export function fieldIndex(fields: readonly Column[], name: string, span: Span): number {
  const index = fields.findIndex((field) => sameName(field.name, name));
  if (index >= 0) return index;
  const names = fields.map((field) => field.name);
  const nearest = nearestName(name, names);
  throw new LoadbookError(
    {
      cause: 'column-not-found',
      summary: `The struct has no field named ${name}.`,
      reason: `Its fields are ${names.join(', ')}.`,
      resolution: nearest ? `Did you mean ${nearest}?` : 'Use one of those names.',
      meant: nearest,
      subject: name,
    },
    span,
  );
}

/** `value.name`: a struct's field, that field of each struct in an array, or a map's value. */
export function fieldOf(value: Typed, name: string, span: Span): Typed {
  const { type } = value;
  if (type.kind === 'struct') return { ...fieldAt(value, fieldIndex(type.fields, name, span)), span };
  if (type.kind === 'map') return subscript(value, constant(STRING, name, span), span);
  if (type.kind === 'array' && type.element.kind === 'struct') {
    const index = fieldIndex(type.element.fields, name, span);
    const sql = `list_transform(${value.sql}, ${lambda([type.element], span, (item) => fieldAt(item, index).sql)})`;
    return { sql, type: arrayOf(type.element.fields[index]!.type), span };
  }
  const json = type.kind === 'string' || type.kind === 'variant';
  const resolution = json
    ? `To read a key of JSON, write a colon: value:${name}.`
    : 'Only structs and maps have fields.';
  throw typeMismatch(`A value of type ${typeLabel(type)} has no field ${name}.`, span, resolution);
}

/** `value[index]`. An array counts from 0, and an index outside it is an error. */
export function subscript(value: Typed, index: Typed, span: Span): Typed {
  const { type } = value;
  if (type.kind === 'map')
    return { sql: `map_extract_value(${value.sql}, ${implicitCast(index, type.key).sql})`, type: type.value, span };
  const isName = index.type.kind === 'string' && typeof index.constant === 'string';
  if (isName && (type.kind === 'struct' || (type.kind === 'array' && type.element.kind === 'struct')))
    return fieldOf(value, index.constant!, span);
  if (type.kind !== 'array' || !(isInteger(index.type) || index.type.kind === 'void' || index.type.kind === 'string'))
    throw typeMismatch(`A value of type ${typeLabel(type)} cannot be indexed by ${typeLabel(index.type)}.`, span);
  const sql = once([value, cast(index, BIGINT)], (list, at) => {
    const size = { sql: `len(${list.sql})` };
    const message = ['The index ', at, ' is outside an array of ', size, ' elements.'];
    const failure = raise(
      'bad-value',
      span,
      message,
      'Indexes count from 0. Use get(array, index) to get NULL instead.',
    );
    return `CASE WHEN ${at.sql} >= 0 AND ${at.sql} < ${size.sql} THEN list_extract(${list.sql}, ${at.sql} + 1) ELSE ${failure} END`;
  });
  return { sql, type: type.element, span };
}
