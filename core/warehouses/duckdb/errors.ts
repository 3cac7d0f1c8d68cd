import { LoadbookError } from '../../errors/error.ts';
import { isOwnClass } from '../../errors/own-classes.ts';
import { codesOf } from '../../explain/codes.ts';
import { explainMessage } from '../../explain/explain.ts';
import { NativeError } from '../../local/engine.ts';
import { raisedError } from './translator/raise.ts';

/** Any error but DuckDB's own comes back as it is. */
export function explainNative(error: unknown): unknown {
  if (!(error instanceof NativeError)) return error;
  const options = { cause: error };
  const raised = raisedError(error.message, options);
  if (raised && !codesOf(raised.message, 'duckdb').classes.some(isOwnClass)) return raised;
  const explanation = explainMessage((raised ?? error).message, { vendor: 'duckdb', generated: true });
  return new LoadbookError(explanation, raised?.span, options);
}
