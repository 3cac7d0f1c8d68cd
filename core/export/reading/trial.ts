/** Reads today's files in DuckDB as a script would, to learn whether that gives the values of Loadbook's own reader. */
import { createReadStream, createWriteStream } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import iconv from 'iconv-lite';
import { throwIfCancelled } from '../../errors/cancelled.ts';
import { LoadbookError } from '../../errors/error.ts';
import type { Work } from '../../load/work.ts';
import { NativeError } from '../../local/engine.ts';
import type { Relation } from '../../local/relation.ts';
import { duckName, duckText, duckType } from '../../local/spelling.ts';
import { FILE, listing, listOf, macroOf, readText, typedView, UNGLOB, withFiles, WORDS } from '../duckdb/files.ts';
import { exactCall, Functions, isConverted, textOf } from './converted.ts';
import type { Conversion, FileSet } from './file-set.ts';
import { spellingsOf } from './spellings.ts';

const OURS = 'loadbook_ours';
const SAMPLED_SHAPES = 10;

export class Trial {
  private readonly work: Work;
  private readonly ours: Relation;
  private readonly functions = new Functions();

  constructor(work: Work, ours: Relation) {
    this.work = work;
    this.ours = ours;
  }

  /** Lists the files, and keeps Loadbook's rows at hand under the script's names, with `loadbook_path` and `loadbook_row`. */
  async start(set: FileSet): Promise<string> {
    const items = set.columns.flatMap(({ hidden, field, landed, type }, index) => {
      const column = this.ours.columns[index]!;
      if (hidden) return `${duckName(column.field)}.file_path AS loadbook_path`;
      const own = `CAST(${duckName(column.field)} AS ${duckType(type)}) AS ${duckName(field)}`;
      return landed ? [own, `${duckName(column.landed!.field)} AS ${duckName(landed.field)}`] : own;
    });
    await this.run(
      UNGLOB,
      listing(set, duckText(set.selection.local)),
      `CREATE OR REPLACE TEMP TABLE ${OURS} AS SELECT ${items.join(', ')}, row_number() OVER () AS loadbook_row FROM ${this.ours.sql}`,
    );
    return OURS;
  }

  /** For an engine that knows more encodings than DuckDB, the trial reads copies in UTF-8. */
  async readCopies(set: FileSet, folder: string): Promise<void> {
    async function* decoded(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
      const decoder = iconv.getDecoder(set.options.encoding!);
      for await (const chunk of chunks) yield decoder.write(chunk);
      yield decoder.end() ?? '';
    }
    await this.run(listing(set, duckText(set.selection.local)));
    for (const [index, row] of (await this.all(`SELECT ${FILE} FROM ${listOf(set)}`)).entries()) {
      const [file, copy] = [String(row[FILE]), path.join(folder, String(index))];
      await pipeline(createReadStream(file), decoded, createWriteStream(copy));
      await this.run(`UPDATE ${listOf(set)} SET ${FILE} = ${duckText(copy)} WHERE ${FILE} = ${duckText(file)}`);
    }
  }

  /** The set, with the spellings under which a script reads Loadbook's values. Undefined if there are none. */
  async matching(set: FileSet): Promise<FileSet | undefined> {
    if (!(await this.passes(() => this.run(...readText(set))))) return undefined;
    if (await this.passes(() => this.isSame(set))) return set;
    const conversions: Conversion[] = [];
    for (const one of set.conversions) conversions.push(isConverted(one) ? await this.respelt(set, one) : one);
    const respelt = { ...set, conversions };
    return (await this.passes(() => this.isSame(respelt))) ? respelt : undefined;
  }

  async run(...statements: string[]): Promise<boolean> {
    for (const statement of statements) await this.work.connection.local.run(statement, { signal: this.work.signal });
    return true;
  }

  private async all(query: string): Promise<Record<string, unknown>[]> {
    await this.run(...this.functions.definitions.map(macroOf));
    return this.work.connection.local.all(query, { signal: this.work.signal });
  }

  private async passes(test: () => Promise<boolean>): Promise<boolean> {
    try {
      return await test();
    } catch (error) {
      throwIfCancelled(this.work.signal);
      if (error instanceof NativeError || error instanceof LoadbookError) return false;
      throw error;
    }
  }

  private async isSame(set: FileSet): Promise<boolean> {
    const fields = [...set.conversions.map(({ field }) => field), ...(set.rescued ? [set.rescued] : [])];
    const digest = (from: string): string =>
      `(SELECT [count(*), sum(hash(${fields.map(duckName).join(', ')}))] FROM ${from})`;
    const script = `(${typedView(set, this.functions)})`;
    const [row] = await this.all(`SELECT ${digest(script)} IS NOT DISTINCT FROM ${digest(OURS)} AS same`);
    return row!.same === true;
  }

  private async respelt(set: FileSet, conversion: Conversion): Promise<Conversion> {
    if (conversion.from.type.kind !== 'string') return conversion;
    const text = textOf(set, conversion.from.name, WORDS, this.functions);
    const samples = await this.all(
      `SELECT min(${text}) AS text FROM ${withFiles(set)} WHERE ${text} IS NOT NULL
       GROUP BY regexp_replace(${text}, '[0-9]+', '9', 'g') ORDER BY count(*) DESC LIMIT ${SAMPLED_SHAPES}`,
    );
    const field = duckName(conversion.field);
    for (const spelling of spellingsOf(
      conversion,
      samples.map((row) => String(row.text)),
    )) {
      const tried = { ...conversion, spelling };
      const givesAll = async (): Promise<boolean> => {
        const given = `SELECT ${exactCall(tried, text, this.functions)} FROM ${withFiles(set)}`;
        const missing = `SELECT ${field} FROM ${OURS} WHERE ${field} IS NOT NULL EXCEPT ALL ${given} LIMIT 1`;
        return (await this.all(missing)).length === 0;
      };
      if (await this.passes(givesAll)) return tried;
    }
    return conversion;
  }
}
