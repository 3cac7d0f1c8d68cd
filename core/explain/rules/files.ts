import type { Rule } from '../rule.ts';

/** A file that is not what it is read as. */
// prettier-ignore
export const FILES: Rule[] = [
  {
    cause: 'malformed-file',
    classes: `DELTA_VERSIONS_NOT_CONTIGUOUS DELTA_STATE_RECOVER_ERROR DELTA_TXN_LOG_FAILED_INTEGRITY DELTA_TRUNCATED_TRANSACTION_LOG DELTA_METADATA_ABSENT DELTA_METADATA_ABSENT_EXISTING_CATALOG_TABLE
      DELTA_MISSING_PART_FILES DELTA_NO_COMMITS_FOUND ICEBERG_MISSING_METADATA ICEBERG_INVALID_METADATA`,
    broad: 'DELTA_DELETION_VECTOR_* DELTA_UNRECOGNIZED_LOGFILE DELTA_UNRECOGNIZED_FILE_ACTION DELTA_MISSING_COMMIT_* DELTA_MISSING_FILES_* HIVE_INVALID_METADATA XX001 XX002',
    words: ['Versions …are not contiguous', 'transaction log has failed integrity'],
    summary: "The table's own log is damaged or incomplete.",
    reason: 'Files of the log were removed or overwritten, as by a lifecycle rule of the storage or a copy made by hand.',
    resolution: 'Stop writing to the table, and restore the missing files from a backup or from the versions that the storage keeps.',
  },
  {
    cause: 'malformed-file',
    classes: 'INVALID_UTF8_STRING MALFORMED_CHARACTER_CODING',
    snowflake: [100144],
    states: '22021 22P05',
    words: ['invalid byte sequence for encoding <name>(: <value>)?', 'Invalid (UTF-?8|unicode)', 'not utf-8 encoded', 'null character not permitted', 'has no equivalent in encoding', 'codec can.t decode', 'MalformedInputException', 'Potential conversion error while reading VARCHAR'],
    summary: 'The file[ {file}] is not in the encoding that it is read in.',
    reason: 'Some of its bytes are not valid text. Files from Windows programs are often Windows-1252 or UTF-16, not UTF-8.',
    resolution: 'Set the encoding option to the one that the file was saved in, or save it as UTF-8.',
  },
  {
    cause: 'malformed-file',
    classes: 'FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER CANNOT_READ_FILE_FOOTER DELTA_FAILED_READ_FILE_FOOTER',
    words: [
      '<file> is not a Parquet file', 'No magic bytes found at end of file <file>', 'File <file> too small to be a Parquet', 'Could not read footer', '(Not (a )?valid|Malformed|Invalid|Corrupt\\w*) (Parquet|ORC|Avro) file(:? (?=\\S+/)<file>)?', 'magic (number|bytes)',
      'end of (GZIP|ZSTD|compressed)( stream)?(: <file>)?', 'Error parsing the parquet file', 'minimum file footer', '(Parquet|ORC|Avro|gzip|zip) file …(corrupt|truncated)', 'Invalid (postscript|data: TProtocol)', 'TProtocolException', 'Unknown frame descriptor', 'ParquetDecodingException', 'Failed to decompress|decompression (error|failed)', 'Not an Avro data file', 'not in GZIP format|not a GZIP stream|incorrect header check', 'Unexpected end of (ZLIB )?input stream', 'Parquet file size is 0', 'not a valid DuckDB database',
    ],
    summary: 'The file[ {file}] is damaged, or is not in the format that it is read as.',
    reason: 'It may be empty, cut short, still being written, or a file of another kind in the same folder.',
    resolution: 'Check its size and real format. Fetch it again, or set the format and the pattern of file names to fit.',
  },
  {
    cause: 'malformed-file',
    classes: 'UNABLE_TO_INFER_SCHEMA DELTA_FAILED_INFER_SCHEMA COPY_INTO_SOURCE_SCHEMA_INFERENCE_FAILED UNSUPPORTED_FEATURE.QUERY_ONLY_CORRUPT_RECORD_COLUMN',
    words: ['Unable to infer schema', 'Error when sniffing file <file>', 'only include the internal corrupt record column'],
    summary: 'No columns could be found in the files[ at {file}].',
    reason: 'The folder has no files of that format, or they are empty or do not read as the options say.',
    resolution: 'Check the path and the format, and give the separator, quote and columns yourself. JSON that spans lines needs multiLine.',
  },
  {
    cause: 'malformed-file',
    classes: 'MALFORMED_CSV_RECORD',
    snowflake: [100065, 100068, 100069],
    synapse: [4832, 4866, 4879],
    words: [
      'Malformed (CSV )?records?', 'Malformed JSON( in file <file>)?', 'Error parsing JSON', 'Row is not a valid JSON', 'Json(Parse|EOF)?Exception', 'unterminated (CSV )?quote', 'Found character <value> instead of (field|record) delimiter', 'End of record reached',
      'matching enclosing character', '(unquoted|literal) (carriage return|newline) found in data', 'CSV Error on Line', 'JSON transform error in file <file>', 'unexpected end of file', 'Unexpected end-of-input', 'Illegal (unquoted )?character', 'end-of-copy marker', 'invalid COPY file', 'Error reading (external|field value)', 'Unable to create input format', 'Field delimiter …found while expecting record delimiter', 'unescaped quote', 'unsupported Unicode escape', 'Unexpected character .…code \\d+', 'TextParsingException', 'Could not find a delimiter after',
      'reject(ed)? threshold', 'Unexpected (token|end-of-input)…(external|JSON|file)',
    ],
    broad: 'MALFORMED_RECORD_IN_PARSING FAILED_READ_FILE FAILED_TO_CREATE_PLAN_FOR_DIRECT_QUERY HIVE_BAD_DATA HIVE_CURSOR_ERROR HIVE_CANNOT_OPEN_SPLIT ICEBERG_BAD_DATA ICEBERG_CANNOT_OPEN_SPLIT *MALFORMED_*RECORD* 22P04 KD001 CONFLICTING_DIRECTORY_STRUCTURES',
    hints: ['malformed|corrupt', 'error (parsing|reading)', 'Error while reading file <file>', 'Error opening Hive split <file>', 'HdfsBridge', 'Error handling external file'],
    summary: 'A record of the file[ {file}] cannot be read.',
    reason: 'It does not follow the format or the columns that the file is read with: a quote is left open, a field is missing or of another type, or the JSON is cut short.',
    resolution: 'Look at the record (loadbook preview names the line). Correct it, or set the separator, quote and header options to fit the file.',
  },
];
