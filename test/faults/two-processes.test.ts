import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inFolder, jsonLines } from '../cli/loadbook.ts';
import { lengthOf, moments, TIMEOUT } from './seeds.ts';

const ROWS = 5000;
const STREAM = `SELECT * FROM STREAM read_files('in')`;
const CREATE = 'CREATE TABLE IF NOT EXISTS t (k BIGINT, n BIGINT)';
const WRITES = {
  append: `INSERT INTO t ${STREAM}`,
  merge: `MERGE INTO t USING (${STREAM}) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET n = t.n + s.n WHEN NOT MATCHED THEN INSERT *`,
};

test.each(Object.entries(WRITES))(
  'of two processes that make one %s at once, just one loads the file, even if neither finds a warehouse',
  async (kind, write) => {
    const { folder, write: save, loadbook } = inFolder();
    const length = await lengthOf(() => loadbook('sql', 'SELECT 1'));
    const load = async (delay) => {
      await sleep(delay);
      const { out, status } = await loadbook('sql', `${CREATE}; ${write}`, '--json');
      expect([status, out]).toEqual([0, expect.any(String)]);
      return Number(jsonLines(out).at(-1).rows[0][0]);
    };

    for (const [round, moment] of [0, ...moments(kind)].entries()) {
      const rows = Array.from({ length: ROWS }, (_, row) => `${(round * ROWS) / 2 + row},1\n`);
      save(`in/${round}.csv`, `k,n\n${rows.join('')}`);
      const affected = await Promise.all([load(0), load(length * moment)]);
      expect(affected.toSorted((a, b) => a - b)).toEqual([0, ROWS]);
      const totals = 'SELECT (SELECT sum(n) FROM t), (SELECT count(*) FROM loadbook.loaded_files)';
      const [{ rows: found }] = jsonLines((await loadbook('sql', totals, '--json')).out);
      expect(found).toEqual([[String((round + 1) * ROWS), String(round + 1)]]);
    }
    expect(fs.readdirSync(folder).toSorted()).toEqual(['in', 'warehouse.duckdb']);
  },
  TIMEOUT,
);
