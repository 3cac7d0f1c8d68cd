import { LoadbookError } from '../../../../errors/error.ts';
import { findByName, quoteNameIfNeeded, sameName } from '../../../../sql/names.ts';
import { isNested, sameType, type Column, type DataType } from '../../../../sql/types.ts';
import { once } from '../bind.ts';
import { cast, convertMembers, unbounded } from '../casts/cast.ts';
import { typeLabel, typeMismatch } from '../errors.ts';
import { constant } from '../literals.ts';
import { raise } from '../raise.ts';
import { fieldAt, packStruct } from '../structs.ts';
import type { Typed } from '../typed.ts';

/** How the fields of two structs pair. By `name` the value may lack some, which UPDATE does not allow. */
export type FieldPairing = 'name' | 'every-name' | 'position';

/** A value as it is stored in a column: a strict cast, and the length of VARCHAR or CHAR. */
export function assign(value: Typed, column: Column, pairing: FieldPairing): Typed {
  const { name, type } = column;
  const { span } = value;
  if (type.kind === 'string') return withinLength(cast(value, type), name, type);
  if (sameType(value.type, type) || value.type.kind === 'void') return cast(value, type);
  const misfit = (): LoadbookError =>
    typeMismatch(
      `The column ${quoteNameIfNeeded(name)} is ${typeLabel(type)} and cannot take ${typeLabel(value.type)}.`,
      span,
      'Check that the columns are in the right order, or convert the value.',
    );
  if (!isNested(value.type) || type.kind === 'variant') {
    try {
      return cast(value, type);
    } catch (error) {
      throw error instanceof LoadbookError && error.explanation.cause === 'type-mismatch' ? misfit() : error;
    }
  }
  const member = (part: Typed, partType: DataType): Typed => assign(part, { name, type: partType }, pairing);
  const byName =
    value.type.kind === 'struct' &&
    type.kind === 'struct' &&
    pairing !== 'position' &&
    (pairing === 'name' || value.type.fields.length === type.fields.length);
  const sql = byName ? structByName(value, type.fields, member) : convertMembers(value, type, member);
  if (sql === undefined) throw misfit();
  return { sql, type: unbounded(type), span };
}

/** A field that the value lacks is NULL. One that the column lacks would be lost, so there is no such assignment. */
function structByName(
  value: Typed,
  wanted: readonly Column[],
  member: (value: Typed, type: DataType) => Typed,
): string | undefined {
  const given = value.type.kind === 'struct' ? value.type.fields : [];
  if (given.some((field) => !findByName(wanted, field.name))) return undefined;
  return once([value], (row) => {
    const fields = wanted.map(({ name, type }) => {
      const index = given.findIndex((field) => sameName(field.name, name));
      return index < 0 ? constant(type, null, value.span) : member(fieldAt(row, index), type);
    });
    return `CASE WHEN ${row.sql} IS NOT NULL THEN ${
      packStruct(
        wanted.map((field) => field.name),
        fields,
        value.span,
      ).sql
    } END`;
  });
}

/** As in a Delta table, not even spaces are cut off. CHAR is padded with them. */
function withinLength(text: Typed, name: string, type: Extract<DataType, { kind: 'string' }>): Typed {
  const { length, padded } = type;
  if (length === undefined) return text;
  const sql = once([text], (value) => {
    const message = [
      "The value '",
      { sql: `left(${value.sql}, 80)` },
      `' is too long for ${quoteNameIfNeeded(name)}, which is ${typeLabel(type)}.`,
    ];
    const failure = raise('value-too-large', text.span, message, 'Shorten the value, or widen the column.');
    const fitted = padded ? `rpad(${value.sql}, ${length}, ' ')` : value.sql;
    return `CASE WHEN length(${value.sql}) <= ${length} THEN ${fitted} ELSE ${failure} END`;
  });
  return { sql, type: text.type, span: text.span };
}
