import type { ResultHead, RunEvent } from '../../core/server/protocol.ts';
import { Page } from '../grid/page.ts';
import { wrote } from './effects.ts';
import { narrowed } from './snapshot.ts';
import type { Output, RunMode, Snapshot } from './state.ts';

let lastKey = 0;

function withKept(output: Output, kept: string, more: boolean): Output {
  const query = { cells: [], parameters: {}, id: output.position.source, ...output.query, kept };
  return more ? { ...output, shownRows: query } : { ...output, query };
}

/** Turns the events of one run into its outputs. */
export class Gathering {
  outputs: Output[] = [];
  private readonly snapshot: Snapshot;
  private readonly mode: RunMode;

  constructor(snapshot: Snapshot, mode: RunMode) {
    this.snapshot = snapshot;
    this.mode = mode;
  }

  /** True when there is something new to show. A result waits for its first rows; its page tells of the later ones. */
  take(event: RunEvent, bytes?: Uint8Array): boolean {
    const before = this.outputs;
    if (event.type === 'result') this.outputs = [...before, this.outputOf(event.head)];
    const latest = this.outputs.at(-1);
    if (event.type === 'end' && event.kept && latest)
      this.outputs = before.with(-1, withKept(latest, event.kept, event.more));
    latest?.page.take(event, bytes);
    if (event.type === 'result') return event.head.columns.length === 0;
    return event.type === 'end' || latest?.page.chunks.length === 1;
  }

  private outputOf(head: ResultHead): Output {
    const { source: id } = head.position;
    const isQuery = head.columns.length > 0 && (head.kind === 'query' || head.kind === 'create-view');
    // Rows that saw a rehearsed write are gone with it, and cannot be read again.
    const rehearsed = this.mode === 'dry-run' && this.outputs.some(wrote);
    const query = isQuery && !rehearsed ? { ...narrowed(this.snapshot, id, head.position), id } : undefined;
    return { ...head, key: ++lastKey, page: new Page(), query };
  }
}
