/** `1 file`, `2,000 files`. */
export const counted = (count: number, noun: string): string =>
  `${String(count).replaceAll(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;

/** `a, b and c`, or the first few and how many more there are. */
export function listed(items: readonly string[], most = 5): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}

/** At most `length` characters, with an ellipsis where some were cut. */
export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

const roughly = (count: number): string =>
  count.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** Such as `1.2M of 5.93M rows`. */
export const rowsDone = ({ done, total }: { done: number; total: number }): string =>
  `${roughly(done)} of ${roughly(total)} rows`;
