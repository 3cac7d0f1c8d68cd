/** The view that turns the files' text into typed columns. It is written alike for DuckDB and Spark. */
import { regexText } from '../../local/date-patterns/fields.ts';
import { identifier, literal, sql, type Sql } from '../../sql/text.ts';
import { isNumeric, sameType, STRING, typeName, type DataType } from '../../sql/types.ts';
import { exactIn } from './exact.ts';
import type { Conversion, FileSet } from './file-set.ts';

export const ARGUMENT = 'raw';

/** A function of one argument, in Databricks SQL. */
export interface Definition {
  name: string;
  from: DataType;
  to: DataType;
  body: Sql;
}

/** The functions of a script, each defined once. */
export class Functions {
  private readonly known = new Map<string, Definition>();

  get definitions(): Definition[] {
    return [...this.known.values()];
  }

  call(label: string, from: DataType, to: DataType, bodyOf: (raw: Sql) => Sql, argument: string): string {
    const body = bodyOf(identifier(ARGUMENT));
    const key = `${typeName(from)} ${body.text}`;
    const stem = label.replaceAll(/\W+/g, '_').replace(/_$/, '').slice(0, 30);
    const name = this.definitions.some((one) => one.name === stem) ? `${stem}_v${this.known.size + 1}` : stem;
    if (!this.known.has(key)) this.known.set(key, { name, from, to, body });
    return `${this.known.get(key)!.name}(${argument})`;
  }
}

export const FUNCTIONS_REMARK = 'Each exact_ function gives exactly the value that its argument spells, or NULL.';

/** What the two engines spell differently. */
export interface Words {
  name: (name: string) => string;
  text: (value: string) => string;
  /** The function that fails a statement. */
  fail: string;
  /** A row's file: as the log spells it, and below the folder that is read. */
  path: string;
  below: string;
}

/** A number without its grouping and brackets, and with a point. Any other text gives one that is no number. */
function plainNumber(raw: Sql, mark: '.' | ','): Sql {
  const groups = `${mark === '.' ? ',' : '.'}' ’\u00a0\u202f`;
  const signed = sql`regexp_replace(trim(${raw}), ${literal(String.raw`\A[(]([^)]*)[)]\z`)}, '-$1')`;
  const form = String.raw`\A[+-]?([1-9]\d{0,2}([${groups}]\d{3})+|\d*)([${mark}]\d*)?([eE][+-]?\d+)?\z`;
  return sql`CASE WHEN ${signed} RLIKE ${literal(form)} THEN translate(${signed}, ${literal(mark + groups)}, '.') END`;
}

/** NULL for text such as `007` or `+4412`, whose spelling a number would lose. */
const unlessCode = (raw: Sql): Sql =>
  sql`CASE WHEN NOT trim(${raw}) RLIKE ${literal(String.raw`\A([+-]?0\d|[+]\d+\z)`)} THEN ${raw} END`;

/** Exactly the value of `given` in the conversion's type, or NULL. */
export function exactCall(
  { from, type, spelling, keepsCodes }: Conversion,
  given: string,
  functions: Functions,
): string {
  const text = keepsCodes ? functions.call('unless_code', STRING, STRING, unlessCode, given) : given;
  const { decimalSeparator: mark } = spelling;
  const label = mark === ',' ? 'from_decimal_comma' : 'from_grouped_digits';
  const plain =
    mark && isNumeric(type) ? functions.call(label, STRING, STRING, (raw) => plainNumber(raw, mark), text) : text;
  return functions.call(
    `exact_${typeName(type)}`,
    from.type,
    type,
    (raw) => exactIn(raw, from.type, type, spelling),
    plain,
  );
}

function folderValue(raw: Sql, key: string): Sql {
  const value = sql`regexp_extract(${raw}, ${literal(`(?i)(?:^|/)${regexText(key)}=([^/]*)/`)}, 1)`;
  return sql`nullif(nullif(url_decode(replace(${value}, '+', '%2B')), ''), '__HIVE_DEFAULT_PARTITION__')`;
}

/** A column's text. A folder fills it only where the file does not. */
export function textOf({ raw, folders }: FileSet, name: string, words: Words, functions: Functions): string {
  if (!folders.includes(name)) return words.name(name);
  const value = functions.call(`folder_${name}`, STRING, STRING, (path) => folderValue(path, name), words.below);
  return raw.some((column) => column.name === name) ? `coalesce(${words.name(name)}, ${value})` : value;
}

export const isConverted = ({ from, type }: Conversion): boolean => !sameType(from.type, type);

/** The select list, and the tests that a row must pass. */
export function converted(set: FileSet, words: Words, functions: Functions): { items: string[]; kept: string[] } {
  const { conversions, rescued } = set;
  const text = ({ from }: Conversion): string => textOf(set, from.name, words, functions);
  const exact = (one: Conversion): string => exactCall(one, text(one), functions);
  const isGiven = (one: Conversion): string => `trim(${text(one)}) <> ''`;
  const isSet = (one: Conversion): string =>
    one.from.type.kind === 'string' ? isGiven(one) : `${text(one)} IS NOT NULL`;
  const misfits = (one: Conversion): string => `${isSet(one)} AND ${exact(one)} IS NULL`;
  const valueOf = (one: Conversion): string => {
    if (!isConverted(one)) return text(one);
    if (one.onMisfit !== 'stop') return exact(one);
    const shown = one.from.type.kind === 'string' ? text(one) : `to_json(${text(one)})`;
    const complaint = words.text(` does not fit the ${typeName(one.type)} column ${one.from.name}.`);
    return `CASE WHEN ${isSet(one)} THEN coalesce(${exact(one)},\n    ${words.fail}(concat(${words.path}, ': ', ${shown}, ${complaint}))) END`;
  };
  const entry = (one: Conversion): string => {
    const asJson = (raw: Sql): Sql => sql`regexp_extract(to_json(array(${raw})), '(?s)^.(.*).$', 1)`;
    const json = functions.call('json_text', one.from.type, STRING, asJson, text(one));
    return `\n    CASE WHEN ${misfits(one)} THEN ${words.text(`${JSON.stringify(one.from.name)}:`)} || ${json} END`;
  };
  const having = (onMisfit: Conversion['onMisfit']): Conversion[] =>
    conversions.filter((one) => isConverted(one) && one.onMisfit === onMisfit);
  const named = (value: string, field: string): string =>
    value === words.name(field) ? value : `${value} AS ${words.name(field)}`;
  const entries = ['NULL', ...having('rescue').map(entry)].join(',');
  return {
    items: [
      ...conversions.map((one) => named(valueOf(one), one.field)),
      ...(rescued ? [named(`nullif('{' || concat_ws(',', ${entries}) || '}', '{}')`, rescued)] : []),
    ],
    kept: [
      ...(set.format === 'csv' && !set.prepared
        ? [`coalesce(${set.raw.map(({ name }) => words.name(name)).join(', ')}) IS NOT NULL`]
        : []),
      ...having('drop').map((one) => `(${misfits(one)}) IS NOT TRUE`),
    ],
  };
}
