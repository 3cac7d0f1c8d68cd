/** How Spark spells a call in the name of a column, where that is not as it was written. */
import type { Call } from '../../../../sql/ast/index.ts';
import type { DataType } from '../../../../sql/types.ts';
import { isTime } from '../coercion.ts';

export const VARIABLE = 'namedlambdavariable()';
const ASCENDING =
  'lambdafunction((IF(((? IS NULL) AND (? IS NULL)), 0, (IF((? IS NULL), 1, (IF((? IS NULL), -1, (IF((? < ?), -1, (IF((? > ?), 1, 0)))))))))), ?, ?)'.replaceAll(
    '?',
    VARIABLE,
  );
const UNCHANGED = `lambdafunction(${VARIABLE}, ${VARIABLE})`;
const USUAL_PATTERN = 'yyyy-MM-dd HH:mm:ss';

/** The arguments that Spark shows, by position, when a call leaves them out. */
const DEFAULTS = new Map<string, string[]>([
  ['round', ['', '0']],
  ['bround', ['', '0']],
  ['substring', ['', '', '2147483647']],
  ['substr', ['', '', '2147483647']],
  ['split', ['', '', '-1']],
  ['lpad', ['', '', ' ']],
  ['rpad', ['', '', ' ']],
  ['replace', ['', '', '']],
  ['overlay', ['', '', '', '-1']],
  ['mask', ['', 'X', 'x', 'n', 'NULL']],
  ['str_to_map', ['', ',', ':']],
  ['regexp_replace', ['', '', '', '1']],
  ['regexp_extract', ['', '', '1']],
  ['regexp_extract_all', ['', '', '1']],
  ['regexp_instr', ['', '', '0']],
  ['locate', ['', '', '1']],
  ['sort_array', ['', 'true']],
  ['array_sort', ['', ASCENDING]],
  ['aggregate', ['', '', '', UNCHANGED]],
  ['reduce', ['', '', '', UNCHANGED]],
  ['listagg', ['', 'NULL']],
  ['lag', ['', '1', 'NULL']],
  ['lead', ['', '1', 'NULL']],
  ['percentile', ['', '', '1']],
  ['percentile_approx', ['', '', '10000']],
  ['approx_percentile', ['', '', '10000']],
  ['months_between', ['', '', 'true']],
  ['make_dt_interval', ['0', '0', '0', '0.000000']],
  ['make_interval', ['0', '0', '0', '0', '0', '0', '0.000000']],
  ['from_unixtime', ['', USUAL_PATTERN]],
  ['to_unix_timestamp', ['', USUAL_PATTERN]],
  ['unix_timestamp', ['current_timestamp()', USUAL_PATTERN]],
]);

const CAPITALS =
  /^(?:power|sqrt|cbrt|exp|log|log10|log2|log1p|a?(?:sin|cos|tan)|atan2|a(?:sin|cos|tan)h|degrees|radians|pi|e|(?:dense_|percent_)?rank|rlike|regexp|regexp_like)$/;
/** Only the first argument shows. */
const FIRST_ONLY = /^(?:(?:first|last)(?:_value)?|any_value|from_json|from_csv|to_json|to_csv)$/;
/** A cast written as a call goes by the name of its operand. */
const CASTS = /^(?:string|boolean|tinyint|smallint|int|bigint|float|double|decimal|date|timestamp|binary)$/;
const RENAMED = new Map([
  ['curdate', 'current_date'],
  ['random', 'rand'],
  ['charindex', 'locate'],
  ['string_agg', 'listagg'],
  ['array_agg', 'collect_list'],
]);
const TRIMMED_SIDES = new Map([
  ['trim', 'BOTH'],
  ['ltrim', 'LEADING'],
  ['rtrim', 'TRAILING'],
]);

function specialForm(name: string, args: readonly string[]): string | undefined {
  const [first, second] = args;
  if (CASTS.test(name)) return first;
  if (name === 'if') return `(IF(${args.join(', ')}))`;
  if (TRIMMED_SIDES.has(name) && args.length === 2) return `TRIM(${TRIMMED_SIDES.get(name)} ${first} FROM ${second})`;
  if (/^date_?add$/.test(name)) return `${args.length === 3 ? 'timestampadd' : 'date_add'}(${args.join(', ')})`;
  if (/^date_?diff$/.test(name) && args.length === 3) return `timestampdiff(${args.join(', ')})`;
  if (/^(?:ceil|floor)$/.test(name) && args.length === 1) return `${name.toUpperCase()}(${first})`;
  if (name === 'extract' || name === 'datepart') return `${name}(${first} FROM ${second})`;
  if (name === 'isnull' || name === 'isnotnull') return `(${first} IS ${name === 'isnull' ? '' : 'NOT '}NULL)`;
  if (name === 'positive') return `(+ ${first})`;
  if (name === 'raise_error') return `raise_error(USER_RAISED_EXCEPTION, map(errorMessage, ${first}))`;
  if (name === 'assert_true') return `assert_true(${first}, ${second ?? `'${first}' is not true!`})`;
  if (name === 'convert_timezone' && args.length === 2) return `${name}(current_timezone(), ${first}, ${second})`;
  if (name === 'mode' && second === 'true') return `mode() WITHIN GROUP (ORDER BY ${first} DESC)`;
  if (name.endsWith('variant_get')) return `${name}(${first}, ${second})`;
  if (name === 'like' && args.length === 2) return `${first} LIKE ${second}`;
  return name === 'log' && args.length === 1 ? `LOG(E(), ${first})` : undefined;
}

function shownName({ name, nulls, args }: Call, first: DataType | undefined): string {
  if (nulls && /^(?:first|last)_value$/.test(name)) return name.replace('_value', '');
  if (/^to_(?:var)?char$/.test(name) && first && isTime(first)) return 'date_format';
  if (name === 'position' && args.length === 2) return 'locate';
  return RENAMED.get(name) ?? name;
}

/** `first` is the type of the first argument. */
export function callText(call: Call, args: readonly string[], first: DataType | undefined): string {
  const name = shownName(call, first);
  if (/^to_(?:var)?char$/.test(name) && first?.kind === 'binary')
    return args[1] === 'utf-8' ? `decode(${args.join(', ')})` : `${args[1]}(${args[0]})`;
  const listed = FIRST_ONLY.test(name)
    ? args.slice(0, 1)
    : [...args, ...(DEFAULTS.get(name)?.slice(args.length) ?? [])];
  const text = `${CAPITALS.test(name) ? name.toUpperCase() : name}(${call.distinct ? 'DISTINCT ' : ''}${listed.join(', ')})`;
  return specialForm(name, args) ?? (name === 'nth_value' && call.nulls === 'ignore' ? `${text} ignore nulls` : text);
}
