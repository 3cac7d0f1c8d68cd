import { typeName } from '../../sql/types.ts';
import { commented, headerText } from '../comments.ts';
import { scriptBody } from '../layout.ts';
import { skipsOthers, type FileSet } from '../reading/file-set.ts';
import { setsOf, type NotebookPlan } from '../plan/steps.ts';
import { FOLDER, namesOf, readerOptions } from './files.ts';
import { FRAMED_FILES, HELPERS } from './python.ts';
import { SparkWriter, type SparkHost } from './writer.ts';

const USAGE = `Run it on Spark 4 with Delta Lake and a catalog that lasts from run to run:
  spark-submit --packages io.delta:delta-spark_4.1_2.13:4.3.1 SCRIPT [--folder DIR] [--param NAME=VALUE]...`;

const text = (value: string): string => JSON.stringify(value);

/** SQL as it is, between triple quotes, wherever Python reads that back unchanged. */
function sqlText(statement: string): string {
  if (/"""|[^\P{Cc}\n\t]/u.test(statement)) return text(statement);
  return /[\n"\\]/.test(statement) ? `r"""\n${statement.trimStart()}\n"""` : `"${statement}"`;
}

const dictionary = (entries: readonly (readonly [string, string])[]): string =>
  `{${entries.map(([name, value]) => `${text(name)}: ${text(value)}`).join(', ')}}`;

/** Spark has this reader, but knows it as avro only with another package. */
const AVRO = 'org.apache.spark.sql.avro.AvroFileFormat';

const isFramed = ({ format, prepared, options }: FileSet): boolean =>
  format === 'csv' && !prepared && Boolean(options.skipRows || options.skipFooter);

function read(set: FileSet): string {
  const names = namesOf(set);
  const { skipFooter } = set.options;
  const parts = [
    `"${names.text}", "${names.chosen}", "${set.format === 'avro' ? AVRO : set.format}"`,
    dictionary(set.raw.map(({ name, type }) => [name, typeName(type)])),
    dictionary([...readerOptions(set), ...(skipFooter ? [['skipFooter', String(skipFooter)] as const] : [])]),
    ...(isFramed(set) ? ['parts=framed_files'] : []),
    ...(skipsOthers(set) ? ['skip_others=True'] : []),
  ];
  return `read_files(${parts.join(',\n    ')})`;
}

function open(set: FileSet): string {
  const { stored, root } = namesOf(set);
  return set.prepared
    ? `open_files("${stored}", "parquet", os.path.join(HERE, ${text(set.prepared)}))`
    : `open_files("${stored}", "delta", value("${root}"))`;
}

const HOST: SparkHost = {
  fold: (name) => name.replaceAll(/\W/g, '_'),
  hasCatalogs: false,
  hasGeneratedColumns: false,
  defaultSchema: undefined,
  run: (statement) => `run(${sqlText(statement)})`,
  show: (query) => `spark.sql(${sqlText(query)}).show(truncate=False)`,
  list: (set) =>
    `open_files("${namesOf(set).listing}", "binaryFile", value("${namesOf(set).root}"), recursiveFileLookup=${set.selection.deep ? 'True' : 'False'})`,
  read,
  open,
  // Only the first line of each call moves, since the others may lie inside a string of the user's.
  onlyIf: (condition, code) => [`if value(${text(condition)}):`, ...code.map((call) => `    ${call}`)],
};

export function pysparkScript(plan: NotebookPlan, name: string, notes: string[], folder = '.'): string {
  const writer = new SparkWriter(plan, HOST, notes);
  const body = scriptBody(plan, { mark: '#', quotes: false, notes, write: writer.write });
  notes.push(...writer.notes);
  const defaults = plan.parameters.live.map((one) => {
    const value = plan.parameters.defaultOf(one);
    return `${text(one)}: ${value === undefined ? 'None' : text(value)}`;
  });
  return `#!/usr/bin/env python3
#
${commented(headerText(name, USAGE, [...new Set(notes)]), '#')}

import argparse
import os
import re
from urllib.parse import unquote

from pyspark.sql import SparkSession
from pyspark.sql.types import StringType, StructField, StructType

HERE = os.path.dirname(os.path.abspath(__file__))
PARAMETERS = {${defaults.join(', ')}}

parser = argparse.ArgumentParser()
parser.add_argument("--folder", default=os.path.join(HERE, ${text(folder)}))
parser.add_argument("--param", action="append", default=[], metavar="NAME=VALUE")
flags = parser.parse_args()
PARAMETERS.update(pair.split("=", 1) for pair in flags.param)

${[HELPERS, ...(setsOf(plan).some(isFramed) ? [FRAMED_FILES] : [])].join('\n\n\n')}


declare("${FOLDER}", flags.folder if re.match(r"\\w\\w+:", flags.folder) else os.path.abspath(flags.folder))
for parameter, given in PARAMETERS.items():
    if given is None:
        parser.error(f"Pass --param {parameter}=VALUE.")
    declare(f"param_{parameter}", given)
${writer.setup.join('\n')}

${body}
`;
}
