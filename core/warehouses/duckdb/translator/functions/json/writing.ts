import { formatWithPattern } from '../../../../../local/date-patterns/format.ts';
import { duckText } from '../../../../../local/spelling.ts';
import { isNested, type DataType } from '../../../../../sql/types.ts';
import { lambda, named, once } from '../../bind.ts';
import { toText } from '../../casts/to-text.ts';
import { typeLabel, unsupported } from '../../errors.ts';
import { fieldAt } from '../../structs.ts';
import type { Typed } from '../../typed.ts';
import { joinTexts } from '../define.ts';
import { mapList } from '../lists.ts';
import { PATTERN_OPTIONS } from './from-json.ts';

export interface Writing {
  keepNulls: boolean;
  /** Java patterns. A type without one is refused. */
  patterns: Partial<Record<DataType['kind'], string>>;
  /** As in a variant, decimals lose their trailing zeros. Otherwise they keep them, and small ones take an exponent. */
  shortDecimals: boolean;
}

export const timePatterns = (options: ReadonlyMap<string, string>): Writing['patterns'] => ({
  date: options.get(PATTERN_OPTIONS.date) ?? 'yyyy-MM-dd',
  timestamp: options.get(PATTERN_OPTIONS.timestamp) ?? "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
  timestamp_ntz: options.get(PATTERN_OPTIONS.timestamp_ntz) ?? "yyyy-MM-dd'T'HH:mm:ss.SSS",
});

const quoted = (text: string): string => `CAST(to_json(${text}) AS VARCHAR)`;

export const withoutTrailingZeros = (number: string): string =>
  `regexp_replace(${number}, '\\.0*$|(\\.\\d*[1-9])0+$', '\\1')`;

function withExponent(value: Typed, scale: number): string {
  const written = named(
    `coalesce(nullif(ltrim(CAST(abs(${value.sql}) AS VARCHAR), '0.'), ''), '0')`,
    (digits) =>
      `if(${value.sql} < 0, '-', '') || rtrim(${digits}[1] || '.' || ${digits}[2:], '.') || 'E' || (strlen(${digits}) - ${scale + 1})`,
  );
  return `CASE WHEN abs(${value.sql}) < 0.000001 THEN ${written} ELSE ${toText(value)} END`;
}

function writeNested(value: Typed, writing: Writing): string {
  const { type, sql, span } = value;
  const member = (item: Typed): string => `coalesce(${writeJson(item, writing)}, 'null')`;
  const each = (list: string, item: DataType, write: (item: Typed) => string): string =>
    `list_transform(${list}, ${lambda([item], span, write)})`;
  if (type.kind === 'array') return `'[' || ${joinTexts(each(sql, type.element, member), "','")} || ']'`;
  if (type.kind === 'map') {
    if (!/^(?:string|\w*int|boolean)$/.test(type.key.kind))
      throw unsupported(`JSON of a map with ${typeLabel(type.key)} keys`, span);
    const pairs = mapList(
      `map_entries(${sql})`,
      (entry) =>
        `${quoted(`CAST(${entry}['key'] AS VARCHAR)`)} || ':' || ${member({ sql: `${entry}['value']`, type: type.value, span })}`,
    );
    return `'{' || ${joinTexts(pairs, "','")} || '}'`;
  }
  const fields = (type.kind === 'struct' ? type.fields : []).map((field, index) => {
    const item = fieldAt(value, index);
    return `${duckText(`${JSON.stringify(field.name)}:`)} || ${writing.keepNulls ? member(item) : writeJson(item, writing)}`;
  });
  return `CASE WHEN ${sql} IS NOT NULL THEN '{' || concat_ws(',', ${fields.join(', ')}) || '}' END`;
}

function writeBound(value: Typed, writing: Writing): string {
  const { type, sql, span } = value;
  if (isNested(type)) return writeNested(value, writing);
  switch (type.kind) {
    case 'string':
      return quoted(sql);
    case 'binary':
      return quoted(`to_base64(${sql})`);
    case 'interval':
      return quoted(toText(value));
    case 'float':
    case 'double':
      return named(toText(value), (text) => `CASE WHEN isfinite(${sql}) THEN ${text} ELSE ${quoted(text)} END`);
    case 'decimal':
      if (writing.shortDecimals) return withoutTrailingZeros(toText(value));
      return type.scale > 6 ? withExponent(value, type.scale) : toText(value);
    case 'date':
    case 'timestamp':
    case 'timestamp_ntz': {
      const pattern = writing.patterns[type.kind];
      if (pattern === undefined) throw unsupported(`A ${typeLabel(type)} inside a variant`, span);
      return quoted(formatWithPattern(`CAST(${sql} AS TIMESTAMP)`, pattern, span));
    }
    default:
      return `CAST(${sql} AS VARCHAR)`;
  }
}

/** The JSON text that Spark writes for a value, or NULL for NULL. */
export const writeJson = (value: Typed, writing: Writing): string =>
  once([value], (bound) => writeBound(bound, writing));
