import { DOUBLE } from '../../../../../sql/types.ts';
import { named } from '../../bind.ts';
import { toText } from '../../casts/to-text.ts';
import { joinTexts } from '../define.ts';
import { foldList, mapList } from '../lists.ts';

/** JSON text on its way into and out of DuckDB's JSON functions. Steps are chained, since DuckDB plans nested lambdas slowly. */

export const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const BEFORE_VALUE = String.raw`(?:^|[:,\[])\s*`;

/** Noncharacters, which Unicode keeps for a program's own use. */
const [PIN, SPLIT, QUOTE] = ['\uFDD0', '\uFDD1', '\uFDD2'];
const PINNED = `"${PIN}([^${SPLIT}]*)${SPLIT}([^"]*)"`;

/** What Spark's parser allows beyond the standard, which differs by function. */
export interface Leniency {
  singleQuotes?: boolean;
  rawLineBreaks?: boolean;
  notANumber?: boolean;
}

function standardToken(token: string, { singleQuotes, rawLineBreaks, notANumber }: Leniency): string {
  const requoted = String.raw`'"' || regexp_replace(replace(${token}[2:-2], '\''', ''''), '\\?"', '\\"', 'g') || '"'`;
  const quoted = singleQuotes ? `CASE WHEN ${token} LIKE '''%''' THEN ${requoted} ELSE ${token} END` : token;
  const escaped = rawLineBreaks
    ? `replace(replace(replace(${quoted}, chr(10), '\\n'), chr(13), '\\r'), chr(9), '\\t')`
    : quoted;
  const special = notANumber
    ? `WHEN regexp_full_match(${token}, 'NaN|[+-]?Infinity') THEN '"${PIN}${QUOTE}' || ${token} || '${QUOTE}${SPLIT}' || ${token} || '"' `
    : '';
  return `CASE ${special}WHEN regexp_matches(${token}, '(?i)^-?(?:nan|inf)') THEN '?' ELSE ${escaped} END`;
}

/** The tokens up to the end of the first value. Spark ignores the rest. */
function firstValue(tokens: string): string {
  const counted = foldList(
    tokens,
    '{depth: 0, count: 0}',
    (state, token) =>
      `CASE WHEN ${state}['depth'] = 0 AND ${state}['count'] > 0 THEN ${state} ELSE {depth: ${state}['depth'] + CAST(${token} IN ('{', '[') AS INTEGER) - CAST(${token} IN ('}', ']') AS INTEGER), count: ${state}['count'] + 1} END`,
  );
  return `${tokens}[:(${counted})['count']]`;
}

function repaired(text: string, leniency: Leniency): string {
  const tokens = String.raw`regexp_extract_all(${text}, '(?s)${QUOTED}|''(?:[^''\\]|\\.)*''|[^\s"''{}\[\],:]+|\S')`;
  const standard = joinTexts(
    mapList(named(tokens, firstValue), (token) => standardToken(token, leniency)),
    "' '",
  );
  return named(
    standard,
    (json) =>
      `CASE WHEN json_valid(${json}) AND NOT regexp_matches(regexp_replace(${json}, '${QUOTED}', '0', 'g'), ', [\\]}]') THEN ${json} END`,
  );
}

export const NOT_STANDARD = String.raw`,\s*[\]}]|${BEFORE_VALUE}-?(?i:nan|inf)`;

/** Standard JSON for the first value in the text, or NULL if Spark cannot read one. DuckDB alone would allow NaN and trailing commas. */
export const readableJson = (text: string, leniency: Leniency): string =>
  named(
    text,
    (given) =>
      `CASE WHEN json_valid(${given}) AND NOT regexp_matches(${given}, '${NOT_STANDARD}') THEN ${given} ELSE ${repaired(given, leniency)} END`,
  );

/** The numbers that DuckDB would round, or spell otherwise than Java. */
export const FRAGILE = String.raw`-0(?:[^.]|$)|-?(?:[\d.]+[eE]|\d{8,}\.|0\.000|\d+\.\d{9})`;

export const javaDouble = (number: string): string =>
  `CASE WHEN ${number} = '-0' THEN '0' WHEN isinf(CAST(${number} AS DOUBLE)) THEN if(prefix(${number}, '-'), '${QUOTE}-', '${QUOTE}') || 'Infinity${QUOTE}' ELSE ${toText({ sql: `CAST(${number} AS DOUBLE)`, type: DOUBLE, span: { start: 0, end: 0 } })} END`;

/** Hides fragile numbers from DuckDB inside strings, each with the spelling that `spell` gives it and with its own digits. */
export function pinNumbers(json: string, spell = (number: string): string => number, alsoFragile = ''): string {
  const fragile = `(?:${FRAGILE}${alsoFragile})`;
  const pin = (token: string): string =>
    `CASE WHEN regexp_matches(${token}, '^${fragile}') THEN '"${PIN}' || ${spell(token)} || '${SPLIT}' || ${token} || '"' ELSE ${token} END`;
  const tokens = (text: string): string => `regexp_extract_all(${text}, '${QUOTED}|-?\\d[\\d.eE+-]*|[^"\\d-]+')`;
  return named(
    json,
    (text) =>
      `CASE WHEN regexp_matches(${text}, '${BEFORE_VALUE}${fragile}') THEN ${joinTexts(mapList(tokens(text), pin))} ELSE ${text} END`,
  );
}

export const unpin = (json: string, form: 'spelling' | 'digits' = 'spelling'): string =>
  `CASE WHEN contains(${json}, '${PIN}') THEN replace(regexp_replace(${json}, '${PINNED}', '\\${form === 'spelling' ? 1 : 2}', 'g'), '${QUOTE}', '"') ELSE ${json} END`;

export const isString = (json: string): string => `prefix(${json}, '"') AND NOT prefix(${json}, '"${PIN}')`;

export const stringValue = (json: string): string =>
  `CASE WHEN contains(${json}, '\\') THEN json_extract_string(${json}, '$') ELSE substring(${json}, 2, length(${json}) - 2) END`;

/** A string's own text, or the JSON of any other value. */
export const valueText = (json: string): string =>
  `CASE WHEN ${isString(json)} THEN ${stringValue(json)} ELSE ${unpin(json)} END`;

/** The compact JSON text at a DuckDB path. */
export const textAt = (json: string, path: string): string => `CAST(json_extract(${json}, ${path}) AS VARCHAR)`;

/** The JSON texts that a path with a wildcard finds. A cast of the whole list would unquote its strings. */
export const textsAt = (json: string, path: string): string =>
  mapList(`json_extract(${json}, ${path})`, (item) => `CAST(${item} AS VARCHAR)`);
