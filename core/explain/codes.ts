/** The marks by which vendors tell their errors apart. */
import { isOwnClass } from '../errors/own-classes.ts';
import type { Vendor } from './rule.ts';

export interface Codes {
  /** Loadbook's own first, then outermost first, a subclass before its class. */
  classes: string[];
  /** Snowflake's or SQL Server's. */
  numbers: number[];
  states: string[];
}

const SIGNS: [Vendor, RegExp][] = [
  ['spark', /org\.apache\.spark|pyspark|databricks|SQLSTATE: \w{5}|\[DELTA_|\[[A-Z]+_[A-Z_.]+\] /i],
  ['snowflake', /snowflake|\b\d{6} \(\w{5}\)|SQL (?:compilation|access control) error/i],
  ['synapse', /SQL ?Server|synapse|SqlClient|mssql|Msg \d+, Level|Parse error at line|Error Number: ?\d|\[S000\d\]/i],
  ['athena', /athena|trino|presto|awsdatacatalog|\b(?:HIVE|ICEBERG)_[A-Z_]+:|\bline \d+:\d+:/i],
  ['duckdb', /duckdb|\b(?:Binder|Catalog|Conversion|Constraint|Parser|Invalid Input|IO|Out of Memory) Error:/],
  ['postgres', /postgres|psycopg|asyncpg|npgsql|PSQL|PG::|\bpq:|\b(?:ERROR|FATAL): /i],
];

/** Spark often relays another warehouse's error, whose own marks then count. */
const RELAYED = /net\.snowflake\.client|SQLServerException|PSQLException/;

export function vendorOf(text: string): Vendor | undefined {
  const telling = RELAYED.exec(text)?.[0] ?? text;
  return SIGNS.find(([, sign]) => sign.test(telling))?.[0];
}

const CLASS = String.raw`_?[A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,90}(?:\.[A-Z\d_]{1,90})?`;
const CLASSES = new RegExp(
  String.raw`\[(${CLASS})\]|(?<![\w.'"\x60])(${CLASS}):|(?:name=|[eE]rror_?(?:[cC]lass|[cC]ode|Name)\W{1,4})(${CLASS})|(?:Error|Exception): (${CLASS})(?=\n|$)`,
  'g',
);

const STATE = String.raw`(?=[A-Z]{0,4}\d)[\dA-Z]{5}`;
const STATES = new RegExp(
  String.raw`(?:(?:SQL ?STATE|SQL ?[sS]tate|[sS]ql_?[sS]tate|Database error|\bcode)\W{1,4}|\d{5} \(|\] \[|\('|(?:ERROR|Exception(?: \(0x\w{8}\))?): {1,2}(?=\w{5}:))(${STATE})\b`,
  'g',
);

const NUMBERS: Partial<Record<Vendor, RegExp>> = {
  snowflake: /\b(\d{6}) \(\w{5}\)|(?:SQL Error \[|\b(?:error ?)?code\W{1,4})(\d{3,6})\b/gi,
  synapse:
    /(?:\bMsg |Error ?(?:Code|Number)\W{1,4}|SQL Error \[|\bnumber: |Error: \()(\d{3,6})\b|[.'] \((\d{3,6})\)(?= \(SQL|[;"']|$)/gi,
};

const groupsOf = (text: string, pattern: RegExp): string[] => [
  ...new Set([...text.matchAll(pattern)].map((match) => match.slice(1).join(''))),
];

/** From here on, SQL Server's numbers are those of THROW and RAISERROR. Synapse's own start again at 100,000. */
const USER_RAISED = 50_000;
const withUserRange = (number: number): number => (number > USER_RAISED && number < 100_000 ? USER_RAISED : number);

export function codesOf(text: string, vendor: Vendor | undefined): Codes {
  const numbers = vendor && NUMBERS[vendor];
  const classes = groupsOf(text, CLASSES).flatMap((name) => [name, name.split('.')[0]!]);
  return {
    classes: [...new Set([...classes.filter(isOwnClass), ...classes])],
    numbers: (numbers ? groupsOf(text, numbers).map(Number) : []).map((one) =>
      vendor === 'synapse' ? withUserRange(one) : one,
    ),
    states: groupsOf(text, STATES),
  };
}
