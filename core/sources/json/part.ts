import { isUtf8 } from 'node:buffer';
import { NativeError, type NativeValue } from '../../local/engine.ts';
import { readChunks } from '../bytes.ts';
import { duckPaths } from '../duck-paths.ts';
import { MISS, ROW, type Field, type Part, type ReaderSetup } from '../reader.ts';
import type { SourceFile } from '../source.ts';
import { objectSize, readSpools, writeSpool, type Spool } from '../spool.ts';
import { recordsOf, type JsonFile } from './head.ts';
import { MAX_KEYS, type Keys } from './keys.ts';
import { withoutMarks } from './numbers.ts';
import { countFilledLines } from './records.ts';

const SPOOL_COLUMNS = { [ROW.file]: 'INTEGER', [ROW.line]: 'BIGINT', [ROW.raw]: 'VARCHAR', utf8: 'BOOLEAN' };

/**
 * Files of one layout. DuckDB splits them into records when it can. JavaScript does when line numbers are
 * needed, when only part of a file is wanted, or when DuckDB has failed on it.
 */
export class JsonPart implements Part {
  readonly files: readonly SourceFile[];
  readonly sparse = true;
  faulty = false;
  private readonly sources: readonly JsonFile[];
  private readonly keys: Keys;
  private readonly setup: ReaderSetup;
  private direct: boolean;
  private spool: Promise<Spool> | undefined;

  constructor(sources: readonly [JsonFile, ...JsonFile[]], keys: Keys, setup: ReaderSetup) {
    this.files = sources.map(({ file }) => file);
    this.sources = sources;
    this.keys = keys;
    this.setup = setup;
    this.direct = sources[0].direct;
  }

  get fields(): Field[] {
    return this.keys.fields();
  }

  private *spoolLines(): Generator<string> {
    for (const [index, source] of this.sources.entries()) {
      for (const { line, bytes } of recordsOf(source)) {
        const buffer = Buffer.from(bytes, 'latin1');
        yield JSON.stringify({
          [ROW.file]: index,
          [ROW.line]: line,
          [ROW.raw]: buffer.toString(),
          utf8: isUtf8(buffer),
        });
      }
    }
  }

  /** The records, with `json` NULL for one that is not JSON. */
  private async records(located: boolean): Promise<string> {
    if (this.direct && !located) {
      const longest = this.sources.reduce((most, source) => Math.max(most, source.longest), 0);
      return `(SELECT file_index::INTEGER AS ${ROW.file}, ${this.keys.marks.put('json')} AS json
        FROM read_json_objects(${duckPaths(this.sources.map(({ path }) => path))}, format = '${this.sources[0]!.layout}',
          maximum_object_size = ${objectSize(longest * 2)}, compression = 'uncompressed', hive_partitioning = false))`;
    }
    const spool = await (this.spool ??= writeSpool(this.setup, [this.spoolLines()]));
    return `(SELECT * EXCLUDE (text), CASE WHEN utf8 AND json_valid(text) THEN text END AS json
      FROM (SELECT *, ${this.keys.marks.put(`ltrim(${ROW.raw}, ' ' || chr(9))`)} AS text FROM ${readSpools([spool], SPOOL_COLUMNS)}))`;
  }

  private async extracted(located: boolean): Promise<string> {
    return `(SELECT *, ${this.keys.extract('json')} AS found FROM ${await this.records(located)})`;
  }

  async rows(located: boolean): Promise<string> {
    const list = [ROW.file, ...this.keys.select('found')].join(', ');
    const sound = this.keys.allTaken('json', 'found');
    if (!located) {
      const demand = (condition: string): string => `CASE WHEN ${condition} THEN true ELSE error('${MISS}') END`;
      const rows = `(SELECT ${list}, json FROM ${await this.extracted(false)} WHERE ${demand(sound)})`;
      return `(SELECT * EXCLUDE (json) FROM ${rows} WHERE ${demand(this.keys.keptNumbers('json'))})`;
    }
    const fault = `CASE WHEN ${sound} THEN NULL
      WHEN NOT utf8 THEN 'it is not valid UTF-8'
      WHEN json IS NULL THEN 'it is not valid JSON'
      WHEN NOT starts_with(json, '{') THEN 'it is not a JSON object'
      ELSE 'it has the same key twice, if letter case is ignored' END`;
    return `(SELECT ${list}, ${ROW.line}, ${ROW.raw}, ${fault} AS ${ROW.fault} FROM ${await this.extracted(true)})`;
  }

  /** Runs a query over all records, splitting them in JavaScript if DuckDB cannot. */
  private async ask(query: () => Promise<string>): Promise<Record<string, NativeValue>[]> {
    const { engine, signal } = this.setup;
    try {
      return await engine.all(await query(), { signal });
    } catch (error) {
      if (!this.direct || !(error instanceof NativeError)) throw error;
      this.direct = false;
      return engine.all(await query(), { signal });
    }
  }

  async findKeys(): Promise<void> {
    const rows = await this.ask(
      async () => `SELECT name FROM (SELECT ${ROW.file}, unnest(names) AS name, generate_subscripts(names, 1) AS place
        FROM (SELECT DISTINCT ${ROW.file}, json_keys(json) AS names FROM ${await this.records(false)}))
        GROUP BY name ORDER BY min(${ROW.file}), min(place), name LIMIT ${MAX_KEYS + 1}`,
    );
    for (const { name } of rows) this.keys.add(withoutMarks(name as string));
  }

  /** Once every key is known, a record whose keys are not all taken is malformed. */
  async findFaults(): Promise<void> {
    const rows = await this.ask(
      async () =>
        `SELECT 1 FROM ${await this.extracted(false)} WHERE ${this.keys.allTaken('json', 'found')} IS NOT TRUE LIMIT 1`,
    );
    this.faulty = rows.length > 0;
  }

  async count(): Promise<[string, number][]> {
    if (this.direct && this.sources[0]!.layout === 'newline_delimited') {
      const counts: [string, number][] = [];
      for (const { file, path, count } of this.sources)
        counts.push([file.path, count ?? (await countFilledLines(readChunks(path, 2 ** 18), this.setup.signal))]);
      return counts;
    }
    const rows = await this.ask(
      async () => `SELECT ${ROW.file} AS file, count(*) AS records FROM ${await this.records(false)} GROUP BY ALL`,
    );
    return rows.map(({ file, records }) => [this.files[Number(file)]!.path, Number(records)]);
  }
}
