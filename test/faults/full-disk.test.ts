/** The shell's limit on a file's size stands in for a full disk. */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { BIN } from '../cli/loadbook.ts';
import { project } from '../support/project.ts';

const ROWS = 400_000;
const BLOCK_BYTES = 512;
const COPY = `COPY INTO t FROM 'in' FILEFORMAT = CSV`;
const MERGE = `MERGE INTO t USING (SELECT * FROM STREAM read_files('in')) s ON t.k = s.k WHEN NOT MATCHED THEN INSERT *`;

const text = `k,v\n${Array.from({ length: ROWS }, (_, row) => `${row},${(row * 2_654_435_761).toString(36)}\n`).join('')}`;

test.skipIf(process.platform === 'win32').each([
  ['an append', COPY, 'b.csv', text],
  ['a merge', MERGE, 'b.csv', text],
  ['unpacking a file', COPY, 'b.csv.gz', gzipSync(text)],
  ['recoding a file', COPY, 'b.csv', Buffer.from(`\ufeff${text}`, 'utf16le')],
])('running out of room in %s changes nothing, and says so', async (_, write, name, content) => {
  const p = project({ 'in/a.csv': 'k,v\n-1,first\n' });
  await p.run(`CREATE TABLE t (k BIGINT, v STRING); ${write}`);
  p.write({ [`in/${name}`]: content });
  fs.mkdirSync(p.at('temp'));

  const blocks = String(Math.ceil(fs.statSync(p.at('warehouse.duckdb')).size / BLOCK_BYTES));
  const limited = ['-c', 'ulimit -f "$0" && exec "$@"', blocks, process.execPath, BIN, 'sql', write, '--json'];
  const env = { ...process.env, TMPDIR: p.at('temp') };
  const { status, stdout } = spawnSync('sh', limited, { cwd: p.folder, env, encoding: 'utf8' });
  expect([status, JSON.parse(stdout).error]).toMatchObject([1, { cause: 'limit-exceeded' }]);
  expect(fs.readdirSync(p.at('temp'))).toEqual([]);
  expect(await p.rows('SELECT count(*) FROM t')).toEqual([['1']]);
  expect(await p.counts(write)).toMatchObject({ inserted: ROWS, loadedFiles: 1 });
});
