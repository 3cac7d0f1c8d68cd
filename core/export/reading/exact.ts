import type { ReadOptions } from '../../sources/options.ts';
import { identifier, literal, sql, type Sql } from '../../sql/text.ts';
import { isNested, STRING, typeName, type DataType } from '../../sql/types.ts';
import { exactly, isAbsent } from '../../warehouses/databricks/remote/conversion.ts';

/** Exactly the value in another type, or NULL. JSON text is taken apart a level at a time, since from_json drops what it does not expect. */
export function exactIn(raw: Sql, from: DataType, to: DataType, options: ReadOptions, depth = 0): Sql {
  if (from.kind !== 'string' || !isNested(to)) return exactly(raw, from, to, options);
  const inner = (text: Sql, type: DataType): Sql => {
    if (type.kind === 'string' || type.kind === 'void') return text;
    const misfit = sql`raise_error(concat(${text}, ${literal(` does not fit ${typeName(type)}.`)}))`;
    return sql`CASE WHEN NOT (${isAbsent(text, STRING)}) THEN coalesce(${exactIn(text, STRING, type, options, depth + 1)}, ${misfit}) END`;
  };
  const item = identifier(`item${depth}`);
  const object = sql`from_json(${raw}, 'map<string,string>')`;
  if (to.kind === 'array')
    return sql`transform(from_json(${raw}, 'array<string>'), ${item} -> ${inner(item, to.element)})`;
  if (to.kind !== 'struct') return exactly(raw, from, to, options);
  const names = to.fields.map(({ name }) => literal(name));
  const fields = to.fields.flatMap(({ name, type }) => [
    literal(name),
    inner(sql`try_element_at(${item}, ${literal(name)})`, type),
  ]);
  const isKnown = sql`size(array_except(map_keys(${item}), array(${names}))) = 0`;
  return sql`transform(array(${object}), ${item} -> CASE WHEN ${isKnown} THEN named_struct(${fields}) END)[0]`;
}
