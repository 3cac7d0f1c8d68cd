import fs from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../../../support/project.ts';
import { judge } from '../../../support/spark.ts';

const FOLDER = new URL('../../../fixtures/spark/', import.meta.url);
const linesOf = (name) => fs.readFileSync(new URL(name, FOLDER), 'utf8').split(/\r?\n/).filter(Boolean);

/** Each line is the id of a query that Loadbook refuses, then the reason. */
const knownRefusals = new Set(linesOf('refused.txt').map((line) => line.split(' ')[0]));

test.each(fs.readdirSync(FOLDER).filter((name) => name.endsWith('.jsonl')))(
  "gives Spark's answers to %s",
  async (name) => {
    const { session } = project();
    const surprises: unknown[] = [];
    for (const recorded of linesOf(name).map((line) => JSON.parse(line))) {
      const { verdict, ours } = await judge(recorded.topic === 'tables' ? project().session : session, recorded);
      if (verdict !== (knownRefusals.has(recorded.id) ? 'refused' : 'right'))
        surprises.push({ verdict, ...recorded, ours });
    }
    expect(surprises).toEqual([]);
  },
);
