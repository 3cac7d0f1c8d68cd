export const ROW_HEIGHT = 27;
export const HEADER_HEIGHT = 44;

/** What a grid shows until it is asked for more. */
export const FEW_ROWS = 8;
const SCROLL_BAR = 14;

/** Known before the grid is drawn, so that the notebook does not jump when it is. */
export const gridHeight = (rows: number, tall: boolean): number =>
  HEADER_HEIGHT + Math.min(Math.max(rows, 1), tall ? 24 : FEW_ROWS) * ROW_HEIGHT + SCROLL_BAR;
