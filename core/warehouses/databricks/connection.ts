import { randomUUID } from 'node:crypto';
import type { LocalEngine } from '../../local/engine.ts';
import type { Relation } from '../../local/relation.ts';
import type { Result, Value } from '../../results/result.ts';
import type { Definition, Query } from '../../sql/ast/index.ts';
import { parseStatement, tryParse } from '../../sql/parser/index.ts';
import { identifier, literal, sql, type Sql } from '../../sql/text.ts';
import type { Column } from '../../sql/types.ts';
import { tableNameOf, tableSql } from '../names.ts';
import type * as contract from '../warehouse.ts';
import type { Changes, Context, LandedSource, LandOptions, TableName } from '../warehouse.ts';
import { Binder, type Binding, type Bound } from './binding/binder.ts';
import { fieldsOf, movedTo } from './binding/relations.ts';
import { Definitions } from './definitions.ts';
import { readHistory } from './history.ts';
import { landingList, offeredColumns } from './landing.ts';
import { translateLocally } from './local-files.ts';
import { listRemote } from './remote/listing.ts';
import { RemoteScan } from './remote/scan.ts';
import { fieldAt, noRows, stageLocalRows, stageQuery, type Staged, type Tools } from './staging/rows.ts';
import { Stages, type Stage } from './staging/stages.ts';
import { insertBatches } from './staging/values.ts';
import {
  changesOf,
  isRowChange,
  type RowChange,
  optionsFor,
  passThrough,
  retryingInLog,
  withoutColumnList,
} from './statements.ts';
import { PROPERTIES, Tables } from './tables.ts';

export interface ConnectionSetup extends Tools {
  volume: string | undefined;
  defaultCatalog: string;
  deltaIds: Map<string, string>;
  onClosed: () => void;
}

/** Stands in for a local relation where only its columns matter. */
const withoutRows = async (relation: Relation): Promise<Relation> =>
  movedTo(noRows(fieldsOf(relation).map(({ type }) => type)), relation);

const lacks = (what: string): Promise<never> => Promise.reject(new Error(`Databricks has no ${what}.`));

export class DatabricksConnection implements contract.Connection {
  readonly local: LocalEngine;
  readonly versions: contract.Versions;
  readonly remote: contract.RemoteFiles;
  private readonly setup: ConnectionSetup;
  private readonly tables: Tables;
  private readonly binder: Binder;
  private readonly stages: Stages;
  private landings = 0;
  private closed: Promise<void> | undefined;

  constructor(setup: ConnectionSetup) {
    const { session } = setup;
    this.setup = setup;
    this.local = setup.local.engine;
    this.tables = new Tables(session, setup.deltaIds);
    this.binder = new Binder(this.tables);
    this.stages = new Stages(session, setup.volume);
    this.versions = {
      history: (name, after) => readHistory(session, name, after),
      fence: (name) => this.tables.setProperties(name, { [PROPERTIES.fence]: randomUUID() }),
      restore: async (name, version) => {
        this.tables.forget();
        await session.write(sql`RESTORE TABLE ${tableSql(name)} TO VERSION AS OF ${literal(version)}`);
      },
      stageIn: (catalog) => this.stages.startGroup(catalog),
      discardStages: (stages) => this.stages.discard(stages),
    };
    this.remote = {
      list: (listing, options, control) => listRemote(session, listing, options, control),
      openScan: (scan) => RemoteScan.open(scan, session, this.stages, setup.defaultCatalog),
    };
  }

  describeTable(name: TableName): Promise<contract.TableInfo | undefined> {
    return this.tables.describe(name);
  }

  identify(name: TableName): Promise<string> {
    return this.tables.identify(name);
  }

  async describeQuery(text: Sql, context: Context): Promise<contract.QueryColumn[]> {
    const query = text.locating(parseStatement) as Query;
    const translated = text.locating(() => translateLocally(query, context));
    if (translated)
      return translated.columns.map(({ name, type, origins, nested }) => ({ name, type, origins, nested }));
    const bound = await this.binder.bind(text, query, { context, place: withoutRows });
    return offeredColumns(await this.columnsOf(bound, context), bound.offer).map(({ name, type, origins = [] }) => ({
      name,
      type,
      origins,
    }));
  }

  async query(text: Sql, context: Context): Promise<Result> {
    const { session, local } = this.setup;
    const statement = tryParse(() => parseStatement(text.text));
    if (!statement) return passThrough(session, text, context).finally(() => this.tables.forget());
    const translated = statement.kind === 'query' && text.locating(() => translateLocally(statement, context));
    if (translated) return local.stream(translated, context, (error) => text.located(error));
    return this.staging(context, async (place) => {
      const bound = await this.binder.bind(text, statement, {
        context,
        place: statement.kind === 'query' ? place : withoutRows,
      });
      return session.run(bound.text, optionsFor(statement, context));
    });
  }

  execute(text: Sql, context: Context): Promise<Changes> {
    return this.staging(context, async (place) => {
      const bound = (await this.binder.bind(text, text.locating(parseStatement), { context, place })).text;
      const statement = bound.locating(parseStatement);
      return retryingInLog(context.namespace.schema, async () => {
        if (isRowChange(statement)) return this.changeRows(bound, statement, context);
        await new Definitions(this.setup.session, this.tables).run(bound, statement as Definition, context);
        return changesOf(statement.kind);
      });
    });
  }

  /** The source always becomes a stage, whether or not it is read twice: taking the stage away is what stops a write gone astray. */
  async land(text: Sql, context: Context, options: LandOptions): Promise<LandedSource> {
    const stage = this.stages.add(context.namespace.catalog);
    try {
      const { from, rows, columns } = await this.fill(stage, text, context, options);
      const shown = columns.length - options.traces.length;
      const name = `__loadbook_source_${++this.landings}`;
      const fields = columns.map((column, index) => ({ ...column, field: fieldAt(index), hidden: index >= shown }));
      this.binder.landed.set(name, { remote: true, sql: from.text, columns: fields });
      return {
        name: identifier(name),
        columns: columns.slice(0, shown),
        rows,
        release: () => this.stages.release([stage]),
      };
    } catch (error) {
      await this.stages.release([stage]);
      throw text.located(error);
    }
  }

  async insertRows(name: TableName, columns: readonly Column[], rows: readonly Value[][]): Promise<void> {
    for await (const { statement } of insertBatches(tableSql(name), columns, [rows], Infinity))
      await retryingInLog(name.schema, () => this.setup.session.write(statement));
  }

  native = (): Promise<never> => lacks('native cells');
  begin = (): Promise<never> => lacks('transactions');
  commit = this.begin;
  rollback = this.begin;

  close(): Promise<void> {
    const { session, local, onClosed } = this.setup;
    return (this.closed ??= (async () => {
      await this.stages.release();
      await Promise.all([session.tidy(), local.close()]);
      onClosed();
    })());
  }

  private async changeRows(text: Sql, statement: RowChange, context: Context): Promise<Changes> {
    try {
      const sent = statement.kind === 'insert' ? withoutColumnList(text, statement) : text;
      const [row] = await this.setup.session.write(sent, optionsFor(statement, context));
      return changesOf(statement.kind, row);
    } catch (error) {
      this.tables.learn(tableNameOf(statement.target.parts, context.namespace), error);
      throw error;
    }
  }

  private async fill(
    stage: Stage,
    text: Sql,
    context: Context,
    options: LandOptions,
  ): Promise<Staged & { columns: Column[] }> {
    const query = parseStatement(text.text) as Query;
    const translated = translateLocally(query, context, options);
    if (translated) {
      const traces = Object.fromEntries(options.traces.map((trace) => [trace, translated.traces![trace]]));
      const columns = fieldsOf({
        ...translated,
        columns: translated.columns.map(({ name, type, field }) => ({ name, type, field })),
        traces,
      });
      const staged = await stageLocalRows(stage, { sql: translated.sql, columns }, this.setup, context);
      return { ...staged, columns: columns.map(({ name, type }) => ({ name, type })) };
    }
    return this.staging(context, async (place) => {
      const bound = await this.binder.bind(text, query, { context, place, carry: options.traces });
      const described = await this.columnsOf(bound, context);
      const { columns, values } = landingList(described, bound.offer, options);
      const rest = sql`FROM (${bound.text}\n) AS landing(${described.map((_, index) => identifier(fieldAt(index)))})`;
      return {
        ...(await stageQuery(
          stage,
          values,
          columns.map(({ type }) => type),
          rest,
          this.setup.session,
          context,
        )),
        columns,
      };
    });
  }

  private async columnsOf({ text }: Bound, context: Context): Promise<Column[]> {
    return (await this.setup.session.run(sql`SELECT * FROM (${text}\n) LIMIT 0`, context)).columns;
  }

  /** Runs work that may place local files in the warehouse, and takes them away after it. A result outlives its stages. */
  private async staging<T>(context: Context, work: (place: Binding['place']) => Promise<T>): Promise<T> {
    const made: Stage[] = [];
    try {
      return await work(async (relation) => {
        const stage = this.stages.add(context.namespace.catalog);
        made.push(stage);
        const { from } = await stageLocalRows(
          stage,
          { sql: relation.sql, columns: fieldsOf(relation) },
          this.setup,
          context,
        );
        return movedTo(from, relation);
      });
    } finally {
      await this.stages.release(made);
    }
  }
}
