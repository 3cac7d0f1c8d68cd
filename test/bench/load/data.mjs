/** The benchmark's input, made once for each size. Every value follows from the row's number. */
import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { DuckDBInstance } from '@duckdb/node-api';
import { writeAvro, writeXlsx } from './containers.mjs';

export const COLUMNS =
  'id BIGINT, customer STRING, country STRING, ordered DATE, updated TIMESTAMP, quantity INT, price DECIMAL(10,2), paid BOOLEAN, sku STRING, note STRING';

export const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** `bump` is a condition on `i` under which a row's quantity differs from the first delivery's. */
const orders = (numbers, bump = 'false') => `
  SELECT i AS id, 'customer ' || hash(i) % 200000 AS customer, ['DE', 'PE', 'NO', 'JP', 'US'][1 + i % 5] AS country,
    DATE '2024-01-01' + (i % 900)::INT AS ordered, TIMESTAMP '2024-01-01' + to_seconds(i * 7) AS updated,
    (1 + hash(i + 1) % 40 + (${bump})::INT)::INT AS quantity, ((hash(i + 2) % 99999)::DECIMAL(10,0) * 0.01)::DECIMAL(10,2) AS price,
    i % 3 > 0 AS paid, 'SKU-' || hash(i + 3) % 9000 AS sku,
    CASE WHEN i % 4 = 0 THEN NULL WHEN i % 50 = 1 THEN 'leave at door, ring twice' ELSE left(md5(i::TEXT), 12) || ' item' END AS note
  FROM ${numbers} AS numbers(i)`;

export async function withDuckDb(file, use) {
  const instance = await DuckDBInstance.create(file, { autoinstall_known_extensions: 'false' });
  const connection = await instance.connect();
  try {
    return await use(connection);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

function writeSmallFiles(folder, count, rows) {
  for (let file = 0; file < count; file++) {
    const lines = Array.from(
      { length: rows },
      (_, row) => `${file * rows + row},customer ${(file * 31 + row) % 977},${1 + (row % 40)}\n`,
    );
    writeFileSync(path.join(folder, `part-${file}.csv`), `id,customer,quantity\n${lines.join('')}`);
  }
}

function splitFile(file, folder, rows) {
  const [header, ...lines] = readFileSync(file, 'utf8').trimEnd().split('\n');
  for (let start = 0; start < lines.length; start += rows)
    writeFileSync(
      path.join(folder, `part-${start}.csv`),
      `${[header, ...lines.slice(start, start + rows)].join('\n')}\n`,
    );
}

const NESTED = `id, {name: customer, address: {country: country, since: ordered}} AS buyer,
  [{sku: sku, quantity: quantity + n, price: price} FOR n IN range(1 + id % 3)] AS lines, [country, sku] AS tags, updated`;

const WIDE = Array.from({ length: 1000 }, (_, at) => {
  const number = `hash(i + ${at}) % 9999`;
  return `${[number, `'v' || ${number}`, `(${number})::DECIMAL(6,0) * 0.01`, `DATE '2000-01-01' + (${number})::INT`][at % 4]} AS c${at}`;
});

async function toUtf16(from, to) {
  async function* recode(texts) {
    yield Buffer.from('\ufeff', 'utf16le');
    for await (const text of texts) yield Buffer.from(text, 'utf16le');
  }
  await pipeline(createReadStream(from, 'utf8'), recode, createWriteStream(to));
}

/** How each folder of input is made. */
function recipes(rows, duck, need) {
  const all = orders(`range(${rows})`);
  const copy = (name, query) => (folder) => duck.run(`COPY (${query}) TO ${quoted(path.join(folder, name))}`);
  const write = (name, writer, query) => async (folder) =>
    writer(path.join(folder, name), (await duck.stream(query)).yieldRows());
  const spoilt = (condition, value) =>
    `SELECT * REPLACE (CASE WHEN ${condition} THEN '${value}' ELSE quantity::TEXT END AS quantity) FROM (${all})`;
  const csvIn = async (name) => path.join(await need(name), 'orders.csv');
  return {
    csv: copy('orders.csv', all),
    gzip: copy('orders.csv.gz', all),
    json: copy('orders.json', all),
    parquet: copy('orders.parquet', all),
    changed: copy('orders.csv', orders(`range(${rows})`, 'i % 20 = 0')),
    few: copy('orders.csv', orders(`range(0, ${rows}, ${Math.ceil(rows / 10_000)})`, 'true')),
    short: copy('orders.csv', orders('range(200000)')),
    pieces: async (folder) => splitFile(await csvIn('short'), folder, 100),
    small: (folder) => writeSmallFiles(folder, 2000, 100),
    many: (folder) => writeSmallFiles(folder, 10_000, 5),
    avro: write('orders.avro', writeAvro, all),
    xlsx: write('orders.xlsx', writeXlsx, orders('range(200000)')),
    utf16: async (folder) => toUtf16(await csvIn('csv'), path.join(folder, 'orders.csv')),
    bad: copy('orders.csv', spoilt('id % 100 = 99', 'n/a')),
    late: copy('orders.csv', spoilt(`id = ${Math.floor(rows * 0.9)}`, '2.5')),
    nested: copy('orders.json', `SELECT ${NESTED} FROM (${orders(`range(${Math.ceil(rows / 3)})`)})`),
    wide: copy('wide.csv', `SELECT ${WIDE.join(', ')} FROM range(${Math.ceil(rows / 100)}) AS numbers(i)`),
  };
}

/** Makes those of the named folders that are not there yet. */
export function makeData(root, rows, names) {
  return withDuckDb(':memory:', async (duck) => {
    async function need(name) {
      const folder = path.join(root, name);
      if (existsSync(folder)) return folder;
      mkdirSync(`${folder}.part`, { recursive: true });
      await recipes(rows, duck, need)[name](`${folder}.part`);
      renameSync(`${folder}.part`, folder);
      return folder;
    }
    for (const name of names) await need(name);
  });
}

/** Each is equal for two tables with the same rows, whatever types each loader chose. */
export const CHECKSUMS = {
  orders: `id::BIGINT, customer, quantity::DOUBLE, country, ordered::DATE, epoch(updated::TIMESTAMP), price::DECIMAL(10,2), paid::BOOLEAN, sku, nullif(note, '')`,
  small: 'id::BIGINT, customer, quantity::BIGINT',
  nested: `id::BIGINT, buyer::TEXT, [(line.sku, line.quantity::BIGINT, line.price::DECIMAL(10,2)) FOR line IN lines], tags, updated::TIMESTAMP`,
  wide: 'c0::BIGINT, c501, c998::DECIMAL(10,2), c999::DATE',
};
