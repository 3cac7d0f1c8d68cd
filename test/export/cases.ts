import fs from 'node:fs';
import { exportNotebook, parseNotebook, readRows, saveExport } from '../../core/index.ts';
import { project } from '../support/project.ts';

export const ASSETS = new URL('../../assets/', import.meta.url);

/** Names and text that every layer of quoting must leave as they are. */
const AWKWARD = String.raw`-- Databricks notebook source
-- MAGIC %md
-- MAGIC Ends a comment */ and a string """ ${'`'} \

-- COMMAND ----------

-- DBTITLE 1,It's "odd"
-- A comment above, with a $ and a '.
CREATE TABLE IF NOT EXISTS ~my-shop~.~order-lines~ (id INT, ~it's "a" na]me~ STRING, code STRING, note STRING);
MERGE INTO ~my-shop~.~order-lines~ t
USING (
  SELECT *, concat('a\\b \' """ ; -- ', :suffix) AS note -- A comment inside.
  FROM STREAM read_files(:landing || '/*.csv', header => true)
) s ON t.id = s.id
WHEN MATCHED AND s.code = '0.0' THEN DELETE
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;
`.replaceAll('~', '`');

const HEADER = `id,"it's ""a"" na]me",code`;

/** `later` arrives between two runs. */
export const CASES = {
  orders: {
    tables: ['raw.orders', 'sales.orders'],
    later: {
      'landing/orders_2025-03-15.csv': fs.readFileSync(new URL('orders/tomorrow/orders_2025-03-15.csv', ASSETS)),
    },
  },
  'from-databricks': { tables: ['dev.bronze.invoices', 'dev.silver.lines', 'dev.gold.totals'] },
  'from-nifi': { tables: ['crm.contacts'] },
  'from-snaplogic': { tables: ['retail.units-sold', 'retail.reorders'] },
  'from-upsolver': {
    tables: ['lake.crm.events', 'lake.crm.plan_changes', 'lake.crm.customers'],
    later: {
      'events/0003.json': `{"id":"c1","closed":true,"sent_at":"2025-03-12T09:00:00Z"}\n{"id":"c2","name":"Ben","plan":"pro","closed":false,"sent_at":"2025-03-12T10:00:00+01:00"}\n`,
    },
  },
  snapshot: {
    tables: ['s.stock'],
    files: {
      'snapshot.sql': `CREATE TABLE IF NOT EXISTS s.stock (sku STRING, n INT);
        MERGE INTO s.stock t USING (SELECT * FROM STREAM read_files('in', latestFile => 'name', maxDeletedPercent => 50)) s ON t.sku = s.sku
        WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE`,
      'in/stock_9.csv': 'sku,n\na,1\nb,2\n',
    },
    later: { 'in/stock_10.csv': 'sku,n\nb,3\nc,4\n' },
  },
  nested: {
    tables: ['s.events'],
    files: {
      'nested.sql':
        "INSERT INTO s.events SELECT id, to_json(buyer) AS buyer, to_json(lines) AS lines FROM STREAM read_files('in')",
      'in/1.json': `{"id":1,"buyer":{"zip":"007","born":"1990-01-02"},"lines":[{"n":2,"price":1.10,"tags":["a"]},null]}\n{"id":2,"buyer":null}\n`,
    },
    later: { 'in/2.json': `{"id":3,"buyer":{"zip":"1"},"lines":[{"price":20.5,"tags":[]}]}\n` },
  },
  awkward: {
    tables: ['my-shop.order-lines'],
    parameters: { landing: "it's in", suffix: "o'k" },
    files: {
      'awkward.sql': AWKWARD,
      "it's in/a b.csv": `${HEADER}\n1,"x, ""y""\nz",1.5\n2,"",2.25\n3,,3\n`,
      "it's in/_skipped.csv": `${HEADER}\n9,no,9\n`,
    },
    later: { "it's in/b+[1].csv": `CODE,id,"it's ""a"" na]me"\n0.00,3,gone\n4.50,1,new\n7,4,é\n` },
  },
};

/** A notebook `n` that fills the table `t`. */
export const inline = (text, files, later = {}, parameters = {}) => ({
  tables: ['t'],
  files: { 'n.sql': text, ...files },
  later,
  parameters,
});

/** These differ from run to run. */
const isSteady = (name) => !/^(_load_id|[$_]commit_time|loaded_at|partition_date)$/i.test(name);

/** Rows in one order and one spelling, whichever engine gave them. */
export function comparable(names, rows) {
  const spell = (value) => (value === null ? null : String(value).replace(/^(\d{4}-.*:\d\d)\.0+$/, '$1'));
  const entries = (row) =>
    names.flatMap((name, index) => (isSteady(name) ? [[name.toLowerCase(), spell(row[index])]] : []));
  return rows.map((row) => JSON.stringify(Object.fromEntries(entries(row)))).toSorted();
}

/** A notebook in a scratch folder. */
export function notebook(name, { tables, parameters, files, later = {} } = CASES[name]) {
  const site = project(files);
  if (!files) fs.cpSync(new URL(name, ASSETS), site.folder, { recursive: true });
  const { cells } = parseNotebook(fs.readFileSync(site.at(`${name}.sql`), 'utf8'));

  async function tablesNow() {
    const found = {};
    for (const table of tables) {
      const { columns, rows } = await site.session.execute(`SELECT * FROM \`${table.replaceAll('.', '`.`')}\``);
      found[table] = comparable(
        columns.map((column) => column.name),
        rows,
      );
    }
    return found;
  }

  return {
    ...site,
    name,
    cells,
    tables,
    later,
    tablesNow,
    /** Saves the script in the folder. */
    async exported(to, options = {}) {
      const exported = await exportNotebook(site.session, cells, { to, name, parameters, ...options });
      await saveExport(exported, site.at(exported.fileName));
      return { ...exported, file: site.at(exported.fileName) };
    },
    /** Runs the notebook itself, and gives its tables. */
    async runAll() {
      for await (const outcome of site.session.runCells(cells, { parameters })) {
        if (!outcome.ok) throw new Error(JSON.stringify(outcome.error));
        await readRows(outcome);
      }
      return tablesNow();
    },
  };
}

/** The tables after a run, the later files, and another run. */
export async function afterTwoRuns(name, details = CASES[name]) {
  const own = notebook(name, details);
  await own.runAll();
  own.write(own.later);
  return own.runAll();
}
