import { findByName, foldName } from '../../sql/names.ts';
import { STRING, VOID, arrayOf, isNested, structOf, type DataType } from '../../sql/types.ts';
import { widenType } from '../convert/widen.ts';
import type { ReadOptions } from '../options.ts';
import type { Advice, Conversion, Decoder } from '../reader.ts';
import { LeafDecoder } from './leaves.ts';
import { Nested, type PartConverter } from './nested.ts';
import { withoutMarks, type Marks, type Parsed } from './numbers.ts';
import { Literal, parseJson, type JsonValue } from './parse.ts';

/** Past these, a value stays JSON text: an object with so many keys is a map by ids, not a record. */
const MAX_MEMBERS = 500;
const MAX_DEPTH = 16;

/** Decodes the JSON text of one key's values. Values of mixed kinds are text, an array or an object as its JSON. */
export class JsonDecoder implements Decoder {
  private readonly options: ReadOptions;
  private readonly marks: Marks;
  private readonly depth: number;
  private leaf: LeafDecoder | undefined;
  private element: JsonDecoder | undefined;
  private members: Map<string, { name: string; decoder: JsonDecoder }> | undefined;
  private shapeless = false;

  constructor(options: ReadOptions, marks: Marks, depth = 0) {
    this.marks = marks;
    this.options = options;
    this.depth = depth;
  }

  get type(): DataType {
    const { leaf, element, members } = this;
    if (this.shapeless || [leaf, element, members].filter(Boolean).length > 1) return STRING;
    if (members) return structOf([...members.values()].map(({ name, decoder }) => ({ name, type: decoder.type })));
    if (element) return arrayOf(element.type);
    return leaf && this.options.primitivesAsString ? STRING : (leaf?.type ?? VOID);
  }

  get kind(): Parsed['kind'] {
    return this.shapeless || this.element || this.members ? 'other' : this.leafDecoder().kind;
  }

  needs(declared: DataType): DataType {
    const { type } = this;
    if (type.kind === 'array' && declared.kind === 'array') return arrayOf(this.element!.needs(declared.element));
    if (type.kind === 'struct' && declared.kind === 'struct') {
      const kept = declared.fields.map((field) => ({
        name: field.name,
        type: this.members!.get(foldName(field.name))?.decoder.needs(field.type) ?? field.type,
      }));
      return structOf([...kept, ...type.fields.filter(({ name }) => !findByName(kept, name))]);
    }
    if (declared.kind === 'string') return declared;
    return this.leaf && !this.element && !this.members
      ? this.leaf.needs(declared)
      : (widenType(declared, type) ?? declared);
  }

  see(value: JsonValue): void {
    if (value === null) return;
    if (typeof value === 'string') (this.leaf ??= new LeafDecoder(this.options, 'json', this.marks)).learnQuoted(value);
    else if (value instanceof Literal)
      (this.leaf ??= new LeafDecoder(this.options, 'json', this.marks)).learnBare(value.text);
    else if (this.shapeless || this.depth >= MAX_DEPTH) this.shapeless = true;
    else if (Array.isArray(value)) {
      this.element ??= this.child();
      for (const item of value) this.element.see(item);
    } else this.seeObject(value.members);
  }

  private seeObject(entries: [string, JsonValue][]): void {
    const members = (this.members ??= new Map());
    const keys = new Set(entries.map(([name]) => foldName(name)));
    this.shapeless = keys.size < entries.length || keys.has('') || Math.max(keys.size, members.size) > MAX_MEMBERS;
    if (this.shapeless) return;
    for (const [name, value] of entries) {
      if (!members.has(foldName(name))) members.set(foldName(name), { name, decoder: this.child() });
      members.get(foldName(name))!.decoder.see(value);
    }
  }

  private child(): JsonDecoder {
    return new JsonDecoder(this.options, this.marks, this.depth + 1);
  }

  private leafDecoder(): LeafDecoder {
    return this.leaf ?? new LeafDecoder(this.options, 'json', this.marks);
  }

  text(raw: string): string {
    return this.leafDecoder().text(raw);
  }

  lesson(raw: string): string {
    return raw;
  }

  learn(json: string): void {
    const value = parseJson(withoutMarks(json));
    if (value === undefined) this.shapeless = true;
    else this.see(value);
  }

  shape(raw: string): string {
    return `CASE WHEN starts_with(${raw}, '{') OR starts_with(${raw}, '[') THEN json_structure(${raw})::VARCHAR ELSE ${this.leafDecoder().shape(raw)} END`;
  }

  advice(text: string, type: DataType): Advice | undefined {
    if (!isNested(type)) return this.leafDecoder().advice(text, type);
    return {
      resolution:
        'A key or a value in it has no place in that type. For a new key or a larger number, turn on mergeSchema. For dates, set dateFormat. To keep any value as JSON text, load the column into one of type STRING.',
    };
  }

  convert(raw: string, type: DataType, declared: boolean, keepsCodes?: boolean): Conversion {
    const using =
      (decoder = this.child()): PartConverter =>
      (part, partType) =>
        decoder.convert(part, partType, declared, keepsCodes);
    const nested = new Nested(raw, this.depth, this.marks);
    switch (type.kind) {
      case 'variant':
        return { exact: `CAST(${this.marks.remove(raw)} AS JSON)`, total: true };
      case 'array':
        return { exact: nested.toArray(type.element, using(this.element)) };
      case 'struct':
        return { exact: nested.toStruct(type.fields, (name) => using(this.members?.get(foldName(name))?.decoder)) };
      case 'map':
        return { exact: nested.toMap(type, (key, keyType) => this.child().convert(key, keyType, true), using()) };
      default:
        return this.leafDecoder().convert(raw, type, declared, keepsCodes);
    }
  }
}
