import { createRoot } from 'react-dom/client';
import { STRING } from '../../core/sql/types.ts';
import { Grid } from './Grid.tsx';
import { Page } from './page.ts';
import { RowSource } from './row-source.ts';

const ignore = (): void => undefined;

/**
 * Keeps one empty grid, outside the document. AG Grid adds its style sheets with the first grid and removes them with the last,
 * which restyles the whole page. This way that happens, and its code is compiled, before anyone waits for rows.
 */
export function warmUp(): void {
  const source = new RowSource([{ name: '', type: STRING }], new Page());
  const handlers = { onTotal: ignore, onError: ignore, onDrawn: ignore, onSort: ignore, onMenu: ignore };
  createRoot(document.createElement('div')).render(
    <Grid source={source} rows={0} exact={false} sort={[]} {...handlers} />,
  );
}
