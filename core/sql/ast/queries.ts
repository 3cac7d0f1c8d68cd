import type { Span } from '../../errors/error.ts';
import type {
  Call,
  ColumnReference,
  Expression,
  Identifier,
  NamedArgument,
  Node,
  SortKey,
  Window,
} from './expressions.ts';

export interface Query extends Node {
  kind: 'query';
  with: CommonTable[];
  recursive: boolean;
  body: QueryBody;
  /** ORDER BY ALL is one key whose value is the column `all`. SORT BY, CLUSTER BY and DISTRIBUTE BY are keys too. */
  orderBy: SortKey[];
  limit?: Expression;
  offset?: Expression;
}

export interface CommonTable extends Node {
  kind: 'common-table';
  name: string;
  columns: string[];
  query: Query;
}

/** `TABLE t` and `FROM t` are a select of `*`. */
export type QueryBody = Select | Values | SetOperation | Query;

export interface Select extends Node {
  kind: 'select';
  distinct: boolean;
  items: Expression[];
  from?: FromItem;
  where?: Expression;
  groupBy?: GroupBy;
  having?: Expression;
  windows: { name: string; window: Window }[];
  qualify?: Expression;
}

/** A `product` has ROLLUP, CUBE or GROUPING SETS beside other keys. The `keys` of `sets` are those written before them. */
export type GroupBy =
  | { mode: 'all' }
  | { mode: 'plain' | 'rollup' | 'cube'; keys: Expression[] }
  | { mode: 'sets'; keys: Expression[]; sets: Expression[][] }
  | { mode: 'product'; parts: GroupBy[] };

export interface Values extends Node {
  kind: 'values';
  rows: Expression[][];
}

export interface SetOperation extends Node {
  kind: 'set-operation';
  operator: 'union' | 'intersect' | 'except';
  all: boolean;
  left: QueryBody;
  right: QueryBody;
}

export type FromItem =
  TableReference | FileReference | DerivedTable | TableFunction | Join | LateralView | Pivot | Unpivot;

export interface Alias extends Node {
  kind: 'alias';
  name: string;
  columns: string[];
}

/** The name of a table, view, schema or job: one to three parts, or `IDENTIFIER(...)` with no parts. */
export interface ObjectName extends Node {
  kind: 'name';
  parts: string[];
  dynamic?: Expression;
}

export interface TableReference extends Node {
  kind: 'table';
  name: ObjectName;
  alias?: Alias;
}

/** `[STREAM] read_files(path, ...)`, or a path table such as csv.`p`, which has a `format` and no options. */
export interface FileReference extends Node {
  kind: 'files';
  stream: boolean;
  format?: string;
  path: Expression;
  options: NamedArgument[];
  /** The reference without its alias. */
  source: Span;
  alias?: Alias;
}

/** A query in parentheses, or bare VALUES. */
export interface DerivedTable extends Node {
  kind: 'derived';
  query: Query;
  lateral: boolean;
  alias?: Alias;
}

export interface TableFunction extends Node {
  kind: 'table-function';
  call: Call;
  lateral: boolean;
  alias?: Alias;
}

/** A comma is a cross join. */
export interface Join extends Node {
  kind: 'join';
  type: 'inner' | 'left' | 'right' | 'full' | 'cross' | 'semi' | 'anti';
  left: FromItem;
  right: FromItem;
  natural: boolean;
  on?: Expression;
  using?: Identifier[];
}

export interface LateralView extends Node {
  kind: 'lateral-view';
  input: FromItem;
  outer: boolean;
  call: Call;
  name?: string;
  columns: string[];
}

export interface Pivot extends Node {
  kind: 'pivot';
  input: FromItem;
  aggregates: Expression[];
  columns: ColumnReference[];
  values: Expression[];
  alias?: Alias;
}

export interface Unpivot extends Node {
  kind: 'unpivot';
  input: FromItem;
  includeNulls: boolean;
  valueColumns: string[];
  nameColumn: string;
  groups: { columns: ColumnReference[]; label?: string }[];
  alias?: Alias;
}
