import { LoadbookError, type Cause, type Span } from '../errors/error.ts';
import { nearestName } from '../errors/nearest.ts';
import { foldName } from '../sql/names.ts';
import { FIXED_OPTIONS, READ_OPTIONS, type OptionSpec } from './option-table.ts';

/** Only Databricks reads the last three. */
export type FileFormat = 'csv' | 'json' | 'parquet' | 'avro' | 'xlsx' | 'text' | 'delta' | 'orc' | 'xml' | 'binaryfile';

export type BadRowMode = 'FAILFAST' | 'DROPMALFORMED' | 'PERMISSIVE';

/** Reader options after checking, under Databricks' names. One left unset is detected. */
export interface ReadOptions {
  format?: FileFormat;
  /** Column definitions, not yet parsed. */
  schema?: string;
  schemaHints?: string;
  mergeSchema?: boolean;
  inferSchema?: boolean;
  mode?: BadRowMode;
  rescuedDataColumn?: string;

  recursiveFileLookup?: boolean;
  pathGlobFilter?: string;
  fileFilter?: string;
  /** ISO 8601, in UTC. */
  modifiedAfter?: string;
  modifiedBefore?: string;
  /** Names joined by commas. */
  partitionColumns?: string;

  encoding?: string;
  dateFormat?: string;
  timestampFormat?: string;
  timeZone?: string;
  decimalSeparator?: '.' | ',';

  header?: boolean;
  sep?: string;
  /** Empty for none, like `escape` and `comment`. */
  quote?: string;
  escape?: string;
  comment?: string;
  lineSep?: string;
  skipRows?: number;
  skipFooter?: number;
  nullValue?: string;
  ignoreLeadingWhiteSpace?: boolean;
  ignoreTrailingWhiteSpace?: boolean;
  multiLine?: boolean;

  primitivesAsString?: boolean;
  inferTimestamp?: boolean;

  sheet?: string;
  range?: string;
  wholeText?: boolean;
}

export interface OptionEntry {
  name: string;
  value: string;
  span?: Span | undefined;
}

const SPECS = new Map(
  READ_OPTIONS.flatMap((spec) => [spec.name, ...(spec.aliases ?? [])].map((name) => [foldName(name), spec] as const)),
);
const FIXED = new Map(FIXED_OPTIONS.map((option) => [foldName(option.name), option]));

/** The option that a name or an alias stands for, in any letter case. */
export const findReadOption = (name: string): OptionSpec | undefined => SPECS.get(foldName(name));

function refusal(
  entry: OptionEntry,
  cause: Cause,
  summary: string,
  reason: string,
  resolution: string,
  meant?: string,
): LoadbookError {
  return new LoadbookError(
    { cause, summary: summary.slice(0, 200), reason, resolution, subject: entry.name, meant },
    entry.span,
  );
}

function checkedValue(spec: OptionSpec, entry: OptionEntry): string | number | boolean {
  const value = spec.value.parse(entry.value);
  if (value !== undefined) return value;
  const near = nearestName(entry.value, spec.value.choices ?? []);
  throw refusal(
    entry,
    'invalid-option',
    `The option ${entry.name} cannot be '${entry.value.slice(0, 80)}'.`,
    `It takes ${spec.value.expects}.`,
    near ? `Did you mean '${near}'?` : 'Correct the value, or leave the option out.',
  );
}

/** Passes an option that only asks for what Loadbook does anyway. */
function checkFixed(entry: OptionEntry, otherKnownNames: readonly string[]): void {
  const fixed = FIXED.get(foldName(entry.name));
  if (!fixed) {
    const names = READ_OPTIONS.flatMap((spec) => [spec.name, ...(spec.aliases ?? [])]);
    const near = nearestName(entry.name, [...names, ...otherKnownNames, ...FIXED_OPTIONS.map(({ name }) => name)]);
    throw refusal(
      entry,
      'invalid-option',
      `There is no option named ${entry.name}.`,
      'An unknown option would have no effect, so it is taken for a mistake.',
      near ? `Did you mean ${near}?` : 'Remove it, or look its name up in docs/formats.md.',
      near,
    );
  }
  if (fixed.accepts === 'any' || fixed.accepts.some((value) => foldName(value) === foldName(entry.value))) return;
  throw refusal(
    entry,
    'unsupported',
    `Loadbook cannot honour ${fixed.name} = '${entry.value}'.`,
    fixed.because,
    fixed.instead ?? 'Remove the option.',
  );
}

/** Checks reader options. `otherKnownNames` belong to the caller: they are passed over, but offered for a misspelling. */
export function parseReadOptions(
  entries: readonly OptionEntry[],
  otherKnownNames: readonly string[] = [],
): ReadOptions {
  const others = new Set(otherKnownNames.map(foldName));
  const options: Record<string, string | number | boolean> = {};
  for (const entry of entries) {
    const spec = findReadOption(entry.name);
    if (!spec) {
      if (!others.has(foldName(entry.name))) checkFixed(entry, otherKnownNames);
      continue;
    }
    const value = checkedValue(spec, entry);
    if (spec.name in options && options[spec.name] !== value) {
      throw refusal(
        entry,
        'invalid-option',
        `The option ${spec.name} is set twice, to different values.`,
        `It was already '${options[spec.name]}' when ${entry.name} set it to '${entry.value}'.`,
        'Remove one of the two.',
      );
    }
    options[spec.name] = value;
  }
  return options;
}
