import { duckType } from '../local/spelling.ts';
import { isNumeric, isTimestamp, sameType, type DataType } from '../sql/types.ts';
import type { ScanColumn } from './columns.ts';
import { absentOf, typedDecoder } from './convert/typed.ts';
import { widenType, withoutEmptyStructs } from './convert/widen.ts';
import { MISS, ROW, type Conversion, type Decoder, type Part } from './reader.ts';
import type { ScanRequest, Wanted } from './source.ts';

/** One converted value in each row: a column in its own type, or its landed twin. */
export interface Slot {
  column: ScanColumn;
  /** Its name in the relation. */
  field: string;
  type: DataType;
  /** A misfit is a bad row, and no reason to change the type. */
  declared: boolean;
  isTwin?: boolean;
  /** The slot whose value is converted further: a twin honours a declared type first. */
  base?: Slot;
  /** Earlier files held plain numbers, so a value such as `007` shows that the column holds codes after all. */
  keepsCodes?: boolean;
  /** Only the quick way is tried. DuckDB takes a third of a preview's time to parse the exact one, and a preview is cheap to repeat. */
  hasty?: boolean;
  /** NULL is a misfit. */
  required?: boolean;
}

export interface ColumnSlots {
  own: Slot;
  twin: Slot | undefined;
}

function grownType({ fields, declared, type: own }: ScanColumn, { type, widen }: Wanted): DataType {
  if (!widen) return type;
  if (declared && own.kind !== 'string') return widenType(type, own) ?? type;
  const grow = (current: DataType, decoder: Decoder): DataType =>
    decoder.needs?.(current) ?? widenType(current, decoder.type) ?? current;
  return withoutEmptyStructs([...fields.values()].map(({ decoder }) => decoder).reduce(grow, type));
}

const familyOf = (type: DataType): string =>
  isNumeric(type) ? 'number' : type.kind === 'date' || isTimestamp(type) ? 'moment' : type.kind;

/**
 * A stream's column of numbers or dates that goes on to such a column stays one, whatever else a file has in it. As text it would
 * sort and compare differently, so the odd value is a bad row instead.
 */
function steadyType(column: ScanColumn, wanted: Wanted | undefined): DataType | undefined {
  const { declared, type, known } = column;
  if (declared || type.kind !== 'string' || !known || known.kind === 'string' || !wanted) return undefined;
  return familyOf(known) === familyOf(wanted.type) ? grownType(column, { type: known, widen: true }) : undefined;
}

export function slotsOf(column: ScanColumn, index: number, request: ScanRequest): ColumnSlots {
  const wanted = request.wanted.get(column.name);
  const steady = steadyType(column, wanted);
  const own: Slot = {
    column,
    field: `__v${index}`,
    type: steady ?? column.type,
    declared: column.declared || steady !== undefined,
  };
  if (!wanted) return { own, twin: undefined };
  const type = grownType(column, wanted);
  const { required } = wanted;
  if (column.declared && !required && sameType(type, column.type)) return { own, twin: own };
  const base = column.declared && column.type.kind !== 'string' ? own : undefined;
  const keepsCodes = wanted.inferred && !base && !column.inFolders;
  return {
    own,
    twin: { column, field: `__w${index}`, type, declared: true, isTwin: true, base, keepsCodes, required },
  };
}

/** A slot in one part's rows. */
export interface Bound {
  slot: Slot;
  decoder: Decoder;
  /** The column that holds the raw value. */
  raw: string;
  conversion: Conversion;
  /** True in a row whose value does not fit. */
  misfit: string;
}

const requiring = (raw: string, conversion: Conversion): Conversion => ({
  exact: `CASE WHEN NOT (${absentOf(raw, conversion)}) THEN ${conversion.exact} END`,
  quick: conversion.quick,
  absent: 'false',
});

/** Undefined when the part lacks the column. */
export function bind(slot: Slot, part: Part): Bound | undefined {
  const field = slot.column.fields.get(part);
  if (!field) return undefined;
  const decoder = slot.base ? typedDecoder(slot.base.type) : field.decoder;
  const raw = slot.base?.field ?? `${slot.field}_raw`;
  const lenient = decoder.convert(raw, slot.type, slot.declared, slot.keepsCodes);
  const conversion = slot.required ? requiring(raw, lenient) : lenient;
  const misfit = `CASE WHEN ${slot.field} IS NULL THEN NOT (${absentOf(raw, conversion)}) ELSE false END`;
  return { slot, decoder, raw, conversion, misfit };
}

export const bindAll = (slots: readonly Slot[], part: Part): Bound[] => slots.flatMap((slot) => bind(slot, part) ?? []);

function valueSql({ slot, raw, conversion, decoder }: Bound, onMisfit: string | undefined): string {
  const { exact, quick, total } = conversion;
  if (total) return exact;
  const slow = onMisfit ? `coalesce(${exact}, ${onMisfit})` : exact;
  const fast = quick ? `WHEN ${quick.holds(`${slot.field}_quick`)} THEN ${slot.field}_quick ` : '';
  if (quick && onMisfit && slot.hasty && decoder.isTidy)
    return `CASE ${fast}WHEN ${raw} IS NOT NULL THEN ${onMisfit} END`;
  return `CASE ${fast}WHEN ${absentOf(raw, conversion)} THEN CAST(NULL AS ${duckType(slot.type)}) ELSE ${slow} END`;
}

/** Names a value in an error message, whatever characters it has. */
export const fingerprint = ({ decoder, raw }: Bound): string => `md5(coalesce(${decoder.text(raw)}, ''))`;
export const fingerprintIn = (message: string): string | undefined =>
  new RegExp(`${MISS} ([0-9a-f]{32})`).exec(message)?.[1];

/** Fails the statement, except in a malformed record, which is dealt with as a whole. */
function failure(bound: Bound, part: Part): string {
  const error = bound.slot.declared ? `error('${MISS} ' || ${fingerprint(bound)})` : `error('${MISS}')`;
  return part.faulty ? `CASE WHEN ${ROW.fault} IS NULL THEN ${error} END` : error;
}

/**
 * A part's rows with a column for each bound slot, which is NULL for a misfit unless the slot `fails`.
 * Each step is a query of its own, since DuckDB computes a repeated expression again inside CASE.
 * Twins come last, so that a query's WHERE on the columns goes before their checks.
 */
export function converted(rows: string, part: Part, bounds: readonly Bound[], fails: (slot: Slot) => boolean): string {
  const add = (from: string, columns: readonly string[]): string =>
    columns.length > 0 ? `(SELECT *, ${columns.join(', ')} FROM ${from})` : from;
  const convert = (from: string, stage: readonly Bound[]): string => {
    const quick = stage.flatMap(({ slot, conversion }) =>
      conversion.quick ? [`${conversion.quick.value} AS ${slot.field}_quick`] : [],
    );
    const values = stage.map(
      (bound) => `${valueSql(bound, fails(bound.slot) ? failure(bound, part) : undefined)} AS ${bound.slot.field}`,
    );
    return add(add(from, quick), values);
  };
  const raws = bounds.flatMap(({ slot, raw }) => (slot.base ? [] : [`${slot.column.fields.get(part)!.sql} AS ${raw}`]));
  const [own, twins] = [bounds.filter(({ slot }) => !slot.isTwin), bounds.filter(({ slot }) => slot.isTwin)];
  return convert(convert(add(rows, raws), own), twins);
}

/** The slots, with the bases that they need. */
export const withBases = (bounds: readonly Bound[], part: Part): Bound[] =>
  bindAll([...new Set(bounds.flatMap(({ slot }) => (slot.base ? [slot.base, slot] : [slot])))], part);
