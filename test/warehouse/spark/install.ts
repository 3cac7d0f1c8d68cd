import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

const PYSPARK = '4.1.2';
const run = promisify(execFile);

/** Downloads are kept here between runs. */
export const CACHE = process.env.LOADBOOK_TEST_CACHE ?? join(import.meta.dirname, '../../../.cache/warehouse');

export interface SparkInstall {
  /** SPARK_HOME, which is also the `pyspark` Python package. */
  home: string;
  /** The jars of Delta Lake and of Spark's Avro reader. */
  jars: string[];
}

/** Fills a folder of the cache unless it is there. An interrupted download leaves nothing that looks complete. */
export async function cached(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.draft`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { recursive: true });
  await fill(draft);
  await rename(draft, folder);
  return folder;
}

/** A folder of the cache with these Python packages. */
export const pipInstall = (name: string, packages: readonly string[]): Promise<string> =>
  cached(name, (folder) =>
    run('python3', [
      '-m',
      'pip',
      'install',
      '-q',
      '--disable-pip-version-check',
      '--no-compile',
      '--target',
      folder,
      ...packages,
    ]),
  );

async function sparkHome(): Promise<string> {
  if (process.env.LOADBOOK_TEST_SPARK_HOME) return process.env.LOADBOOK_TEST_SPARK_HOME;
  return join(await pipInstall(`pyspark-${PYSPARK}`, [`pyspark==${PYSPARK}`]), 'pyspark');
}

async function extraJars(): Promise<string[]> {
  const pom = join(import.meta.dirname, 'pom.xml');
  const jars = await cached('delta-4.3.1-avro', (folder) =>
    run('mvn', [
      '-q',
      '-B',
      '-f',
      pom,
      'dependency:copy-dependencies',
      '-DincludeGroupIds=io.delta,io.unitycatalog,org.apache.spark',
      `-DoutputDirectory=${folder}`,
    ]),
  );
  return (await readdir(jars)).map((name) => join(jars, name));
}

/** Spark from PyPI and Delta Lake from Maven Central, through pip and Maven as this machine has them set up. */
export async function installSpark(): Promise<SparkInstall> {
  const [home, jars] = await Promise.all([sparkHome(), extraJars()]);
  return { home, jars };
}
