/** The user's text, edited only where plain Spark SQL needs it. */
import { TRACE_COLUMNS, type Relation, type Trace } from '../../local/relation.ts';
import type { ObjectName, Query } from '../../sql/ast/index.ts';
import { foldName, sameName } from '../../sql/names.ts';
import { parseStatement } from '../../sql/parser/index.ts';
import { portable } from '../../sql/portable.ts';
import { identifier, sql, Sql } from '../../sql/text.ts';
import { codeTokens } from '../../sql/tokens.ts';
import { findAll } from '../../sql/walk.ts';
import { Rewriter } from '../../warehouses/databricks/binding/rewriter.ts';
import { landingList } from '../../warehouses/databricks/landing.ts';
import { fieldAt } from '../../warehouses/databricks/staging/rows.ts';
import { sameTable, tableNameOf } from '../../warehouses/names.ts';
import type { TableInfo, TableName } from '../../warehouses/warehouse.ts';
import type { FileSet } from '../reading/file-set.ts';
import type { LoadStep, Names } from '../plan/steps.ts';
import { withVariables, type Spelling } from '../plan/variables.ts';

export const parameterVariable = (name: string): string => identifier(`param_${name}`).text;

/** Open-source Spark has no QUALIFY, so its condition becomes a column that a query around it tests. */
function withoutQualify(text: Sql): Sql {
  const select = findAll(parseStatement(text.text), 'select').findLast(({ qualify }) => qualify);
  if (!select?.qualify) return text;
  const condition = select.qualify.span;
  const keyword = codeTokens(text.text, { start: select.span.start, end: condition.start }).at(-1)!;
  const { end } = select.items.at(-1)!.span;
  const inner = text.edit(
    [
      { span: { start: end, end }, text: sql`, ${text.slice(condition)} AS loadbook_kept` },
      { span: { start: keyword.start, end: condition.end }, text: sql`` },
    ],
    select.span,
  );
  const outer = sql`SELECT * EXCEPT (loadbook_kept) FROM (\n${inner}\n) WHERE loadbook_kept`;
  return withoutQualify(text.edit([{ span: select.span, text: outer }]));
}

/** What a query needs of its files besides their columns. */
export interface Extras {
  metadata: boolean;
  file: boolean;
}

export const extrasOf = (text: Sql, traces: readonly Trace[] = []): Extras => ({
  metadata: /_metadata/i.test(text.text),
  file: traces.includes('file'),
});

export class SparkText {
  private readonly names: Names;
  private readonly variables: Spelling;
  private readonly spell: (name: TableName) => Sql;

  constructor(names: Names, variables: Spelling, spell: (name: TableName) => Sql) {
    this.names = names;
    this.variables = variables;
    this.spell = spell;
  }

  statement(text: Sql, extras = extrasOf(text)): string {
    const rewriter = this.rewriter(text, extras, []);
    rewriter.visit(parseStatement(text.text));
    return this.finish(text.edit(rewriter.edits));
  }

  /** A load's rows under their names, in the types that they are written in, and then its traces. */
  rows(load: LoadStep): string {
    const { query, selected, columns, traces } = load;
    const carries = traces.length > 0 || load.files.some((set) => set.columns.some(({ landed }) => landed));
    const rewriter = this.rewriter(query, extrasOf(query, traces), traces);
    const offer = rewriter.query(parseStatement(query.text) as Query, carries);
    const described = [...selected, ...offer.hidden.map((name) => ({ ...TRACE_COLUMNS.file, name }))];
    const { values } = landingList(described, offer, { ...load, reread: false });
    const items = [...columns, ...traces.map((trace) => TRACE_COLUMNS[trace])].map(
      ({ name }, index) => sql`${values[index]!} AS ${identifier(name)}`,
    );
    const fields = Sql.join(described.map((_, index) => Sql.raw(fieldAt(index))));
    return `SELECT ${Sql.join(items).text}\nFROM (\n${this.finish(query.edit(rewriter.edits))}\n) AS shaped(${fields.text})`;
  }

  private table({ parts }: ObjectName): TableInfo | undefined {
    const name = tableNameOf(parts, this.names.namespace);
    return this.names.tables.find((table) => sameTable(table.name, name));
  }

  /** A view that has nothing to hide from `*` is read by its name. */
  private rewriter(text: Sql, { metadata, file }: Extras, traces: readonly Trace[]): Rewriter {
    const hides = ({ columns }: FileSet): boolean => metadata || file || columns.some(({ landed }) => landed);
    const relationOf = ({ name, columns }: FileSet): [string, Relation] => [
      name,
      {
        sql: name,
        columns: columns.filter(({ hidden }) => metadata || !hidden),
        fromFiles: true,
        traces: file ? { file: TRACE_COLUMNS.file.name } : {},
      },
    ];
    const relations = new Map(this.names.files.some(hides) ? this.names.files.map(relationOf) : []);
    return new Rewriter(text.text, { relations, table: (name) => this.table(name) }, traces);
  }

  private finish(text: Sql): string {
    const statement = parseStatement(text.text);
    const common = findAll(statement, 'common-table').map(({ name }) => foldName(name));
    const unaliased = findAll(statement, 'table').flatMap(({ name, alias }) => (alias ? [] : name));
    const edits = findAll(statement, 'name').flatMap((name) => {
      const isCommon = name.parts.length === 1 && common.some((one) => sameName(one, name.parts[0]!));
      const table = isCommon ? undefined : this.table(name);
      if (!table) return [];
      // A table that had to be renamed keeps the name that its columns are qualified by.
      const [spelt, own] = [this.spell(table.name), identifier(table.name.table)];
      const isRenamed = unaliased.includes(name) && !spelt.text.endsWith(own.text);
      return { span: name.span, text: isRenamed ? sql`${spelt} AS ${own}` : spelt };
    });
    return withVariables(portable(withoutQualify(text.edit(edits))), this.variables).text;
  }
}
