// Times the parser on a cell of 1,000 lines, cold and warm: node test/bench/parser.mjs
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

const LINES = [
  (n) => `coalesce(nullif(trim(col_${n}), ''), 'unknown') AS c${n},`,
  (n) => `CAST(regexp_replace(amount_${n}, '[$,]', '') AS DECIMAL(12,2)) AS c${n},`,
  (n) => `CASE WHEN t.qty_${n} > 0 AND price IS NOT NULL THEN qty_${n} * 1.5 ELSE 0 END AS c${n},`,
  (n) => `to_date(day_${n}, 'dd/MM/yyyy') AS c${n}, -- a note`,
  (n) => `plain_${n},`,
];
const cell = `SELECT\n${Array.from({ length: 1000 }, (_, n) => `  ${LINES[n % LINES.length](n)}\n`).join('')}  1 FROM t`;

const input = fileURLToPath(new URL('../../core/sql/parser/index.ts', import.meta.url));
const [{ code }] = (await build({ input, write: false })).output;
const { parseStatement } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

const times = Array.from({ length: 20 }, () => {
  const start = performance.now();
  parseStatement(cell);
  return performance.now() - start;
});
const [first, second] = times;
const warm = times.slice(-9).sort((a, b) => a - b)[4];
console.log(`first ${first.toFixed(1)} ms, second ${second.toFixed(1)} ms, warm ${warm.toFixed(1)} ms`);
