import type { Span } from '../../../../errors/error.ts';
import type { Select, SortKey } from '../../../../sql/ast/index.ts';
import { foldName, sameName } from '../../../../sql/names.ts';
import { invalidQuery, unsupported } from '../errors.ts';
import { ambiguous, grouped } from '../expressions/columns.ts';
import { predicate } from '../expressions/conditions.ts';
import { mentions } from '../expressions/matching.ts';
import { columnName, hasOwnName } from '../expressions/naming.ts';
import { translateField } from '../expressions/translate.ts';
import { isStrict, seeing, type Field, type Scope, type Source } from '../scope.ts';
import { translateFrom } from './from.ts';
import { generate, isGenerator } from './generating.ts';
import { checkGroupRules, computesEagerly } from './group-rules.ts';
import { Grouping, hasAggregate } from './grouping.ts';
import { selectItems, type Item } from './items.ts';
import { Layers } from './layers.ts';
import { distinct, ONE_ROW, project } from './rows.ts';
import { orderClause, positionOf, sorted } from './sorting.ts';

/** The steps, from the inside out: FROM and WHERE, groups and HAVING, windows and reused aliases, QUALIFY and the select list. */
export function translateSelect(select: Select, outer: Scope, orderBy: readonly SortKey[], limit: string): Source {
  const { translation } = outer;
  const source = select.from ? translateFrom(select.from, outer) : ONE_ROW;
  const input = seeing(outer, source.fields, 'the select list');
  const where = select.where && predicate(select.where, { ...input, clause: 'WHERE' });
  const items = selectItems(select.items, input);
  const isGrouped =
    select.groupBy ||
    select.having ||
    [...select.items, ...(select.qualify ? [select.qualify] : [])].some(hasAggregate);
  const grouping = isGrouped
    ? new Grouping(select.groupBy, items, input, isStrict(input) && computesEagerly(select, input))
    : undefined;
  if (grouping && isStrict(input)) checkGroupRules(select, orderBy, items, input);
  const base = grouping?.scope() ?? input;
  const having = select.having && predicate(select.having, havingScope(items, base));

  const layers = new Layers(translation);
  const named = new Map(select.windows.map(({ name, window }) => [foldName(name), window]));
  const list = new SelectList(layers);
  const after = (clause: string, hide: 'all' | 'ungrouped' | 'none'): Scope => ({
    ...base,
    clause,
    aliases: { find: (name, span) => list.find(name, span, hide === 'all'), hide },
    windows: { layers, named, seesAliases: hide !== 'none' },
  });
  checkGenerators(select, items);
  for (const item of items) list.add(item, after('the select list', 'none'));
  const qualify = select.qualify && predicate(select.qualify, after('QUALIFY', 'ungrouped'));
  const order = orderClause(select.distinct ? [] : orderBy, list.fields, {
    ...after('ORDER BY', 'all'),
    windows: undefined,
  });

  const from = grouping ? layers.over(grouping.over(source.sql, where), having) : layers.over(source.sql, where);
  const rest = (outputs: Field[]): string =>
    `FROM ${from}${qualify ? ` WHERE ${qualify}` : ''}${order(outputs)}${select.distinct ? '' : limit}`;
  const rows = project(list.fields, grouping ? {} : source.traces, rest, translation);
  const result = select.distinct ? sorted(distinct(rows, translation, select.span), orderBy, limit, outer) : rows;
  return {
    ...result,
    fields: result.fields.map((field) => ({ ...field, qualifier: [] })),
  };
}

/** The translated select list. An item that another part refers to by name is computed ahead, once. */
class SelectList {
  readonly fields: Field[] = [];
  private readonly aliased: number[] = [];
  private readonly layers: Layers;

  constructor(layers: Layers) {
    this.layers = layers;
  }

  add({ name, node, field, aliases, span }: Item, scope: Scope): void {
    if (node && isGenerator(node)) {
      for (const made of generate(node, aliases ?? [], false, this.layers, scope))
        this.push(made, aliases !== undefined);
      return;
    }
    if (aliases && aliases.length > 1)
      throw invalidQuery(
        'One value cannot have several names.',
        'Only a generator such as explode gives several columns.',
        'Write one name after AS.',
        span,
      );
    const isWhole = field && (!field.from || scope.groups?.key(field));
    if (field && !isWhole) grouped(field.from!, scope, span);
    const value = node ? translateField(node, name, scope) : isWhole ? grouped(field, scope, span) : field!;
    // A name may depend on types and windows, which are known only now.
    if (node && !aliases)
      this.push({ ...value, name: columnName(node, scope), madeUp: value.madeUp || !hasOwnName(node, scope) }, false);
    else this.push(aliases ? { ...value, madeUp: false } : value, aliases !== undefined);
  }

  private push(field: Field, isAliased: boolean): void {
    if (isAliased) this.aliased.push(this.fields.length);
    this.fields.push({ ...field, hidden: false, merged: false });
  }

  find(name: string, span: Span, anyItem: boolean): Field | undefined {
    const candidates = anyItem ? this.fields : this.aliased.map((index) => this.fields[index]!);
    const field = candidates[positionOf(candidates, name, span) ?? -1];
    if (!field) return undefined;
    return (this.fields[this.fields.indexOf(field)] = { ...field, sql: this.layers.add(field.sql, name) });
  }
}

/** HAVING comes before the select list, so an alias in it stands for its expression. */
function havingScope(items: readonly Item[], base: Scope, hide: 'ungrouped' | 'none' = 'ungrouped'): Scope {
  const find = (name: string, span: Span): Field | undefined => {
    const matches = items.filter((item) => item.aliases && sameName(item.name, name));
    if (matches.length > 1)
      throw ambiguous(
        [name],
        matches.map((item) => ({ name: item.name, qualifier: [] })),
        span,
      );
    const [item] = matches;
    return item && translateField(item.node!, name, havingScope(items.slice(0, items.indexOf(item)), base, 'none'));
  };
  return { ...base, clause: 'HAVING', aliases: { find, hide } };
}

function checkGenerators({ items: nodes, qualify }: Select, items: readonly Item[]): void {
  const first = items.find(({ node }) => node && isGenerator(node));
  if (first && (qualify || nodes.some((node) => mentions(node, (part) => part.kind === 'window'))))
    throw unsupported(
      'A generator beside a window function or QUALIFY',
      first.span,
      'LATERAL VIEW makes it plain which comes first.',
    );
}
