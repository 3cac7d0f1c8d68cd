/** Dates and times as text, for readers that decode millions of them. `Date` takes a microsecond for each. */
export const DAY_SECONDS = 86_400;

const REMEMBERED_DAYS = 100_000;
const days = new Map<number, string>();
const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, '0'));

/** The date so many days after 1970-01-01. */
export function dayText(day: number): string {
  let text = days.get(day);
  if (text !== undefined) return text;
  if (days.size >= REMEMBERED_DAYS) days.clear();
  text = new Date(day * DAY_SECONDS * 1000).toISOString().replace(/^\+0*/, '').split('T')[0]!;
  days.set(day, text);
  return text;
}

/** Whole seconds as hours, minutes and seconds. The hours may pass 24. */
export function clockText(seconds: number): string {
  const hours = Math.floor(seconds / 3600);
  return `${TWO_DIGITS[hours] ?? hours}:${TWO_DIGITS[Math.floor(seconds / 60) % 60]}:${TWO_DIGITS[seconds % 60]}`;
}

/** The moment so many whole seconds after the start of 1970. */
export function secondText(seconds: number): string {
  const day = Math.floor(seconds / DAY_SECONDS);
  return `${dayText(day)} ${clockText(seconds - day * DAY_SECONDS)}`;
}
