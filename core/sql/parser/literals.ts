import type { Span } from '../../errors/error.ts';
import type { Literal } from '../ast/index.ts';
import {
  BINARY,
  DATE,
  DOUBLE,
  FLOAT,
  INT,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  decimal,
  type DataType,
  type IntegerKind,
} from '../types.ts';
import type { Cursor } from './cursor.ts';
import { excerpt, outOfRange, syntaxError } from './errors.ts';

const ESCAPES: Record<string, string> = {
  0: '\0',
  b: '\b',
  n: '\n',
  r: '\r',
  t: '\t',
  Z: '\x1a',
  '%': '\\%',
  _: '\\_',
};
const ESCAPE = /\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[01][0-7]{2}|[^])|''|""/g;

function unescape(code: string): string {
  if (code.length === 1) return ESCAPES[code] ?? code;
  return String.fromCodePoint(code.length === 3 ? parseInt(code, 8) : parseInt(code.slice(1), 16));
}

export function decodeString(token: string): string {
  const quote = token.charAt(0);
  if (quote === 'r' || quote === 'R') return token.slice(2, -1);
  const text = token.slice(1, -1);
  if (!text.includes('\\') && !text.includes(quote)) return text;
  return text.replaceAll(ESCAPE, (match, code?: string) => {
    if (code !== undefined) return unescape(code);
    return match.startsWith(quote) ? quote : match;
  });
}

export const atString = (cursor: Cursor, ahead = 0): boolean => cursor.peek(ahead).kind === 'string';

/** Strings that follow one another are one string. */
export function stringValue(cursor: Cursor): string {
  if (!atString(cursor)) throw cursor.expected('text in quotes');
  let value = '';
  while (atString(cursor)) value += decodeString(cursor.textOf(cursor.next()));
  return value;
}

export const textLiteral = (value: string, span: Span): Literal => ({ kind: 'literal', type: STRING, value, span });

export function stringLiteral(cursor: Cursor): Literal {
  const { start } = cursor;
  return textLiteral(stringValue(cursor), cursor.spanFrom(start));
}

export function wholeNumber(cursor: Cursor): number {
  if (!/^\d{1,15}$/.test(cursor.textOf(cursor.peek()))) throw cursor.expected('a whole number');
  return Number(cursor.textOf(cursor.next()));
}

const LITERAL_TYPES: Record<string, DataType> = { DATE, TIMESTAMP, TIMESTAMP_LTZ: TIMESTAMP, TIMESTAMP_NTZ, X: BINARY };

/** `DATE'2024-03-05'`, `X'1F'` and the like. */
export function typedLiteral(cursor: Cursor): Literal | undefined {
  const { start } = cursor;
  const type = atString(cursor, 1) ? cursor.choose(LITERAL_TYPES) : undefined;
  if (!type) return undefined;
  const value = stringValue(cursor);
  const span = cursor.spanFrom(start);
  if (type !== BINARY) return { kind: 'literal', type, value, span };
  if (!/^[\da-f]*$/i.test(value))
    throw syntaxError(`Expected hexadecimal digits, but found '${excerpt(value)}'.`, span);
  return { kind: 'literal', type, value: value.length % 2 === 0 ? value : `0${value}`, span };
}

const INTEGER_BITS: Record<IntegerKind, number> = { tinyint: 8, smallint: 16, int: 32, bigint: 64 };
const INTEGER_SUFFIXES: Record<string, IntegerKind[]> = {
  '': ['int', 'bigint'],
  Y: ['tinyint'],
  S: ['smallint'],
  L: ['bigint'],
};
const MAX_PRECISION = 38;

/** A number with its minus sign, which belongs to it: -2147483648 is an INT. */
export function numberLiteral(cursor: Cursor): Literal {
  const { start } = cursor;
  const text = (cursor.accept('-') ? '-' : '') + cursor.textOf(cursor.next()).toUpperCase();
  const span = cursor.spanFrom(start);
  if (/^(?:0|[1-9]\d{0,8})$/.test(text)) return { kind: 'literal', type: INT, value: text, span };
  const suffix = /(?:BD|[LSYDF])?$/.exec(text)?.[0] ?? '';
  const digits = text.slice(0, text.length - suffix.length);
  if (suffix === 'D' || suffix === 'F' || (suffix === '' && digits.includes('E'))) {
    const type = suffix === 'F' ? FLOAT : DOUBLE;
    if (!Number.isFinite(type === FLOAT ? Math.fround(Number(digits)) : Number(digits))) {
      throw outOfRange(text, type.kind.toUpperCase(), span);
    }
    return { kind: 'literal', type, value: digits, span };
  }
  const kinds = INTEGER_SUFFIXES[suffix] ?? [];
  if (/^-?0*\d{1,19}$/.test(digits)) {
    const value = BigInt(digits);
    const kind = kinds.find((candidate) => BigInt.asIntN(INTEGER_BITS[candidate], value) === value);
    if (kind) return { kind: 'literal', type: { kind }, value: String(value), span };
  }
  if (kinds.length === 1) throw outOfRange(text, String(kinds[0]).toUpperCase(), span);
  return decimalLiteral(digits, span);
}

/** The type is the narrowest that holds the digits as written: 0.50 is DECIMAL(2,2). */
function decimalLiteral(text: string, span: Span): Literal {
  const [mantissa = '', exponent = '0'] = text.replace(/^-/, '').split('E');
  const [whole = '', fraction = ''] = mantissa.split('.');
  const significant = (whole + fraction).replace(/^0+/, '') || '0';
  const shift = Number(exponent) - fraction.length;
  const scale = Math.max(0, -shift);
  const precision = Math.max(scale, significant.length + Math.max(0, shift));
  if (precision > MAX_PRECISION) throw outOfRange(text, `DECIMAL, which has ${MAX_PRECISION} digits`, span);
  const digits = String(BigInt(significant) * 10n ** BigInt(Math.max(0, shift))).padStart(scale + 1, '0');
  const sign = text.startsWith('-') && significant !== '0' ? '-' : '';
  const value = sign + (scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
  return { kind: 'literal', type: decimal(precision, scale), value, span };
}
