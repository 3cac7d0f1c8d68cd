import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { EXPORT_TARGETS, type ExportOptions } from '../../export/targets.ts';
import { withWarehouseFlags, type CommonFlags } from '../flags.ts';
import { readText } from '../input.ts';
import { stderr, stdout, visible } from '../output/terminal.ts';

type Range = [first: number, last: number];

interface ExportFlags extends CommonFlags, Pick<ExportOptions, 'to' | 'distribution' | 'location'> {
  cells?: Range[];
  out?: string;
}

function parseCells(text: string): Range[] {
  return text.split(',').map((part) => {
    const [, first, last = first] = /^\s*([1-9]\d*)(?:-(\d+))?\s*$/.exec(part) ?? [];
    if (first && Number(first) <= Number(last)) return [Number(first), Number(last)];
    throw new InvalidArgumentError('Give cell numbers from 1, such as 2-4 or 2,5-7.');
  });
}

async function exportFile(file: string, flags: ExportFlags, command: Command): Promise<void> {
  const { parseNotebook } = await import('../../notebook/format.ts');
  const { exportNotebook, saveExport } = await import('../../export/export.ts');
  const { withSession } = await import('../session.ts');
  const { cells } = parseNotebook(await readText(file));
  const { to, cells: ranges, out, distribution, param: parameters } = flags;
  if (ranges?.some(([, last]) => last > cells.length))
    command.error(`error: the last cell of ${file} is ${cells.length}`);
  if (out !== undefined && path.resolve(out) === path.resolve(file))
    command.error('error: --out names the notebook itself');
  const { dir, name } = path.parse(file);
  const isChosen = (number: number): boolean =>
    ranges?.some(([first, last]) => first <= number && number <= last) ?? true;
  const only = ranges && cells.filter((_, index) => isChosen(index + 1)).map(({ id }) => id);
  const folder = out === undefined ? '.' : path.relative(path.dirname(out), dir).replaceAll(path.sep, '/') || '.';
  const besideScript = path.relative(dir, path.dirname(out ?? file)).replaceAll(path.sep, '/') || '.';
  const { location = to === 'duckdb' ? besideScript : undefined } = flags;
  const exported = await withSession(flags, dir, (session) =>
    exportNotebook(session, cells, { to, name, only, parameters, folder, distribution, location }),
  );
  // Prepared rows need a place, so a script that has some is always saved.
  const saved = out ?? (exported.files.length > 0 ? path.join(dir, exported.fileName) : undefined);
  await (saved === undefined ? stdout.write(exported.script) : saveExport(exported, saved));
  const written =
    saved === undefined ? [] : [saved, ...exported.files.map((one) => path.join(path.dirname(saved), one.name))];
  for (const line of [...exported.notes, ...written.map((one) => `Wrote ${one}`)])
    await stderr.write(`${visible(line)}\n`);
}

export function addExportCommand(program: Command): void {
  withWarehouseFlags(program.command('export'))
    .description('write a notebook as a script')
    .argument('<notebook>', 'a .sql file')
    .addOption(
      new Option('--to <target>', 'what runs the script').choices(Object.keys(EXPORT_TARGETS)).makeOptionMandatory(),
    )
    .option('--cells <numbers>', 'only these cells, such as 2-4, and those that they depend on', parseCells)
    .option('--out <file>', 'where to save the script (default: standard output)')
    .option('--location <address>', 'databricks, synapse, athena: where you will upload the files')
    .option('--distribution <column>', 'synapse: the column to hash-distribute by (default: round robin)')
    .action(exportFile);
}
