/** The driver's own OAuth flows, against an imitation of the workspace's authorization server. */
import { createHash } from 'node:crypto';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { openDatabricks } from '../../core/warehouses/databricks/warehouse.ts';
import { project } from '../support/project.ts';
import { LOOPBACK } from './spark/server.ts';
import { REAL, uniqueName, useWarehouse } from './support.ts';

/** The driver offers OAuth for Databricks' domains only. This name is never looked up: every connection is made to the bridge. */
const HOST = 'loadbook-test.cloud.databricks.com';

/** In place before the driver loads, so that no real browser opens. */
const opener = await vi.hoisted(async () => {
  const require = (await import('node:module')).createRequire(import.meta.url);
  const open = vi.fn<(address: string) => Promise<void>>();
  require.cache[require.resolve('open')] = { loaded: true, exports: open } as never;
  return open;
});

const warehouse = useWarehouse();
let grants: string[];
let refreshTokens: Set<string>;
let challenge: string | null;
let browserReply: string;

function issue() {
  const claims = Buffer.from(JSON.stringify({ exp: Date.now() / 1000 + 3600 })).toString('base64url');
  const tokens = { access_token: `e30.${claims}.${uniqueName('signed')}`, refresh_token: uniqueName('refresh') };
  warehouse.bridge.tokens.add(tokens.access_token);
  refreshTokens.add(tokens.refresh_token);
  return tokens;
}

async function authorize(request, response) {
  const reply = (status, body) => response.writeHead(status).end(JSON.stringify(body));
  if (request.method === 'GET')
    return reply(200, { issuer: `https://${HOST}/oidc`, token_endpoint: `https://${HOST}/oidc/v1/token` });
  const form = Object.fromEntries(new URLSearchParams(await text(request)));
  const proves = {
    client_credentials: () => request.headers.authorization === `Basic ${btoa('robot:hunter2')}`,
    authorization_code: () => createHash('sha256').update(form.code_verifier).digest('base64url') === challenge,
    // Each is good once, as a workspace can demand.
    refresh_token: () => refreshTokens.delete(form.refresh_token),
  };
  grants.push(form.grant_type);
  return proves[form.grant_type]() ? reply(200, issue()) : reply(401, { error: 'invalid_grant' });
}

/** Stands for the browser, and for the user in it. */
async function browse(address: string) {
  const { searchParams } = new URL(address);
  challenge = searchParams.get('code_challenge');
  const back = `${searchParams.get('redirect_uri')}/?${browserReply}&state=${searchParams.get('state')}`;
  await (await fetch(back, { headers: { connection: 'close' } })).text();
}

describe.skipIf(REAL)('OAuth', () => {
  beforeEach(() => {
    [grants, refreshTokens, browserReply] = [[], new Set(), 'code=granted'];
    warehouse.bridge.signIn = authorize;
    opener.mockImplementation(browse);
    const port = Number(warehouse.bridge.host.split(':')[1]);
    vi.spyOn(https.Agent.prototype, 'createConnection').mockImplementation(() => tls.connect(port, LOOPBACK));
  });
  afterEach(() => void vi.useRealTimers().restoreAllMocks());

  async function connect(settings, credentials) {
    const access = await warehouse.access({ host: HOST, ...settings });
    return project({}, { warehouse: await openDatabricks({ ...access, secret: undefined, ...credentials }) });
  }
  const robot = (secret, settings = {}) =>
    connect({ auth: 'oauth-service', clientId: 'robot', ...settings }, { secret });
  function user() {
    const kept: { text?: string } = {};
    const signIn = { read: async () => kept.text, write: async (text) => void (kept.text = text) };
    return () => connect({ auth: 'oauth-user' }, { signIn });
  }
  const passHours = (hours) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + hours * 3_600_000 });

  test('a service principal signs in, and again when its token runs out', async () => {
    const { rows } = await robot('hunter2');
    expect(await rows('SELECT 1')).toEqual([['1']]);
    passHours(2);
    expect(await rows('SELECT 2')).toEqual([['2']]);
    expect(grants).toEqual(['client_credentials', 'client_credentials']);
  });

  test('a wrong client secret is named, and not shown', async () => {
    const error = await (await robot('hunter3')).failure('SELECT 1');
    expect(error.cause).toBe('auth-failed');
    expect(JSON.stringify(error)).not.toContain('hunter3');
  });

  test('a server that the driver has no OAuth for is named', async () => {
    const { failure } = await robot('hunter2', { host: warehouse.bridge.host });
    expect(await failure('SELECT 1')).toMatchObject({
      cause: 'auth-failed',
      resolution: expect.stringContaining('token'),
    });
  });

  test('a user signs in once, and later runs renew that sign-in, one request at a time', async () => {
    const start = user();
    await (await start()).rows('SELECT 1');
    const { rows } = await start();
    await rows('SELECT 1');
    passHours(2);
    await Promise.all([rows('SELECT 1'), rows('SELECT 2')]);
    passHours(2);
    await (await start()).rows('SELECT 1');
    expect(grants).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);
  });

  test('a sign-in that was revoked is asked for afresh, without a restart', async () => {
    const { rows, failure } = await user()();
    await rows('SELECT 1');
    refreshTokens.clear();
    passHours(2);
    expect(await failure('SELECT 1')).toMatchObject({ cause: 'auth-failed' });
    expect(await rows('SELECT 1')).toEqual([['1']]);
    expect(grants.at(-1)).toBe('authorization_code');
  });

  test('a sign-in that is cancelled frees its port for the next', async () => {
    const { rows, failure } = await user()();
    const stop = new AbortController();
    opener.mockImplementationOnce(async () => stop.abort());
    expect(await failure('SELECT 1', { signal: stop.signal })).toMatchObject({ cause: 'cancelled' });
    expect(await rows('SELECT 1')).toEqual([['1']]);
  });

  test('a user who declines is told so', async () => {
    browserReply = 'error=access_denied';
    expect(await (await user()()).failure('SELECT 1')).toMatchObject({ cause: 'auth-failed' });
  });
});
