import { CircleAlert, CircleStop } from 'lucide-react';
import type { Explanation, FilePlace, Position } from '../../core/errors/error.ts';
import type { Cell } from '../../core/notebook/format.ts';
import { cellById } from '../notebook/document.ts';
import { editCell, indexOfCell } from '../notebook/selection.ts';
import { Button } from '../ui/Button.tsx';
import type { MenuItem } from '../ui/Menu.tsx';
import { attempt } from '../ui/toasts.ts';
import { OffendingRows } from './Offenders.tsx';
import { SchemaPairs } from './Schemas.tsx';

/** Characters shown on either side of a fault in a long line. */
const CONTEXT = 80;

interface ErrorCardProps {
  error: Explanation;
  /** The cells as they ran, to quote from. */
  cells?: readonly Cell[];
  /** The cell that shows the card. */
  cellId?: string;
  actions?: MenuItem[];
}

/** What happened, where, why, and what to do. */
export function ErrorCard({ error, cells, cellId, actions = [] }: ErrorCardProps) {
  const { cause, summary, reason, resolution, position, file, raw, schemas, offenders } = error;
  if (cause === 'cancelled')
    return (
      <p className="output-line row muted" role="status">
        <CircleStop /> {reason}
      </p>
    );
  const quoted = cells?.find(({ id }) => id === position?.source);
  return (
    <div className="error-card" role="alert">
      <CircleAlert className="bad" />
      <p className="summary">{summary}</p>
      {file ? (
        <FileLine {...file} />
      ) : (
        position && quoted && <CellLine text={quoted.text} at={position} cellId={cellId} />
      )}
      <dl>
        <dt>Why</dt>
        <dd>{reason}</dd>
        <dt>What to do</dt>
        <dd>{resolution}</dd>
      </dl>
      {schemas && <SchemaPairs schemas={schemas} />}
      {offenders && <OffendingRows offenders={offenders} />}
      {actions.length > 0 && (
        <div className="row actions">
          {actions.map(({ title, icon, run }) => (
            <Button key={title} small icon={icon} onClick={() => attempt(run)}>
              {title}
            </Button>
          ))}
        </div>
      )}
      {raw && (
        <details>
          <summary className="muted">The original message</summary>
          <pre>{raw}</pre>
        </details>
      )}
    </div>
  );
}

function Marked({ line, start, end }: { line: string; start: number; end: number }) {
  const from = Math.max(0, start - CONTEXT);
  const to = Math.min(end, start + 2 * CONTEXT);
  return (
    <code>
      {from > 0 && '…'}
      {line.slice(from, start)}
      <mark>{line.slice(start, to) || ' '}</mark>
      {line.slice(to, to + CONTEXT)}
      {to + CONTEXT < line.length && '…'}
    </code>
  );
}

function CellLine({ text, at, cellId }: { text: string; at: Position; cellId: string | undefined }) {
  const cell = cellById(at.source);
  const elsewhere = cell && at.source !== cellId ? `${cell.title ?? `Cell ${indexOfCell(cell.id) + 1}`}, ` : '';
  return (
    <button className="excerpt" title="Go there" disabled={!cell} onClick={() => editCell(at.source, at)}>
      <span className="place">{elsewhere ? `${elsewhere}line ${at.line}` : `Line ${at.line}`}</span>
      <Marked
        line={text.split('\n')[at.line - 1] ?? ''}
        start={at.column - 1}
        end={at.column - 1 + at.end - at.start}
      />
    </button>
  );
}

function FileLine({ path, line, column, value = '', raw }: FilePlace) {
  const start = value && raw ? raw.indexOf(value) : -1;
  // With the value twice in the record, a mark could point at the wrong field.
  const isSure = raw !== undefined && start >= 0 && raw.lastIndexOf(value) === start;
  return (
    <div className="excerpt">
      <span className="place">
        {[path, line && `line ${line}`, column && `column ${column}`].filter(Boolean).join(', ')}
      </span>
      {isSure ? (
        <Marked line={raw} start={start} end={start + value.length} />
      ) : (
        <code>{(raw ?? value).slice(0, 500)}</code>
      )}
    </div>
  );
}
