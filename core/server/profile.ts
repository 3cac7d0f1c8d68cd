import type { Value } from '../results/result.ts';
import { literal, sql, type Sql } from '../sql/text.ts';
import { isComparable, isFloating, isNumeric, isTimestamp, type Column } from '../sql/types.ts';

const BINS = 20;
const TOP_VALUES = 8;
const LONGEST_TEXT = 200;
/** A column with no more values than this is told better by its values than by bins. */
const FEW_VALUES = 8;

/** What the explorer says of one column. A nested one has only `nulls`. */
export interface ColumnProfile {
  nulls: number;
  distinct?: number;
  min?: Value;
  max?: Value;
  mean?: number;
  /** Rows in each of `BINS` equal steps from the least finite value to the greatest. */
  histogram?: number[];
  top?: { value: string; count: number }[];
}

/** A column of the rows, and what to call it in a query. */
export type Subject = Column & { sql: Sql };

interface Summary extends ColumnProfile {
  span?: [low: number, high: number];
}

/** The column as a finite number, if its values lie on a line. */
function measureOf({ sql: name, type }: Subject): Sql | undefined {
  if (type.kind === 'date') return sql`CAST(unix_date(${name}) AS DOUBLE)`;
  if (isTimestamp(type)) return sql`CAST(unix_micros(CAST(${name} AS TIMESTAMP)) AS DOUBLE)`;
  if (isFloating(type)) return sql`CASE WHEN abs(CAST(${name} AS DOUBLE)) < 1e290 THEN CAST(${name} AS DOUBLE) END`;
  return isNumeric(type) ? sql`CAST(${name} AS DOUBLE)` : undefined;
}

function textOf({ sql: name, type }: Subject): Sql {
  if (type.kind === 'string') return name;
  return type.kind === 'binary' ? sql`hex(${name})` : sql`CAST(${name} AS STRING)`;
}

const isPlain = (subject: Subject): boolean => isComparable(subject) && subject.type.kind !== 'void';

/** Every column gives this many figures, so that they can be found again by position. */
const FIGURES = 7;

function figuresOf(subject: Subject): Sql[] {
  const { sql: name, type } = subject;
  const measure = measureOf(subject);
  const bounded = ['string', 'binary'].includes(type.kind)
    ? sql`left(${textOf(subject)}, ${literal(LONGEST_TEXT)})`
    : name;
  const figures = [sql`count(${name})`];
  if (isPlain(subject)) figures.push(sql`count(DISTINCT ${name})`, sql`min(${bounded})`, sql`max(${bounded})`);
  if (measure) figures.push(sql`min(${measure})`, sql`max(${measure})`, sql`avg(${measure})`);
  return Array.from({ length: FIGURES }, (_, at) => figures[at] ?? sql`CAST(NULL AS INT)`);
}

/** The first pass: one row of counts and bounds. */
export const summaryQuery = (rows: Sql, subjects: readonly Subject[]): Sql =>
  sql`SELECT ${[sql`count(*)`, ...subjects.flatMap(figuresOf)]} FROM ${rows}`;

export function readSummary([count, ...figures]: Value[], columns: readonly Column[]) {
  const rows = Number(count);
  const summaries = columns.map(({ type }, at): Summary => {
    const [filled, distinct, min, max, low, high, mean] = figures.slice(at * FIGURES, (at + 1) * FIGURES);
    const nulls = rows - Number(filled);
    if (distinct === null) return { nulls };
    const isSpread = low !== null && Number(distinct) > FEW_VALUES && Number(high) > Number(low);
    return {
      nulls,
      distinct: Number(distinct),
      min,
      max,
      mean: mean !== null && isNumeric(type) ? Number(mean) : undefined,
      span: isSpread ? [Number(low), Number(high)] : undefined,
    };
  });
  return { rows, summaries };
}

const double = (value: number): Sql => sql`CAST(${literal(String(value))} AS DOUBLE)`;

/** Values that never repeat have no top ones, which spares counting them. */
const isCounted = ({ span, distinct = 0, nulls }: Summary, rows: number): boolean =>
  span !== undefined || (distinct > 0 && (distinct <= FEW_VALUES || distinct < rows - nulls));

function classOf(subject: Subject, summary: Summary, rows: number): Sql {
  if (!isCounted(summary, rows)) return sql`CAST(NULL AS STRING)`;
  if (!summary.span) return textOf(subject);
  const [low, high] = summary.span;
  return sql`CAST(floor((${measureOf(subject)!} - ${double(low)}) * ${literal(BINS)} / ${double(high - low)}) AS STRING)`;
}

/** The second pass, for all columns in one reading: the commonest bins or values of each, as position, class and count. */
export function spreadQuery(from: Sql, subjects: readonly Subject[], summaries: readonly Summary[], rows: number): Sql {
  const classes = subjects.map((subject, at) => classOf(subject, summaries[at]!, rows));
  return sql`SELECT place, left(class, ${literal(LONGEST_TEXT)}), tally FROM (
      SELECT place, class, count(*) AS tally, row_number() OVER (PARTITION BY place ORDER BY count(*) DESC, class) AS standing
      FROM (SELECT array(${classes}) AS classes FROM ${from}) LATERAL VIEW posexplode(classes) AS place, class
      WHERE class IS NOT NULL GROUP BY place, class
    ) WHERE standing <= ${literal(BINS + 1)}`;
}

export function readSpread(counts: readonly Value[][], summaries: readonly Summary[]): ColumnProfile[] {
  return summaries.map(({ span, ...profile }, at) => {
    const own = counts
      .filter(([place]) => Number(place) === at)
      .map(([, value, count]) => ({ value: value as string, count: Number(count) }))
      .toSorted((a, b) => b.count - a.count || a.value.localeCompare(b.value));
    if (!span) return { ...profile, top: own.slice(0, TOP_VALUES) };
    const histogram = Array.from({ length: BINS }, () => 0);
    // The greatest value lies on the last bin's upper edge.
    for (const { value, count } of own) histogram[Math.min(Math.max(Number(value), 0), BINS - 1)]! += count;
    return { ...profile, histogram };
  });
}
