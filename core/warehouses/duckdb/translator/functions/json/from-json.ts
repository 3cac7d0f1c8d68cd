import { parseWithPattern } from '../../../../../local/date-patterns/parse.ts';
import { duckType } from '../../../../../local/spelling.ts';
import { STRING, isFloating, isInteger, isNested, type DataType } from '../../../../../sql/types.ts';
import { named } from '../../bind.ts';
import { cast } from '../../casts/cast.ts';
import { typeLabel, unsupported } from '../../errors.ts';
import { packStruct } from '../../structs.ts';
import type { Typed } from '../../typed.ts';
import { argument, as, badCall, badValue, fill, nullOf, optionsArgument } from '../define.ts';
import { fromBase64 } from '../encodings.ts';
import type { Invocation, Translated } from '../entry.ts';
import { variantOfJson } from '../variants.ts';
import { readJson, type Reading } from './reading.ts';
import { schemaArgument } from './schema.ts';
import { isString, javaDouble, pinNumbers, readableJson, stringValue, textAt, unpin, valueText } from './text.ts';
import { usualStruct } from './usual-struct.ts';

export const PATTERN_OPTIONS = {
  date: 'dateformat',
  timestamp: 'timestampformat',
  timestamp_ntz: 'timestampntzformat',
} as const;

type TimeKind = keyof typeof PATTERN_OPTIONS;

export function timeOf(text: string, kind: TimeKind, pattern: string | undefined, call: Invocation): string {
  if (pattern !== undefined)
    return named(text, (name) =>
      parseWithPattern(name, pattern, { span: call.args[2]!.span, ignoreZone: kind !== 'timestamp' }),
    );
  const read = cast({ sql: text, type: STRING, span: call.span }, { kind }, true).sql;
  // Old versions of Spark wrote a date in JSON as its number of days.
  if (kind === 'date' && call.name === 'from_json')
    return `coalesce(${read}, CASE WHEN regexp_full_match(${text}, '-?\\d{1,7}') THEN DATE '1970-01-01' + CAST(${text} AS INTEGER) END)`;
  return kind !== 'timestamp_ntz' ? read : `CASE WHEN NOT regexp_matches(${text}, ':.*[A-Za-z+-]') THEN ${read} END`;
}

function leaf(json: string, type: DataType, call: Invocation, options: ReadonlyMap<string, string>): string {
  const whole = `regexp_full_match(${unpin(json, 'digits')}, '-?\\d+')`;
  const number = (target: string): string => `TRY_CAST(${unpin(json, 'digits')} AS ${target})`;
  const ofString = (read: (text: string) => string): string =>
    `WHEN ${isString(json)} THEN ${named(stringValue(json), read)}`;
  if (isInteger(type)) {
    // Spark's parser takes 128 to 255 as an unsigned byte.
    const value =
      type.kind === 'tinyint'
        ? `TRY_CAST(${named(number('SMALLINT'), (byte) => `if(${byte} BETWEEN 128 AND 255, ${byte} - 256, ${byte})`)} AS TINYINT)`
        : number(duckType(type));
    return `CASE WHEN ${whole} THEN ${value} END`;
  }
  if (isFloating(type))
    return `CASE ${ofString((text) => `CASE WHEN regexp_full_match(${text}, 'NaN|[+-]INF|[+-]?Infinity') THEN CAST(ltrim(${text}, '+') AS DOUBLE) END`)} WHEN ${unpin(json, 'digits')} = '-0' THEN 0 ELSE ${number('DOUBLE')} END`;
  switch (type.kind) {
    case 'string':
      return valueText(json);
    case 'variant':
      return variantOfJson(unpin(json, 'digits'));
    case 'boolean':
      return `CASE ${json} WHEN 'true' THEN true WHEN 'false' THEN false END`;
    case 'binary':
      return `CASE ${ofString(fromBase64)} END`;
    case 'decimal': {
      const digits = `CASE ${ofString((text) => `CASE WHEN NOT regexp_matches(${text}, '\\s') THEN replace(${text}, ',', '') END`)} ELSE ${unpin(json, 'digits')} END`;
      return cast({ sql: digits, type: STRING, span: call.span }, type, true).sql;
    }
    case 'date':
    case 'timestamp':
    case 'timestamp_ntz': {
      const { kind } = type;
      const seconds =
        kind === 'timestamp' ? `WHEN ${whole} THEN try(make_timestamp(${number('BIGINT')} * 1000000))` : '';
      return `CASE WHEN ${isString(json)} THEN ${timeOf(stringValue(json), kind, options.get(PATTERN_OPTIONS[kind]), call)} ${seconds} END`;
    }
    default:
      throw unsupported(`from_json into ${typeLabel(type)}`, call.span);
  }
}

/** What a struct is when the text is not an object: not NULL, but all NULLs. */
function blank(type: DataType, { span }: Invocation): string {
  if (type.kind !== 'struct') return 'NULL';
  return packStruct(
    type.fields.map((field) => field.name),
    type.fields.map((field) => ({ ...nullOf(field.type), span })),
    span,
  ).sql;
}

export function fromJson(call: Invocation): Translated {
  const type = schemaArgument(call, 1);
  if (!isNested(type) && type.kind !== 'variant')
    throw badCall(
      call,
      'needs a struct, an array or a map as its schema',
      "Write columns, as in 'id INT, name STRING'.",
    );
  const options = optionsArgument(call, 2, ['mode', ...Object.values(PATTERN_OPTIONS)]);
  const mode = options.get('mode')?.toUpperCase() ?? 'PERMISSIVE';
  if (mode !== 'PERMISSIVE' && mode !== 'FAILFAST')
    throw badCall(call, `has no mode ${mode}`, 'Use PERMISSIVE or FAILFAST.');
  if (type.kind === 'struct' && type.fields.some((field) => field.name === '_corrupt_record'))
    throw unsupported('from_json with _corrupt_record', call.span);
  const failure = (json: string, wanted: DataType): string =>
    badValue(
      call,
      ['cannot read ', { sql: `left(${unpin(json)}, 100)` }, ` as ${typeLabel(wanted)}`],
      'Correct the JSON or the schema, or leave out FAILFAST to get NULL.',
    );
  const reading: Reading = {
    span: call.span,
    leaf: (json, wanted) => leaf(json, wanted, call, options),
    failure: mode === 'FAILFAST' ? failure : undefined,
    allOrNothing: true,
  };
  const asText = (sql: string): Typed => ({ sql, type: STRING, span: call.span });
  const fromText = (text: string, wanted: DataType): string =>
    wanted.kind === 'decimal'
      ? cast(asText(text), wanted, true).sql
      : timeOf(text, wanted.kind as TimeKind, options.get(PATTERN_OPTIONS[wanted.kind as TimeKind]), call);
  const wrapsObject = type.kind === 'array' && type.element.kind === 'struct';
  return as(
    type,
    fill([argument(call, 0, STRING)], (text) => {
      const compact = textAt(
        pinNumbers(readableJson(text, { singleQuotes: true, notANumber: true }), javaDouble),
        "'$'",
      );
      const root = wrapsObject
        ? named(compact, (json) => `if(prefix(${json}, '{'), '[' || ${json} || ']', ${json})`)
        : compact;
      const otherwise = mode === 'FAILFAST' ? failure(text, type) : blank(type, call);
      const exact = `CASE WHEN regexp_matches(${text}, '\\S') THEN coalesce(${readJson(root, type, reading)}, ${otherwise}) END`;
      return mode === 'FAILFAST' ? exact : usualStruct(asText(text), type, fromText, exact);
    }),
  );
}
