import type { Part } from '../../load/reading.ts';
import type { Relation, RelationColumn } from '../../local/relation.ts';
import { parseReadOptions, type FileFormat, type ReadOptions } from '../../sources/options.ts';
import type { SourceFile } from '../../sources/source.ts';
import { findByName, sameName } from '../../sql/names.ts';
import { parseColumns } from '../../sql/parser/index.ts';
import { isNested, isNumeric, sameType, STRING, typeName, type Column, type DataType } from '../../sql/types.ts';
import { refusal } from '../refusal.ts';
import type { Selection } from './selection.ts';

/** How a column writes its values. A `decimalSeparator` also allows grouped digits. */
export type Spelling = Pick<ReadOptions, 'dateFormat' | 'timestampFormat' | 'timeZone' | 'decimalSeparator'>;

/** One column of the files, in one type. */
export interface Conversion {
  field: string;
  from: Column;
  type: DataType;
  spelling: Spelling;
  onMisfit: 'stop' | 'drop' | 'rescue';
  /** The type was inferred, so a later `007` shows that it is the wrong one. */
  keepsCodes?: boolean;
}

/** How a script takes files from run to run. */
export interface Taking {
  /** Only files that the script has not loaded are read. `changed` says what becomes of one whose size is not as it was. */
  logged: boolean;
  changed: 'load' | 'skip' | 'replace' | 'stop';
}

/** Files that a script reads by itself: as text, and then converted behind a check, as Loadbook does. */
export interface FileSet extends Taking {
  name: string;
  selection: Selection;
  format: FileFormat;
  /** With all that was detected. */
  options: ReadOptions;
  files: readonly SourceFile[];
  delivery: Part['source']['delivery'];
  /** The columns that are read from the files, and those that `key=value` folders give. */
  raw: Column[];
  folders: string[];
  conversions: Conversion[];
  /** The column that keeps the text of misfits. */
  rescued?: string;
  /** Over the fields of `conversions`, `rescued` and `_metadata`. */
  columns: RelationColumn[];
  /** The Parquet file that holds the rows of files that the script cannot read. */
  prepared?: string;
}

export const tooFewFiles = ({ selection, delivery }: FileSet): string =>
  `${selection.written} has too few files to load: minFiles is ${delivery.minFiles!}.`;

export const isTyped = ({ format }: Pick<FileSet, 'format'>): boolean => ['parquet', 'avro', 'delta'].includes(format);

/** A `schema` chooses among the files' columns, so one that it does not name is no news. */
export const skipsOthers = ({ options, rescued }: FileSet): boolean => options.schema !== undefined && !rescued;

export function fileSetOf(part: Part, relation: Relation, selection: Selection, taking: Taking): FileSet {
  const { source, scan, files } = part;
  if (files.length === 0) {
    const reason = `${source.path} has no files to take the columns from.`;
    throw refusal('a source without files', reason, 'Put a sample file there, and export again.', source.position);
  }
  if (source.delivery.maxRejectedRows !== undefined)
    throw refusal(
      'the option maxRejectedRows',
      'A script does not count the rows it drops.',
      undefined,
      source.position,
    );
  const detected = parseReadOptions(Object.entries(scan.detected).map(([name, value]) => ({ name, value })));
  const options = { ...detected, ...source.read };
  const { format = 'csv', mode, dateFormat, timestampFormat, timeZone, sep } = options;
  const { rescuedDataColumn: rescued = mode === 'PERMISSIVE' ? '_rescued_data' : undefined } = options;
  // Among semicolons 1.000 is a thousand, even if today's files have no such number.
  const { decimalSeparator = sep === ';' ? ',' : undefined } = options;
  const spelling = { dateFormat, timestampFormat, timeZone, decimalSeparator };
  const lenient = rescued ? 'rescue' : mode === 'DROPMALFORMED' ? 'drop' : 'stop';
  const declared = [options.schema, options.schemaHints].flatMap((list) => (list ? parseColumns(list) : []));
  const keys = files.flatMap(({ folderColumns }) => Object.keys(folderColumns));
  const folders =
    format === 'delta' ? [] : [...new Set(keys)].flatMap((key) => findByName(relation.columns, key)?.name ?? []);

  const raw: Column[] = [];
  const conversions: Conversion[] = [];
  const columns = relation.columns.map(({ name, type, hidden, landed }): RelationColumn => {
    if (hidden) return { name, type, hidden, field: name };
    if (rescued && sameName(name, rescued)) return { name, type, field: name };
    const from = { name, type: isTyped({ format }) && (isNested(type) || type.kind === 'binary') ? type : STRING };
    const own = type.kind === 'void' ? (landed?.type ?? STRING) : type;
    const twin = landed && !sameType(landed.type, own) && { ...landed, field: `${name} as ${typeName(landed.type)}` };
    const isDeclared = findByName(declared, name) !== undefined || (landed !== undefined && !twin);
    if (!folders.includes(name) || (format !== 'text' && options.header !== false)) raw.push(from);
    const onMisfit = isDeclared ? lenient : 'stop';
    const keepsCodes = onMisfit === 'stop' && isNumeric(own) && !findByName(declared, name) && !folders.includes(name);
    conversions.push({ field: name, from, type: own, spelling, onMisfit, keepsCodes });
    if (twin) conversions.push({ ...twin, from, spelling, onMisfit: lenient });
    return { name, type: own, field: name, ...(twin && { landed: twin }) };
  });
  const { relation: name, delivery } = source;
  return { ...taking, name, selection, format, options, files, delivery, raw, folders, conversions, rescued, columns };
}
