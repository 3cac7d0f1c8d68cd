import { LoadbookError } from '../../errors/error.ts';
import type { Expression } from '../../sql/ast/index.ts';
import { sameName } from '../../sql/names.ts';
import { findAll, type AnyNode } from '../../sql/walk.ts';
import type { Part } from '../reading.ts';
import type { WriteRequest } from '../request.ts';

/** The values that a statement puts in order. */
const ordered = (statement: AnyNode): Expression[] => [
  ...findAll(statement, 'sort-key').map(({ value }) => value),
  ...findAll(statement, 'binary').flatMap(({ operator, left, right }) =>
    ['<', '<=', '>', '>='].includes(operator) ? [left, right] : [],
  ),
  ...findAll(statement, 'call').flatMap(({ name, args }) => (/^(?:min|max)(?:_by)?$/.test(name) ? args.slice(-1) : [])),
];

/** Dates and numbers that read two ways are kept as text, and the order of that text is neither of theirs. */
export function checkOrdering({ statement }: WriteRequest, parts: readonly Part[]): void {
  for (const { source, scan } of parts) {
    for (const name of scan.ambiguous ?? []) {
      if (!ordered(statement).some((value) => value.kind === 'column' && sameName(value.parts.at(-1)!, name))) continue;
      throw new LoadbookError({
        cause: 'bad-value',
        subject: name,
        summary: `The values of ${name.slice(0, 80)} read two ways, so they cannot be put in order.`,
        reason:
          'Nothing in the files tells whether the day or the month comes first, or which mark is the decimal one. As text they would sort wrongly.',
        resolution: `Set dateFormat, such as 'd/M/yyyy', or decimalSeparator. If they are text, give ${name} the type STRING in schemaHints.`,
        position: source.position,
      });
    }
  }
}
