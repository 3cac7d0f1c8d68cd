import type { Call, Expression, GroupBy } from '../../../../sql/ast/index.ts';
import { sameName } from '../../../../sql/names.ts';
import { BIGINT, TINYINT } from '../../../../sql/types.ts';
import type { AggregateFunction } from '../aggregates/entry.ts';
import { contains, requireComparable } from '../comparison.ts';
import { invalidQuery, unsupported } from '../errors.ts';
import { aggregation } from '../expressions/aggregation.ts';
import { isAggregate } from '../expressions/calls.ts';
import { findField } from '../expressions/columns.ts';
import { finder, mentions } from '../expressions/matching.ts';
import { translateField } from '../expressions/translate.ts';
import { FUNCTIONS } from '../functions/lookup.ts';
import { withoutPlaces } from '../raise.ts';
import { seeing, type Field, type Groups, type Scope } from '../scope.ts';
import type { Typed } from '../typed.ts';
import type { Item } from './items.ts';
import { Layers } from './layers.ts';
import { ordinal } from './sorting.ts';

export const hasAggregate = (node: Expression): boolean =>
  mentions(node, (part) => part.kind === 'call' && isAggregate(part));

/** The step that turns rows into groups. Translating an expression in `scope` adds the aggregates that it needs. */
export class Grouping implements Groups {
  private readonly input: Scope;
  private readonly layers: Layers;
  private readonly keys = new Map<string, Field>();
  private readonly expressions: { node: Expression; field: Field }[] = [];
  private readonly aggregates = new Map<string, { sql: string; column: string }>();
  private readonly clause: string;
  private readonly subtotals: boolean;
  private readonly eager: boolean;

  constructor(groupBy: GroupBy | undefined, items: readonly Item[], input: Scope, eager = false) {
    this.input = input;
    this.eager = eager;
    this.layers = new Layers(input.translation);
    this.subtotals = groupBy !== undefined && groupBy.mode !== 'all' && groupBy.mode !== 'plain';
    this.clause = groupBy ? this.addKeys(groupBy, items) : '';
  }

  scope(): Scope {
    return { ...this.input, groups: this, computed: finder(this.expressions, this.input) };
  }

  key(field: Field): Field | undefined {
    const key = this.keys.get(field.sql);
    return key && { ...field, sql: key.sql, twin: key.twin };
  }

  aggregate(call: Call, only?: string): Typed {
    if (call.name === 'grouping' || call.name === 'grouping_id') return this.subtotalFlags(call);
    const scope = seeing(this.input, this.input.fields, "another aggregate's argument");
    const entry = FUNCTIONS.get(call.name) as AggregateFunction;
    return aggregation(call, entry, {
      scope,
      layers: this.layers,
      only,
      eager: this.eager,
      place: (sql) => this.place(sql, call.name),
    });
  }

  /** Text that can follow FROM. Asked for last, when every aggregate is known. */
  over(from: string, where?: string): string {
    const columns = [
      ...this.keyColumns(),
      ...Array.from(this.aggregates.values(), ({ sql, column }) => `${sql} AS ${column}`),
    ];
    // Spark gives no grand total for no rows.
    const having = this.subtotals ? ' HAVING count(*) > 0' : '';
    return `(SELECT ${columns.join(', ') || 'count(*)'} FROM ${this.layers.over(from, where)}${this.clause && ` GROUP BY ${this.clause}`}${having})`;
  }

  private keyColumns(): string[] {
    return [...new Set(Array.from(this.keys.values(), (key) => key.sql))];
  }

  private place(sql: string, name: string): string {
    const key = withoutPlaces(sql);
    if (!this.aggregates.has(key)) this.aggregates.set(key, { sql, column: this.input.translation.fresh(name) });
    return this.aggregates.get(key)!.column;
  }

  /** A key may be a position in the select list, or an alias that is not also a column. */
  private itemFor(node: Expression, items: readonly Item[]): Item {
    const position = ordinal(node, items.length);
    if (position !== undefined) return items[position]!;
    const mayBeAlias =
      node.kind === 'column' && node.parts.length === 1 && !findField(this.input.fields, node.parts, node.span);
    return (
      (mayBeAlias && items.find((item) => sameName(item.name, node.parts[0]!))) || {
        name: 'key',
        node,
        span: node.span,
      }
    );
  }

  /** Gives the text after GROUP BY. */
  private addKeys(groupBy: GroupBy, items: readonly Item[]): string {
    const keys = (nodes: readonly Expression[]): string =>
      nodes.map((node) => this.addKey(this.itemFor(node, items))).join(', ');
    const sets = (lists: readonly Expression[][]): string => lists.map((list) => `(${keys(list)})`).join(', ');
    switch (groupBy.mode) {
      case 'all':
        return items
          .filter(isImpliedKey)
          .map((item) => this.addKey(item))
          .join(', ');
      case 'plain':
        return keys(groupBy.keys);
      case 'sets':
        // Keys listed before the sets fix the order of the bits of grouping_id.
        keys(groupBy.keys);
        return `GROUPING SETS (${sets(groupBy.sets)})`;
      case 'product':
        return groupBy.parts.map((part) => this.addKeys(part, items)).join(', ');
      default:
        return `${groupBy.mode.toUpperCase()} (${sets(groupBy.keys.map((key) => (key.kind === 'row' ? key.items : [key])))})`;
    }
  }

  private addKey({ name, node, field: expanded, span }: Item): string {
    const field = expanded ?? translateField(node!, name, seeing(this.input, this.input.fields, 'GROUP BY'));
    if (contains(field.type, 'map')) throw unsupported('GROUP BY a map', span);
    requireComparable({ type: field.type, span });
    const sql = this.layers.add(field.sql, name);
    // In a subtotal's row the key is NULL, and so must its twin be.
    const twin =
      field.twin &&
      `${this.subtotals ? `CASE WHEN grouping(${sql}) = 0 THEN first(${field.twin.sql}) END` : `first(${field.twin.sql})`}`;
    const key = {
      ...field,
      sql,
      twin: field.twin && { type: field.twin.type, sql: this.place(twin!, `landed_${name}`) },
    };
    this.keys.set(field.sql, key);
    if (node && sql !== field.sql) this.expressions.push({ node, field: key });
    return sql;
  }

  private subtotalFlags({ name, args, span }: Call): Typed {
    if (!this.subtotals || (name === 'grouping' && args.length !== 1))
      throw invalidQuery(
        `${name} cannot be used here.`,
        'It tells which keys a subtotal leaves out.',
        'Use it on keys of ROLLUP, CUBE or GROUPING SETS.',
        span,
      );
    const keys = args.length > 0 ? args.map((node) => translateField(node, name, this.scope()).sql) : this.keyColumns();
    const type = name === 'grouping' ? TINYINT : BIGINT;
    return { sql: this.place(`CAST(grouping(${keys.join(', ')}) AS ${type.kind})`, name), type, span };
  }
}

/** GROUP BY ALL groups by each item that reads a column and has no aggregate. */
function isImpliedKey({ node }: Item): boolean {
  return !node || (!hasAggregate(node) && mentions(node, (part) => part.kind === 'column'));
}
