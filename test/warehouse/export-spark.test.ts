import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { parseNotebook } from '../../core/notebook/format.ts';
import { splitStatements } from '../../core/sql/split.ts';
import { afterTwoRuns, CASES, comparable, notebook } from '../export/cases.ts';
import { FIXTURES, ORDINARY } from '../export/ordinary.ts';
import { python } from './export/python.ts';
import { installSpark } from './spark/install.ts';
import { JAVA_OPTIONS, LOOPBACK, SPARK_SETTINGS } from './spark/server.ts';

const folder = mkdtempSync(join(tmpdir(), 'loadbook-pyspark-'));
let spark;

beforeAll(async () => {
  const { home, jars } = await installSpark();
  const settings = {
    ...SPARK_SETTINGS,
    'spark.driver.extraClassPath': jars.join(delimiter),
    'spark.driver.extraJavaOptions': JAVA_OPTIONS,
    'spark.sql.warehouse.dir': join(folder, 'tables'),
    'spark.local.dir': folder,
  };
  const lib = join(home, 'python', 'lib');
  const py4j = readdirSync(lib).filter((name) => name.startsWith('py4j'));
  const PYTHONPATH = [dirname(home), ...py4j.map((name) => join(lib, name))].join(delimiter);
  spark = python(
    'spark.py',
    [JSON.stringify(settings)],
    { PYTHONPATH, SPARK_HOME: home, SPARK_LOCAL_IP: LOOPBACK, TZ: 'UTC' },
    folder,
  );
});

beforeEach(() => spark.ask('clear'));

afterAll(async () => {
  await spark?.stop();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** This Spark has one catalog, and no hyphens in the names of its tables. */
const withPlainNames = (text) => text.replaceAll(/`(dev|lake)`\.`/g, '`$1_').replaceAll(/`(\w+)-(\w+)`/g, '`$1_$2`');

const RUNNERS = {
  pyspark: ({ file }) => spark.ask('script', file),
  databricks({ script }) {
    const texts = parseNotebook(script).cells.flatMap(({ kind, text }) =>
      kind === 'sql' ? splitStatements(text).map(({ start, end }) => withPlainNames(text.slice(start, end))) : [],
    );
    return spark.ask('statements', texts);
  },
};

async function tablesOf({ tables }) {
  const found = {};
  for (const table of tables) {
    const [names, rows] = await spark.ask('table', withPlainNames(`\`${table.replaceAll('.', '`.`')}\``));
    found[table] = comparable(names, rows);
  }
  return found;
}

/** A script takes Spark half a minute. By default each sample runs on both targets, and the rest waits for this variable. */
const THOROUGH = Boolean(process.env.LOADBOOK_TEST_THOROUGH);
const SAMPLES = Object.entries(CASES).filter(([name]) => THOROUGH || !['snapshot', 'nested'].includes(name));
/** Both targets keep progress in the same SQL, so by default these show the rerun. */
const RERUN = { pyspark: ['from-upsolver'], databricks: ['awkward'] };
/** What this Spark cannot create, and what Databricks gets as prepared rows. */
const BEYOND = { pyspark: ['generated columns'], databricks: ['generated columns', 'titles and a footer'] };

describe.each(Object.entries(RUNNERS))('%s', (to, run) => {
  async function expectSameTables(name, details) {
    const site = notebook(name, details);
    const exported = await site.exported(to, { location: site.folder });
    await run(exported);
    if (!THOROUGH && !RERUN[to].includes(name)) return expect(await tablesOf(site)).toEqual(await site.runAll());
    site.write(site.later);
    await run(exported);
    return expect(await tablesOf(site)).toEqual(await afterTwoRuns(name, details));
  }

  test.each(SAMPLES)('%s ends in the same tables', expectSameTables);

  const ordinary = Object.entries(ORDINARY).filter(([name]) => !BEYOND[to].includes(name));
  test.runIf(THOROUGH).each(ordinary)('%s', (_, details) => expectSameTables('n', details));

  test.runIf(THOROUGH)('typed formats are read, and a workbook is prepared', async () => {
    const sources = { book: 'orders.xlsx', avro: 'null.avro', lake: 'delta' };
    const text = Object.entries(sources).map(
      ([table, name]) => `CREATE OR REPLACE TABLE ${table} AS SELECT * FROM read_files('${name}');`,
    );
    const site = notebook('n', { tables: Object.keys(sources), files: { 'n.sql': text.join('\n') } });
    for (const name of Object.values(sources)) cpSync(new URL(name, FIXTURES), site.at(name), { recursive: true });
    const exported = await site.exported(to, { location: site.folder });
    expect(exported.files).toHaveLength(1);
    await run(exported);
    expect(await tablesOf(site)).toEqual(await site.runAll());
    site.write({ 'orders.xlsx': 'other' });
    await expect(run(exported)).rejects.toThrow('orders.xlsx is new or has changed');
  });
});

test.runIf(THOROUGH)(
  'a bad value stops a run and leaves the next free, and a run that was cut short stops the next',
  async () => {
    const text =
      "CREATE TABLE IF NOT EXISTS s.t (id INT); COPY INTO s.t FROM 'in' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true')";
    const site = notebook('n', { tables: ['s.t'], files: { 'n.sql': text, 'in/a.csv': 'id\n1\n' } });
    const exported = await site.exported('pyspark');
    site.write({ 'in/b.csv': 'id\n2.5\n' });
    await expect(RUNNERS.pyspark(exported)).rejects.toThrow('b.csv: 2.5 does not fit');
    site.write({ 'in/b.csv': 'id\n2\n' });
    await RUNNERS.pyspark(exported);
    await spark.ask('statements', ["UPDATE loadbook_export.progress SET state = 'started'"]);
    await expect(RUNNERS.pyspark(exported)).rejects.toThrow('An earlier run stopped');
    expect(await tablesOf(site)).toEqual({ 's.t': ['{"id":"1"}', '{"id":"2"}'] });
  },
);
