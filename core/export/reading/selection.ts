import { statSync } from 'node:fs';
import path from 'node:path';
import { regexText } from '../../local/date-patterns/fields.ts';
import type { FileSource } from '../../load/file-source.ts';
import { unfinishedEndings } from '../../load/files/unfinished.ts';
import { hasGlob, pathPattern } from '../../sources/globs.ts';
import { resolvePath } from '../../sources/paths.ts';
import type { Places } from '../../sources/source.ts';
import type { Expression } from '../../sql/ast/index.ts';
import type { Parameters } from '../plan/variables.ts';
import type { FileSet } from './file-set.ts';

export type PathPart = { text: string } | { parameter: string };

/** Which files a source reads, in terms that any engine with regular expressions can test. */
export interface Selection {
  /** The file, or the folder that all the files lie under. */
  base: PathPart[];
  /** The same with today's parameters, and where that is on this machine. */
  written: string;
  local: string;
  isFile: boolean;
  deep: boolean;
  /** Each must match the whole of a file's path below the base, or of its name, unless it `excludes` what matches. */
  tests: { subject: 'below' | 'name'; pattern: string; excludes?: boolean }[];
}

/** The order that puts the latest file first. Numbers in a path are padded, so that 10 comes after 9. `replaceAll` keeps group 1 after `prefix`. */
export function latestFirst(
  order: 'name' | 'time',
  modified: string,
  replaceAll: (text: string, pattern: string, prefix: string) => string,
): string {
  const padded = replaceAll(replaceAll('lower(path)', '([0-9]+)', '0'.repeat(30)), '[0-9]*([0-9]{30})', '');
  return `ORDER BY ${order === 'time' ? `${modified} DESC, ` : ''}${padded} DESC, path DESC LIMIT 1`;
}

/** `type` starts a literal of a moment with a zone. */
export function timeTests(
  { options, delivery }: Pick<FileSet, 'options' | 'delivery'>,
  modified: string,
  type: string,
): string[] {
  const { modifiedAfter, modifiedBefore } = options;
  return [
    ...(modifiedAfter ? [`${modified} > ${type} '${modifiedAfter}'`] : []),
    ...(modifiedBefore ? [`${modified} < ${type} '${modifiedBefore}'`] : []),
    ...(delivery.minFileAge ? [`${modified} <= now() - INTERVAL ${Math.ceil(delivery.minFileAge)} SECOND`] : []),
  ];
}

const ANY_DEPTH = '[^/]+(?:/[^/]+)*';
const SHOWN = '[^/._][^/]*';

function partsOf(value: Expression): PathPart[] {
  if (value.kind === 'parameter') return [{ parameter: value.name }];
  if (value.kind === 'binary') return [value.left, value.right].flatMap(partsOf);
  if (value.kind === 'call') return value.args.flatMap(partsOf);
  return value.kind === 'literal' ? [{ text: value.value ?? '' }] : [];
}

/** The parts that spell the first `length` characters of a path. A parameter that reaches into the glob is fixed. */
function leadingParts(parts: readonly PathPart[], length: number, parameters: Parameters): PathPart[] {
  let left = length;
  return parts.flatMap((part): PathPart[] => {
    const text = 'text' in part ? part.text : parameters.values.get(part.parameter)!;
    const taken = text.slice(0, Math.max(0, left));
    left -= text.length;
    if ('text' in part) return taken ? [{ text: taken }] : [];
    if (taken.length < text.replace(/\/+$/, '').length) parameters.fix(part.parameter);
    return parameters.fixed.has(part.parameter) ? [{ text: taken }] : [part];
  });
}

function belowPattern({ files, pattern, recursive }: FileSource, glob: string): string {
  const inside = recursive ? ANY_DEPTH : '[^/]+';
  const named = files
    ? `(?:${files.map(regexText).join('|')})`
    : pattern && pathPattern(recursive && !pattern.includes('/') ? `**/${pattern}` : pattern);
  const matched = [glob && pathPattern(glob), named].filter(Boolean).join('/');
  return matched ? `${matched}(?:/${inside})?` : inside;
}

export function selectionOf(source: FileSource, value: Expression, places: Places, parameters: Parameters): Selection {
  const look = (text: string) => statSync(resolvePath(text, places), { throwIfNoEntry: false });
  const segments = source.path.replace(/(?<=.)\/+$/, '').split('/');
  const globAt = look(source.path) ? -1 : segments.findIndex(hasGlob);
  const start = segments.slice(0, globAt < 0 ? undefined : globAt).join('/');
  const glob = globAt < 0 ? '' : segments.slice(globAt).join('/');
  const written = start || '.';
  const isFile = look(written)?.isFile() ?? false;
  const { pathGlobFilter, fileFilter } = source.read;
  const tests: Selection['tests'] = [];
  const below = belowPattern(source, glob);
  if (!isFile && below !== ANY_DEPTH) tests.push({ subject: 'below', pattern: below });
  if (!isFile && !source.files) tests.push({ subject: 'below', pattern: `${SHOWN}(?:/${SHOWN})*` });
  if (pathGlobFilter !== undefined) tests.push({ subject: 'name', pattern: pathPattern(pathGlobFilter) });
  if (fileFilter !== undefined) tests.push({ subject: 'name', pattern: fileFilter });
  if (source.stream && !isFile)
    tests.push({ subject: 'name', pattern: `(?i).*[.](${unfinishedEndings(source).join('|')})`, excludes: true });
  const base = leadingParts(partsOf(value), start.length, parameters);
  return {
    base: base.length > 0 ? base : [{ text: written }],
    written,
    local: resolvePath(written, places).replaceAll(path.sep, '/'),
    isFile,
    deep: source.recursive || glob !== '' || source.pattern !== undefined || source.files !== undefined,
    tests,
  };
}
