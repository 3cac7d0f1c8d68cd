import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import thrift from 'thrift';
import { LOOPBACK } from '../spark/server.ts';
import { queryAsArrow } from './arrow.ts';
import { certificate } from './certificate.ts';
import { newHandle, OK, Operation, type Answer } from './operation.ts';
import { SparkSession, TCLIService, types } from './spark-session.ts';
import { Storage } from './storage.ts';

export const HTTP_PATH = '/sql/1.0/warehouses/test';
const DIRECT_RESULTS_MS = 1000;

/** What goes wrong with one statement. */
export interface Fault {
  /** It reaches Spark only when this settles. */
  heldUntil?: Promise<unknown>;
  /** The connection is reset in place of the reply: at once, or when the statement has ended. */
  reset?: 'at-once' | 'at-end';
  /** From the reset on, nothing more is taken from this token, as if its process had been killed. */
  kill?: boolean;
  /** Spark runs this in its place. */
  instead?: string;
  /** It is refused in these words. */
  error?: string;
}

const isOfLease = (statement: string) => statement.includes('`leases`') || statement === 'SELECT current_timestamp()';
const keyOf = (handle: { guid: Buffer }) => handle.guid.toString('hex');

/**
 * Lets Databricks' unmodified driver talk to Spark: HTTPS and tokens in front, binary Thrift behind. Every statement that reads
 * or writes a table is run by Spark.
 */
export class Bridge {
  readonly storage: Storage;
  /** Every statement received, as the driver sent it. */
  readonly statements: string[] = [];
  /** Every path requested. */
  readonly paths = new Set<string>();
  readonly tokens = new Set<string>();
  faultFor: (statement: string, token: string) => Fault | undefined = () => undefined;
  /** Answers requests under /oidc. */
  signIn?: (request: IncomingMessage, response: ServerResponse) => unknown;
  /** How many of the next uploads fail. */
  failingUploads = 0;
  /** How far the clock that leases go by has been put forward. */
  secondsAhead = 0;

  /** Spark has one catalog. Under this name each bridge keeps a log of its own in it, so that test files can run side by side. */
  private readonly logSchema = `\`loadbook_${randomBytes(4).toString('hex')}\``;
  private readonly server: Server;
  private readonly sparkPort: number;
  private readonly sessions = new Map<string, { spark: SparkSession; operations: Operation[] }>();
  private readonly operations = new Map<string, Operation>();

  private constructor(server: Server, sparkPort: number, root: string) {
    this.server = server.on(
      'request',
      (request, response) => void this.serve(request, response).catch(() => response.destroy()),
    );
    this.sparkPort = sparkPort;
    this.storage = new Storage(root);
  }

  static async start(sparkPort: number, certificateName?: string): Promise<Bridge> {
    const { pfx, passphrase } = await certificate(certificateName);
    const server = createServer({ pfx: await readFile(pfx), passphrase, keepAliveTimeout: 0 }).listen(0, LOOPBACK);
    await once(server, 'listening');
    return new Bridge(server, sparkPort, await realpath(await mkdtemp(join(tmpdir(), 'loadbook-storage-'))));
  }

  get host(): string {
    return `${LOOPBACK}:${(this.server.address() as AddressInfo).port}`;
  }

  /** Runs a statement as another tool would, past Loadbook. */
  async runDirectly(statement: string): Promise<void> {
    const spark = new SparkSession(this.sparkPort);
    await spark.run(this.toSpark(statement), new AbortController().signal).finally(() => spark.close());
  }

  /** Waits for the statements that are still running. */
  async settled(): Promise<void> {
    await Promise.all(Array.from(this.operations.values(), (operation) => operation.ended));
  }

  /** As a warehouse does with idle sessions. */
  async forgetSessions(): Promise<void> {
    await Promise.all(Array.from(this.sessions.keys(), (key) => this.closeSession(key)));
  }

  async stop(): Promise<void> {
    await this.forgetSessions();
    this.server.close().closeAllConnections();
    await rm(this.storage.root, { recursive: true, force: true });
  }

  private toSpark(statement: string): string {
    const now = 'current_timestamp()';
    const timed = isOfLease(statement)
      ? statement.replaceAll(now, `(${now} + INTERVAL ${this.secondsAhead} SECONDS)`)
      : statement;
    return this.storage.toSpark(timed).replaceAll(/`loadbook`|(?<=(?:FROM|INTO|IN) )loadbook\b/g, this.logSchema);
  }

  private async closeSession(key: string): Promise<void> {
    const session = this.sessions.get(key);
    this.sessions.delete(key);
    session?.operations.forEach((operation) => operation.cancel());
    await Promise.all(session?.operations.map((operation) => operation.ended) ?? []);
    await session?.spark.close();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    this.paths.add(request.url!);
    if (request.url!.startsWith('/Volumes/')) {
      if (request.method === 'PUT' && this.failingUploads > 0) return (this.failingUploads--, response.destroy());
      await this.storage.serve(request);
      return response.end();
    }
    if (this.signIn && request.url!.startsWith('/oidc/')) return this.signIn(request, response);
    const body = await buffer(request);
    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    if (!this.tokens.has(token)) return response.writeHead(401).end();
    if (request.url !== HTTP_PATH) return response.writeHead(404).end();
    const handlers = Object.entries(this.handlers(token, response)).map(([method, handle]) => [
      method,
      async (call: never) => new types[`T${method}Resp`](await handle(call)),
    ]);
    const output = new thrift.TBufferedTransport(undefined, (reply) => response.end(reply));
    const processor = new TCLIService.Processor(Object.fromEntries(handlers));
    return thrift.TBufferedTransport.receiver(
      (input) => processor.process(new thrift.TBinaryProtocol(input), new thrift.TBinaryProtocol(output)),
      0,
    )(body);
  }

  private handlers(token: string, response: ServerResponse) {
    const operationOf = (call) => this.operations.get(keyOf(call.operationHandle.operationId))!;
    return {
      OpenSession: () => {
        const sessionId = newHandle();
        this.sessions.set(keyOf(sessionId), { spark: new SparkSession(this.sparkPort), operations: [] });
        return {
          ...OK,
          sessionHandle: { sessionId },
          serverProtocolVersion: types.TProtocolVersion.SPARK_CLI_SERVICE_PROTOCOL_V8,
        };
      },
      CloseSession: (call) => this.closeSession(keyOf(call.sessionHandle.sessionId)).then(() => OK),
      ExecuteStatement: (call) => this.execute(keyOf(call.sessionHandle.sessionId), call.statement, token, response),
      GetOperationStatus: (call) =>
        Promise.race([operationOf(call).ended, sleep(200)]).then(() => operationOf(call).status()),
      GetResultSetMetadata: (call) => operationOf(call).metadata(),
      FetchResults: (call) => operationOf(call).fetch(),
      CancelOperation: (call) => operationOf(call).cancel(),
      CloseOperation: (call) => operationOf(call).cancel(),
    };
  }

  private async execute(key: string, statement: string, token: string, response: ServerResponse) {
    const session = this.sessions.get(key);
    if (!session)
      return { status: { statusCode: types.TStatusCode.ERROR_STATUS, errorMessage: `Invalid SessionHandle: ${key}` } };
    this.statements.push(statement);
    const fault = this.faultFor(statement, token) ?? {};
    const operation = new Operation(async (signal) => {
      await Promise.race([fault.heldUntil, once(signal, 'abort')]);
      signal.throwIfAborted();
      if (fault.error) throw new Error(fault.error);
      return this.answer(fault.instead ?? statement, session.spark, signal);
    });
    session.operations.push(operation);
    this.operations.set(keyOf(operation.handle.operationId), operation);
    if (fault.reset === 'at-end') await operation.ended;
    if (fault.kill) this.tokens.delete(token);
    if (fault.reset) response.destroy();
    await Promise.race([operation.ended, sleep(DIRECT_RESULTS_MS)]);
    return { ...OK, operationHandle: operation.handle, directResults: operation.directResults() };
  }

  private async answer(statement: string, spark: SparkSession, signal: AbortSignal): Promise<Answer> {
    const staging = this.storage.stagingAnswer(statement, `https://${this.host}`);
    if (staging) return { ...staging, staging: true };
    const run = async (text: string) => {
      const answer = await spark
        .run(text, signal)
        .catch((error: Error) => Promise.reject(new Error(this.storage.fromSpark(error.message))));
      for (const { stringVal } of answer.columns)
        if (stringVal) stringVal.values = stringVal.values.map((value) => this.storage.fromSpark(value));
      return answer;
    };
    const text = this.toSpark(statement);
    return /^[\s(]*(SELECT|WITH|VALUES|TABLE|FROM)\b/i.test(text) ? queryAsArrow(text, run) : run(text);
  }
}
