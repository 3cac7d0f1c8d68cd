import { CircleCheck, Eye, Play, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { counted } from '../../core/errors/words.ts';
import type { Counts, LoadReport } from '../../core/load/report.ts';
import { focusCell } from '../notebook/selection.ts';
import { useMarks } from '../runs/marks.ts';
import { runCells } from '../runs/queue.ts';
import { useRuns } from '../runs/state.ts';
import { Button } from '../ui/Button.tsx';
import { classes } from '../ui/classes.ts';
import { formatCount } from '../ui/format.ts';
import { Tabs } from '../ui/Tabs.tsx';
import { attempt } from '../ui/toasts.ts';
import { HeldFiles } from './HeldFiles.tsx';
import { detailsOf } from './load-details.tsx';
import { Notes } from './Notes.tsx';
import { RejectedRows } from './RejectedRows.tsx';

const FIGURES: { name: keyof Counts; title: string; tone?: string; always?: boolean }[] = [
  { name: 'inserted', title: 'inserted', tone: 'good', always: true },
  { name: 'updated', title: 'updated' },
  { name: 'deleted', title: 'deleted', tone: 'bad' },
  { name: 'unchanged', title: 'unchanged', tone: 'muted' },
  { name: 'rejected', title: 'rejected', tone: 'warn' },
  { name: 'loadedFiles', title: 'loaded' },
  { name: 'skippedFiles', title: 'skipped', tone: 'muted' },
  { name: 'heldFiles', title: 'held', tone: 'warn' },
];

function headline({ counts, dryRun, files }: LoadReport): string {
  const changed = counts.inserted + counts.updated + counts.deleted;
  if (changed > 0 && changed === counts.inserted)
    return `${dryRun ? 'Would load' : 'Loaded'} ${counted(changed, 'row')} into`;
  if (changed > 0) return `${dryRun ? 'Would change' : 'Changed'} ${counted(changed, 'row')} in`;
  if (files.length > 0 && counts.loadedFiles === 0) return 'Nothing new to load into';
  return dryRun ? 'No row would change in' : 'No row changed in';
}

interface LoadCardProps {
  cellId: string;
  load: LoadReport;
  notes: string[];
  /** It is its cell's only write. */
  alone: boolean;
}

export function LoadCard({ cellId, load, notes, alone }: LoadCardProps) {
  const { counts, dryRun, target, files } = load;
  const details = detailsOf(load);
  const [tab, setTab] = useState(dryRun ? details[0]?.id : undefined);
  const isCurrent = useMarks((marks) => !marks[cellId]);
  const mode = useRuns((runs) => runs[cellId]?.shown?.mode);
  const isIdle = useRuns((runs) => !runs[cellId]?.activity);
  const needsAttention = counts.heldFiles + counts.rejected > 0;
  const Icon = dryRun ? Eye : needsAttention ? TriangleAlert : CircleCheck;
  const figures = FIGURES.filter(({ name, always }) => counts[name] > 0 || always);
  // The card says these itself.
  const said = [...files.flatMap(({ reason }) => reason ?? []), ...(dryRun ? [] : ['loadbook.rejected_rows'])];
  const otherNotes = notes.filter((note) => !said.some((words) => note.includes(words)));

  return (
    <div className={classes('load-card', dryRun && 'dry')}>
      <div className="load-head row">
        <Icon className={dryRun ? 'accent' : needsAttention ? 'warn' : 'good'} />
        <p className="spacer" role="status">
          {headline(load)} <code>{target}</code>
        </p>
        {dryRun && <span className="muted">Nothing was written</span>}
        {mode === 'dry-run' && isCurrent && alone && isIdle && (
          <Button
            look="primary"
            small
            icon={Play}
            onClick={() => {
              // The button goes away, and would take the focus with it.
              focusCell(cellId);
              attempt(() => runCells([cellId]));
            }}
          >
            Run this load
          </Button>
        )}
      </div>
      <dl className="figures">
        {figures.map(({ name, title, tone }) => (
          <div key={name} data-count={name}>
            <dt>{`${name.endsWith('Files') ? 'file' : 'row'}${counts[name] === 1 ? '' : 's'} ${dryRun && name !== 'unchanged' ? 'to be ' : ''}${title}`}</dt>
            <dd className={counts[name] === 0 ? 'muted' : tone}>{formatCount(counts[name])}</dd>
          </div>
        ))}
      </dl>
      {counts.heldFiles > 0 && (
        <HeldFiles load={load} rerun={alone && isCurrent && mode === 'run' ? cellId : undefined} />
      )}
      {counts.rejected > 0 && !dryRun && <RejectedRows load={load} />}
      <Notes notes={otherNotes} />
      {details.length > 0 && (
        <Tabs
          label="Details of the load"
          tabs={details}
          current={tab}
          onChoose={(id) => setTab(id === tab ? undefined : id)}
        />
      )}
      {tab && (
        <div className="load-details" role="tabpanel" aria-label={tab} tabIndex={0}>
          {details.find(({ id }) => id === tab)?.render()}
        </div>
      )}
    </div>
  );
}
