import { LoadbookError } from '../errors/error.ts';
import { nearestName } from '../errors/nearest.ts';
import { listed } from '../errors/words.ts';
import { DELIVERY_OPTION_NAMES, parseDeliveryOptions } from '../load/delivery-options.ts';
import type { FileSource } from '../load/file-source.ts';
import { parseReadOptions, type OptionEntry } from '../sources/options.ts';
import type { CopyInto, FileReference, NamedArgument, Option } from '../sql/ast/index.ts';
import { sameName } from '../sql/names.ts';
import type { Scope } from './scope.ts';

export type UnnamedSource = Omit<FileSource, 'relation' | 'position'>;

const entriesOf = (options: readonly (Option | NamedArgument)[], scope: Scope): OptionEntry[] =>
  options.map(({ name, value, span }) => ({ name, value: scope.constant(value), span }));

const formatEntry = ({ format, span }: FileReference | CopyInto): OptionEntry[] =>
  format ? [{ name: 'format', value: format, span }] : [];

export function referencedSource(reference: FileReference, scope: Scope): UnnamedSource {
  const entries = [...formatEntry(reference), ...entriesOf(reference.options, scope)];
  const read = parseReadOptions(entries, DELIVERY_OPTION_NAMES);
  return {
    stream: reference.stream,
    path: scope.constant(reference.path),
    recursive: read.recursiveFileLookup ?? true,
    read,
    delivery: parseDeliveryOptions(entries),
    positional: false,
  };
}

export function copiedSource(copy: CopyInto, scope: Scope): UnnamedSource {
  if (copy.credentials) {
    throw new LoadbookError(
      {
        cause: 'unsupported',
        summary: 'COPY INTO does not take WITH (CREDENTIAL ...) here.',
        reason: 'A key in a statement would end up in the notebook, its exports and the log.',
        resolution: 'Give the warehouse access through a volume or an external location, and remove the clause.',
      },
      copy.credentials,
    );
  }
  const formatOptions = entriesOf(copy.formatOptions, scope);
  const copyOptions = entriesOf(copy.copyOptions, scope);
  copyOptions.forEach(checkCopyOption);
  const read = parseReadOptions([...formatEntry(copy), ...formatOptions], DELIVERY_OPTION_NAMES);
  // Among FORMAT_OPTIONS, mergeSchema is about the files alone and does not let the table change.
  const misplaced = formatOptions.filter(({ name }) => !sameName(name, 'mergeSchema'));
  return {
    stream: true,
    path: scope.constant(copy.path),
    recursive: read.recursiveFileLookup ?? false,
    files: copy.files?.map((file) => scope.constant(file)),
    pattern: copy.pattern && scope.constant(copy.pattern),
    read,
    delivery: parseDeliveryOptions([...misplaced, ...copyOptions]),
    positional: copy.pairing.by !== 'name',
  };
}

function checkCopyOption({ name, span }: OptionEntry): void {
  if (DELIVERY_OPTION_NAMES.some((known) => sameName(known, name))) return;
  const nearest = nearestName(name, DELIVERY_OPTION_NAMES);
  throw new LoadbookError(
    {
      cause: 'invalid-option',
      subject: name,
      meant: nearest,
      summary: `${name} is not one of the COPY_OPTIONS.`,
      reason: `They are ${listed(DELIVERY_OPTION_NAMES, Infinity)}.`,
      resolution: nearest
        ? `Did you mean ${nearest}?`
        : 'Options about how the files are written go in FORMAT_OPTIONS.',
    },
    span,
  );
}
