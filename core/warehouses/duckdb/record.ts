/** What DuckDB cannot hold about a table or view. It is kept in the object's comment, and so follows any tool's DROP or RENAME. */
import { LoadbookError } from '../../errors/error.ts';
import type { Identity } from '../../sql/ast/index.ts';
import type { DataType } from '../../sql/types.ts';
import type { Namespace } from '../warehouse.ts';

/** Format 2 adds foreign keys. A record with none is still written as format 1, which is read as it stands. */
const FORMAT_VERSION = 2;
const MARK = '{"loadbook":';

/** Expressions are Databricks SQL, as the user wrote them. */
export interface ColumnRecord {
  name: string;
  /** Only where the DuckDB type would be read as another. */
  type?: DataType;
  comment?: string;
  default?: string;
  generated?: string;
  identity?: Identity;
  /** The sequence that fills an identity column. */
  sequence?: string;
}

export interface CheckRecord {
  name: string;
  condition: string;
}

export interface ForeignKeyRecord {
  name: string;
  columns: string[];
  /** The table that it refers to and any of its columns, as SQL. */
  references: string;
}

export interface ViewRecord {
  query: string;
  namespace: Namespace;
  /** The names that the query gave when the view was made, so that its `*` does not grow later. */
  selected: string[];
  names: string[];
}

export interface TableRecord {
  id?: string;
  comment?: string;
  columns: ColumnRecord[];
  primaryKey: string[];
  primaryKeyName?: string;
  foreignKeys?: ForeignKeyRecord[];
  partitionedBy: string[];
  checks: CheckRecord[];
  properties: Record<string, string>;
  view?: ViewRecord;
}

export const emptyRecord = (): TableRecord => ({
  columns: [],
  primaryKey: [],
  partitionedBy: [],
  checks: [],
  properties: {},
});

export const writeRecord = ({ foreignKeys, ...record }: TableRecord): string =>
  JSON.stringify(
    foreignKeys?.length ? { loadbook: FORMAT_VERSION, ...record, foreignKeys } : { loadbook: 1, ...record },
  );

function parseStored(comment: string): (TableRecord & { loadbook: number }) | undefined {
  try {
    return comment.startsWith(MARK) ? (JSON.parse(comment) as TableRecord & { loadbook: number }) : undefined;
  } catch {
    return undefined;
  }
}

/** Any comment that is not ours is simply the table's comment. */
export function readRecord(comment: string | null, table: string): TableRecord {
  const stored = parseStored(comment ?? '');
  if (!stored) return { ...emptyRecord(), comment: comment ?? undefined };
  const { loadbook: version, ...record } = stored;
  if (version <= FORMAT_VERSION) return record;
  throw new LoadbookError({
    cause: 'unsupported',
    summary: `The table ${table} was written by a newer version of Loadbook.`,
    reason: `Its description has format ${version}, and this version reads formats up to ${FORMAT_VERSION}.`,
    resolution: 'Upgrade Loadbook.',
    subject: table,
  });
}

/**
 * The id ties a table to its log of loaded files, so it must outlive another tool's COMMENT ON.
 * A table of ours therefore also carries it in a constraint that always holds.
 */
export const idConstraint = (id: string): string => `CHECK ('loadbook:${id}' <> '')`;

export const idInDefinition = (definition: string): string | undefined =>
  /CHECK\(+'loadbook:([\da-f-]{36})'/.exec(definition)?.[1];
