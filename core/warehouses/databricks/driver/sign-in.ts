import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Server } from 'node:http';
import type { DBSQLClient } from '@databricks/sql';
import { cancelled } from '../../../errors/cancelled.ts';

const CALLBACK_PORT = 8030;
const LISTENING = 'tracing:net.server.listen:asyncStart';

/** For each client that waits for the browser, how to stop. */
const waiting = new WeakMap<DBSQLClient, () => void>();

/** The driver waits for the browser for ever, on a server that it gives no way to close, and that would keep the process alive. */
async function abandonable<T>(client: DBSQLClient, signIn: () => Promise<T>): Promise<T> {
  let giveUp: () => void;
  const abandoned = new Promise<never>((_, reject) => (giveUp = () => reject(cancelled(undefined))));
  const onListen = (message: unknown): void => {
    const { server, options } = message as { server: Server; options: { port?: number } };
    if (options.port === CALLBACK_PORT) waiting.set(client, () => (server.close(), giveUp()));
  };
  subscribe(LISTENING, onListen);
  try {
    return await Promise.race([signIn(), abandoned]);
  } finally {
    unsubscribe(LISTENING, onListen);
    waiting.delete(client);
  }
}

export const abandonSignIn = (client: DBSQLClient): void => waiting.get(client)?.();

/** Requests that need a new token share one sign-in or renewal, since a refresh token may be good only once. */
export function shareSignIns(client: DBSQLClient): void {
  const provider = client.getAuthProvider()!;
  const authenticate = provider.authenticate.bind(provider);
  let running: ReturnType<typeof authenticate> | undefined;
  provider.authenticate = () => (running ??= abandonable(client, authenticate).finally(() => (running = undefined)));
}
