import type { Progress } from '../../engine/outcome.ts';
import { rowsDone } from '../../errors/words.ts';
import { withTimeLeft } from '../../load/progress.ts';
import { eraseTransient, showTransient, stderr } from './terminal.ts';

/** Quick statements show nothing. */
const QUIET_MS = 500;
const REDRAW_MS = 100;
const BAR_WIDTH = 24;

export interface ProgressBar {
  update: (progress: Progress) => void;
  /** Nothing is drawn while an outcome is being printed. */
  pause(): void;
  resume(): void;
  stop(): void;
}

function line(progress: Progress | undefined, elapsedMs: number): string {
  const { phase = 'working', fraction, rows, msLeft } = progress ?? {};
  const seconds = `${Math.floor(elapsedMs / 1000)}s`;
  if (fraction === undefined) return `${phase}… ${seconds}`;
  const filled = Math.round(Math.min(1, Math.max(0, fraction)) * BAR_WIDTH);
  const bar = `${phase} ${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${Math.floor(fraction * 100)}%`;
  const time = msLeft === undefined ? seconds : `${Math.ceil(msLeft / 1000)}s left`;
  return [bar, rows && rowsDone(rows), time].filter(Boolean).join('  ');
}

/** A bar on standard error, if that is a terminal. */
export function showProgress(): ProgressBar | undefined {
  if (stderr.width === undefined || process.env.TERM === 'dumb') return undefined;
  let latest: Progress | undefined;
  let since = Date.now();
  const timer = setInterval(() => {
    const elapsed = Date.now() - since;
    if (elapsed >= QUIET_MS) showTransient(line(latest, elapsed).slice(0, stderr.width! - 1));
  }, REDRAW_MS);
  return {
    update: withTimeLeft((progress) => (latest = progress)),
    pause: () => (since = Infinity),
    resume: () => ([latest, since] = [undefined, Date.now()]),
    stop() {
      clearInterval(timer);
      eraseTransient();
    },
  };
}
