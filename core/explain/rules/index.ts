import type { Rule } from '../rule.ts';
import { ACCESS } from './access.ts';
import { COLUMNS } from './columns.ts';
import { CONSTRAINTS } from './constraints.ts';
import { FILES } from './files.ts';
import { LOCATIONS } from './locations.ts';
import { MISSING } from './missing.ts';
import { NAMES } from './names.ts';
import { RUNNING } from './running.ts';
import { STATEMENTS } from './statements.ts';
import { VAGUE } from './vague.ts';
import { VALUES } from './values.ts';

/** Where the words of several rules fit, the first counts. So the particular stands before the general. */
export const RULES: readonly Rule[] = [
  ...LOCATIONS,
  ...CONSTRAINTS,
  ...NAMES,
  ...COLUMNS,
  ...VALUES,
  ...ACCESS,
  ...MISSING,
  ...RUNNING,
  ...FILES,
  ...STATEMENTS,
  ...VAGUE,
];
