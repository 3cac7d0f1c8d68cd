import { basename } from 'node:path';
import { z } from 'zod';
import { familyPatterns, firstPattern, kindPatterns } from '../../compose/file-patterns.ts';
import { writeSource, type FileOptions } from '../../compose/source.ts';
import { LoadbookError } from '../../errors/error.ts';
import { explanationOf } from '../../errors/explanation.ts';
import { readRows } from '../../results/values.ts';
import { HEAD_BYTES, headOf } from '../../sources/detect.ts';
import { isRemote, listFiles, resolvePath } from '../../sources/list.ts';
import { pathSpeller } from '../../sources/paths.ts';
import type { Places, SourceFile } from '../../sources/source.ts';
import { cellQuerySchema } from './cells.ts';
import { defineCall, type CallContext } from './define.ts';

const LINES_SHOWN = 40;
/** Options that choose among files, which mean nothing for one file that is named outright. */
const CHOOSES_FILES = /^(pathGlobFilter|fileNamePattern|fileFilter|modifiedAfter|modifiedBefore|minFileAge)$/i;

const options = z.record(z.string(), z.string());
const reading = z.object({ path: z.string(), options });

const placesOf = ({ workspace }: CallContext): Places => ({
  folder: workspace.folder,
  mounts: workspace.options.mounts ?? {},
});

const filesUnder = async (path: string, places: Places): Promise<SourceFile[]> =>
  isRemote(path, places) ? [] : listFiles({ path, recursive: true }, {}, places);

const namesOf = (files: readonly SourceFile[]): string[] => files.map(({ absolutePath }) => basename(absolutePath));

async function firstRows(path: string, options: FileOptions, rows: number, { workspace, signal }: CallContext) {
  const text = writeSource({ name: 'head', path, stream: false, options, columnTypes: [] });
  const outcomes = workspace.session.runCells([{ id: 'head', kind: 'sql', text }], { preview: rows, signal });
  for await (const outcome of outcomes) {
    if (!outcome.ok) throw new LoadbookError({ ...outcome.error, position: undefined });
    return { columns: outcome.columns, detected: outcome.detected, rows: await readRows(outcome) };
  }
  throw new Error('A statement gave no outcome.');
}

/** One file alone. What is wrong with it is part of the answer. */
function fileRows(path: string, options: FileOptions, rows: number, context: CallContext) {
  const own = Object.fromEntries(Object.entries(options).filter(([name]) => !CHOOSES_FILES.test(name)));
  return firstRows(path, own, rows, context).then(
    (read) => ({ ...read, error: undefined }),
    (error: unknown) => ({ columns: [], rows: [], detected: undefined, error: explanationOf(error, context.signal) }),
  );
}

async function rawLines(file: SourceFile, encoding: string): Promise<string[]> {
  const { default: iconv } = await import('iconv-lite');
  const head = await headOf(file);
  const lines = iconv.decode(head, iconv.encodingExists(encoding) ? encoding : 'utf8').split(/\r\n|\r|\n/);
  if (head.length === HEAD_BYTES) lines.push(`${lines.pop()}…`);
  return lines.slice(0, lines.at(-1) === '' ? -1 : undefined).slice(0, LINES_SHOWN);
}

export const sourceCalls = {
  /** How a new Source cell should read a path: its spelling, and a pattern if the folder needs one. */
  proposeSource: defineCall(z.object({ path: z.string() }), async (input, context) => {
    const places = placesOf(context);
    const path = isRemote(input.path, places)
      ? input.path
      : pathSpeller(places)(resolvePath(input.path, places)) || '.';
    const pattern = firstPattern(namesOf(await filesUnder(path, places)));
    const options: FileOptions = pattern === undefined ? {} : { pathGlobFilter: pattern };
    return { path, options };
  }),

  /** A Source cell's files with their states in the log, the files that it leaves out, and patterns to choose others by. */
  sourceFiles: defineCall(cellQuerySchema, async ({ cells, id, parameters }, context) => {
    const { workspace, signal } = context;
    const [source] = await workspace.session.sourceStates(cells, id, { parameters, signal });
    const { path, target, files } = source ?? { files: [] };
    const all = path === undefined ? [] : await filesUnder(path, placesOf(context));
    const taken = new Set(files.map((file) => file.path));
    return {
      target,
      files,
      leftOut: all.filter((file) => !taken.has(file.path)).map(({ path, size }) => ({ path, size })),
      kinds: kindPatterns(namesOf(all)),
      families: familyPatterns(files.map((file) => basename(file.path))),
    };
  }),

  /** The names of each file's columns, or why it cannot be read. */
  fileColumns: defineCall(z.object({ paths: z.array(z.string()), options }), async ({ paths, options }, context) => {
    const found: { path: string; columns: string[]; problem?: string }[] = [];
    for (const path of paths) {
      context.signal.throwIfAborted();
      const { columns, error } = await fileRows(path, options, 2, context);
      found.push({ path, columns: columns.map(({ name }) => name), problem: error?.summary });
    }
    return found;
  }),

  /** A file's first lines as it has them, unless it is binary or remote, and its first rows as they are read. */
  fileHead: defineCall(reading, async ({ path, options }, context) => {
    const { detected, ...parsed } = await fileRows(path, options, LINES_SHOWN, context);
    const { format = 'csv', encoding = options.charset ?? 'utf8' } = { ...detected, ...options };
    const [file] = /^(parquet|avro|xlsx|excel|delta|orc)$/i.test(format)
      ? []
      : await filesUnder(path, placesOf(context));
    return { ...parsed, lines: file && (await rawLines(file, encoding)) };
  }),
};
