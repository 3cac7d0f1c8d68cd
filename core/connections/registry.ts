import { LoadbookError } from '../errors/error.ts';
import { nearestName } from '../errors/nearest.ts';
import { readSecret, signInStore, writeSecret } from './keychain.ts';
import { fromEnvironment, readProfiles } from './profiles.ts';
import { checkSettings, type Access, type ConnectionSettings, type Draft, type SettingsInput } from './settings.ts';
import { readSaved, writeSaved } from './store.ts';

/** The name of the connection that the DATABRICKS_* variables describe. */
const ENVIRONMENT = 'env';

export interface ListedConnection {
  name: string;
  origin: 'saved' | 'environment' | 'profile';
  settings: SettingsInput;
}

/** A secret is filed under its server too, so editing a connection can never send it to another. */
const accountOf = (name: string, { auth, host }: ConnectionSettings): string => `${name} (${auth}, ${host})`;

/** Of two with one name, the first counts. */
async function findAll(env: NodeJS.ProcessEnv): Promise<(ListedConnection & Draft)[]> {
  const variables = fromEnvironment(env);
  const all = [
    ...Array.from(await readSaved(env), ([name, settings]) => ({ name, origin: 'saved' as const, settings })),
    ...(variables ? [{ name: ENVIRONMENT, origin: 'environment' as const, ...variables }] : []),
    ...Array.from(await readProfiles(env), ([name, draft]) => ({ name, origin: 'profile' as const, ...draft })),
  ];
  return all.filter((one) => all.find(({ name }) => name === one.name) === one);
}

function notFound(name: string, known: string[]): LoadbookError {
  const near = nearestName(name, known);
  const isUrl = /^jdbc:/i.test(name);
  return new LoadbookError({
    cause: 'invalid-option',
    summary: isUrl
      ? 'A JDBC URL is not the name of a connection.'
      : `There is no connection named ${name.slice(0, 100)}.`,
    reason: `Connections are saved ones, profiles in ~/.databrickscfg, and "${ENVIRONMENT}" when DATABRICKS_HOST is set.`,
    resolution: near ? `Did you mean ${near}?` : 'Add it with `loadbook connections add`.',
  });
}

export async function listConnections(env = process.env): Promise<ListedConnection[]> {
  return (await findAll(env)).map(({ name, origin, settings }) => ({ name, origin, settings }));
}

/** Checks a draft, and finds its secret in the environment or the keychain unless it brings one. */
export async function accessFor(name: string, draft: Draft, env = process.env): Promise<Access> {
  const settings = checkSettings(name, draft.settings);
  const account = accountOf(name, settings);
  if (settings.auth === 'oauth-user') return { name, settings, signIn: signInStore(account) };
  const variable = settings.secretVariable;
  const secret = (draft.secret || (variable ? env[variable] : await readSecret(account)))?.trim();
  if (secret) return { name, settings, secret };
  throw new LoadbookError({
    cause: 'auth-failed',
    summary: `The connection ${name.slice(0, 100)} has no ${settings.auth === 'token' ? 'token' : 'client secret'}.`,
    reason: variable
      ? 'The environment variable that it names is not set.'
      : `The keychain holds none for ${settings.host}.`,
    resolution: `${variable ? 'Set the variable that `loadbook connections list` shows, or add' : 'Add'} the connection again with its secret.`,
    subject: name,
  });
}

export async function findConnection(name: string, env = process.env): Promise<Access> {
  const all = await findAll(env);
  const found = all.find((one) => one.name === name);
  if (!found)
    throw notFound(
      name,
      all.map((one) => one.name),
    );
  return accessFor(name, found, env);
}

async function forgetSecret(name: string, settings: ConnectionSettings): Promise<void> {
  // A machine with no keychain has no secret to forget.
  if (!settings.secretVariable) await writeSecret(accountOf(name, settings), undefined).catch(() => undefined);
}

/** Adds or replaces a connection. A draft with no secret keeps the one saved for the same server. */
export async function saveConnection(name: string, draft: Draft, env = process.env): Promise<ConnectionSettings> {
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,63}$/u.test(name)) {
    throw new LoadbookError({
      cause: 'invalid-name',
      summary: 'That cannot be the name of a connection.',
      reason: 'A name has up to 64 letters, digits, spaces, dots, hyphens and underscores.',
      resolution: 'Choose a name such as prod.',
    });
  }
  const saved = await readSaved(env);
  const { settings, secret } = draft.settings.secretVariable
    ? { settings: checkSettings(name, draft.settings), secret: undefined }
    : await accessFor(name, draft, env);
  if (secret) await writeSecret(accountOf(name, settings), secret);
  const before = saved.get(name);
  await writeSaved(saved.set(name, settings), env);
  if (before && (settings.secretVariable || accountOf(name, before) !== accountOf(name, settings)))
    await forgetSecret(name, before);
  return settings;
}

export async function removeConnection(name: string, env = process.env): Promise<void> {
  const saved = await readSaved(env);
  const settings = saved.get(name);
  if (!settings) {
    throw new LoadbookError({
      ...notFound(name, []).explanation,
      reason: 'Only saved connections can be removed. Profiles and variables belong to other tools.',
      resolution: '`loadbook connections list` shows where each connection comes from.',
    });
  }
  saved.delete(name);
  await writeSaved(saved, env);
  await forgetSecret(name, settings);
}
