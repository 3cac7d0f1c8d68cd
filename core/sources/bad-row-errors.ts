import { LoadbookError } from '../errors/error.ts';
import { clipped } from '../errors/words.ts';
import { isNumeric, typeName, type DataType } from '../sql/types.ts';
import { digitsOf } from './convert/widen.ts';
import type { Advice, RecordPlace } from './reader.ts';
import type { SourceFile } from './source.ts';

export interface Misfit {
  column: string;
  value: string;
  type: DataType;
  advice?: Advice | undefined;
  /** There is no value, and the column needs one. */
  absent?: boolean | undefined;
}

const OTHER_MODES = "To load the other rows and keep this one in loadbook.rejected_rows, set mode to 'DROPMALFORMED'.";
const LONGEST_EXCERPT = 2000;

const where = ({ path }: SourceFile, line: number): string =>
  `${path.length > 70 ? `…${path.slice(-69)}` : path}, line ${line}`;
const shown = (value: string, length: number): string => `'${clipped(value, length).replaceAll(/[\r\n]+/g, ' ')}'`;

export function malformedRecord(file: SourceFile, fault: string, { line, raw }: RecordPlace): LoadbookError {
  const mend = /UTF-8/.test(fault)
    ? 'Set encoding to the one that the file was saved in.'
    : /quote/.test(fault)
      ? 'Correct the line, or set quote or escape if the file quotes in its own way.'
      : /fields? where/.test(fault)
        ? 'Correct the line: a value that holds the separator needs quotes. If the layout was misread, set sep, skipRows or skipFooter.'
        : 'Correct the line.';
  return new LoadbookError({
    cause: 'malformed-file',
    summary: clipped(`${where(file, line)} is malformed: ${fault}.`, 200),
    reason: `Its values cannot be paired with the columns${raw ? `: ${shown(raw, 200)}` : ''}.`,
    resolution: `${mend} ${OTHER_MODES}`,
    file: { path: file.path, line, raw: clipped(raw, LONGEST_EXCERPT) },
  });
}

function isTooLarge({ value, type }: Misfit): boolean {
  if (type.kind === 'string') return type.length !== undefined;
  const [, whole, fraction] = /^\s*[+-]?0*(\d+)(?:\.(\d*))?\s*$/.exec(value.slice(0, 400)) ?? [];
  const room = digitsOf(type);
  if (!whole || !room) return false;
  return (
    whole.length > room.whole ||
    (whole.length === room.whole && type.kind !== 'decimal' && !/[1-9]/.test(fraction ?? ''))
  );
}

export const misfitReason = ({ column, value, type, absent }: Misfit): string =>
  absent
    ? `The column ${column} has no value, and cannot be NULL`
    : `${shown(value, 200)} in column ${column} does not fit ${typeName(type).toUpperCase()}`;

function noValue(file: SourceFile, column: string, { line, raw }: RecordPlace): LoadbookError {
  return new LoadbookError({
    cause: 'constraint-violation',
    summary: `${where(file, line)}: the column ${clipped(column, 40)} has no value, and cannot be NULL.`,
    reason: 'In the table it is declared NOT NULL or is part of the primary key.',
    resolution: `Fill in the value, or filter such rows out in the query. ${OTHER_MODES}`,
    subject: column,
    file: { path: file.path, line, column, raw: clipped(raw, LONGEST_EXCERPT) },
  });
}

export function badValue(file: SourceFile, misfit: Misfit, { line, raw }: RecordPlace): LoadbookError {
  if (misfit.absent) return noValue(file, misfit.column, { line, raw });
  const { column, value, type, advice } = misfit;
  const name = typeName(type).toUpperCase();
  const tooLarge = isTooLarge(misfit);
  const wouldRound = isNumeric(type) && value.trim() !== '' && Number.isFinite(Number(value));
  const loss = tooLarge
    ? `is too large for ${name}`
    : wouldRound
      ? `would lose digits as ${name}`
      : `is not exactly a value of type ${name}`;
  const missing = /^(?:n\/?a|null|none|nil|\\N|-)$/i.test(value)
    ? ` If it stands for no value, set nullValue to ${shown(value, 10)}.`
    : '';
  const widens = wouldRound
    ? " Under mergeSchema a table's column widens by itself, where a wider type holds all of its values."
    : '';
  return new LoadbookError({
    cause: tooLarge ? 'value-too-large' : 'bad-value',
    summary: clipped(
      `${where(file, line)}: ${shown(value, 40)} in column ${clipped(column, 40)} does not fit ${name}.`,
      200,
    ),
    reason: `${shown(value, 200)} ${loss}, and no value is altered to make it fit.`,
    resolution: `Correct the value, or give ${column} a type that holds it.${widens}${missing} ${OTHER_MODES}`,
    ...advice,
    subject: column,
    file: { path: file.path, line, column, value: clipped(value, LONGEST_EXCERPT), raw: clipped(raw, LONGEST_EXCERPT) },
  });
}
