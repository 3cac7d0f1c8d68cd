import { create } from 'zustand';

/** AG Grid and Arrow load once the page is up. Not through Suspense, which holds a late part back for 300 ms. */
export const useResultGrid = create<Partial<typeof import('../grid/ResultGrid.tsx')>>(() => ({}));

export async function loadGrid(): Promise<void> {
  const [{ ResultGrid }, { warmUp }] = await Promise.all([
    import('../grid/ResultGrid.tsx'),
    import('../grid/warm-up.tsx'),
  ]);
  useResultGrid.setState({ ResultGrid });
  await warmUp();
}
