import { useEffect, useState, type RefObject } from 'react';

interface Reach {
  /** It is on the screen, or would be after a page of scrolling. */
  within: boolean;
  /** Its height when it last went out of reach. */
  height?: number;
}

/** Follows a cell as the notebook scrolls. */
export function useReach(ref: RefObject<Element | null>): Reach {
  const [reach, setReach] = useState<Reach>({ within: false });
  useEffect(() => {
    const element = ref.current!;
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting: within, boundingClientRect } = entries.at(-1)!;
        setReach((before) => (before.within === within ? before : { within, height: boundingClientRect.height }));
      },
      { root: element.closest('main'), rootMargin: '100% 0px' },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [ref]);
  return reach;
}
