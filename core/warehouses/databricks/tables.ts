import { randomUUID } from 'node:crypto';
import { LOG_SCHEMA } from '../../load/log/tables.ts';
import { findByName, foldName, sameName } from '../../sql/names.ts';
import { parseName, parseStatement, parseType, tryParse } from '../../sql/parser/index.ts';
import { literal, sql, type Sql } from '../../sql/text.ts';
import { tableLabel, tableSql } from '../names.ts';
import type { TableColumn, TableInfo, TableName } from '../warehouse.ts';
import { unless } from '../../errors/causes.ts';
import { applyRule, brokenRule, type ColumnRule } from './column-rules.ts';
import type { Session } from './driver/session.ts';

/** What Loadbook keeps among a table's properties. Lists of names are JSON in base64, which no listing of properties can garble. */
export const PROPERTIES = {
  /** Random. CREATE OR REPLACE keeps Delta's own id of a table, but not this. */
  generation: 'loadbook.generation',
  created: 'loadbook.created',
  primaryKey: 'loadbook.primaryKey',
  partitionedBy: 'loadbook.partitionedBy',
  fence: 'loadbook.fence',
};

export const encodeNames = (names: readonly string[]): string =>
  Buffer.from(JSON.stringify(names)).toString('base64url');

const decodeNames = (text: string | undefined): string[] | undefined =>
  text === undefined ? undefined : (JSON.parse(Buffer.from(text, 'base64url').toString()) as string[]);

export const propertyList = (properties: Readonly<Record<string, string>>): Sql[] =>
  Object.entries(properties).map(([name, value]) => sql`${literal(name)} = ${literal(value)}`);

export interface Described extends TableInfo {
  /** Loadbook made it, so its protocol is ours to raise. */
  ours: boolean;
}

type Line = [name: string, value: string, comment?: string];

/** DESCRIBE gives the columns, then sections that each start with `# Title`. */
function sectionsOf(lines: readonly Line[]): Map<string, Line[]> {
  let current: Line[] = [];
  const sections = new Map([['', current]]);
  for (const line of lines) {
    const [name, value] = line;
    if (name.startsWith('# ') && !value) sections.set(name.slice(2), (current = []));
    else if (name && !(name === '# col_name' && value === 'data_type')) current.push(line);
  }
  return sections;
}

function declaredKey(constraints: readonly Line[] = []): string[] {
  const list = constraints.map(([, text]) => /^PRIMARY KEY \((.*)\)/.exec(text)?.[1]).find(Boolean) ?? '';
  return Array.from(list.matchAll(/`(?:[^`]|``)*`/g), ([name]) => parseName(name)[0]!);
}

/** Reads and marks tables. */
export class Tables {
  private readonly session: Session;
  /** Delta's id for each generation and location, which takes a statement of its own to learn. */
  private readonly deltaIds: Map<string, string>;
  private readonly seen = new Map<string, Described | undefined>();
  private readonly rules: (ColumnRule & { table: string })[] = [];

  constructor(session: Session, deltaIds: Map<string, string>) {
    this.session = session;
    this.deltaIds = deltaIds;
  }

  async describe(name: TableName): Promise<Described | undefined> {
    const rows = await this.session
      .rows(sql`DESCRIBE TABLE EXTENDED ${tableSql(name)}`)
      .catch(unless('table-not-found', 'schema-not-found', 'not-a-delta-table', 'path-not-found'));
    const lines = rows?.map((row) => [row.col_name ?? '', row.data_type ?? '', row.comment || undefined] as Line);
    const table = lines && (await this.read(name, sectionsOf(lines)));
    this.seen.set(foldName(tableLabel(name)), table);
    return table;
  }

  /** As it was last described, unless a definition has changed since. */
  async recall(name: TableName): Promise<Described | undefined> {
    const key = foldName(tableLabel(name));
    return this.seen.has(key) ? this.seen.get(key) : this.describe(name);
  }

  forget(): void {
    this.seen.clear();
  }

  /** Takes note of a rule that a failed write has shown the table to have. */
  learn(name: TableName, error: unknown): void {
    const rule = brokenRule(error);
    if (rule) this.rules.push({ ...rule, table: foldName(tableLabel(name)) });
  }

  async identify(name: TableName): Promise<string> {
    const known = (await this.recall(name))?.id;
    if (known) return known;
    await this.setProperties(name, { [PROPERTIES.generation]: randomUUID() });
    return (await this.describe(name))!.id!;
  }

  async setProperties(name: TableName, properties: Readonly<Record<string, string>>): Promise<void> {
    this.forget();
    await this.session.write(sql`ALTER TABLE ${tableSql(name)} SET TBLPROPERTIES (${propertyList(properties)})`);
  }

  private async read(name: TableName, sections: Map<string, Line[]>): Promise<Described> {
    const detail = new Map(sections.get('Detailed Table Information')?.map(([key, value]) => [key, value]));
    const properties = detail.get('Table Properties') ?? '';
    const property = (key: string): string | undefined =>
      new RegExp(String.raw`[[, ]${key}=([\w-]*)`).exec(properties)?.[1];
    const columns = await this.columnsOf(name, sections.get('')!);
    for (const [column, , value] of sections.get('Column Default Values') ?? [])
      findByName(columns, column)!.default = value;
    for (const rule of this.rules) if (rule.table === foldName(tableLabel(name))) applyRule(columns, rule);
    if (/generatedColumns|identityColumns|minWriterVersion=[46]/.test(properties))
      await this.markGenerated(name, columns);
    const generation = sameName(name.schema, LOG_SCHEMA) ? undefined : property(PROPERTIES.generation);
    return {
      name,
      kind: detail.get('Type')?.includes('VIEW') ? 'view' : 'table',
      // A clone has the same properties as its original, but a Delta id of its own.
      id:
        generation &&
        `${await this.deltaId(name, `${generation} ${detail.get('Location') ?? tableLabel(name)}`)}/${generation}`,
      columns,
      primaryKey: decodeNames(property(PROPERTIES.primaryKey)) ?? declaredKey(sections.get('Constraints')),
      partitionedBy:
        decodeNames(property(PROPERTIES.partitionedBy)) ??
        sections.get('Partition Information')?.map(([column]) => column) ??
        [],
      ours: property(PROPERTIES.created) === 'true',
    };
  }

  /** DESCRIBE shortens wide structs and leaves the names of fields unquoted, so those types come from an empty result. */
  private async columnsOf(name: TableName, lines: readonly Line[]): Promise<TableColumn[]> {
    const types = lines.map(([, text]) => (text.includes('struct<') ? undefined : tryParse(() => parseType(text))));
    const exact = types.every(Boolean)
      ? []
      : (await this.session.run(sql`SELECT * FROM ${tableSql(name)} LIMIT 0`)).columns;
    return lines.map(([column, , comment], index) => ({
      name: column,
      type: types[index] ?? exact[index]!.type,
      nullable: true,
      comment,
    }));
  }

  /** Only SHOW CREATE TABLE tells them, and not every warehouse has it for Delta tables. */
  private async markGenerated(name: TableName, columns: TableColumn[]): Promise<void> {
    const [row] = await this.session.rows(sql`SHOW CREATE TABLE ${tableSql(name)}`).catch(() => []);
    const statement = row && tryParse(() => parseStatement(row.createtab_stmt as string));
    if (statement?.kind !== 'create-table') return;
    for (const column of columns) {
      const definition = findByName(statement.columns, column.name);
      if (definition?.generated ?? definition?.identity) column.generated = true;
    }
  }

  private async deltaId(name: TableName, key: string): Promise<string> {
    if (!this.deltaIds.has(key)) {
      const [detail] = await this.session.rows(sql`DESCRIBE DETAIL ${tableSql(name)}`);
      this.deltaIds.set(key, detail!.id as string);
    }
    return this.deltaIds.get(key)!;
  }
}
