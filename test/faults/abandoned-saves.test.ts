import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { scratchBeside } from '../../core/local/scratch.ts';
import { replaceFile } from '../../core/results/save.ts';
import { project } from '../support/project.ts';

test('a save removes what a killed one left in its folder, and spares one under way', async () => {
  const { at, folder } = project();
  const underWay = await scratchBeside(at('a.sql'));
  const gone = spawnSync(process.execPath, ['--version']).pid;
  for (const file of [underWay, underWay.replace(`-${process.pid}-`, `-${gone}-`)]) fs.writeFileSync(file, 'half');
  await replaceFile(at('a.sql'), (partial) => writeFile(partial, 'whole'));
  expect(fs.readdirSync(folder).toSorted().map(at)).toEqual([underWay, at('a.sql')]);
});
