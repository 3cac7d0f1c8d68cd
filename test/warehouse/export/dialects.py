"""Parses exported scripts with sqlglot and runs them on fakesnow."""

import os
import re

# The connector would otherwise probe cloud metadata addresses.
os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

import fakesnow
import snowflake.connector
import sqlglot
from serve import serve
from snowflake.connector.telemetry_oob import TelemetryService
from sqlglot import exp

TelemetryService.get_instance().disable()


def parse(request):
    """The statements that sqlglot passed over, and all the names that it found."""
    trees = [tree for tree in sqlglot.parse(request["script"], read=request["dialect"]) if tree]
    return {
        "unparsed": [node.sql(comments=False) for tree in trees for node in tree.find_all(exp.Command)],
        "names": sorted({node.name for tree in trees for node in tree.find_all(exp.Identifier)}),
    }


def spell(value):
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)


def connect(database):
    schema = database and "PUBLIC"
    return snowflake.connector.connect(
        database=database, schema=schema, session_parameters={"CLIENT_TELEMETRY_ENABLED": False}
    )


def fail(request):
    """The message of a statement that must fail."""
    with fakesnow.patch():
        try:
            connect(request["database"]).cursor().execute(request["statement"])
        except snowflake.connector.Error as error:
            return str(error)


def run(request):
    os.chdir(request["folder"])
    with fakesnow.patch():
        connection = connect("TEST")
        cursor = connection.cursor()
        for database in request["databases"]:
            cursor.execute(f"CREATE DATABASE {database}")
        # fakesnow's MERGE writes to a database of its own, which it cannot do inside a transaction.
        connection.execute_string(re.sub(r"(?m)^(BEGIN|COMMIT);$", "", request["script"]))

        def table(name):
            rows = cursor.execute(f"SELECT * FROM {name}").fetchall()
            return [[column.name for column in cursor.description], [[spell(value) for value in row] for row in rows]]

        return [table(name) for name in request["tables"]]


serve(parse, fail, run)
