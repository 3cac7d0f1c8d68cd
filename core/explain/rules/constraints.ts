import type { Rule } from '../rule.ts';

/** Rows that a table's keys and constraints turn away. */
// prettier-ignore
export const CONSTRAINTS: Rule[] = [
  {
    cause: 'duplicate-key',
    classes: 'DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE MERGE_CARDINALITY_VIOLATION MERGE_TARGET_ROW_MULTIPLE_MATCHES',
    snowflake: [100090],
    synapse: [8672],
    states: '21506 23K01 42P18',
    words: [
      'multiple source rows', 'same target row', 'same row (twice|more than once)', 'cannot affect row a second time',
      'Duplicate row detected during DML( action Row Values: \\[<value>)?', 'matched more than one source row', 'target table with multiple rows of the source',
    ],
    summary: 'Several source rows match one row of the table.',
    reason: 'The source has a key more than once, and nothing says which of its rows should win.',
    resolution: 'Count the source rows of each key. If the key is incomplete, add the missing column to ON. If the rows are versions, keep the latest with row_number() OVER (PARTITION BY key ORDER BY time DESC) = 1.',
  },
  {
    cause: 'duplicate-key',
    synapse: [2601, 2627, 1505],
    states: '23505',
    words: [
      'Key [(](?<column>[^)]{1,200})[)]=[(](?<value>[^\\n]{0,300})[)] (already exists|is duplicated)', 'duplicate key value violates unique constraint( <name>)?',
      'Duplicate key "(?<column>[^:"]{1,200}): (?<value>[^"]{0,300})"', 'constraint violat(ion|ed): duplicate key <value>', 'Violation of (PRIMARY|UNIQUE) KEY constraint <name>',
      'Cannot insert duplicate key( row)? in object <table>', 'duplicate key value is [(](?<value>[^)]{0,300})', 'could not create unique index <name>', 'UniqueViolation', 'contains duplicates on indexed column',
    ],
    summary: 'A key[ ({column})] would stand twice in the table[ {table}].',
    reason: 'A primary key or unique constraint[ ({name})] allows each key once. This one is in the table already, or twice in the new rows.',
    resolution: 'Check whether these rows were loaded before. To update the rows that are there, use MERGE in place of INSERT.',
  },
  {
    cause: 'duplicate-key',
    classes: 'DUPLICATED_MAP_KEY DUPLICATE_KEY',
    words: ['Duplicate map key <value>', 'Found duplicate keys <name>', 'Map keys must be unique', 'Duplicate field key <value>'],
    summary: 'A map or a list of options has one key twice.',
    reason: 'Each key can have only one value.',
    resolution: 'Make the keys distinct, or collect the values of a key into an array.',
  },
  {
    cause: 'constraint-violation',
    classes: `DELTA_NOT_NULL_CONSTRAINT_VIOLATED DELTA_MISSING_NOT_NULL_COLUMN_VALUE DELTA_NEW_NOT_NULL_VIOLATION NOT_NULL_CONSTRAINT_VIOLATION
      NOT_NULL_ASSERT_VIOLATION INCOMPATIBLE_DATA_FOR_TABLE.NULLABLE_COLUMN AVRO_CANNOT_WRITE_NULL_FIELD`,
    snowflake: [100072],
    synapse: [515],
    states: '23502',
    words: [
      'NOT NULL constraint failed: (<table>[.](?=[^.\\n]+$))?(?<column>[^\\n]{1,200})', 'NOT NULL constraint violated for column: <column>', 'null value in column <column>', 'violates not-null constraint',
      'NULL result in a non-nullable column', 'column <column> with error: NULL', 'Cannot insert the value NULL into column <column>', 'Column <column>,? (which has a NOT NULL|does not allow (DBNull|nulls))',
      'NULL value not allowed for NOT NULL column: <column>', 'new NOT NULL constraint on <column>', 'NULL value appeared in non-nullable field(: <column>)?', 'to non-null column <column>',
      'column <column> (of relation <table> )?contains null values', 'NotNullViolation',
    ],
    notNull: true,
    summary: 'The column[ {column}] cannot be NULL.',
    reason: 'It is declared NOT NULL or is part of the primary key, and a row has no value for it.',
    resolution: 'Check that the load fills this column, and supply the missing values, as with coalesce. If it may be empty, use ALTER COLUMN ... DROP NOT NULL.',
  },
  {
    cause: 'constraint-violation',
    classes: 'DELTA_REPLACE_WHERE_MISMATCH DELTA_REPLACE_ON_OR_USING_TABLE_CONSTRAINT_VIOLATION',
    states: '44000',
    words: ['does not (match replaceWhere|conform to partial table overwrite condition or constraint) <value>'],
    summary: 'Some new rows lie outside the REPLACE WHERE condition.',
    reason: 'Every row written must meet the condition, or the next run would not replace it.',
    resolution: 'Widen the condition to cover the new rows, or load the others with a statement of their own.',
  },
  {
    cause: 'constraint-violation',
    states: '23503',
    words: [
      'violates foreign key constraint( (?=")<name>)?', '(FOREIGN KEY|REFERENCE) constraint (?=["\'])<name>', 'referenced in a foreign key',
      'Key [(](?<column>[^)]{1,200})[)]=[(](?<value>[^)]{0,300})[)] is (not present|still referenced)', 'because key <value> (does not exist|is still referenced)',
    ],
    summary: 'The write breaks a foreign key[ ({name})].',
    reason: 'A row would refer to a key that the other table does not have.',
    resolution: 'Load the table that is referred to first, and find the keys that it lacks with an anti join.',
  },
  {
    cause: 'constraint-violation',
    classes: 'DELTA_VIOLATE_CONSTRAINT_WITH_VALUES DELTA_NEW_CHECK_CONSTRAINT_VIOLATION CHECK_CONSTRAINT_VIOLATION NEW_CHECK_CONSTRAINT_VIOLATION CONSTRAINT_VIOLATION',
    synapse: [547],
    states: '23514 23513 23512 23P01',
    words: [
      'CHECK constraint failed on table <table> with expression (?<name>[^\\n]{1,200})', 'CHECK constraint <name> …violated', 'with values: - <column> : <value>', '(violates|conflicted with the) (check|exclusion) constraint <name>',
      'violate the new CHECK constraint( (?<name>[^\\n]{1,200}[)]))?', 'no partition of relation <table> found for row',
    ],
    broad: '23*',
    hints: ['Constraint Error', 'InvariantViolationException', 'IntegrityError'],
    summary: 'A row breaks a constraint[ ({name})] of the table[ {table}].',
    reason: 'The table takes only rows that meet its constraints, and one row that does not stops the whole write.',
    resolution: 'Select the source rows that fail the condition and correct them. If they are right, change the constraint.',
  },
];
