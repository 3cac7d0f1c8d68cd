import { LoadbookError } from '../errors/error.ts';
import { listed } from '../errors/words.ts';
import { sameTable, tableLabel } from '../warehouses/names.ts';
import { cellHeading, commented } from './comments.ts';
import { leftOut } from './plan/rehearse.ts';
import {
  actionsOf,
  isLogged,
  loadsOf,
  type Action,
  type Creation,
  type NotebookPlan,
  type PlannedCell,
} from './plan/steps.ts';
import { placed } from './refusal.ts';

/** How a target writes a plan. */
export interface Writer {
  /** What starts a comment. */
  mark: string;
  /** Whether the user's statement is shown above its translation. */
  quotes: boolean;
  notes: string[];
  write: (action: Action) => string[];
}

/** A cell's statements, with the user's comments. */
export function cellBody({ statements, below }: PlannedCell, { mark, quotes, notes, write }: Writer): string {
  const remarks = (lines: readonly string[]): string[] => lines.map((line) => commented(line, mark));
  const blocks = statements.map(({ position, written, above, inside, remark, actions }) => {
    let code: string[];
    try {
      code = actions.flatMap(write);
    } catch (error) {
      if (!(error instanceof LoadbookError) || actions[0]?.kind !== 'query') throw placed(error, position);
      code = remarks([leftOut(error, notes)]);
    }
    const shown = quotes && actions[0]?.kind !== 'native';
    const lost = inside.filter((comment) => !code.some((line) => line.includes(comment)));
    const said = [...above, ...(shown ? [written.replaceAll(/^/gm, '| ')] : lost), ...(remark ? [remark] : [])];
    return [...remarks(said), ...code].join('\n');
  });
  return [...blocks, remarks(below).join('\n')].filter(Boolean).join('\n\n');
}

export const scriptBody = ({ cells }: NotebookPlan, writer: Writer): string =>
  cells
    .map((planned) => [...cellHeading(planned.cell, writer.mark), cellBody(planned, writer)].join('\n').trim())
    .filter(Boolean)
    .join('\n\n');

export const creating = (object: string, creation: Creation): string =>
  `CREATE ${creation === 'replace' ? 'OR REPLACE ' : ''}${object}${creation === 'if-missing' ? ' IF NOT EXISTS' : ''}`;

const STEPS = {
  list: 'List the files to load.',
  read: 'Read them as text.',
  convert: 'Convert each value behind a check.',
  shape: "Work out the load's rows.",
  check: 'Stop if they are not fit to write.',
  write: 'Write them.',
  record: 'Record the progress.',
};

/** The statements of one step of a load, under its heading. */
export const step = (name: keyof typeof STEPS, statements: readonly string[]): string[] =>
  statements.map((statement, index) => (index === 0 ? `\n-- ${STEPS[name]}\n${statement}` : statement));

/** The table in which a script keeps its progress. */
export const PROGRESS = 'loadbook_export.progress';

export const CHANGED_FILE = `A file has changed since it was loaded. Restore it, or delete its rows from the table and from ${PROGRESS}: `;

export const NOT_PREPARED = ' is new or has changed, and this script cannot read it. Export the notebook again.';

export const EMPTY_CORRECTION = 'A corrected file has no rows, so its earlier rows would only be deleted: ';

/** What holds for every script that is made from a plan. */
export function planNotes(plan: NotebookPlan): string[] {
  const actions = actionsOf(plan);
  const made = [
    ...actions.flatMap((action) =>
      action.kind === 'create'
        ? action.table.name
        : action.kind === 'view'
          ? action.name
          : action.kind === 'alter'
            ? action.after.name
            : [],
    ),
    ...loadsOf(plan).map(({ target }) => target),
  ];
  const read = actions.flatMap((action) => ('tables' in action ? action.tables.map(({ name }) => name) : []));
  const needed = new Set(read.filter((name) => !made.some((other) => sameTable(name, other))).map(tableLabel));
  const fixed = [...plan.parameters.fixed].map((name) => `:${name}`);
  return [
    ...(needed.size > 0 ? [`These must exist already: ${listed([...needed], Infinity)}.`] : []),
    ...(fixed.length > 0 ? [`Fixed at the values given for this export: ${listed(fixed, Infinity)}.`] : []),
  ];
}

/** What a script that reads files by itself cannot keep. */
export function readingNotes(plan: NotebookPlan): string[] {
  const loads = loadsOf(plan);
  const sets = loads.flatMap(({ files }) => files);
  const when = (test: boolean, ...notes: string[]): string[] => (test ? notes : []);
  return [
    ...when(
      loads.some(isLogged),
      `Progress is kept in ${PROGRESS}, apart from Loadbook's log: what Loadbook has loaded into the same table would load again. To start a table over, delete its rows there too.`,
    ),
    ...when(
      sets.some(({ logged }) => logged),
      'Content hashes are not kept. A file is known by its path and size, so a copy or a renamed file loads again. A file whose size has changed is merged again, and stops an append.',
    ),
    ...when(
      sets.length > 0,
      "The files' layout, columns and types are those of today. A new column, or a value that does not fit, stops the load: export again, and alter the table to match.",
    ),
    ...when(
      sets.some(({ rescued }) => rescued),
      'Values that do not fit are rescued. A row with the wrong number of fields is not: it stops the load.',
    ),
    ...when(
      sets.some(({ delivery }) => delivery.badFiles === 'hold'),
      'A bad file is not held: it stops the load.',
    ),
    ...when(
      sets.some(({ delivery }) => delivery.latestFile),
      'latestFile takes the last file that is there, even if a later one was loaded and has been removed.',
    ),
  ];
}
