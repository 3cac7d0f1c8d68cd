import type { EventEmitter } from 'node:events';
import { getPriority, setPriority } from 'node:os';
import { LoadbookError, type Explanation } from '../errors/error.ts';
import type { ServerOptions } from './options.ts';
import type { Server } from './server.ts';

/** The options travel in the environment, which other users cannot list as they can arguments. */
export const OPTIONS_VARIABLE = 'LOADBOOK_SERVER_OPTIONS';

export type Started = { url: string } | { error: Explanation };

/** A process running `process.ts`. It emits `spawn`, `message` and `exit`. */
export interface ServerProcess {
  events: Pick<EventEmitter, 'once'> & { pid?: number };
  askToStop(): void;
}

export type Spawn = (environment: NodeJS.ProcessEnv) => ServerProcess;

interface Running extends ServerProcess {
  url: string;
  exited: Promise<unknown>;
}

/**
 * Runs the server in a process of its own, since the engine is native code and can crash or be killed for its memory.
 * It comes back at the same address, where the page is already asking for it. `lost` rejects when it cannot.
 */
export async function superviseServer(spawn: Spawn, options: ServerOptions): Promise<Server & { lost: Promise<void> }> {
  let running = start(spawn, options);
  const { url } = await running;
  let closing = false;

  async function keepAlive(): Promise<void> {
    for (;;) {
      await (
        await running
      ).exited;
      if (closing) return;
      running = start(spawn, { ...options, port: Number(new URL(url).port), ticket: undefined });
    }
  }
  const lost = keepAlive().catch((error: unknown) => {
    if (!closing) throw error;
  });

  return {
    url,
    lost,
    async close() {
      closing = true;
      (await running.catch(() => undefined))?.askToStop();
      await lost.catch(() => undefined);
    },
  };
}

function start(spawn: Spawn, options: ServerOptions): Promise<Running> {
  const child = spawn({ ...process.env, [OPTIONS_VARIABLE]: JSON.stringify(options) });
  child.events.once('spawn', () => yieldToPage(child.events.pid!));
  const exited = new Promise((resolve) => child.events.once('exit', resolve));
  return new Promise((resolve, reject) => {
    child.events.once('message', (started: Started) => {
      if ('url' in started) return resolve({ ...child, url: started.url, exited });
      reject(new LoadbookError(started.error));
      child.askToStop();
    });
    void exited.then(() => reject(stoppedEarly()));
  });
}

/** A load takes every core, and the page must still answer a key at once. */
function yieldToPage(pid: number): void {
  try {
    setPriority(pid, Math.min(getPriority() + 5, 19));
  } catch {
    // It has already ended, which `exit` reports.
  }
}

const stoppedEarly = (): LoadbookError =>
  new LoadbookError({
    cause: 'warehouse-unavailable',
    summary: 'The engine stopped while it was starting.',
    reason: 'Its process ended before it could serve the page.',
    resolution: 'Run `loadbook sql "SELECT 1"` to see why, or install Loadbook again.',
  });
