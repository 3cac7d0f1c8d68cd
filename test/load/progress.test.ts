import { expect, onTestFinished, test, vi } from 'vitest';
import { withTimeLeft } from '../../core/load/progress.ts';
import { project } from '../support/project.ts';

test('the time left follows the pace of the pass in hand', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const left = [];
  const report = withTimeLeft(({ msLeft }) => left.push(msLeft));
  for (const fraction of [0.25, 0.5, 0.75, 0, 0.5]) {
    report({ phase: 'checking', fraction });
    vi.advanceTimersByTime(2000);
  }
  expect(left).toEqual([undefined, 4000, 2000, undefined, 2000]);
});

test('a load reports its rows', async () => {
  // DuckDB may say nothing of its progress until it has passed 100,000 rows.
  const { failure } = project({ 'a.csv': `name\n${'some text\n'.repeat(600_000)}` });
  const stop = new AbortController();
  let seen;
  const onProgress = ({ rows }) => (seen ??= rows) && stop.abort();
  const slow = "INSERT INTO t SELECT sha2(repeat(name, 500), 256) AS h FROM read_files('a.csv')";
  await failure(slow, { signal: stop.signal, onProgress });
  expect(seen.total).toBe(600_000);
});
