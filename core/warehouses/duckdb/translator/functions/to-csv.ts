import { isNested, STRING } from '../../../../sql/types.ts';
import { named, once } from '../bind.ts';
import { typeLabel, unsupported } from '../errors.ts';
import { fieldAt } from '../structs.ts';
import type { Typed } from '../typed.ts';
import { as, optionsArgument, wrongType } from './define.ts';
import { scalar, type Invocation, type Translated } from './entry.ts';
import { separatorOption } from './from-csv.ts';
import { PATTERN_OPTIONS } from './json/from-json.ts';
import { timePatterns, writeJson, type Writing } from './json/writing.ts';

const TRIMMED = String.raw`^[\x00-\x20]+|[\x00-\x20]+$`;

/** Spark trims text. It quotes what holds the separator, a quote or a line break before that, and a leading `#` too. */
function textCell(text: string, separator: string, isFirst: boolean): string {
  return named(`regexp_replace(${text}, '${TRIMMED}', '', 'g')`, (trimmed) => {
    const marked = String.raw`regexp_matches(ltrim(${text}, chr(9) || chr(10) || chr(13) || ' '), '["\r\n${separator}]${isFirst ? '|^#' : ''}')`;
    return String.raw`CASE WHEN ${trimmed} = '' OR ${marked} THEN '"' || regexp_replace(${trimmed}, '["\\]', '\\\0', 'g') || '"' ELSE ${trimmed} END`;
  });
}

function plainText(value: Typed, writing: Writing): string {
  if (isNested(value.type) || ['binary', 'variant'].includes(value.type.kind))
    throw unsupported(`to_csv of ${typeLabel(value.type)}`, value.span);
  return value.type.kind === 'string' ? value.sql : `trim(${writeJson(value, writing)}, '"')`;
}

function toCsv(call: Invocation): Translated {
  const struct = call.args[0]!;
  if (struct.type.kind !== 'struct') throw wrongType(call, struct, 'a struct');
  const { fields } = struct.type;
  const options = optionsArgument(call, 1, ['sep', 'delimiter', ...Object.values(PATTERN_OPTIONS)]);
  const separator = separatorOption(call, options);
  const writing = { keepNulls: false, shortDecimals: false, patterns: timePatterns(options) };
  const line = once([struct], (row) => {
    const cells = fields.map((_, index) =>
      named(plainText(fieldAt(row, index), writing), (text) => textCell(text, separator, index === 0)),
    );
    const joined = `concat_ws('${separator}', ${cells.map((cell) => `coalesce(${cell}, '')`).join(', ')})`;
    return cells.length === 1 ? cells[0]! : `CASE WHEN ${row.sql} IS NOT NULL THEN ${joined} END`;
  });
  return as(STRING, line);
}

export const TO_CSV = scalar('to_csv(struct[, options])', 'Writes a struct as one line of CSV.', toCsv);
