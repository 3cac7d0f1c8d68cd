import { ArrowRight } from 'lucide-react';
import { spellName, spellPath } from '../../../core/compose/spelling.ts';
import { parseName, tryParse } from '../../../core/sql/parser/index.ts';
import { server } from '../../link/server.ts';
import { useAnswer } from '../../link/useAnswer.ts';
import { allCells } from '../../notebook/document.ts';
import { indexOfCell } from '../../notebook/selection.ts';
import { useWarehouse } from '../../shell/warehouse.ts';
import { choicesOf, TextField, type Choice } from '../../ui/fields.tsx';
import { useSettled } from '../../ui/useSettled.ts';
import { viewsIn } from '../new-cells.ts';
import type { LoadProps } from './LoadEditor.tsx';

/** Suggestions are optional: a schema that is not there yet has none, and no error. */
function useNames(within: (string | undefined)[], awake: boolean): Choice[] {
  const revision = useWarehouse((warehouse) => warehouse.revision);
  const known = within.filter((name) => name !== undefined);
  const { value } = useAnswer(
    async (signal) =>
      awake && known.length === within.length ? server.listCatalog({ within: known }, { signal }) : [],
    [useSettled(JSON.stringify(within)), awake, revision],
  );
  return choicesOf(value?.filter((name) => name !== 'loadbook'));
}

export function Target({ id, form, change, awake }: LoadProps & { awake: boolean }) {
  const { value: home } = useAnswer(() => server.namespace({}), [useWarehouse((warehouse) => warehouse.label)]);
  const [table = '', schema = '', catalog = ''] = form.target.toReversed();
  const place = [catalog || home?.catalog, schema || home?.schema];

  function name(part: { catalog?: string; schema?: string; table?: string }): void {
    const next = { catalog, schema, table, ...part };
    const within = next.catalog
      ? [next.catalog, next.schema || (home?.schema ?? '')]
      : next.schema
        ? [next.schema]
        : [];
    change({ target: [...within, next.table] });
  }

  // A dot is the way to another schema, as in SQL. A name that holds one is typed in backticks.
  function nameTable(typed: string): void {
    const parts = tryParse(() => parseName(typed)) ?? typed.trim().split('.');
    if (parts.length > 1) change({ target: parts });
    else name({ table: parts[0] });
  }

  const views = viewsIn(allCells().slice(0, indexOfCell(id))).toReversed();
  return (
    <div className="fields">
      <TextField
        label="Rows from"
        grow={1.3}
        className="mono"
        suggestions={choicesOf(views.map(spellName))}
        value={form.source.includes('') ? '' : spellPath(form.source)}
        onChange={(typed) => change({ source: tryParse(() => parseName(typed)) ?? [''] })}
      />
      <ArrowRight className="muted arrow" />
      <TextField
        label="Catalog"
        grow={0.8}
        className="mono"
        placeholder={home?.catalog}
        suggestions={useNames([], awake)}
        value={catalog}
        onChange={(typed) => name({ catalog: typed.trim() })}
      />
      <TextField
        label="Schema"
        grow={0.8}
        className="mono"
        placeholder={home?.schema}
        suggestions={useNames(place.slice(0, 1), awake)}
        value={schema}
        onChange={(typed) => name({ schema: typed.trim() })}
      />
      <TextField
        label="Table"
        grow={1.3}
        className="mono"
        name="table"
        aria-invalid={table === ''}
        suggestions={useNames(place, awake)}
        value={table.includes('.') ? spellName(table) : table}
        onChange={nameTable}
      />
    </div>
  );
}
