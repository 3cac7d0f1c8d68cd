import { randomBytes } from 'node:crypto';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { findConnection } from '../../core/connections/registry.ts';
import type { Access, ConnectionSettings } from '../../core/connections/settings.ts';
import { openSession } from '../../core/engine/session.ts';
import { openDatabricks } from '../../core/warehouses/databricks/warehouse.ts';
import { project } from '../support/project.ts';
import { Bridge, HTTP_PATH } from './bridge/bridge.ts';

/** The connection to a real workspace, if the suite is pointed at one. Tests that need the bridge's faults or storage are then skipped. */
export const REAL = process.env.LOADBOOK_TEST_CONNECTION;
export const VOLUME = '/Volumes/test/loads/staging';

export const uniqueName = (start: string) => `${start}_${randomBytes(4).toString('hex')}`;

/** Call once in a test file. Its tests share one bridge and one schema, so each names its tables after itself. */
export function useWarehouse() {
  const schema = uniqueName('loadbook_test');
  const schemas: string[] = [];
  let bridge: Bridge;

  /** Each has a token of its own, by which the bridge tells loaders apart. */
  async function access(settings: Partial<ConnectionSettings> = {}): Promise<Access> {
    if (REAL)
      return findConnection(REAL).then((real) => ({ ...real, settings: { ...real.settings, schema, ...settings } }));
    const secret = uniqueName('token');
    bridge.tokens.add(secret);
    const base = {
      host: bridge.host,
      httpPath: HTTP_PATH,
      auth: 'token',
      catalog: 'spark_catalog',
      schema,
      volume: VOLUME,
    } as const;
    return { name: 'test', secret, settings: { ...base, ...settings } };
  }

  async function administer(statement: string) {
    const session = openSession({ warehouse: await openDatabricks(await access({ schema: 'default' })) });
    await session.execute(statement).finally(() => session.close());
  }

  async function addSchema(name = uniqueName(schema)) {
    await administer(`CREATE SCHEMA ${name}`);
    schemas.push(name);
    return name;
  }

  beforeAll(async () => {
    if (!REAL) bridge = await Bridge.start(Number(process.env.LOADBOOK_TEST_SPARK_PORT));
    await addSchema(schema);
  });
  afterEach(() => {
    if (!REAL) bridge.faultFor = () => undefined;
  });
  afterAll(async () => {
    for (const name of schemas) await administer(`DROP SCHEMA ${name} CASCADE`);
    if (!REAL) await bridge.stop();
  });

  return {
    schema,
    access,
    addSchema,
    get bridge() {
      return bridge;
    },
    /** A scratch folder and a session on the warehouse. With `folder`, a second loader of the same files. */
    async project(files = {}, settings: Partial<ConnectionSettings> = {}, options = {}) {
      const own = await access(settings);
      return { ...project(files, { warehouse: await openDatabricks(own), ...options }), token: own.secret! };
    },
  };
}
