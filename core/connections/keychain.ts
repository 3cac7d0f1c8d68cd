import type { AsyncEntry } from '@napi-rs/keyring';
import { LoadbookError } from '../errors/error.ts';
import type { SignInStore } from './settings.ts';

/** On Linux the library would otherwise fall back to the kernel's keyring, which a restart empties. */
async function useEntry<T>(account: string, work: (entry: AsyncEntry) => Promise<T>): Promise<T> {
  try {
    const keyring = await import('@napi-rs/keyring');
    return await work(new keyring.AsyncEntry('Loadbook', account, { linux: { store: 'secret-service' } }));
  } catch (error) {
    throw new LoadbookError({
      cause: 'auth-failed',
      summary: 'The system keychain cannot be used.',
      reason: 'It is locked, or this machine has none. Loadbook never keeps a secret in a plain file.',
      resolution: 'Unlock it, or keep the secret in an environment variable and name that with --secret-variable.',
      raw: error instanceof Error ? error.message : undefined,
    });
  }
}

export const readSecret = async (account: string): Promise<string | undefined> =>
  (await useEntry(account, (entry) => entry.getPassword())) ?? undefined;

/** No secret removes the entry. */
export async function writeSecret(account: string, secret: string | undefined): Promise<void> {
  await useEntry<unknown>(account, (entry) => (secret ? entry.setPassword(secret) : entry.deleteCredential()));
}

/** The driver reads and saves a sign-in on every request, so the keychain is touched only when it changes. Without one, it lasts for the run. */
export function signInStore(account: string): SignInStore {
  let kept: Promise<string | undefined> | undefined;
  const read = (): Promise<string | undefined> => (kept ??= readSecret(account).catch(() => undefined));
  return {
    read,
    async write(text) {
      if (text === (await read())) return;
      kept = Promise.resolve(text);
      await writeSecret(account, text).catch(() => undefined);
    },
  };
}
