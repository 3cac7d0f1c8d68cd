import { File, Folder, FolderOpen } from 'lucide-react';
import { readSource, writeSource, type SourceForm } from '../../../core/compose/source.ts';
import { counted } from '../../../core/errors/words.ts';
import type { Cell } from '../../../core/notebook/format.ts';
import { server } from '../../link/server.ts';
import { useRuns } from '../../runs/state.ts';
import { Button } from '../../ui/Button.tsx';
import { choicesOf, Field, Hint, SelectField, TextField, TextInput } from '../../ui/fields.tsx';
import { MenuButton } from '../../ui/Menu.tsx';
import { optionOf, previewSoon, withOption, writeCell } from '../edits.ts';
import { pickData } from '../new-cells.ts';
import { Sections } from '../Sections.tsx';
import { ColumnTypes } from './ColumnTypes.tsx';
import { Differences } from './Differences.tsx';
import { filesTitle, FileStates } from './FileStates.tsx';
import { readAndPin } from './first-reading.ts';
import { Options, pinnedText, withoutPinned } from './Options.tsx';
import { RawLines } from './RawLines.tsx';
import { useFiles } from './useFiles.ts';

const FORMATS = ['csv', 'json', 'parquet', 'avro', 'xlsx', 'text', 'delta'];
const PATTERN = ['pathGlobFilter', 'fileNamePattern'];
const TAKINGS = [
  { value: 'true', title: 'New files only' },
  { value: 'false', title: 'All files, every time' },
];

export interface SourceProps {
  form: SourceForm;
  change: (part: Partial<SourceForm>) => void;
}

export function SourceEditor({ cell, form, awake }: { cell: Cell; form: SourceForm; awake: boolean }) {
  const output = useRuns((runs) => runs[cell.id]?.shown?.outputs.at(-1));
  const { listing, comparison } = useFiles(cell, awake);
  const { options } = form;
  const { files = [], kinds = [], families = [], leftOut = [] } = listing.value ?? {};
  const detected = output?.detected ?? {};
  const format = optionOf(options, 'format') ?? detected.format;

  function write(part: Partial<SourceForm>): boolean {
    const text = writeSource({ ...form, ...part }, cell.text);
    if (!readSource(text)) return false;
    writeCell(cell.id, text);
    return true;
  }

  function change(part: Partial<SourceForm>): void {
    if (write(part)) previewSoon(cell.id);
  }

  // What was pinned was true of other files.
  const choosePattern = (glob: string) => change({ options: withOption(withoutPinned(options), PATTERN, glob) });

  async function browse(mode: 'open' | 'folder') {
    const picked = await pickData(mode);
    if (!picked) return;
    const found = await server.proposeSource({ path: picked });
    const kept = withOption(withoutPinned(options), PATTERN, '');
    if (write({ path: found.path, options: { ...kept, ...found.options } })) await readAndPin(cell.id);
  }

  const patterns = [...kinds, ...families].map(({ glob, files }) => ({ value: glob, title: counted(files, 'file') }));
  const { differing, unreadable, unrelated } = comparison;
  return (
    <>
      <div className="form-body">
        <div className="fields">
          <Field label="Path" grow={2}>
            {(id) => (
              <>
                <TextInput id={id} className="mono" value={form.path} onChange={(path) => change({ path })} />
                <MenuButton
                  look={undefined}
                  icon={FolderOpen}
                  label="Browse"
                  items={() => [
                    [
                      { title: 'Choose a folder…', icon: Folder, run: () => browse('folder') },
                      { title: 'Choose a file…', icon: File, run: () => browse('open') },
                    ],
                  ]}
                />
              </>
            )}
          </Field>
          <TextField
            label="Pattern"
            className="mono"
            placeholder="Every file"
            suggestions={patterns}
            value={optionOf(options, ...PATTERN)}
            onChange={(glob) => change({ options: withOption(options, PATTERN, glob) })}
          />
          <SelectField
            label="Format"
            grow={0.7}
            choices={[{ value: '', title: 'Detect' }, ...choicesOf(FORMATS)]}
            value={optionOf(options, 'format')}
            onChange={(value) => change({ options: withOption(withoutPinned(options), ['format'], value) })}
          />
          <SelectField
            label="A load takes"
            grow={1.1}
            choices={TAKINGS}
            value={String(form.stream)}
            onChange={(stream) => change({ stream: stream === 'true' })}
          />
          <TextField
            label="View name"
            className="mono"
            value={form.name}
            onChange={(name) => name && change({ name })}
          />
        </div>
        {unrelated && (
          <Hint tone="warn" text="These files hold different things, and would load into one table.">
            {families.map(({ glob, files }) => (
              <Button key={glob} small title={counted(files, 'file')} onClick={() => choosePattern(glob)}>
                Only {glob}
              </Button>
            ))}
          </Hint>
        )}
      </div>
      <Sections
        label="More about the source"
        aside={<span className="muted ellipsis">{pinnedText(options)}</span>}
        sections={[
          {
            id: 'options',
            title: 'Options',
            body: <Options form={form} change={change} format={format} detected={detected} />,
          },
          {
            id: 'types',
            title: form.columnTypes.length > 0 ? `Column types (${form.columnTypes.length})` : 'Column types',
            body: <ColumnTypes form={form} change={change} columns={output?.columns} />,
          },
          {
            id: 'files',
            title: listing.value ? filesTitle(files, leftOut.length) : 'Files',
            warns: files.some(({ action }) => action === 'hold'),
            body: <FileStates listing={listing} />,
          },
          differing.length + unreadable > 0 && {
            id: 'differences',
            title: unreadable > 0 ? `${counted(unreadable, 'file')} unreadable` : 'Columns differ',
            warns: true,
            body: <Differences comparison={comparison} />,
          },
          files.length > 0 &&
            format !== 'delta' && { id: 'raw', title: 'Raw lines', body: <RawLines form={form} files={files} /> },
        ]}
      />
    </>
  );
}
