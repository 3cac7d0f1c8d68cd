import { randomUUID } from 'node:crypto';
import { BEGINNING, Clock } from '../../load/clock.ts';
import { COMMIT_TIME } from '../../local/relation.ts';
import type { Delete, Insert, Merge, ObjectName, Query, Update } from '../../sql/ast/index.ts';
import { foldName, sameName } from '../../sql/names.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import { identifier, literal, sql, Sql } from '../../sql/text.ts';
import type { Column } from '../../sql/types.ts';
import { sameTable, tableLabel, tableNameOf, tableSql } from '../../warehouses/names.ts';
import type { TableInfo, TableName } from '../../warehouses/warehouse.ts';
import { commented, headerText } from '../comments.ts';
import { rowColumns } from '../duckdb/translate.ts';
import { planNotes, scriptBody } from '../layout.ts';
import {
  loadsOf,
  ROWS,
  type Action,
  type CreateStep,
  type LoadStep,
  type Names,
  type NotebookPlan,
} from '../plan/steps.ts';
import type { Spelling } from '../plan/variables.ts';
import { refusal } from '../refusal.ts';
import { SparkText } from '../spark/text.ts';
import { tableNamer } from '../table-names.ts';
import type { Exported } from '../targets.ts';
import { Changes, failOn, type Holder } from './changes.ts';
import { spelled, type Dialect, type Table } from './dialect.ts';
import { Queries, type Rows } from './queries.ts';

const ONE_LOAD =
  'This is one load of the files as they are today, whose rows are prepared as Parquet. No log and no content hashes are kept, so a second run loads the same rows again. Timestamps are in UTC.';

/** Writes a plan for a warehouse that reads none of the user's files. */
class StagedWriter {
  readonly files: Exported['files'] = [];
  private readonly dialect: Dialect;
  private readonly name: string;
  private readonly notes: string[];
  private readonly clock = new Clock(BEGINNING);
  private readonly start = this.clock.tick();
  private readonly parts: (name: TableName) => string[];

  constructor(plan: NotebookPlan, dialect: Dialect, name: string, notes: string[]) {
    this.dialect = dialect;
    this.notes = notes;
    this.name = name.replaceAll(/\W/g, '_');
    this.parts = tableNamer(plan, dialect, notes);
  }

  readonly write = (action: Action): string[] => this.statements(action).map((statement) => `${statement};`);

  private statements(action: Action): string[] {
    switch (action.kind) {
      case 'create':
        return this.create(action);
      case 'load':
        return this.load(action);
      case 'query': {
        const queries = this.queries(action);
        return [
          queries.query(parseStatement(this.text(action).statement(action.text)) as Query, undefined, [], true).sql,
        ];
      }
      case 'change':
        return this.change(this.text(action).statement(action.text), action, this.queries(action));
      case 'reshape':
        return [];
      case 'drop':
        if (action.object === 'table') return [this.dialect.drop(this.parts(action.name), action.ifExists)];
        break;
      default:
    }
    throw refusal(
      action.kind === 'native' ? 'a %duckdb cell' : action.kind === 'alter' ? 'this ALTER TABLE' : 'a stored view',
      'It is not translated for this warehouse.',
    );
  }

  private table(name: TableName, columns: Table['columns']): Table {
    const folded = columns.map((column) => ({ ...column, name: this.dialect.fold(column.name) }));
    const twice = folded.find((one, index) => folded.findIndex((other) => sameName(one.name, other.name)) < index);
    if (twice)
      throw refusal(
        `two columns that are both ${twice.name} there`,
        'Their names differ only in signs.',
        'Rename one.',
      );
    return { parts: this.parts(name), columns: folded };
  }

  private rows({ name, columns }: Pick<TableInfo, 'name'> & { columns: Column[] }): Rows {
    return { sql: spelled(this.parts(name), this.dialect.quote), columns };
  }

  private create({ table: { name, columns, checks }, creation }: CreateStep): string[] {
    const filled = columns.find((column) => column.default ?? column.generated);
    if (filled)
      throw refusal(
        filled.generated ? 'a generated column' : 'a column default',
        'It is not translated for this warehouse.',
      );
    if (checks.length > 0)
      this.notes.push(`The CHECK constraints of ${tableLabel(name)} are not kept. Today's rows meet them.`);
    const table = this.table(name, columns);
    const schema = table.parts.slice(0, -1);
    return [
      ...(schema.length > 0 ? [this.dialect.createSchema(schema)] : []),
      ...this.dialect.createTable(table, creation),
    ];
  }

  /** Commit times are those of the export, and a job's window holds the rows that this script stamps. */
  private text(names: Names, time = this.start): SparkText {
    const constants = {
      loadbook_start: sql`TIMESTAMP ${literal(this.start)}`,
      loadbook_time: sql`TIMESTAMP ${literal(time)}`,
      loadbook_load_id: literal(randomUUID()),
    };
    const spelling: Spelling = { run: (name) => constants[name].text, parameter: () => undefined };
    return new SparkText(names, spelling, tableSql);
  }

  private find({ tables, namespace }: Names, { parts }: ObjectName): TableInfo {
    return tables.find(({ name }) => sameTable(name, tableNameOf(parts, namespace)))!;
  }

  private queries(names: Names, rows?: Rows): Queries {
    return new Queries(this.dialect, (name) =>
      rows && name.parts.join() === ROWS ? rows : this.rows(this.find(names, name)),
    );
  }

  private change(text: string, names: Names, queries: Queries): string[] {
    const statement = parseStatement(text) as Insert | Merge | Update | Delete;
    const target = this.find(names, statement.target);
    let count = 0;
    const holder: Holder = (columns) => {
      const table = this.table({ ...target.name, table: `loadbook_new_${++count}` }, columns);
      const { quote, createStage, drop } = this.dialect;
      return { sql: spelled(table.parts, quote), create: createStage(table), drop: drop(table.parts, false) };
    };
    const { before, together, after } = new Changes(queries, this.rows(target), target.name.table).write(
      statement,
      holder,
    );
    return [...before, ...this.dialect.transaction(together), ...after];
  }

  private load(load: LoadStep): string[] {
    const { dialect } = this;
    const { target, write, prepared, windows = [] } = load;
    const stamp = sql`TIMESTAMP ${literal(this.clock.tick())}`;
    const text = this.text(load, this.clock.tick());
    const stageName = { ...target, table: ROWS };
    const stage = this.table(stageName, rowColumns(load));
    const rows = this.rows({ name: stageName, columns: rowColumns(load) });
    const queries = this.queries(load, rows);
    const column = identifier(COMMIT_TIME);
    const stamping = windows.flatMap((name) =>
      this.change(sql`UPDATE ${tableSql(name)} SET ${column} = ${stamp} WHERE ${column} IS NULL`.text, load, queries),
    );
    let staging: string[];
    if (prepared) {
      const file = `${this.name}_${this.files.length + 1}_${foldName(target.table).replaceAll(/\W/g, '_')}.parquet`;
      this.files.push({ name: file, bytes: prepared });
      staging = dialect.stageFile(stage, file);
    } else {
      const query = queries.query(parseStatement(text.rows(load)) as Query);
      staging = [...dialect.createStage(stage), `INSERT INTO ${rows.sql}\n${query.sql}`];
    }
    const checks = load.checks.map(({ query, fault }) =>
      failOn(queries.query(parseStatement(text.statement(query)) as Query).sql, fault, dialect),
    );
    const done = dialect.drop(stage.parts, false);
    if (write instanceof Sql)
      return [...stamping, ...staging, ...checks, ...this.change(text.statement(write), load, queries), done];
    if (write.creation === 'if-missing')
      throw refusal('CREATE TABLE IF NOT EXISTS with a query', 'Its rows would be added to a table that exists.');
    const names = load.columns.map(({ name }) => identifier(name));
    const insert = sql`INSERT INTO ${tableSql(target)} (${names}) SELECT ${names} FROM ${identifier(ROWS)}`;
    const create = this.create(write);
    const schemas = stage.parts.length > 1 ? 1 : 0;
    return [
      ...create.slice(0, schemas),
      ...staging,
      ...create.slice(schemas),
      ...this.change(insert.text, load, queries),
      done,
    ];
  }
}

export function stagedScript(
  plan: NotebookPlan,
  dialect: Dialect,
  name: string,
  notes: string[],
): Pick<Exported, 'script' | 'files'> {
  for (const parameter of plan.parameters.live) plan.parameters.fix(parameter);
  const writer = new StagedWriter(plan, dialect, name, notes);
  const body = scriptBody(plan, { mark: '--', quotes: false, notes, write: writer.write });
  notes.push(ONE_LOAD, ...dialect.notes, ...planNotes(plan));
  if (loadsOf(plan).some(({ windows }) => windows))
    notes.push(
      'A job takes the rows that this script writes and those without a commit time, and stamps them with the time of this export.',
    );
  const header = commented(headerText(name, dialect.usage, [...new Set(notes)]));
  const script = [header, ...dialect.start.map((statement) => `${statement};`), body].join('\n\n');
  return { script: `${script}\n`, files: writer.files };
}
