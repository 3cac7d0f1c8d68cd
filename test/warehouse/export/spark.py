"""Runs exported scripts on one Spark."""

import json
import re
import runpy
import sys
from urllib.parse import unquote

from pyspark.sql import SparkSession
from serve import serve

builder = SparkSession.builder
for name, setting in json.loads(sys.argv[1]).items():
    builder = builder.config(name, setting)
spark = builder.getOrCreate()
spark.sparkContext.setLogLevel("OFF")
spark.conf.set("spark.sql.legacy.javaCharsets", "true")

TEXT = r"'(?:[^'\\]|\\.)*'"
READ_FILES = re.compile(rf"read_files\((\w+(?: \|\| {TEXT})?),((?:\s*\w+ => {TEXT},?)+)\)")
METADATA = "struct(_metadata.file_path, _metadata.file_name, _metadata.file_size, _metadata.file_modification_time)"


def with_metadata(rows, *more):
    return rows.selectExpr("*", *more, f"{METADATA} AS file").withColumnRenamed("file", "_metadata")


def one_file(reader, kind, path, options):
    if kind not in ("csv", "json"):
        return reader.load(path)
    header = {**options, "multiLine": False} if "[" in path else options
    names = spark.read.format(kind).options(**header).load(path).columns
    return reader.load(path, schema=", ".join(f"`{name}` STRING" for name in names))


def read_files(call):
    """Stands in for Databricks' read_files, as documented: columns pair by name, and others are rescued."""
    pairs = re.findall(rf"(\w+) => ({TEXT})", call[2])
    root, *values = spark.sql(f"SELECT {call[1]}, {', '.join(value for _, value in pairs)}").first()
    options = dict(zip((name for name, _ in pairs), values))
    kind, schema, rescued = options.pop("format"), options.pop("schema", None), options.pop("rescuedDataColumn", None)
    reader = spark.read.options(**options).format("org.apache.spark.sql.avro.AvroFileFormat" if kind == "avro" else kind)
    if schema is None:
        rows = with_metadata(reader.load(root))
    else:
        rows = spark.createDataFrame([], schema)
        known = [name.lower() for name in rows.columns]
        for (uri,) in spark.read.format("binaryFile").options(**options).load(root).select("_metadata.file_path").collect():
            part = one_file(reader, kind, re.sub(r"[\[\]]", r"\\\g<0>", unquote(uri)), options)
            strange = "'strange'" if any(name.lower() not in known for name in part.columns) else "CAST(NULL AS STRING)"
            rows = rows.unionByName(with_metadata(part, f"{strange} AS {rescued}"), allowMissingColumns=True)
    view = re.sub(r"\W", "_", f"{call[1]}_{kind}")
    rows.createOrReplaceTempView(view)
    return view


def statements(texts):
    for text in texts:
        spark.sql(READ_FILES.sub(read_files, text)).collect()


def script(path):
    sys.argv = [path]
    runpy.run_path(path)


def table(name):
    rows = spark.table(name)
    texts = rows.select([rows[index].cast("string") for index in range(len(rows.columns))])
    return [rows.columns, [list(row) for row in texts.collect()]]


def clear(_):
    for (schema,) in spark.sql("SHOW SCHEMAS").collect():
        if schema != "default":
            spark.sql(f"DROP SCHEMA `{schema.strip('`')}` CASCADE")
    for table in spark.sql("SHOW TABLES").where("NOT isTemporary").collect():
        spark.sql(f"DROP TABLE `{table.tableName}`")


serve(statements, script, table, clear)
