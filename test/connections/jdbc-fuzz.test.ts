import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJdbcUrl } from '../../core/connections/jdbc.ts';
import { LoadbookError } from '../../core/errors/error.ts';

const STARTS = ['jdbc:databricks://host:443/s;', 'jdbc:spark://', 'jdbc:cdata:databricks:', 'jdbc:', ''];
const PIECES = [
  ';',
  '=',
  '"',
  "'",
  '{',
  '}',
  '/',
  ' ',
  '\n',
  'a',
  'a={',
  'constructor',
  '__proto__',
  'length',
  '1',
  '-1',
];
const SETTINGS = ['AuthMech=11;', ';Auth_Flow=', ';AuthScheme=', ';PWD=hunter2;', ';Token=hunter2;'];

function expectDraftOrRefusal(url) {
  try {
    expect(['token', 'oauth-service', 'oauth-user']).toContain(parseJdbcUrl(url).settings.auth);
  } catch (error) {
    if (!(error instanceof LoadbookError)) throw error;
    expect(JSON.stringify(error.explanation)).not.toContain('hunter2');
  }
}

test('any text gives a connection, or a refusal without its secret', () => {
  const piece = fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom(...SETTINGS), fc.string({ unit: 'binary' }));
  const url = fc.tuple(fc.constantFrom(...STARTS), fc.array(piece)).map(([start, pieces]) => start + pieces.join(''));
  const examples: [string][] = [['jdbc:databricks:AuthScheme=constructor']];
  fc.assert(fc.property(url, expectDraftOrRefusal), { seed: 7, numRuns: 2000, examples });
});

// Work that grew with the square of these would run past the test's time limit.
test.each(PIECES)('a very long run of %j ends', (piece) => {
  for (const start of STARTS) expectDraftOrRefusal(start + piece.repeat(1_000_000));
});
