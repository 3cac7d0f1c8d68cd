import { LoadbookError } from '../errors/error.ts';
import { listed } from '../errors/words.ts';
import { findByName, foldName } from '../sql/names.ts';
import { parseColumns, parseHints } from '../sql/parser/index.ts';
import { arrayOf, STRING, structOf, VOID, type Column, type DataType } from '../sql/types.ts';
import { textDecoders } from './convert/text.ts';
import { commonType, withoutEmptyStructs } from './convert/widen.ts';
import { checkColumnCount } from './column-limit.ts';
import { perFile } from './per-file.ts';
import type { Decoder, Field, Part } from './reader.ts';
import type { ScanSetup } from './source.ts';

/** One column of a scan, and the field that feeds it in each part that has one. */
export interface ScanColumn extends Column {
  /** Its type comes from `schema` or `schemaHints`, so a misfit is a bad row. */
  declared: boolean;
  /** `key=value` folders name it. */
  inFolders: boolean;
  /** Its type in the stream so far. */
  known: DataType | undefined;
  fields: Map<Part, Field>;
}

const byName = (columns: readonly Column[]): Map<string, Column> =>
  new Map(columns.map((column) => [foldName(column.name), column]));

const names = (columns: readonly Column[]): string => listed(columns.map(({ name }) => name));

export const isUnused = ({ spare, decoder }: Field): boolean => spare === true && decoder.type.kind === 'void';

/** It is text only because its values read two ways. */
export const isAmbiguous = ({ declared, fields, type }: ScanColumn): boolean =>
  !declared && type.kind === 'string' && [...fields.values()].some(({ decoder }) => decoder.ambiguous);

/** Pairs the fields of the parts by name, and gives each column its type. */
export class Columns {
  /** The column that keeps what does not fit. */
  readonly rescued: string | undefined;
  private readonly schema: Map<string, Column> | undefined;
  private readonly hints: Map<string, Column>;
  private readonly fieldHints: (Column & { within: string[] })[];
  private readonly known: Map<string, Column>;
  private readonly folders = new Map<string, { name: string; decoder: Decoder }>();
  /** Columns with a value that their inferred type refused, and that taught nothing. */
  private readonly demoted = new Set<string>();

  constructor(setup: ScanSetup) {
    const { schema, schemaHints, rescuedDataColumn, mode } = setup.options;
    this.rescued = rescuedDataColumn ?? (mode === 'PERMISSIVE' ? '_rescued_data' : undefined);
    this.schema = schema === undefined ? undefined : byName(parseColumns(schema));
    const hints = schemaHints === undefined ? [] : parseHints(schemaHints);
    this.hints = byName(hints.filter(({ within }) => within.length === 0));
    this.fieldHints = hints.filter(({ within }) => within.length > 0);
    this.known = byName(setup.known ?? []);
    for (const declared of [this.known, this.schema]) if (this.rescued) declared?.delete(foldName(this.rescued));
    for (const [name, value] of setup.files.flatMap((file) => Object.entries(file.folderColumns))) {
      const folder = this.folders.get(foldName(name)) ?? { name, decoder: textDecoders(1, {})[0]! };
      this.folders.set(foldName(name), folder);
      if (value !== null) folder.decoder.learn!(value);
    }
  }

  demote(column: ScanColumn): void {
    this.demoted.add(foldName(column.name));
  }

  /** `extra` holds the fields that `schema` leaves out. */
  pair(parts: readonly Part[]): { columns: ScanColumn[]; extra: ScanColumn[] } {
    const all = new Map<string, ScanColumn>();
    const columnFor = (name: string): ScanColumn => {
      const key = foldName(name);
      const column = all.get(key) ?? {
        name,
        type: VOID,
        declared: false,
        inFolders: this.folders.has(key),
        known: this.known.get(key)?.type,
        fields: new Map(),
      };
      all.set(key, column);
      return column;
    };
    for (const { name } of (this.schema ?? this.known).values()) columnFor(name);
    for (const part of parts)
      for (const field of part.fields) if (!isUnused(field)) columnFor(field.name).fields.set(part, field);
    for (const { name, decoder } of this.folders.values()) {
      const { fields } = columnFor(name);
      for (const part of parts)
        if (!fields.has(part)) fields.set(part, { name, decoder, sql: folderValue(part, name) });
    }
    for (const { name } of [...this.hints.values(), ...this.known.values()]) columnFor(name);
    for (const { within } of this.fieldHints) columnFor(within[0]!);
    checkColumnCount(all.size);

    const [columns, extra]: [ScanColumn[], ScanColumn[]] = [[], []];
    for (const [key, column] of all) {
      const declared = this.hints.get(key) ?? this.schema?.get(key);
      column.declared = declared !== undefined;
      column.type = declared?.type ?? (this.demoted.has(key) ? STRING : inferredType(column));
      for (const { within, name, type } of this.fieldHints.filter((hint) => foldName(hint.within[0]!) === key)) {
        column.type = withField(column.type, [...within.slice(1), name], type);
        column.declared = true;
      }
      const shown = !this.schema || declared || column.inFolders || this.known.has(key);
      (shown ? columns : extra).push(column);
    }
    this.check(columns, extra);
    return { columns, extra };
  }

  private check(columns: readonly ScanColumn[], extra: readonly ScanColumn[]): void {
    const { rescued } = this;
    if (rescued && columns.some(({ name }) => foldName(name) === foldName(rescued))) {
      throw new LoadbookError({
        cause: 'duplicate-column',
        summary: `The files already have a column named ${rescued.slice(0, 100)}.`,
        reason: 'Values that do not fit are kept in a column of that name, which would hide the one in the files.',
        resolution: 'Set rescuedDataColumn to another name.',
        subject: rescued,
      });
    }
    const missing = columns.filter((column) => column.fields.size === 0 && this.schema?.has(foldName(column.name)));
    const hasHeader = extra.some(({ fields }) => [...fields.keys()].some((part) => part.header !== undefined));
    if (rescued || missing.length === 0 || !hasHeader) return;
    throw new LoadbookError({
      cause: 'column-mismatch',
      summary: `The schema names columns that the header lacks: ${names(missing)}.`.slice(0, 200),
      reason: `Columns pair by name, and the header has others that the schema lacks: ${names(extra)}.`,
      resolution:
        'Spell the names as the header does, and rename them in the query. To pair by position, set header to false and skipRows to 1.',
      subject: missing[0]!.name,
    });
  }

  notes(parts: readonly Part[]): string[] {
    const { columns, extra } = this.pair(parts);
    const absent = columns.filter(({ declared, fields }) => declared && fields.size === 0);
    const twoWays = columns.filter(isAmbiguous);
    return [
      extra.length > 0 && !this.rescued && `Left out the columns that the schema does not name: ${names(extra)}.`,
      absent.length > 0 &&
        parts.length > 0 &&
        `No file has these declared columns, so they are NULL: ${names(absent)}.`,
      twoWays.length > 0 &&
        `Kept as text, since the values read two ways: ${names(twoWays)}. Set dateFormat or decimalSeparator to convert them.`,
    ].filter((note) => note !== false);
  }
}

/** `outer` with the field at this path given a type. `element` leads into an array, as on Databricks. */
function withField(outer: DataType, [name, ...rest]: readonly string[], type: DataType): DataType {
  if (name === undefined) return type;
  if (outer.kind === 'array' && foldName(name) === 'element') return arrayOf(withField(outer.element, rest, type));
  const fields = outer.kind === 'struct' ? outer.fields : [];
  const old = findByName(fields, name);
  const field = { name: old?.name ?? name, type: withField(old?.type ?? VOID, rest, type) };
  return structOf(old ? fields.with(fields.indexOf(old), field) : [...fields, field]);
}

function folderValue({ files }: Part, name: string): string {
  const values = files.map(
    ({ folderColumns }) => Object.entries(folderColumns).find(([key]) => foldName(key) === foldName(name))?.[1] ?? null,
  );
  return perFile(values, 'VARCHAR');
}

/** Values that have shown no type yet go along with the others, until one of them misfits. */
function inferredType({ known, fields }: ScanColumn): DataType {
  const decoders = [...new Set([...fields.values()].map(({ decoder }) => decoder))];
  const decided = decoders.filter((decoder) => !decoder.decides?.('value'));
  // BIGINT is only a guess at room, so beside a decimal it counts for the digits that its values have.
  const integers = decided.filter((decoder) => decoder.type.kind === 'bigint' && decoder.needs !== undefined);
  const others = decided.filter((decoder) => !integers.includes(decoder)).map((decoder) => decoder.type);
  const type = integers.reduce(
    (sofar, decoder) => commonType(sofar, sofar.kind === 'decimal' ? decoder.needs!(sofar) : decoder.type),
    others.reduce(commonType, known ?? VOID),
  );
  return type.kind === 'void' && decided.length < decoders.length ? STRING : withoutEmptyStructs(type);
}
