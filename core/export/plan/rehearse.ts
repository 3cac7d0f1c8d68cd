import { Scope } from '../../engine/scope.ts';
import { runSteps } from '../../engine/script.ts';
import { stepsOf, type Step } from '../../engine/steps.ts';
import { LoadbookError, type Span } from '../../errors/error.ts';
import { withWork, type Site } from '../../load/work.ts';
import type { Cell } from '../../notebook/format.ts';
import { notebookParameters } from '../../notebook/parameters.ts';
import type { Statement } from '../../sql/ast/index.ts';
import { sameName } from '../../sql/names.ts';
import { tokenize } from '../../sql/tokens.ts';
import { findAll } from '../../sql/walk.ts';
import { placed } from '../refusal.ts';
import type { ExportOptions } from '../targets.ts';
import type { Planning } from './sources.ts';
import { planStep } from './statement.ts';
import type { NotebookPlan, PlannedCell, PlannedStatement } from './steps.ts';
import { settleTables } from './tables.ts';
import { Parameters } from './variables.ts';

const commentsIn = ({ kind, text }: Cell, within: Span): string[] =>
  (kind === 'sql' ? tokenize(text, within) : [])
    .filter((token) => token.kind === 'comment')
    .map(({ start, end }) => text.slice(start, end).replace(/^(?:--|\/\/) ?|^\/\*\s*([^]*?)\s*\*\/$/, '$1'));

const parsed = ({ statement }: Step): Statement[] =>
  statement === 'native' || statement instanceof LoadbookError ? [] : [statement];

/** A notebook that would fail is not exported. */
export async function dryRun(site: Site, cells: readonly Cell[], { parameters, signal }: ExportOptions): Promise<void> {
  const steps = cells.flatMap(stepsOf);
  const scope = new Scope(site.warehouse.defaultNamespace, parameters);
  for await (const outcome of runSteps(steps, steps, scope, site, { dryRun: true, signal }))
    if (!outcome.ok) throw new LoadbookError(outcome.error);
}

async function planStatement(
  step: Step,
  scope: Scope,
  planning: Planning,
): Promise<Pick<PlannedStatement, 'actions' | 'remark'>> {
  try {
    const planned = await planStep(step, scope, planning);
    if (typeof planned === 'string') return { actions: [], remark: planned };
    return {
      actions: planned,
      remark: planned[0]?.kind === 'reshape' ? 'This change is part of the CREATE TABLE above.' : undefined,
    };
  } catch (error) {
    const refused = error instanceof LoadbookError && error.explanation.cause === 'unsupported';
    if (!refused || parsed(step)[0]?.kind !== 'query') throw placed(error, step.position);
    return { actions: [], remark: leftOut(error, planning.notes) };
  }
}

/** A query changes no table, so one that cannot be exported does not stop the rest. */
export function leftOut({ explanation: { summary } }: LoadbookError, notes: string[]): string {
  notes.push(`A query that only shows rows is left out. ${summary}`);
  return `Left out. ${summary}`;
}

function namesCatalog(statement: Statement, catalog: string, scope: Scope): boolean {
  const least = statement.kind === 'use' ? (statement.object === 'catalog' ? 1 : 2) : 3;
  return findAll(statement, 'name')
    .map((name) => scope.nameParts(name))
    .some((parts) => parts.length >= least && sameName(parts[0]!, catalog));
}

export type Wanted = Pick<Planning, 'notes' | 'prepares' | 'engine'>;

/** Plans every statement on the embedded warehouse, in a transaction that is rolled back. */
export function rehearse(
  site: Site,
  cells: readonly Cell[],
  { parameters: values = {}, name = 'notebook', signal }: ExportOptions,
  wanted: Wanted,
): Promise<NotebookPlan> {
  const steps = cells.flatMap(stepsOf);
  const { defaultNamespace } = site.warehouse;
  const scope = new Scope(defaultNamespace, values);
  const parameters = new Parameters(new Map(notebookParameters(cells).map((name) => [name, values[name] ?? ''])));
  const statements = steps.flatMap(parsed);
  for (const statement of statements) parameters.fixShaping(statement);
  const isNamed = statements.some((statement) => namesCatalog(statement, defaultNamespace.catalog, scope));

  return withWork(site, { dryRun: true, signal }, (work) =>
    work.committer.turn([], { signal }, async () => {
      const planning: Planning = { ...wanted, work, steps, parameters, name, files: [], history: new Map() };
      const planned: PlannedCell[] = [];
      for (const cell of cells) {
        const own: PlannedStatement[] = [];
        let start = 0;
        for (const step of steps.filter(({ position }) => position.source === cell.id)) {
          own.push({
            position: step.position,
            written: step.text.slice(step.span).text,
            above: commentsIn(cell, { start, end: step.span.start }),
            inside: commentsIn(cell, step.span),
            ...(await planStatement(step, scope, planning)),
          });
          start = step.span.end;
        }
        planned.push({ cell, statements: own, below: commentsIn(cell, { start, end: cell.text.length }) });
      }
      settleTables(planned);
      return {
        cells: planned,
        parameters,
        files: planning.files,
        impliedCatalog: isNamed ? undefined : defaultNamespace.catalog,
      };
    }),
  );
}
