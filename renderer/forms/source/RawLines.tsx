import { useState } from 'react';
import { allOptions, type SourceForm } from '../../../core/compose/source.ts';
import type { FileReport } from '../../../core/load/report.ts';
import { displayText } from '../../grid/display.ts';
import { server } from '../../link/server.ts';
import { useAnswer } from '../../link/useAnswer.ts';
import { Table } from '../../ui/Table.tsx';
import { choicesOf, Hint, Select } from '../../ui/fields.tsx';
import { useSettled } from '../../ui/useSettled.ts';

const MOST_OFFERED = 500;

/** One file as it is written, beside what is read from it. */
export function RawLines({ form, files }: { form: SourceForm; files: readonly FileReport[] }) {
  const [chosen, setChosen] = useState<string>();
  const paths = files.slice(0, MOST_OFFERED).map(({ path }) => path);
  const path = chosen !== undefined && paths.includes(chosen) ? chosen : paths[0]!;
  const options = allOptions(form);
  const { value: head, error } = useAnswer(
    (signal) => server.fileHead({ path, options }, { signal }),
    [path, useSettled(JSON.stringify(options))],
  );
  const problem = error ?? head?.error;

  return (
    <div className="raw">
      <div className="raw-pane" role="group" aria-label="Raw lines" tabIndex={0}>
        <div className="raw-head">
          <Select aria-label="File" className="mono" choices={choicesOf(paths)} value={path} onChange={setChosen} />
        </div>
        <ol className="raw-lines mono">
          {head?.lines?.map((line, index) => (
            <li key={index}>{line.replaceAll('\t', '→\t')}</li>
          ))}
        </ol>
        {head && !head.lines && (
          <p className="panel-note">This file has no lines to show: it is binary, or only the warehouse can read it.</p>
        )}
      </div>
      <div className="raw-pane" role="group" aria-label="Parsed rows" tabIndex={0}>
        {problem ? (
          <div className="form-body">
            <Hint tone="bad" text={`${problem.summary} ${problem.reason}`} />
          </div>
        ) : (
          <Table heads={head?.columns.map(({ name }) => name) ?? []}>
            {head?.rows.map((row, index) => (
              <tr key={index}>
                {row.map((value, at) => (
                  <td key={at}>
                    {value === null ? <span className="null">NULL</span> : displayText(value, head.columns[at]!.type)}
                  </td>
                ))}
              </tr>
            ))}
          </Table>
        )}
      </div>
    </div>
  );
}
