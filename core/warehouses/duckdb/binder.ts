import { LoadbookError } from '../../errors/error.ts';
import { COMMIT_TIME, type Relation, type RelationColumn } from '../../local/relation.ts';
import { duckName, duckType } from '../../local/spelling.ts';
import type { ObjectName, Query } from '../../sql/ast/index.ts';
import { findByName, foldName } from '../../sql/names.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import type { Column } from '../../sql/types.ts';
import { findAll } from '../../sql/walk.ts';
import { tableLabel } from '../names.ts';
import type { Context, TableName } from '../warehouse.ts';
import type { Catalog, StoredTable } from './catalog.ts';
import { spell, tableName } from './names.ts';
import type { ViewRecord } from './record.ts';
import type { Environment, QueryOptions, TranslatedQuery } from './translator/environment.ts';
import { invalidQuery } from './translator/errors.ts';
import { translateQuery } from './translator/index.ts';
import { mapPlaces } from './translator/raise.ts';

/** Translation does not wait for the catalog: it stops at a table that has not been looked up, and starts again. */
class Unresolved extends Error {
  readonly reference: ObjectName;

  constructor(reference: ObjectName) {
    super('The table has not been looked up yet.');
    this.reference = reference;
  }
}

export interface Resolved {
  table: StoredTable;
  relation: Relation;
}

export function tableRelation(table: { sql: string; columns: readonly (Column & { foreign?: boolean })[] }): Relation {
  const columns = table.columns.map(({ name, type }) => ({ name, type, field: name, hidden: name === COMMIT_TIME }));
  const casts = table.columns
    .filter((column) => column.foreign)
    .map(({ name, type }) => `CAST(${duckName(name)} AS ${duckType(type)}) AS ${duckName(name)}`);
  return {
    sql: casts.length === 0 ? table.sql : `(SELECT * REPLACE (${casts.join(', ')}) FROM ${table.sql})`,
    columns,
    ...(findByName(columns, COMMIT_TIME) && { traces: { commitTime: COMMIT_TIME } }),
  };
}

export function requireTable(table: StoredTable, reference: ObjectName): StoredTable {
  if (table.kind === 'table') return table;
  const summary = `${spell(table.name.table)} is a view, not a table.`;
  throw invalidQuery(summary, 'A view holds no rows of its own.', 'Name the table that it reads.', reference.span);
}

function brokenView(name: TableName, reference: ObjectName, why: LoadbookError): LoadbookError {
  const reason = `The view ${tableLabel(name)} no longer fits the tables that it reads. ${why.explanation.reason}`;
  const resolution = 'Restore what it reads, or define it again with CREATE OR REPLACE VIEW.';
  return new LoadbookError({ ...why.explanation, reason, resolution }, reference.span);
}

function viewColumns(
  view: ViewRecord,
  query: TranslatedQuery,
  hasStar: boolean,
  reference: ObjectName,
): RelationColumn[] {
  return view.selected.map((selected, index) => {
    const placed = query.columns[index];
    // A name made from an expression's text can change while the column stays the same.
    const isRenamed = placed && query.columns.length === view.selected.length && (placed.madeUp || !hasStar);
    const column = placed?.name === selected || isRenamed ? placed : findByName(query.columns, selected);
    if (column) return { name: view.names[index]!, type: column.type, field: column.field };
    const summary = `The column ${spell(selected)} was not found.`;
    throw new LoadbookError({ cause: 'column-not-found', summary, reason: '', resolution: '' }, reference.span);
  });
}

/** Gives a statement's names their meaning: relations of files, landed sources, views and tables. */
export class Binder {
  readonly landed = new Map<string, Relation>();
  private readonly catalog: Catalog;

  constructor(catalog: Catalog) {
    this.catalog = catalog;
  }

  /** `within` lists the views being expanded, none of which may be read again. */
  async bind<T>(
    context: Context,
    translate: (environment: Environment) => T,
    within: readonly string[] = [],
  ): Promise<T> {
    const resolved = new Map<string, Resolved>();
    const lookUp = (reference: ObjectName): Resolved => {
      const found = resolved.get(tableLabel(tableName(reference, context.namespace)));
      if (!found) throw new Unresolved(reference);
      return found;
    };
    const environment: Environment = {
      namespace: context.namespace,
      relation: (reference) => {
        const local = this.localRelation(reference, context);
        if (local) return local;
        const { table, relation } = lookUp(reference);
        return { ...relation, path: [table.name.catalog, table.name.schema, table.name.table] };
      },
      target: (reference) => {
        const table = requireTable(lookUp(reference).table, reference);
        return { sql: table.sql, info: table };
      },
    };
    for (;;) {
      try {
        return translate(environment);
      } catch (error) {
        if (!(error instanceof Unresolved)) throw error;
        const name = tableName(error.reference, context.namespace);
        resolved.set(tableLabel(name), await this.resolve(name, error.reference, within));
      }
    }
  }

  query(query: Query, context: Context, options?: QueryOptions): Promise<TranslatedQuery> {
    return this.bind(context, (environment) => translateQuery(query, environment, options));
  }

  localRelation({ parts }: ObjectName, context: Context): Relation | undefined {
    const [name] = parts;
    if (name === undefined || parts.length > 1) return undefined;
    return context.relations?.get(name) ?? context.relations?.get(foldName(name)) ?? this.landed.get(name);
  }

  /** A table, or a view with its columns as they are now. */
  async resolve(name: TableName, reference: ObjectName, within: readonly string[] = []): Promise<Resolved> {
    if (within.includes(tableLabel(name))) {
      const summary = `The view ${spell(name.table)} would read itself.`;
      throw invalidQuery(summary, `It goes through ${within.join(', ')}.`, 'Give it another name.', reference.span);
    }
    const table = await this.catalog.require(name, reference.span);
    const { view } = table.record;
    if (!view) return { table, relation: tableRelation(table) };
    try {
      const relation = await this.viewRelation(view, reference, [...within, tableLabel(name)]);
      const columns = relation.columns.map(({ name, type }) => ({
        name,
        type,
        comment: findByName(table.record.columns, name)?.comment,
        nullable: true,
        foreign: false,
      }));
      return { table: { ...table, columns }, relation };
    } catch (error) {
      throw error instanceof LoadbookError && error.span ? brokenView(name, reference, error) : error;
    }
  }

  /** A view is translated afresh, because the types of the columns that it reads may have widened. */
  private async viewRelation(view: ViewRecord, reference: ObjectName, within: readonly string[]): Promise<Relation> {
    const parsed = parseStatement(view.query) as Query;
    const query = await this.bind(
      { namespace: view.namespace },
      (names) => translateQuery(parsed, { ...names, stored: true }),
      within,
    );
    const hasStar = findAll(parsed, 'select').some(({ items }) => items.some((item) => item.kind === 'star'));
    return { sql: mapPlaces(query.sql, () => reference.span), columns: viewColumns(view, query, hasStar, reference) };
  }
}

/** A query of a relation's columns under the given names, each of exactly its type. */
export function selectFrom(relation: Relation, names = relation.columns.map((column) => column.name)): string {
  const items = relation.columns.map(
    ({ field, type }, index) => `CAST(${duckName(field)} AS ${duckType(type)}) AS ${duckName(names[index] || '_')}`,
  );
  return `SELECT ${items.join(', ')} FROM ${relation.sql}`;
}
