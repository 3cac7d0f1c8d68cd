import { Copy, Download, LoaderCircle } from 'lucide-react';
import { useState } from 'react';
import { LoadbookError, type Explanation } from '../../core/errors/error.ts';
import { counted, listed } from '../../core/errors/words.ts';
import type { ExportTarget } from '../../core/export/targets.ts';
import { StaticCode } from '../editor/StaticCode.tsx';
import { useSettled } from '../ui/useSettled.ts';
import { explain } from '../link/explain.ts';
import { server } from '../link/server.ts';
import { useAnswer } from '../link/useAnswer.ts';
import { useDocument } from '../notebook/document.ts';
import { notebookName } from '../notebook/file.ts';
import { selectedIds } from '../notebook/selection.ts';
import { ErrorCard } from '../output/ErrorCard.tsx';
import { Notes } from '../output/Notes.tsx';
import { takeSnapshot } from '../runs/snapshot.ts';
import { pickPath } from '../shell/PathPicker.tsx';
import { warehouseChanged } from '../shell/warehouse.ts';
import { Button } from '../ui/Button.tsx';
import { copyText } from '../ui/clipboard.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Hint, SelectField, TextField } from '../ui/fields.tsx';
import { baseName } from '../ui/format.ts';
import { notify } from '../ui/toasts.ts';

/** For the systems that must be told where the files will be. */
const LOCATIONS: Partial<Record<string, string>> = {
  databricks: 'This folder’s place on Databricks',
  synapse: 'Where the Parquet files will be',
  athena: 'Where the Parquet files will be',
};

const overNotebook = (): LoadbookError =>
  new LoadbookError({
    cause: 'already-exists',
    summary: 'That is the notebook itself.',
    reason: 'The script would take its place.',
    resolution: 'Choose another name.',
  });

export function Export({ close }: { close: () => void }) {
  const [snapshot] = useState(takeSnapshot);
  const [selected] = useState(() => selectedIds());
  const { value: targets = [] } = useAnswer(() => server.exportTargets({}), []);
  const [to, setTo] = useState<ExportTarget>('duckdb');
  const [isPart, setPart] = useState(selected.length > 1);
  const [location, setLocation] = useState('');
  const [distribution, setDistribution] = useState('');
  const [saving, setSaving] = useState<{ busy?: boolean; error?: Explanation }>({});
  const system: string = to;
  const request = {
    ...snapshot,
    to,
    name: notebookName().replace(/\.sql$/i, ''),
    only: isPart ? selected : undefined,
    location: (LOCATIONS[system] && location.trim()) || undefined,
    distribution: (system === 'synapse' && distribution.trim()) || undefined,
  };
  const typed = useSettled(`${location}\n${distribution}`);
  const {
    value: exported,
    error,
    pending,
  } = useAnswer((signal) => server.previewExport(request, { signal }), [to, isPart, typed]);
  const isReady = exported !== undefined && !pending && !saving.busy;

  async function save(name: string) {
    const { folder, path: notebook } = useDocument.getState();
    const path = await pickPath({
      title: 'Save the script',
      mode: 'save',
      folder,
      name,
      extension: name.split('.').at(-1),
    });
    if (!path) return setSaving({});
    if (path === notebook) throw overNotebook();
    setSaving({ busy: true });
    await server.saveExport({ ...request, path });
    close();
    warehouseChanged();
    notify(`Saved ${baseName(path)}`);
  }

  const failure = saving.error ?? error;
  const beside = exported?.files.length
    ? [`Saving also writes ${listed(exported.files)} beside the script, over any of the same name.`]
    : [];
  const scopes = [
    { value: 'all', title: 'The whole notebook' },
    ...(selected.length > 0
      ? [{ value: 'part', title: `The ${counted(selected.length, 'selected cell')}`.replace(' 1 ', ' ') }]
      : []),
  ];
  return (
    <Dialog
      title="Export"
      width={860}
      onClose={close}
      actions={
        <>
          {(pending || saving.busy) && <LoaderCircle className="spin muted" />}
          <Button icon={Copy} disabled={!isReady} onClick={() => copyText(exported!.script, 'the script')}>
            Copy
          </Button>
          <Button
            look="primary"
            icon={Download}
            disabled={!isReady}
            onClick={() =>
              void save(exported!.fileName).catch((thrown: unknown) => setSaving({ error: explain(thrown) }))
            }
          >
            Save…
          </Button>
        </>
      }
    >
      <div className="fields even">
        <SelectField
          label="For"
          data-autofocus
          choices={targets.map(({ to, label }) => ({ value: to, title: label }))}
          value={to}
          onChange={(chosen) => setTo(chosen as ExportTarget)}
        />
        <SelectField
          label="Cells"
          choices={scopes}
          value={isPart ? 'part' : 'all'}
          onChange={(scope) => setPart(scope === 'part')}
        />
        {LOCATIONS[system] && (
          <TextField label={LOCATIONS[system]} className="mono" value={location} onChange={setLocation} />
        )}
        {system === 'synapse' && (
          <TextField
            label="Distribute by"
            className="mono"
            placeholder="Round robin"
            value={distribution}
            onChange={setDistribution}
          />
        )}
      </div>
      {failure && <ErrorCard error={failure} cells={snapshot.cells} />}
      {!exported && !error && <Hint text="Rehearsing the notebook. Nothing is written." />}
      {exported && (
        <>
          <Notes notes={[...exported.notes, ...beside]} />
          <div
            className={pending ? 'script cell-output old' : 'script'}
            role="group"
            aria-label="The script"
            tabIndex={0}
          >
            <StaticCode text={exported.script} plain={targets.find((target) => target.to === to)?.language !== 'sql'} />
          </div>
        </>
      )}
    </Dialog>
  );
}
