import { describe, type FunctionInfo } from './functions/entry.ts';

/** A function that tells where a statement runs, who runs it, or which file it reads. */
export interface SessionFunction extends FunctionInfo {
  kind: 'session';
  part: 'catalog' | 'schema' | 'user' | 'file';
}

export const SESSION_FUNCTIONS: readonly SessionFunction[] = [
  { kind: 'session', part: 'catalog', ...describe('current_catalog()', 'Gives the catalog in use.') },
  { kind: 'session', part: 'schema', ...describe('current_schema|current_database()', 'Gives the schema in use.') },
  {
    kind: 'session',
    part: 'user',
    ...describe(
      'current_user|session_user|user()',
      'Names the user: on the embedded warehouse, the account on this computer.',
    ),
  },
  {
    kind: 'session',
    part: 'file',
    ...describe(
      'input_file_name()',
      'Gives _metadata.file_path. Write that instead for Unity Catalog, which lacks this function.',
    ),
  },
];
