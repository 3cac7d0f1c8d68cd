import type { Span } from '../../../../errors/error.ts';
import type { Expression } from '../../../../sql/ast/index.ts';
import { invalidQuery } from '../errors.ts';
import { expandStar } from '../expressions/columns.ts';
import { columnName } from '../expressions/naming.ts';
import { namedColumn } from '../expressions/translate.ts';
import type { Field, Scope } from '../scope.ts';

/** One entry of a select list: an expression, or a `field` that a `*` stood for. */
export interface Item {
  name: string;
  span: Span;
  node?: Expression;
  field?: Field & { from?: Field };
  /** The names after AS. */
  aliases?: string[];
}

export function selectItems(nodes: readonly Expression[], scope: Scope): Item[] {
  return nodes.flatMap((written): Item[] => {
    const { span } = written;
    if (written.kind === 'aliased')
      return [{ name: written.names[0]!, node: written.value, aliases: written.names, span }];
    const node = written.kind === 'dynamic-name' ? namedColumn(written.value, scope) : written;
    if (node.kind !== 'star') return [{ name: columnName(node, scope), node, span }];
    const fields = expandStar(node, scope);
    if (fields.length > 0 || nodes.length > 1) return fields.map((field) => ({ name: field.name, field, span }));
    throw invalidQuery(
      'The * stands for no columns.',
      'There are none in sight, or EXCEPT removes them all.',
      'Select from a table or file that has columns.',
      span,
    );
  });
}
