import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { RecordBatch } from 'apache-arrow';
import { throwIfCancelled } from '../errors/cancelled.ts';
import { LoadbookError } from '../errors/error.ts';
import { appendRows } from '../local/append.ts';
import { scratchBeside } from '../local/scratch.ts';
import { Database } from '../local/database.ts';
import { duckName, duckText, duckType } from '../local/spelling.ts';
import type { Column } from '../sql/types.ts';
import type { Result } from './result.ts';
import { distinctNames, resultText, type TextFormat } from './text.ts';
import { batchRows } from './values.ts';

export type SaveFormat = TextFormat | 'parquet';

/** Parquet, unlike our tables, tells the two kinds of timestamp apart. */
const parquetType = ({ type }: Column): string => (type.kind === 'timestamp' ? 'TIMESTAMPTZ' : duckType(type));

async function writeParquet(result: Result, file: string, signal?: AbortSignal): Promise<void> {
  const columns = distinctNames(result.columns).map((name, index) => ({ name, type: result.columns[index]!.type }));
  const database = await Database.open();
  const channel = database.channel();
  try {
    await channel.run(
      `CREATE TABLE saved (${columns.map((column) => `${duckName(column.name)} ${parquetType(column)}`).join(', ')})`,
    );
    for await (const batch of result.batches) await appendRows(channel, 'saved', columns, batchRows(batch, columns));
    await channel.run(`COPY saved TO ${duckText(file)} (FORMAT parquet, COMPRESSION zstd)`, { signal });
  } finally {
    await channel.close();
    database.close();
  }
}

/** Writes a file whole or not at all: `write` fills a neighbour, which then takes its name. */
export async function replaceFile(file: string, write: (partial: string) => Promise<void>): Promise<void> {
  const partial = await scratchBeside(file);
  try {
    await write(partial);
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    if (error instanceof LoadbookError || !(error instanceof Error)) throw error;
    const cause = /ENOENT|No such file/.test(error.message) ? 'path-not-found' : 'permission-denied';
    const summary = `${path.basename(file)} could not be written.`;
    const resolution = 'Check that its folder exists, has room and may be written to.';
    throw new LoadbookError({ cause, summary, reason: error.message.replaceAll(partial, file), resolution });
  }
}

/** Saves the rows of a result from any warehouse, and gives their number. */
export async function saveResult(
  result: Result,
  file: string,
  format: SaveFormat,
  signal?: AbortSignal,
): Promise<number> {
  let rows = 0;
  async function* counted(): AsyncGenerator<RecordBatch> {
    for await (const batch of result.batches) {
      throwIfCancelled(signal);
      rows += batch.numRows;
      yield batch;
    }
  }
  const source = { columns: result.columns, batches: counted() };
  await replaceFile(file, (partial) =>
    format === 'parquet'
      ? writeParquet(source, partial, signal)
      : pipeline(resultText(source, format), createWriteStream(partial)),
  );
  return rows;
}
