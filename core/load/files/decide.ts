import type { SourceFile } from '../../sources/source.ts';
import type { DeliveryOptions } from '../delivery-options.ts';
import type { FileReport } from '../report.ts';
import type { Classified } from './classify.ts';
import type { History, Logged } from './history.ts';

/** What a write does to rows that the table has, which settles what a changed file means to it. */
export type Manner = 'append' | 'merge' | 'replace';

/** What to do with one file. */
export interface Decision extends Pick<FileReport, 'state' | 'action' | 'reason'> {
  /** With `startAt` when only its added rows load. */
  file: SourceFile;
  sha256?: string;
  earlier?: Logged;
  /** The earlier loads whose rows this file's rows replace. */
  replaces?: Logged[];
}

export interface Policy {
  manner: Manner;
  options: DeliveryOptions;
  history: History;
}

const SETTLE = 'or settle this one file with loadbook log accept or ignore';

export function decide(classified: Classified, policy: Policy): Decision {
  const { file, sha256, standing } = classified;
  const decision = {
    file,
    sha256,
    earlier: 'earlier' in standing ? standing.earlier : undefined,
    ...byStanding(classified, policy),
  };
  if (policy.options.force) {
    const { earlier, state } = decision;
    const swaps = policy.options.changedFiles === 'replace' && earlier && standing.state !== 'foreign';
    return { ...decision, file, action: 'load', reason: undefined, ...(swaps && changed(earlier, policy)), state };
  }
  const choice = policy.history.heldAt(file.path).find((held) => held.sha256 === sha256 && held.decision)?.decision;
  if (choice === 'ignore' && decision.action !== 'skip')
    return { ...decision, state: 'ignored', action: 'skip', reason: undefined };
  return choice === 'accept' && decision.action === 'hold'
    ? { ...decision, action: 'load', reason: undefined }
    : decision;
}

type Verdict = Omit<Decision, 'file'> & { file?: SourceFile };

function byStanding({ file, standing }: Classified, policy: Policy): Verdict {
  const { manner, options } = policy;
  const after = ({ size }: Logged): SourceFile => (manner === 'replace' ? file : { ...file, startAt: size });
  switch (standing.state) {
    case 'new':
      return { state: 'new', action: 'load' };
    case 'loaded':
    case 'moved':
      return { state: standing.state, action: 'skip' };
    case 'grown':
      return { state: 'grown', action: 'load', file: after(standing.earlier) };
    case 'changed':
      return changed(file, policy);
    case 'copy':
      return copy(
        standing.sameFolders ? options.duplicateFiles : 'load',
        `${file.path} has the same content as ${standing.of}.`,
      );
    case 'unpacked':
      return copy(
        options.duplicateFiles,
        `${file.path} has the name and time of ${standing.of} unpacked, which was loaded and is gone.`,
      );
    case 'extends':
      return {
        state: 'grown',
        action: 'hold',
        file: after(standing.earlier),
        reason: `${file.path} starts with the rows of ${standing.earlier.path}, which was loaded and is gone. Use loadbook log accept to load only the added rows, or loadbook log ignore to leave it.`,
      };
    case 'foreign':
      return {
        state: 'loaded',
        action: 'hold',
        reason: `${file.path} was loaded into this table ${standing.earlier.job === null ? 'outside this job' : `by the job ${standing.earlier.job}`}. Use loadbook log ignore to leave it, or loadbook log accept to load it again.`,
      };
  }
}

function copy(choice: DeliveryOptions['duplicateFiles'], why: string): Verdict {
  const action = choice ?? 'hold';
  const reason = `${why} Set duplicateFiles to 'load' or 'skip', ${SETTLE}.`;
  return { state: 'copy', action, reason: action === 'hold' ? reason : undefined };
}

function changed({ path }: { path: string }, { manner, options, history }: Policy): Verdict {
  const choice = options.changedFiles ?? (manner === 'append' ? 'hold' : 'load');
  const hold = (reason: string): Verdict => ({ state: 'changed', action: 'hold', reason });
  if (choice === 'hold') {
    return hold(
      `${path} has changed since it was loaded. Set changedFiles to 'load' to add its rows, 'replace' to swap them (with lineage) or 'skip', ${SETTLE}.`,
    );
  }
  if (choice !== 'replace' || manner !== 'append')
    return { state: 'changed', action: choice === 'skip' ? 'skip' : 'load' };
  const replaces = history.loadsOf(path).filter(({ num_rows }) => num_rows !== 0);
  return replaces.every(({ lineage }) => lineage)
    ? { state: 'changed', action: 'load', replaces }
    : hold(
        `${path} has changed, but it was loaded without lineage, so its old rows cannot be found. Delete them yourself, then use loadbook log accept.`,
      );
}
