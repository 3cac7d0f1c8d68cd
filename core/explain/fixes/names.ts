import { spellName, spellText } from '../../compose/spelling.ts';
import type { Cause, Span } from '../../errors/error.ts';
import type { Statement } from '../../sql/ast/index.ts';
import { quoteName, sameName } from '../../sql/names.ts';
import { codeTokens } from '../../sql/tokens.ts';
import { findAll } from '../../sql/walk.ts';
import { holds, replacing, type Fixer } from './place.ts';

export const quoteNameFix: Fixer = ({ cause, subject }, { cell, span }) => {
  const written = span && cell.text.slice(span.start, span.end);
  if (cause !== 'invalid-name' || !span || !subject || written !== subject || /[`.]/.test(subject)) return [];
  return [replacing(`Write it as ${quoteName(subject)}`, cell, span, quoteName(subject))];
};

const MISSPELT: Cause[] = ['column-not-found', 'table-not-found', 'function-not-found', 'invalid-option'];

/** A guess must not aim a write, a DROP or a DELETE at a table or column that the user did not name. */
function isSafeToGuess(cause: Cause, statement: Statement, span: Span): boolean {
  if (['alter-table', 'delete', 'update'].includes(statement.kind)) return false;
  return cause !== 'table-not-found' || findAll(statement, 'table').some((table) => holds(table.span, span));
}

export const nearestNameFix: Fixer = ({ cause, subject, meant }, { cell, span, statement }) => {
  if (!MISSPELT.includes(cause) || !meant || !subject || !span || !statement) return [];
  const wrong = subject.slice(subject.lastIndexOf('.') + 1);
  const token = codeTokens(cell.text, span).findLast(({ start, end }) =>
    sameName(cell.text.slice(start, end).replace(/^[`'"](.*).$/, '$1'), wrong),
  );
  if (!token || !isSafeToGuess(cause, statement, token)) return [];
  const spelt = token.kind === 'string' ? spellText(meant) : cause === 'function-not-found' ? meant : spellName(meant);
  return [replacing(`Change ${wrong} to ${meant}`, cell, token, spelt)];
};
