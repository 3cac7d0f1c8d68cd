import type { FileSource } from '../../load/file-source.ts';
import { allFiles } from '../../load/files/select.ts';
import { hasEnding, unfinishedEndings } from '../../load/files/unfinished.ts';
import { Reading } from '../../load/reading.ts';
import type { Work } from '../../load/work.ts';
import type { Relation } from '../../local/relation.ts';
import type { Step } from '../../engine/steps.ts';
import { LoadbookError } from '../../errors/error.ts';
import type { SourceFile } from '../../sources/source.ts';
import type { Expression } from '../../sql/ast/index.ts';
import { findAll, type AnyNode } from '../../sql/walk.ts';
import { sameTable, tableNameOf } from '../../warehouses/names.ts';
import type { Namespace, TableName } from '../../warehouses/warehouse.ts';
import { chooseReading, type Engine } from '../reading/choose.ts';
import { fileSetOf, type FileSet, type Taking } from '../reading/file-set.ts';
import { selectionOf } from '../reading/selection.ts';
import type { Exported } from '../targets.ts';
import { shapeOf, type Shape } from './tables.ts';
import type { Parameters } from './variables.ts';

/** What planning one statement has at hand. */
export interface Planning {
  work: Work;
  steps: readonly Step[];
  parameters: Parameters;
  name: string;
  notes: string[];
  /** What runs the script, if it reads files by itself, and the rows prepared for those that it cannot read. */
  engine?: Engine;
  files: Exported['files'];
  /** The tables that the script has made so far, by `idOf`, and whether it has written to each. */
  history: Map<string, boolean>;
  /** Set when rows are prepared now, in place of files being read by the script. It names their columns. */
  prepares?: (column: string) => string;
}

async function finishedFiles(source: FileSource, work: Work): Promise<SourceFile[]> {
  const endings = source.stream ? unfinishedEndings(source) : [];
  return (await allFiles(source, work)).filter(({ path }) => !hasEnding(path, endings));
}

/** Reads every file, loaded or not: a script starts with no log. */
export async function withReading<T>(
  sources: readonly FileSource[],
  work: Work,
  use: (reading: Reading) => Promise<T>,
): Promise<T> {
  const inputs = await Promise.all(
    sources.map(async (source) => ({ source, files: await finishedFiles(source, work) })),
  );
  const reading = await Reading.open(inputs, work);
  try {
    return await use(reading);
  } finally {
    await reading.close();
  }
}

/** The path as the user wrote it, with its parameters. */
function pathOf({ position }: FileSource, steps: readonly Step[]): Expression {
  const paths = steps.flatMap(({ statement, position: { source } }) => {
    if (source !== position?.source || statement === 'native' || statement instanceof LoadbookError) return [];
    return [...findAll(statement, 'files'), ...findAll(statement, 'copy-into')].map((node) => node.path);
  });
  return paths.filter(({ span }) => span.start >= position!.start).sort((a, b) => a.span.start - b.span.start)[0]!;
}

export async function fileSetsOf(
  reading: Reading,
  relations: ReadonlyMap<string, Relation>,
  planning: Planning,
  taking: (source: FileSource) => Taking = () => ({ logged: false, changed: 'load' }),
): Promise<FileSet[]> {
  const { work, steps, parameters } = planning;
  const sets: FileSet[] = [];
  for (const part of reading.parts) {
    const { source } = part;
    const relation = relations.get(source.relation)!;
    const selection = selectionOf(source, pathOf(source, steps), work.places, parameters);
    sets.push(
      await chooseReading(fileSetOf(part, relation, selection, taking(source)), relation, planning, source.position),
    );
  }
  return sets;
}

/** The tables that a statement names, as they stand now. */
export async function tablesOf(
  root: AnyNode,
  namespace: Namespace,
  work: Work,
  others: readonly TableName[] = [],
): Promise<Shape[]> {
  const tables: Shape[] = [];
  for (const name of [...others, ...findAll(root, 'table').map((one) => tableNameOf(one.name.parts, namespace))]) {
    const table = tables.some((known) => sameTable(known.name, name)) ? undefined : await shapeOf(name, work);
    if (table) tables.push(table);
  }
  return tables;
}
