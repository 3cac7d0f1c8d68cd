import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { REAL, uniqueName, useWarehouse } from './support.ts';

const warehouse = useWarehouse();

/** A new folder of the warehouse's storage. */
function landing(files: Record<string, string>) {
  const folder = `dbfs:/${uniqueName('landing')}`;
  const local = warehouse.bridge.storage.local(folder);
  const write = (contents: Record<string, string>) => {
    for (const [name, content] of Object.entries(contents)) {
      fs.mkdirSync(path.dirname(path.join(local, name)), { recursive: true });
      fs.writeFileSync(path.join(local, name), content);
    }
  };
  write(files);
  return { folder, local, write };
}

/** The statements that opened files of a folder. Listing them opens none. */
const readsOf = (folder: string) =>
  warehouse.bridge.statements.filter(
    (text) => /^COPY INTO|read_files\(/.test(text) && text.includes(folder) && !text.includes('binaryFile'),
  );

describe.skipIf(REAL)('remote files', () => {
  test('are read with safe options, exact types and folder columns', async () => {
    const { folder } = landing({
      'day=2024-03-05/a, 50%.csv':
        'zip,price,note,at\n007,1.50,"say ""hi""\nagain",2024-03-05T10:11:12.123456+02:00\n010,2,"",\n',
      'skipped.txt': 'x',
    });
    const { run } = await warehouse.project();
    const { columns, rows } = await run(
      `SELECT *, _metadata.file_name FROM read_files('${folder}', pathGlobFilter => '*.csv') ORDER BY zip`,
    );
    expect(columns.map(({ type }) => type.kind)).toEqual([
      'string',
      'decimal',
      'string',
      'timestamp',
      'date',
      'string',
    ]);
    expect(rows).toEqual([
      ['007', '1.50', 'say "hi"\nagain', '2024-03-05 08:11:12.123456', '2024-03-05', 'a, 50%.csv'],
      ['010', '2.00', '', null, '2024-03-05', 'a, 50%.csv'],
    ]);
  });

  test('load once, and a changed one is held', async () => {
    const { folder, write } = landing({ 'a.csv': 'id\n1\n', 'b.csv': 'id\n2\n', 'deeper/x.csv': 'id\n9\n' });
    const { run, counts, rows } = await warehouse.project();
    const load = `COPY INTO streamed FROM '${folder}' FILEFORMAT = CSV`;
    await run('CREATE TABLE streamed (id INT)');
    expect(await counts(load)).toMatchObject({ inserted: 2, loadedFiles: 2 });
    expect(readsOf(folder)).toEqual([
      expect.stringMatching(/^COPY INTO .* FILES = \('a.csv', 'b.csv'\).*'escape' = '"'/s),
    ]);
    write({ 'a.csv': 'id\n11\n', 'c.csv': 'id\n3\n' });
    expect((await run(load)).load!.files).toMatchObject([
      { path: `${folder}/a.csv`, state: 'changed', action: 'hold' },
      { state: 'loaded', action: 'skip' },
      { state: 'new', rows: 1 },
    ]);
    expect(await rows('SELECT id FROM streamed ORDER BY id')).toEqual([['1'], ['2'], ['3']]);
  });

  test('feed a merge as a stream, and are read once', async () => {
    const { folder, write } = landing({ 'k=007/a.csv': 'id,full name\n1,Ann\n' });
    const { run, counts, rows } = await warehouse.project();
    const load = `MERGE WITH SCHEMA EVOLUTION INTO merged t USING (SELECT * FROM STREAM read_files('${folder}')) s ON t.id = s.id
      WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`;
    await run(`CREATE TABLE merged (id INT); ${load}`);
    write({ 'k=008/b.csv': 'id,full name\n1,Anne\n' });
    expect(await counts(load)).toMatchObject({ updated: 1, loadedFiles: 1, skippedFiles: 1 });
    expect(readsOf(folder)).toEqual([expect.stringContaining('a.csv'), expect.not.stringContaining('a.csv')]);
    expect(await rows('SELECT * FROM merged')).toEqual([['1', 'Anne', '008']]);
    expect(await rows("SHOW TABLES IN loadbook LIKE 'stage*'")).toEqual([]);
  });

  test('lose nothing in a conversion, and are never paired by position', async () => {
    const { folder, write } = landing({ 'a.csv': 'id,v\n1.5,2\n' });
    const { run, failure, rows } = await warehouse.project();
    const load = `COPY INTO checked FROM '${folder}' FILEFORMAT = CSV`;
    await run('CREATE TABLE checked (id INT, v INT)');
    expect(await failure(load)).toMatchObject({
      cause: 'bad-value',
      file: { path: `${folder}/a.csv`, column: 'id', value: '1.5' },
    });
    write({ 'a.csv': 'id,v\n1,2\n', 'b.csv': 'v,id\n3,4\n' });
    await failure(load);
    write({ 'b.csv': 'id,v\n3,4,5\n' });
    await failure(load);
    expect(await rows('SELECT count(*) FROM checked')).toEqual([['0']]);
  });

  test('refuse by name what cannot be honoured', async () => {
    const { folder } = landing({ 'a.csv': 'id;v\n1;2\n' });
    const { failure } = await warehouse.project();
    const summaryWith = async (options: string) =>
      (await failure(`SELECT * FROM read_files('${folder}', ${options})`)).summary;
    expect(await summaryWith('skipFooter => 1')).toContain('skipFooter');
    expect(await summaryWith("mode => 'DROPMALFORMED'")).toContain('DROPMALFORMED');
    expect(await summaryWith('header => true')).toContain('separator');
    expect(await failure(`SELECT * FROM read_files('${folder}/nope')`)).toMatchObject({ cause: 'path-not-found' });
  });

  test('of JSON fill a struct by name, with exact numbers', async () => {
    const { folder } = landing({ 'a[1].json': '{"id":9007199254740993,"s":{"a":1,"z":0.1234567890123456789}}\n' });
    const { run, rows } = await warehouse.project();
    await run(
      `CREATE TABLE nested (id BIGINT, s STRUCT<z: DECIMAL(20,19), a: INT>); COPY INTO nested FROM '${folder}' FILEFORMAT = JSON`,
    );
    expect(await rows('SELECT * FROM nested')).toEqual([['9007199254740993', { z: '0.1234567890123456789', a: '1' }]]);
  });

  test('a local ORC file is uploaded and read there', async () => {
    const { run, rows, at } = await warehouse.project();
    await warehouse.bridge.runDirectly(`INSERT OVERWRITE DIRECTORY '${at('in')}' USING orc SELECT 7 AS id`);
    await run("CREATE TABLE from_orc (id BIGINT); COPY INTO from_orc FROM 'in' FILEFORMAT = ORC");
    expect(await rows('SELECT * FROM from_orc')).toEqual([['7']]);
  });
});

describe.skipIf(REAL)('path tables', () => {
  test('a Delta path is a source and a target, but is never made by a write', async () => {
    const table = `delta.\`${landing({}).folder}\``;
    const { run, rows, failure } = await warehouse.project({ 'a.csv': 'id\n1\n' });
    const load = `INSERT INTO ${table} SELECT * FROM STREAM read_files('a.csv')`;
    expect(await failure(load)).toMatchObject({ cause: 'table-not-found' });
    expect(await failure(`SELECT * FROM ${table}`)).toMatchObject({ cause: 'not-a-delta-table' });
    await run(`CREATE TABLE ${table} (id INT); ${load}; ${load}`);
    expect(await rows(`SELECT * FROM ${table}`)).toEqual([['1']]);
  });

  test.each(['csv', 'json', 'orc', 'avro'])(
    'a folder of %s files becomes a Delta table, and keeps them',
    async (format) => {
      const { folder, local } = landing({});
      await warehouse.bridge.runDirectly(
        `INSERT OVERWRITE DIRECTORY '${folder}' USING ${format} OPTIONS (header 'true') SELECT 1 AS id`,
      );
      const before = fs.readdirSync(local);
      const { run, rows } = await warehouse.project();
      expect((await run(`INSERT INTO ${format}.\`${folder}\` VALUES (2)`)).notes.join()).toContain(`${folder}/_delta`);
      expect(await rows(`SELECT * FROM delta.\`${folder}/_delta\` ORDER BY id`)).toEqual([['1'], ['2']]);
      expect(fs.readdirSync(local).sort()).toEqual([...before, '_delta'].sort());
    },
  );
});
