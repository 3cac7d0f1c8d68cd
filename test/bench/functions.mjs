// Times translated functions against the DuckDB that one would write by hand: node test/bench/functions.mjs [ROWS] [REGEX]
import { fileURLToPath } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import { runnerImport } from 'vite';

const [rows = '5000000', only = ''] = process.argv.slice(2);
const load = async (file) => (await runnerImport(fileURLToPath(new URL(`../../core/${file}`, import.meta.url)))).module;
const { parseColumns, parseExpression } = await load('sql/parser/index.ts');
const { translateExpression } = await load('warehouses/duckdb/translator/index.ts');

const COLUMNS = parseColumns(
  'email STRING, name STRING, day STRING, moment STRING, us STRING, doc STRING, ts TIMESTAMP, d DATE, x DOUBLE, ' +
    'whole STRING, padded STRING, price STRING, iso STRING, zulu STRING, zoned STRING, amount DECIMAL(12,2), parts DECIMAL(10,2)',
);
const TABLE = `CREATE TABLE t AS SELECT 'User' || i || '@Example.com' AS email,
  ['ann lee', ' Bob  Ray ', 'José Müller', 'CHEN WEI', 'eve o''neil'][i % 5 + 1] || i % 997 AS name,
  TIMESTAMP '2015-01-01' + to_seconds(i * 61) AS ts, CAST(ts AS DATE) AS d, i / 7 AS x,
  strftime(ts, '%d/%m/%Y') AS day, strftime(ts, '%Y-%m-%d %H:%M:%S') AS moment, strftime(ts, '%-m/%-d/%Y') AS us,
  CAST(i * 7 AS VARCHAR) AS whole, lpad(CAST(i AS VARCHAR), 8, '0') AS padded, i % 100000 || '.' || 10 + i % 90 AS price,
  CAST(price AS DECIMAL(12,2)) AS amount, CAST(1 + i % 97 AS DECIMAL(10,2)) AS parts, strftime(ts, '%Y-%m-%d') AS iso,
  strftime(ts, '%Y-%m-%dT%H:%M:%S.') || 100 + i % 900 || 'Z' AS zulu, strftime(ts, '%Y-%m-%dT%H:%M:%S+02:00') AS zoned,
  '{"id":' || i || ',"user":{"name":"' || name || '"},"total":' || i % 1000 || '.25}' AS doc FROM range(${Number(rows)}) r(i)`;

/** Databricks SQL, and DuckDB's where it is spelt otherwise. */
const PAIRS = [
  ['CAST(whole AS INT)'],
  ['CAST(padded AS INT)'],
  ['CAST(price AS DOUBLE)'],
  ['CAST(price AS DECIMAL(12,2))'],
  ['CAST(price AS DECIMAL(38,10))'],
  ['CAST(iso AS DATE)'],
  ['CAST(moment AS TIMESTAMP)'],
  ['CAST(zulu AS TIMESTAMP)'],
  ['CAST(zoned AS TIMESTAMP)', 'CAST(zoned AS TIMESTAMPTZ)'],
  ['amount / parts', 'decimal_division(amount, parts)'],
  // DuckDB's own `/` divides doubles, so the last digits of this one are wrong.
  ['(amount / parts)', 'CAST(amount / parts AS DECIMAL(25,13))'],
  ['trim(name)'],
  ['lower(email)'],
  ['upper(name)'],
  ['lower(name)'],
  ['md5(lower(trim(email)))'],
  ["nullif(trim(name), '')"],
  ['substring(email, 3, 5)'],
  ["lpad(name, 20, '0')"],
  ["concat_ws('|', email, name)"],
  ["replace(email, '.', '_')"],
  ["split_part(email, '@', 2)"],
  ["split(email, '@')[1]", "string_split(email, '@')[2]"],
  ["substring_index(email, '@', 1)", "split_part(email, '@', 1)"],
  ['initcap(name)', "array_to_string([upper(w[1]) || lower(w[2:]) FOR w IN string_split(name, ' ')], ' ')"],
  ["regexp_replace(name, ' +', ' ')", "regexp_replace(name, ' +', ' ', 'g')"],
  ["regexp_extract(email, '@(.+)$', 1)"],
  ["email RLIKE '^[A-Za-z0-9]+@[A-Za-z.]+$'", "regexp_matches(email, '^[A-Za-z0-9]+@[A-Za-z.]+$')"],
  ["to_date(day, 'dd/MM/yyyy')", "CAST(strptime(day, '%d/%m/%Y') AS DATE)"],
  ["to_date(us, 'M/d/yyyy')", "CAST(strptime(us, '%m/%d/%Y') AS DATE)"],
  ["to_timestamp(moment, 'yyyy-MM-dd HH:mm:ss')", "strptime(moment, '%Y-%m-%d %H:%M:%S')"],
  ["date_format(ts, 'yyyy-MM-dd HH:mm')", "strftime(ts, '%Y-%m-%d %H:%M')"],
  ["date_trunc('month', ts)"],
  ['year(ts)'],
  ['add_months(d, 1)', 'CAST(d + INTERVAL 1 MONTH AS DATE)'],
  ["datediff(d, DATE'2020-01-01')", "d - DATE '2020-01-01'"],
  ["from_utc_timestamp(ts, 'Europe/Paris')", "timezone('Europe/Paris', timezone('UTC', ts))"],
  ["to_utc_timestamp(ts, 'Europe/Paris')", "timezone('UTC', timezone('Europe/Paris', ts))"],
  ['round(x, 2)'],
  ['sha2(email, 256)', 'sha256(email)'],
  ["get_json_object(doc, '$.user.name')", "doc ->> '$.user.name'"],
  ["from_json(doc, 'id INT, total DOUBLE')", `from_json(doc, '{"id":"INT","total":"DOUBLE"}')`],
  ['doc:user.name', "doc ->> '$.user.name'"],
  ['xxhash64(email)', 'md5(email)'],
  ['hash(email)', 'md5(email)'],
];

const connection = await (
  await DuckDBInstance.create(':memory:', { threads: '1', autoinstall_known_extensions: 'false' })
).connect();
await connection.run(`SET TimeZone = 'UTC'; ${TABLE}`);

/** The expression with nothing around it, and as one column of a step that stores its rows. */
const QUERIES = {
  alone: (expression) => `SELECT max(hash(${expression})) FROM t`,
  stored: (expression) => `CREATE OR REPLACE TABLE cleaned AS SELECT email, d, x, ${expression} AS value FROM t`,
};

async function cpuTime(query) {
  const before = process.cpuUsage();
  await connection.run(query);
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

/** Compares the least CPU time of three runs each, taken in turns. */
async function ratio(ours, theirs) {
  const times = [[], []];
  while (times[0].length < 3)
    for (const [side, query] of [ours, theirs].entries()) times[side].push(await cpuTime(query));
  return Math.min(...times[0]) / Math.min(...times[1]);
}

console.log(
  Object.keys(QUERIES)
    .map((name) => name.padStart(7))
    .join(''),
);
for (const [spark, native = spark] of PAIRS.filter(([text]) => new RegExp(only).test(text))) {
  const { sql } = translateExpression(parseExpression(spark), COLUMNS);
  let line = '';
  for (const query of Object.values(QUERIES))
    line += `${(await ratio(query(sql), query(native))).toFixed(2).padStart(6)}x`;
  console.log(`${line}  ${spark}`);
}
