import type { Span } from '../../../../errors/error.ts';
import { duckType } from '../../../../local/spelling.ts';
import { decimal, DOUBLE, type DataType } from '../../../../sql/types.ts';
import { named } from '../bind.ts';
import type { DecimalType } from '../coercion.ts';
import { mapList } from '../functions/lists.ts';
import { raise } from '../raise.ts';

// Each reader takes the name of a text value and gives NULL for text that Spark rejects. DuckDB's own cast goes
// first, and its answer stands where a cheap test shows that Spark would agree.

/** Spark trims control characters as well as spaces. */
export const BLANKS = String.raw`[\x00-\x20\x7f]*`;
const NUMBER = String.raw`[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?`;

/** Twelve digits, the longest text that DuckDB keeps inline. */
const PADDING = 1e11;
/** A double keeps every number of this many digits apart from the others. */
export const DOUBLE_DIGITS = 15;
/** More places would leave too few of those digits for everyday amounts. */
const USUAL_SCALE = 6;

/** The part of the text that `pattern` matches between blanks, or empty text. */
const matched = (text: string, pattern: string, suffix = ''): string =>
  `regexp_extract(${text}, '^${BLANKS}(${pattern})${suffix}${BLANKS}$', 1)`;

export function readInteger(text: string, type: DataType): string {
  const attempt = (value: string): string => `TRY_CAST(${value} AS ${duckType(type)})`;
  return named(attempt(text), (native) => {
    // Adding a power of ten spells the number with leading zeros, faster than lpad does.
    const padded = `CAST(${type.kind === 'bigint' ? `${native} % ${PADDING}` : native} + ${PADDING} AS VARCHAR)`;
    const exact = attempt(matched(text, String.raw`[+-]?\d+`));
    const general = `CASE WHEN ${text} NOT GLOB '*[!0-9]*' THEN ${native} ELSE ${exact} END`;
    return (
      `CASE WHEN ${text} < '1' AND ${text} >= '0' THEN if(suffix(${padded}, ${text}), ${native}, ${general})` +
      ` WHEN CAST(${native} AS VARCHAR) = ${text} THEN ${native} ELSE ${general} END`
    );
  });
}

/** DuckDB's reading of a floating number, for text in which it also allows no more than Java does. */
function plainFloating(text: string, type: DataType): string {
  const startsWithDigit = `${text} >= '0' AND ${text} < ':'`;
  const startsLikeNumber = `(${startsWithDigit} OR ${text} >= '-0' AND ${text} < '-:')`;
  return `CASE WHEN ${startsLikeNumber} AND NOT contains(${text}, '_') THEN TRY_CAST(${text} AS ${duckType(type)}) END`;
}

/** Short text is read fastest as a double. A short decimal that gives the same double is then the same number. */
function shortDecimal(text: string, type: DecimalType): string {
  const scale = Math.min(type.scale, USUAL_SCALE);
  const short = decimal(Math.min(DOUBLE_DIGITS, type.precision - type.scale + scale), scale);
  const same = named(plainFloating(text, DOUBLE), (near) =>
    named(
      `TRY_CAST(${near} AS ${duckType(short)})`,
      // A zero may come of an exponent that Java rejects.
      (exact) => `CASE WHEN CAST(${exact} AS DOUBLE) = ${near} AND ${near} <> 0 THEN ${exact} END`,
    ),
  );
  return `CASE WHEN strlen(${text}) <= ${DOUBLE_DIGITS} THEN CAST(${same} AS ${duckType(type)}) END`;
}

/** Java reads a decimal in the digits of any script. Their codes count up from one ending in 0, or in 6 in these ranges. */
function asciiDigits(text: string): string {
  const digit = (one: string): string =>
    `CASE WHEN NOT regexp_matches(${one}, '\\p{Nd}') OR strlen(${one}) > 3 THEN ${one} ELSE chr(48 + (unicode(${one}) - ` +
    `if(unicode(${one}) BETWEEN ${0x966} AND ${0xdef} OR unicode(${one}) BETWEEN ${0x1946} AND ${0x194f}, 6, 0)) % 16) END`;
  const converted = `list_aggregate(${mapList(`string_split(${text}, '')`, digit)}, 'string_agg', '')`;
  return `CASE WHEN strlen(${text}) = length(${text}) THEN ${text} ELSE ${converted} END`;
}

/** DuckDB's own cast is right only for plain digits: given an exponent, it drops digits and lets overflow pass. */
export function readDecimal(text: string, type: DecimalType): string {
  const native = `TRY_CAST(${text} AS ${duckType(type)})`;
  const isPlain = ['e', 'E', '_'].map((mark) => `NOT contains(${text}, '${mark}')`).join(' AND ');
  const general = exactDecimal(matched(asciiDigits(text), NUMBER), type);
  return `coalesce(${shortDecimal(text, type)}, CASE WHEN ${isPlain} THEN ${native} END, ${general})`;
}

/** A well-formed number, with or without an exponent, as a decimal. NULL if it does not fit. */
export function exactDecimal(number: string, type: DataType): string {
  const parts = String.raw`regexp_extract(${number}, '^([+-]?)(\d*)\.?(\d*)[eE]?(.*)', ['sign', 'whole', 'fraction', 'power'])`;
  return named(parts, (part) => `TRY_CAST(${withoutExponent(part)} AS ${duckType(type)})`);
}

function withoutExponent(part: string): string {
  const digits = `nullif(${part}['whole'] || ${part}['fraction'], '')`;
  const power = `CASE WHEN ${part}['power'] = '' THEN 0 ELSE TRY_CAST(${part}['power'] AS INTEGER) END`;
  return named(`strlen(${part}['whole']) + ${power}`, (point) => {
    const small = `'0.' || repeat('0', least(-${point}, 40)) || ${digits}`;
    const large = `rpad(${digits}, CAST(${point} AS INTEGER), '0') || '.' || substr(${digits}, ${point} + 1)`;
    return `${part}['sign'] || CASE WHEN ${point} <= 0 THEN ${small} WHEN ${point} - strlen(${digits}) < 38 THEN ${large} END`;
  });
}

export function readFloating(text: string, type: DataType, span: Span): string {
  const attempt = (value: string): string => `TRY_CAST(${value} AS ${duckType(type)})`;
  const words = matched(text, '(?i:[+-]?inf(?:inity)?|nan)|[+-]NaN');
  const hexadecimal = String.raw`${BLANKS}[+-]?0[xX][[:xdigit:].]+[pP][+-]?\d+[dDfF]?${BLANKS}`;
  const refusal = raise(
    'unsupported',
    span,
    ["The hexadecimal fraction '", { sql: text }, "' cannot be read on the embedded warehouse."],
    'Write the number in decimal digits.',
  );
  const general = named(
    attempt(text),
    (native) =>
      `CASE WHEN isfinite(${native}) AND NOT contains(${text}, '_') AND (${native} > 0 OR NOT contains(${text}, '+-')) THEN ${native}` +
      ` WHEN regexp_full_match(${text}, '${hexadecimal}') THEN ${refusal}` +
      ` ELSE ${attempt(`${matched(text, NUMBER, '[dDfF]?')} || ${words}`)} END`,
  );
  return `coalesce(${plainFloating(text, type)}, ${general})`;
}

export function readBoolean(text: string): string {
  const word = named(
    `lower(${matched(text, String.raw`\w+`)})`,
    (value) =>
      `CASE WHEN ${value} IN ('t', 'true', 'y', 'yes', '1') THEN TRUE WHEN ${value} IN ('f', 'false', 'n', 'no', '0') THEN FALSE END`,
  );
  const usual = `CASE WHEN strlen(${text}) <= 5 AND NOT contains(${text}, ' ') THEN TRY_CAST(${text} AS BOOLEAN) END`;
  return `coalesce(${usual}, ${word})`;
}
