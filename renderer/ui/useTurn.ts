import { useEffect, useState } from 'react';

const waiting = new Set<() => void>();
let isServing = false;

async function serve(): Promise<void> {
  isServing = true;
  while (waiting.size > 0) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const [next] = waiting;
    if (next && waiting.delete(next)) next();
  }
  isServing = false;
}

/** For what is slow to build: true once `wanted` has been painted, for one caller a frame, so that keys are answered in between. */
export function useTurn(wanted: boolean): boolean {
  const [granted, setGranted] = useState(false);
  useEffect(() => {
    if (!wanted) return;
    const grant = () => setGranted(true);
    waiting.add(grant);
    if (!isServing) void serve();
    return () => {
      waiting.delete(grant);
      setGranted(false);
    };
  }, [wanted]);
  return wanted && granted;
}
