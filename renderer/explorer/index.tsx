import { ChartColumn } from 'lucide-react';
import { flushSync } from 'react-dom';
import type { Feature } from '../extensions.ts';
import type { Output } from '../runs/state.ts';
import { Button } from '../ui/Button.tsx';
import { Explorer } from './Explorer.tsx';
import { openExplorer } from './state.ts';

function goToExplorer(key?: number, column?: string): void {
  flushSync(() => openExplorer(key, column));
  document.querySelector<HTMLElement>('.explorer')?.focus();
}

function ExploreButton({ output }: { output: Output }) {
  return (
    <Button
      look="quiet"
      small
      icon={ChartColumn}
      label="Explore the columns"
      onClick={() => goToExplorer(output.key)}
    />
  );
}

// prettier-ignore
export const explorer: Feature = {
  Aside: Explorer,
  ResultTools: ExploreButton,
  columnMenu: ({ key, columns }, at) => [[{ title: 'Explore', icon: ChartColumn, run: () => goToExplorer(key, columns[at]!.name) }]],
  commands: [{ id: 'view.explorer', title: 'Explore the columns', icon: ChartColumn, cellKeys: ['E'], run: () => goToExplorer() }],
};
