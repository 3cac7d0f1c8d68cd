import { useEffect, useMemo, useRef } from 'react';
import { readSource } from '../../../core/compose/source.ts';
import { dependants } from '../../../core/notebook/graph.ts';
import type { Cell } from '../../../core/notebook/format.ts';
import { cellFacts } from '../../../core/notebook/facts.ts';
import { foldName } from '../../../core/sql/names.ts';
import { server, type Answer } from '../../link/server.ts';
import { useAnswer } from '../../link/useAnswer.ts';
import { allCells } from '../../notebook/document.ts';
import { refreshLive } from '../../runs/live.ts';
import { takeSnapshot } from '../../runs/snapshot.ts';
import { useRuns } from '../../runs/state.ts';
import { useWarehouse } from '../../shell/warehouse.ts';
import { useSettled } from '../../ui/useSettled.ts';
import { optionOf } from '../edits.ts';
import { useNotebook } from '../near.ts';

const MOST_COMPARED = 40;
/** Files that share less of their columns than this are not deliveries of one thing. */
const RELATED_SHARE = 0.5;

export type Listing = Answer<'sourceFiles'>;

/** Files with the same columns, in whatever order, or with the same problem. */
export interface Shape {
  paths: string[];
  columns: Set<string>;
  problem?: string;
}

export interface Comparison {
  shapes: Shape[];
  /** The columns that some files lack. */
  differing: string[];
  unreadable: number;
  unrelated: boolean;
  compared: number;
  total: number;
}

function compare(files: Answer<'fileColumns'>, total: number): Comparison {
  const shapes = new Map<string, Shape>();
  const spellings = new Map(files.flatMap(({ columns }) => columns.map((name) => [foldName(name), name] as const)));
  for (const { path, columns, problem } of files) {
    const names = columns.map((name) => spellings.get(foldName(name))!).toSorted();
    const key = JSON.stringify([names, problem]);
    if (!shapes.has(key)) shapes.set(key, { paths: [], columns: new Set(names), problem });
    shapes.get(key)!.paths.push(path);
  }
  const all = [...shapes.values()].filter(({ columns, problem }) => columns.size > 0 || problem);
  const read = all.filter(({ problem }) => !problem);
  const differing = [...spellings.values()].filter((name) => read.some(({ columns }) => !columns.has(name)));
  const fewest = Math.min(...read.map(({ columns }) => columns.size));
  return {
    shapes: all,
    differing,
    unreadable: files.filter(({ problem }) => problem).length,
    unrelated: read.length > 1 && spellings.size - differing.length <= fewest * RELATED_SHARE,
    compared: files.length,
    total,
  };
}

/** Evenly spread, with the first and the last. */
const sampleOf = <T>(items: readonly T[], size: number): T[] =>
  items.length <= size
    ? [...items]
    : Array.from({ length: size }, (_, at) => items[Math.round((at * (items.length - 1)) / (size - 1))]!);

/** Rows that are shown follow the files, as they arrive and as loads take them. */
function useFreshRows(id: string, listing: Listing | undefined): void {
  const states = listing && JSON.stringify([listing.target, listing.files]);
  const last = useRef(states);
  useEffect(() => {
    const before = last.current;
    last.current = states;
    if (before && states && before !== states && useRuns.getState()[id]?.shown) refreshLive(id);
  }, [states]);
}

/** A Source cell's files as the log sees them, and how their columns differ. Its rows come first: this waits for them. */
export function useFiles(cell: Cell, awake: boolean) {
  const text = useSettled(cell.text);
  const revision = useWarehouse((warehouse) => warehouse.revision);
  const ran = useRuns((runs) => runs[cell.id]?.shown?.elapsedMs);
  const ready = useRuns((runs) => !runs[cell.id]?.activity) && awake;
  const targets = useSettled(
    useNotebook(() =>
      dependants(allCells(), cell.id)
        .flatMap((other) => cellFacts(other).writes)
        .join(),
    ),
  );
  const listing = useAnswer(
    (signal) =>
      ready ? server.sourceFiles({ ...takeSnapshot(), id: cell.id }, { signal }) : new Promise<never>(() => undefined),
    [text, targets, revision, ran, ready],
  );

  useFreshRows(cell.id, listing.value);

  // An empty file has no columns to differ in, and does a load no harm.
  const files = (listing.value?.files ?? []).filter(({ size }) => size > 0);
  const sample = sampleOf(files, MOST_COMPARED);
  const { options = {} } = useMemo(() => readSource(text), [text]) ?? {};
  const isComparable =
    files.length > 1 && optionOf(options, 'format') !== 'delta' && !files[0]!.path.match(/^(\w{2,}:|\/Volumes\/)/);
  const { value: columns } = useAnswer(
    async (signal) =>
      isComparable ? server.fileColumns({ paths: sample.map(({ path }) => path), options }, { signal }) : [],
    [JSON.stringify(sample.map(({ path, size }) => [path, size])), text],
  );
  return { listing, comparison: useMemo(() => compare(columns ?? [], files.length), [columns, files.length]) };
}
