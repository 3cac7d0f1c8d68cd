import { Check, CircleAlert, Clock, History, LoaderCircle } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Progress } from '../../core/engine/outcome.ts';
import { rowsDone } from '../../core/errors/words.ts';
import type { Mark } from '../runs/marks.ts';
import type { Activity, CellRun, RunMode } from '../runs/state.ts';
import { formatDuration } from '../ui/format.ts';

const TICK_MS = 500;

const PHASES: Record<Progress['phase'], string> = {
  waiting: 'Waiting for the warehouse',
  listing: 'Listing files',
  hashing: 'Checking files against the log',
  reading: 'Reading',
  checking: 'Checking rows',
  uploading: 'Uploading',
  writing: 'Writing',
};

const MARKS: Record<Mark, [string, string]> = {
  edited: ['Edited', 'The text has changed since this output'],
  'inputs-changed': ['Inputs changed', 'A view, table or parameter that it uses has changed since this output'],
};

const MODES: Record<RunMode, string> = { run: '', 'dry-run': 'Preview · ', selection: 'Selection · ', live: 'Live · ' };

export function CellStatus({ run: { activity, shown } = {}, mark }: { run?: CellRun; mark?: Mark }) {
  if (activity?.state === 'running') return <Running {...activity} />;
  if (activity)
    return (
      <span className="status muted">
        <Clock /> Queued
      </span>
    );
  if (mark)
    return (
      <span className="status warn" title={MARKS[mark][1]}>
        <History /> {MARKS[mark][0]}
      </span>
    );
  if (shown?.error)
    return (
      <span className={shown.error.cause === 'cancelled' ? 'status muted' : 'status bad'}>
        <CircleAlert /> {shown.error.cause === 'cancelled' ? 'Stopped' : 'Failed'}
      </span>
    );
  return (
    shown?.elapsedMs !== undefined && (
      <span className="status muted">
        <Check className="good" /> {MODES[shown.mode] + formatDuration(shown.elapsedMs)}
      </span>
    )
  );
}

function Running({ since, progress }: Activity) {
  const [now, setNow] = useState(since);
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const fraction = progress?.fraction || undefined;
  const { rows, msLeft: left } = progress ?? {};
  const parts = [
    `${progress ? PHASES[progress.phase] : 'Running'}${fraction ? ` ${Math.floor(fraction * 100)}%` : ''}`,
    rows && rowsDone(rows),
    left === undefined ? formatDuration(now - since) : `about ${formatDuration(Math.max(left, 1000))} left`,
  ];
  return (
    <span className="status accent">
      <LoaderCircle className="spin" />
      {now > since && <span className="ellipsis">{parts.filter(Boolean).join(' · ')}</span>}
      <span
        className="progress"
        role="progressbar"
        aria-label="Progress"
        aria-valuenow={fraction && Math.floor(fraction * 100)}
      >
        <span style={{ scale: fraction ? `${fraction} 1` : undefined }} className={fraction ? undefined : 'unknown'} />
      </span>
    </span>
  );
}
