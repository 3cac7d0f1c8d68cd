import { Check } from 'lucide-react';
import { memo, useState } from 'react';
import { counted, listed } from '../../core/errors/words.ts';
import { offered } from '../extensions.ts';
import type { Output, Shown } from '../runs/state.ts';
import { Button } from '../ui/Button.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { ErrorCard } from './ErrorCard.tsx';
import { useResultGrid } from './lazy.ts';
import { LoadCard } from './LoadCard.tsx';
import { Notes } from './Notes.tsx';

const WRITES_SHOWN = 5;

/** All that a cell's run gave: its writes in order, the rows of one query, then any failure. */
export const Outputs = memo(function Outputs({ id, shown, near }: { id: string; shown: Shown; near: boolean }) {
  const { outputs, error, snapshot, mode } = shown;
  const [showAll, setShowAll] = useState(false);
  const writes = outputs.filter(({ load, changes }) => load ?? changes);
  const results = outputs.filter(({ columns }) => columns.length > 0);
  const others = outputs.filter(({ load, changes, columns }) => !load && !changes && columns.length === 0);
  const hidden = showAll ? 0 : Math.max(0, writes.length - WRITES_SHOWN);
  const isDone = others.length > 0 && others.length === outputs.length && !error && shown.elapsedMs !== undefined;

  return (
    <div className="outputs">
      {hidden > 0 && (
        <div className="output-line">
          <Button small onClick={() => setShowAll(true)}>
            Show {counted(hidden, 'earlier write')}
          </Button>
        </div>
      )}
      {writes
        .slice(hidden)
        .map((output) =>
          output.load ? (
            <LoadCard
              key={output.key}
              cellId={id}
              load={output.load}
              notes={output.notes}
              alone={writes.length === 1}
            />
          ) : (
            <Changes key={output.key} output={output} dryRun={mode === 'dry-run'} />
          ),
        )}
      {isDone && (
        <p className="output-line row muted">
          <Check className="good" />
          {mode === 'dry-run' ? 'Rehearsed. Nothing was changed.' : `${counted(others.length, 'statement')} ran.`}
        </p>
      )}
      <Notes notes={others.flatMap(({ notes }) => notes)} />
      {results.length > 0 && <Results results={results} near={near} />}
      {error && (
        <ErrorCard
          error={error}
          cells={snapshot.cells}
          cellId={id}
          actions={offered('errorActions').flatMap((actions) => actions(id, error))}
        />
      )}
    </div>
  );
});

function Changes({ output: { changes }, dryRun }: { output: Output; dryRun: boolean }) {
  const parts = Object.entries(changes ?? {}).flatMap(([verb, count]: [string, number]) =>
    count > 0 ? `${counted(count, 'row')} ${dryRun ? 'would be ' : ''}${verb}` : [],
  );
  return (
    <p className="output-line row">
      <Check className="good" />
      {listed(parts) || (dryRun ? 'No row would change' : 'No row changed')}
    </p>
  );
}

function Results({ results, near }: { results: Output[]; near: boolean }) {
  const { ResultGrid } = useResultGrid();
  const [chosen, setChosen] = useState<number>();
  const output = results.find(({ key }) => key === chosen) ?? results.at(-1)!;
  const tabs = results.map(({ key, position }) => ({ id: key, title: `Line ${position.line}` }));
  return (
    <div>
      {results.length > 1 && <Tabs label="Results" tabs={tabs} current={output.key} onChoose={setChosen} />}
      {ResultGrid && <ResultGrid key={output.key} output={output} near={near} />}
    </div>
  );
}
