import { findByName } from '../../sql/names.ts';
import { identifier, literal, sql, typeSql, type Sql } from '../../sql/text.ts';
import type { DataType } from '../../sql/types.ts';

/**
 * A nested value with the fields of its column, in their order, and NULL for those that it lacks. Warehouses differ in how they pair
 * fields, and a CAST goes by position, so none is left to choose. A value with a field that the column lacks is left to be refused.
 */
export function wholeValue(value: Sql, have: DataType, want: DataType, byName: boolean, depth = 0): Sql {
  const inner = (part: Sql, from: DataType, to: DataType): Sql => wholeValue(part, from, to, byName, depth + 1);
  const [key, item] = [identifier(`loadbook_key${depth}`), identifier(`loadbook_item${depth}`)];
  if (have.kind === 'array' && want.kind === 'array') {
    const element = inner(item, have.element, want.element);
    return element === item ? value : sql`transform(${value}, ${item} -> ${element})`;
  }
  if (have.kind === 'map' && want.kind === 'map') {
    const element = inner(item, have.value, want.value);
    return element === item ? value : sql`transform_values(${value}, (${key}, ${item}) -> ${element})`;
  }
  if (have.kind !== 'struct' || want.kind !== 'struct') return value;

  const named = byName || have.fields.length !== want.fields.length;
  if (named && !have.fields.every(({ name }) => findByName(want.fields, name))) return value;
  const fields = want.fields.map(({ name, type }, index) => {
    const given = named ? findByName(have.fields, name) : have.fields[index];
    if (!given) return { name, value: sql`CAST(NULL AS ${typeSql(type)})`, asItIs: false };
    const part = sql`(${value}).${identifier(given.name)}`;
    const whole = inner(part, given.type, type);
    return { name, value: whole, asItIs: whole === part && have.fields[index]?.name === name };
  });
  if (fields.every(({ asItIs }) => asItIs)) return value;
  const pairs = fields.map((field) => sql`${literal(field.name)}, ${field.value}`);
  return sql`CASE WHEN ${value} IS NOT NULL THEN named_struct(${pairs}) END`;
}
