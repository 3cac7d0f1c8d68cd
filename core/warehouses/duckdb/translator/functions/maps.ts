import { arrayOf, BOOLEAN, mapOf, STRING, structOf, VOID, type DataType } from '../../../../sql/types.ts';
import { named, once } from '../bind.ts';
import { cast } from '../casts/cast.ts';
import { unify } from '../coercion.ts';
import { constant } from '../literals.ts';
import { packStruct } from '../structs.ts';
import type { Typed } from '../typed.ts';
import { arrayArgument, mapArgument, memberType } from './collections.ts';
import { argument, as, badCall, badValue, fill, wrongType } from './define.ts';
import { scalar, type Invocation, type Translated } from './entry.ts';
import { hasNull, mapList } from './lists.ts';
import { split } from './regex/split.ts';

/** A map from lists of keys and values. */
export function checkedMap(call: Invocation, keys: string, values: string): string {
  return named(keys, (list) => {
    const failure = badValue(
      call,
      ['cannot make a map with the keys ', { sql: `left(CAST(${list} AS VARCHAR), 100)` }],
      'Give each key once, and none as NULL.',
    );
    return `CASE WHEN list_unique(${list}) < len(${list}) THEN ${failure} ELSE map(${list}, ${values}) END`;
  });
}

/** The first and the second of each pair of arguments. */
function pairs(call: Invocation): [Typed[], Typed[]] {
  if (call.args.length % 2 !== 0) throw badCall(call, 'takes its arguments in pairs', 'Give a value after each key.');
  return [call.args.filter((_, index) => index % 2 === 0), call.args.filter((_, index) => index % 2 === 1)];
}

function makeMap(call: Invocation): Translated {
  const [keys, values] = pairs(call).map((items) => unify(items, call.span)) as [Typed[], Typed[]];
  const list = (items: Typed[]): string => `[${items.map((item) => item.sql).join(', ')}]`;
  const type = mapOf(keys[0]?.type ?? VOID, values[0]?.type ?? VOID);
  const known = new Set(keys.map((key) => key.constant ?? undefined));
  if (known.size === keys.length && !known.has(undefined)) return as(type, `map(${list(keys)}, ${list(values)})`);
  return as(
    type,
    named(list(values), (all) => checkedMap(call, list(keys), all)),
  );
}

function fromArrays(call: Invocation): Translated {
  const [keys, values] = [arrayArgument(call), arrayArgument(call, 1)];
  return as(
    mapOf(keys.element, values.element),
    fill([keys, values], (names, items) => checkedMap(call, names, items)),
  );
}

function fromEntries(call: Invocation): Translated {
  const array = arrayArgument(call);
  const [key, value, extra] = array.element.kind === 'struct' ? array.element.fields : [];
  if (!key || !value || extra) throw wrongType(call, array, 'an array of structs with two fields');
  return as(
    mapOf(key.type, value.type),
    fill([array], (list) => {
      const field = (index: number): string => mapList(list, (entry) => `struct_extract_at(${entry}, ${index})`);
      return `CASE WHEN NOT ${hasNull(list)} THEN ${checkedMap(call, field(1), field(2))} END`;
    }),
  );
}

function concatMaps(call: Invocation): Translated {
  if (call.args.length === 0) return as(mapOf(STRING, STRING), 'map()');
  const maps = unify(call.args, call.span);
  const { type } = mapArgument({ ...call, args: maps });
  return as(
    type,
    fill(maps, (...all) =>
      checkedMap(
        call,
        all.map((map) => `map_keys(${map})`).join(' || '),
        all.map((map) => `map_values(${map})`).join(' || '),
      ),
    ),
  );
}

function containsKey(call: Invocation): Translated {
  const map = mapArgument(call);
  const type = memberType(call, map.key, call.args[1]!.type);
  const keys = cast({ sql: `map_keys(${map.sql})`, type: arrayOf(map.key), span: map.span }, arrayOf(type));
  return as(BOOLEAN, `list_contains(${keys.sql}, ${cast(call.args[1]!, type).sql})`);
}

function textToMap(call: Invocation): Translated {
  const delimiter = (index: number, usual: string): Typed =>
    call.args[index] ? argument(call, index, STRING) : constant(STRING, usual, call.span);
  return as(
    mapOf(STRING, STRING),
    once([argument(call, 0, STRING), delimiter(1, ','), delimiter(2, ':')], (text, between, within) =>
      named(
        mapList(split(call, text.sql, between), (pair) => split(call, pair, within, '2')),
        (entries) =>
          checkedMap(
            call,
            mapList(entries, (entry) => `${entry}[1]`),
            mapList(entries, (entry) => `${entry}[2]`),
          ),
      ),
    ),
  );
}

function namedStruct(call: Invocation): Translated {
  const [keys, values] = pairs(call);
  const names = keys.map((key) => {
    if (key.type.kind === 'string' && typeof key.constant === 'string') return key.constant;
    throw wrongType(call, key, 'a string literal as each name');
  });
  return packStruct(names, values, call.span);
}

const listing =
  (native: string, element: (key: DataType, value: DataType) => DataType) =>
  (call: Invocation): Translated => {
    const { key, value, sql } = mapArgument(call);
    return as(arrayOf(element(key, value)), `${native}(${sql})`);
  };

export const MAPS = [
  scalar(
    'struct([expr, ...])',
    'Makes a struct whose fields are named after the columns or aliases.',
    ({ args, names, span }) => packStruct(names as string[], args, span),
  ),
  scalar('named_struct([name, expr, ...])', 'Makes a struct from pairs of name and value.', namedStruct),
  scalar('map([key, value, ...])', 'Makes a map from pairs of key and value.', makeMap),
  scalar('map_from_arrays(keys, values)', 'Makes a map from two arrays.', fromArrays),
  scalar('map_from_entries(entries)', 'Makes a map from an array of pairs.', fromEntries),
  scalar('str_to_map(str[, pairRegexp, keyRegexp])', "Makes a map from text such as 'a:1,b:2'.", textToMap),
  scalar('map_concat([map, ...])', 'Joins maps that share no key.', concatMaps),
  scalar('map_contains_key(map, key)', 'Tells whether a map has a key.', containsKey),
  scalar(
    'map_keys(map)',
    'Lists the keys.',
    listing('map_keys', (key) => key),
  ),
  scalar(
    'map_values(map)',
    'Lists the values.',
    listing('map_values', (_, value) => value),
  ),
  scalar(
    'map_entries(map)',
    'Lists the entries as structs of key and value.',
    listing('map_entries', (key, value) =>
      structOf([
        { name: 'key', type: key },
        { name: 'value', type: value },
      ]),
    ),
  ),
];
