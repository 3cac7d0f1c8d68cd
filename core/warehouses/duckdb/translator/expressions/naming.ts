import type {
  Call,
  ColumnReference,
  Expression,
  FrameBound,
  JsonPath,
  Like,
  Query,
  SortKey,
  Window,
} from '../../../../sql/ast/index.ts';
import { sameName } from '../../../../sql/names.ts';
import { isNested, isNumeric, sameType, type DataType } from '../../../../sql/types.ts';
import { fieldOf } from '../access.ts';
import { unbounded } from '../casts/cast.ts';
import { typeLabel } from '../errors.ts';
import { valueOf, type Scope } from '../scope.ts';
import { callText, VARIABLE } from './call-names.ts';
import { expandStar, findField, lookUp } from './columns.ts';
import { intervalName, literalName } from './literal-names.ts';
import { binaryName } from './operator-names.ts';
import { resolvedWindow } from './windows.ts';

/** A CASE's name repeats its subject in each branch, which nesting would multiply. */
const LONGEST_SUBJECT = 500;
const RANKS = new Set(['row_number', 'rank', 'dense_rank', 'percent_rank', 'ntile']);

/** The type of each expression that has been translated. Some of Spark's names depend on it. */
export const translatedTypes = new WeakMap<Expression, DataType>();
/** The columns of the enclosing query that each translated subquery reads. */
export const outerNames = new WeakMap<Query, string[]>();

/** The name that an expression has of its own: an alias, or the column or field that it is. */
export function givenName(node: Expression): string | undefined {
  if (node.kind === 'aliased') return node.names[0];
  if (node.kind === 'column') return node.parts.at(-1);
  return node.kind === 'field' ? node.name : undefined;
}

/** Whether Spark counts the name of an item with no alias as the user's own choice. */
export function hasOwnName(node: Expression, scope: Scope): boolean {
  if (node.kind === 'cast') return node.value.kind === 'json-path' || isWholeColumn(node.value, scope);
  if (node.kind === 'field' || node.kind === 'subscript') return hasOwnName(node.value, scope);
  return ['column', 'json-path', 'literal', 'interval'].includes(node.kind);
}

/** Spark's name for an item of a select list. It is exact only once the item has been translated. */
export function columnName(node: Expression, scope: Scope): string {
  const speller = new Speller(scope);
  const inner = node.kind === 'cast' ? node.value : node;
  if (inner.kind === 'json-path') return lastKey(inner) ?? (inner === node ? speller.path(inner) : speller.spell(node));
  if (inner.kind !== 'column' || isClock(inner)) return node.kind === 'aliased' ? node.names[0]! : speller.spell(node);
  return inner === node || isWholeColumn(inner, scope) ? givenName(inner)! : speller.spell(node);
}

const isWholeColumn = (node: Expression, { fields }: Scope): boolean =>
  node.kind === 'column' && !findField(fields, node.parts, node.span)?.path[0];
const isClock = ({ parts }: ColumnReference): boolean => /^current_(date|timestamp|user)$/i.test(parts.join('.'));
const not = (negated: boolean, text: string): string => (negated ? `(NOT ${text})` : text);
const correlated = (word: string, query: Query): string => `${word}(${outerNames.get(query)?.join(', ') ?? ''})`;

class Speller {
  private readonly scope: Scope;
  /** Those of the lambdas around the expression. */
  private readonly parameters: readonly string[];

  constructor(scope: Scope, parameters: readonly string[] = []) {
    this.scope = scope;
    this.parameters = parameters;
  }

  spell(node: Expression): string {
    switch (node.kind) {
      case 'literal':
        return literalName(node);
      case 'interval':
        return intervalName(node);
      case 'column':
        return this.column(node);
      case 'call':
        return this.call(node);
      case 'cast':
        if (isNested(node.type)) return this.spell(node.value);
        return `${node.lenient ? 'TRY_CAST' : 'CAST'}(${this.spell(node.value)} AS ${typeLabel(unbounded(node.type))})`;
      case 'unary':
        if (node.operator === '~') return `~${this.spell(node.value)}`;
        return `(${node.operator.toUpperCase()} ${this.spell(node.value)})`;
      case 'binary':
        return binaryName(
          node.operator,
          [this.spell(node.left), this.spell(node.right)],
          [translatedTypes.get(node.left), translatedTypes.get(node.right)],
        );
      case 'is':
        if (node.test === 'null') return `(${this.spell(node.value)} IS ${node.negated ? 'NOT ' : ''}NULL)`;
        return not(node.negated, `(${this.spell(node.value)} <=> ${node.test})`);
      case 'between':
        return not(node.negated, `between(${this.list([node.value, node.low, node.high])})`);
      case 'in': {
        const among = Array.isArray(node.among) ? this.list(node.among) : correlated('listquery', node.among);
        return not(node.negated, `(${this.spell(node.value)} IN (${among}))`);
      }
      case 'like':
        return this.like(node);
      case 'case': {
        const subject = node.subject && this.spell(node.subject).slice(0, LONGEST_SUBJECT);
        const test = (when: Expression): string => (subject ? `(${subject} = ${this.spell(when)})` : this.spell(when));
        const branches = node.branches.map(({ when, result }) => `WHEN ${test(when)} THEN ${this.spell(result)}`);
        return `CASE ${branches.join(' ')}${node.otherwise ? ` ELSE ${this.spell(node.otherwise)}` : ''} END`;
      }
      case 'field':
        return this.spell(node.value) + member(node.name, translatedTypes.get(node.value));
      case 'subscript': {
        const isField = translatedTypes.get(node.value)?.kind === 'struct';
        return this.spell(node.value) + (isField ? `.${this.spell(node.index)}` : `[${this.spell(node.index)}]`);
      }
      case 'row':
        return `named_struct(${node.items.map((item, index) => `${givenName(item) ?? `col${index + 1}`}, ${this.spell(item)}`).join(', ')})`;
      case 'lambda': {
        const body = new Speller(this.scope, [...this.parameters, ...node.parameters]).spell(node.body);
        return `lambdafunction(${body}, ${node.parameters.map(() => VARIABLE).join(', ')})`;
      }
      case 'aliased':
        return `${this.spell(node.value)} AS ${node.names[0]}`;
      case 'json-path':
        return this.path(node) + (lastKey(node) ? ` AS ${lastKey(node)}` : '');
      case 'dynamic-name':
        return this.spell(node.value);
      case 'star':
        return expandStar(node, this.scope)
          .map(({ name, from }) =>
            from && from.name !== name ? `${node.qualifier.join('.')}.${name} AS ${name}` : name,
          )
          .join(', ');
      case 'subquery':
      case 'exists':
        return correlated(node.kind === 'exists' ? 'exists' : 'scalarsubquery', node.query);
      default:
        return `${node.kind}()`;
    }
  }

  path({ value, steps }: JsonPath): string {
    return `variant_get(${this.spell(value)}, $${steps.map(stepName).join('')})`;
  }

  private list(nodes: readonly Expression[]): string {
    return nodes.map((node) => this.spell(node)).join(', ');
  }

  /** Without its table, but with the fields that it goes on to. */
  private column(node: ColumnReference): string {
    const { parts, span } = node;
    if (this.parameters.some((name) => sameName(name, parts[0]!))) return [VARIABLE, ...parts.slice(1)].join('.');
    if (isClock(node)) return `${parts[0]!.toLowerCase()}()`;
    const found = lookUp(parts, { ...this.scope, aliases: undefined }, span, false);
    if (!found)
      return this.scope.aliases?.find(parts[0]!, span) ? `lateralAliasReference(${parts.join('.')})` : parts.at(-1)!;
    let value = valueOf(found.field, span);
    let text = parts.at(-1 - found.path.length)!;
    for (const name of found.path) {
      text += member(name, value.type);
      value = fieldOf(value, name, span);
    }
    return text;
  }

  private like({ operator, value, patterns, quantifier, negated, escape }: Like): string {
    const text = this.spell(value);
    if (quantifier)
      return `${negated ? 'not' : ''}like${quantifier}(${operator === 'ilike' ? `lower(${text})` : text})`;
    if (operator === 'like')
      return not(negated, `${text} LIKE ${this.list(patterns)}${escape ? ` ESCAPE '${escape}'` : ''}`);
    return not(negated, `${operator === 'rlike' ? 'RLIKE' : 'ilike'}(${text}, ${this.list(patterns)})`);
  }

  private call(node: Call): string {
    const { name, args, over, filter, withinGroup, distinct } = node;
    const countsRows = name === 'count' && !distinct && args[0]?.kind === 'star';
    const written = countsRows ? ['1'] : args.map((arg) => this.spell(arg));
    if (name === 'from_json' && translatedTypes.get(node)?.kind === 'map') return 'entries';
    const parts = [
      callText(node, written, args[0] && translatedTypes.get(args[0])),
      withinGroup && `WITHIN GROUP (ORDER BY ${withinGroup.map((key) => this.groupKey(key, name)).join(', ')})`,
      filter && `FILTER (WHERE ${this.spell(filter)})`,
      over && `OVER (${this.window(resolvedWindow(over, this.scope.windows?.named), node)})`,
    ];
    return parts.filter((part) => part !== undefined).join(' ');
  }

  private sortKey({ value, descending, nulls }: SortKey): string {
    return `${this.spell(value)} ${descending ? 'DESC' : 'ASC'} NULLS ${(nulls ?? (descending ? 'last' : 'first')).toUpperCase()}`;
  }

  /** Spark shows the direction of `mode` reversed. */
  private groupKey(key: SortKey, name: string): string {
    if (name === 'listagg' || name === 'string_agg') return this.sortKey(key);
    return this.spell(key.value) + (key.descending === (name === 'mode') ? '' : ' DESC');
  }

  private window({ partitionBy, orderBy, frame }: Window, { name, args }: Call): string {
    const bound = ({ side, offset }: FrameBound): string => {
      if (side === 'current') return 'CURRENT ROW';
      if (frame?.unit === 'range' && side === 'preceding' && offset && isCast(offset, orderBy[0]!.value))
        return `(- ${this.spell(offset)}) FOLLOWING`;
      return `${offset ? this.spell(offset) : 'UNBOUNDED'} ${side.toUpperCase()}`;
    };
    const sorted = orderBy.length > 0;
    const { unit, from, to } =
      frame ??
      ({
        unit: sorted && !RANKS.has(name) ? 'range' : 'rows',
        from: { side: 'preceding' },
        to: { side: sorted ? 'current' : 'following' },
      } as const);
    const shift = (): string => `${(name === 'lag' ? -1 : 1) * Number(args[1] ? this.spell(args[1]) : 1)} FOLLOWING`;
    return [
      ...(partitionBy.length > 0 ? [`PARTITION BY ${this.list(partitionBy)}`] : []),
      ...(sorted ? [`ORDER BY ${orderBy.map((key) => this.sortKey(key)).join(', ')}`] : []),
      name === 'lag' || name === 'lead'
        ? `ROWS BETWEEN ${shift()} AND ${shift()}`
        : `${unit.toUpperCase()} BETWEEN ${bound(from)} AND ${bound(to)}`,
    ].join(' ');
  }
}

function isCast(offset: Expression, key: Expression): boolean {
  const [from, to] = [translatedTypes.get(offset), translatedTypes.get(key)];
  return from !== undefined && to !== undefined && isNumeric(to) && !sameType(from, to);
}

const member = (name: string, owner: DataType | undefined): string =>
  owner?.kind === 'map' ? `[${name}]` : `.${name}`;
const lastKey = ({ steps }: JsonPath): string | undefined => steps.findLast((step) => 'key' in step)?.key;
const stepName = (step: JsonPath['steps'][number]): string => ('key' in step ? `.${step.key}` : `[${step.index}]`);
