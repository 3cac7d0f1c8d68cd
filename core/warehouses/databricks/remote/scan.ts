import { unless } from '../../../errors/causes.ts';
import { LoadbookError } from '../../../errors/error.ts';
import { changedWhileRead } from '../../../load/files/fingerprint.ts';
import type { Relation, RelationColumn } from '../../../local/relation.ts';
import { widenType } from '../../../sources/convert/widen.ts';
import type { Scan, ScanAccount, ScanRequest, ScanSetup, SourceFile, Wanted } from '../../../sources/source.ts';
import { findByName } from '../../../sql/names.ts';
import { parseType } from '../../../sql/parser/index.ts';
import { identifier, literal, sql, typeSql, type Sql } from '../../../sql/text.ts';
import { isNested, isNumeric, STRING, typeName, type Column, type DataType } from '../../../sql/types.ts';
import type { Session } from '../driver/session.ts';
import type { Stage, Stages } from '../staging/stages.ts';
import { exactly, isAbsent } from './conversion.ts';
import { globOf, listUnder } from './listing.ts';
import { checkOptions, formatOf } from './reader.ts';
import { NO_RECORDS, recordsOf } from './records.ts';
import { survey, type Survey } from './survey.ts';

const MISFIT = 'loadbook-misfit';
const METADATA = parseType(
  'struct<file_path:string,file_name:string,file_size:bigint,file_modification_time:timestamp>',
);

function landingType({ type }: Column, wanted: Wanted): DataType {
  const target = wanted.type.kind === 'string' ? STRING : wanted.type;
  // Whole numbers are inferred as BIGINT however small they are, which is no reason to widen a column.
  const grown = wanted.widen && !(type.kind === 'bigint' && isNumeric(target)) ? widenType(target, type) : undefined;
  return grown ?? target;
}

/** Files that the warehouse reads. Opening finds their types, and the statement that uses them checks each value. */
export class RemoteScan implements Scan {
  readonly detected = {};
  readonly notes = [];
  private readonly setup: ScanSetup;
  private readonly session: Session;
  private readonly stages: Stages;
  private readonly own: Stage[] = [];
  private records = NO_RECORDS;
  private seen!: Survey;

  private constructor(setup: ScanSetup, session: Session, stages: Stages) {
    this.setup = setup;
    this.session = session;
    this.stages = stages;
  }

  static async open(setup: ScanSetup, session: Session, stages: Stages, catalog: string): Promise<Scan> {
    checkOptions(setup.options);
    const scan = new RemoteScan(setup, session, stages);
    try {
      if (setup.files.length > 0) {
        const places = await scan.places(catalog);
        scan.records = await recordsOf(setup, places, setup.takenBy && scan.addStage(catalog), session);
      }
      scan.seen = await survey(scan.records, setup, session, setup.headOnly ?? false);
      return scan;
    } catch (error) {
      await scan.close();
      throw error;
    }
  }

  get columns(): Column[] {
    return this.seen.columns;
  }

  get settled(): boolean {
    return this.seen.whole;
  }

  get emptyFiles(): string[] {
    return this.settled ? this.setup.files.map(({ path }) => path).filter((path) => !this.seen.counts.get(path)) : [];
  }

  async relation({ wanted, traces }: ScanRequest): Promise<Relation> {
    const values: Sql[] = [];
    const field = (value: Sql): string => `f${values.push(value) - 1}`;
    const columns = this.columns.map((column): RelationColumn => {
      const type = wanted.has(column.name) ? landingType(column, wanted.get(column.name)!) : undefined;
      return {
        ...column,
        field: field(this.checked(column.name, column.type)),
        landed: type && { type, field: field(this.checked(column.name, type)) },
      };
    });
    const metadata = sql`CAST(struct(file.path, substring_index(file.path, '/', -1), file.size, file.modified) AS ${typeSql(METADATA)})`;
    columns.push({ name: '_metadata', type: METADATA, field: field(metadata), hidden: true });
    // The readers give no line numbers, so rows of one file are tied.
    const held = {
      ...(traces.includes('file') && { file: field(sql`file.path`) }),
      ...(traces.includes('position') && { position: field(sql`CAST(file.place AS BIGINT)`) }),
    };
    const items = values.map((value, index) => sql`${value} AS ${identifier(`f${index}`)}`);
    return {
      remote: true,
      fromFiles: true,
      sql: sql`(SELECT ${items} FROM ${this.records.from})`.text,
      columns,
      traces: held,
    };
  }

  /** Opening has seen every row, unless only the first are wanted. */
  async settle(): Promise<void> {}

  async recover(error: unknown): Promise<boolean> {
    const raw = error instanceof LoadbookError ? (error.explanation.raw ?? '') : '';
    const [, found] = new RegExp(String.raw`${MISFIT} (\[".*?"\]) ${MISFIT}`).exec(raw) ?? [];
    if (!found) return false;
    if (!this.settled) {
      this.seen = await survey(this.records, this.setup, this.session, false);
      return true;
    }
    const [path, column, value, type] = JSON.parse(found) as [string, string, string, string];
    throw new LoadbookError({
      cause: 'bad-value',
      summary: `The value '${value.slice(0, 60)}' in the column ${column.slice(0, 60)} does not fit ${type.slice(0, 30)}.`,
      reason: `It is in ${path}, and converting it would lose something. The warehouse's reader does not tell the line.`,
      resolution: 'Mend the file, widen the column, or give dateFormat or timestampFormat.',
      subject: column,
      file: { path, column, value },
    });
  }

  /** The files are listed again, since the log will know them by the size and time that they had before they were read. */
  async account(): Promise<ScanAccount> {
    const { files, options } = this.setup;
    if (files[0]?.remote && options.format !== 'delta') {
      const stampOf = ({ path, size, modifiedMs }: SourceFile): string => `${size} ${modifiedMs} ${path}`;
      const now = new Set(
        (await listUnder(this.session, globOf(files), this.setup).catch(unless('path-not-found')))?.map(stampOf),
      );
      const changed = files.find((file) => !now.has(stampOf(file)));
      if (changed) throw changedWhileRead(changed);
    }
    return { rows: this.seen.counts, rejectedCount: 0, async *rejected() {} };
  }

  close(): Promise<void> {
    return this.stages.release(this.own);
  }

  private addStage(catalog: string): Stage {
    const stage = this.stages.add(catalog);
    this.own.push(stage);
    return stage;
  }

  private async places(catalog: string): Promise<readonly SourceFile[]> {
    const { files, options } = this.setup;
    if (files[0]!.remote) return files;
    const upload = this.addStage(catalog);
    const paths = await upload.upload(
      files.map((file) => file.absolutePath),
      formatOf(files, options),
      this.setup,
    );
    const listed = new Map(
      (await listUnder(this.session, upload.folder!, this.setup)).map((file) => [file.path, file]),
    );
    const lost = files.find((file, index) => listed.get(paths[index]!)?.size !== file.size);
    if (lost) throw changedWhileRead(lost);
    return paths.map((path) => listed.get(path)!);
  }

  private checked(name: string, type: DataType): Sql {
    const raw = findByName(this.records.columns, name);
    if (!raw) return sql`CAST(NULL AS ${typeSql(type)})`;
    const value = exactly(raw.value, raw.type, type, this.setup.options);
    if (value === raw.value) return value;
    const shown = isNested(raw.type) ? sql`to_json(${raw.value})` : sql`CAST(${raw.value} AS STRING)`;
    const facts = sql`to_json(array(file.path, ${literal(name)}, left(${shown}, 200), ${literal(typeName(type))}))`;
    const misfit = sql`raise_error(concat_ws(' ', ${literal(MISFIT)}, ${facts}, ${literal(MISFIT)}))`;
    return sql`CASE WHEN NOT (${isAbsent(raw.value, raw.type)}) THEN coalesce(${value}, ${misfit}) END`;
  }
}
