/** A file is deleted, replaced or written to at a random moment of its load. */
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { lengthOf, moments, TIMEOUT } from './seeds.ts';

const ROWS = 60_000;

/** Each row is marked with the version of the file that brought it. Versions differ in nothing else, not even in size. */
const lines = (line) => (version) => Array.from({ length: ROWS }, (_, row) => `${line(row, version)}\n`).join('');
const csvRows = lines((row, version) => `${row},${version}`);
const jsonRows = lines((row, version) => `{"k":${row},"version":${version}}`);
const FORMATS = {
  'a.csv': { whole: (version) => `k,version\n${csvRows(version)}`, added: csvRows },
  'a.json': { whole: jsonRows, added: jsonRows },
  'a.csv.gz': {
    whole: (version) => gzipSync(`k,version\n${csvRows(version)}`),
    added: (version) => gzipSync(csvRows(version)),
  },
};

/** `versions` are those that the file holds afterwards. */
const CHANGES = {
  deleted: { versions: [], apply: (file) => fs.rmSync(file) },
  'written over': { versions: [2], apply: (file, second) => fs.writeFileSync(file, second) },
  'renamed over': {
    versions: [2],
    apply: (file, second) => {
      fs.writeFileSync(`${file}.part`, second);
      fs.renameSync(`${file}.part`, file);
    },
  },
  grown: { versions: [1, 2], apply: (file, _, added) => fs.appendFileSync(file, added) },
};

const LOAD = `INSERT INTO t BY NAME SELECT * FROM STREAM read_files('in', lineage => true, changedFiles => 'replace')`;
const FRESH = 'CREATE OR REPLACE TABLE t (k BIGINT, version INT)';

describe.each(Object.entries(FORMATS))('%s', (name, { whole, added }) => {
  test.each(Object.entries(CHANGES))(
    '%s during its load gives all of one version or nothing, and the next run gives what it holds',
    async (kind, { versions, apply }) => {
      const p = project();
      const [first, second, more] = [whole(1), whole(2), added(2)];
      const loaded = async () => {
        const rows = await p.rows('SELECT version, count(*), count(DISTINCT k) FROM t GROUP BY 1 ORDER BY 1');
        expect(rows.flatMap(([, ...counts]) => counts)).toEqual(Array(rows.length * 2).fill(String(ROWS)));
        return rows.map(([version]) => Number(version));
      };
      const reset = async () => {
        p.write({ [`in/${name}`]: first });
        await p.run(FRESH);
      };
      await reset();
      const length = await lengthOf(() => p.run(LOAD));

      for (const moment of moments(name + kind)) {
        await reset();
        const [outcome] = await Promise.all([
          p.run(LOAD).catch((error) => error.explanation?.cause ?? Promise.reject(error)),
          sleep(length * moment * 0.7).then(() => apply(p.at(`in/${name}`), second, more)),
        ]);
        const afterFault = await loaded();
        if (typeof outcome === 'string') expect([outcome, afterFault]).toEqual(['file-changed', []]);
        else expect([[1], versions]).toContainEqual(afterFault);

        await p.run(LOAD);
        expect(await loaded()).toEqual(versions.length > 0 ? versions : afterFault);
        expect(await p.counts(LOAD)).toMatchObject({ inserted: 0, deleted: 0, heldFiles: 0 });
      }
    },
    TIMEOUT,
  );
});
