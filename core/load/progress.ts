/** Before this, the pace says little about the time left. */
const ESTIMATE_AFTER_MS = 1000;

export interface Progress {
  phase: 'waiting' | 'listing' | 'hashing' | 'reading' | 'checking' | 'uploading' | 'writing';
  /** From 0 to 1, when it is known. */
  fraction?: number;
  /** Once a load has counted its files' rows. `done` is an estimate, from `fraction`. */
  rows?: { done: number; total: number };
  /** From `withTimeLeft`: until the end of this pass over the data, at its pace so far. */
  msLeft?: number;
}

export type OnProgress = (progress: Progress) => void;

export function withTimeLeft(report: OnProgress): OnProgress {
  let pass = { phase: '', since: 0, from: 0, reached: 0 };
  return (progress) => {
    const { phase, fraction = 0 } = progress;
    const now = performance.now();
    if (phase !== pass.phase || fraction < pass.reached) pass = { phase, since: now, from: fraction, reached: 0 };
    pass.reached = fraction;
    const [spent, covered] = [now - pass.since, fraction - pass.from];
    report(
      spent > ESTIMATE_AFTER_MS && covered > 0 ? { ...progress, msLeft: (spent * (1 - fraction)) / covered } : progress,
    );
  };
}

export const withRows =
  (report: OnProgress, counted: () => number | undefined): OnProgress =>
  (progress) => {
    const [total, { fraction }] = [counted(), progress];
    report(total && fraction ? { ...progress, rows: { done: Math.round(total * fraction), total } } : progress);
  };
