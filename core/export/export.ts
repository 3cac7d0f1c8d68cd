import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Session } from '../engine/session.ts';
import { LoadbookError } from '../errors/error.ts';
import { listed } from '../errors/words.ts';
import type { Site } from '../load/work.ts';
import type { Cell } from '../notebook/format.ts';
import { dependants } from '../notebook/graph.ts';
import { splitStatements } from '../sql/split.ts';
import { codeTokens } from '../sql/tokens.ts';
import { openDuckDb } from '../warehouses/duckdb/warehouse.ts';
import { duckDbScript } from './duckdb/script.ts';
import { dryRun, rehearse, type Wanted } from './plan/rehearse.ts';
import type { NotebookPlan } from './plan/steps.ts';
import { checkNoSecret, withoutSecrets } from './secrets.ts';
import { databricksScript } from './spark/databricks.ts';
import { pysparkScript } from './spark/pyspark.ts';
import { DIALECTS } from './staged/dialects.ts';
import { stagedScript } from './staged/script.ts';
import { EXPORT_TARGETS, type Exported, type ExportOptions } from './targets.ts';
import { typescriptScript } from './typescript.ts';

function chosenCells(cells: readonly Cell[], only: readonly string[] | undefined, notes: string[]): readonly Cell[] {
  if (!only) return cells;
  const isChosen = ({ id }: Cell): boolean => only.includes(id);
  const needed = cells.filter((cell) => !isChosen(cell) && dependants(cells, cell.id).some(isChosen));
  const names = needed.map((cell) => `${cells.indexOf(cell) + 1}${cell.title ? ` (${cell.title})` : ''}`);
  if (needed.length > 0) notes.push(`The chosen cells depend on these, which come along: ${listed(names, Infinity)}.`);
  return cells.filter((cell) => isChosen(cell) || needed.includes(cell));
}

function hasJobs({ kind, text }: Cell): boolean {
  const words = (kind === 'sql' ? splitStatements(text) : []).map((span) => codeTokens(text, span).slice(0, 5));
  return words.some((head) => /^CREATE (OR REPLACE )?(SYNC )?JOB\b/.test(head.map(({ key }) => key).join(' ')));
}

/** Failures that an earlier run of the same notebook can cause: its table or column is there, or no file is new. */
const SPOILT_BY_A_RUN = ['already-exists', 'duplicate-column', 'guard-failed'];

/** Rehearses on the session's embedded warehouse, or else on an empty one. */
async function planOf(
  { site }: Session,
  cells: readonly Cell[],
  options: ExportOptions,
  wanted: Wanted,
): Promise<NotebookPlan> {
  const on = async (where: Site): Promise<NotebookPlan> => {
    await dryRun(where, cells, options);
    return rehearse(where, cells, options, wanted);
  };
  try {
    if (site.warehouse.capabilities.transactions) return await on(site);
  } catch (error) {
    if (!(error instanceof LoadbookError) || !SPOILT_BY_A_RUN.includes(error.explanation.cause)) throw error;
  }
  const warehouse = openDuckDb(':memory:');
  return on({ ...site, warehouse }).finally(() => warehouse.close());
}

async function write(
  session: Session,
  cells: readonly Cell[],
  options: ExportOptions,
  notes: string[],
): Promise<Pick<Exported, 'script' | 'files'>> {
  const { to, name = 'notebook' } = options;
  if (to === 'typescript') return { script: typescriptScript(cells, options, notes), files: [] };
  if (to === 'snowflake' || to === 'synapse' || to === 'athena') {
    const dialect = DIALECTS[to](options);
    return stagedScript(await planOf(session, cells, options, { notes, prepares: dialect.fold }), dialect, name, notes);
  }
  const plan = await planOf(session, cells, options, { notes, engine: to });
  const { files } = plan;
  if (to === 'duckdb') return { script: duckDbScript(plan, name, notes, options.location), files };
  if (to === 'pyspark') return { script: pysparkScript(plan, name, notes, options.folder), files };
  return { script: databricksScript(plan, name, notes, options.location), files };
}

/** A notebook as a script. The warehouse is left as it is. What the script could not do right is thrown, as `unsupported`. */
export async function exportNotebook(
  session: Session,
  cells: readonly Cell[],
  options: ExportOptions,
): Promise<Exported> {
  const notes: string[] = [];
  const chosen = chosenCells(cells, options.only, notes).map(withoutSecrets);
  checkNoSecret(options.location ?? '');
  if (chosen.some(hasJobs)) notes.push('The schedule is not kept: each job runs once when the script runs.');
  const written = await write(session, chosen, options, notes);
  const fileName = `${options.name ?? 'notebook'}${EXPORT_TARGETS[options.to].extension}`;
  return { ...written, fileName, notes: [...new Set(notes)] };
}

/** Writes the script to `file`, and its prepared rows beside it. */
export async function saveExport({ script, files }: Exported, file: string): Promise<void> {
  const folder = path.dirname(file);
  await mkdir(folder, { recursive: true });
  for (const { name, bytes } of files) await writeFile(path.join(folder, name), bytes);
  await writeFile(file, script);
}
