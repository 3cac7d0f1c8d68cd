import { Expander } from '../../engine/expand.ts';
import type { Scope } from '../../engine/scope.ts';
import type { Step } from '../../engine/steps.ts';
import { isLoad } from '../../engine/write-request.ts';
import { LoadbookError } from '../../errors/error.ts';
import { jobName } from '../../load/jobs/store.ts';
import { cellFacts } from '../../notebook/facts.ts';
import type { CreateJob, Delete, Query, RunJob, Statement, Update } from '../../sql/ast/index.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import { sql, type Sql } from '../../sql/text.ts';
import { sameTable, tableNameOf, tableSql } from '../../warehouses/names.ts';
import { refusal } from '../refusal.ts';
import { creationOf, planLoad } from './load.ts';
import { fileSetsOf, tablesOf, withReading, type Planning } from './sources.ts';
import type { Action, Names } from './steps.ts';
import { idOf, planAlter, shapeOf } from './tables.ts';
import { markedParameter } from './variables.ts';

const CHANGES_NO_ROWS = 'Left out: it changes no rows.';

async function expanded(
  text: Sql,
  statement: Query | Update | Delete,
  scope: Scope,
  planning: Planning,
): Promise<Names & { text: Sql }> {
  const { work } = planning;
  const expander = new Expander(scope, false, markedParameter);
  const result = expander.expand(text, statement);
  if (planning.prepares && expander.sources.length > 0)
    throw refusal('files outside a load', 'This warehouse gets only the rows that are prepared for a table.');
  const files = await withReading(expander.sources, work, async (reading) => {
    await reading.settle();
    return fileSetsOf(reading, await reading.relations(), planning);
  });
  const target = statement.kind === 'query' ? [] : [scope.tableName(statement.target)];
  const tables = await tablesOf(parseStatement(result.text), scope.namespace, work, target);
  return { text: result, namespace: scope.namespace, tables, files };
}

function planRunJob({ name }: RunJob, scope: Scope, planning: Planning): Promise<Action[]> {
  const wanted = jobName(scope.nameParts(name));
  const creates = (statement: Step['statement']): statement is CreateJob =>
    typeof statement === 'object' &&
    'kind' in statement &&
    statement.kind === 'create-job' &&
    jobName(scope.nameParts(statement.name)) === wanted;
  const [step, other] = planning.steps.filter(({ statement }) => creates(statement));
  if (step && !other) return planLoad(step.text, step.statement as CreateJob, scope, planning);
  throw refusal(`RUN JOB ${wanted}`, 'A script knows only the jobs that its notebook creates, once each.');
}

function planNative({ text }: Step, scope: Scope): Action[] {
  const { reads } = cellFacts({ id: '', kind: 'duckdb', text: text.text });
  const view = reads.find((name) => scope.views.has(name));
  if (view) throw refusal(`a %duckdb cell that reads ${view}`, 'A script has no temporary views.');
  return [{ kind: 'native', text: text.text }];
}

/** What a script does for one statement, or why it does nothing. Definitions are carried out, so that later statements see them. */
export async function planStep(step: Step, scope: Scope, planning: Planning): Promise<Action[] | string> {
  const { text, statement } = step;
  if (statement === 'native') return planNative(step, scope);
  if (statement instanceof LoadbookError) throw statement;
  if (scope.apply(text, statement))
    return statement.kind === 'create-view'
      ? `The view ${scope.nameParts(statement.name).join('.')} is written out in the statements that read it.`
      : [];
  if (statement.kind === 'copy-into' && statement.validate !== undefined) return CHANGES_NO_ROWS;
  if (isLoad(statement) || statement.kind === 'create-job') return planLoad(text, statement, scope, planning);
  return planOther(text, statement, scope, planning);
}

async function planOther(
  text: Sql,
  statement: Statement,
  scope: Scope,
  planning: Planning,
): Promise<Action[] | string> {
  const { connection, signal } = planning.work;
  const { namespace } = scope;
  const define = (): Promise<unknown> =>
    connection.execute(new Expander(scope).expand(text, statement), { namespace, signal });
  switch (statement.kind) {
    case 'query':
      return [{ kind: 'query', ...(await expanded(text, statement, scope, planning)) }];
    case 'update':
    case 'delete':
      return [{ kind: 'change', ...(await expanded(text, statement, scope, planning)) }];
    case 'truncate': {
      const removal = sql`DELETE FROM ${tableSql(scope.tableName(statement.name))}`;
      return planOther(removal, parseStatement(removal.text), scope, planning);
    }
    case 'run-job':
      return planRunJob(statement, scope, planning);
    case 'create-table': {
      await define();
      const table = (await shapeOf(scope.tableName(statement.name), planning.work))!;
      planning.history.set(idOf(table), planning.history.get(idOf(table)) ?? false);
      return [{ kind: 'create', table, creation: creationOf(statement), location: statement.location }];
    }
    case 'alter-table': {
      const name = scope.tableName(statement.name);
      const table = (await shapeOf(name, planning.work))!;
      await define();
      const renamed = statement.change.do === 'rename' && tableNameOf(scope.nameParts(statement.change.to), name);
      const after = await shapeOf(renamed || name, planning.work);
      if (table.kind !== 'table' || !after || !sameTable({ ...after.name, table: name.table }, name)) break;
      return [planAlter(statement, table, after, planning.history)];
    }
    case 'create-view': {
      await define();
      const { name, columns } = (await connection.describeTable(scope.tableName(statement.name)))!;
      const query = await expanded(text, statement.query, scope, planning);
      return [
        { kind: 'view', name, columns: columns.map((one) => one.name), creation: creationOf(statement), ...query },
      ];
    }
    case 'drop': {
      const { object, ifExists } = statement;
      if (object !== 'table' && object !== 'view') break;
      await define();
      return [{ kind: 'drop', object, name: scope.tableName(statement.name), ifExists }];
    }
    case 'create-schema':
      await define();
      return 'A schema is created with its first table.';
    case 'show':
    case 'show-jobs':
    case 'describe':
    case 'maintenance':
      return CHANGES_NO_ROWS;
    default:
  }
  const words = text.slice(statement.span).text.split(/\s+/, 2).join(' ').toUpperCase();
  throw refusal(words, 'A script is run again and again, and creates its tables as the notebook leaves them.');
}
