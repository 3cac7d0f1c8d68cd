import { createRoot } from 'react-dom/client';
import { server } from '../link/server.ts';
import { takeSnapshot } from '../runs/snapshot.ts';
import { FirstRows } from './FirstRows.tsx';
import { Grid } from './Grid.tsx';
import { Page } from './page.ts';
import { RowSource } from './row-source.ts';

const ignore = (): void => undefined;

/**
 * Keeps one grid of made-up rows, outside the document. AG Grid adds its style sheets with the first grid and removes them with
 * the last, which restyles the whole page. This way that happens, and all the code from file to cell is compiled, before anyone
 * waits for rows.
 */
export async function warmUp(): Promise<void> {
  const page = new Page();
  // It only saves time later, and a lost link is reported elsewhere.
  await server.warmUp(takeSnapshot(), { onEvent: (event, bytes) => page.take(event, bytes) }).catch(ignore);
  const handlers = { onTotal: ignore, onError: ignore, onDrawn: ignore, onSort: ignore, onMenu: ignore };
  createRoot(document.createElement('div')).render(
    <>
      <FirstRows page={page} />
      <Grid source={new RowSource(page.columns, page)} rows={0} exact={false} sort={[]} {...handlers} />
    </>,
  );
}
