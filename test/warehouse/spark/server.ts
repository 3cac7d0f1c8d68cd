import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, open, readFile, rm, writeFile } from 'node:fs/promises';
import { connect, createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installSpark } from './install.ts';

export const LOOPBACK = '127.0.0.1';

/** Delta as the default format, as on Databricks. The rest makes statements on tiny tables cheap. */
export const SPARK_SETTINGS = {
  // A slow statement must not keep the others waiting, and a small one is not worth splitting.
  'spark.master': 'local[4]',
  'spark.default.parallelism': '1',
  'spark.driver.host': LOOPBACK,
  'spark.driver.bindAddress': LOOPBACK,
  'spark.ui.enabled': 'false',
  'spark.ui.retainedJobs': '10',
  'spark.ui.retainedStages': '10',
  'spark.shuffle.compress': 'false',
  'spark.broadcast.compress': 'false',
  'spark.hadoop.fs.file.impl': 'org.apache.hadoop.fs.RawLocalFileSystem',
  'spark.sql.extensions': 'io.delta.sql.DeltaSparkSessionExtension',
  'spark.sql.catalog.spark_catalog': 'org.apache.spark.sql.delta.catalog.DeltaCatalog',
  'spark.sql.catalogImplementation': 'in-memory',
  'spark.sql.sources.default': 'delta',
  'spark.sql.session.timeZone': 'UTC',
  'spark.sql.shuffle.partitions': '1',
  'spark.sql.adaptive.enabled': 'false',
  'spark.sql.codegen.wholeStage': 'false',
  'spark.sql.codegen.factoryMode': 'NO_CODEGEN',
  'spark.sql.codegen.cache.maxEntries': '5000',
  'spark.sql.subexpressionElimination.enabled': 'false',
  'spark.sql.constraintPropagation.enabled': 'false',
  'spark.sql.artifact.isolation.enabled': 'false',
  'spark.sql.ui.explainMode': 'simple',
  'spark.sql.ui.retainedExecutions': '1',
  'spark.redaction.regex': '^$',
  'spark.sql.redaction.options.regex': '^$',
  'spark.sql.maxPlanStringLength': '200',
  'spark.sql.debug.maxToStringFields': '1000',
  'spark.databricks.delta.snapshotPartitions': '1',
  'spark.databricks.delta.properties.defaults.checkpointInterval': '30',
  'spark.delta.logStore.class': 'io.delta.storage.LocalLogStore',
  'spark.databricks.delta.allFilesInCrc.enabled': 'false',
  'spark.databricks.delta.commitMetrics.enabled': 'false',
  'spark.databricks.delta.stats.collect': 'false',
  'spark.databricks.delta.stats.skipping': 'false',
};

/** Quick to warm up rather than fast at length. */
export const JAVA_OPTIONS = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -Xms1g';

/** The server plans thousands of statements, which repays the optimising compiler. */
const SERVER_JAVA_OPTIONS = '-XX:+UseParallelGC -XX:ReservedCodeCacheSize=512m -Xms3g -Xmn2g';

/** Files for the folder that leads Spark's class path. */
export const CONFIGURATION = {
  // Spark replaces a set-up that has no appender with its own, which logs every task.
  'log4j2.properties': [
    'rootLogger.level = fatal',
    'rootLogger.appenderRef.console.ref = console',
    'appender.console.type = Console',
    'appender.console.name = console',
  ].join('\n'),
  // Hadoop's thousand defaults would be copied and compressed, one by one, for every scan. Its code has the same values.
  ...Object.fromEntries(
    ['core', 'hdfs', 'hdfs-rbf', 'mapred', 'yarn'].map((name) => [`${name}-default.xml`, '<configuration/>']),
  ),
};

async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** Starts Spark's Thrift server with Delta Lake. It speaks binary Thrift, since its HTTP mode cannot be kept to loopback. */
export async function startSpark(): Promise<{ port: number; stop: () => Promise<void> }> {
  const { home, jars } = await installSpark();
  const folder = await mkdtemp(join(tmpdir(), 'loadbook-spark-'));
  const port = await freePort();
  const settings = { ...SPARK_SETTINGS, 'spark.sql.warehouse.dir': join(folder, 'tables'), 'spark.local.dir': folder };
  const hive = {
    'thrift.bind.host': LOOPBACK,
    'thrift.port': port,
    authentication: 'NOSASL',
    'long.polling.timeout': '500ms',
    'enable.doAs': false,
  };
  for (const [name, text] of Object.entries(CONFIGURATION)) await writeFile(join(folder, name), text);
  const logFile = join(folder, 'server.log');
  const log = await open(logFile, 'w');
  const child = spawn(
    join(home, 'bin', 'spark-submit'),
    [
      ['--class', 'org.apache.spark.sql.hive.thriftserver.HiveThriftServer2', '--driver-memory', '3g'],
      ['--driver-java-options', SERVER_JAVA_OPTIONS, '--driver-class-path', jars.join(delimiter)],
      Object.entries(settings).flatMap(([name, value]) => ['--conf', `${name}=${value}`]),
      ['spark-internal'],
      Object.entries(hive).flatMap(([name, value]) => ['--hiveconf', `hive.server2.${name}=${value}`]),
    ].flat(),
    {
      cwd: folder,
      env: { ...process.env, SPARK_HOME: home, SPARK_CONF_DIR: folder, SPARK_LOCAL_IP: LOOPBACK, TZ: 'UTC' },
      stdio: ['ignore', log.fd, log.fd],
    },
  );
  const exited = once(child, 'exit');
  await log.close();

  while (!(await isListening(port))) {
    if (child.exitCode !== null) throw new Error(`Spark did not start:\n${await readFile(logFile, 'utf8')}`);
    await sleep(250);
  }
  return {
    port,
    async stop() {
      child.kill('SIGKILL');
      await exited;
      await rm(folder, { recursive: true, force: true });
    },
  };
}
