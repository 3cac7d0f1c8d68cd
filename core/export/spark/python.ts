/** The Python that every PySpark script starts with. */
import { FILE } from './files.ts';

export const HELPERS = String.raw`spark = (
    SparkSession.builder.config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
    .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
    .getOrCreate()
)
spark.conf.set("spark.sql.ansi.enabled", "true")
spark.conf.set("spark.sql.variable.substitute", "false")
spark.conf.set("spark.sql.legacy.javaCharsets", "true")
# Otherwise a row with too few or too many fields can pass unnoticed.
spark.conf.set("spark.sql.csv.parser.columnPruning.enabled", "false")

FACTS = "struct(_metadata.file_path, _metadata.file_name, _metadata.file_size, _metadata.file_modification_time) AS ${FILE}"


def run(statement):
    return spark.sql(statement).collect()


def value(expression):
    return run(f"SELECT {expression}")[0][0]


def quoted(name):
    return "${'`'}" + name.replace("${'`'}", "${'``'}") + "${'`'}"


def declare(name, text):
    run(f"DECLARE OR REPLACE VARIABLE {quoted(name)} STRING")
    run(f"SET VAR {quoted(name)} = CAST(X'{text.encode().hex()}' AS STRING)")


def unglob(path):
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", path)


def open_files(view, file_format, path, **options):
    rows = spark.read.format(file_format).options(**options).load(path if file_format == "delta" else unglob(path))
    rows.selectExpr("*", FACTS).createOrReplaceTempView(view)


def whole_files(paths, file_format, options):
    """Spark pairs CSV columns by position, so files are read in groups that have the same columns."""
    groups = {}
    for path in paths:
        reader = spark.read.format(file_format).options(**options)
        # Spark cannot find the header of a CSV file with a bracket in its name while multiLine is on.
        schema = (reader.option("multiLine", False) if file_format == "csv" and "[" in path else reader).load(path).schema
        if file_format in ("csv", "json"):
            schema = StructType([StructField(name, StringType()) for name in schema.names])
        if schema.names:
            groups.setdefault(schema.json(), (schema, []))[1].append(path)
    for schema, group in groups.values():
        yield group[0], spark.read.format(file_format).options(**options).schema(schema).load(group).selectExpr("*", FACTS)


def read_files(view, chosen, file_format, columns, options, parts=whole_files, skip_others=False):
    """Reads the chosen files as text, and pairs their columns by name."""
    paths = [unglob(unquote(uri)) for uri in value(f"map_keys(map_filter({chosen}, (uri, file) -> file.size > 0))")]
    nothing = [f"CAST(NULL AS {kind}) AS {quoted(name)}" for name, kind in columns.items()]
    facts = "STRUCT<file_path: STRING, file_name: STRING, file_size: BIGINT, file_modification_time: TIMESTAMP>"
    rows = spark.range(0).selectExpr(*nothing, f"CAST(NULL AS {facts}) AS ${FILE}")
    known = {name.lower(): name for name in columns}
    for path, part in parts(paths, file_format, options):
        found = part.columns[:-1]
        names = list(columns) if options.get("header") == "false" else [name.strip() for name in found]
        pairs = [(own, known[name.lower()]) for own, name in zip(found, names) if name.lower() in known]
        if len(pairs) < len(found) and not skip_others:
            raise ValueError(f"{path} has a new column among {found}.")
        items = [f"CAST({quoted(own)} AS {columns[name]}) AS {quoted(name)}" for own, name in pairs]
        rows = rows.unionByName(part.selectExpr(*items, "${FILE}"), allowMissingColumns=True)
    rows.createOrReplaceTempView(view)`;

/** For scripts whose files have rows above the header or below the table. */
export const FRAMED_FILES = String.raw`def framed_files(paths, _, options):
    """Spark cannot skip titles or a footer. With multiLine it reads a file in one piece and in order, so they can be cut off."""
    for path in paths:
        titles = sum(1 for (line,) in spark.read.text(path).head(int(options.get("skipRows", 0))) if line.strip("\0 \t"))

        def table(width):
            schema = ", ".join([*(f"_c{index} STRING" for index in range(width)), "broken STRING"])
            lenient = {**options, "header": False, "mode": "PERMISSIVE", "columnNameOfCorruptRecord": "broken"}
            return spark.read.options(**lenient).csv(path, schema).selectExpr("*", FACTS).offset(titles)

        first = table(1000).first()
        if first is None:
            continue
        names = [name for name in first[:1000] if name is not None]
        has_header = options["header"] == "true"
        rows = table(len(names)).offset(int(has_header))
        rows = rows.limit(max(0, rows.count() - int(options.get("skipFooter", 0))))
        fault = "false" if options["mode"] == "DROPMALFORMED" else "raise_error(concat(${FILE}.file_name, ' has a malformed row: ', broken))"
        rows = rows.where(f"CASE WHEN broken IS NULL THEN true ELSE {fault} END").drop("broken")
        yield path, rows.toDF(*names, "${FILE}") if has_header else rows`;
