import { randomUUID } from 'node:crypto';
import type { Span } from '../../errors/error.ts';
import type { CreateTable } from '../../sql/ast/index.ts';
import { findByName, sameName } from '../../sql/names.ts';
import { identifier, sql, type Edit, type Sql } from '../../sql/text.ts';
import { codeTokens, type Token } from '../../sql/tokens.ts';
import { encodeNames, PROPERTIES, propertyList } from './tables.ts';

const at = (offset: number): Span => ({ start: offset, end: offset });
const removal = (span: Span): Edit => ({ span, text: sql`` });

/** The index of the token that closes the bracket at `open`. */
function closing(tokens: readonly Token[], open: number): number {
  let depth = 0;
  return tokens.findIndex(
    ({ key }, index) => index >= open && (depth += Number(key === '(') - Number(key === ')')) === 0,
  );
}

/** Takes `[, CONSTRAINT name] PRIMARY KEY [(a, b)] [options]` out of a column list. */
function withoutKey(list: readonly Token[]): Edit[] {
  let first = list.findIndex(({ key }, index) => key === 'PRIMARY' && list[index + 1]?.key === 'KEY');
  if (first < 0) return [];
  const onTable = list[first + 2]!.key === '(';
  let last = onTable ? closing(list, first + 2) : first + 1;
  while (onTable ? list[last + 1]!.kind === 'word' : /^(NO)?RELY$/.test(list[last + 1]!.key)) last++;
  if (list[first - 2]?.key === 'CONSTRAINT') first -= 2;
  if (list[first - 1]!.key === ',') first--;
  else if (onTable) last++;
  return [removal({ start: list[first]!.start, end: list[last]!.end })];
}

/**
 * CREATE TABLE as Databricks takes it. Upsolver's bare clauses may name columns that are not there yet, and only Unity Catalog has
 * primary keys, so where they cannot be declared both are kept as properties.
 */
export function createTableSql(
  text: Sql,
  table: CreateTable,
  hasConstraints: boolean,
  features: Readonly<Record<string, string>>,
  keptId?: string,
): Sql {
  const tokens = codeTokens(text.text, { start: table.name.span.end, end: table.query?.span.start ?? table.span.end });
  const list = tokens[0]?.key === '(' ? tokens.slice(0, closing(tokens, 0) + 1) : [];
  const edits = table.bareClauses.map(removal);
  if (list.length === 2) edits.push(removal({ start: list[0]!.start, end: list[1]!.end }));
  if (!hasConstraints) edits.push(...withoutKey(list));

  const isBare = (names: readonly { span: Span }[]): boolean =>
    table.bareClauses.some(({ start, end }) => names.some(({ span }) => start <= span.start && span.end <= end));
  const [key, partitions] = [table.primaryKey, table.partitionedBy].map((names) => names.map(({ name }) => name)) as [
    string[],
    string[],
  ];
  const keyIsOurs = key.length > 0 && (isBare(table.primaryKey) || !hasConstraints);
  const properties = propertyList({
    [PROPERTIES.generation]: keptId?.split('/')[1] ?? randomUUID(),
    [PROPERTIES.created]: 'true',
    ...(keyIsOurs && { [PROPERTIES.primaryKey]: encodeNames(key) }),
    ...(isBare(table.partitionedBy) && { [PROPERTIES.partitionedBy]: encodeNames(partitions) }),
    ...features,
  });
  for (const column of table.columns) {
    if (keyIsOurs && !column.notNull && key.some((name) => sameName(name, column.name)))
      edits.push({ span: at(column.span.end), text: sql` NOT NULL` });
  }

  const clauses: Sql[] = [];
  // Delta needs a column that is not a partition column.
  if (
    isBare(table.partitionedBy) &&
    partitions.length < table.columns.length &&
    partitions.every((name) => findByName(table.columns, name))
  )
    clauses.push(sql` PARTITIONED BY (${partitions.map((name) => identifier(name))})`);
  const rest = tokens.slice(list.length);
  const own = rest.findIndex(({ key }) => key === 'TBLPROPERTIES');
  if (own < 0) clauses.push(sql` TBLPROPERTIES (${properties})`);
  else edits.push({ span: at(rest[own + 1]!.end), text: sql`${properties}, ` });
  // USING must come before the other clauses.
  const head =
    table.like?.span.end ?? (rest[0]?.key === 'USING' ? rest[1]!.end : (list.at(-1)?.end ?? table.name.span.end));
  return text.edit([...edits, ...clauses.map((clause) => ({ span: at(head), text: clause }))]);
}
