import type { Rule } from '../rule.ts';

/** Columns that do not pair, in number, name or type. */
// prettier-ignore
export const COLUMNS: Rule[] = [
  {
    cause: 'column-mismatch',
    classes: `INSERT_COLUMN_ARITY_MISMATCH INSERT_PARTITION_COLUMN_ARITY_MISMATCH DELTA_INSERT_COLUMN_ARITY_MISMATCH NUM_COLUMNS_MISMATCH
      CREATE_VIEW_COLUMN_ARITY_MISMATCH ASSIGNMENT_ARITY_MISMATCH INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH COPY_INTO_COLUMN_ARITY_MISMATCH`,
    snowflake: [2020, 1789],
    synapse: [109, 110, 116, 120, 121, 205, 213, 8158, 8159, 10709],
    states: '21S01 21S02 42826',
    words: [
      'Cannot write to <table>, (the reason is )?(too many|not enough)', '<table> requires that the data to be inserted have the same number', '(same|equal) number of (result )?(columns|expressions)',
      'table <table> has \\d+ columns but \\d+ values', 'Insert value list does not match column list', 'INSERT has more (expressions|target columns)', 'Column name or number of supplied values does not match',
      '(more|fewer) (columns in the INSERT statement|items than the insert list)', 'Inline table expected \\d+ columns', 'table <table> has \\d+ columns available but', 'Mismatch(ed)? (in )?(the )?number of columns', 'number of columns (doesn\'t|does not) match', 'number of inserted values cannot match', 'same number of partition columns', 'column number of the existing table <table>', 'supports only a single column', 'subquery (has too (many|few) columns|must return only one)', '(declares|has) \\d+ columns but query produces', 'Column alias list has \\d+ entries', 'Column name/value mismatch', 'VALUES lists must all be the same length', 'invalid number of result columns', 'different number of fields',
    ],
    summary: 'The query does not have as many columns as its target[ {table}].',
    reason: 'Columns pair by position here, so both sides need the same number.',
    resolution: 'List the columns to fill after the table name, and select exactly those, in that order. Both halves of a UNION must agree too.',
    on: { spark: 'INSERT ... BY NAME pairs them by name.', duckdb: 'INSERT ... BY NAME pairs them by name.' },
  },
  {
    cause: 'column-mismatch',
    snowflake: [100080],
    words: [
      'Number of columns in file .\\d+. does not match', 'Expected Number of Columns: \\d+ Found', 'extra data after last expected column', 'missing data for column <column>', 'row field count is \\d+, expected',
      '(Too many|Not enough) columns in (the|this) line', 'Column count mismatch', 'can produce one and only one column',
    ],
    summary: 'A line of the file[ {file}] has the wrong number of fields.',
    reason: 'The file has other columns than expected, its separator is another, or a value holds the separator or a line end without quotes.',
    resolution: 'Look at the line, and check the separator, quote and header options. If the file really has other columns, name the ones that it fills.',
  },
  {
    cause: 'type-mismatch',
    classes: `DELTA_FAILED_TO_MERGE_FIELDS DELTA_MERGE_INCOMPATIBLE_DATATYPE DELTA_MERGE_INCOMPATIBLE_DECIMAL_TYPE CANNOT_MERGE_SCHEMAS CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE
      FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH HIVE_PARTITION_SCHEMA_MISMATCH AVRO_INCOMPATIBLE_READ_TYPE DELTA_FAILED_MERGE_SCHEMA_FILE`,
    words: [
      'Failed to merge fields <column>', 'Failed to merge incompatible data types <type> and <from>', 'Parquet column cannot be converted(…Column: <column>, Expected: <type>, Found: <from>)?',
      'reading Parquet column <column>. Expected Spark type <type>, actual Parquet type <from>', "Field (?<column>\\S{1,200}?)'s type <from> in …is incompatible with type <type>",
      'column <column> in table <table> is declared as type <type>', 'Column <column> of type <type> is not compatible with external data type <from>', 'SchemaColumnConvertNotSupported',
      'Failed to merge incompatible schemas', 'cannot be cast to (class )?(java|org[.]apache|parquet)', 'Unable to read …expected \\w+ found', 'is not compatible with …(type|parquet)', 'Found \\w+, expecting (union|\\w+)\\b(?<=string|long|int|union)', 'Unsupported (Trino|Presto) column type', 'Malformed Parquet file…(type|Expected)', 'column <column> (of|in) …is declared as type',
    ],
    summary: 'The column[ {column}] has one type in the data and another in the table or in other files.',
    reason: 'Files with types of their own are not converted on the way in.[ Here {from} meets {type}.] Text files whose types were guessed do the same.',
    resolution: 'Cast the column to the table\'s type in a SELECT, reading files of different types apart, or widen the table\'s column.',
  },
  {
    cause: 'column-mismatch',
    classes: `DELTA_METADATA_MISMATCH DELTA_READ_SOURCE_SCHEMA_CONFLICT _LEGACY_ERROR_TEMP_DELTA_0007 DELTA_CREATE_TABLE_SCHEME_MISMATCH DELTA_INSERT_COLUMN_MISMATCH DELTA_COLUMN_NOT_FOUND_IN_MERGE
      INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_FIND_DATA INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS
      INCOMPATIBLE_DATA_FOR_TABLE.STRUCT_MISSING_FIELDS INCOMPATIBLE_DATA_FOR_TABLE.UNEXPECTED_COLUMN_NAME COPY_INTO_SCHEMA_MISMATCH_WITH_TARGET_TABLE UNKNOWN_FIELD_EXCEPTION`,
    states: '42KD7 42KDG',
    words: [
      'schema mismatch (was )?detected', 'missing fields: <column>', 'Number of column in CSV header is not equal', 'CSV header does not conform', 'Cannot write extra (columns|fields) <column>', 'Cannot find data for (the )?output column <column>', 'Column <column> is not specified in INSERT', 'specified schema does not match',
      'unknown fields? during parsing: <column>', 'schema mismatch in glob(: column <column>)?', 'Schema mismatch between globbed files', 'find the column <column> of the target table',
      'Schema change detected', 'source and target (schemas?|columns) …(match|differ)', 'Spark Dataframe and SQL Server table have differing', '(Partition columns|partitioning) do(es)? not match', 'schema doesn\'t match the actual schema', 'Partition spec is invalid', 'column mapping …(does not match|is invalid)', 'Number of columns in the external table', 'bucket count …does not match', 'ColumnMapping does not match up', 'differing numbers of columns',
    ],
    broad: '*SCHEMA_MISMATCH* *COLUMNS_MISMATCH *ARITY_MISMATCH* *SIZE_MISMATCH DELTA_UNEXPECTED_*PARTITION* CONFLICTING_PARTITION_COLUMN_NAMES',
    hints: ['(schemas?|columns?) (mismatch|(do|does) not match)', 'number of (columns|fields)'],
    summary: 'The data and the table[ {table}] do not have the same columns.',
    reason: 'A column was added, removed or renamed on one side, and the write may not change the table.',
    resolution: "Rename a column that is the same under another name. Add a new one with ALTER TABLE ... ADD COLUMN, or let the write add it: COPY_OPTIONS ('mergeSchema' = 'true'), or WITH SCHEMA EVOLUTION.",
    on: { duckdb: 'In a %duckdb cell, union_by_name = true reads files whose columns differ.' },
  },
  {
    cause: 'type-mismatch',
    classes: `DATATYPE_MISMATCH INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST CANNOT_UP_CAST_DATATYPE CANNOT_CAST_DATATYPE INCOMPATIBLE_COLUMN_TYPE
      DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION INVALID_EXTRACT_BASE_FIELD_TYPE INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE`,
    snowflake: [2023, 1044, 1038, 1065],
    synapse: [206, 257, 305, 306, 402, 468, 529, 4145, 8116, 8117],
    states: '42804 42846 42K09 42825',
    words: [
      'Cannot safely cast <column>:? <from> to <type>', 'Cannot up cast <column> from <from> to <type>', 'column <column> is of type <type> but expression is of type <from>', 'Cannot resolve <name> due to data type mismatch',
      'Expression type does not match column data type, expecting <type> but got <from> for column <column>', 'Invalid argument types for function <name>', 'operator does not exist', 'Operand type clash: <from> is incompatible with <type>',
      '(Implicit|Explicit) conversion from data type <from> to <type> is not allowed', 'Insert query has mismatched column types', 'No function matches the given name and argument types .(?<name>[^(]{1,99})',
      'Cannot (compare|mix) values of type <from> and (type )?<type>', 'Unimplemented type for cast', 'cannot cast type <from> to <type>', 'cannot be applied to', 'cannot be used with arguments of types?', 'Cannot apply operator', 'Unexpected parameters .…. for function <name>',
      'Invalid column type from bcp client( for (?<column>colid \\d+))?', 'Could not choose a best candidate function', 'is not a valid external type for schema', 'can not accept object', 'Illegal Parquet type', 'Unable to read column <column>', '(argument of \\w+|WHERE clause) must (be type|evaluate to)', 'Wrong (data )?type', 'STRUCT to STRUCT cast', 'Cannot (combine|deduce template) types?', 'cannot be cast automatically', 'Unsupported data type conversion|Unsupported cast', 'is not a numeric column', 'invalid type \\[', 'types <from> and <type> (cannot be matched|are incompatible)', 'Can ?not convert parameter <name> of type', 'extract a value from <column>',
    ],
    broad: '*TYPE_MISMATCH* INCOMPATIBLE_DATA_FOR_TABLE 22005 2200G',
    hints: ['(?<!\\w)(data )?type mismatch', 'Mismatch Type Error', 'ClassCastException', '(cannot|could not) determine (data |polymorphic )?type', 'cannot cast <from> to <type>', 'incompatible (data )?types?'],
    summary: 'A value[ for {column}] has a type[ ({from})] that does not fit[ {type}] here.',
    reason: 'The warehouse does not convert between these types by itself.',
    resolution: 'Check that the columns are in the order that the target expects, then convert the value with CAST or change the column\'s type.',
  },
];
