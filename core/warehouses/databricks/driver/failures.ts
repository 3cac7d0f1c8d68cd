import type { Access } from '../../../connections/settings.ts';
import { LoadbookError, type Explanation, type Span } from '../../../errors/error.ts';
import { redact } from '../../../errors/redact.ts';
import { explainMessage } from '../../../explain/explain.ts';
import { withoutFrames } from '../../../explain/unwrap.ts';
import type { Sql } from '../../../sql/text.ts';

/** The fields that the driver's several kinds of error may have. One kind is not even an `Error`. */
interface DriverError {
  name?: string;
  message?: string;
  code?: string | number;
  errorCode?: string;
  statusCode?: number;
  response?: { errorMessage?: string; displayMessage?: string };
}

/** The error's words without secrets or stack frames. The `Caused by` lines stay: for a bad file the reason is there. */
function wordsOf(error: DriverError, { secret }: Access): string {
  const text = error.response?.errorMessage || error.response?.displayMessage || error.message || '';
  return redact(withoutFrames(text), [secret]).trim();
}

/** Spark counts code points: from 0 after `pos`, from 1 after `position`. */
function spanIn(statement: string, words: string): Span | undefined {
  const [, line, unit, count] = /line (\d+),? (pos|position) (\d+)/.exec(words) ?? [];
  const lines = statement.split('\n');
  const text = lines[Number(line) - 1];
  if (text === undefined) return undefined;
  const before = Array.from(text).slice(0, Number(count) - (unit === 'pos' ? 0 : 1));
  const start = [...lines.slice(0, Number(line) - 1), before.join('')].join('\n').length;
  return { start, end: start + (/^(?:`[^`]*`|[\w.])+|^./su.exec(statement.slice(start))?.[0].length ?? 0) };
}

type Advice = Pick<Explanation, 'cause' | 'summary' | 'reason' | 'resolution'>;

const SIGN_IN_OBSTACLES = [
  {
    words: /^OAuth is not supported/,
    advice: {
      reason: "Databricks' driver offers OAuth only for servers in Databricks' own domains.",
      resolution: "Use the workspace's own server name, or a token.",
    },
  },
  {
    words: /all ports are in use/,
    advice: {
      reason: 'The browser reports back on port 8030, which is taken. Another sign-in may be waiting there.',
      resolution: 'Finish that sign-in in the browser, or close the program that waits for it.',
    },
  },
];

/** Why a request was turned away before any statement could start, if it was. */
function refusalOf(error: DriverError, { settings }: Access): Advice | undefined {
  const { host, auth } = settings;
  const unavailable = (reason: string, resolution: string): Advice => ({
    cause: 'warehouse-unavailable',
    summary: `Loadbook cannot reach the warehouse at ${host.slice(0, 150)}.`,
    reason,
    resolution,
  });
  const code = String(error.code);
  const obstacle = SIGN_IN_OBSTACLES.find(({ words }) => words.test(error.message ?? ''));
  if (obstacle)
    return { cause: 'auth-failed', summary: `Loadbook cannot sign in to ${host.slice(0, 150)}.`, ...obstacle.advice };
  if (
    error.statusCode === 401 ||
    error.statusCode === 403 ||
    /^(OP|RP)Error$/.test(error.name ?? '') ||
    /OAuth|access token/.test(error.message ?? '')
  ) {
    return {
      cause: 'auth-failed',
      summary: `${host.slice(0, 150)} did not accept the sign-in.`,
      reason: `The ${auth === 'token' ? 'token' : 'OAuth sign-in'} is wrong, has expired or is for another workspace, or it may not use this warehouse from this address.`,
      resolution:
        auth === 'oauth-user'
          ? 'Run again to sign in afresh.'
          : 'Save the connection with a valid secret, whose owner has CAN USE on the warehouse.',
    };
  }
  if (error.statusCode === 400 || error.statusCode === 404)
    return unavailable(
      'The server answered, but has no warehouse at this HTTP path.',
      "Copy the path from the warehouse's Connection details tab.",
    );
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return unavailable('No server of that name was found.', 'Check the spelling, and whether you need a VPN.');
  if (code === 'ECONNREFUSED')
    return unavailable('The server refused the connection.', 'Check the server name and the port.');
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return unavailable(
      'Its certificate is not trusted, so nothing was sent to it.',
      'If your network inspects TLS, name its root certificate in NODE_EXTRA_CA_CERTS.',
    );
  return undefined;
}

const NO_ANSWER: Advice = {
  cause: 'warehouse-unavailable',
  summary: 'The warehouse did not answer.',
  reason: 'The connection broke, or the warehouse is stopped or overloaded.',
  resolution: 'Check that the warehouse is running, then try again.',
};

export const OUTCOME_UNKNOWN: Advice = {
  cause: 'outcome-unknown',
  summary: 'The statement was sent, but the warehouse did not say how it ended.',
  reason: 'The connection broke. The statement may have been carried out, and may still be running.',
  resolution: 'Look at DESCRIBE HISTORY for the table before you run the statement again.',
};

/** A warehouse forgets an idle session, and then runs nothing that is sent to it. */
export const isSessionGone = (error: unknown): boolean =>
  /Invalid SessionHandle/i.test((error as DriverError).message ?? '');

export const wasCancelled = (error: unknown): boolean => (error as DriverError).errorCode === 'CANCELED';

export interface Attempted {
  statement?: Sql;
  writes?: boolean;
  /** The warehouse had taken the statement when the error came. */
  started?: boolean;
}

export function explainFailure(
  thrown: unknown,
  access: Access,
  { statement, writes, started }: Attempted = {},
): LoadbookError {
  if (thrown instanceof LoadbookError) return thrown;
  const error = thrown as DriverError;
  const raw = wordsOf(error, access);
  if (error.errorCode === 'ERROR' || (error.name === 'Status Error' && !(writes && started))) {
    const span = statement && spanIn(statement.text, raw);
    return new LoadbookError({
      ...explainMessage(raw, { vendor: 'spark', generated: true }),
      position: span && statement.locate(span),
    });
  }
  const refusal = writes && started ? undefined : refusalOf(error, access);
  return new LoadbookError({ ...(refusal ?? (writes ? OUTCOME_UNKNOWN : NO_ANSWER)), raw });
}
