import { duckText } from '../../../../local/spelling.ts';
import { arrayOf, BOOLEAN, INT, isNested, STRING, VARIANT } from '../../../../sql/types.ts';
import { named } from '../bind.ts';
import { unsupported } from '../errors.ts';
import type { Typed } from '../typed.ts';
import {
  argument,
  as,
  badCall,
  fill,
  joinTexts,
  literalArgument,
  nullOf,
  optionsArgument,
  plain,
  refusedValue,
  textResult,
  wrongType,
} from './define.ts';
import { orFail } from './encodings.ts';
import { scalar, type Invocation, type Translated } from './entry.ts';
import { fromJson, PATTERN_OPTIONS } from './json/from-json.ts';
import { duckPath, isWildcard, parsePath, type Step } from './json/paths.ts';
import { schemaArgument, schemaOfJson } from './json/schema.ts';
import { javaDouble, pinNumbers, readableJson, textAt, textsAt, unpin, valueText } from './json/text.ts';
import { usualTextAt } from './json/usual.ts';
import { timePatterns, writeJson } from './json/writing.ts';
import { filterList, mapList } from './lists.ts';
import { parseVariant, toVariant, variantAt } from './variants.ts';

const validJson = (text: string): string => readableJson(text, { singleQuotes: true, rawLineBreaks: true });

/** Spark reads these numbers as doubles, as DuckDB does, so it is enough to mend their spelling in what was found. */
const respelt = (found: string): string => pinNumbers(found, javaDouble);

/** An object may repeat a key, and Spark passes over its nulls. */
function firstNotNull(json: string, steps: readonly Step[]): string {
  const last = steps.at(-1) as { key: string };
  const repeats = named(textAt(json, duckPath(steps.slice(0, -1))), (object) =>
    filterList(
      `list_where(${textsAt(object, "'$.*'")}, ${mapList(`json_keys(${object})`, (key) => `${key} = ${duckText(last.key)}`)})`,
      (member) => `${member} <> 'null'`,
    ),
  );
  return named(
    textAt(json, duckPath(steps)),
    (found) => `CASE WHEN ${found} = 'null' THEN ${repeats}[1] ELSE ${found} END`,
  );
}

/** What get_json_object finds. A null under a key counts as missing, but one in an array is the text `null`. */
export const jsonTextAt = (text: string, steps: readonly Step[]): string =>
  named(text, (name) => usualTextAt(name, steps, exactTextAt(name, steps)));

function exactTextAt(text: string, steps: readonly Step[]): string {
  const endsInKey = 'key' in (steps.at(-1) ?? {});
  if (!steps.some(isWildcard)) {
    const found = endsInKey
      ? named(validJson(text), (json) => firstNotNull(json, steps))
      : textAt(validJson(text), duckPath(steps));
    return named(respelt(found), valueText);
  }
  const all = textsAt(validJson(text), duckPath(steps));
  const joined = named(
    endsInKey ? filterList(all, (json) => `${json} <> 'null'`) : all,
    (list) => `CASE WHEN len(${list}) > 1 THEN '[' || ${joinTexts(list, "','")} || ']' ELSE ${list}[1] END`,
  );
  return named(respelt(joined), (json) => unpin(json));
}

function getJsonObject(call: Invocation): Translated {
  const [text, path] = [argument(call, 0, STRING), argument(call, 1, STRING)];
  if (path.constant === undefined)
    return as(
      STRING,
      fill([text, path], (json, wanted) => {
        const found = named(
          respelt(textAt(validJson(json), wanted)),
          (value) => `CASE WHEN ${value} <> 'null' OR suffix(${wanted}, ']') THEN ${valueText(value)} END`,
        );
        return `CASE regexp_full_match(${wanted}, '\\$(?:\\.[\\pL\\d_][\\pL\\d_ -]*|\\[\\d+\\])+') WHEN true THEN ${found} WHEN false THEN ${refusedValue(call, 'a computed path with more than keys and indexes')} END`;
      }),
    );
  const steps = /\["|\.\*(?:[.[]|$)/.test(path.constant ?? '') ? undefined : parsePath(path.constant ?? '');
  if (!steps) return nullOf(STRING);
  if (steps.filter(isWildcard).length > 1) throw unsupported('A path with two [*]', path.span);
  return as(STRING, jsonTextAt(text.sql, steps));
}

function toJson(call: Invocation): Translated {
  const value = call.args[0]!;
  if (!isNested(value.type) && value.type.kind !== 'variant')
    throw wrongType(call, value, 'a struct, an array, a map or a variant');
  const options = optionsArgument(call, 1, ['ignorenullfields', ...Object.values(PATTERN_OPTIONS)]);
  return as(
    STRING,
    writeJson(value, {
      keepNulls: options.get('ignorenullfields')?.toLowerCase() === 'false',
      patterns: timePatterns(options),
      shortDecimals: false,
    }),
  );
}

function inferSchema(call: Invocation): Translated {
  try {
    return textResult(schemaOfJson(literalArgument(call, 0, 'text') ?? ''));
  } catch (error) {
    throw error instanceof SyntaxError
      ? badCall(call, 'was not given valid JSON', 'Pass one JSON value as a literal.')
      : error;
  }
}

function variantArgument(call: Invocation): Typed {
  const value = call.args[0]!;
  if (value.type.kind !== 'variant' && value.type.kind !== 'void')
    throw wrongType(call, value, 'a VARIANT, such as parse_json gives');
  return value;
}

function variantGet(call: Invocation): Translated {
  const steps = parsePath(literalArgument(call, 1, 'path') ?? '');
  if (!steps || steps.some(isWildcard))
    throw badCall(call, 'cannot read this path', "Write a path such as '$.items[0].name'.");
  return variantAt(
    variantArgument(call),
    duckPath(steps),
    call.args[2] ? schemaArgument(call, 2) : VARIANT,
    call.name.startsWith('try_'),
  );
}

function parseJson(this: Invocation, text: string): string {
  return orFail(this, parseVariant(text), `left(${text}, 100)`, 'JSON');
}

const ofKind =
  (kind: string, native: string) =>
  (text: string): string =>
    named(validJson(text), (json) => `CASE WHEN json_type(${json}) = '${kind}' THEN ${native}(${json}) END`);

export const JSON_FUNCTIONS = [
  scalar('get_json_object(json, path)', "Gives the text at a path such as '$.a[0].b', or NULL.", getJsonObject),
  scalar(
    'from_json(json, schema[, options])',
    "Reads JSON by a schema such as 'id INT, tags ARRAY<STRING>'. What does not fit is NULL.",
    fromJson,
  ),
  scalar('to_json(expr[, options])', 'Writes a struct, array, map or variant as JSON.', toJson),
  scalar('schema_of_json(json)', 'Gives the schema of a JSON literal, for from_json.', inferSchema),
  plain(
    'json_array_length(json)',
    'Counts the elements of a JSON array.',
    [STRING],
    INT,
    ofKind('ARRAY', 'json_array_length'),
  ),
  plain(
    'json_object_keys(json)',
    'Lists the keys of a JSON object.',
    [STRING],
    arrayOf(STRING),
    ofKind('OBJECT', 'json_keys'),
  ),
  plain('parse_json(json)', 'Reads JSON as a variant.', [STRING], VARIANT, parseJson),
  plain('try_parse_json(json)', 'Reads JSON as a variant, or gives NULL.', [STRING], VARIANT, parseJson),
  scalar('variant_get(variant, path[, type])', 'Takes the value at a path from a variant, and casts it.', variantGet),
  scalar(
    'try_variant_get(variant, path[, type])',
    'Takes the value at a path from a variant, or NULL if it cannot be cast.',
    variantGet,
  ),
  scalar('is_variant_null(variant)', "Tells whether a variant is JSON's null.", (call) =>
    as(BOOLEAN, `(CAST(${variantArgument(call).sql} AS VARCHAR) IS NOT DISTINCT FROM 'null')`),
  ),
  scalar('to_variant_object(expr)', 'Turns a struct, array or map into a variant.', (call) => {
    if (!isNested(call.args[0]!.type)) throw wrongType(call, call.args[0]!, 'a struct, an array or a map');
    return toVariant(call.args[0]!);
  }),
];
