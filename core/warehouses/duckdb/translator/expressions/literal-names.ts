/** How Spark spells a literal in the name of a column. */
import type { IntervalLiteral, Literal } from '../../../../sql/ast/index.ts';
import { isFloating } from '../../../../sql/types.ts';
import { isTime } from '../coercion.ts';
import { typeLabel } from '../errors.ts';
import { intervalOf, UNIT_SIZE, unitsOf, writtenUnit } from '../intervals.ts';

const TIME = /^(\d{4})-(\d\d?)-(\d\d?)(?:[ T](\d\d?):(\d\d?)(?::(\d\d?)(\.\d{1,6})?)?Z?)?$/;

const withoutZeros = (fraction: string): string => fraction.replace(/\.?0*$/, '');

function floatingName(number: number): string {
  const isPlain = number === 0 || (Math.abs(number) >= 1e-3 && Math.abs(number) < 1e7);
  const [digits = '', power] = (isPlain ? String(number) : number.toExponential()).split(/e\+?/);
  return `${digits}${digits.includes('.') ? '' : '.0'}${power ? `E${power}` : ''}`;
}

/** Below a millionth, Java writes a decimal with an exponent. */
function decimalName(text: string): string {
  const [, sign, zeros = '', first, rest] = /^(-?)0\.(0{6,})(\d)(\d*)$/.exec(text) ?? [];
  return first ? `${sign}${first}${rest && `.${rest}`}E-${zeros.length + 1}` : text;
}

function timeName(text: string, isDate: boolean): string {
  const [, year, ...parts] = TIME.exec(text) ?? [];
  if (!year) return text;
  const [month, day, ...clock] = parts.slice(0, 5).map((part) => (part || '').padStart(2, '0'));
  const fraction = withoutZeros(parts[5] ?? '');
  return `${year}-${month}-${day}${isDate ? '' : ` ${clock.join(':')}${fraction}`}`;
}

export function literalName({ type, value }: Literal): string {
  if (value === null) return 'NULL';
  if (isFloating(type)) return floatingName(Number(value));
  if (isTime(type)) return `${typeLabel(type)} '${timeName(value, type.kind === 'date')}'`;
  if (type.kind === 'decimal') return decimalName(value);
  return type.kind === 'binary' ? `X'${value.toUpperCase()}'` : value;
}

export function intervalName({ from, to, months, microseconds }: IntervalLiteral): string {
  const total = months || Number(microseconds);
  const units = unitsOf(intervalOf(from, to));
  const pieces = units.map((unit, index) => {
    const rest = index === 0 ? Math.abs(total) : Math.abs(total) % UNIT_SIZE[units[index - 1]!];
    const { separator, width } = writtenUnit(unit, index);
    return separator + String(Math.floor(rest / UNIT_SIZE[unit])).padStart(width, '0');
  });
  const fraction = to === 'second' ? withoutZeros(`.${String(Math.abs(total) % 1e6).padStart(6, '0')}`) : '';
  return `INTERVAL '${total < 0 ? '-' : ''}${pieces.join('')}${fraction}' ${typeLabel(intervalOf(from, to)).slice('INTERVAL '.length)}`;
}
