import { RecordBatchStreamWriter, type RecordBatch } from 'apache-arrow';
import type { Success } from '../engine/outcome.ts';
import { readRows } from '../results/values.ts';
import type { ResultHead, RunEvent } from './protocol.ts';

/** A page of long values ends early, so that a result cannot fill the window's memory. */
const MAX_PAGE_BYTES = 64 * 1024 * 1024;

type Emit = (event: RunEvent, bytes?: Uint8Array) => Promise<void>;

const ipcBytes = (batch: RecordBatch): Uint8Array => RecordBatchStreamWriter.writeAll([batch]).toUint8Array(true);

const isCountsRow = ({ kind, columns }: Success): boolean =>
  !['query', 'create-view', 'native'].includes(kind) && columns[1]?.name === 'num_inserted_rows';

async function headOf(success: Success): Promise<ResultHead> {
  const { kind, position, notes, load, detected, unordered, columns } = success;
  const head = { kind, position, notes, load, detected, unordered, columns };
  if (!isCountsRow(success)) return head;
  const [, inserted = 0, updated = 0, deleted = 0] = (await readRows(success))[0]!.map(Number);
  return { ...head, columns: [], changes: load ? undefined : { inserted, updated, deleted } };
}

interface Sending {
  limit: number;
  maxBytes?: number;
  /** Is offered the rows that were sent, and names them if it keeps them. */
  keep?: (batches: RecordBatch[], more: boolean) => string | undefined;
}

/** Sends a result and at most `limit` of its rows, a batch at a time, as fast as the page takes them. */
export async function sendResult(
  success: Success,
  emit: Emit,
  { limit, maxBytes = MAX_PAGE_BYTES, keep }: Sending,
): Promise<void> {
  const head = await headOf(success);
  // Not waited for, so that the first rows travel with it. Events keep their order.
  void emit({ type: 'result', head });
  if (head.columns.length === 0) return;
  let [rows, size, more] = [0, 0, false];
  const sent: RecordBatch[] = [];
  for await (const whole of success.batches) {
    if (whole.numRows === 0) continue;
    const count = size < maxBytes ? Math.min(whole.numRows, limit - rows) : 0;
    more = count < whole.numRows;
    if (count > 0) {
      const bytes = ipcBytes(whole);
      if (keep) sent.push(whole.slice(0, count));
      rows += count;
      size += bytes.length;
      await emit({ type: 'rows', count }, bytes);
    }
    if (more) break;
  }
  await emit({ type: 'end', more, kept: keep?.(sent, more) });
}
