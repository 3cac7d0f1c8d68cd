import type { Rule } from '../rule.ts';

const ABSENT = "(does not exist|doesn't exist|(was |is )?not found|can ?not be found|could not be found)";

const LETTER_CASE = {
  snowflake:
    'Snowflake reads a name without quotes as upper case, and one in double quotes exactly as written: "orders" and orders are two names. It also hides what your role may not use.',
  postgres: 'PostgreSQL reads a name without quotes as lower case, so one created with capitals needs double quotes.',
};

/** A name or path that leads to nothing. */
// prettier-ignore
export const MISSING: Rule[] = [
  {
    cause: 'schema-not-found',
    classes: 'MISSING_CATALOG_NAME MISSING_SCHEMA_NAME MISSING_DATABASE_FOR_V1_SESSION_CATALOG',
    snowflake: [90105, 90106],
    words: ['does not have a current (database|schema)', 'no (database|schema|catalog) (has been |is |was )?(selected|specified|chosen)', '(Schema|Catalog) must be specified when session', 'Database name (is|cannot be) (empty|null|missing)'],
    summary: 'No database or schema is chosen.',
    reason: 'The statement leaves it out, and the connection has no default, or one that the user may not use. Schemas and tables cannot be listed or found without it.',
    resolution: 'Set a default database and schema in the connection, run USE first, or write the name in full: database.schema.table.',
  },
  {
    cause: 'column-not-found',
    classes: `UNRESOLVED_COLUMN UNRESOLVED_FIELD UNRESOLVED_MAP_KEY UNRESOLVED_USING_COLUMN_FOR_JOIN FIELD_NOT_FOUND COLUMN_NOT_FOUND COLUMN_NOT_DEFINED_IN_TABLE
      DELTA_MERGE_UNRESOLVED_EXPRESSION CANNOT_RESOLVE_DATAFRAME_COLUMN CANNOT_RESOLVE_STAR_EXPAND MISSING_COLUMN`,
    broad: '*COLUMN_NOT_FOUND* *COLUMN_DOES_NOT_EXIST *NON_EXISTING_COL* MISSING_ATTRIBUTES DELTA_CANNOT_RESOLVE_* DELTA_MISSING_*COLUMN *_UNRESOLVED_COLUMN*',
    snowflake: [904],
    synapse: [207, 1911, 4104],
    states: '42703 42S22',
    words: [
      'with name <column> cannot be resolved', `(column|field) <column> (of relation <table> |in \\w+ (list|clause) )?(cannot be resolved|is not defined|${ABSENT})`, 'No such struct field <column>( in <choices>)?', 'cannot resolve <column> (given|in \\w+ (clause|condition))',
      'invalid identifier <column>', 'Invalid column name <column>', 'multi-part identifier <column> could not be bound', '(Table <table> )?does not have a column (named|with name) <column>', 'Could not find key <column> in struct',
      "(Unable to|Couldn't) find (the )?column <column>", 'column name does not exist in target table: <column>', 'Columns with names: <column> do not exist', 'partition.s. <column> cannot be found', '<column> is not a valid partition column', 'Partition column <column> not found', 'Unknown (column|field) <column>', 'Cannot resolve column name <column>', 'Cannot find (column|field) <column>', 'Column <column> referenced …(not found|does not exist)', 'Can\'t find (required partition )?column <column>', '<column> is not a partition column', 'column not found: <column>', 'Columns? not found in table <table>: <column>', 'Invalid (table alias or )?column reference <column>', 'column <column> (specified in USING clause|named in key|referenced in \\w+ key constraint) does not exist', 'Column <column> (is )?not present', 'Resolved attribute.s. (?<column>\\w{1,128})\\S* missing', 'Referenced update column <column>', 'Column name <column> does not exist',
    ],
    summary: 'The column[ {column}] was not found[ in {table}].',
    reason: 'None of the tables in that part of the statement has a column of that name.',
    resolution: "Compare the name with the source's columns. If they come from a file, check that its header and separator were read rightly. Text goes in single quotes.",
    on: LETTER_CASE,
  },
  {
    cause: 'function-not-found',
    classes: 'UNRESOLVED_ROUTINE ROUTINE_NOT_FOUND UNRESOLVABLE_TABLE_VALUED_FUNCTION FUNCTION_NOT_FOUND',
    snowflake: [2140, 2141, 2143],
    synapse: [195, 2812, 4121],
    words: [
      'Cannot resolve (routine|function) <name>', 'Undefined function:? <name>', `(?<!Copy )(function|routine|procedure) (with name )?<name>([(][^)]{0,200}[)])? (not registered|${ABSENT})`, 'Unknown (user-defined )?(table )?functions? <name>',
      '<name> is not a recognized built-in function', 'Could not find stored procedure <name>', 'resolve <name> to a table-valued function', 'user-defined function or aggregate <name>',
    ],
    broad: '42883',
    summary: 'The function[ {name}] was not found.',
    reason: "It is misspelt, belongs to another warehouse's SQL or a later version, or takes arguments of other types.",
    resolution: "Look up this warehouse's name for it. Write a function of your own with its schema.",
  },
  {
    cause: 'table-not-found',
    classes: 'TABLE_OR_VIEW_NOT_FOUND TABLE_NOT_FOUND VIEW_NOT_FOUND DELTA_TABLE_NOT_FOUND DELTA_CANNOT_REPLACE_MISSING_TABLE TABLE_DOES_NOT_EXIST',
    synapse: [208, 1088, 3701, 4701, 4902],
    states: '42P01',
    words: [
      `(?<!(constraint|trigger|policy) \\S{1,130} (of|for) )(table|view|relation|object) (with name )?<table> ${ABSENT}(?! because schema)`, '(Table|view) not found:? <table>', 'Invalid object name <table>', 'Cannot (find|drop) the (object|table) <table>', 'missing FROM-clause entry for table <table>', 'NoSuchTableException|UndefinedTable', "(Couldn't|Could not|Unable to) find table <table>", 'Referenced table <table> not found',
    ],
    broad: '42S02 *TABLE_NOT_FOUND*',
    hints: ['Object does not exist', 'EntityNotFoundException|Entity Not Found', 'Table not found'],
    summary: 'The table or view[ {table}] was not found.',
    reason: 'It is misspelt, lies in another schema or database, or has not been created yet.',
    resolution: 'Write the name in full and check it against the list of tables. An INSERT into chosen columns needs the table to exist, so create it first.',
    on: LETTER_CASE,
  },
  {
    cause: 'schema-not-found',
    classes: 'SCHEMA_NOT_FOUND CATALOG_NOT_FOUND NO_SUCH_CATALOG_EXCEPTION REQUIRES_SINGLE_PART_NAMESPACE DEFAULT_DATABASE_NOT_EXISTS SCHEMA_DOES_NOT_EXIST CATALOG_DOES_NOT_EXIST',
    synapse: [911, 2760, 4060],
    states: '3F000 3D000',
    words: [
      `(schema|database|catalog|namespace) (with name |name )?<schema> (either )?${ABSENT}`, `(schema|database) ${ABSENT}: <schema>`, 'single-part namespace, but got <schema>', 'Unknown database <schema>', 'Database: <schema> not found', 'Cannot open database <schema>', 'No catalog . schema named <schema>', 'NoSuch(Database|Namespace|Catalog)Exception',
    ],
    summary: 'The schema, database or catalog[ {schema}] was not found.',
    reason: 'It is misspelt, has not been created, or is hidden from this user.',
    resolution: 'Check each part of the name and the defaults of the connection, or create it first.',
    on: LETTER_CASE,
  },
  {
    cause: 'path-not-found',
    classes: 'FAILED_READ_FILE.FILE_NOT_EXIST DELTA_FILE_NOT_FOUND_DETAILED HIVE_FILE_NOT_FOUND',
    words: ['underlying files have been updated', 'referenced in the transaction log cannot be found'],
    summary: 'A file[ {file}] is gone since it was listed.',
    reason: 'Another program replaced or removed it, or the statement overwrites the files that it reads.',
    resolution: 'Let other writers finish, run REFRESH TABLE if the file belongs to a table, and run again.',
  },
  {
    cause: 'path-not-found',
    classes: 'PATH_NOT_FOUND DELTA_PATH_DOES_NOT_EXIST LOAD_DATA_PATH_NOT_EXISTS UC_VOLUME_NOT_FOUND DELTA_FILE_NOT_FOUND DELTA_FILE_OR_DIR_NOT_FOUND DELTA_EMPTY_DIRECTORY CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE',
    snowflake: [100112],
    synapse: [4860, 13807],
    states: '58P01',
    words: [
      'Path does not exist: <file>', "<file> doesn't exist, or is not a Delta", 'No files found that match the pattern <file>', `(stage|volume|bucket|external location) <name> ${ABSENT}`, `(file|directory|path|folder|location) <file> ${ABSENT}`, 'not accessible because (the )?(location|content of)', `File ${ABSENT}: <file>`,
      '(could not|Cannot) (open|stat) file <file>…(No such file|cannot find)', 'No such file or directory(: <file>)?', 'FileNotFoundException|NoSuchKey|NoSuchBucket|BlobNotFound|PathNotFound', 'specified (key|bucket|path|blob|container) does not exist',
      'Input path does not exist', 'Container <name> in account …not found', 'specified filesystem does not exist', 'Content of directory …cannot be listed', '(?<![\\d.-])[(]404[)]', 'Missing cloud file system scheme', 'system cannot find the (file|path)', '<file> is a directory', 'directory on path <file> cannot be listed', 'File <file> cannot be opened because it does not exist', 'HTTP (GET error|Error)…404',
    ],
    broad: '42K03 *PATH_NOT_FOUND *FILE_NOT_* *VOLUME_NOT_FOUND *EXTERNAL_LOCATION_DOES_NOT_EXIST NO_PARENT_EXTERNAL_LOCATION*',
    hints: ['(file|path|directory|folder|blob).{0,200}(not found|does not exist)', 'no files', '\\b404\\b'],
    summary: 'The file or folder[ {file}] was not found.',
    reason: 'Nothing is at that path as the warehouse sees it, or no file there matches the pattern.',
    resolution: 'Check the spelling and letter case, and that the files have arrived. A path on your own computer means nothing to a remote warehouse.',
  },
];
