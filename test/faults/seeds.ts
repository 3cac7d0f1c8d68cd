/** LOADBOOK_FAULTS sets how many faults of each kind are caused, and LOADBOOK_SEED at which moments. */
import fc from 'fast-check';

export const FAULTS = Number(process.env.LOADBOOK_FAULTS ?? 3);
export const TIMEOUT = 120_000 + FAULTS * 30_000;

/** Shares of a run's length, from `earliest` to 1. Each `kind` has its own. */
export const moments = (kind: string, earliest = 0) =>
  fc
    .sample(fc.noBias(fc.integer({ min: earliest * 1000, max: 1000 })), {
      seed: Number(process.env.LOADBOOK_SEED ?? 1) + Buffer.from(kind).reduce((sum, byte) => sum + byte),
      numRuns: FAULTS,
    })
    .map((thousandths) => thousandths / 1000);

/** How long the work took, over which later faults are spread. */
export async function lengthOf(work: () => Promise<unknown>) {
  const begun = performance.now();
  await work();
  return performance.now() - begun;
}
