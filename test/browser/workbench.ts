import { createRequire } from 'node:module';
import fs from 'node:fs';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { provideChromium, QUIET_FLAGS } from '../../scripts/chromium.mjs';
import { serve } from '../server/serve.ts';

export { notebook } from '../server/serve.ts';

const PATIENCE_MS = 30_000;

let browser;
afterAll(async () => (await browser)?.close());

/** Polls until the assertion holds: `await eventually(() => cell.innerText()).toContain('3 rows')`. */
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/** A page in Chromium. The test fails if it throws, breaks its CSP, or asks for anything but its own server. */
export async function visit(url, { init, ...contextOptions }: { init?: () => void } & object = {}) {
  browser ??= chromium.launch({ executablePath: await provideChromium(), args: QUIET_FLAGS });
  const context = await (
    await browser
  ).newContext({
    viewport: { width: 1360, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    ...contextOptions,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  if (init) await context.addInitScript(init);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on(
    'console',
    (message) => /Content Security Policy|AG Grid/.test(message.text()) && faults.push(message.text()),
  );
  page.on('request', (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.getByRole('banner').waitFor();
  return { ...driver(page), faults };
}

/** The workbench on a scratch folder that holds `files`. It opens `notebook.sql` if there is one. The page must have been built. */
export async function workbench(files = {}, options = {}, pageOptions = {}) {
  const served = await serve(files, options);
  return { ...served, ...(await visit(served.url, pageOptions)) };
}

function driver(page) {
  const cells = page.locator('.cell');
  /** By title, or by position from 0. */
  const cell = (which) =>
    typeof which === 'number' ? cells.nth(which) : cells.and(page.getByRole('group', { name: which, exact: true }));
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const idle = () =>
    page.locator('.cell[data-state=running], .cell[data-state=queued]').first().waitFor({ state: 'detached' });

  async function edit(which) {
    await cell(which).scrollIntoViewIfNeeded();
    await cell(which).locator('.monaco-editor .view-lines').click();
  }

  return {
    page,
    cells,
    cell,
    button,
    idle,
    edit,
    /** Replaces a cell's text, as a paste would. */
    retype: async (which, text) => {
      await edit(which);
      await page.keyboard.press('ControlOrMeta+A');
      await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
      await page.keyboard.press('ControlOrMeta+V');
    },
    press: async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    run: async (which) => {
      await button('Run', cell(which)).click();
      await idle();
    },
    runAll: async () => {
      await button('Run all').click();
      await idle();
    },
    command: async (title) => {
      await page.keyboard.press('ControlOrMeta+K');
      await page.keyboard.type(title);
      await page.keyboard.press('Enter');
    },
    /** The text of each cell's editor or prose. */
    texts: async () =>
      (await cells.locator('.view-lines, .editor .static-code, .prose').allInnerTexts()).map((text) =>
        text.replaceAll('\u00a0', ' ').trim(),
      ),
    /** The rows that a cell's grid has drawn, without their numbers. */
    rows: async (which) => {
      await cell(which).scrollIntoViewIfNeeded();
      return cell(which).evaluate((element) => {
        // Under a cell that is being typed in, only the first rows are drawn.
        if (element.matches('.editing:not(:has(.grid))'))
          return [...element.querySelectorAll('.first-rows > :not(:first-child)')].map((row) =>
            [...row.children].slice(1).map((shown) => shown.textContent),
          );
        const rows: string[][] = [];
        for (const shown of element.querySelectorAll('.ag-cell:not(.row-number)'))
          (rows[Number(shown.closest('[row-index]').getAttribute('row-index'))] ??= [])[
            Number(shown.getAttribute('col-id'))
          ] = shown.textContent;
        return rows.filter(Boolean);
      });
    },
    /** A load's figures, by their names in `Counts`. */
    counts: (which) =>
      cell(which)
        .locator('[data-count]')
        .evaluateAll((figures) =>
          Object.fromEntries(
            figures.map((one) => [one.dataset.count, Number(one.lastChild.textContent.replaceAll(',', ''))]),
          ),
        ),
    /** What axe finds serious or critical on the page as it stands. */
    accessibilityFaults: async () => {
      await page.evaluate(fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
      const { violations } = await page.evaluate('axe.run()');
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
    },
  };
}
