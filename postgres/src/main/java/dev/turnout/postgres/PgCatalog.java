package dev.turnout.postgres;

import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.instant.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The tables of {@code pg_catalog} and {@code information_schema} that clients look at. Each view is a plain table in {@code public}. */
final class PgCatalog {
    /** Of kinds of object that Turnout has none of. */
    static final Pattern OF_NOTHING = Pattern.compile(
            "pg_(attrdef|auth_members|collation|constraint|depend|enum|extension|foreign_\\w+|index|indexes|inherits|matviews|partitioned_table|policy|proc"
                    + "|publication\\w*|range|rewrite|sequences?|statistic_ext|trigger|views)|key_column_usage|table_constraints|referential_constraints|routines");

    private static final int OWNER = 10;
    private static final int SYSTEM = 11;
    private static final int PUBLIC = 2200;

    /** Each table's columns, each with the value that it has unless a row says otherwise. One without a value is a text that is NULL. */
    private static final Map<String, String> COLUMNS =
            """
    pg_namespace oid=0 nspname nspowner=10 nspacl=[]
    pg_class oid=0 relname relnamespace=2200 relkind=r relowner=10 relam=0 reltype=0 reloftype=0 reltablespace=0 reltoastrelid=0 \
    relchecks=0 relnatts=0 relpages=0 reltuples=-1 relhasindex=false relhasrules=false relhastriggers=false relhassubclass=false \
    relrowsecurity=false relforcerowsecurity=false relispartition=false relpersistence=p relreplident=d relacl=[] reloptions=[] relpartbound
    pg_attribute attrelid=0 attname atttypid=0 attnum=0 attlen=0 atttypmod=-1 attndims=0 attcollation=0 attnotnull=false \
    atthasdef=false attisdropped=false attislocal=true attidentity= attgenerated= attstorage=p attcompression= attstattarget=-1 attacl=[]
    pg_type oid=0 typname typnamespace=11 typowner=10 typlen=-1 typtype=b typcategory=U typdelim=, typelem=0 typarray=0 typrelid=0 \
    typbasetype=0 typtypmod=-1 typndims=0 typcollation=0 typnotnull=false typdefault typinput= typreceive=
    pg_database oid=1 datname=turnout datdba=10 encoding=6 datcollate=C datctype=C datistemplate=false datallowconn=true dattablespace=0 datacl=[]
    pg_roles oid=10 rolname=turnout rolsuper=false rolinherit=true rolcreaterole=false rolcreatedb=false rolcanlogin=true \
    rolconnlimit=-1 rolvaliduntil rolreplication=false rolbypassrls=false
    pg_settings name setting
    pg_tables schemaname=public tablename tableowner=turnout tablespace hasindexes=false hasrules=false hastriggers=false
    pg_description objoid=0 classoid=0 objsubid=0 description
    pg_attrdef oid=0 adrelid=0 adnum=0 adbin
    pg_am oid=0 amname
    pg_tablespace oid=0 spcname
    information_schema.schemata catalog_name=turnout schema_name schema_owner=turnout
    information_schema.tables table_catalog=turnout table_schema=public table_name table_type is_insertable_into=NO
    information_schema.views table_catalog table_schema table_name view_definition
    information_schema.columns table_catalog=turnout table_schema=public table_name column_name ordinal_position=0 column_default \
    is_nullable=YES data_type character_maximum_length=# numeric_precision=# numeric_scale=# datetime_precision=# udt_schema=pg_catalog udt_name
    """.lines().map(line -> line.split(" ", 2)).collect(Collectors.toMap(line -> line[0], line -> line[1]));

    private final List<Table> views;
    private final Map<String, String> settings;

    PgCatalog(List<Table> views, Map<String, String> settings) {
        this.views = views;
        this.settings = settings;
    }

    static boolean isOne(String name) {
        return name.startsWith("pg_") || name.equals("information_schema");
    }

    /** Postgres folds names to lower case, where Turnout folds them to upper. */
    static String folded(String name) {
        return name.equals(name.toUpperCase(Locale.ROOT)) ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** It stays the same while other views come and go. */
    static int oidOf(String relation) {
        return 16_384 + (relation.toLowerCase(Locale.ROOT).hashCode() & 0x3FFFFFFF);
    }

    Optional<Table> table(String name) {
        return Optional.ofNullable(COLUMNS.get(name)).map(declared -> {
            List<String[]> columns = Stream.of(declared.split(" "))
                    .map(column -> column.split("=", 2))
                    .toList();
            StructType schema = new StructType(columns.stream()
                    .map(column ->
                            DataTypes.createStructField(column[0], typeOf(column.length == 1 ? "" : column[1]), true))
                    .toArray(StructField[]::new));
            return new Table(
                    name,
                    schema,
                    null,
                    rows(name)
                            .<@Nullable Object[]>map(row -> columns.stream()
                                    .map(column -> {
                                        Object value = row.containsKey(column[0])
                                                ? row.get(column[0])
                                                : column.length == 1 || column[1].matches("#|\\[]") ? null : column[1];
                                        return value == null
                                                ? null
                                                : Trees.cast(
                                                                new org.apache.spark.sql.catalyst.expressions.Literal(
                                                                        UTF8String.fromString(value.toString()),
                                                                        DataTypes.StringType),
                                                                schema.apply(column[0])
                                                                        .dataType())
                                                        .eval(InternalRow.empty());
                                    })
                                    .toArray())
                            .toList());
        });
    }

    private static DataType typeOf(String usual) {
        return usual.matches("-?\\d+|#")
                ? DataTypes.IntegerType
                : usual.matches("true|false")
                        ? DataTypes.BooleanType
                        : usual.equals("[]") ? DataTypes.createArrayType(DataTypes.StringType) : DataTypes.StringType;
    }

    private Stream<Map<String, Object>> rows(String table) {
        Map<String, Integer> schemas =
                new TreeMap<>(Map.of("pg_catalog", SYSTEM, "public", PUBLIC, "information_schema", 13_000));
        return switch (table) {
            case "pg_namespace", "information_schema.schemata" ->
                schemas.entrySet().stream()
                        .map(schema -> Map.of(
                                "oid", schema.getValue(), "nspname", schema.getKey(), "schema_name", schema.getKey()));
            case "pg_class", "pg_tables", "information_schema.tables" ->
                views.stream()
                        .map(view -> Map.of(
                                "oid",
                                oidOf(view.name()),
                                "relname",
                                folded(view.name()),
                                "relnatts",
                                view.visible(),
                                "tablename",
                                folded(view.name()),
                                "table_name",
                                folded(view.name()),
                                "table_type",
                                "BASE TABLE"));
            case "pg_attribute", "information_schema.columns" ->
                views.stream()
                        .flatMap(view -> IntStream.range(0, view.visible()).mapToObj(i -> column(view, i)));
            case "pg_type" ->
                Stream.of(PgType.values())
                        .flatMap(type -> Stream.of(
                                Map.of(
                                        "oid",
                                        type.oid,
                                        "typname",
                                        type.label(),
                                        "typlen",
                                        type.size,
                                        "typarray",
                                        type.arrayOid),
                                Map.of(
                                        "oid",
                                        type.arrayOid,
                                        "typname",
                                        "_" + type.label(),
                                        "typelem",
                                        type.oid,
                                        "typcategory",
                                        "A",
                                        "typinput",
                                        "pg_catalog.array_in",
                                        "typreceive",
                                        "array_recv")));
            case "pg_database", "pg_roles" -> Stream.of(Map.of("datdba", OWNER));
            case "pg_settings" ->
                settings.entrySet().stream()
                        .map(setting -> Map.of("name", setting.getKey(), "setting", setting.getValue()));
            default -> Stream.empty();
        };
    }

    private static Map<String, Object> column(Table view, int index) {
        StructField field = view.schema().fields()[index];
        DataType type = field.dataType();
        boolean array = PgType.isArray(type);
        Map<String, Object> row = new HashMap<>(Map.of(
                "attrelid",
                oidOf(view.name()),
                "attname",
                folded(field.name()),
                "atttypid",
                PgType.oidOf(type),
                "attnum",
                index + 1,
                "attlen",
                PgType.sizeOf(type),
                "atttypmod",
                PgType.modifierOf(type),
                "attndims",
                array ? 1 : 0));
        row.putAll(Map.of(
                "table_name",
                folded(view.name()),
                "column_name",
                folded(field.name()),
                "ordinal_position",
                index + 1,
                "data_type",
                array ? "ARRAY" : PgType.of(type).formal,
                "udt_name",
                (array ? "_" : "") + PgType.of(type).label()));
        if (type instanceof DecimalType decimal) {
            row.putAll(Map.of("numeric_precision", decimal.precision(), "numeric_scale", decimal.scale()));
        }
        return row;
    }
}
