import { isEditing } from '../notebook/selection.ts';
import { useOverlays } from '../ui/overlays.ts';
import { attempt } from '../ui/toasts.ts';
import { strokeOf } from './keys.ts';
import { availableCommands } from './registry.ts';

const SEQUENCE_MS = 1500;

/** Listens ahead of Monaco and the grid, so that a key means the same wherever the focus is. */
export function listenForKeys(): void {
  let last = { stroke: '', time: 0 };

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing || useOverlays.getState().length > 0) return;
    const stroke = strokeOf(event);
    const target = event.target as Element;
    const onCell = (target === document.body || target.matches('.cell')) && !isEditing();
    const sequence = event.timeStamp - last.time < SEQUENCE_MS && !event.repeat ? `${last.stroke} ${stroke}` : '';
    const command = availableCommands().find(
      ({ keys, cellKeys }) =>
        keys?.includes(stroke) || (onCell && (cellKeys?.includes(stroke) || cellKeys?.includes(sequence))),
    );
    last = { stroke: command || !onCell ? '' : stroke, time: event.timeStamp };
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    attempt(command.run);
  }

  window.addEventListener('keydown', onKeyDown, { capture: true });
}
