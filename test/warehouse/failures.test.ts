import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { explainMessage } from '../../core/explain/explain.ts';
import { FAILURES, FILES, OFFENCES, rowsAtFault, SETUP } from '../explain/failures.ts';
import { REAL, useWarehouse } from './support.ts';

const warehouse = useWarehouse();
let made: Promise<unknown> | undefined;

/** No statement here succeeds, so all share the same tables. */
async function failureOf(statement) {
  const { run, failure } = await warehouse.project(FILES);
  await (made ??= run(SETUP));
  return failure(`\n${statement}`);
}

/** A fault in a local file is found before the warehouse sees any row, and the scenarios have those. */
const OF_THE_WAREHOUSE = FAILURES.filter(([statement]) => !/\.(csv|parquet)'/.test(statement));

test.each(OF_THE_WAREHOUSE)('%s has the cause %s and a position', async (statement, cause) => {
  expect(await failureOf(statement)).toMatchObject({ cause, position: { line: 2 } });
});

test.each(OFFENCES)('%s comes with the rows at fault', async (statement, cause, rows) => {
  const error = await failureOf(statement);
  expect(error).toMatchObject({ cause, position: { source: expect.any(String) } });
  expect(rowsAtFault(error)).toEqual(rows);
});

test.skipIf(REAL).each([
  ['INSERT INTO t', 'syntax-error', /SQL is not valid/],
  ['INSERT INTO missing (id) SELECT 1', 'table-not-found', /missing.*chosen columns needs the table/],
  ['SHOW SCHEMAS IN nowhere.at_all', 'schema-not-found', /nowhere/],
  ['INSERT INTO daily-sales SELECT 1', 'invalid-name', /daily-sales.*backticks/],
])("Spark's own message for %s is explained", async (statement, cause, words) => {
  const message = await warehouse.bridge.runDirectly(statement).then(String, String);
  const { cause: found, summary, resolution } = explainMessage(message);
  expect([found, `${summary} ${resolution}`]).toEqual([cause, expect.stringMatching(words)]);
});

test.skipIf(REAL)('a location with other files is left as it is, and the advice is to inspect it', async () => {
  const { failure, at } = await warehouse.project({ 'old/a.csv': 'id\n1\n' });
  const error = await failure(`CREATE TABLE placed (id INT) LOCATION '${pathToFileURL(at('old')).href}'`);
  expect(error).toMatchObject({ cause: 'location-not-empty', position: { line: 1 } });
  expect(error.resolution).toMatch(/^List the files/);
  expect(readdirSync(at('old'))).toEqual(['a.csv']);
});
