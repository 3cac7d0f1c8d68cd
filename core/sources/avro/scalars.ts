import { duckType } from '../../local/spelling.ts';
import * as types from '../../sql/types.ts';
import type { DataType } from '../../sql/types.ts';
import { dayText, secondText } from '../calendar.ts';
import type { StoredType } from '../parquet/types.ts';
import type { Cursor } from './cursor.ts';

/** Reads one value, as JSON text that DuckDB turns into exactly that value of the type `native`. */
export interface ValueReader extends StoredType {
  read(cursor: Cursor): string;
}

export interface ScalarSchema {
  type: string;
  logicalType?: string;
  precision?: number;
  scale?: number;
  size?: number;
}

export const valueReader = (type: DataType, read: ValueReader['read']): ValueReader => ({
  type,
  native: duckType(type),
  read,
});

const FRACTION_DIGITS: Record<string, number> = { millis: 3, micros: 6, nanos: 9 };

function momentText(ticks: number | bigint, digits: number): string {
  const unit = 10 ** digits;
  const rest = typeof ticks === 'number' ? ticks % unit : Number(ticks % BigInt(unit));
  const seconds = typeof ticks === 'number' ? (ticks - rest) / unit : Number(ticks / BigInt(unit));
  const fraction = rest < 0 ? rest + unit : rest;
  return `${secondText(rest < 0 ? seconds - 1 : seconds)}.${String(unit + fraction).slice(1)}`;
}

function decimalText(bytes: Buffer, scale: number): string {
  const unscaled =
    bytes.length > 0 && bytes.length <= 6
      ? bytes.readIntBE(0, bytes.length)
      : BigInt.asIntN(bytes.length * 8, BigInt(`0x0${bytes.toString('hex')}`));
  const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `"${unscaled < 0 ? '-' : ''}${scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}"`;
}

const floatText = (value: number): string => `"${Object.is(value, -0) ? '-0' : value}"`;

function bytesReader({ logicalType, precision, scale = 0, size }: ScalarSchema): ValueReader {
  const bytes = (cursor: Cursor): Buffer => (size === undefined ? cursor.bytes() : cursor.fixed(size));
  if (logicalType === 'decimal' && precision) {
    const type = precision > 38 ? types.STRING : types.decimal(precision, scale);
    return valueReader(type, (cursor) => decimalText(bytes(cursor), scale));
  }
  if (logicalType === 'uuid' && size === 16) {
    return { type: types.STRING, native: 'UUID', read: (cursor) => `"${bytes(cursor).toString('hex')}"` };
  }
  // DuckDB reads these escapes only in a cast from text.
  const escaped = (cursor: Cursor): string =>
    bytes(cursor)
      .toString('hex')
      .replaceAll(/../g, String.raw`\\x$&`);
  return { type: types.BINARY, native: 'VARCHAR', read: (cursor) => `"${escaped(cursor)}"` };
}

function integerReader({ type, logicalType = '' }: ScalarSchema): ValueReader {
  if (logicalType === 'date') return valueReader(types.DATE, (cursor) => `"${dayText(cursor.int())}"`);
  const [, kind, unit = ''] = /^(time|timestamp|local-timestamp)-(millis|micros|nanos)$/.exec(logicalType) ?? [];
  if (!kind) return valueReader(type === 'int' ? types.INT : types.BIGINT, (cursor) => String(cursor.long()));
  const text = (cursor: Cursor): string => momentText(cursor.long(), FRACTION_DIGITS[unit]!);
  if (kind === 'time')
    return valueReader(
      types.STRING,
      (cursor) =>
        `"${text(cursor)
          .split(' ')[1]!
          .replace(/\.0*$|(?<=[1-9])0+$/, '')}"`,
    );
  return {
    type: kind === 'timestamp' ? types.TIMESTAMP : types.TIMESTAMP_NTZ,
    native: unit === 'nanos' ? 'TIMESTAMP_NS' : 'TIMESTAMP',
    read: (cursor) => `"${text(cursor)}"`,
  };
}

export function scalarReader(schema: ScalarSchema): ValueReader | undefined {
  switch (schema.type) {
    case 'null':
      return valueReader(types.VOID, () => 'null');
    case 'boolean':
      return valueReader(types.BOOLEAN, (cursor) => String(cursor.int() !== 0));
    case 'int':
    case 'long':
      return integerReader(schema);
    case 'float':
      return valueReader(types.FLOAT, (cursor) => floatText(cursor.fixed(4).readFloatLE()));
    case 'double':
      return valueReader(types.DOUBLE, (cursor) => floatText(cursor.fixed(8).readDoubleLE()));
    case 'string':
      return valueReader(types.STRING, (cursor) => cursor.jsonString());
    case 'bytes':
    case 'fixed':
      return bytesReader(schema);
    default:
      return undefined;
  }
}
