import { isNumeric } from '../../core/sql/types.ts';
import { classes } from '../ui/classes.ts';
import { fittedWidth, rowNumberWidth, widthSample } from './columns.ts';
import { displayText } from './display.ts';
import { HeaderText } from './Header.tsx';
import type { Page } from './page.ts';
import { FEW_ROWS, HEADER_HEIGHT, ROW_HEIGHT } from './size.ts';

/** More than the widest notebook has room for. */
const MOST_COLUMNS = 20;

/** The top of a result, drawn as the grid will draw it. The grid takes several frames to start, and this takes one. */
export function FirstRows({ page }: { page: Page }) {
  const sample = widthSample(page);
  const columns = page.columns.slice(0, MOST_COLUMNS);
  const widths = [rowNumberWidth(page.rows), ...columns.map((_, index) => fittedWidth(page.columns, index, sample))];
  const gridTemplateColumns = widths.map((width) => `${width}px`).join(' ');
  return (
    <div className="first-rows" aria-hidden>
      <div style={{ gridTemplateColumns, height: HEADER_HEIGHT + 1 }}>
        <span className="row-number">#</span>
        {columns.map((column, index) => (
          <div key={index} className={classes('grid-header', isNumeric(column.type) && 'number')}>
            <HeaderText column={column} />
          </div>
        ))}
      </div>
      {sample.slice(0, FEW_ROWS + 1).map((row, number) => (
        <div key={number} style={{ gridTemplateColumns, height: ROW_HEIGHT }}>
          <span className="row-number">{number + 1}</span>
          {columns.map(({ type }, index) => (
            <span key={index} className={classes(isNumeric(type) && 'number', row(index) === null && 'null')}>
              {displayText(row(index), type)}
            </span>
          ))}
        </div>
      ))}
    </div>
  );
}
