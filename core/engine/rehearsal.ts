import { LoadbookError } from '../errors/error.ts';
import type { Work } from '../load/work.ts';
import type { ObjectName, Statement } from '../sql/ast/index.ts';
import { parseStatement } from '../sql/parser/index.ts';
import { findAll } from '../sql/walk.ts';
import { sameTable, tableLabel } from '../warehouses/names.ts';
import type { TableName } from '../warehouses/warehouse.ts';
import { noRows, type Answer } from './answer.ts';
import { Expander } from './expand.ts';
import type { Scope } from './scope.ts';
import type { Step } from './steps.ts';

function writtenBy(statement: Statement): ObjectName | undefined {
  if (statement.kind === 'create-job') return statement.write.target;
  if ('target' in statement) return statement.target;
  const defines =
    ['create-table', 'alter-table', 'drop', 'truncate'].includes(statement.kind) ||
    (statement.kind === 'create-view' && !statement.temporary);
  return defines && 'name' in statement ? statement.name : undefined;
}

/** The tables that a statement reads, through temporary views too. */
function readBy({ text }: Step, statement: Statement, scope: Scope): ObjectName[] {
  const inner =
    statement.kind === 'create-job' ? statement.write : statement.kind === 'create-view' ? statement.query : statement;
  if (inner.kind === 'describe' && inner.name) return [inner.name];
  if (!['query', 'insert', 'merge', 'update', 'delete', 'create-table'].includes(inner.kind)) return [];
  return findAll(new Expander(scope).expand(text, inner).locating(parseStatement), 'table').map(({ name }) => name);
}

const findIn = (tables: readonly TableName[], names: readonly TableName[]): TableName | undefined =>
  names.find((name) => tables.some((table) => sameTable(table, name)));

/** It makes a table of which nothing is said, for the first load to give it its columns. */
const isBare = (statement: Statement): boolean =>
  statement.kind === 'create-table' &&
  !(statement.query ?? statement.like ?? statement.location) &&
  statement.columns.length + statement.primaryKey.length + statement.partitionedBy.length === 0;

/** A dry run on a warehouse without transactions writes nothing at all, so it cannot go past a statement that needs an earlier one's write. */
export class Rehearsal {
  stopped = false;
  private readonly tables: TableName[] = [];

  async run(step: Step, scope: Scope, work: Work, runStep: () => Promise<Answer>): Promise<Answer> {
    const { statement } = step;
    if (
      !work.dryRun ||
      work.warehouse.capabilities.transactions ||
      statement === 'native' ||
      statement instanceof LoadbookError
    )
      return runStep();
    const written = writtenBy(statement);
    const target = written && !scope.view(written) ? scope.tableName(written) : undefined;
    const read = readBy(step, statement, scope).map((name) => scope.tableName(name));
    const fills = ['insert', 'merge', 'copy-into', 'create-job'].includes(statement.kind);
    const own = target ? [target] : [];
    const stale = findIn(this.tables, [...own, ...read]) ?? findIn(work.unmade, fills ? read : [...own, ...read]);
    if (stale) {
      this.stopped = true;
      return noRows(
        `The dry run stops here: this statement needs ${tableLabel(stale)} as an earlier one would leave it, and this warehouse cannot take a write back.`,
      );
    }
    if (target && isBare(statement) && !(await work.connection.describeTable(target))) {
      work.unmade.push(target);
      return noRows();
    }
    const answer = await runStep();
    if (target && (await changes(statement, target, answer, work))) this.tables.push(target);
    return answer;
  }
}

async function changes(
  statement: Statement,
  target: TableName,
  { load }: Answer,
  { connection }: Work,
): Promise<boolean> {
  if (load) return load.counts.inserted + load.counts.updated + load.counts.deleted + load.schemaChanges.length > 0;
  return !('ifNotExists' in statement && statement.ifNotExists && (await connection.describeTable(target)));
}
