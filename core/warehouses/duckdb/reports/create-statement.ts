import { findByName, quoteText } from '../../../sql/names.ts';
import { typeName } from '../../../sql/types.ts';
import { tableLabel } from '../../names.ts';
import type { StoredColumn, StoredTable } from '../catalog.ts';
import { spell } from '../names.ts';

const nameList = (names: string[]): string => `(${names.map((name) => spell(name)).join(', ')})`;

const present = (parts: (string | false | undefined)[]): string[] => parts.filter((part) => typeof part === 'string');

function columnLine(column: StoredColumn, table: StoredTable): string {
  const { generated, identity } = findByName(table.record.columns, column.name) ?? {};
  const type = typeName(column.type);
  return present([
    spell(column.name),
    // Upper case would change the names of a struct's fields.
    type.includes('struct') ? type : type.toUpperCase(),
    !column.nullable && 'NOT NULL',
    generated && `GENERATED ALWAYS AS (${generated})`,
    identity &&
      `GENERATED ${identity.always ? 'ALWAYS' : 'BY DEFAULT'} AS IDENTITY (START WITH ${identity.start} INCREMENT BY ${identity.step})`,
    column.default && `DEFAULT ${column.default}`,
    column.comment && `COMMENT ${quoteText(column.comment)}`,
  ]).join(' ');
}

/** Databricks SQL that makes the same table or view again. */
export function createStatement(table: StoredTable): string {
  const { record, primaryKey, partitionedBy } = table;
  const comment = record.comment && `COMMENT ${quoteText(record.comment)}`;
  if (record.view) {
    const columns = table.columns.map(({ name, comment }) =>
      present([spell(name), comment && `COMMENT ${quoteText(comment)}`]).join(' '),
    );
    const head = `CREATE VIEW ${tableLabel(table.name)} (${columns.join(', ')})`;
    return present([head, comment, `AS ${record.view.query}`]).join('\n');
  }
  const lines = present([
    ...table.columns.map((column) => columnLine(column, table)),
    primaryKey.length > 0 &&
      `${record.primaryKeyName ? `CONSTRAINT ${spell(record.primaryKeyName)} ` : ''}PRIMARY KEY ${nameList(primaryKey)}`,
    ...(record.foreignKeys ?? []).map(
      (key) => `CONSTRAINT ${spell(key.name)} FOREIGN KEY ${nameList(key.columns)} REFERENCES ${key.references}`,
    ),
    ...record.checks.map(({ name, condition }) => `CONSTRAINT ${spell(name)} CHECK (${condition})`),
  ]);
  const properties = Object.entries(record.properties).map((pair) => pair.map(quoteText).join(' = '));
  return present([
    `CREATE TABLE ${tableLabel(table.name)}${lines.length > 0 ? ` (\n  ${lines.join(',\n  ')})` : ''}`,
    'USING delta',
    partitionedBy.length > 0 && `PARTITIONED BY ${nameList(partitionedBy)}`,
    comment,
    properties.length > 0 && `TBLPROPERTIES (\n  ${properties.join(',\n  ')})`,
  ]).join('\n');
}
