import type { Rule } from '../rule.ts';

/** Failures that a whole family of codes shares. The warehouse's own line carries the particulars. */
// prettier-ignore
export const VAGUE: Rule[] = [
  {
    cause: 'unsupported',
    words: ['(ClassNotFound|NoClassDefFound|NoSuchMethod|UnsupportedClassVersion)(Exception|Error)(: <name>)?', 'compiled by a more recent version', 'No module named <name>', '<name> is required for this operation', 'Required module <name>', 'No FileSystem for scheme:? <name>', 'No suitable driver'],
    broad: '46103 CANNOT_LOAD_*_CLASS DELTA_MISSING_*_CLASS DELTA_CONFIGURE_SPARK_SESSION*',
    summary: 'A library[ ({name})] that the statement needs is missing, or is of another version.',
    reason: 'Connectors, file formats and functions of your own must be installed where the statement runs, and be built for that version.',
    resolution: 'Install the build that matches the runtime, and remove other copies of it.',
  },
  {
    cause: 'bad-value',
    broad: '38* 39* UDF_* *_USER_FUNCTION_ERROR PYTHON_*_ERROR',
    hints: ['PythonException', 'JavaScript execution error', 'Python Interpreter Error'],
    summary: 'A function of your own failed[: {detail}].',
    reason: 'Its code raised an error on one of the rows, often on a NULL or on a value of another type.',
    resolution: 'Find the last line of its trace in the original message, and make the function handle that value.',
  },
  {
    cause: 'warehouse-fault',
    snowflake: [603],
    words: ['Processing aborted due to error', 'SQL execution internal error', 'ExecutorLostFailure|FetchFailedException|SparkContext (was|has been) (shut ?down|stopped)'],
    broad: `XX* 58000 58030 56000 56K00 KD000 *INTERNAL_ERROR* HIVE_UNKNOWN_ERROR HIVE_METASTORE_ERROR HIVE_FILESYSTEM_ERROR HIVE_WRITER_* ICEBERG_FILESYSTEM_ERROR ICEBERG_WRITER_*
      REMOTE_TASK_* REMOTE_HOST_GONE NO_NODES_AVAILABLE PAGE_TRANSPORT_* COMPILER_ERROR DELTA_UNEXPECTED_* DELTA_CHECKPOINT_* DELTA_INVALID_COMMITTED_VERSION DELTA_*SPARK_SESSION_NOT_*
      DELTA_*INVARIANT_VIOLATION DELTA_NUM_RECORDS_MISMATCH DELTA_CANNOT_GENERATE_* DELTA_FAILED_FIND_* DELTA_ITERATOR_* DELTA_MERGE_MATERIALIZE_* DELTA_DUPLICATE_ACTIONS_FOUND`,
    hints: ['internal (server )?(error|exception)', 'InternalServerException', 'NullPointerException|AssertionError|assertion failed', 'Msg \\d+, Level 2\\d', 'severe error occurred', '(HTTP|status)\\D{1,12}500\\b'],
    summary: 'The warehouse failed within itself[: {detail}].',
    reason: 'It names no fault of the statement or its rows. A machine or the storage may have failed, or the statement met a bug.',
    resolution: 'If it was a write, look whether it went through. Then run it again, and if it repeats, send the original message to the vendor.',
  },
  {
    cause: 'bad-value',
    hints: [
      'Invalid Input Error', 'cannot take (the )?(square root|logarithm)', 'invalid (regular expression|floating point operation|length parameter|escape)', 'PatternSyntaxException', 'must (not be negative|be (positive|non-?negative|between|greater than))',
      'negative \\w+ length', 'cannot (extract|deconstruct|call \\w+ on|get array length of) …(scalar|object|array)', 'units? <value> not (recognized|supported)', 'out of (range|bounds)',
    ],
    summary: 'The warehouse was given something that it cannot use[: {detail}].',
    reason: 'One value or argument that cannot be computed stops the statement.',
    resolution: 'Correct the value that the message names.',
  },
  {
    cause: 'invalid-query',
    broad: `42* 21* 25* 27* 2B* 2F* 3B* 07* 55000 51024 KD003 KD005 KD009 MISSING_* INVALID_*_REFERENCE INVALID_ORDER_BY INVALID_WINDOW_* INVALID_VIEW INVALID_LIMIT_CLAUSE INVALID_ROW_FILTER
      EXPRESSION_NOT_* NESTED_AGGREGATION NESTED_WINDOW FUNCTION_NOT_AGGREGATE FUNCTION_NOT_WINDOW VIEW_IS_* DUPLICATE_NAMED_QUERY DUPLICATE_WINDOW_NAME`,
    hints: [
      '(Binder|Catalog|Dependency|TransactionContext) Error', 'AnalysisException|_LEGACY_ERROR_TEMP_[01]', 'SQL compilation error', 'SemanticException', '\\[DELTA_[A-Z_.]+\\]', 'Msg \\d+, Level 1[16]',
      '(must appear|is not) in (the )?select list', 'specified more than once', 'requires an? \\w+ clause', 'cannot be nested', 'must be marked', 'has not been populated', 'is not yet defined', 'cannot (drop|alter|change|rename|truncate|use) ', 'invalid reference to FROM',
    ],
    summary: 'The warehouse refused the statement[: {detail}].',
    reason: 'The SQL is well formed, but its parts do not fit together or do not fit the objects that it names.',
    resolution: 'Change the part that the message names. Running the inner queries one by one shows where it starts.',
  },
];
