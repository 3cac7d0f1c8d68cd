import { expect, onTestFinished, test, vi } from 'vitest';
import { field, MESSY, tab, textOf } from '../browser/forms.ts';
import { eventually, workbench } from '../browser/workbench.ts';
import { REAL, useWarehouse } from './support.ts';

const warehouse = useWarehouse();

// It needs a built page and Chromium, which the rest of this suite does not.
const whenAsked = test.runIf(process.env.LOADBOOK_TEST_WINDOW && !REAL);

whenAsked('the window connects, merges a folder, and shows the table in the catalog and the log', async () => {
  const { settings, secret } = await warehouse.access();
  const remote = await warehouse.project();
  const variables = { LOADBOOK_CONFIG_DIR: remote.folder, DATABRICKS_CONFIG_FILE: remote.at('none'), SECRET: secret };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { page, cell, button, command, press, rows, counts, idle, retype, run } = await workbench(MESSY);
  page.setDefaultTimeout(50_000);

  await command('Connections');
  const dialog = page.getByRole('dialog', { name: 'Connections' });
  const fields = {
    Name: 'prod',
    Server: settings.host,
    'HTTP path of the SQL warehouse': settings.httpPath,
    Catalog: settings.catalog,
    Schema: settings.schema,
    'Volume for staging files': settings.volume,
    'Or the variable that holds it': 'SECRET',
  };
  for (const [name, value] of Object.entries(fields)) await field(dialog, name).fill(value);
  await button('Test').click();
  await dialog.getByText(/^Uploads to .* work/).waitFor();
  await button('Save and use').click();
  await page.locator('.warehouse.remote').waitFor();

  await page.getByRole('treeitem', { name: 'orders' }).press('Enter');
  await eventually(async () => (await rows('Source')).length).toBe(7);
  await button('Load into a table').click();
  await button('Update or insert').click();
  await button('Remove order_id from the key').waitFor();
  await button('Preview load').click();
  await idle();
  expect(await counts('Load')).toMatchObject({ inserted: 5 });
  await button('Run this load').click();
  await cell('Load').getByText('Loaded 5 rows').waitFor();
  expect(textOf(await remote.rows('SELECT order_id, total FROM orders ORDER BY 1'))).toBe(
    '1,10.50 2,25.00 3,7.25 4,99.90 5,1.00',
  );

  await tab(page, /^Log/).click();
  await page.getByText('merge: 5 inserted').waitFor();
  await tab(page, 'Catalog').click();
  await page.getByRole('treeitem', { name: settings.schema }).click();
  await page.getByRole('treeitem', { name: 'orders' }).press('Enter');
  await eventually(async () => (await rows(2)).length).toBe(5);
  // A short result would be kept, and explored and sorted on this machine.
  await retype(2, 'SELECT * FROM orders CROSS JOIN range(1200)');
  await run(2);
  await button('Explore the columns', cell(2)).click();
  await page.getByRole('complementary', { name: 'Column explorer' }).getByText('All 6,000 rows').waitFor();
  await button('Menu of total', cell(2)).click();
  await press('ArrowDown', 'Enter');
  await eventually(async () => (await rows(2))[0]).toContain('99.90');
});
