import { LoadbookError } from '../../../errors/error.ts';
import type { CreateView } from '../../../sql/ast/index.ts';
import { tableLabel } from '../../names.ts';
import { selectFrom } from '../binder.ts';
import { duckTable, tableName } from '../names.ts';
import { emptyRecord } from '../record.ts';
import type { Environment, TranslatedQuery } from '../translator/environment.ts';
import { invalidQuery } from '../translator/errors.ts';
import { translateQuery } from '../translator/index.ts';
import type { Workspace } from '../workspace.ts';
import { textOf } from './columns.ts';
import { alreadyExists, checkDistinct } from './errors.ts';
import { ensureSchema } from './schemas.ts';

function withoutFiles(environment: Environment, { binder, context }: Workspace): Environment {
  return {
    ...environment,
    relation(name) {
      if (!binder.localRelation(name, context)) return environment.relation(name);
      const reason = 'It is stored in the warehouse, which does not know where the files are.';
      const resolution = 'Use CREATE TEMP VIEW, or load the files into a table and define the view on that.';
      throw invalidQuery('A lasting view cannot read local files.', reason, resolution, name.span);
    },
  };
}

/** Spark will not store a name that it made up, since a later version may make up another. */
function requireAliases({ columns }: TranslatedQuery, { query }: CreateView): void {
  const nameless = columns.find((column) => column.madeUp);
  if (!nameless) return;
  const summary = `The view's column ${nameless.name.slice(0, 100)} needs an alias.`;
  const reason = 'Spark asks for one in a lasting view, even if the view lists its columns.';
  throw invalidQuery(summary, reason, 'Add AS and a name after it.', query.span);
}

/** We read the view from its Databricks text. The DuckDB view is for other tools and for %duckdb cells. */
export async function createView(statement: CreateView, workspace: Workspace): Promise<void> {
  const { link, catalog, binder, context } = workspace;
  const { span } = statement.name;
  const name = tableName(statement.name, context.namespace);
  const existing = await catalog.entry(name);
  if (existing && statement.ifNotExists) return;
  if (existing?.kind === 'table') throw alreadyExists('table', name.table, 'Choose another name for the view.', span);
  if (existing && !statement.replace) throw alreadyExists('view', name.table, 'Use CREATE OR REPLACE VIEW.', span);

  const translate = (environment: Environment) => translateQuery(statement.query, withoutFiles(environment, workspace));
  const query = await binder.bind(context, translate, [tableLabel(name)]);
  requireAliases(query, statement);
  const selected = query.columns.map((column) => column.name);
  const names = statement.columns.length > 0 ? statement.columns : selected;
  if (names.length !== selected.length) {
    const summary = `The view names ${names.length} columns, but its query gives ${selected.length}.`;
    const advice = { reason: 'Names pair with columns by position.', resolution: 'Give one name for each column.' };
    throw new LoadbookError({ cause: 'column-mismatch', summary, ...advice }, span);
  }
  checkDistinct(
    names.map((column) => ({ name: column })),
    statement.query.span,
  );

  const sql = duckTable(name);
  const view = { query: textOf(workspace, statement.query), namespace: context.namespace, selected, names };
  const columns = statement.columnComments.flatMap((comment, index) =>
    comment === undefined ? [] : [{ name: names[index]!, comment }],
  );
  await ensureSchema(name, workspace, span);
  await link.run(`CREATE OR REPLACE VIEW ${sql} AS ${selectFrom(query, names)}`);
  await catalog.save({ kind: 'view', sql }, { ...emptyRecord(), comment: statement.comment, columns, view });
}
