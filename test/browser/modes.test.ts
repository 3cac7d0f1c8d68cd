import { expect, test } from 'vitest';
import { field, textOf } from './forms.ts';
import { eventually, notebook, workbench } from './workbench.ts';

const SOURCE = "CREATE OR REPLACE TEMP VIEW raw AS\nSELECT * FROM STREAM read_files('in');";
const DELIVERY = 'id,day,qty,op\n1,2024-01-01,10,U\n2,2024-01-02,21,D\n4,2024-01-02,40,U\n';
const BEFORE = "(1, DATE'2024-01-01', 10, 'U'), (2, DATE'2024-01-02', 20, 'U'), (3, DATE'2024-01-03', 30, 'U')";

/** One Load form, which is pointed at a fresh table of three rows for each mode. */
async function loadForm() {
  const bench = await workbench({ 'notebook.sql': notebook(SOURCE), 'in/1.csv': DELIVERY });
  const { page, cell, button, query, idle } = bench;
  const load = cell('Load');
  let tables = 0;
  await button('Load').click();
  return {
    ...bench,
    load,
    choose: async (mode, { exists = true } = {}) => {
      const table = `t${++tables}`;
      if (exists) await query(`CREATE TABLE ${table} AS SELECT * FROM VALUES ${BEFORE} AS v(id, day, qty, op)`);
      await field(load, 'Table').fill(table);
      if (['Update or insert', 'Mirror a snapshot'].includes(mode)) return button(mode, load).click();
      await load.locator('.mode [aria-haspopup=menu]').click();
      await page.getByRole('menuitem', { name: mode }).click();
    },
    keyIs: (column) => button(`Remove ${column} from the key`).waitFor(),
    /** `answer` is the button of the question that must come. */
    loaded: async (answer?, columns = 'id, qty') => {
      await button('Run', load).click();
      if (answer) await button(answer, page.getByRole('dialog')).click();
      await load.locator('.load-card', { hasText: `t${tables}` }).waitFor();
      await idle();
      return textOf(await query(`SELECT ${columns} FROM t${tables} ORDER BY id`));
    },
  };
}

test('the modes that go by a key, and the delete flag', async () => {
  const { load, choose, keyIs, loaded } = await loadForm();
  await choose('Insert if absent');
  await keyIs('id');
  await field(load, 'Which row of a key wins').selectOption('');
  expect(await loaded()).toBe('1,10 2,20 3,30 4,40');
  await choose('Update by key');
  expect(await loaded()).toBe('1,10 2,21 3,30');
  await choose('Delete by key');
  expect(await loaded('Delete')).toBe('3,30');

  await choose('Update or insert');
  await field(load, 'A row means “delete” when').fill("op = 'D'");
  expect(await loaded('Load')).toBe('1,10 3,30 4,40');

  await choose('Apply a change feed', { exists: false });
  await field(load, 'Changes are in the order of').selectOption('day');
  await field(load, 'A row means “delete” when').fill("op = 'D'");
  expect(await loaded(undefined, 'id, _deleted')).toBe('1,false 2,true 4,false');
});

test('the modes that replace rows', async () => {
  const { load, choose, keyIs, loaded } = await loadForm();
  await choose('Replace periods');
  await field(load, 'Period').selectOption('day');
  expect(await loaded('Replace')).toBe('1,10 2,21 3,30 4,40');
  await choose('Delete whole records');
  await keyIs('op');
  expect(await loaded('Delete')).toBe('2,20 3,30');
  await choose('Mirror a snapshot');
  await keyIs('id');
  await field(load, 'Which files').selectOption('name');
  expect(await loaded('Mirror')).toBe('1,10 2,21 4,40');
});

test('a column’s menu casts, parses, masks, hashes and drops, and each edit can be undone', async () => {
  const { page, cell, run, rows, press } = await workbench({
    'notebook.sql': notebook("SELECT * FROM read_files('a.csv')"),
    'a.csv': 'code,born,phone,email,note\n007,03/04/2001,Tel 12,abc,x\n',
  });
  const shown = async () => (await rows(0))[0];
  async function edit(column, item, answer?) {
    await page.getByRole('button', { name: `Menu of ${column}` }).click();
    await page.getByRole('menuitem', { name: item }).click();
    if (!answer) return;
    await page.keyboard.type(answer);
    await press('Enter');
  }
  await run(0);
  await edit('code', 'Cast…', 'int');
  await eventually(shown).toContain('7');
  await edit('born', 'Parse as a date…', 'dd/MM/yyyy');
  await eventually(shown).toContain('2001-04-03');
  await edit('phone', 'Mask');
  await eventually(shown).toContain('Xxx nn');
  await edit('note', 'Drop');
  await eventually(shown).toHaveLength(4);
  await edit('email', 'Hash');
  const hash = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad';
  await eventually(shown).toEqual(['7', '2001-04-03', 'Xxx nn', hash]);

  await cell(0).focus();
  await press('z', 'z');
  await eventually(shown).toEqual(['7', '2001-04-03', 'Xxx nn', 'abc', 'x']);
});
