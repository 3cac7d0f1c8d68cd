/**
 * Times whole processes side by side, checks that they made equal tables, and prints medians and peak memory.
 *   npm run bench -- [--rows 3000000] [--runs 3] [--only REGEX] [--rivals dlt,pandas,spark]
 */
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { root } from '../../../scripts/programs.mjs';
import { CHECKSUMS, COLUMNS, makeData, quoted, withDuckDb } from './data.mjs';
import { WORKS } from './works.mjs';

const text = (initial) => ({ type: 'string', default: initial });
const { values: flags } = parseArgs({
  options: { rows: text('3000000'), runs: text('3'), only: text(''), rivals: text('dlt,pandas,spark') },
});
const [rows, runs] = [Number(flags.rows), Number(flags.runs)];
const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const cache = process.env.LOADBOOK_BENCH_CACHE ?? path.join(root, '.cache', 'bench');
const data = path.join(cache, `data-${rows}`);
const rivals = flags.rivals.split(',').filter(Boolean);

function run([program, ...args], cwd, env) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, BENCH_COLUMNS: COLUMNS, ...env },
  });
  // Loadbook ends with 3 when it has rejected rows.
  if (status !== 0 && status !== 3) throw new Error(`${args.join(' ')} failed:\n${stderr}`);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(/peak-kb (\d+)/.exec(stderr)?.[1]) / 1024 };
}

function providePython() {
  const folder = path.join(cache, 'rivals');
  const python = path.join(folder, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  if (!existsSync(python)) run(['python3', '-m', 'venv', folder]);
  run([
    python,
    '-m',
    'pip',
    'install',
    '-q',
    '--disable-pip-version-check',
    'dlt[duckdb,parquet]==1.31.0',
    'pandas==3.1.2',
    'pyspark==4.1.2',
  ]);
  return python;
}

/** Each contender's untimed `before`, its timed `command`, and where its table ends up. */
function contenders(work, python) {
  const node = (...args) => [process.execPath, '--require', here('peak-memory.cjs'), ...args];
  const loadbook = (...args) => node(path.join(root, 'dist', 'cli.js'), ...args);
  const all = Object.entries(work).flatMap(([name, { before, sql, args, memory, library, unchecked }]) => {
    const duckdb = (statement) => node(here('plain-duckdb.mjs'), memory ? ':memory:' : 'warehouse.duckdb', statement);
    const ours = (statement) => (library ? node(here('library.mjs'), statement) : loadbook('sql', statement));
    const command = name === 'duckdb' ? duckdb : name.startsWith('loadbook') && ours;
    return command
      ? {
          name,
          before: before && command(before),
          command: args ? loadbook(...args) : command(sql),
          table: !unchecked && 't',
        }
      : [];
  });
  const { task, folder, format, declared, before, only = rivals } = work.rival ?? { only: [] };
  for (const name of rivals.filter((rival) => only.includes(rival))) {
    const command = (from) => [python, here('rivals.py'), name, task, from, format, ...(declared ? ['declared'] : [])];
    const rival = {
      name,
      rival: true,
      before: before && command(before),
      command: command(folder),
      table: { dlt: 'loaded.t', pandas: 't' }[name] ?? 'parquet',
    };
    const strategies = name === 'dlt' && task === 'merge' ? ['delete-insert', 'upsert'] : [];
    all.push(
      ...(strategies.length > 0
        ? strategies.map((one) => ({ ...rival, name: `dlt ${one}`, env: { DLT_MERGE_STRATEGY: one } }))
        : [rival]),
    );
  }
  return all;
}

const checksum = (table, shape = 'orders') => `SELECT count(*) || ' ' || sum(hash(${CHECKSUMS[shape]})) FROM ${table}`;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Contenders take turns within each round, so that a slow spell of the machine falls on all alike. */
async function measure(work, python) {
  const field = contenders(work, python).map((one, index) => ({
    ...one,
    start: path.join(cache, `start-${index}`),
    results: [],
  }));
  const folder = path.join(cache, 'work');
  mkdirSync(data, { recursive: true });
  const reset = (from) => {
    rmSync(folder, { recursive: true, force: true });
    if (from) cpSync(from, folder, { recursive: true, preserveTimestamps: true });
    else mkdirSync(folder);
    symlinkSync(data, path.join(folder, 'data'), 'junction');
  };
  for (const { before, start, env } of field) {
    reset();
    if (before) run(before, folder, env);
    rmSync(path.join(folder, 'data'));
    rmSync(start, { recursive: true, force: true });
    cpSync(folder, start, { recursive: true, preserveTimestamps: true });
  }
  const sums = new Map();
  for (let round = 0; round < runs; round++) {
    for (const { name, command, start, env, table, results } of field) {
      reset(start);
      results.push(run(command, folder, env));
      if (round > 0 || !table) continue;
      const [file, from] =
        table === 'parquet'
          ? [':memory:', quoted(path.join(folder, 't', '*.parquet'))]
          : [path.join(folder, 'warehouse.duckdb'), table];
      sums.set(
        name,
        await withDuckDb(
          file,
          async (duck) =>
            (await duck.runAndReadAll(`SET TimeZone = 'UTC'; ${checksum(from, work.shape)}`)).getRows()[0][0],
        ),
      );
    }
  }
  for (const name of [folder, ...field.map(({ start }) => start)]) rmSync(name, { recursive: true });
  if (new Set(sums.values()).size > 1) throw new Error(`The tables differ: ${JSON.stringify([...sums])}`);
  return field.map(({ name, rival, results }) => ({
    name,
    rival,
    seconds: median(results.map(({ seconds }) => seconds)),
    megabytes: Math.max(...results.map(({ megabytes }) => megabytes)),
  }));
}

const python = rivals.length > 0 ? providePython() : undefined;
console.log(`${rows} rows, median of ${runs}; ${os.cpus().length} x ${os.cpus()[0].model}, Node ${process.version}\n`);
console.log(
  '| Work | Loadbook | Peak memory | Time against plain DuckDB | Speed against the fastest rival | Others |\n|---|---|---|---|---|---|',
);
for (const [title, work] of Object.entries(WORKS).filter(([name]) => new RegExp(flags.only, 'i').test(name))) {
  await makeData(data, rows, JSON.stringify(work).match(/(?<=data\/)\w+/g) ?? []);
  const [ours, ...others] = await measure(work, python);
  const floor = others.find(({ name }) => name === 'duckdb');
  const [fastest] = others.filter(({ rival }) => rival).sort((a, b) => a.seconds - b.seconds);
  const cells = [
    title,
    `${ours.seconds.toFixed(2)} s`,
    `${Math.round(ours.megabytes)} MB`,
    floor ? (ours.seconds / floor.seconds).toFixed(2) : '',
    fastest ? `${(fastest.seconds / ours.seconds).toFixed(1)} (${fastest.name})` : '',
    others.map(({ name, seconds }) => `${name} ${seconds.toFixed(2)} s`).join(', '),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
