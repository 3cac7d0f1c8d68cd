import { duckText, duckType } from '../../../../local/spelling.ts';
import { isInteger, STRING, type DataType } from '../../../../sql/types.ts';
import { named } from '../bind.ts';
import { cast } from '../casts/cast.ts';
import { typeLabel, unsupported } from '../errors.ts';
import { packStruct } from '../structs.ts';
import { argument, as, badCall, fill, optionsArgument, refusedValue } from './define.ts';
import { scalar, type Invocation, type Translated } from './entry.ts';
import { PATTERN_OPTIONS, timeOf } from './json/from-json.ts';
import { schemaArgument } from './json/schema.ts';
import { mapList } from './lists.ts';

function converted(call: Invocation, text: string, type: DataType, options: ReadonlyMap<string, string>): string {
  const when = (regex: string, source = text): string =>
    `CASE WHEN regexp_full_match(${text}, '${regex}') THEN ${cast({ sql: source, type: STRING, span: call.span }, type, true).sql} END`;
  if (isInteger(type))
    return `CASE WHEN regexp_full_match(${text}, '[+-]?\\d+') THEN TRY_CAST(${text} AS ${duckType(type)}) END`;
  switch (type.kind) {
    case 'string':
      return text;
    case 'boolean':
      return when('(?i)true|false');
    case 'decimal':
      return when('\\S+', `replace(${text}, ',', '')`);
    case 'float':
    case 'double':
      return when('NaN|-?Inf|[+-]?Infinity|\\s*[\\d.+-][\\d.eE+-]*\\s*');
    case 'date':
    case 'timestamp':
    case 'timestamp_ntz':
      return timeOf(text, type.kind, options.get(PATTERN_OPTIONS[type.kind]), call);
    default:
      throw unsupported(`from_csv into ${typeLabel(type)}`, call.span);
  }
}

export function separatorOption(call: Invocation, options: ReadonlyMap<string, string>): string {
  const separator = options.get('sep') ?? options.get('delimiter') ?? ',';
  if (/^[,;|\t:~]$/.test(separator)) return separator;
  throw unsupported(`${call.name} with the separator ${separator}`, call.span);
}

/** Spark's parser has many rules for stray quotes and backslashes, so a line that needs them is refused. */
function fromCsv(call: Invocation): Translated {
  const type = schemaArgument(call, 1);
  if (type.kind !== 'struct')
    throw badCall(call, 'needs columns as its schema', "Write them as in 'id INT, name STRING'.");
  const options = optionsArgument(call, 2, ['sep', 'delimiter', 'nullvalue', ...Object.values(PATTERN_OPTIONS)]);
  const separator = separatorOption(call, options);
  const cell = String.raw`(?:"[^"\\\r\n]*"|[^"\r\n${separator}]*)[${separator}]`;
  const nullText = duckText(options.get('nullvalue') ?? '');
  const unquoted = (item: string): string =>
    `CASE WHEN strlen(${item}) > 1 THEN nullif(trim(${item}[:-2], '"'), ${nullText}) END`;
  const cells = fill([argument(call, 0, STRING)], (line) => {
    const closed = `${line} || '${separator}'`;
    return `CASE regexp_full_match(${closed}, '(?:${cell})*') WHEN true THEN ${mapList(`regexp_extract_all(${closed}, '${cell}')`, unquoted)} WHEN false THEN ${refusedValue(call, 'a line with a stray quote, an escape or a line break')} END`;
  });
  return as(
    type,
    named(cells, (texts) => {
      const fields = type.fields.map((field, index) => ({
        sql: converted(call, `${texts}[${index + 1}]`, field.type, options),
        type: field.type,
        span: call.span,
      }));
      return `CASE WHEN ${texts} IS NOT NULL THEN ${
        packStruct(
          type.fields.map((field) => field.name),
          fields,
          call.span,
        ).sql
      } END`;
    }),
  );
}

export const FROM_CSV = scalar(
  'from_csv(line, schema[, options])',
  "Reads one line of CSV by a schema such as 'id INT, name STRING'. What does not fit is NULL.",
  fromCsv,
);
