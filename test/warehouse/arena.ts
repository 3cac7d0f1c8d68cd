import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { LEASE_SECONDS } from '../../core/load/commit/lease-log.ts';
import type { Fault } from './bridge/bridge.ts';
import { uniqueName, type useWarehouse, VOLUME } from './support.ts';

/** Neither may be repeated: the merge adds to a total. */
const LOADS = {
  append: (table: string) => `COPY INTO ${table} FROM 'in' FILEFORMAT = CSV`,
  merge: (table: string) => `MERGE INTO ${table} t USING (SELECT * FROM STREAM read_files('in')) s ON t.id = s.id
    WHEN MATCHED THEN UPDATE SET n = t.n + s.n WHEN NOT MATCHED THEN INSERT *`,
};

/** A table that takes one more file in each round. File number k adds 2^k to the sum of `n`, so the sum shows each file's fate. */
export async function arena(
  warehouse: ReturnType<typeof useWarehouse>,
  kind: keyof typeof LOADS = 'append',
  options = '',
) {
  const table = uniqueName(kind);
  const owner = await warehouse.project();
  const load = `${LOADS[kind](table)} ${options}`;
  await owner.run(`CREATE TABLE ${table} (id INT, n BIGINT)`);
  let files = 0;
  return {
    ...owner,
    table,
    load,
    deliver: () => owner.write({ [`in/${files}.csv`]: `id,n\n1,${2 ** files++}\n` }),
    isTheWrite: (statement: string) => new RegExp(`^(INSERT|MERGE) INTO \\S+${table}`).test(statement),
    /** Another loader of the same folder, which meets the fault that `choose` gives. */
    async loader(choose: (statement: string) => Fault | undefined = () => undefined) {
      const other = await warehouse.project({}, {}, { folder: owner.folder });
      warehouse.bridge.faultFor = (statement, token) => (token === other.token ? choose(statement) : undefined);
      return other;
    },
    /** Stands for waiting until the lease of a dead loader has run out. */
    expireLeases: () => void (warehouse.bridge.secondsAhead += LEASE_SECONDS + 1),
    async expectEachFileOnce() {
      const [[sum, logged, distinct]] =
        await owner.rows(`SELECT (SELECT sum(n) FROM ${table}), count(*), count(DISTINCT path)
        FROM loadbook.loaded_files WHERE target LIKE '%${table}'`);
      expect({ sum, logged, distinct }).toEqual({
        sum: String(2 ** files - 1),
        logged: String(files),
        distinct: String(files),
      });
    },
  };
}

/** Dying before a read is the same as dying after the write before it, so the steps are the statements that change something. */
const isStep = (statement: string) =>
  /^(INSERT|MERGE|UPDATE|DELETE|CREATE|ALTER|DROP|PUT|REMOVE)\b/.test(statement) && !isHeartbeat(statement);

export const isHeartbeat = (statement: string) => statement.includes("'beat', NULL");

/** Round after round, a load meets the fault one step later. */
export async function faultEveryStep(
  warehouse: ReturnType<typeof useWarehouse>,
  kind: keyof typeof LOADS,
  fault: Fault,
) {
  const place = await arena(warehouse, kind);
  place.deliver();
  await place.run(place.load);
  const met: string[] = [];
  while (!met.at(-1)?.includes("'release', NULL")) {
    place.deliver();
    const step = met.length;
    let steps = 0;
    const victim = await place.loader((statement) =>
      isStep(statement) && steps++ === step ? (met.push(statement), fault) : undefined,
    );
    const failed = await victim.run(place.load).then(
      () => false,
      () => true,
    );
    expect(met).toHaveLength(step + 1);
    if (fault.kill) place.expireLeases();
    // One that got over the fault is followed by the next round, which would show a file loaded twice.
    if (failed || fault.kill) await place.run(place.load);
    await place.expectEachFileOnce();
  }
  expect(met.filter(place.isTheWrite)).toHaveLength(1);
  await expectNoStage(warehouse, place);
}

export async function expectNoStage({ bridge }: ReturnType<typeof useWarehouse>, { rows }) {
  expect(await rows("SHOW TABLES IN loadbook LIKE 'stage*'")).toEqual([]);
  expect(
    readdirSync(bridge.storage.local(VOLUME), { recursive: true }).filter((name) => name.includes('part-')),
  ).toEqual([]);
}
