/*
 * DuckDB's JSON parser turns a number into a double, unless it is too large for one: then it keeps the text.
 * So a number whose text a double could change (1.10, 0.12345678901234567890, 1.50e3) is given a huge exponent
 * before parsing, which comes off again afterwards. Inside a string a mark does no harm, and comes off too.
 */
const STEM = '07364518';
const FRACTION_MARK = `1e9${STEM}`;
const FRACTION = String.raw`\.\d+`;

/** These go in front of an exponent that is already there. The second stands for its minus sign. */
const EXPONENT_MARK = `817263540918${STEM}`;
const MINUS_MARK = `726354091827${STEM}`;
/** Only where a value can start, so never within an escape such as \u00e9. */
const WHOLE = String.raw`[:,\[]\s*-?\d+`;
const EXPONENT = String.raw`(${WHOLE}(?:\.\d+)?[eE][+-]?)(\d)`;

const REMOVALS: [mark: string, meaning: string][] = [
  [FRACTION_MARK, ''],
  [EXPONENT_MARK, ''],
  [MINUS_MARK, '-'],
];

const HAS_EXPONENT = new RegExp(EXPONENT);

/** A parsed value as JSON text, and the kind that such values have had so far. */
export interface Parsed {
  sql: string;
  kind: 'text' | 'number' | 'boolean' | 'other';
}

/** True only when the value holds no double, which DuckDB writes with a point or an `e`. */
function isNoDouble({ sql, kind }: Parsed): string {
  if (kind === 'text') return `starts_with(${sql}, '"')`;
  if (kind === 'boolean') return `${sql} IN ('true', 'false')`;
  const marked = `ends_with(${sql}, '${FRACTION_MARK}') OR NOT (contains(${sql}, '.') OR contains(${sql}, 'e'))`;
  return `(${marked})`;
}

/**
 * Marking exponents costs a third of a load's time and few files have one, so it is left out until one may come.
 * Meanwhile `1.5e3` makes its record invalid, having gained a second exponent, and `15e2` makes it fail `keptAll`.
 */
export class Marks {
  exponents = false;

  notice(json: string): void {
    this.exponents ||= HAS_EXPONENT.test(json);
  }

  put(json: string): string {
    const fractions = (text: string, end = ''): string =>
      `regexp_replace(${text}, '${FRACTION}${end}', '\\0${FRACTION_MARK}', 'g')`;
    if (!this.exponents) return fractions(json);
    const exponents = `regexp_replace(${json}, '${EXPONENT}', '\\1${EXPONENT_MARK}\\2', 'g')`;
    return fractions(`replace(${exponents}, '-${EXPONENT_MARK}', '${MINUS_MARK}')`, String.raw`\b`);
  }

  /** True when no number of the marked record became a double. A look at its values mostly spares searching its text. */
  keptAll(json: string, values: readonly Parsed[]): string {
    if (this.exponents) return 'true';
    const searched = `NOT regexp_matches(${json}, '${WHOLE}[eE]')`;
    if (values.some(({ kind }) => kind === 'other')) return searched;
    const plain = values.map((value) => `(${isNoDouble(value)} OR ${value.sql} IS NULL)`);
    return `CASE WHEN ${['true', ...plain].join(' AND ')} THEN true ELSE ${searched} END`;
  }

  /** `read(marked)` without the marks. Looking for them costs half as much as replacing them, and most values have none. */
  remove(marked: string, read: (text: string) => string = (text) => text): string {
    const removals = this.exponents ? REMOVALS : REMOVALS.slice(0, 1);
    const text = read(marked);
    const clean = removals.reduce((sofar, [mark, meaning]) => `replace(${sofar}, '${mark}', '${meaning}')`, text);
    return `CASE WHEN contains(${marked}, '${STEM}') THEN ${clean} ELSE ${text} END`;
  }
}

export const withoutMarks = (text: string): string =>
  REMOVALS.reduce((sofar, [mark, meaning]) => sofar.replaceAll(mark, meaning), text);
