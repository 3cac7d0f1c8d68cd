import { z } from 'zod';
import { LoadbookError } from '../../errors/error.ts';
import { catalogCalls } from './catalog.ts';
import { connectionCalls } from './connections.ts';
import type { Call, CallContext } from './define.ts';
import { dropCalls } from './drops.ts';
import { exportCalls } from './export.ts';
import { folderCalls } from './folders.ts';
import { jobCalls } from './jobs.ts';
import { loadCalls } from './loads.ts';
import { logCalls } from './log.ts';
import { nameCalls } from './names.ts';
import { notebookCalls } from './notebook.ts';
import { profileCalls } from './profile.ts';
import { rowCalls } from './rows.ts';
import { runCalls } from './run.ts';
import { sourceCalls } from './sources.ts';
import { warmUpCalls } from './warm-up.ts';
import { welcomeCalls } from './welcome.ts';

const CALLS = {
  ...catalogCalls,
  ...connectionCalls,
  ...dropCalls,
  ...exportCalls,
  ...folderCalls,
  ...jobCalls,
  ...loadCalls,
  ...logCalls,
  ...nameCalls,
  ...notebookCalls,
  ...profileCalls,
  ...rowCalls,
  ...runCalls,
  ...sourceCalls,
  ...warmUpCalls,
  ...welcomeCalls,
};

/** The page takes its types from this. */
export type Calls = typeof CALLS;

const BY_NAME = new Map<string, Call<z.ZodType, unknown, unknown>>(Object.entries(CALLS));

export async function dispatch(name: string, input: unknown, context: CallContext<unknown>): Promise<unknown> {
  const call = BY_NAME.get(name);
  if (!call) throw refusal(`There is no call named ${name}.`);
  const checked = call.schema.safeParse(input);
  if (!checked.success) throw refusal(z.prettifyError(checked.error));
  await context.workspace.settled;
  return call.handle(checked.data, context);
}

const refusal = (reason: string): LoadbookError =>
  new LoadbookError({
    cause: 'invalid-option',
    summary: 'The page sent a request that Loadbook does not accept.',
    reason,
    resolution: 'Correct the value, or reload the page if Loadbook was updated.',
  });
