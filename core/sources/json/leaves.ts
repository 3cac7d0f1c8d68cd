import { STRING, isFloating, isTimestamp, type DataType } from '../../sql/types.ts';
import { trimPadding } from '../convert/sql.ts';
import { textDecoders, toText, type TextColumn } from '../convert/text.ts';
import { absentOf } from '../convert/typed.ts';
import { commonType } from '../convert/widen.ts';
import type { ReadOptions } from '../options.ts';
import type { Advice, Conversion, Decoder } from '../reader.ts';
import { Marks, type Parsed } from './numbers.ts';

const isTemporal = (type: DataType): boolean => type.kind === 'date' || isTimestamp(type);

const isQuoted = (raw: string): string => `starts_with(${raw}, '"')`;

const either = (raw: string, quoted: string, bare: string): string =>
  `CASE WHEN ${isQuoted(raw)} THEN ${quoted} ELSE ${bare} END`;

/**
 * Decodes values that are either text, as a JSON string, or bare. A bare value has its standard spelling,
 * so `dateFormat` and `decimalSeparator` bear only on text.
 */
export class LeafDecoder implements Decoder {
  private readonly bare: TextColumn;
  private readonly quoted: TextColumn;
  private readonly options: ReadOptions;
  private readonly format: 'json' | 'xlsx';
  private readonly marks: Marks;
  private sawBlank = false;

  constructor(options: ReadOptions, format: 'json' | 'xlsx', marks = new Marks()) {
    this.marks = marks;
    const { inferSchema, timeZone } = options;
    this.bare = textDecoders(1, { inferSchema, timeZone, decimalSeparator: '.' })[0]!;
    this.quoted = textDecoders(1, options)[0]!;
    this.options = options;
    this.format = format;
  }

  private unquoted(raw: string): string {
    return this.marks.remove(raw, (text) => `json_extract_string(${text}, '$')`);
  }

  /** People type numbers into cells as text. JSON tells the two apart, but can write a date only as text. */
  private infersFromText(type: DataType): boolean {
    return this.format === 'xlsx' || (isTemporal(type) && this.options.inferTimestamp !== false && !this.sawBlank);
  }

  get type(): DataType {
    const { type } = this.quoted;
    return type.kind === 'void' || this.infersFromText(type) ? commonType(this.bare.type, type) : STRING;
  }

  get kind(): Parsed['kind'] {
    const { kind } = this.bare.type;
    return kind === 'void' ? 'text' : kind === 'boolean' ? kind : 'number';
  }

  needs(declared: DataType): DataType {
    const seen = [this.bare, this.quoted].filter(({ type }) => type.kind !== 'void');
    return seen.map((decoder) => decoder.needs(declared)).reduce(commonType, declared);
  }

  advice(text: string, type: DataType): Advice | undefined {
    return this.quoted.type.kind === 'void' ? undefined : this.quoted.advice(text, type);
  }

  shape(raw: string): string {
    return either(raw, `'"' || ${this.quoted.shape(this.unquoted(raw))}`, this.bare.shape(this.marks.remove(raw)));
  }

  text(raw: string): string {
    return this.format === 'json' ? this.unquoted(raw) : either(raw, this.unquoted(raw), raw);
  }

  lesson(raw: string): string {
    return raw;
  }

  learnBare(text: string): void {
    // As text `1e5` could be a code, but a bare value is a number.
    this.bare.learn(text.replace(/(?<=\de)(?=\d)/i, '+'));
  }

  learnQuoted(text: string): void {
    const blank = trimPadding(text) === '';
    this.sawBlank ||= blank;
    if (!blank || this.format === 'json') this.quoted.learn(text);
  }

  learn(literal: string): void {
    if (literal.startsWith('"')) this.learnQuoted(JSON.parse(literal) as string);
    else this.learnBare(literal);
  }

  convert(raw: string, type: DataType, declared: boolean, keepsCodes?: boolean): Conversion {
    if (type.kind === 'string') return toText(this.text(raw), type);
    const bare = this.bare.convert(
      type.kind === 'boolean' ? raw : this.marks.remove(raw),
      type,
      declared || isFloating(type),
      // A cell's format can pad a number with zeros, while in JSON a bare value is never a code.
      keepsCodes && this.format === 'xlsx',
    );
    if (!declared && !this.infersFromText(type)) return { exact: either(raw, 'NULL', bare.exact), quick: bare.quick };
    const quoted = this.quoted.convert(this.unquoted(raw), type, declared, keepsCodes);
    const onlyText = this.format === 'json' && isTemporal(type) && !declared;
    const exact = either(raw, quoted.exact, onlyText ? 'NULL' : bare.exact);
    const absent =
      declared || this.format === 'xlsx' ? either(raw, absentOf(raw, quoted), `${raw} IS NULL`) : undefined;
    // The quick way of a bare value never holds for one in quotes.
    return { exact, absent, quick: this.format === 'json' && isTemporal(type) ? quoted.quick : bare.quick };
  }
}
