import { randomUUID } from 'node:crypto';
import type { RecordBatch } from 'apache-arrow';
import { openSession, type RunnableCell, type Session } from '../engine/session.ts';
import { LoadbookError } from '../errors/error.ts';
import { withWork } from '../load/work.ts';
import { batchRows } from '../results/values.ts';
import { identifier, sql, typeSql } from '../sql/text.ts';
import type { Column } from '../sql/types.ts';
import { IN_MEMORY } from '../warehouses/duckdb/file.ts';
import { openDuckDb } from '../warehouses/duckdb/warehouse.ts';

const MAX_BYTES = 256 * 1024 * 1024;

interface Kept {
  /** The statement that gave it, whose next result takes its place. */
  place: string;
  columns: readonly Column[];
  batches: readonly RecordBatch[];
  session?: Promise<Session>;
}

/** By position, since names may repeat. */
const storedColumns = ({ columns }: Kept): Column[] => columns.map(({ type }, at) => ({ name: `c${at}`, type }));

const bytesOf = ({ batches }: Kept): number => batches.reduce((sum, { data }) => sum + data.byteLength, 0);

async function store(kept: Kept): Promise<Session> {
  const session = openSession({ warehouse: openDuckDb(IN_MEMORY) });
  const columns = storedColumns(kept);
  const table = { ...session.warehouse.defaultNamespace, table: 'kept' };
  const definitions = columns.map(({ name, type }) => sql`${identifier(name)} ${typeSql(type)}`);
  try {
    await session.execute(sql`CREATE TABLE kept (${definitions})`.text);
    await withWork(session.site, {}, async ({ connection }) => {
      for (const batch of kept.batches) await connection.insertRows(table, columns, batchRows(batch, columns));
    });
    return session;
  } catch (error) {
    await session.close();
    throw error;
  }
}

const release = (kept: Kept) => kept.session?.then((session) => session.close()).catch(() => undefined);

/**
 * The rows of results that need not or must not be run again: short ones, and such as a %duckdb cell's. When the page first
 * sorts, filters, saves or explores one, they go into a table in memory, which is then queried like any other.
 */
export class KeptResults {
  private readonly results = new Map<string, Kept>();

  /** Gives the name to ask for it by. The oldest results make room. */
  keep(kept: Kept): string {
    let room = MAX_BYTES - bytesOf(kept);
    for (const [name, older] of [...this.results].toReversed()) {
      if (older.place !== kept.place && (room -= bytesOf(older)) >= 0) continue;
      this.results.delete(name);
      void release(older);
    }
    const name = randomUUID();
    this.results.set(name, kept);
    return name;
  }

  has(name: string): boolean {
    return this.results.has(name);
  }

  /** Where the rows are, and a cell that selects them there. */
  async open(name: string, id: string): Promise<{ session: Session; cells: RunnableCell[] }> {
    const kept = this.results.get(name);
    if (!kept)
      throw new LoadbookError({
        cause: 'limit-exceeded',
        summary: 'The engine no longer holds these rows.',
        reason: 'It has restarted, or newer results have taken their room.',
        resolution: 'Run the cell again.',
      });
    const items = storedColumns(kept).map(
      (stored, at) => sql`${identifier(stored.name)} AS ${identifier(kept.columns[at]!.name)}`,
    );
    const session = await (kept.session ??= store(kept));
    return { session, cells: [{ id, kind: 'sql', text: sql`SELECT ${items} FROM kept`.text }] };
  }

  async close(): Promise<void> {
    await Promise.all([...this.results.values()].flatMap((kept) => release(kept) ?? []));
  }
}
