import { setTimeout as sleep } from 'node:timers/promises';
import { throwIfCancelled } from '../../../errors/cancelled.ts';
import type { Control } from '../../../local/engine.ts';
import { hasCause } from '../../../errors/causes.ts';
import type { Session } from '../driver/session.ts';

const PAUSES_MS = [250, 1000, 4000];
const AT_ONCE = 4;

export interface Upload {
  file: string;
  destination: string;
}

/** PUT overwrites, so it is safe to send again. */
async function put(session: Session, { file, destination }: Upload, control: Control): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await session.put(file, destination, control);
    } catch (error) {
      if (attempt === PAUSES_MS.length || !hasCause(error, 'warehouse-unavailable')) throw error;
      await sleep(PAUSES_MS[attempt]);
      throwIfCancelled(control.signal);
    }
  }
}

/** Ends only when no upload is running any more, so that what is then removed stays removed. */
export async function uploadAll(session: Session, uploads: readonly Upload[], control: Control): Promise<void> {
  const waiting = [...uploads];
  let done = 0;
  control.onUpload?.(0);
  const work = async (): Promise<void> => {
    for (let upload = waiting.shift(); upload; upload = waiting.shift()) {
      await put(session, upload, control).catch((error: unknown) => {
        waiting.length = 0;
        throw error;
      });
      control.onUpload?.(++done / uploads.length);
    }
  };
  const failure = (await Promise.allSettled(Array.from({ length: AT_ONCE }, work))).find(
    (end) => end.status === 'rejected',
  );
  if (failure) throw failure.reason;
}
