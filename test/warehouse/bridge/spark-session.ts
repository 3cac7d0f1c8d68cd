import { thrift as driver } from '@databricks/sql';
import type * as T from '@databricks/sql/thrift/TCLIService_types.js';
import thrift from 'thrift';
import { LOOPBACK } from '../spark/server.ts';

export const { TCLIService, TCLIService_types: types } = driver;

const HIVE_V10 = 9;
const ALL_ROWS = 10_000_000;

export interface SparkAnswer {
  schema: T.TColumnDesc[];
  columns: T.TColumn[];
}

/** A session on Spark's Thrift server. It has a socket of its own, since Spark answers a socket's requests in turn. */
export class SparkSession {
  private readonly socket;
  private readonly client;
  private readonly handle;
  private readonly broken: Promise<never>;

  constructor(port: number) {
    this.socket = thrift.createConnection(LOOPBACK, port, {
      transport: thrift.TBufferedTransport,
      protocol: thrift.TBinaryProtocol,
    });
    this.client = thrift.createClient(TCLIService, this.socket);
    this.broken = new Promise((_, reject) =>
      this.socket.on('error', reject).on('close', () => reject(new Error('Spark has gone away.'))),
    );
    this.handle = this.call('OpenSession', { client_protocol: HIVE_V10 }).then((reply) => reply.sessionHandle);
  }

  private async call(method: string, request: object) {
    const reply = await Promise.race([this.client[method](new types[`T${method}Req`](request)), this.broken]);
    if (reply.status.errorMessage) throw new Error(reply.status.errorMessage);
    return reply;
  }

  /** Throws Spark's own words, or the signal's reason once the statement is cancelled. */
  async run(statement: string, signal: AbortSignal): Promise<SparkAnswer> {
    const { operationHandle } = await this.call('ExecuteStatement', {
      sessionHandle: await this.handle,
      statement,
      runAsync: true,
    });
    try {
      for (;;) {
        if (signal.aborted) await this.call('CancelOperation', { operationHandle });
        signal.throwIfAborted();
        const { operationState, errorMessage } = await this.call('GetOperationStatus', { operationHandle });
        if (operationState === types.TOperationState.ERROR_STATE) throw new Error(errorMessage);
        if (operationState === types.TOperationState.FINISHED_STATE) break;
      }
      const { schema } = await this.call('GetResultSetMetadata', { operationHandle });
      const { results } = await this.call('FetchResults', { operationHandle, orientation: 0, maxRows: ALL_ROWS });
      return { schema: schema.columns, columns: results.columns ?? [] };
    } finally {
      await this.call('CloseOperation', { operationHandle });
    }
  }

  async close(): Promise<void> {
    await this.call('CloseSession', { sessionHandle: await this.handle });
    this.socket.end();
  }
}
