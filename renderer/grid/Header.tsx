import { ArrowDown, ArrowUp, ChevronDown } from 'lucide-react';
import { createContext, use, type ReactNode } from 'react';
import type { RowView } from '../../core/server/row-view.ts';
import { isNumeric, typeName, type Column } from '../../core/sql/types.ts';
import { classes } from '../ui/classes.ts';

export interface HeaderActions {
  sort: RowView['sort'];
  /** `add` keeps the sort so far, as its first keys. */
  onSort: (column: number, add: boolean) => void;
  onMenu: (column: number, anchor: Element) => void;
}

export const HeaderContext = createContext<HeaderActions | undefined>(undefined);

export function HeaderText({ column, children }: { column: Column; children?: ReactNode }) {
  return (
    <>
      <span className="name">
        <span className="ellipsis">{column.name}</span>
        {children}
      </span>
      <span className="type ellipsis">{typeName(column.type)}</span>
    </>
  );
}

/** Its keys, Enter and Alt+Down, arrive through the grid, which owns the focus. */
export function Header({ shown, index }: { shown: Column; index: number }) {
  const actions = use(HeaderContext)!;
  const key = actions.sort.find(({ column }) => column === index);
  return (
    <div
      className={classes('grid-header', isNumeric(shown.type) && 'number')}
      title={`${shown.name} ${typeName(shown.type)}`}
      onClick={(event) => actions.onSort(index, event.shiftKey)}
      onContextMenu={(event) => {
        event.preventDefault();
        actions.onMenu(index, event.currentTarget);
      }}
    >
      <HeaderText column={shown}>
        {key && (key.descending ? <ArrowDown aria-label="descending" /> : <ArrowUp aria-label="ascending" />)}
      </HeaderText>
      <button
        className="opener"
        tabIndex={-1}
        aria-label={`Menu of ${shown.name}`}
        onClick={(event) => {
          event.stopPropagation();
          actions.onMenu(index, event.currentTarget);
        }}
      >
        <ChevronDown />
      </button>
    </div>
  );
}
