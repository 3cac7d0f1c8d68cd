import { SOURCE_FILE } from '../../load/plan/target.ts';
import { COMMIT_TIME } from '../../local/relation.ts';
import { findByName, foldName, quoteName, quoteText } from '../../sql/names.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import { identifier, Sql } from '../../sql/text.ts';
import { typeName } from '../../sql/types.ts';
import { findAll } from '../../sql/walk.ts';
import { tableLabel } from '../../warehouses/names.ts';
import type { TableName } from '../../warehouses/warehouse.ts';
import { creating, EMPTY_CORRECTION, planNotes, PROGRESS, readingNotes, step } from '../layout.ts';
import { tooFewFiles, type FileSet } from '../reading/file-set.ts';
import { isLogged, loadsOf, ROWS, setsOf } from '../plan/steps.ts';
import type { Action, CreateStep, LoadStep, Names, NotebookPlan } from '../plan/steps.ts';
import { Functions, FUNCTIONS_REMARK } from '../reading/converted.ts';
import { refusal } from '../refusal.ts';
import { tableNamer, type Naming } from '../table-names.ts';
import { choose, declarations, FILE, fromStored, functionOf, isListed, namesOf, setRoot, typedView } from './files.ts';
import { alterations, columnSql, tableClauses } from './tables.ts';
import { extrasOf, parameterVariable, SparkText, type Extras } from './text.ts';

/** What Databricks and plain Spark do differently. Each function gives code of the script. */
export interface SparkHost extends Naming {
  hasGeneratedColumns: boolean;
  run: (statement: string) => string;
  show: (query: string) => string;
  /** Makes the view `listing` of all files under the variable `root`. */
  list: (set: FileSet) => string;
  /** Makes the view `text` of the rows in the files of the variable `chosen`. */
  read: (set: FileSet) => string;
  /** Makes the view `stored` of the prepared rows, or of the Delta table at `root`. */
  open: (set: FileSet) => string;
  /** Code that need not run unless this holds. */
  onlyIf: (condition: string, code: string[]) => string[];
}

const UNFINISHED = `An earlier run stopped while it wrote this table. If DESCRIBE HISTORY shows that write, set the state of its rows in ${PROGRESS} to done. If not, delete them.`;

const keyOf = (name: TableName): string => quoteText(foldName(tableLabel(name)));

export class SparkWriter {
  private readonly plan: NotebookPlan;
  private readonly host: SparkHost;
  private readonly parts: (name: TableName) => string[];
  private readonly keepsProgress: boolean;
  private readonly functions = new Functions();

  constructor(plan: NotebookPlan, host: SparkHost, notes: string[]) {
    this.parts = tableNamer(plan, host, notes);
    this.plan = plan;
    this.host = host;
    this.keepsProgress = loadsOf(plan).some(isLogged);
  }

  get notes(): string[] {
    const loads = loadsOf(this.plan);
    const notes = [...readingNotes(this.plan), ...planNotes(this.plan)];
    if (this.keepsProgress)
      notes.push(
        'Rows and progress commit apart. After a failure between the two, the next run stops and says what to check. Do not run the script twice at once.',
      );
    if (loads.some(({ files, traces }) => files.length > 0 && traces.includes('position')))
      notes.push('The order of rows in files is not kept, so rows that differ and share a key stop the merge.');
    return notes;
  }

  /** The script's own variables and functions, and its table of progress. Ask for it once the actions are written. */
  get setup(): string[] {
    const functions = this.functions.definitions.map(functionOf);
    const progress = [
      'CREATE SCHEMA IF NOT EXISTS loadbook_export',
      `CREATE TABLE IF NOT EXISTS ${PROGRESS} (target STRING, job STRING, path STRING, size BIGINT, loaded_at TIMESTAMP, state STRING) USING DELTA`,
    ];
    return [
      "SET TIME ZONE 'UTC'",
      'DECLARE OR REPLACE VARIABLE loadbook_time TIMESTAMP',
      'DECLARE OR REPLACE VARIABLE loadbook_start TIMESTAMP',
      'DECLARE OR REPLACE VARIABLE loadbook_load_id STRING',
      ...new Set(setsOf(this.plan).flatMap(declarations)),
      ...(this.keepsProgress ? progress : []),
      ...functions.map((one, index) => (index === 0 ? `-- ${FUNCTIONS_REMARK}\n${one}` : one)),
    ].map(this.host.run);
  }

  readonly write = (action: Action): string[] => {
    const { run, show } = this.host;
    switch (action.kind) {
      case 'native':
        throw refusal('a %duckdb cell', 'Only DuckDB runs it.');
      case 'load':
        return this.load(action);
      case 'create':
        return this.create(
          action,
          `(\n  ${action.table.columns.map(columnSql).join(',\n  ')}\n) ${tableClauses(action)}`,
        ).map(run);
      case 'reshape':
        return [];
      case 'alter': {
        const [before, after] = [action.table.name, action.after.name];
        const moves = this.keepsProgress && keyOf(before) !== keyOf(after);
        return [
          ...alterations(action, this.spell(after).text).map(
            (words) => `ALTER TABLE ${this.spell(before).text} ${words}`,
          ),
          ...(moves ? [`UPDATE ${PROGRESS} SET target = ${keyOf(after)} WHERE target = ${keyOf(before)}`] : []),
        ].map(run);
      }
      case 'drop': {
        const drop = `DROP ${action.object.toUpperCase()} ${action.ifExists ? 'IF EXISTS ' : ''}${this.spell(action.name).text}`;
        return [drop, ...this.forget(action.name)].map(run);
      }
      case 'view': {
        const head = `${creating('VIEW', action.creation)} ${this.spell(action.name).text} (${action.columns.map(quoteName).join(', ')})`;
        return [...this.schemaFor(action.name), `${head} AS\n${this.text(action).statement(action.text)}`].map(run);
      }
      default:
        return [
          ...action.files.flatMap((set) => [...this.list(set, ''), ...this.read(set, extrasOf(action.text))]),
          (action.kind === 'query' ? show : run)(this.text(action).statement(action.text)),
        ];
    }
  };

  private readonly spell = (name: TableName): Sql => identifier(...this.parts(name));

  private text(names: Names): SparkText {
    const { live } = this.plan.parameters;
    const parameter = (name: string): string | undefined => (live.includes(name) ? parameterVariable(name) : undefined);
    return new SparkText(names, { run: (name) => name, parameter }, this.spell);
  }

  private schemaFor(name: TableName): string[] {
    const parts = this.parts(name).slice(0, -1);
    return parts.length > 0 ? [`CREATE SCHEMA IF NOT EXISTS ${identifier(...parts).text}`] : [];
  }

  private forget(name: TableName): string[] {
    return this.keepsProgress ? [`DELETE FROM ${PROGRESS} WHERE target = ${keyOf(name)}`] : [];
  }

  private create({ table: { name, columns }, creation }: CreateStep, contents: string): string[] {
    if (!this.host.hasGeneratedColumns && columns.some(({ generated }) => generated))
      throw refusal('a generated column', "Open-source Spark's SQL cannot create one.");
    const create = `${creating('TABLE', creation)} ${this.spell(name).text} ${contents}`;
    return [...this.schemaFor(name), create, ...(creation === 'if-missing' ? [] : this.forget(name))];
  }

  private list(set: FileSet, mine: string): string[] {
    const { run, list } = this.host;
    const { parameters } = this.plan;
    if (!isListed(set)) return [run(setRoot(set, parameters))];
    const enough = set.delivery.minFiles
      ? [
          run(
            `SELECT raise_error(${quoteText(tooFewFiles(set))}) WHERE size(${namesOf(set).chosen}) < ${set.delivery.minFiles}`,
          ),
        ]
      : [];
    return [
      ...step('list', [setRoot(set, parameters)]).map(run),
      list(set),
      run(choose(set, parameters, mine)),
      ...enough,
    ];
  }

  private read(set: FileSet, extras: Extras): string[] {
    const { run, read, open } = this.host;
    const text = set.prepared || !isListed(set) ? [open(set), run(fromStored(set))] : [read(set)];
    return [...text, ...step('convert', [typedView(set, extras, this.functions)]).map(run)];
  }

  /** For corrected files: the check that each has rows, and the removal of those that it gave before. */
  private replacing({ files, target }: LoadStep, mine: string): [checks: string[], removals: string[]] {
    const sets = files.filter(({ logged, changed }) => logged && changed === 'replace').map(namesOf);
    return [
      sets.map(
        ({ chosen, text }) =>
          `SELECT raise_error(${quoteText(EMPTY_CORRECTION)} || value.path) FROM explode(${chosen})\nWHERE value.path IN (SELECT path ${mine}) AND key NOT IN (SELECT ${FILE}.file_path FROM ${text})`,
      ),
      sets.map(
        ({ chosen }) =>
          `DELETE FROM ${this.spell(target).text} WHERE array_contains(map_values(${chosen}).path, ${SOURCE_FILE})`,
      ),
    ];
  }

  private written(load: LoadStep, text: SparkText): string[] {
    const { write, columns } = load;
    if (write instanceof Sql) {
      const statement = parseStatement(write.text);
      if (statement.kind === 'insert' && statement.replaceWhere && findAll(statement.replaceWhere, 'query').length > 0)
        throw refusal('a subquery in REPLACE WHERE', 'Delta takes only constants there.');
      return [text.statement(write)];
    }
    const items = write.table.columns.map(
      ({ name, type }) =>
        `CAST(${findByName(columns, name) ? quoteName(name) : 'NULL'} AS ${typeName(type)}) AS ${quoteName(name)}`,
    );
    return this.create(write, `${tableClauses(write)}\nAS SELECT ${items.join(', ')} FROM ${ROWS}`);
  }

  private load(load: LoadStep): string[] {
    const { files, windows, target, job } = load;
    const { run, onlyIf } = this.host;
    const text = this.text(load);
    const extras = extrasOf(load.query, load.traces);
    const isMine = `target = ${keyOf(target)} AND job = ${quoteText(job)}`;
    const mine = `FROM ${PROGRESS} WHERE ${isMine}`;
    const streams = files.filter(({ logged }) => logged).map((set) => namesOf(set).chosen);
    const anyNew = streams.map((chosen) => `size(${chosen}) > 0`).join(' OR ');
    const entries = [
      ...streams.map((chosen) => `SELECT value.path, value.size FROM explode(${chosen})`),
      ...(windows ? ['SELECT NULL, NULL'] : []),
    ];
    const stamp = quoteName(COMMIT_TIME);
    const logged = (...statements: string[]): string[] => (isLogged(load) ? statements : []);
    const before = [
      ...logged(`SELECT raise_error(${quoteText(UNFINISHED)})\n${mine} AND state = 'started'`),
      'SET VAR loadbook_time = current_timestamp(), loadbook_load_id = uuid()',
      ...(windows
        ? [`SET VAR loadbook_start = (SELECT coalesce(max(loaded_at), TIMESTAMP '1970-01-01') ${mine})`]
        : []),
      ...(windows ?? []).map(
        (name) =>
          `UPDATE ${this.spell(name).text} SET ${stamp} = loadbook_time - INTERVAL 1 MICROSECOND WHERE ${stamp} IS NULL`,
      ),
    ];
    const ifNew = anyNew && `\nWHERE ${anyNew}`;
    const [correctionChecks, removals] = this.replacing(load, mine);
    const checks = load.checks.map(
      ({ query, fault }) => `SELECT raise_error(${quoteText(fault)})\nFROM (${text.statement(query, extras)})${ifNew}`,
    );
    const writing = [
      ...step('shape', [`CREATE OR REPLACE TEMP VIEW ${ROWS} AS\n${text.rows(load)}${ifNew}`]),
      ...step('check', [
        ...correctionChecks,
        ...checks,
        ...logged(
          `-- A bad value stops the load here, before anything is recorded.\nSELECT count(*) AS row_count, sum(length(to_json(struct(*)))) AS characters FROM ${ROWS}`,
        ),
      ]),
      ...step('write', [
        ...logged(
          `INSERT INTO ${PROGRESS} SELECT ${keyOf(target)}, ${quoteText(job)}, *, loadbook_time, 'started'\nFROM (${entries.join(' UNION ALL ')})`,
        ),
        ...removals,
        ...this.written(load, text),
      ]),
      ...step('record', logged(`UPDATE ${PROGRESS} SET state = 'done' WHERE ${isMine} AND state = 'started'`)),
    ];
    const work = [...files.flatMap((set) => this.read(set, extras)), ...writing.map(run)];
    return [
      ...before.map(run),
      ...files.flatMap((set) => this.list(set, mine)),
      ...(anyNew ? onlyIf(anyNew, work) : work),
    ];
  }
}
