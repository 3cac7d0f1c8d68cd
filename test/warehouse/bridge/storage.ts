/** What only Databricks has: `dbfs:` and volume paths, PUT, REMOVE, COPY INTO and `read_files`. A local folder stands for the storage. */
import { createWriteStream } from 'node:fs';
import { mkdir, rm, rmdir } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { types, type SparkAnswer } from './spark-session.ts';

const TEXT = String.raw`'(?:[^'\\]|\\.)*'`;
const READ_FILES = new RegExp(String.raw`read_files\(\s*(${TEXT})((?:\s*,\s*\w+\s*=>\s*(?:${TEXT}|\w+))*)\s*\)`, 'gi');
const OPTION = new RegExp(String.raw`(\w+)\s*=>\s*(${TEXT}|\w+)`, 'g');
const COPY_INTO = new RegExp(
  String.raw`^COPY INTO (\S+) FROM \(SELECT (.*) FROM (${TEXT})\) FILEFORMAT = (\w+)\s+FILES = \((.*)\) FORMAT_OPTIONS \((.*)\)\s+COPY_OPTIONS \('mergeSchema' = 'true'\)$`,
);
const STAGING = new RegExp(`^(?:PUT (${TEXT}) INTO|REMOVE) (${TEXT})`);

const unquote = (text: string) => text.replaceAll(/^'|'$/g, '').replaceAll(/\\(.)/g, '$1');

/** COPY INTO an empty table, in the one form that Loadbook sends. Spark reads the files, and the table takes their columns. */
function asReplacement(statement: string): string {
  const [, table, items, folder, format, files, options] = COPY_INTO.exec(statement) ?? [];
  if (!table) return statement;
  const names = files!.match(new RegExp(TEXT, 'g'))!.map((name) => unquote(name).replaceAll(',', '\\\\,'));
  const named = options!.replaceAll(/'(\w+)' = /g, '$1 => ');
  return `CREATE OR REPLACE TABLE ${table} TBLPROPERTIES ('delta.columnMapping.mode' = 'name')
    AS SELECT ${items} FROM read_files('${unquote(folder!)}{${names.join(',')}}', format => '${format!.toLowerCase()}', ${named})`;
}

export class Storage {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  /** Where a warehouse path is on this machine. */
  local(path: string): string {
    return join(this.root, path.replace(/^dbfs:/, ''));
  }

  /** `read_files` becomes Spark's own reader of that format, with the same options. A call inside a literal is left alone. */
  toSpark(statement: string): string {
    return asReplacement(statement)
      .replaceAll(new RegExp(`${TEXT}|${READ_FILES.source}`, 'gi'), (whole, path?: string, rest?: string) => {
        if (!path) return whole;
        const { format, ...options } = Object.fromEntries(
          Array.from(rest!.matchAll(OPTION), ([, name, value]) => [name, value!]),
        );
        const listed = Object.entries({ recursiveFileLookup: 'true', ...options }).map(
          ([name, value]) => `${name} = ${value}`,
        );
        return `${unquote(format)}.\`dbfs:${unquote(path).replace(/^dbfs:/, '')}\` WITH (${listed.join(', ')})`;
      })
      .replaceAll('dbfs:/', `file:${this.root}/`);
  }

  fromSpark(text: string): string {
    return text.replaceAll(`file://${this.root}/`, 'dbfs:/').replaceAll(`file:${this.root}/`, 'dbfs:/');
  }

  /** The one row that tells the driver which request to make, if the statement is PUT or REMOVE. */
  stagingAnswer(statement: string, origin: string): SparkAnswer | undefined {
    const [, localFile, path] = STAGING.exec(statement) ?? [];
    if (!path) return undefined;
    const row = {
      operation: localFile ? 'PUT' : 'REMOVE',
      presignedUrl: `${origin}${encodeURI(unquote(path))}?sig=presigned-secret`,
      ...(localFile && { localFile: unquote(localFile) }),
    };
    const typeDesc = { types: [{ primitiveEntry: { type: types.TTypeId.STRING_TYPE } }] };
    return {
      schema: Object.keys(row).map((columnName, position) => new types.TColumnDesc({ columnName, typeDesc, position })),
      columns: Object.values(row).map(
        (value) => new types.TColumn({ stringVal: { values: [value], nulls: Buffer.alloc(1) } }),
      ),
    };
  }

  /** A request to a presigned address. As in an object store, a folder goes with its last file. */
  async serve(request: IncomingMessage): Promise<void> {
    const file = this.local(decodeURI(request.url!.split('?')[0]!));
    if (request.method === 'DELETE') {
      await rm(file, { force: true });
      await rmdir(dirname(file)).catch(() => {});
    } else {
      await mkdir(dirname(file), { recursive: true });
      await pipeline(request, createWriteStream(file));
    }
  }
}
