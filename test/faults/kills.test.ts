/** Kills the command at random moments. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { BIN } from '../cli/loadbook.ts';
import { project } from '../support/project.ts';
import { lengthOf, moments, TIMEOUT } from './seeds.ts';

const ROWS = 20_000;

const STREAM = `SELECT * FROM STREAM read_files('in')`;
const WRITES = {
  append: `COPY INTO t FROM 'in' FILEFORMAT = CSV COPY_OPTIONS ('lineage' = 'true')`,
  merge: `MERGE INTO t USING (${STREAM}) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET n = t.n + s.n WHEN NOT MATCHED THEN INSERT *`,
  'schema change': `COPY INTO t FROM 'in' FILEFORMAT = CSV COPY_OPTIONS ('mergeSchema' = 'true')`,
  job: `INSERT INTO raw ${STREAM}; CREATE JOB j AS INSERT INTO t MAP_COLUMNS_BY_NAME SELECT k, n FROM raw WHERE time_filter()`,
};

/** Half of each file's keys are those of the file before. Every row adds 1 to the sum of `n`. */
function delivery(round, extraColumn) {
  const lines = Array.from({ length: ROWS }, (_, row) => `${(round * ROWS) / 2 + row},1${extraColumn ? ',x' : ''}\n`);
  return { [`in/${round}.csv`]: `k,n${extraColumn ? `,c${round}` : ''}\n${lines.join('')}` };
}

test.each(Object.entries(WRITES))(
  'a killed %s leaves all or nothing, and the next run makes it exactly once',
  async (kind, write) => {
    const p = project();
    fs.mkdirSync(p.at('temp'));
    const env = { ...process.env, TMPDIR: p.at('temp'), TEMP: p.at('temp') };
    const start = () => spawn(process.execPath, [BIN, 'sql', write], { cwd: p.folder, env, stdio: 'ignore' });
    const total = async () => Number((await p.rows('SELECT coalesce(sum(n), 0) FROM t'))[0][0]);
    await p.run('CREATE TABLE t (k BIGINT, n BIGINT)');

    p.write(delivery(0, false));
    const length = await lengthOf(() => once(start(), 'close'));

    for (const [index, moment] of moments(kind, 0.3).entries()) {
      const round = index + 1;
      p.write(delivery(round, kind === 'schema change'));
      const child = start();
      const closed = once(child, 'close');
      await sleep(length * moment);
      child.kill('SIGKILL');
      await closed;
      expect([round * ROWS, (round + 1) * ROWS]).toContain(await total());

      expect(await once(start(), 'close')).toEqual([0, null]);
      expect(await total()).toBe((round + 1) * ROWS);
      expect(await p.session.log.files()).toHaveLength(round + 1);
      expect(fs.readdirSync(p.at('temp'))).toEqual([]);
    }
  },
  TIMEOUT,
);
