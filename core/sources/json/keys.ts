import { LoadbookError } from '../../errors/error.ts';
import { duckText } from '../../local/spelling.ts';
import { foldName } from '../../sql/names.ts';
import type { ReadOptions } from '../options.ts';
import type { Field } from '../reader.ts';
import { JsonDecoder } from './decoder.ts';
import { present } from './nested.ts';
import { Marks } from './numbers.ts';

export const MAX_KEYS = 4000;

interface KeyColumn {
  name: string;
  /** Where its spellings are in the list of extracted values, from 1. */
  places: number[];
  decoder: JsonDecoder;
}

function pointer(key: string, marks: Marks): string {
  const text = duckText(`/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`);
  return /\.\d|\d[eE]/.test(key) ? marks.put(text) : text;
}

/** The top-level keys seen so far. Spellings that differ only in letter case or outer spaces are one column. */
export class Keys {
  readonly marks = new Marks();
  private readonly options: ReadOptions;
  private readonly columns = new Map<string, KeyColumn>();
  private readonly spellings = new Map<string, KeyColumn>();

  constructor(options: ReadOptions) {
    this.options = options;
  }

  get count(): number {
    return this.spellings.size;
  }

  /** The decoder of a key's column, which is added if it is new. */
  add(key: string): JsonDecoder {
    const known = this.spellings.get(key);
    if (known) return known.decoder;
    if (this.spellings.size >= MAX_KEYS) {
      throw new LoadbookError({
        cause: 'limit-exceeded',
        summary: `The JSON records have more than ${MAX_KEYS} different keys.`,
        reason: `Each top-level key makes a column, and keys such as ${key.slice(0, 60)} look like data.`,
        resolution: "Read the files with format => 'text', and take the values out in the query.",
      });
    }
    const name = key.trim() || '_c0';
    const column = this.columns.get(foldName(name)) ?? {
      name,
      places: [],
      decoder: new JsonDecoder(this.options, this.marks),
    };
    this.columns.set(foldName(name), column);
    this.spellings.set(key, column);
    column.places.push(this.spellings.size);
    return column.decoder;
  }

  fields(): Field[] {
    return [...this.columns.values()].map(({ name, decoder }, index) => ({ name, sql: `v${index}`, decoder }));
  }

  /** The list of a record's values, one for each spelling. */
  extract(json: string): string {
    return this.count > 0
      ? `json_extract(${json}, [${[...this.spellings.keys()].map((key) => pointer(key, this.marks)).join(', ')}])`
      : '[]::JSON[]';
  }

  /** Each field's column, from that list. */
  select(values: string): string[] {
    return [...this.columns.values()].map(
      ({ places }, index) =>
        `${present(`coalesce(${places.map((place) => `${values}[${place}]`).join(', ')})`)} AS v${index}`,
    );
  }

  /** True when the fields hold each number as the record spells it. */
  keptNumbers(json: string): string {
    const parsed = [...this.columns.values()].map(({ decoder }, index) => ({ sql: `v${index}`, kind: decoder.kind }));
    return this.marks.keptAll(json, parsed);
  }

  /** True when the record is an object, and each of its keys went to a column of its own. */
  allTaken(json: string, values: string): string {
    const alone = [...this.columns.values()]
      .filter(({ places }) => places.length > 1)
      .map(({ places }) => ` AND list_count(list_select(${values}, [${places.join(', ')}])) <= 1`);
    return `(starts_with(${json}, '{') AND list_count(${values}) = len(json_keys(${json}))${alone.join('')})`;
  }
}
