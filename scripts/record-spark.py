"""Adds Spark's answers to the recorded cases in test/fixtures/spark.

    python scripts/record-spark.py TOPIC < queries.sql

It reads one case a line, and needs pyspark 4.1 and Java 17. A case that the topic already has is recorded afresh.

- A case is a query, or statements parted by ` ; `, of which the last one's answer counts. Each starts with no tables.
- For syntax that only Databricks has, end the line with `-- Spark: ` and a query that means the same.
- Tables need Delta Lake: name the folder of its jars in DELTA_JARS. `npm run test:warehouse` leaves one in .cache.
"""
import decimal
import hashlib
import json
import os
import pathlib
import sys
import tempfile
import time

# PySpark converts timestamps to the zone of this process.
os.environ.update(TZ="UTC", SPARK_LOCAL_IP="127.0.0.1")
time.tzset()

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": "1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}

DELTA_SETTINGS = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.sources.default": "delta",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.databricks.delta.stats.collect": "false",
    "spark.sql.codegen.wholeStage": "false",
}


def timestamp(value, _):
    return value.isoformat(" ", "microseconds")


def floating(value, _):
    return json.dumps(value)


# The forms of `Value` in core/results/result.ts, by the name of the type's class.
WRITERS = {
    "BooleanType": lambda value, _: value,
    "FloatType": floating,
    "DoubleType": floating,
    "DecimalType": lambda value, _: f"{decimal.Decimal(value):f}",
    "BinaryType": lambda value, _: value.hex(),
    "TimestampType": timestamp,
    "TimestampNTZType": timestamp,
    "DayTimeIntervalType": lambda value, _: str(value.total_seconds()),
    "VariantType": lambda value, _: value.toJson(),
    "ArrayType": lambda value, type: [written(item, type.elementType) for item in value],
    "MapType": lambda value, type: {written(key, type.keyType): written(item, type.valueType) for key, item in value.items()},
    "StructType": lambda value, type: dict(zip(type.names, cells(value, type))),
}


def written(value, type):
    if value is None:
        return None
    writer = WRITERS.get(type.__class__.__name__)
    return writer(value, type) if writer else str(value)


def cells(row, schema):
    return [written(value, field.dataType) for value, field in zip(row, schema)]


def drop_tables(spark):
    for view in spark.sql("SHOW VIEWS").collect():
        spark.sql(f"DROP VIEW {view.viewName}")
    for table in spark.sql("SHOW TABLES").collect():
        spark.sql(f"DROP TABLE {table.tableName}")


def answer(spark, case):
    *setup, last = case.split("-- Spark: ")[-1].split(" ; ")
    try:
        for statement in setup:
            spark.sql(statement)
        frame = spark.sql(last)
        rows = [cells(row, frame.schema) for row in frame.collect()]
        return {"names": frame.columns, "types": [type for _, type in frame.dtypes], "rows": rows}
    except PySparkException as error:
        return {"error": error.getCondition() or error.__class__.__name__}
    except Py4JJavaError as error:
        return {"error": error.java_exception.getClass().getSimpleName()}
    finally:
        if setup:
            drop_tables(spark)


def start(folder):
    settings = {**SETTINGS, "spark.sql.warehouse.dir": folder}
    if jars := os.environ.get("DELTA_JARS"):
        settings |= {**DELTA_SETTINGS, "spark.driver.extraClassPath": os.path.join(jars, "*")}
    spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    return spark


def record(topic):
    file = pathlib.Path(__file__).parent.parent / "test" / "fixtures" / "spark" / f"{topic}.jsonl"
    lines = file.read_text("utf-8").split("\n") if file.exists() else []
    cases = {case["sql"]: case for case in map(json.loads, filter(None, lines))}
    with tempfile.TemporaryDirectory() as folder:
        spark = start(folder)
        for sql in filter(None, map(str.strip, sys.stdin)):
            id = f"{topic}-{hashlib.sha1(sql.encode()).hexdigest()[:6]}"
            cases[sql] = {"id": id, "topic": topic, "sql": sql, **answer(spark, sql)}
    file.write_text("".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases.values()), "utf-8")


if __name__ == "__main__":
    record(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
