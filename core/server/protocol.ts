import type { Progress, Success } from '../engine/outcome.ts';
import type { Changes } from '../warehouses/warehouse.ts';

/** What a statement gave, without its rows. A write has `load` or `changes` and no columns. */
export type ResultHead = Omit<Success, 'ok' | 'batches'> & { changes?: Changes };

/** Each `rows` comes with one Arrow batch. A result with columns is followed by its rows and then by `end`. */
export type RunEvent =
  | { type: 'progress'; progress: Progress }
  | { type: 'result'; head: ResultHead }
  | { type: 'rows'; count: number }
  | { type: 'end'; more: boolean; /** The name of its rows, if the server has kept them. */ kept?: string };
