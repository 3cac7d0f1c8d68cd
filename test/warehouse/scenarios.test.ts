import { expect, test } from 'vitest';
import { typeName } from '../../core/sql/types.ts';
import { project } from '../support/project.ts';
import { SCENARIOS, type Step } from './scenarios.ts';
import { useWarehouse } from './support.ts';

const warehouse = useWarehouse();

/** All that a user sees of the steps: each one's columns, rows and counts, or the cause of its failure. */
async function play({ run, failure, write, session }: ReturnType<typeof project>, steps: Step[]) {
  const seen: unknown[] = [];
  for (const step of steps) {
    if (typeof step === 'string') {
      const { columns, rows } = await run(step);
      seen.push({ step, columns: columns.map(({ name, type }) => `${name} ${typeName(type)}`), rows });
    } else if ('write' in step) write(step.write);
    else if ('dryRun' in step) {
      const { counts, schemaChanges, sample } = (await run(step.dryRun, { dryRun: true })).load!;
      seen.push({ counts, schemaChanges, sample });
    } else if ('repair' in step) seen.push((await session.log[step.repair]('t', step.file)).message);
    else if ('undo' in step) seen.push((await session.log.undo(step.undo)).deletedRows);
    else expect(await failure(step.sql)).toMatchObject({ cause: step.fails, position: { source: expect.any(String) } });
  }
  return seen;
}

test.each(Object.entries(SCENARIOS))('%s', async (_, { steps, rows }) => {
  const all = [...steps, 'SELECT * FROM t ORDER BY id'];
  const embedded = await play(project(), all);
  expect(embedded.at(-1)).toMatchObject({ rows });

  const remote = await warehouse.project({}, { schema: await warehouse.addSchema() });
  expect(await play(remote, all)).toEqual(embedded);
});
