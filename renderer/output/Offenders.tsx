import type { Offenders } from '../../core/errors/error.ts';
import { Table } from '../ui/Table.tsx';

/** The first rows that a write failed on. */
export function OffendingRows({ offenders: { columns, rows, more } }: { offenders: Offenders }) {
  return (
    <div className="offenders" role="group" aria-label="The rows at fault" tabIndex={0}>
      <Table heads={[more ? `The first ${rows.length} rows at fault` : 'At fault', ...columns]}>
        {rows.map(({ problem, values }, row) => (
          <tr key={row}>
            <td className="bad">{problem}</td>
            {values.map((value, column) => (
              <td key={column}>{value === null ? <i className="muted">NULL</i> : <code>{value}</code>}</td>
            ))}
          </tr>
        ))}
      </Table>
    </div>
  );
}
