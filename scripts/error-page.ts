/** The text of docs/errors.md. */
import type { Cause } from '../core/errors/error.ts';
import { itemsOf } from '../core/explain/classify.ts';
import { filled } from '../core/explain/explain.ts';
import type { Rule } from '../core/explain/rule.ts';
import { RULES } from '../core/explain/rules/index.ts';

const INTRODUCTION = `# Errors

<!-- Written by scripts/write-error-page.mjs from core/explain/rules. -->

Every error says what happened, why, and what to do, and has a cause that scripts can test. \`loadbook explain\` does the
same for a message from Databricks, Spark, Delta, DuckDB, Snowflake, Synapse, Athena or PostgreSQL:

\`\`\`sh
loadbook explain "Invalid object name 'dbo.orders'."
loadbook explain --json < failure.log
\`\`\`

It exits with 0 even if the message is unknown. In the library it is \`explainMessage(text)\`.

| Field | Holds |
|---|---|
| \`cause\` | One of the causes below. |
| \`summary\`, \`reason\`, \`resolution\` | What happened (at most 200 characters), why, and what to do. |
| \`subject\` | The column, table, function, option or file at fault. |
| \`position\`, \`file\` | The place in the cell, or in the data file. A pasted message has neither. |
| \`schemas\` | The columns of the source and of the table, when they do not pair. |
| \`offenders\` | For a load that a NOT NULL, a CHECK, a length or a cast stopped: up to ten rows at fault, each with its \`problem\`. |
| \`declared\` | The NOT NULL or the length that the message gives for a column. |
| \`meant\`, \`settings\` | The nearest name to a misspelt one, and the options that would decide a value with two readings. |
| \`timeColumns\` | For a key that stands twice, the source's date and time columns. |
| \`raw\` | The warehouse's text, with passwords, tokens, keys and signed addresses replaced by \`[secret]\`. |

To find the rows at fault, the load's query runs once more, for a minute at most. They are not looked for in an UPDATE or a plain
query, for a cast under CASE or \`if\`, or in a dry run on the embedded warehouse whose query reads tables.

Secrets are known by their form or by the name of their setting, so read a message before you pass it on.

## How a message is read

Stack frames, query plans, quoted SQL and the wrappers of JDBC, Simba, Java and Python are set aside, and \`Caused by\`
lines are followed. The error class, the vendor's code and the SQLSTATE decide first. Wording, which is English only,
decides where there is no code or the code covers several kinds of failure.

The tests hold messages captured from Spark, DuckDB and PostgreSQL. The rules for Snowflake, Synapse, Athena and for
what only Databricks says have never run against those services.

## Fixes

\`suggestFixes(error, cells, failedCell)\` gives edits of one cell each. None skips bad rows or drops a column.

| Error | Edit | Not offered |
|---|---|---|
| A name with a hyphen | Puts it in backticks. | |
| A misspelt column, table, function or option | Takes the nearest name. | For a table that is written or dropped, or in ALTER, UPDATE and DELETE. |
| A date or number that reads two ways | Sets \`dateFormat\`, \`timestampFormat\` or \`decimalSeparator\`, one edit for each reading. | When the cell reads several sources. |
| A new column | Adds \`mergeSchema\` or \`WITH SCHEMA EVOLUTION\`. | When columns pair by position. |
| A key twice in a MERGE | Keeps each key's latest row by a date or time column. Rows that tie still stop the merge. | When ON is missing or is more than equalities. |

## Causes that only Loadbook gives
`;

const OWN_CAUSES: Partial<Record<Cause, string>> = {
  'job-not-found': 'No job has that name.',
  'file-changed': 'A file changed while it was being read.',
  'null-key': 'A MERGE would insert a row whose key is NULL.',
  'guard-failed': 'A load did not meet one of its guards, such as `minRows`.',
  unknown: 'No rule fits. The summary shows the core line of the message.',
};

const VENDORS = {
  spark: 'Databricks',
  duckdb: 'DuckDB',
  snowflake: 'Snowflake',
  synapse: 'Synapse',
  athena: 'Athena',
  postgres: 'PostgreSQL',
};

/** Outside code, Markdown would take these for markup. */
const prose = (text: string): string => text.replaceAll(/[<*_`]/g, '\\$&');

function codeLine(label: string, codes: readonly (string | number)[] = []): string[] {
  return codes.length > 0 ? [`- ${label}: ${codes.map((code) => `\`${code}\``).join(', ')}`] : [];
}

function ruleText(rule: Rule): string {
  const [summary, reason, resolution] = [rule.summary, rule.reason, rule.resolution].map((text) =>
    prose(filled(text, {})),
  );
  const lines = [
    ...Object.entries(rule.on ?? {}).map(
      ([vendor, advice]) => `- On ${VENDORS[vendor as keyof typeof VENDORS]}: ${prose(advice)}`,
    ),
    ...codeLine('Classes', itemsOf(rule.classes)),
    ...codeLine(
      'Snowflake codes',
      rule.snowflake?.map((code) => String(code).padStart(6, '0')),
    ),
    ...codeLine('Synapse codes', rule.synapse),
    ...codeLine('SQLSTATE', itemsOf(rule.states)),
    ...codeLine('Unless the wording says otherwise', itemsOf(rule.broad)),
  ];
  return [`**${summary}** ${reason} ${resolution}`, lines.join('\n')].filter(Boolean).join('\n\n');
}

export function errorPage(): string {
  const own = Object.entries(OWN_CAUSES).map(([cause, meaning]) => `| \`${cause}\` | ${meaning} |`);
  const sections = [...new Set(RULES.map(({ cause }) => cause))]
    .sort()
    .flatMap((cause) => [`## ${cause}`, ...RULES.filter((rule) => rule.cause === cause).map(ruleText)]);
  return `${INTRODUCTION}\n${[['| Cause | Meaning |', '|---|---|', ...own].join('\n'), ...sections].join('\n\n')}\n`;
}
