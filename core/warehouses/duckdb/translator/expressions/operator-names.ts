/** How Spark spells an operator in the name of a column. */
import type { BinaryOperator } from '../../../../sql/ast/index.ts';
import { isInteger, type DataType } from '../../../../sql/types.ts';
import { isTime } from '../coercion.ts';

/** The types are those of the operands, where they are known. */
export function binaryName(
  operator: BinaryOperator,
  [left, right]: [string, string],
  [first, second]: (DataType | undefined)[],
): string {
  if (operator === '||') return `concat(${left}, ${right})`;
  if (operator === '<>') return `(NOT (${left} = ${right}))`;
  if (operator === '*' && second?.kind === 'interval') return `(${right} * ${left})`;
  const dated =
    first &&
    second &&
    (operator === '+' || operator === '-') &&
    (!isTime(first) && isTime(second)
      ? movedName(operator, right, second, left, first)
      : movedName(operator, left, first, right, second));
  return dated || `(${left} ${operator === 'div' ? 'div' : operator.toUpperCase()} ${right})`;
}

function movedName(
  operator: '+' | '-',
  time: string,
  type: DataType,
  amount: string,
  by: DataType,
): string | undefined {
  const isDate = type.kind === 'date';
  if (isDate && isInteger(by)) return `date_${operator === '+' ? 'add' : 'sub'}(${time}, ${amount})`;
  if (by.kind !== 'interval' || type.kind === 'interval') return undefined;
  if (!isDate || by.to !== 'day') return `${time} ${operator} ${amount}`;
  const days = `extractansiintervaldays(${amount})`;
  return `date_add(${time}, ${operator === '+' ? days : `(- ${days})`})`;
}
