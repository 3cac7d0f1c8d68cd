import { expect, test } from 'vitest';
import { notebook, workbench } from './workbench.ts';

test('a load that breaks a constraint shows the rows at fault', async () => {
  const { cell, button, idle, query } = await workbench({
    'in/a.csv': 'id,city,total\n1,Rome,5\n2,,-1\n3,Oslo,-7\n',
    'notebook.sql': notebook("INSERT INTO t BY NAME SELECT * FROM STREAM read_files('in')"),
  });
  await query('CREATE TABLE t (id INT, city STRING, total INT, CONSTRAINT positive CHECK (total > 0))');
  await button('Preview load', cell(0)).click();
  await idle();
  const shown = cell(0).getByRole('group', { name: 'The rows at fault' }).locator('tbody tr');
  expect(await shown.allInnerTexts()).toEqual(['It breaks positive\t2\tNULL\t-1', 'It breaks positive\t3\tOslo\t-7']);
});
