import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { arena, isHeartbeat } from './arena.ts';
import { REAL, useWarehouse } from './support.ts';

const warehouse = useWarehouse();

describe.skipIf(REAL)('a fault', () => {
  test('a write whose reply is lost reports its rows when it committed, and nothing written when it did not', async () => {
    const place = await arena(warehouse, 'merge');
    place.deliver();
    const lucky = await place.loader((statement) => (place.isTheWrite(statement) ? { reset: 'at-end' } : undefined));
    expect(await lucky.counts(place.load)).toMatchObject({ inserted: 1, loadedFiles: 1 });
    place.deliver();
    const never = new Promise(() => {});
    const unlucky = await place.loader((statement) =>
      place.isTheWrite(statement) ? { reset: 'at-once', heldUntil: never } : undefined,
    );
    expect(await unlucky.failure(place.load)).toMatchObject({ cause: 'warehouse-unavailable' });
    await place.run(place.load);
    await place.expectEachFileOnce();
  });

  test("a dead loader's write that was still queued cannot start after the next loader's", async () => {
    const place = await arena(warehouse);
    place.deliver();
    const queue = gate();
    const victim = await place.loader((statement) =>
      place.isTheWrite(statement) ? { reset: 'at-once', kill: true, heldUntil: queue.opened } : undefined,
    );
    expect(await victim.failure(place.load)).toMatchObject({ cause: 'outcome-unknown' });
    place.expireLeases();
    expect((await place.run(place.load)).notes.join()).toContain('had written nothing');
    queue.open();
    await warehouse.bridge.settled();
    await place.expectEachFileOnce();
  });

  test("a dead loader's write that was under way cannot finish after the next loader's", async () => {
    const place = await arena(warehouse);
    place.deliver();
    // Spark has read the row, and then sleeps. Only the fence can stop it now.
    const slowly = "WHERE reflect('java.lang.Thread', 'sleep', 15000L * n) IS NOT NULL";
    const victim = await place.loader((statement) =>
      place.isTheWrite(statement) ? { reset: 'at-once', kill: true, instead: `${statement} ${slowly}` } : undefined,
    );
    await victim.failure(place.load);
    place.expireLeases();
    await place.run(place.load);
    await warehouse.bridge.settled();
    await place.expectEachFileOnce();
  });

  test('a loader that is killed while it settles the load of another leaves that to the next', async () => {
    const place = await arena(warehouse);
    place.deliver();
    const steps = [
      /^INSERT INTO \S+append/,
      /'revoke', NULL/,
      /^DROP VIEW/,
      /loadbook\.fence/,
      /^INSERT INTO \S+loaded_files/,
      /^DELETE FROM \S+loaded_files/,
      /^INSERT INTO \S+loads/,
    ];
    for (const step of steps) {
      const victim = await place.loader((statement) =>
        step.test(statement) ? { reset: 'at-end', kill: true } : undefined,
      );
      await victim.failure(place.load);
      expect(warehouse.bridge.tokens.has(victim.token)).toBe(false);
      place.expireLeases();
    }
    await place.run(place.load);
    await place.expectEachFileOnce();
  });

  test('a cancelled write is in the table and the log, or in neither', async () => {
    const place = await arena(warehouse);
    place.deliver();
    const stop = new AbortController();
    const loader = await place.loader((statement) => {
      if (place.isTheWrite(statement)) stop.abort();
      return undefined;
    });
    await loader
      .run(place.load, { signal: stop.signal })
      .catch((error) => expect(error.explanation.cause).toBe('cancelled'));
    await place.run(place.load);
    await place.expectEachFileOnce();
  });

  test('a loader that slept through its lease stops without writing', async () => {
    const place = await arena(warehouse);
    place.deliver();
    const [asleep, waking] = [gate(), gate()];
    const sleeper = await place.loader((statement) =>
      statement.startsWith('PUT') ? (asleep.open(), { heldUntil: waking.opened }) : undefined,
    );
    const faultFor = warehouse.bridge.faultFor;
    warehouse.bridge.faultFor = (statement, token) =>
      isHeartbeat(statement) ? { error: 'asleep' } : faultFor(statement, token);
    const failure = sleeper.failure(place.load);
    await asleep.opened;
    place.expireLeases();
    await place.run(place.load);
    waking.open();
    expect(await failure).toMatchObject({ cause: 'concurrent-write' });
    await place.expectEachFileOnce();
  });

  test('a live lease is waited for, and the wait can be cancelled', async () => {
    const place = await arena(warehouse);
    place.deliver();
    const [uploading, resumed] = [gate(), gate()];
    const slow = await place.loader((statement) =>
      statement.startsWith('PUT') ? (uploading.open(), { heldUntil: resumed.opened }) : undefined,
    );
    const loaded = slow.counts(place.load);
    await uploading.opened;
    const stop = new AbortController();
    const onProgress = ({ phase, fraction }) => phase === 'waiting' && fraction === 0 && stop.abort();
    expect(await place.failure(place.load, { signal: stop.signal, onProgress })).toMatchObject({ cause: 'cancelled' });
    resumed.open();
    expect(await loaded).toMatchObject({ inserted: 1 });
    await place.expectEachFileOnce();
  });

  describe('with another writer at the same time', () => {
    async function crash(options = '') {
      const place = await arena(warehouse, 'append', options);
      place.deliver();
      const victim = await place.loader((statement) =>
        place.isTheWrite(statement) ? { reset: 'at-end', kill: true } : undefined,
      );
      await victim.failure(place.load);
      await warehouse.bridge.runDirectly(`INSERT INTO ${warehouse.schema}.${place.table} (id, n) VALUES (9, 0)`);
      place.expireLeases();
      return place;
    }

    test('stops until the user settles it', async () => {
      const place = await crash();
      const { cause, said } = await place.failure(place.load);
      expect(cause).toBe('outcome-unknown');
      expect(said).toMatch(/in\/0\.csv.*WRITE of 1 row.*loadbook log settle/);
      expect((await place.session.log.settle(place.table, 'written')).message).toContain('had written its rows');
      await place.run(place.load);
      await place.expectEachFileOnce();
    });

    test('is settled by lineage', async () => {
      const place = await crash("COPY_OPTIONS ('lineage' = 'true')");
      await place.run(place.load);
      await place.expectEachFileOnce();
    });
  });
});

test.each(['append', 'merge'] as const)(
  '%s: two loaders at once, each with its own copy, load a file once',
  async (kind) => {
    const place = await arena(warehouse, kind);
    place.deliver();
    const other = await warehouse.project({ 'in/0.csv': readFileSync(place.at('in/0.csv')) });
    const counts = await Promise.all([place.counts(place.load), other.counts(place.load)]);
    expect(counts.map(({ inserted }) => inserted).sort((a, b) => a - b)).toEqual([0, 1]);
    await place.expectEachFileOnce();
  },
);

test('the log has the version of each load, and follows RESTORE back and forth', async () => {
  const { table, load, deliver, run, counts, session, rows } = await arena(warehouse);
  for (const _ of [1, 2]) {
    deliver();
    await run(load);
  }
  expect((await session.log.loads({ table })).map(({ table_version }) => table_version)).toEqual([2, 1]);
  await run(`RESTORE TABLE ${table} TO VERSION AS OF 1`);
  expect(await run(load)).toMatchObject({
    load: { counts: { loadedFiles: 1 } },
    notes: [expect.stringContaining('took back 1 load')],
  });
  await run(`RESTORE TABLE ${table} TO VERSION AS OF 2`);
  expect(await counts(load)).toMatchObject({ loadedFiles: 0, skippedFiles: 2 });
  expect(await rows(`SELECT sum(n) FROM ${table}`)).toEqual([['3']]);
});

test('the log follows a RESTORE that goes behind an undo by lineage, or behind a replacement', async () => {
  const place = await arena(warehouse, 'append', "COPY_OPTIONS ('lineage' = 'true')");
  const { table, load, run, counts, session, rows } = place;
  place.deliver();
  await run(load);
  const loaded = (await session.log.loads({ table }))[0]!.table_version!;
  await session.log.undo(table);
  await run(`RESTORE TABLE ${table} TO VERSION AS OF ${loaded}`);
  expect(await run(load)).toMatchObject({
    load: { counts: { skippedFiles: 1 } },
    notes: [expect.stringContaining('brought back 1 load')],
  });
  await run(`CREATE OR REPLACE TABLE ${table} (id INT); RESTORE TABLE ${table} TO VERSION AS OF ${loaded}`);
  expect(await counts(load)).toMatchObject({ skippedFiles: 1 });
  await run(`RESTORE TABLE ${table} TO VERSION AS OF ${loaded + 1}`);
  expect(await counts(load)).toMatchObject({ loadedFiles: 1 });
  expect(await rows(`SELECT sum(n) FROM ${table}`)).toEqual([['1']]);
});

test('a merge can be undone while it is the latest change', async () => {
  const { table, load, deliver, run, rows, session } = await arena(warehouse, 'merge');
  for (const _ of [1, 2]) {
    deliver();
    await run(load);
  }
  expect(await session.log.undo(table)).toMatchObject({ files: ['in/1.csv'] });
  expect(await rows(`SELECT n FROM ${table}`)).toEqual([['1']]);
  await run(load);
  await run(`UPDATE ${table} SET id = 2`);
  await expect(session.log.undo(table)).rejects.toMatchObject({
    explanation: { reason: expect.stringContaining('UPDATE') },
  });
  expect(await rows(`SELECT n FROM ${table}`)).toEqual([['3']]);
});

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}
