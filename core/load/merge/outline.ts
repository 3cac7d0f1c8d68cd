import { counted } from '../../errors/words.ts';
import type { Insert, Merge } from '../../sql/ast/index.ts';
import { identifier, sql, Sql } from '../../sql/text.ts';
import { insertFills, type Sides } from '../plan/pairing.ts';
import type { Outline, Plan, Route, Stage } from '../plan/plan.ts';
import { askCount } from '../work.ts';
import { checkKeys, hasCleanKeys, lastRows } from './checks.ts';
import { clausesOf, type Clause } from './clauses.ts';
import { MergeJoins } from './joins.ts';
import { matchingKey, matchingOn } from './keys.ts';
import { isKeyedForm, Resolver } from './references.ts';
import { mergeStatement, needsNoCast, stepsOf, type MergeShape } from './steps.ts';

/** Below this, finding the columns that no row changes saves nothing. */
const NARROWED_FROM_ROWS = 500;

export function outlineMerge(sides: Sides, merge: Merge): Outline {
  const resolver = new Resolver(sides, merge);
  const { aliases } = resolver;
  const clauses = clausesOf(sides, resolver, merge);
  const mapped = clauses.findLast(({ action }) => action === 'insert')?.fills ?? [];
  const matching = merge.on ? matchingOn(sides, resolver, merge.on) : matchingKey(sides, aliases.target, mapped);
  return outline(sides, { ...matching, aliases, clauses, lastWins: isKeyedForm(merge) && matching.keys.length > 0 });
}

/** A job's INSERT into a table with a primary key. */
export function outlineUpsert(sides: Sides, insert: Insert): Outline {
  const fills = insertFills(sides, insert);
  const aliases = { source: sides.alias, target: 'target' };
  const clauses: Clause[] = [
    { when: 'matched', action: 'replace', fills },
    { when: 'not-matched', action: 'insert', fills },
  ];
  return outline(sides, { ...matchingKey(sides, aliases.target, fills), aliases, clauses, lastWins: true });
}

function routesOf({ clauses, aliases, on }: MergeShape): Route[] {
  return clauses.flatMap(({ when, action, condition = sql`TRUE`, fills }, index) => {
    if (action === 'delete' || when === 'not-matched-by-source') return [];
    const earlier = clauses.slice(0, index).filter((other) => other.when === when);
    const tests = [...earlier.map((other) => sql`(${other.condition ?? sql`TRUE`}) IS NOT TRUE`), sql`(${condition})`];
    const [matched, keeps] = [when === 'matched', action === 'update'];
    return { fills, join: { alias: aliases.target, on, matched, keeps, condition: Sql.join(tests, ' AND ') } };
  });
}

function outline(sides: Sides, shape: MergeShape): Outline {
  const filled = shape.clauses.flatMap(({ fills }) => fills);
  // A key lands in its column's type even when no clause writes it, so that it is compared as that type.
  const compared = shape.keys.flatMap(({ pair }) =>
    pair && sides.table?.columns.some(({ name }) => name === pair.column) ? pair : [],
  );
  return {
    fills: [...filled, ...compared],
    routes: routesOf(shape),
    traces: shape.lastWins ? ['file', 'position', 'commitTime'] : ['file'],
    rereads: true,
    plan: (stage) => planMerge(sides, shape, stage),
  };
}

async function planMerge(sides: Sides, shape: MergeShape, stage: Stage): Promise<Plan> {
  const steps = stepsOf(shape, stage);
  const hasRows = stage.source.rows !== 0;
  let source = sql`${stage.source.name} AS ${identifier(shape.aliases.source)}`;
  const clean = !hasRows || (await hasCleanKeys(shape, source, stage));
  let sourceRows: number | undefined;
  if (!clean && shape.lastWins) {
    source = await lastRows(shape, source, stage);
    sourceRows = await askCount(stage.ask, sql`SELECT count(*) FROM ${source}`);
    const older = stage.source.rows! - sourceRows;
    if (older > 0) sides.notes.push(`${counted(older, 'row')} gave way to a later row with the same key.`);
  }
  const joins = new MergeJoins(shape, steps, source, stage);
  if (hasRows) await checkKeys(shape, joins, clean, Boolean(sides.table?.primaryKey.length), stage);

  const narrows = stage.narrowsUpdates && stage.source.rows! >= NARROWED_FROM_ROWS;
  const updated = steps.flatMap(({ when, values }) => (narrows && when === 'matched' ? values : []));
  const plain = updated.filter((fill) => !fill.fields && needsNoCast(fill, stage));
  const { matched, idle } = hasRows ? await joins.compare(plain) : { matched: 0, idle: [] };
  const needed = stepsOf(shape, stage, idle);
  const bySource = await joins.tally('not-matched-by-source');
  const acts = needed.length > 0 && (hasRows || bySource.rows > 0 || stage.draft.changes.length > 0);
  return {
    operation: 'merge',
    statement: acts ? mergeStatement(shape, needed, source, stage) : undefined,
    sourceRows,
    deletions: joins.deletions,
    matched: { rows: matched, changedBySource: bySource.updated + bySource.deleted },
    forecast: async () => {
      const [{ inserted }, { updated, deleted }] = [await joins.tally('not-matched'), await joins.tally('matched')];
      return { inserted, updated: updated + bySource.updated, deleted: deleted + bySource.deleted };
    },
    sample: () => joins.sample(),
  };
}
