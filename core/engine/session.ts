import path from 'node:path';
import { LoadbookError } from '../errors/error.ts';
import { withWork, type Site, type WorkOptions } from '../load/work.ts';
import type { Cell } from '../notebook/format.ts';
import type { Value } from '../results/result.ts';
import { readRows } from '../results/values.ts';
import { openDuckDb } from '../warehouses/duckdb/warehouse.ts';
import type { Warehouse } from '../warehouses/warehouse.ts';
import { LoadLog } from './load-log.ts';
import type { Outcome, RunOptions, Success } from './outcome.ts';
import { Scheduler } from './scheduler.ts';
import { Scope } from './scope.ts';
import { runSteps } from './script.ts';
import { sourceStates, type SourceStates } from './source-states.ts';
import { stepsOf, type Step } from './steps.ts';

export interface SessionOptions {
  /** Where relative paths start. By default the working folder. */
  folder?: string;
  /** The embedded warehouse's file. By default `warehouse.duckdb` in the folder. */
  db?: string;
  /** Another warehouse, in place of the embedded one. The session closes it. */
  warehouse?: Warehouse;
  /** Remote prefixes, and the local folders that stand in for them. */
  mounts?: Readonly<Record<string, string>>;
}

export interface Finished extends Pick<Success, 'columns' | 'notes' | 'load'> {
  rows: Value[][];
}

export type RunnableCell = Pick<Cell, 'id' | 'kind' | 'text'>;

/** A folder and a warehouse to run statements on. Opening one touches neither, and several runs may be under way at once. */
export class Session {
  readonly folder: string;
  readonly warehouse: Warehouse;
  readonly log: LoadLog;
  readonly jobs: Scheduler;
  readonly site: Site;
  private scope: Scope;
  private parsed = new Map<string, RunnableCell & { steps: Step[] }>();

  constructor({ folder = '.', db = 'warehouse.duckdb', warehouse, mounts = {} }: SessionOptions) {
    this.folder = path.resolve(folder);
    const file = path.resolve(this.folder, db);
    this.warehouse = warehouse ?? openDuckDb(file);
    this.site = {
      warehouse: this.warehouse,
      places: { folder: this.folder, mounts },
      home: warehouse ? undefined : path.dirname(file),
    };
    this.scope = new Scope(this.warehouse.defaultNamespace);
    this.log = new LoadLog(this.site, () => this.scope.namespace);
    this.jobs = new Scheduler(this.site);
  }

  /** The names of the temporary views that `run` can see. */
  get views(): string[] {
    return [...this.scope.views.values()].map(({ name }) => name);
  }

  /** Runs statements, stopping at the first failure. Their temporary views and USE last for later calls. */
  run(text: string, options: RunOptions = {}): AsyncGenerator<Outcome> {
    const steps = stepsOf({ id: options.source ?? 'sql', kind: 'sql', text });
    this.scope = this.scope.copy(options.parameters ?? {});
    return runSteps(steps, steps, this.scope, this.site, options);
  }

  /** Runs statements to their end and gives the last one's rows, all in memory. A failure is thrown. */
  async execute(text: string, options: RunOptions = {}): Promise<Finished> {
    let last: Finished = { columns: [], rows: [], notes: [] };
    for await (const outcome of this.run(text, options)) {
      if (!outcome.ok) throw new LoadbookError(outcome.error);
      const { columns, notes, load } = outcome;
      last = { columns, rows: await readRows(outcome), notes, load };
    }
    return last;
  }

  /** Runs a notebook's cells, or `only` those with these ids. They see the views of the cells above them, and no others. */
  runCells(
    cells: readonly RunnableCell[],
    options: RunOptions & { only?: readonly string[] } = {},
  ): AsyncGenerator<Outcome> {
    const steps = this.stepsOfCells(cells);
    const chosen = steps.filter(({ position }) => options.only?.includes(position.source) ?? true);
    this.scope = new Scope(this.warehouse.defaultNamespace, options.parameters);
    return runSteps(steps, chosen, this.scope, this.site, options);
  }

  /** The files that one cell of a notebook reads, and how each stands in the log. */
  sourceStates(
    cells: readonly RunnableCell[],
    id: string,
    options: WorkOptions & Pick<RunOptions, 'parameters'> = {},
  ): Promise<SourceStates[]> {
    const scope = new Scope(this.warehouse.defaultNamespace, options.parameters);
    return withWork(this.site, options, (work) => sourceStates(this.stepsOfCells(cells), id, scope, work));
  }

  close(): Promise<void> {
    return this.warehouse.close();
  }

  /** Parses only the cells that have changed since the last call. */
  private stepsOfCells(cells: readonly RunnableCell[]): Step[] {
    const parsed = cells.map(({ id, kind, text }) => {
      const known = this.parsed.get(id);
      return known?.kind === kind && known.text === text
        ? known
        : { id, kind, text, steps: stepsOf({ id, kind, text }) };
    });
    this.parsed = new Map(parsed.map((cell) => [cell.id, cell]));
    return parsed.flatMap(({ steps }) => steps);
  }
}

export const openSession = (options: SessionOptions = {}): Session => new Session(options);
