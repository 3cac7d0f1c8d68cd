import { describe, expect, test } from 'vitest';
import { LoadbookError } from '../../core/errors/error.ts';
import { parseStatement } from '../../core/sql/parser/index.ts';
import { findAll } from '../../core/sql/walk.ts';
import { EXAMPLES } from './examples.ts';

function refusal(text) {
  try {
    parseStatement(text);
  } catch (error) {
    if (!(error instanceof LoadbookError)) throw error;
    const { cause, summary, resolution } = error.explanation;
    return { cause, at: text.slice(error.span!.start, error.span!.end), said: `${summary} ${resolution}` };
  }
  throw new Error(`This parsed: ${text}`);
}

test.each(EXAMPLES)('%s', (text, tree) => expect(parseStatement(text)).toMatchObject(tree));

test('spans are offsets into the whole text, and include brackets', () => {
  const text = 'junk; SELECT (a + 1) * 2; junk';
  const sums = findAll(parseStatement(text, { start: 6, end: 24 }), 'binary');
  expect(sums.map(({ span }) => text.slice(span.start, span.end))).toEqual(['(a + 1) * 2', '(a + 1)']);
});

test('a walk meets the path of a COPY INTO once', () => {
  expect(findAll(parseStatement('COPY INTO t FROM (SELECT 1 FROM :p)'), 'parameter')).toHaveLength(1);
});

test.each([
  ['SELEC 1', 'syntax-error', 'SELEC', 'Did you mean SELECT?'],
  ['SELECT a, FROM t', 'syntax-error', 'FROM', 'comma'],
  ['SELECT a FROM WHERE b', 'syntax-error', 'WHERE', 'Expected a table'],
  ['DELETE FROM t WHERE', 'syntax-error', '', 'the statement ends'],
  ['SELECT f(a b)', 'syntax-error', 'b', 'Expected "," or ")"'],
  ["SELECT 'C:\\in\\'", 'syntax-error', "'C:\\in\\'", 'never closed'],
  ['SELECT ‘a’', 'syntax-error', '‘', 'straight quotes'],
  ['SELECT 1 SELECT 2', 'syntax-error', 'SELECT', 'semicolon'],
  ['OPTIMIZE t\nDELETE FROM t', 'syntax-error', 'DELETE', 'semicolon'],
  ['SELECT 7 // 2', 'syntax-error', '/', 'Expected an expression'],
  ["SELECT * FROM 'a.csv'", 'syntax-error', "'a.csv'", 'read_files'],
  ["SELECT * FROM read_files('a', header = true)", 'syntax-error', 'header = true', '=>'],
  ['SELECT * FROM :t', 'syntax-error', ':', 'IDENTIFIER(:name)'],
  ['SELECT a::text', 'syntax-error', 'text', 'Write STRING'],
  ['SELECT a::decimal(39)', 'syntax-error', 'decimal(39)', '38'],
  ['SELECT INTERVAL 1 MONTH 1 DAY', 'syntax-error', 'INTERVAL 1 MONTH 1 DAY', 'mix'],
  ["SELECT INTERVAL '1 25' DAY TO HOUR", 'syntax-error', "'1 25' DAY TO HOUR", 'not an interval'],
  [
    'MERGE INTO t USING s ON a WHEN MATCHED THEN DELETE WHEN MATCHED AND b THEN DELETE',
    'syntax-error',
    'WHEN MATCHED AND b THEN DELETE',
    'never apply',
  ],
  ["COPY INTO t FROM 'a' FILES = ('a') PATTERN = 'b'", 'syntax-error', 'PATTERN', 'together'],
  ['SELECT 128Y', 'value-too-large', '128Y', 'TINYINT'],
  ['SELECT 1e400', 'value-too-large', '1e400', 'DOUBLE'],
  ['SELECT 1e999999999BD', 'value-too-large', '1e999999999BD', 'DECIMAL'],
  ['SELECT * FROM s.order-details', 'invalid-name', 'order-details', '`order-details`'],
  ['CREATE TABLE t (unit-price INT)', 'invalid-name', 'unit-price', '`unit-price`'],
  ['SELECT größe', 'invalid-name', 'größe', '`größe`'],
  ['SELECT * FROM t VERSION AS OF 3', 'unsupported', 'VERSION AS OF', '%duckdb'],
  ['SELECT * FROM t x TABLESAMPLE (1 PERCENT)', 'unsupported', 'TABLESAMPLE', '%duckdb'],
  ['SELECT * FROM t SORT BY a LIMIT 1', 'unsupported', 'LIMIT', 'ORDER BY'],
  ['FROM t |> SELECT 1', 'unsupported', '|>', 'pipe'],
  ['SELECT * FROM STREAM t', 'unsupported', 'STREAM', 'CREATE JOB'],
  ['SELECT ${day}', 'unsupported', '${', ':name'],
  ['CREATE MATERIALIZED VIEW v AS SELECT 1', 'unsupported', 'MATERIALIZED VIEW', 'CREATE MATERIALIZED VIEW'],
  ['CREATE TABLE t SHALLOW CLONE u', 'unsupported', 'SHALLOW CLONE', '%duckdb'],
  ['GRANT SELECT ON t TO u', 'unsupported', 'GRANT', 'GRANT'],
  ['CREATE JOB j CONTENT_TYPE = (TYPE = CSV) AS COPY FROM S3 c INTO t', 'unsupported', 'COPY', 'COPY INTO'],
])('%s is refused', (text, cause, at, words) => {
  expect(refusal(text)).toEqual({ cause, at, said: expect.stringContaining(words) });
});

describe('size', () => {
  const chain = (term, separator, count) => Array(count).fill(term).join(separator);
  const nest = (open, inner, close) => open.repeat(20_000) + inner + close.repeat(20_000);

  test.each([
    ['brackets', `SELECT ${nest('(', '1', ')')}`],
    ['queries', nest('(', 'SELECT 1', ')')],
    ['subqueries', nest('SELECT * FROM (', 'SELECT 1', ')')],
    ['joins in brackets', `SELECT * FROM ${nest('(', 't', ')')}`],
    ['calls', `SELECT ${nest('position(', '1', ')')}`],
    ['signs', `SELECT ${nest('- ', 'a', '')}`],
    ['NOT', `SELECT ${nest('NOT ', 'a', '')}`],
    ['types', `SELECT a::${nest('array<', 'int', '>')}`],
    ['sums', `SELECT ${chain('a', '+', 20_000)}`],
    ['casts', `SELECT ${nest('', 'a', '::int')}`],
    ['joins', `SELECT * FROM ${chain('t', ',', 20_000)}`],
    ['EXCEPT', chain('SELECT 1', ' EXCEPT ', 20_000)],
  ])('20,000 levels of %s are refused', (_, text) => expect(refusal(text).cause).toBe('limit-exceeded'));

  test.each([
    ['AND', `SELECT ${chain('1', ' AND ', 5000)}`, 5000],
    ['OR', `SELECT ${chain('1', ' OR ', 5000)}`, 5000],
    ['UNION ALL', chain('SELECT 1', ' UNION ALL ', 5000), 5000],
    ['||', `SELECT ${chain('1', '||', 900)}`, 900],
    ['rows', `VALUES ${chain('(1)', ',', 100_000)}`, 100_000],
  ])('a long chain of %s parses', (_, text, count) =>
    expect(findAll(parseStatement(text), 'literal')).toHaveLength(count),
  );
});
