/** Writes the benchmark's orders in the two formats that DuckDB cannot write. Each takes the chunks of a query's rows. */
import { appendFileSync, writeFileSync } from 'node:fs';
import { crc32, deflateRawSync } from 'node:zlib';

function varint(value) {
  const bytes = [];
  let rest = BigInt(value) * 2n;
  for (; rest >= 128n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}

const sized = (bytes) => [...varint(bytes.length), ...bytes];
const string = (text) => sized(Buffer.from(text));

const AVRO_FIELDS = {
  id: ['long', varint],
  customer: ['string', string],
  country: ['string', string],
  ordered: [{ type: 'int', logicalType: 'date' }, ({ days }) => varint(days)],
  updated: [{ type: 'long', logicalType: 'timestamp-micros' }, ({ micros }) => varint(micros)],
  quantity: ['int', varint],
  price: [
    { type: 'bytes', logicalType: 'decimal', precision: 10, scale: 2 },
    ({ value }) => sized([16n, 8n, 0n].map((shift) => Number((value >> shift) & 255n))),
  ],
  paid: ['boolean', (value) => [Number(value)]],
  sku: ['string', string],
  note: [['null', 'string'], (value) => (value === null ? [0] : [2, ...string(value)])],
};

export async function writeAvro(file, chunks) {
  const fields = Object.entries(AVRO_FIELDS);
  const schema = { type: 'record', name: 'order', fields: fields.map(([name, [type]]) => ({ name, type })) };
  const sync = Buffer.alloc(16, 7);
  const metadata = ['avro.schema', JSON.stringify(schema), 'avro.codec', 'deflate'].flatMap(string);
  writeFileSync(file, Buffer.from([...Buffer.from('Obj\x01'), ...varint(2), ...metadata, 0, ...sync]));
  for await (const rows of chunks) {
    const records = rows.flatMap((row) => fields.flatMap(([, [, encode]], index) => encode(row[index])));
    const block = deflateRawSync(Buffer.from(records), { level: 1 });
    appendFileSync(file, Buffer.concat([Buffer.from([...varint(rows.length), ...varint(block.length)]), block, sync]));
  }
}

/** Little-endian fields, each given as [bytes, value]. */
const packed = (...fields) =>
  Buffer.from(fields.flatMap(([size, value]) => Array.from({ length: size }, (_, at) => (value / 256 ** at) & 255)));

function zip(entries) {
  const [bodies, listing] = [[], []];
  let offset = 0;
  for (const [name, text] of Object.entries(entries)) {
    const [title, plain] = [Buffer.from(name), Buffer.from(text)];
    const data = deflateRawSync(plain);
    const sizes = packed([4, crc32(plain)], [4, data.length], [4, plain.length], [2, title.length], [2, 0]);
    const common = Buffer.concat([packed([2, 20], [2, 0], [2, 8], [4, 0]), sizes]);
    bodies.push(Buffer.concat([packed([4, 0x04034b50]), common, title, data]));
    listing.push(Buffer.concat([packed([4, 0x02014b50], [2, 20]), common, packed([10, 0], [4, offset]), title]));
    offset += bodies.at(-1).length;
  }
  const [directory, count] = [Buffer.concat(listing), listing.length];
  const end = packed([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, directory.length], [4, offset], [2, 0]);
  return Buffer.concat([...bodies, directory, end]);
}

const EPOCH_SERIAL = 25_569;
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const related = (targets) =>
  `<Relationships>${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/** As Excel lays a sheet out: shared strings, and dates as styled numbers. */
export async function writeXlsx(file, chunks) {
  const strings = new Map();
  function cell(value, place) {
    if (value === null) return '';
    if (typeof value === 'string' && !strings.has(value)) strings.set(value, strings.size);
    const [attributes, content] =
      typeof value === 'string'
        ? [' t="s"', strings.get(value)]
        : typeof value === 'boolean'
          ? [' t="b"', Number(value)]
          : value.days !== undefined
            ? [' s="1"', value.days + EPOCH_SERIAL]
            : value.micros !== undefined
              ? [' s="2"', Number(value.micros) / 864e8 + EPOCH_SERIAL]
              : ['', Number(String(value))];
    return `<c r="${place}"${attributes}><v>${content}</v></c>`;
  }
  const lines = [];
  function add(row) {
    const line = lines.length + 1;
    lines.push(`<row r="${line}">${row.map((value, at) => cell(value, 'ABCDEFGHIJ'[at] + line)).join('')}</row>`);
  }
  add(Object.keys(AVRO_FIELDS));
  for await (const rows of chunks) rows.forEach(add);
  const entries = {
    '_rels/.rels': related({ officeDocument: 'xl/workbook.xml' }),
    'xl/workbook.xml': `<workbook xmlns:r="${RELATIONS}"><sheets><sheet name="Orders" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': related({
      worksheet: 'worksheets/sheet1.xml',
      styles: 'styles.xml',
      sharedStrings: 'sharedStrings.xml',
    }),
    'xl/styles.xml':
      '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    'xl/sharedStrings.xml': `<sst>${[...strings.keys()].map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${lines.join('')}</sheetData></worksheet>`,
  };
  writeFileSync(file, zip(entries));
}
