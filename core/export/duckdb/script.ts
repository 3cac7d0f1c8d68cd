import { LoadbookError } from '../../errors/error.ts';
import { COMMIT_TIME, TRACE_COLUMNS, type Relation } from '../../local/relation.ts';
import { duckName, duckText, duckType } from '../../local/spelling.ts';
import { remoteSpelling } from '../../sources/paths.ts';
import { findByName, foldName } from '../../sql/names.ts';
import { Sql } from '../../sql/text.ts';
import { duckSchema, duckTable } from '../../warehouses/duckdb/names.ts';
import { tableLabel } from '../../warehouses/names.ts';
import type { TableName } from '../../warehouses/warehouse.ts';
import { commented, headerText } from '../comments.ts';
import { creating, planNotes, PROGRESS, readingNotes, scriptBody, step } from '../layout.ts';
import type { FileSet } from '../reading/file-set.ts';
import { isLogged, loadsOf, ROWS, setsOf } from '../plan/steps.ts';
import type { Action, CreateStep, LoadStep, Names, NotebookPlan } from '../plan/steps.ts';
import { Functions, FUNCTIONS_REMARK } from '../reading/converted.ts';
import { duckEncoding, fileRelation, listing, listOf, macroOf, PREPARED_FOLDER, reading, UNGLOB } from './files.ts';
import { inLines } from './lines.ts';
import { enoughFiles, KEEP_OUT, newFiles, PROGRESS_TABLE, replacing } from './progress.ts';
import { alterations, columnSql, enforcing, sequences } from './tables.ts';
import { rowColumns, Translator, variable } from './translate.ts';

const USAGE = `Run it from the notebook's folder, with DuckDB 2.0 or later:
  duckdb -bail DATABASE -f SCRIPT
Lines that start with | have the Databricks SQL that the statements below them stand for.
A parameter is a variable. To change one, add -cmd "SET VARIABLE name = 'value'".`;

const ended = (statements: readonly string[]): string[] => statements.map((statement) => `${statement};`);
const keyOf = (name: TableName): string => duckText(foldName(tableLabel(name)));
const schemaFor = (name: TableName): string => `CREATE SCHEMA IF NOT EXISTS ${duckName(duckSchema(name))}`;

class DuckDbWriter {
  readonly functions = new Functions();
  readonly keepsProgress: boolean;
  private readonly live: readonly string[];
  private readonly plan: NotebookPlan;

  constructor(plan: NotebookPlan, live: readonly string[]) {
    this.plan = plan;
    this.live = live;
    this.keepsProgress = loadsOf(plan).some(isLogged);
  }

  readonly write = (action: Action): string[] =>
    action.kind === 'native' ? [action.text, ';'] : ended(this.statements(action));

  private statements(action: Exclude<Action, { kind: 'native' }>): string[] {
    switch (action.kind) {
      case 'load':
        return this.load(action);
      case 'create': {
        const create = this.create(
          action,
          `(\n  ${action.table.columns.map((column) => columnSql(action.table, column)).join(',\n  ')}\n)`,
        );
        return action.creation === 'if-missing' ? create : ['BEGIN', ...create, 'COMMIT'];
      }
      case 'reshape':
        return [];
      case 'alter': {
        const [before, after] = [keyOf(action.table.name), keyOf(action.after.name)];
        const moving =
          this.keepsProgress && before !== after
            ? [`UPDATE ${PROGRESS} SET target = ${after} WHERE target = ${before}`]
            : [];
        return ['BEGIN', ...alterations(action), ...moving, 'COMMIT'];
      }
      case 'drop': {
        const { object, ifExists, name } = action;
        return [`DROP ${object.toUpperCase()} ${ifExists ? 'IF EXISTS ' : ''}${duckTable(name)}`, ...this.forget(name)];
      }
      case 'view': {
        const query = this.translator(action).query(action.text, {}, action.columns);
        return [schemaFor(action.name), `${creating('VIEW', action.creation)} ${duckTable(action.name)} AS\n${query}`];
      }
      default: {
        const files = action.files.flatMap((set) => [this.listing(set), ...reading(set, this.functions)]);
        const translator = this.translator(action);
        if (action.kind === 'query') return [...files, translator.query(action.text)];
        return [...files, 'BEGIN', ...translator.change(action.text), ...enforcing(action.tables[0]!), 'COMMIT'];
      }
    }
  }

  private translator(names: Names, more: [string, Relation][] = []): Translator {
    const relations = new Map([...names.files.map((set) => [set.name, fileRelation(set)] as const), ...more]);
    return new Translator(names, relations, this.live);
  }

  private forget(name: TableName): string[] {
    return this.keepsProgress ? [`DELETE FROM ${PROGRESS} WHERE target = ${keyOf(name)}`] : [];
  }

  private create({ table, creation }: CreateStep, contents: string): string[] {
    const { name } = table;
    const create = `${creating('TABLE', creation)} ${duckTable(name)} ${contents}`;
    return [schemaFor(name), ...sequences(table), create, ...(creation === 'if-missing' ? [] : this.forget(name))];
  }

  private listing(set: FileSet): string {
    const { base, written, local } = set.selection;
    const parts = base.map((part) => {
      if ('text' in part) return duckText(part.text);
      const value = duckText(this.plan.parameters.values.get(part.parameter)!);
      return this.live.includes(part.parameter) ? variable(part.parameter) : value;
    });
    const path = base.every((part) => 'text' in part) ? duckText(written) : `rtrim(${parts.join(' || ')}, '/')`;
    const isPlain = local.endsWith(written.replace(/^(\.\.?(\/|$))+/, '')) && !/^\w\w+:/.test(written);
    if (isPlain) return listing(set, path);
    // A mount, or another spelling that only Loadbook knows, is read from where it is today.
    for (const part of base) if ('parameter' in part) this.plan.parameters.fix(part.parameter);
    return listing(set, duckText(local), duckText(remoteSpelling(written)));
  }

  private load(load: LoadStep): string[] {
    const { files, windows, write, target } = load;
    const key = `${keyOf(target)}, ${duckText(load.job)}`;
    const mine = `FROM ${PROGRESS} WHERE (target, job) = (${key})`;
    const streams = files.filter(({ logged }) => logged);
    const time = variable('loadbook_time');
    const columns = rowColumns(load).map(({ name, type }, index) => ({
      name,
      type,
      field: name,
      hidden: index >= load.columns.length,
    }));
    const traces = Object.fromEntries(load.traces.map((trace) => [trace, TRACE_COLUMNS[trace].name]));
    const translator = this.translator(load, [[ROWS, { sql: ROWS, columns, traces }]]);
    const rows = translator.query(
      load.query,
      load,
      columns.map(({ name }) => name),
    );
    const anyNew = streams.map((set) => `EXISTS (FROM ${listOf(set)})`).join(' OR ');
    const ifNew = anyNew && `\nWHERE ${anyNew}`;
    const checks = load.checks.map(({ query, fault }) =>
      inLines(`SELECT error(${duckText(fault)}) FROM (${translator.query(query)})${ifNew}`),
    );
    const stamp = duckName(COMMIT_TIME);
    return [
      'BEGIN',
      ...(isLogged(load) ? [KEEP_OUT] : []),
      'SET VARIABLE loadbook_time = now()::TIMESTAMP',
      ...(write instanceof Sql && write.text.includes('loadbook:load_id')
        ? ['SET VARIABLE loadbook_load_id = uuid()::VARCHAR']
        : []),
      ...(windows
        ? [`SET VARIABLE loadbook_start = (SELECT coalesce(max(loaded_at), TIMESTAMP '0001-01-01') ${mine})`]
        : []),
      ...(windows ?? []).map(
        (name) => `UPDATE ${duckTable(name)} SET ${stamp} = ${time} - INTERVAL 1 MICROSECOND WHERE ${stamp} IS NULL`,
      ),
      ...files.flatMap((set) => [
        ...step('list', [this.listing(set), ...newFiles(set, mine), ...enoughFiles(set)]),
        ...reading(set, this.functions),
      ]),
      ...step('shape', [`CREATE OR REPLACE TEMP TABLE ${ROWS} AS\n${rows}${ifNew}`]),
      ...step('check', checks),
      ...step('write', [
        ...streams.flatMap((set) => replacing(set, target, mine)),
        ...(write instanceof Sql ? translator.change(write) : this.create(write, tableRows(write, load))),
        ...enforcing(load.tables[0]!),
      ]),
      ...step('record', [
        ...streams.map((set) => `INSERT INTO ${PROGRESS} SELECT ${key}, path, size, ${time} FROM ${listOf(set)}`),
        ...(windows ? [`INSERT INTO ${PROGRESS} VALUES (${key}, NULL, NULL, ${time})`] : []),
      ]),
      'COMMIT',
    ];
  }
}

function tableRows({ table }: CreateStep, { columns }: LoadStep): string {
  const items = table.columns.map(
    ({ name, type }) =>
      `CAST(${findByName(columns, name) ? duckName(name) : 'NULL'} AS ${duckType(type)}) AS ${duckName(name)}`,
  );
  return `AS SELECT ${items.join(', ')} FROM ${ROWS}`;
}

function bodyOf(plan: NotebookPlan, live: readonly string[], notes: string[]): { writer: DuckDbWriter; body: string } {
  const writer = new DuckDbWriter(plan, live);
  return { writer, body: scriptBody(plan, { mark: '--', quotes: true, notes, write: writer.write }) };
}

/** Some functions are translated by the value of an argument, such as a date pattern. */
function fixConstants(plan: NotebookPlan): void {
  const refusals = (live: string[]): number => {
    const notes: string[] = [];
    try {
      bodyOf(plan, live, notes);
      return notes.length;
    } catch (error) {
      if (error instanceof LoadbookError) return Infinity;
      throw error;
    }
  };
  for (const name of plan.parameters.live) if (refusals([name]) > refusals([])) plan.parameters.fix(name);
}

export function duckDbScript(plan: NotebookPlan, name: string, notes: string[], location = '.'): string {
  fixConstants(plan);
  const { parameters } = plan;
  const { writer, body } = bodyOf(plan, parameters.live, notes);
  notes.push(...readingNotes(plan), ...planNotes(plan));
  if (setsOf(plan).some(({ options, prepared }) => !prepared && duckEncoding(options.encoding) === 'latin-1'))
    notes.push('DuckDB reads files from Windows as Latin-1, so one with a euro sign or curly quotes stops the load.');
  if (plan.files.length > 0)
    notes.push(`The prepared rows are looked for in the folder that ${PREPARED_FOLDER} names.`);
  const defaults = parameters.live.map((one) => [one, parameters.defaultOf(one)] as const);
  const variables = [...defaults, ...(plan.files.length > 0 ? [[PREPARED_FOLDER, location] as const] : [])].map(
    ([one, value]) => {
      const fallback = value === undefined ? `error(${duckText(`Set the variable ${one}.`)})` : duckText(value);
      return `SET VARIABLE ${duckName(one)} = coalesce(${variable(one)}, ${fallback})`;
    },
  );
  const blocks = [
    commented(headerText(name, USAGE, [...new Set(notes)])),
    ended(variables).join('\n'),
    ended(["SET TimeZone = 'UTC'", ...(writer.keepsProgress ? PROGRESS_TABLE : [])]).join('\n'),
    setsOf(plan).length > 0 &&
      [commented(FUNCTIONS_REMARK), ...ended([...writer.functions.definitions.map(macroOf), UNGLOB])].join('\n'),
    body,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
