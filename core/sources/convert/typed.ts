import { duckName, duckText, duckType } from '../../local/spelling.ts';
import { findByName } from '../../sql/names.ts';
import { isFloating, isInteger, isNested, isNumeric, isTimestamp, sameType, type DataType } from '../../sql/types.ts';
import type { ReadOptions } from '../options.ts';
import type { Conversion, Decoder } from '../reader.ts';
import { PLAIN_NUMBERS, toNumber } from './number-sql.ts';
import { textDecoders, toText } from './text.ts';
import { digitsOf, widenType } from './widen.ts';

type FromText = (raw: string, to: DataType) => Conversion;

export const absentOf = (raw: string, conversion: Conversion): string => conversion.absent ?? `${raw} IS NULL`;

function textOf(raw: string, type: DataType): string {
  if (type.kind === 'binary') return `hex(${raw})`;
  return `CAST(${isNested(type) ? `to_json(${raw})` : raw} AS VARCHAR)`;
}

function alwaysFits(from: DataType, to: DataType): boolean {
  if (from.kind === 'void' || (from.kind === 'float' && to.kind === 'double')) return true;
  if (isTimestamp(to)) return from.kind === 'date' || isTimestamp(from);
  const [size, room] = [digitsOf(from), digitsOf(to)];
  if (size && isFloating(to)) return size.scale === 0 && size.whole <= (to.kind === 'float' ? 6 : 15);
  if (!size || !room || (isInteger(to) && !isInteger(from))) return false;
  return size.whole <= room.whole && size.scale <= room.scale;
}

/** A conversion inside a nested value, with the condition under which it loses nothing. */
function inner(
  raw: string,
  from: DataType,
  to: DataType,
  text: FromText,
  depth: number,
): { value: string; fits: string } {
  const conversion = convert(raw, from, to, text, depth + 1);
  const fits = conversion.total ? 'true' : `(${absentOf(raw, conversion)} OR ${conversion.exact} IS NOT NULL)`;
  return { value: conversion.exact, fits };
}

function checked(raw: string, value: string, checks: readonly string[]): Conversion {
  const open = checks.filter((check) => check !== 'true');
  return {
    exact: `CASE WHEN ${[`${raw} IS NOT NULL`, ...open].join(' AND ')} THEN ${value} END`,
    total: open.length === 0,
  };
}

function convertNested(
  raw: string,
  from: DataType,
  to: DataType,
  text: FromText,
  depth: number,
): Conversion | undefined {
  const item = duckName(`$item${depth}`);
  const each = (list: string, source: DataType, target: DataType): { value: string; fits: string } => {
    const { value, fits } = inner(item, source, target, text, depth);
    return {
      value: `list_transform(${list}, lambda ${item}: ${value})`,
      fits: fits === 'true' ? fits : `len(list_filter(${list}, lambda ${item}: NOT ${fits})) = 0`,
    };
  };
  if (from.kind === 'array' && to.kind === 'array') {
    const { value, fits } = each(raw, from.element, to.element);
    return checked(raw, value, [fits]);
  }
  if (from.kind === 'map' && to.kind === 'map') {
    const keys = each(`map_keys(${raw})`, from.key, to.key);
    const values = each(`map_values(${raw})`, from.value, to.value);
    return checked(raw, `try(map(${keys.value}, ${values.value}))`, [keys.fits, values.fits]);
  }
  if (from.kind !== 'struct' || to.kind !== 'struct') return undefined;
  const member = (name: string): string => `struct_extract(${raw}, ${duckText(name)})`;
  const members = to.fields.map(({ name, type }) => {
    const source = findByName(from.fields, name);
    if (source) return inner(member(source.name), source.type, type, text, depth);
    return { value: `CAST(NULL AS ${duckType(type)})`, fits: 'true' };
  });
  const dropped = from.fields.filter(({ name }) => !findByName(to.fields, name));
  const value = `struct_pack(${members.map(({ value }, index) => `${duckName(to.fields[index]!.name)} := ${value}`).join(', ')})`;
  return checked(raw, value, [
    ...members.map(({ fits }) => fits),
    ...dropped.map(({ name }) => `${member(name)} IS NULL`),
  ]);
}

function convert(raw: string, from: DataType, to: DataType, text: FromText, depth = 0): Conversion {
  if (sameType(from, to)) return { exact: raw, total: true };
  const cast = `TRY_CAST(${raw} AS ${duckType(to)})`;
  if (alwaysFits(from, to)) return { exact: cast, total: true };
  if (from.kind === 'string') return text(raw, to);
  if (to.kind === 'variant') return { exact: `to_json(${raw})`, total: true };
  if (to.kind === 'string')
    return from.kind === 'binary' ? { exact: toText(`try(decode(${raw}))`, to).exact } : toText(textOf(raw, from), to);
  if (isInteger(from) && isInteger(to)) return { exact: cast };
  // A binary fraction means the shortest decimal that prints it.
  if (isNumeric(from) && isNumeric(to)) return { exact: toNumber(textOf(raw, from), to, PLAIN_NUMBERS, true).exact };
  if (isTimestamp(from) && to.kind === 'date') return { exact: `CASE WHEN ${cast} = ${raw} THEN ${cast} END` };
  if (isInteger(from) && to.kind === 'boolean') return { exact: `CASE WHEN ${raw} IN (0, 1) THEN ${cast} END` };
  return convertNested(raw, from, to, text, depth) ?? { exact: `CAST(NULL AS ${duckType(to)})` };
}

/** For values that already have a type. Text that a table wants as something else is read as in a CSV file. */
export function typedDecoder(type: DataType, options: ReadOptions = {}): Decoder {
  const text = textDecoders(1, isFloating(type) ? { decimalSeparator: '.' } : options)[0]!;
  const fixed: Decoder = {
    type,
    convert: (raw, to, _, keepsCodes) =>
      convert(raw, type, to, (part, wanted) => text.convert(part, wanted, true, keepsCodes)),
    text: (raw) => textOf(raw, type),
  };
  // Fractions teach an exact type how many digits it must grow by.
  if (type.kind !== 'string' && !isFloating(type)) return fixed;
  const learning: Decoder = {
    ...fixed,
    shape: (raw) => text.shape(fixed.text(raw)),
    learn: (value) => text.learn(value),
    needs: (declared) =>
      isFloating(type) && !digitsOf(declared) ? (widenType(declared, type) ?? declared) : text.needs(declared),
  };
  return isFloating(type) ? learning : { ...learning, advice: (value, wanted) => text.advice(value, wanted) };
}
