import { duckText, duckType } from '../../../../../local/spelling.ts';
import { isInteger, type Column, type DataType } from '../../../../../sql/types.ts';
import { named } from '../../bind.ts';
import { fieldAt, packStruct } from '../../structs.ts';
import type { Typed } from '../../typed.ts';
import { FRAGILE, QUOTED } from './text.ts';
import { isPlainKey, member, usually } from './usual.ts';

const NOT_A_NUMBER = String.raw`["\[{tf]`;
const NOT_A_STRING = String.raw`[^"n\s]`;

/** The starts of the values that DuckDB would read otherwise than Spark, for the types that it can read at all. */
function misfit(type: DataType): string | undefined {
  // Spark takes 128 to 255 for a TINYINT.
  if (isInteger(type)) return type.kind === 'tinyint' ? undefined : String.raw`${NOT_A_NUMBER}|-?\d+[.eE]`;
  switch (type.kind) {
    case 'double':
      return String.raw`${NOT_A_NUMBER}|-0[^.]|-?[\d.]+[eE]|-?\d{16}`;
    case 'decimal':
      return `${NOT_A_NUMBER}|${FRAGILE}`;
    case 'string':
      return String.raw`[\[{]|${FRAGILE}`;
    case 'boolean':
      return String.raw`[^tfn\s]`;
    case 'date':
    case 'timestamp':
    case 'timestamp_ntz':
      return NOT_A_STRING;
    case 'struct':
      return String.raw`[^{n\s]`;
    case 'array':
      if (type.element.kind !== 'string') return undefined;
      return String.raw`[^\[n\s]|\[(?:\s*(?:${QUOTED}|null)\s*,)*\s*[^"n\s\]]`;
    default:
      return undefined;
  }
}

const allFields = (type: DataType): Column[] =>
  type.kind === 'struct' ? type.fields.flatMap((field) => [field, ...allFields(field.type)]) : [];

const isReadAsText = ({ kind }: DataType): boolean => /^(?:decimal|date|timestamp)/.test(kind);

/** The structure argument of DuckDB's from_json. */
function structure(type: DataType): unknown {
  if (type.kind === 'struct')
    return Object.fromEntries(type.fields.map((field) => [field.name, structure(field.type)]));
  return type.kind === 'array' ? ['VARCHAR'] : isReadAsText(type) ? 'VARCHAR' : duckType(type);
}

type FromText = (text: string, type: DataType) => string;

function finished(value: Typed, fromText: FromText): Typed {
  const { type, span } = value;
  if (isReadAsText(type)) return { ...value, sql: named(value.sql, (text) => fromText(text, type)) };
  if (type.kind !== 'struct' || !allFields(type).some((field) => isReadAsText(field.type))) return value;
  const fields = type.fields.map((_, index) => finished(fieldAt(value, index), fromText));
  const packed = packStruct(
    type.fields.map((field) => field.name),
    fields,
    span,
  );
  return { ...value, sql: `CASE WHEN ${value.sql} IS NOT NULL THEN ${packed.sql} END` };
}

/** The search for a repeated key grows with the number of keys. */
const MOST_FIELDS = 40;

/** Reads an object with DuckDB's from_json where each value fits its field and no key comes twice. `text` is a name. */
export function usualStruct(text: Typed, type: DataType, fromText: FromText, exact: string): string {
  const fields = allFields(type);
  // JavaScript would move a key of digits to the front of the structure.
  const canRead = ({ name, type }: Column): boolean =>
    isPlainKey(name) && !/^\d+$/.test(name) && misfit(type) !== undefined;
  if (fields.length === 0 || fields.length > MOST_FIELDS || !fields.every(canRead)) return exact;
  const unusual = fields.map(({ name, type }) => `${member(name)}(?:${misfit(type)}|.*${member(name)})`);
  const native = named(
    `from_json(${text.sql}, ${duckText(JSON.stringify(structure(type)))})`,
    (sql) => finished({ sql, type, span: text.span }, fromText).sql,
  );
  return usually(text.sql, [String.raw`^\s*[^{\s]`, ...unusual], native, exact);
}
