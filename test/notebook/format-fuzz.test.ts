import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseNotebook, serializeNotebook } from '../../core/notebook/format.ts';

const HEADER = '-- Databricks notebook source\n';
const PIECES = ['-- COMMAND ----------', '-- MAGIC', '-- DBTITLE 1,', '%md', '-', ' ', '\t', '\n', '\r', '\r\n', 'a'];

// Work that grew with the square of these would take minutes, and so run past the test's time limit.
test('a very long file of any pattern is saved as it was read', { timeout: 60_000 }, () => {
  const mixes = fc.sample(fc.array(fc.constantFrom(...PIECES), { minLength: 2, maxLength: 4 }), {
    seed: 7,
    numRuns: 20,
  });
  for (const unit of [...PIECES, '\n-- COMMAND ----------\n', ...mixes.map((pieces) => pieces.join(''))]) {
    const text = `${HEADER}x${unit.repeat(500_000 / unit.length)}x`;
    expect(serializeNotebook(parseNotebook(text)) === text, JSON.stringify(unit)).toBe(true);
  }
});
