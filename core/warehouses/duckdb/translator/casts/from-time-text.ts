import { isOffset, toUtc } from '../../../../local/date-patterns/zones.ts';
import { named } from '../bind.ts';
import { BLANKS } from './from-text.ts';

const DATE = String.raw`(?s)^${BLANKS}([+-]?\d{4,7})(?:-(\d\d?)(?:-(\d\d?)(?:[ T].*)?)?)?${BLANKS}$`;
const TIME = String.raw`(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?([^\d.].*?)??)?)?`;
const TIMESTAMP = String.raw`^${BLANKS}([+-]?\d{4,6})(?:-(\d\d?)(?:-(\d\d?)(?:[ T]${TIME})?)?)?${BLANKS}$`;
/** Every field at full width, which DuckDB reads as Spark does. */
const FULL_TIMESTAMP = String.raw`[1-9]\d{3}-\d\d-\d\d[ T](?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d+)?(?:Z|[+-](?:0\d|1[0-7])(?::?[0-5]\d)?)?`;
const TIME_ALONE = String.raw`^(?:T(\d)|${BLANKS}(\d\d?:))`;
const AREAS =
  'Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Brazil|Canada|Chile|Etc|Europe|Indian|Mexico|Pacific|US';
const SHORT_ZONES =
  'ACT|AET|AGT|ART|AST|BET|BST|CAT|CET|CNT|CST|CTT|EAT|ECT|EET|EST|HST|IET|IST|JST|MET|MIT|MST|NET|NST|PLT|PNT|PRT|PST|SST|VST|WET' +
  '|CST6CDT|EST5EDT|MST7MDT|PST8PDT|Cuba|Egypt|Eire|GB|Greenwich|Hongkong|Iceland|Iran|Israel|Jamaica|Japan|Libya|NZ|Poland|Portugal|PRC|ROK|Singapore|Turkey|UCT|Universal|Zulu';
/** Other words after a time, such as PM, must give NULL: DuckDB's error for an unknown zone cannot be caught. */
const REGION = String.raw`(?:${AREAS})(?:/[A-Z][\w+-]*)+|${SHORT_ZONES}`;

const part = (parts: string, name: string, otherwise: number): string =>
  `coalesce(TRY_CAST(${parts}['${name}'] AS INTEGER), ${otherwise})`;

/** Through text, since TRY(make_date(...)) is slow to fail. */
const dayOf = (parts: string): string =>
  `TRY_CAST(printf('%04d-%d-%d', TRY_CAST(${parts}['y'] AS INTEGER), ${part(parts, 'm', 1)}, ${part(parts, 'd', 1)}) AS DATE)`;

/** DuckDB also reads years of fewer than four digits, which the shapes below would let through after a blank or a sign. */
const modern = (value: string): string =>
  named(value, (time) => `CASE WHEN ${time} >= DATE '1000-01-01' THEN ${time} END`);

/** Spark's reading of text as a date, or NULL. */
export function readDate(text: string): string {
  const timed = `${text} LIKE '____-__-__ %' OR ${text} LIKE '____-__-__T%'`;
  const usual = `CASE WHEN ${text} LIKE '____-__-__' THEN TRY_CAST(${text} AS DATE) WHEN ${timed} THEN TRY_CAST(left(${text}, 10) AS DATE) END`;
  return `coalesce(${modern(usual)}, ${named(`regexp_extract(${text}, '${DATE}', ['y', 'm', 'd'])`, dayOf)})`;
}

/**
 * The commonest spellings, told apart by tests that cost little. strptime checks the rest, and forgives only what Spark
 * does, but for a run of white space where the format has one space.
 */
function commonTimestamp(text: string, zoned: boolean): string {
  const read = (separator: string, rest = ''): string => `try_strptime(${text}, '%Y-%m-%d${separator}%H:%M:%S${rest}')`;
  const [length, hasT] = [`strlen(${text})`, `contains(${text}, 'T')`];
  const local = (rest: string): string =>
    `CASE WHEN ${text} GLOB '?????????[0-9] [0-2]*' THEN ${read(' ', rest)} WHEN ${hasT} THEN ${read('T', rest)} END`;
  const offset = `CASE WHEN ${text} GLOB '??????????T?????????0?:[03]0' THEN make_timestamp(epoch_us(${read('T', '%z')})) END`;
  return (
    `CASE WHEN ${length} = 19 THEN ${local('')}` +
    (zoned ? ` WHEN ${length} = 25 THEN ${offset}` : '') +
    ` WHEN suffix(${text}, 'Z') AND ${length} <= 27 AND ${hasT} THEN if(${length} = 20, ${read('T', 'Z')}, ${read('T', '.%fZ')})` +
    ` WHEN ${length} = 23 OR ${length} = 26 THEN ${local('.%f')}` +
    ` WHEN ${text} LIKE '____-__-__' THEN TRY_CAST(${text} AS TIMESTAMP) END`
  );
}

/** Spark's reading of text as a timestamp, or NULL. Without `zoned`, a zone in the text is checked and then ignored. */
export function readTimestamp(text: string, zoned: boolean): string {
  const native = `TRY_CAST(${text} AS TIMESTAMP)`;
  const inUtc = `make_timestamp(epoch_us(TRY_CAST(${text} AS TIMESTAMPTZ)))`;
  const full = `CASE WHEN regexp_full_match(${text}, '${FULL_TIMESTAMP}') THEN ${zoned ? inUtc : native} END`;
  return `coalesce(${modern(commonTimestamp(text, zoned))}, ${full}, ${exactTimestamp(text, zoned)})`;
}

function exactTimestamp(text: string, zoned: boolean): string {
  const today = `strftime(make_timestamp(epoch_us(now())), '%Y-%m-%d ')`;
  const dated = zoned ? String.raw`regexp_replace(${text}, '${TIME_ALONE}', ${today} || '\1\2')` : text;
  return named(`regexp_extract(${dated}, '${TIMESTAMP}', ['y', 'm', 'd', 'h', 'n', 's', 'f', 'z'])`, (parts) => {
    const [hour, minute, second] = ['h', 'n', 's'].map((name) => part(parts, name, 0));
    const fraction = `CAST(rpad(${parts}['f'], 6, '0') AS BIGINT)`;
    const time = `to_microseconds((${hour} * 3600 + ${minute} * 60 + ${second}) * CAST(1000000 AS BIGINT) + ${fraction})`;
    const local = `CASE WHEN ${hour} < 24 AND ${minute} < 60 AND ${second} < 60 THEN TRY_CAST(${dayOf(parts)} AS TIMESTAMP) + ${time} END`;
    return named(local, (clock) => {
      const instant = named(
        `trim(${parts}['z'])`,
        (zone) =>
          `CASE WHEN ${isOffset(zone)} OR regexp_full_match(${zone}, '${REGION}') THEN ${toUtc(clock, zone)} END`,
      );
      const kept = zoned ? instant : `CASE WHEN ${instant} IS NOT NULL THEN ${clock} END`;
      return `CASE WHEN ${parts}['z'] = '' THEN ${clock} ELSE ${kept} END`;
    });
  });
}
