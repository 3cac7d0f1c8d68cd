import { BookOpen, Code, FileInput, FileText, type LucideIcon } from 'lucide-react';
import icon from '../../assets/icon.svg';
import { keyLabel } from '../commands/keys.ts';
import { offered } from '../extensions.ts';
import { server } from '../link/server.ts';
import { useAnswer } from '../link/useAnswer.ts';
import { appendCell } from '../notebook/changes.ts';
import { useDocument } from '../notebook/document.ts';
import { open, pickAndOpen } from '../notebook/file.ts';
import { editCell } from '../notebook/selection.ts';
import { baseName } from '../ui/format.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { attempt } from '../ui/toasts.ts';

const LISTED = 8;

const STARTS: MenuItem[] = [
  { title: 'Write SQL', icon: Code, run: () => editCell(appendCell()) },
  { title: 'Open a notebook or a file', icon: FileInput, run: () => pickAndOpen('open') },
];

/** What a notebook with no cells shows. */
export function Welcome() {
  return (
    <div className="welcome">
      <img src={icon} alt="" width={44} height={44} />
      <h1>Load files into tables, exactly once</h1>
      <p className="lead muted">
        Drop a folder on this window to see what is in its files. Shape the rows, and preview every change before it
        lands.
      </p>
      <div className="starts">
        {[...offered('starts').flat(), ...STARTS].map(({ title, icon: Icon, run }) => (
          <button key={title} className="start" onClick={() => attempt(run)}>
            {Icon && <Icon />}
            {title}
          </button>
        ))}
      </div>
      <Notebooks />
      <p className="muted">
        <kbd>{keyLabel('Mod+K')}</kbd> lists every command with its keys.
      </p>
    </div>
  );
}

interface Entry {
  title: string;
  detail?: string;
  path: () => string | Promise<string>;
}

/** The notebooks worth offering: in this folder, recent, and the samples. */
export function Notebooks({ onChoose }: { onChoose?: () => void }) {
  const folder = useDocument((document) => document.folder);
  const { value } = useAnswer(
    (signal) => Promise.all([server.welcome({}, { signal }), server.listFolder({ path: folder }, { signal })]),
    [folder],
  );
  if (!value) return null;
  const [{ recent, samples }, { entries }] = value;
  const here = entries.filter(({ name, isFolder }) => !isFolder && /\.sql$/i.test(name));

  const list = (title: string, Icon: LucideIcon, items: Entry[]) =>
    items.length > 0 && (
      <section className="notebooks">
        <h2>{title}</h2>
        {items.slice(0, LISTED).map((item, index) => (
          <button
            key={index}
            className="choice"
            onClick={() => {
              onChoose?.();
              attempt(async () => open(await item.path()));
            }}
          >
            <Icon />
            <span className="name">{item.title}</span>
            <span className="muted ellipsis">{item.detail}</span>
          </button>
        ))}
      </section>
    );

  return (
    <>
      {list(
        `In ${baseName(folder)}`,
        FileText,
        here.map(({ name, path }) => ({ title: name, path: () => path })),
      )}
      {list(
        'Recent',
        FileText,
        recent
          .filter((path) => !here.some((entry) => entry.path === path))
          .map((path) => ({ title: baseName(path), detail: path, path: () => path })),
      )}
      {list(
        'Samples',
        BookOpen,
        samples.map(({ name, title }) => ({ title, path: () => server.copySample({ name }) })),
      )}
    </>
  );
}
