import type { Agent } from 'node:https';
import type { DBSQLClient } from '@databricks/sql';
import type { Access, SignInStore } from '../../../connections/settings.ts';
import { shareSignIns } from './sign-in.ts';

type ConnectOptions = Parameters<DBSQLClient['connect']>[0];
type Persistence = NonNullable<Extract<ConnectOptions, { authType: 'databricks-oauth' }>['persistence']>;
type Token = Parameters<Persistence['persist']>[1];

const SIGN_IN_VERSION = 1;

async function persistenceIn(store: SignInStore): Promise<Persistence> {
  const { createRequire } = await import('node:module');
  const { default: OAuthToken } = createRequire(import.meta.url)(
    '@databricks/sql/dist/connection/auth/DatabricksOAuth/OAuthToken',
  ) as {
    default: new (access: string, refresh?: string) => Token;
  };
  return {
    async read() {
      const saved = JSON.parse((await store.read()) ?? '{}') as { version?: number; access: string; refresh?: string };
      return saved.version === SIGN_IN_VERSION ? new OAuthToken(saved.access, saved.refresh) : undefined;
    },
    persist: (_host, { accessToken: access, refreshToken: refresh }) =>
      store.write(JSON.stringify({ version: SIGN_IN_VERSION, access, refresh })),
  };
}

export async function connectOptions({ settings, secret, signIn }: Access): Promise<ConnectOptions> {
  const [host = '', port = '443'] = settings.host.split(':');
  const common = {
    host,
    port: Number(port),
    path: settings.httpPath,
    userAgentEntry: 'Loadbook',
    telemetryEnabled: false,
  };
  if (settings.auth === 'token') return { ...common, token: secret ?? '' };
  return {
    ...common,
    authType: 'databricks-oauth',
    oauthClientId: settings.clientId,
    oauthClientSecret: settings.auth === 'oauth-service' ? secret : undefined,
    azureTenantId: settings.azureTenantId,
    useDatabricksOAuthInAzure: !settings.azureTenantId,
    persistence: signIn && (await persistenceIn(signIn)),
  };
}

/** Loads the driver and sets it up. Nothing is sent until a session is opened. */
export async function openClient(access: Access): Promise<DBSQLClient> {
  const { DBSQLClient } = await import('@databricks/sql');
  const client = new DBSQLClient({ logger: { log() {} } });
  await client.connect(await connectOptions(access));
  // The driver accepts any certificate, which would hand the token to whoever answers. All its requests use this agent.
  const agent = (await (await client.getConnectionProvider()).getAgent()) as Agent;
  agent.options.rejectUnauthorized = true;
  if (access.signIn) shareSignIns(client);
  return client;
}
