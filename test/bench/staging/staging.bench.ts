/** Run with: npm run test:warehouse -- --mode bench */
import { expect, test } from 'vitest';
import { Sql } from '../../../core/sql/text.ts';
import { openClient } from '../../../core/warehouses/databricks/driver/client.ts';
import { Session } from '../../../core/warehouses/databricks/driver/session.ts';
import { REAL, uniqueName, useWarehouse } from '../../warehouse/support.ts';

const ROWS = 100_000;
/** The first round warms the warehouse up. */
const [WARM_UPS, ROUNDS] = [1, 3];
const COLUMNS =
  'id BIGINT, customer STRING, city STRING, ordered DATE, updated TIMESTAMP, quantity INT, total DECIMAL(12,2), paid BOOLEAN';

const warehouse = useWarehouse();

function rowsOf(count: number): string[][] {
  return Array.from({ length: count }, (_, id) => {
    const time = new Date(Date.UTC(2024, 0, 1) + id * 313_000).toISOString();
    const total = (((id * 7919) % 100_000) / 100).toFixed(2);
    return [
      `${id}`,
      `customer ${(id * 31) % 9973}`,
      `city ${id % 211}`,
      time.slice(0, 10),
      time.slice(0, 19).replace('T', ' '),
      `${id % 17}`,
      total,
      `${id % 3 === 0}`,
    ];
  });
}

/** Gets a load ready, and gives the part of it that is timed. */
type Way = (table: string, rows: string[][]) => Promise<() => Promise<unknown>>;

/** A whole load in a new session: reading and checking the file, the lease, the stage, the write and the log. */
const loadbook: Way = async (table, rows) => {
  const csv = [COLUMNS.replaceAll(/ [A-Z]+(\(.*?\))?| /g, ''), ...rows].join('\n');
  const { run } = await warehouse.project({ 'orders.csv': csv });
  return () => run(`COPY INTO ${table} FROM 'orders.csv' FILEFORMAT = CSV`);
};

/** As JDBC tools load: each batch is an INSERT into the target, with no checks and no log. Spelling out the rows is not timed. */
const batchesOf =
  (size: number): Way =>
  async (table, rows) => {
    const tuples = rows.map(
      ([id, customer, city, day, time, ...rest]) =>
        `(${id},'${customer}','${city}',DATE'${day}',TIMESTAMP'${time}',${rest.join(',')})`,
    );
    const access = await warehouse.access();
    const driver = new Session(access, () => openClient(access));
    const name = [access.settings.catalog, warehouse.schema, table].filter(Boolean).join('.');
    return async () => {
      for (let start = 0; start < tuples.length; start += size)
        await driver.write(Sql.raw(`INSERT INTO ${name} VALUES ${tuples.slice(start, start + size).join(',')}`));
      await driver.close();
    };
  };

const WAYS: [name: string, way: Way, rows: number][] = [
  ['staging', loadbook, ROWS],
  ['staging, one row', loadbook, 1],
  ['INSERTs of 2,000 rows', batchesOf(2000), ROWS],
  // Databricks' JDBC driver batches within 256 parameters. All 3,125 statements would take minutes, so a fiftieth stands for them.
  ['INSERTs of 32 rows', batchesOf(32), ROWS / 50],
];

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;
const rounded = (value: number) => Number(value.toPrecision(3));
const sent = () => (REAL ? Number.NaN : warehouse.bridge.statements.length);

test(`${ROWS} rows`, async () => {
  const { run, rows } = await warehouse.project();
  const figures = WAYS.map(() => ({ times: [] as number[], statements: 0 }));
  // The ways take turns, so that each meets the warehouse as warm as the others do.
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    for (const [index, [, way, count]] of WAYS.entries()) {
      const table = uniqueName('bench');
      await run(`CREATE TABLE ${table} (${COLUMNS})`);
      const load = await way(table, rowsOf(count));
      const [started, before] = [performance.now(), sent()];
      await load();
      if (round >= WARM_UPS) figures[index]!.times.push((performance.now() - started) / 1000);
      figures[index]!.statements = sent() - before;
      expect(await rows(`SELECT count(*) FROM ${table}`)).toEqual([[String(count)]]);
    }
  }
  console.table(
    WAYS.map(([way, , count], index) => {
      const seconds = median(figures[index]!.times);
      const scaled = count === 1 ? seconds : (seconds * ROWS) / count;
      const ratio = rounded(scaled / median(figures[0]!.times));
      return {
        way,
        rows: count,
        seconds: rounded(seconds),
        statements: figures[index]!.statements,
        'times staging': ratio,
      };
    }),
  );
});
