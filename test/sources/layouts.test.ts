/** Where the table is in a file that also holds something else. */
import { expect, test } from 'vitest';
import { project } from '../support/project.ts';

const read = (text) => project({ 'a.csv': text }).run(`SELECT * FROM read_files('a.csv')`);

test.each(['', 'NULL', String.raw`\N`])('a first row with %j for its only number is data', async (nothing) => {
  expect((await read(`A3,Cy,${nothing}\nA4,Di,8\nA5,Ed,9\n`)).rows.map(([code]) => code)).toEqual(['A3', 'A4', 'A5']);
});

test('a header may leave the column of row numbers unnamed', async () => {
  expect((await read(',name\n0,Ann\n1,Bo\n')).columns.map(({ name }) => name)).toEqual(['_c0', 'name']);
});

test('the facts above a short bank statement are titles', async () => {
  const facts =
    'Umsatzanzeige;Datei erstellt am: 01.03.2025\n\nIBAN;DE12 3456\nKontoname;Girokonto\nBank;Beispielbank\nSaldo;1.234,56;EUR\n';
  const { rows, notes } = await read(`${facts}\nBuchung;Empfänger;Text;Betrag\n25.02.2025;Ann;Miete;-700,00\n`);
  expect(rows).toEqual([['2025-02-25', 'Ann', 'Miete', '-700.00']]);
  expect(notes.join()).toContain('Skipped 5 title rows');
});

test('a narrow table is not taken for the titles of a wider one', async () => {
  const { failure } = project({ 'a.csv': 'id,n\n1,2\n2,3\n3,4\n\na,b,c,d\n1,2,3,4\n' });
  expect(await failure(`SELECT * FROM read_files('a.csv')`)).toMatchObject({ cause: 'malformed-file' });
});

test.each([
  ['item,qty,amount\na,1,10\nb,2,20.5\nTotal,3,30.50\n', 2],
  ['item;amount\na;1.000,10\nb;-0,20\nSumme;999,90\n\nGenerated on 1 March\n', 2],
  [`item,qty\n${'a,1\n'.repeat(50_000)}Total,50000\n`, 50_000],
  ['company,rank,sales\nShell,1,10\nBP,2,20\nTotal,3,25\n', 3],
  ['company,sales\nShell,10\nTotal,10\n', 2],
])('a last row called Total is left out only if it adds the others up: %#', async (text, count) => {
  expect((await read(text)).rows).toHaveLength(count);
});

test.each([1, 20_000])(
  'files of %d rows whose dates show different orders are each read their own way',
  async (count) => {
    const { rows } = project({
      'in/uk.csv': `id,ordered,shipped\n${'1,03/04/2025,25/04/2025\n'.repeat(count)}`,
      'in/us.csv': 'id,ordered,shipped\n2,03/25/2025,\n',
    });
    expect(await rows(`SELECT ordered FROM read_files('in') GROUP BY ALL ORDER BY min(id)`)).toEqual([
      ['2025-04-03'],
      ['2025-03-25'],
    ]);
  },
);

test.each([' 2 ', '""', '+1.5'])('a preview reads %j far below tidy numbers', async (odd) => {
  const { rows } = project({ 'a.csv': `k,v\n${'a,1.5\n'.repeat(3000)}b,${odd}\n${'c,2.5\n'.repeat(40_000)}` });
  const shown = await rows(`SELECT v FROM read_files('a.csv')`, { preview: 4000 });
  expect(shown.slice(2999, 3002).flat()).toEqual(['1.5', { ' 2 ': '2.0', '""': null, '+1.5': '1.5' }[odd], '2.5']);
});
