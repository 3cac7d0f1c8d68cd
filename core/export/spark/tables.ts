import { COMMIT_TIME } from '../../local/relation.ts';
import { findByName, quoteName, quoteText } from '../../sql/names.ts';
import { typeName } from '../../sql/types.ts';
import type { AlterStep, CreateStep } from '../plan/steps.ts';
import type { ShapedColumn } from '../plan/tables.ts';

const COLUMN_MAPPING = { 'delta.columnMapping.mode': 'name' };

const propertyList = (properties: Record<string, string>): string =>
  Object.entries(properties)
    .map((pair) => pair.map(quoteText).join(' = '))
    .join(', ');

export function columnSql({
  name,
  type,
  nullable,
  comment,
  default: fallback,
  formula,
  identity,
}: ShapedColumn): string {
  return [
    `${quoteName(name)} ${typeName(type)}`,
    !nullable && 'NOT NULL',
    formula && `GENERATED ALWAYS AS (${formula})`,
    identity &&
      `GENERATED ${identity.always ? 'ALWAYS' : 'BY DEFAULT'} AS IDENTITY (START WITH ${identity.start} INCREMENT BY ${identity.step})`,
    fallback && `DEFAULT ${fallback}`,
    comment && `COMMENT ${quoteText(comment)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Delta keeps a CHECK constraint as a property, and only in that form can it come with a table that may exist already. */
export function tableClauses({ table, location }: CreateStep): string {
  const { columns, partitionedBy, checks, comment } = table;
  const properties = propertyList({
    ...(columns.some(({ name }) => /[ ,;{}()\n\t=]/.test(name)) && COLUMN_MAPPING),
    ...(columns.some((column) => column.default) && { 'delta.feature.allowColumnDefaults': 'supported' }),
    ...Object.fromEntries(checks.map(({ name, condition }) => [`delta.constraints.${name.toLowerCase()}`, condition])),
    ...table.properties,
  });
  const partitions = partitionedBy.filter((name) => name !== COMMIT_TIME && findByName(columns, name));
  const isPartitioned = partitions.length > 0 && partitions.length < columns.length;
  return [
    'USING DELTA',
    isPartitioned && `PARTITIONED BY (${partitions.map(quoteName).join(', ')})`,
    location && `LOCATION ${quoteText(location)}`,
    comment && `COMMENT ${quoteText(comment)}`,
    properties && `TBLPROPERTIES (${properties})`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** What follows ALTER TABLE and its name. `renamed` is the table's name afterwards. */
export function alterations({ change, after }: AlterStep, renamed: string): string[] {
  const mapping = `SET TBLPROPERTIES (${propertyList(COLUMN_MAPPING)})`;
  switch (change.do) {
    case 'rename':
      return [`RENAME TO ${renamed}`];
    case 'rename-column':
      return [mapping, `RENAME COLUMN ${quoteName(change.column.name)} TO ${quoteName(change.to.name)}`];
    case 'drop-columns':
      return [mapping, `DROP COLUMNS IF EXISTS (${change.columns.map(({ name }) => quoteName(name)).join(', ')})`];
    default:
      return [
        `ADD COLUMNS (${change.columns.map(({ name }) => columnSql(findByName(after.columns, name)!)).join(', ')})`,
      ];
  }
}
