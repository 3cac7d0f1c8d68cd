import type { Check, ColumnDefinition, ForeignKey, Identifier, Identity } from '../ast/index.ts';
import { isInteger } from '../types.ts';
import { phrases, type Cursor } from './cursor.ts';
import { dataType } from './data-types.ts';
import { syntaxError } from './errors.ts';
import { expression } from './expressions.ts';
import { numberLiteral, stringValue } from './literals.ts';
import { identifier, name, objectName, optionalNames } from './names.ts';

/** The constraints met so far in one statement. */
export interface Constraints {
  checks: Check[];
  primaryKey: Identifier[];
  primaryKeyName?: string;
  foreignKeys: ForeignKey[];
}

export const noConstraints = (): Constraints => ({ checks: [], primaryKey: [], foreignKeys: [] });

const UNSUPPORTED_CONSTRAINTS = phrases('MASK, UNIQUE, EXPECT');
const CONSTRAINT_OPTIONS =
  phrases(`NOT ENFORCED, ENFORCED, DEFERRABLE, INITIALLY DEFERRED, NORELY, RELY, ENABLE NOVALIDATE,
  MATCH FULL, ON UPDATE NO ACTION, ON DELETE NO ACTION`);

export function columnDefinition(cursor: Cursor, constraints: Constraints): ColumnDefinition {
  const column = identifier(cursor);
  const definition: ColumnDefinition = {
    kind: 'column-definition',
    name: column.name,
    type: dataType(cursor),
    notNull: false,
    span: column.span,
  };
  for (;;) {
    if (cursor.accept('NOT', 'NULL')) definition.notNull = true;
    else if (cursor.accept('DEFAULT')) definition.default = expression(cursor);
    else if (cursor.accept('COMMENT')) definition.comment = stringValue(cursor);
    else if (cursor.accept('GENERATED')) Object.assign(definition, generation(cursor));
    else if (!cursor.accept('NULL') && !constraint(cursor, constraints, column)) break;
  }
  return { ...definition, span: cursor.spanFrom(column.span.start) };
}

function generation(cursor: Cursor): Pick<ColumnDefinition, 'generated' | 'identity'> {
  const always = !cursor.accept('BY', 'DEFAULT');
  if (always) cursor.expect('ALWAYS');
  cursor.expect('AS');
  if (!cursor.accept('IDENTITY')) return { generated: cursor.bracketed(expression) };
  const identity: Identity = { always, start: '1', step: '1' };
  if (!cursor.accept('(')) return { identity };
  while (!cursor.accept(')')) {
    if (cursor.accept('START', 'WITH')) identity.start = signedDigits(cursor);
    else if (cursor.accept('INCREMENT', 'BY')) identity.step = signedDigits(cursor);
    else throw cursor.expected('START WITH, INCREMENT BY or ")"');
  }
  return { identity };
}

function signedDigits(cursor: Cursor): string {
  const sign = cursor.accept('-') ? '-' : '';
  if (cursor.peek().kind !== 'number') throw cursor.expected('a whole number');
  const { value, type, span } = numberLiteral(cursor);
  if (isInteger(type)) return sign + value!;
  throw syntaxError('An identity column counts in whole numbers.', span, 'Write a number that fits in a BIGINT.');
}

/** Whether a constraint on the table comes next, rather than a column that is named like one. */
export const atConstraint = (cursor: Cursor): boolean =>
  cursor.at('PRIMARY', 'KEY') ||
  cursor.at('FOREIGN', 'KEY') ||
  cursor.at('CHECK', '(') ||
  cursor.at('UNIQUE', '(') ||
  (cursor.at('CONSTRAINT') && ['PRIMARY', 'FOREIGN', 'CHECK', 'UNIQUE', 'EXPECT'].includes(cursor.key(2)));

/** Reads a constraint on the table, or on `column`, if one comes next. */
export function constraint(cursor: Cursor, constraints: Constraints, column?: Identifier): boolean {
  const { start } = cursor;
  const constraintName = cursor.accept('CONSTRAINT') ? name(cursor) : undefined;
  cursor.refuse(UNSUPPORTED_CONSTRAINTS);
  if (cursor.accept('CHECK')) {
    constraints.checks.push({
      kind: 'check',
      name: constraintName,
      condition: cursor.bracketed(expression),
      span: cursor.spanFrom(start),
    });
  } else if (cursor.accept('PRIMARY', 'KEY')) {
    setPrimaryKey(constraints, column ? [column] : cursor.bracketedList(keyColumn));
    constraints.primaryKeyName = constraintName;
  } else if (cursor.accept('FOREIGN', 'KEY') || cursor.at('REFERENCES')) {
    const columns = column ? [column.name] : cursor.bracketedList(name);
    cursor.expect('REFERENCES');
    constraints.foreignKeys.push({
      kind: 'foreign-key',
      name: constraintName,
      columns,
      parent: objectName(cursor),
      parentColumns: optionalNames(cursor),
      span: cursor.spanFrom(start),
    });
  } else if (constraintName === undefined) return false;
  else throw cursor.expected('CHECK, PRIMARY KEY or FOREIGN KEY');
  while (CONSTRAINT_OPTIONS.some((option) => cursor.accept(...option)));
  return true;
}

function keyColumn(cursor: Cursor): Identifier {
  const column = identifier(cursor);
  cursor.accept('TIMESERIES');
  return column;
}

export function setPrimaryKey(constraints: Constraints, columns: Identifier[]): void {
  if (constraints.primaryKey.length > 0 && columns[0]) {
    throw syntaxError(
      'A table has one primary key.',
      columns[0].span,
      'For a key of several columns, write PRIMARY KEY (a, b).',
    );
  }
  constraints.primaryKey = columns;
}
