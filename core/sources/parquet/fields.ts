import { duckType } from '../../local/spelling.ts';
import { typedDecoder } from '../convert/typed.ts';
import type { ReadOptions } from '../options.ts';
import type { Decoder } from '../reader.ts';
import type { StoredColumn } from './footers.ts';

const NANOSECONDS = /TIMESTAMP(TZ)?_NS\b/;
const NANOSECONDS_IN_UTC = /TIMESTAMPTZ_NS\b/g;

/** Its type is a guess until every value has been seen. */
export const hasNanoseconds = ({ native }: StoredColumn): boolean => NANOSECONDS.test(native);

const asText = (raw: string): string => `CAST(${raw} AS VARCHAR)`;

/** No warehouse type has nanoseconds, so a value that uses them fits only text. */
function nanosecondDecoder({ name, native, type }: StoredColumn): Decoder {
  const inner = typedDecoder(type);
  return {
    type,
    text: asText,
    convert(raw, target, declared) {
      if (target.kind === 'string') return { exact: asText(raw), total: true };
      const micros = `CAST(${raw} AS ${duckType(type)})`;
      const whole = `CAST(${micros} AS ${native}) IS NOT DISTINCT FROM ${raw}`;
      return { exact: `CASE WHEN ${whole} THEN ${inner.convert(micros, target, declared).exact} END` };
    },
    advice: () => ({
      resolution: `A timestamp holds microseconds. To keep nanoseconds, read the column as text: schemaHints => '${name} STRING'.`,
    }),
  };
}

/** How to read a column that DuckDB gives under the name `alias`: an expression for its raw value, and that value's decoder. */
export function storedField(
  alias: string,
  column: StoredColumn,
  options: ReadOptions,
): { select: string; decoder: Decoder } {
  if (hasNanoseconds(column)) {
    const native = column.native.replaceAll(NANOSECONDS_IN_UTC, 'TIMESTAMP_NS');
    return { select: `CAST(${alias} AS ${native})`, decoder: nanosecondDecoder({ ...column, native }) };
  }
  const decoder = typedDecoder(column.type, options);
  const cast = `CAST(${alias} AS ${duckType(column.type)})`;
  if (column.native !== 'TIMESTAMP WITH TIME ZONE') return { select: cast, decoder };
  // The cast goes through a calendar, which is slow and in UTC changes nothing.
  return { select: `CASE WHEN isfinite(${alias}) THEN make_timestamp(epoch_us(${alias})) ELSE ${cast} END`, decoder };
}
