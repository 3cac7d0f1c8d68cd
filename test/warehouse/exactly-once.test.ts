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

test('two loaders at once load each file once', async () => {
  const place = await arena(warehouse);
  place.deliver();
  const other = await warehouse.project({}, {}, { folder: place.folder });
  const counts = await Promise.all([place.counts(place.load), other.counts(place.load)]);
  expect(counts.map(({ inserted }) => inserted).sort((a, b) => a - b)).toEqual([0, 1]);
  await place.expectEachFileOnce();
});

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
