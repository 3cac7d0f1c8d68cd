import type { Rule } from '../rule.ts';

/** Names that are not allowed, taken, or not unique. */
// prettier-ignore
export const NAMES: Rule[] = [
  {
    cause: 'invalid-name',
    classes: 'INVALID_IDENTIFIER',
    words: [
      'unquoted identifier (?<name>\\S{1,200}) (is invalid|detected)', `(syntax near|at or near|unexpected|(mismatched|extraneous) input) ['"]-['"]`,
    ],
    summary: 'A name[ ({name})] has a hyphen or another sign, and needs quotes.',
    reason: 'Without quotes a name may hold only letters, digits and underscores. A hyphen is read as a minus sign.',
    resolution: 'Quote each such part of the name by itself, or use underscores.',
    on: {
      spark: 'Databricks takes backticks: `my-schema`.`my-table`.',
      synapse: 'Synapse takes double quotes or square brackets: "my-schema"."my-table".',
      snowflake: 'Snowflake takes double quotes, which also make letter case count.',
      athena: 'Athena takes backticks in DDL and double quotes in queries.',
    },
  },
  {
    cause: 'invalid-name',
    classes: 'DELTA_INVALID_CHARACTERS_IN_COLUMN_NAME DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES INVALID_COLUMN_NAME_AS_PATH DELTA_INVALID_PARTITION_COLUMN_NAME',
    words: ['(Attribute|Column) name <column> contains invalid char', 'Invalid column names: (?<column>[^\\n]{1,300}?)[.]\\s', 'Found invalid character.s. among', 'cannot save the column <column>'],
    summary: 'A column name[ ({column})] has characters that the table cannot store.',
    reason: 'Without column mapping, Delta refuses spaces, commas, semicolons, brackets and equals signs in names.',
    resolution: "Rename the column with AS, or set the table property 'delta.columnMapping.mode' = 'name'.",
  },
  {
    cause: 'invalid-name',
    classes: 'INVALID_SCHEMA_OR_RELATION_NAME IDENTIFIER_TOO_MANY_NAME_PARTS TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS INVALID_ATTRIBUTE_NAME_SYNTAX',
    synapse: [103, 117, 1038],
    states: '42622',
    words: [
      '<name> is not a valid (name|identifier)', 'identifier that starts with <name> is too long', 'zero-length delimited identifier', 'improper qualified name …: <name>',
      'names? (cannot|can.t|must not) contain special char', 'Invalid (table|database|schema) name:? <name>',
    ],
    broad: '42602 42939 INVALID_*_NAME',
    summary: 'The name[ {name}] is not allowed here.',
    reason: 'It is empty or too long, has too many parts, or holds characters that the catalog refuses even in quotes.',
    resolution: 'Use letters, digits and underscores, in at most three parts: catalog.schema.table.',
  },
  {
    cause: 'duplicate-column',
    classes: `COLUMN_ALREADY_EXISTS FIELD_ALREADY_EXISTS FIELDS_ALREADY_EXISTS DELTA_DUPLICATE_COLUMNS_FOUND DUPLICATE_ASSIGNMENTS DELTA_CONFLICT_SET_COLUMN
      DUPLICATE_COLUMN_NAME INCOMPATIBLE_DATA_FOR_TABLE.AMBIGUOUS_COLUMN_NAME`,
    snowflake: [2025, 1430],
    synapse: [264, 2705, 4506, 8156],
    states: '42701 42711 42S21',
    words: [
      'column (with name |name )?<column> (of relation <table> )?(already exists|(is |was )?specified (more than once|multiple times))', 'duplicate column(.s.|s)? [^:\\n]{0,80}: <column>', 'duplicate column( name)?:? <column>',
      'Column name <column> in table <table> is specified more than once', 'multiple assignments to same column <column>', 'contains duplicate columns', 'because <column> already exists in', 'duplicate name <column>',
    ],
    broad: '*DUPLICATE_*COLUMN*',
    summary: 'The column[ {column}] stands twice.',
    reason: 'A table or a write can have each column once, and names that differ only in letter case count as one.',
    resolution: 'Give one of them another name with AS. After a join, list the columns in place of *.',
  },
  {
    cause: 'ambiguous-column',
    classes: 'AMBIGUOUS_REFERENCE AMBIGUOUS_REFERENCE_TO_FIELDS AMBIGUOUS_COLUMN_OR_FIELD AMBIGUOUS_COLUMN_REFERENCE AMBIGUOUS_NAME',
    snowflake: [2028],
    synapse: [209],
    states: '42702',
    words: ['(reference|column|field|alias) <column> (is|are) ambiguous', 'ambiguous (column name|reference to (column name|the field)) <column>'],
    broad: '*AMBIGUOUS_*COLUMN*',
    summary: 'The name[ {column}] could mean more than one column.',
    reason: 'Several of the tables in the query have a column of that name.',
    resolution: "Put its table's name or alias before it, or give the columns different names with AS.",
  },
  {
    cause: 'already-exists',
    classes: 'TABLE_OR_VIEW_ALREADY_EXISTS TEMP_TABLE_OR_VIEW_ALREADY_EXISTS SCHEMA_ALREADY_EXISTS TABLE_ALREADY_EXISTS DELTA_TABLE_ALREADY_EXISTS',
    snowflake: [2002],
    synapse: [2714, 1779, 1801, 1913],
    states: '42P07 42P06 42P04 42S01 42723',
    words: [
      '(table|view|schema|database|relation|object|catalog|function|index|type|constraint|volume) (with name )?<name> (because it )?already exists', 'There is already an object named <name>', 'AlreadyExistsException', 'multiple primary keys for table <table>', 'already has a primary key',
    ],
    broad: '*ALREADY_EXIST* 42710 42K04',
    hints: ['already exists', 'already (in use|been created)'],
    summary: 'The name[ {name}] is already taken.',
    reason: 'The statement creates something that exists, perhaps from an earlier run.',
    resolution: 'Add IF NOT EXISTS to keep what is there, or choose another name. OR REPLACE would discard it.',
  },
];
