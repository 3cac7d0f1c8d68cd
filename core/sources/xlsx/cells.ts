import { clockText, DAY_SECONDS, dayText, secondText } from '../calendar.ts';

/** What a number format makes of a number: a moment, a time of day, a length of time, or digits padded to a width. */
export type NumberStyle = 'date' | 'time' | 'duration' | { width: number } | undefined;

const DAY_MS = DAY_SECONDS * 1000;
const EPOCH_1900 = Date.UTC(1899, 11, 30);
const EPOCH_1904 = Date.UTC(1904, 0, 1);
const EARLIEST = Date.UTC(1000, 0);
const LAST_DAY = 2_958_465;

const between = (id: number, first: number, last: number): boolean => id >= first && id <= last;

/** `code` is left out for Excel's built-in formats, which are known by number. */
export function numberStyle(id: number, code: string | undefined): NumberStyle {
  if (code === undefined) {
    if (id === 46) return 'duration';
    if (between(id, 18, 21) || between(id, 32, 33) || between(id, 45, 47)) return 'time';
    return between(id, 14, 22) || between(id, 27, 36) || between(id, 50, 58) || between(id, 71, 81)
      ? 'date'
      : undefined;
  }
  if (/^0{2,}$/.test(code)) return { width: code.length };
  const unquoted = code.replaceAll(/"[^"]*"|[\\_*]./g, '');
  if (/\[(h+|m+|s+)\]/i.test(unquoted)) return 'duration';
  const letters = unquoted.replaceAll(/\[[^\]]*\]|General|AM\/PM/gi, '');
  if (/[#?]/.test(letters)) return undefined;
  if (/[dy]/i.test(letters)) return 'date';
  if (/[hs]/i.test(letters)) return 'time';
  return /m/i.test(letters) ? 'date' : undefined;
}

const ALREADY_SHORTEST = /^-?(?:\d+|(?:0|[1-9]\d{0,8})\.\d{0,5}[1-9])$/;

/** Excel stores 19.99 as 19.989999999999998. The shortest text for the same double is what was typed. */
function numberText(stored: string): string {
  if (ALREADY_SHORTEST.test(stored) || !Number.isFinite(Number(stored))) return stored;
  const text = String(Number(stored));
  const [, sign, first, rest = '', zeros] = /^(-?)(\d)(?:\.(\d+))?e-([7-9]|1\d)$/.exec(text) ?? [];
  return zeros ? `${sign}0.${'0'.repeat(Number(zeros) - 1)}${first}${rest}` : text;
}

function withFraction(ms: number, text: (seconds: number) => string): string {
  const seconds = Math.floor(ms / 1000);
  return ms % 1000 === 0 ? text(seconds) : `${text(seconds)}.${String(ms - seconds * 1000).padStart(3, '0')}`;
}

/** A serial counts days, to the millisecond. The 1900 system has a 29 February 1900, which never was. */
function dateText(serial: number, from1904: boolean): string | undefined {
  if (serial > LAST_DAY + 1 || (!from1904 && Math.floor(serial) === 60)) return undefined;
  const epoch = from1904 ? EPOCH_1904 : EPOCH_1900 + (serial > 0 && serial < 60 ? DAY_MS : 0);
  const ms = epoch + Math.round(serial * DAY_MS);
  if (ms < EARLIEST) return undefined;
  return ms % DAY_MS === 0 ? dayText(ms / DAY_MS) : withFraction(ms, secondText);
}

const durationText = (days: number): string =>
  `${days < 0 ? '-' : ''}${withFraction(Math.round(Math.abs(days) * DAY_MS), clockText)}`;

export function numberCell(stored: string, style: NumberStyle, from1904: boolean): string {
  const number = Number(stored);
  if (style === undefined || !Number.isFinite(number)) return numberText(stored);
  if (typeof style === 'object') return /^\d+$/.test(stored) ? stored.padStart(style.width, '0') : numberText(stored);
  if (style === 'duration' || (style === 'time' && number < 1)) return durationText(number);
  return dateText(number, from1904) ?? numberText(stored);
}

/** Characters that XML cannot carry are written as `_x000D_`. */
export const cellText = (stored: string): string =>
  stored.replaceAll(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** The index, from 0, of the column that a reference such as `AB12` names. */
export function columnIndex(reference: string): number {
  let index = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) index = index * 26 + reference.charCodeAt(at) - 64;
  return index - 1;
}

export const columnLetters = (index: number): string =>
  (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
