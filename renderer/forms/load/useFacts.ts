import { keyCandidates, likelyKeys } from '../../../core/compose/likely-keys.ts';
import { LOAD_MODES, loadProblems, type LoadForm } from '../../../core/compose/load.ts';
import { mappedRows } from '../../../core/compose/mapping.ts';
import { spellPath } from '../../../core/compose/spelling.ts';
import { upstream } from '../../../core/notebook/graph.ts';
import type { CellQuery } from '../../../core/server/calls/cells.ts';
import { findByName } from '../../../core/sql/names.ts';
import { server } from '../../link/server.ts';
import { useAnswer } from '../../link/useAnswer.ts';
import { allCells } from '../../notebook/document.ts';
import { useParameters } from '../../notebook/parameters.ts';
import { indexOfCell } from '../../notebook/selection.ts';
import { takeSnapshot } from '../../runs/snapshot.ts';
import { useWarehouse } from '../../shell/warehouse.ts';
import { useSettled } from '../../ui/useSettled.ts';
import { useNotebook } from '../near.ts';

export const KEY_SAMPLE = 100_000;

/** A query in the place of a cell. With no load after it, a stream shows all its files. */
function inPlaceOf(id: string, text: string): CellQuery {
  const { cells, parameters } = takeSnapshot();
  return { id, parameters, cells: [...cells.slice(0, indexOfCell(id)), { id, kind: 'sql', text }] };
}

/** What the engine knows that bears on a Load form: the columns on both sides, and how the keys do. */
export function useFacts(id: string, form: LoadForm, written: LoadForm, awake: boolean) {
  const revision = useWarehouse((warehouse) => warehouse.revision);
  const parameters = useParameters();
  const above = useSettled(
    useNotebook(() =>
      upstream(allCells(), id)
        .map(({ text }) => text)
        .join(),
    ),
  );
  const inputs = [awake, above, revision, parameters];
  const faults = loadProblems(form).map(({ field }) => field);
  const sourceRows = useSettled(awake && !faults.includes('source') ? `SELECT * FROM ${spellPath(form.source)}` : '');
  // While an expression is half typed, the columns stay as they last were.
  const mappable = faults.includes('mapping') ? { ...written, source: form.source } : form;
  const loadedRows = useSettled(awake && !faults.includes('source') ? mappedRows(mappable) : '');
  const describe = async (text: string, signal: AbortSignal) =>
    text ? server.describe(inPlaceOf(id, text), { signal }) : undefined;

  const source = useAnswer((signal) => describe(sourceRows, signal), [sourceRows, ...inputs]);
  const isMapped = loadedRows !== sourceRows;
  const mapped = useAnswer((signal) => describe(isMapped ? loadedRows : '', signal), [loadedRows, isMapped, ...inputs]);
  const loaded = isMapped ? mapped : source;

  const table = useAnswer(
    async (signal) =>
      awake && !faults.includes('target') ? server.tableInfo({ name: form.target }, { signal }) : undefined,
    [useSettled(spellPath(form.target)), awake, revision],
  );

  const columns = loaded.value ?? [];
  const chosen = form.keys.length > 0 && form.keys.every((key) => findByName(columns, key)) ? [form.keys] : [];
  const candidates = keyCandidates(columns);
  const isKeyed = LOAD_MODES[form.mode].keys && form.mode !== 'delete-records' && form.mode !== 'replace-periods';
  const sets = isKeyed && loadedRows ? [...candidates, ...chosen] : [];
  const keys = useAnswer(
    async (signal) => {
      if (sets.length === 0) return undefined;
      const { rows, counts } = await server.countKeys(
        { ...inPlaceOf(id, loadedRows), sets, head: KEY_SAMPLE },
        { signal },
      );
      return { rows, likely: likelyKeys(counts.slice(0, candidates.length), rows), chosen: counts[candidates.length] };
    },
    [JSON.stringify(sets), loadedRows, ...inputs],
  );
  return { source, loaded, table: table.value, keys: keys.value, isLooking: loaded.pending || keys.pending };
}

export type Facts = ReturnType<typeof useFacts>;
