import { useEffect, useState } from 'react';

export const PAUSE_MS = 300;

/** The text as it was when it last stood still, so that the engine is not asked on every key. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
