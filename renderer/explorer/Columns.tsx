import { ChevronLeft, ChevronRight, ListFilter, LoaderCircle } from 'lucide-react';
import { useState } from 'react';
import { counted } from '../../core/errors/words.ts';
import type { CellQuery } from '../../core/server/calls/cells.ts';
import type { RowView } from '../../core/server/row-view.ts';
import { useRowView } from '../grid/views.ts';
import type { Output } from '../runs/state.ts';
import { Button } from '../ui/Button.tsx';
import { Hint, TextInput } from '../ui/fields.tsx';
import { formatCount } from '../ui/format.ts';
import { useSettled } from '../ui/useSettled.ts';
import { ColumnSummary } from './ColumnSummary.tsx';
import { useExplorer } from './state.ts';
import { useProfile } from './useProfile.ts';

/** A wider result is explored a page of columns at a time. */
const PAGE_COLUMNS = 50;
/** With more columns than this, a search field helps. */
const MANY_COLUMNS = 15;

interface ColumnsProps {
  output: Output;
  query: CellQuery;
}

export function Columns({ output, query }: ColumnsProps) {
  const view = useRowView(output);
  const { names } = view;
  const [search, setSearch] = useState('');
  const settled = useSettled(search);
  const matching = (text: string) =>
    [...names.keys()].filter((at) => names[at]!.toLowerCase().includes(text.toLowerCase()));
  const found = matching(names.length > PAGE_COLUMNS ? settled : '');

  // The page is that of the column which is open, or else the one last turned to.
  const column = useExplorer((explorer) => explorer.column);
  const [chosen, setChosen] = useState<{ start: number; search: string }>();
  const open = found.findIndex((at) => names[at] === column);
  const start = open >= 0 ? open - (open % PAGE_COLUMNS) : chosen?.search === settled ? chosen.start : 0;
  if (open >= 0 && chosen?.start !== start) setChosen({ start, search: settled });
  const page = found.slice(start, start + PAGE_COLUMNS);

  function turn(step: number): void {
    useExplorer.setState({ column: undefined });
    setChosen({ start: start + step * PAGE_COLUMNS, search: settled });
  }

  return (
    <>
      {names.length > MANY_COLUMNS && (
        <div className="explorer-search">
          <TextInput aria-label="Find a column" placeholder="Find a column" value={search} onChange={setSearch} />
        </div>
      )}
      {page.length > 0 ? (
        <Profile
          key={JSON.stringify([page, view.filters])}
          {...{ output, query, view, page }}
          shown={matching(search)}
        />
      ) : (
        <p className="panel-note">No column has that in its name.</p>
      )}
      {found.length > PAGE_COLUMNS && (
        <div className="explorer-pages row">
          <span className="muted spacer">{`Columns ${formatCount(start + 1)} to ${formatCount(start + page.length)} of ${formatCount(found.length)}`}</span>
          <Button
            look="quiet"
            small
            icon={ChevronLeft}
            label="Earlier columns"
            disabled={start === 0}
            onClick={() => turn(-1)}
          />
          <Button
            look="quiet"
            small
            icon={ChevronRight}
            label="Later columns"
            disabled={page.at(-1) === found.at(-1)}
            onClick={() => turn(1)}
          />
        </div>
      )}
    </>
  );
}

/** `page` and `shown` are positions of columns: those to work out, and those that the search leaves. */
function Profile({
  output,
  query,
  view,
  page,
  shown,
}: ColumnsProps & { view: RowView; page: number[]; shown: number[] }) {
  const { profile, error, reading, setWantsWhole } = useProfile(query, view, page);
  const isPart = profile !== undefined && (!profile.whole || query === output.shownRows);
  const extent =
    profile && (isPart ? `The first ${counted(profile.rows, 'row')} only` : `All ${counted(profile.rows, 'row')}`);

  return (
    <>
      <div className="explorer-state row">
        <span className={isPart ? 'badge warn' : 'badge muted'} role="status">
          {(reading || (!profile && !error)) && <LoaderCircle className="spin" />}
          {extent ?? (error ? 'Not read' : 'Reading the first rows')}
        </span>
        {profile?.whole === false && !error && (
          <Button look="quiet" small onClick={() => setWantsWhole(!reading)}>
            {reading ? 'Stop' : 'Read all'}
          </Button>
        )}
        <span className="spacer" />
        <span className="muted">NULL</span>
      </div>
      <div className="explorer-columns">
        {view.filters.length > 0 && (
          <p className="hint row muted">
            <ListFilter /> Only rows that pass the grid’s {view.filters.length > 1 ? 'filters' : 'filter'}
          </p>
        )}
        {error && <Hint tone="bad" text={`${error.summary} ${error.resolution}`} />}
        {page.map(
          (at, index) =>
            shown.includes(at) && (
              <ColumnSummary
                key={at}
                column={output.columns[at]!}
                profile={profile?.columns[index]}
                rows={profile?.rows ?? 0}
              />
            ),
        )}
      </div>
    </>
  );
}
