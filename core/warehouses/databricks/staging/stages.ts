import { randomBytes } from 'node:crypto';
import { LoadbookError } from '../../../errors/error.ts';
import { LOG_SCHEMA } from '../../../load/log/tables.ts';
import type { Control } from '../../../local/engine.ts';
import { identifier, literal, sql, type Sql } from '../../../sql/text.ts';
import { hasCause, unless } from '../../../errors/causes.ts';
import { inSchema } from '../definitions.ts';
import type { Session, StatementOptions } from '../driver/session.ts';
import { listUnder } from '../remote/listing.ts';
import { uploadAll } from './volume.ts';

const FORMAT = 1;

/** Delta takes some characters in a name only with column mapping. */
export const ANY_NAMES = sql`USING DELTA TBLPROPERTIES ('delta.columnMapping.mode' = 'name')`;

/** Where a group of stages lies. Their names all start with `prefix`. */
interface Group {
  format: number;
  catalog: string;
  volume?: string;
  prefix: string;
}

const folderOf = ({ volume, prefix }: Group): string => `${volume}/loadbook/${prefix}`;

/** A table or view in the log's schema, files in the volume, or both. Nothing else reads it, and it goes when its statement is done. */
export class Stage {
  readonly name: Sql;
  /** In the volume, if there is one. */
  readonly folder: string | undefined;
  private readonly session: Session;
  private readonly catalog: string;
  private object: Sql | undefined;
  private files: string[] = [];

  constructor(session: Session, group: Group, number: number) {
    this.session = session;
    this.catalog = group.catalog;
    this.name = identifier(group.catalog, LOG_SCHEMA, `${group.prefix}_${number}`);
    this.folder = group.volume && `${folderOf(group)}/${number}`;
  }

  async create(kind: 'TABLE' | 'VIEW', definition: Sql, options: StatementOptions): Promise<void> {
    this.object = kind === 'TABLE' ? sql`TABLE` : sql`VIEW`;
    const create = (): Promise<void> => this.write(sql`CREATE ${this.object!} ${this.name} ${definition}`, options);
    await inSchema(this.session, { catalog: this.catalog, schema: LOG_SCHEMA }, create);
  }

  /** A stage is thrown away when its load fails, so here a lost reply is a plain failure. */
  async write(statement: Sql, options: StatementOptions): Promise<void> {
    try {
      await this.session.rows(statement, options);
    } catch (error) {
      if (hasCause(error, 'warehouse-unavailable', 'cancelled')) await this.session.close();
      throw error;
    }
  }

  /** Gives the files' paths in the volume. */
  async upload(files: readonly string[], extension: string, control: Control): Promise<string[]> {
    if (!this.folder) {
      throw new LoadbookError({
        cause: 'unsupported',
        summary: 'These local files must be uploaded, and the connection has no volume.',
        reason: 'Only the warehouse reads their format.',
        resolution: 'Add the connection again with --volume.',
      });
    }
    this.files = files.map((_, index) => `${this.folder}/part-${index}.${extension}`);
    await uploadAll(
      this.session,
      files.map((file, index) => ({ file, destination: this.files[index]! })),
      control,
    );
    return this.files;
  }

  /** The view goes first: without it, no statement can start on what is left of the files. */
  async remove(): Promise<void> {
    if (this.object)
      await this.session.rows(sql`DROP ${this.object} IF EXISTS ${this.name}`).catch(unless('schema-not-found'));
    this.object = undefined;
    for (const file of this.files) await this.session.remove(file);
    this.files = [];
  }
}

/** The stages of one connection. */
export class Stages {
  private readonly session: Session;
  private readonly volume: string | undefined;
  private readonly made = new Set<Stage>();
  private group: Group | undefined;
  private count = 0;

  constructor(session: Session, volume: string | undefined) {
    this.session = session;
    this.volume = volume;
  }

  startGroup(catalog: string): string {
    const day = new Date().toISOString().slice(0, 10).replaceAll('-', '');
    this.group = {
      format: FORMAT,
      catalog,
      volume: this.volume,
      prefix: `stage_${day}_${randomBytes(8).toString('hex')}`,
    };
    return JSON.stringify(this.group);
  }

  /** Outside a load, stages lie in the catalog of the statement that needs them. */
  add(catalog: string): Stage {
    if (!this.group) this.startGroup(catalog);
    const stage = new Stage(this.session, this.group!, ++this.count);
    this.made.add(stage);
    return stage;
  }

  /** Never fails: the outcome of the statement matters more, and closing the connection tries again. */
  async release(stages: Iterable<Stage> = this.made): Promise<void> {
    for (const stage of stages) {
      await stage
        .remove()
        .catch(() => stage.remove())
        .then(
          () => this.made.delete(stage),
          () => undefined,
        );
    }
  }

  /** Removes a group that any process made. */
  async discard(text: string): Promise<void> {
    const group = JSON.parse(text) as Group;
    const { catalog, prefix } = group;
    // The text comes from a shared table, and names what is about to be dropped.
    if (group.format !== FORMAT || !/^stage_\d{8}_[0-9a-f]{16}$/.test(prefix))
      throw new Error(`Unknown stages: ${text}`);
    const within = { namespace: { catalog, schema: LOG_SCHEMA } };
    const pattern = literal(`${prefix}_*`);
    for (const { viewName } of await this.session.rows(sql`SHOW VIEWS LIKE ${pattern}`, within))
      await this.session.rows(sql`DROP VIEW IF EXISTS ${identifier(viewName as string)}`, within);
    for (const { tableName } of await this.session.rows(sql`SHOW TABLES LIKE ${pattern}`, within))
      await this.session.rows(sql`DROP TABLE IF EXISTS ${identifier(tableName as string)}`, within);
    if (!group.volume) return;
    // Another user's volume may be closed to this one. Files without their view are only litter.
    const files = await listUnder(this.session, folderOf(group), {}).catch(
      unless('path-not-found', 'permission-denied'),
    );
    for (const { path } of files ?? []) await this.session.remove(path).catch(unless('permission-denied'));
  }
}
