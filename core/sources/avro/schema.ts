import { duckName } from '../../local/spelling.ts';
import { STRING, arrayOf, mapOf, structOf } from '../../sql/types.ts';
import { unreadableFile } from '../file-errors.ts';
import type { SourceFile } from '../source.ts';
import type { Cursor } from './cursor.ts';
import { scalarReader, valueReader, type ScalarSchema, type ValueReader } from './scalars.ts';

interface Definition extends Omit<ScalarSchema, 'type'> {
  type: Schema;
  name?: string;
  namespace?: string;
  fields?: { name: string; type: Schema }[];
  symbols?: string[];
  items?: Schema;
  values?: Schema;
}

type Schema = string | Schema[] | Definition;

export interface FieldReader extends ValueReader {
  name: string;
}

interface SchemaReader extends ValueReader {
  fields?: FieldReader[];
}

function chosen<T>(choices: T[], cursor: Cursor): T {
  const choice = choices[cursor.int()];
  if (choice === undefined) throw new Error('a value that its schema does not allow');
  return choice;
}

export function recordReader(fields: FieldReader[]): SchemaReader {
  if (fields.length === 0) return valueReader(STRING, () => '"{}"');
  const keys = fields.map((field, index) => `${index ? ',' : '{'}${JSON.stringify(field.name)}:`);
  return {
    fields,
    type: structOf(fields.map(({ name, type }) => ({ name, type }))),
    native: `STRUCT(${fields.map((field) => `${duckName(field.name)} ${field.native}`).join(', ')})`,
    read(cursor) {
      let text = '';
      for (let index = 0; index < fields.length; index++) text += keys[index]! + fields[index]!.read(cursor);
      return `${text}}`;
    },
  };
}

/** As in Spark: one type, or two widths of one number, make a plain column; any others, a struct with a member for each. */
function unionReader(branches: ValueReader[]): ValueReader {
  const members = branches
    .filter((branch) => branch.type.kind !== 'void')
    .map((branch, index) => ({ ...branch, name: `member${index}`, branch }));
  const kinds = members
    .map((member) => member.type.kind)
    .sort()
    .join();
  const wider = { 'bigint,int': 'bigint', 'double,float': 'double' }[kinds];
  if (members.length <= 1 || wider) {
    const { type, native } = members.find((member) => !wider || member.type.kind === wider) ?? branches[0]!;
    return { type, native, read: (cursor) => chosen(branches, cursor).read(cursor) };
  }
  const names = new Map(members.map((member) => [member.branch, member.name]));
  const { type, native } = recordReader(members);
  return {
    type,
    native,
    read(cursor) {
      const branch = chosen(branches, cursor);
      return names.has(branch) ? `{"${names.get(branch)}":${branch.read(cursor)}}` : 'null';
    },
  };
}

/** Readers for the columns of a file's records. A schema that is not a record gives the one column `value`. */
export function columnReaders(schema: unknown, file: SourceFile): FieldReader[] {
  /** Null while the type is being defined. */
  const named = new Map<string, SchemaReader | null>();
  const fullName = (name: string, space: string): string => (name.includes('.') || !space ? name : `${space}.${name}`);

  function reference(name: string, space: string): SchemaReader {
    const reader = named.has(fullName(name, space)) ? named.get(fullName(name, space)) : named.get(name);
    if (reader === undefined) throw new Error(`the unknown type ${name} in its schema`);
    if (reader) return reader;
    throw unreadableFile(
      file,
      `has a type, ${name}, that contains itself`,
      'No column type can nest without end.',
      'Write the file without the recursion, or as JSON.',
    );
  }

  function define(definition: Definition, space: string): SchemaReader {
    const { type, fields, symbols, items, values } = definition;
    if (typeof type !== 'string') return compile(type, space);
    if (fields) return recordReader(fields.map((field) => ({ ...compile(field.type, space), name: field.name })));
    if (symbols) return valueReader(STRING, (cursor) => JSON.stringify(chosen(symbols, cursor)));
    if (type !== 'array' && type !== 'map') return scalarReader({ ...definition, type }) ?? reference(type, space);
    const item = compile((items ?? values)!, space);
    if (type === 'array') {
      return {
        type: arrayOf(item.type),
        native: `${item.native}[]`,
        read: (cursor) => `[${cursor.items(() => item.read(cursor)).join()}]`,
      };
    }
    return {
      type: mapOf(STRING, item.type),
      native: `MAP(VARCHAR, ${item.native})`,
      read: (cursor) => `{${cursor.items(() => `${cursor.jsonString()}:${item.read(cursor)}`).join()}}`,
    };
  }

  function compile(part: Schema, space: string): SchemaReader {
    if (Array.isArray(part)) return unionReader(part.map((branch) => compile(branch, space)));
    if (typeof part === 'string') return define({ type: part }, space);
    if (!part.name) return define(part, space);
    const name = fullName(part.name, part.namespace ?? space);
    named.set(name, null);
    named.set(name, define(part, name.replace(/\.?[^.]*$/, '')));
    return named.get(name)!;
  }

  const root = compile(schema as Schema, '');
  return root.fields ?? [{ ...root, name: 'value' }];
}
