import type { Span } from '../../../errors/error.ts';
import type { Origin, Trace } from '../../../local/relation.ts';
import { duckName } from '../../../local/spelling.ts';
import type { Call, Expression, Window } from '../../../sql/ast/index.ts';
import type { Column, DataType } from '../../../sql/types.ts';
import { unbounded } from './casts/cast.ts';
import type { Environment } from './environment.ts';
import type { Layers } from './queries/layers.ts';
import { asRank, rankColumn } from './ranks.ts';
import type { Typed } from './typed.ts';

/** A column in sight. Every column of a statement has a DuckDB name of its own, so `sql` needs no qualifier. */
export interface Field extends Column {
  sql: string;
  /** The name of its table or alias. Any tail of it may stand before the column's name. */
  qualifier: readonly string[];
  origins: readonly Origin[];
  /** It was taken unchanged out of a file's struct, array or map. */
  nested?: boolean;
  twin?: { sql: string; type: DataType };
  /** An INT that DuckDB still holds as a BIGINT. */
  rank?: boolean;
  /** It is named after the text of its expression. */
  madeUp?: boolean;
  /** Left out of `*`. */
  hidden?: boolean;
  /** One side of a USING key: only a qualified name reaches it. */
  merged?: boolean;
}

export type Traces = Partial<Record<Trace, string>>;

/** Rows under DuckDB text that can follow FROM. */
export interface Source {
  sql: string;
  fields: Field[];
  traces: Traces;
}

/** What lasts for a whole statement. */
export interface Translation {
  environment: Environment;
  /** Whether landed twins are carried along, and which traces. */
  twins: boolean;
  traces: readonly Trace[];
  /** A new DuckDB column name, quoted, that recalls `name`. */
  fresh(name: string): string;
}

/** What an expression sees after GROUP BY. */
export interface Groups {
  /** The column of a grouping key, if this field is one. */
  key(field: Field): Field | undefined;
  aggregate(call: Call): Typed;
}

export interface Scope {
  translation: Translation;
  /** The WITH tables, by folded name, and how many of them each expands to. */
  tables: ReadonlyMap<string, Source & { size?: number }>;
  fields: readonly Field[];
  /** Names the place in messages: "WHERE". */
  clause: string;
  /** The query that this one is a subquery of. */
  outer?: Scope;
  /** Lambda parameters, by folded name. */
  parameters?: ReadonlyMap<string, Typed>;
  /** The select list's aliases, and which columns of the same name they hide. */
  aliases?: { find(name: string, span: Span): Field | undefined; hide: 'all' | 'ungrouped' | 'none' };
  /** A whole expression that an earlier step has computed. */
  computed?(node: Expression, scope: Scope): Field | undefined;
  groups?: Groups;
  /** Present where window functions may stand. */
  windows?: { layers: Layers; named: ReadonlyMap<string, Window>; seesAliases: boolean };
}

export function newScope(environment: Environment, twins = false, traces: readonly Trace[] = []): Scope {
  let count = 0;
  const fresh = (name: string): string => duckName(`${name.replaceAll(/\W+/g, '_').slice(0, 24)}#${++count}`);
  return { translation: { environment, twins, traces, fresh }, tables: new Map(), fields: [], clause: 'this place' };
}

/** A scope at the level of `base` that sees these columns and nothing else of that level. */
export function seeing({ translation, tables, outer }: Scope, fields: readonly Field[], clause: string): Scope {
  return { translation, tables, outer, fields, clause };
}

/** The scope in which a subquery of `outer` starts. */
export const inside = (outer: Scope): Scope => ({ ...seeing(outer, [], outer.clause), outer });

export const valueOf = (field: Field, span: Span): Typed => ({
  sql: field.rank ? asRank(field.sql) : field.sql,
  type: unbounded(field.type),
  span,
});

export const computedField = (name: string, { sql, type }: Pick<Typed, 'sql' | 'type'>): Field => ({
  name,
  type,
  sql: rankColumn(sql) ?? sql,
  rank: rankColumn(sql) !== undefined,
  qualifier: [],
  origins: [],
});

export const holdsFileValues = ({ origins, nested }: Field): boolean => origins.length > 0 || nested === true;

export const visible = (fields: readonly Field[]): Field[] => fields.filter((field) => !field.hidden && !field.merged);

/** Whether to reject what Spark rejects and DuckDB could run. */
export const isStrict = ({ translation }: Scope): boolean => !translation.environment.stored;
