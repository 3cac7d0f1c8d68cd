import type { KeyboardEvent } from 'react';
import { create } from 'zustand';
import { offered } from '../extensions.ts';
import { activeCell, focusCell } from '../notebook/selection.ts';
import { Tabs } from '../ui/Tabs.tsx';

const narrow = matchMedia('(max-width: 900px)');

export const useSidebar = create<{ open: boolean; panel?: string }>(() => ({ open: !narrow.matches }));

narrow.addEventListener('change', () => useSidebar.setState({ open: !narrow.matches }));

export const toggleSidebar = (): void => useSidebar.setState(({ open }) => ({ open: !open }));
export const showPanel = (panel: string): void => useSidebar.setState({ open: true, panel });

function leaveOnEscape({ key, defaultPrevented }: KeyboardEvent): void {
  if (key !== 'Escape' || defaultPrevented) return;
  if (narrow.matches) toggleSidebar();
  const cell = activeCell();
  if (cell) focusCell(cell.id);
}

export function Sidebar() {
  const { open, panel: chosen } = useSidebar();
  const panels = offered('panels').flat();
  const panel = panels.find(({ id }) => id === chosen) ?? panels[0];
  if (!open || !panel) return null;
  return (
    <aside className="sidebar" aria-label="Side bar" onKeyDown={leaveOnEscape}>
      <Tabs label="Side bar" tabs={panels} current={panel.id} onChoose={showPanel} />
      <div className="panel" role="tabpanel" aria-label={panel.title} tabIndex={0}>
        <panel.Component />
      </div>
    </aside>
  );
}
