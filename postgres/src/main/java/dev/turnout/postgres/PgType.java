package dev.turnout.postgres;

import dev.turnout.sql.format.Typed;
import dev.turnout.sql.parse.Types;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/** The types of Postgres that values travel as. */
enum PgType {
    BOOL(16, 1000, 1, "boolean", "BOOLEAN"),
    BYTEA(17, 1001, -1, "bytea", "BYTES"),
    INT8(20, 1016, 8, "bigint", "BIGINT", "oid"),
    INT2(21, 1005, 2, "smallint", "SMALLINT"),
    INT4(23, 1007, 4, "integer", "INT", "int"),
    TEXT(
            25,
            1009,
            -1,
            "text",
            "STRING",
            "varchar",
            "character varying",
            "character",
            "char",
            "bpchar",
            "name",
            "uuid",
            "regtype",
            "regclass",
            "regproc",
            "regnamespace"),
    JSON(114, 199, -1, "json", "STRING", "jsonb"),
    FLOAT4(700, 1021, 4, "real", "FLOAT"),
    FLOAT8(701, 1022, 8, "double precision", "DOUBLE", "float"),
    DATE(1082, 1182, 4, "date", "DATE"),
    TIME(1083, 1183, 8, "time without time zone", "TIME"),
    TIMESTAMPTZ(1184, 1185, 8, "timestamp with time zone", "TIMESTAMP", "timestamp", "timestamp without time zone"),
    NUMERIC(1700, 1231, -1, "numeric", "DECIMAL(38, 18)", "decimal");

    /** Binary dates and times count from the year 2000. */
    static final int EPOCH_DAY = 10_957;

    static final long EPOCH_MICROS = EPOCH_DAY * 86_400_000_000L;

    final int oid;
    final int arrayOid;
    final int size;
    final String formal;
    final String ours;
    private final String names;

    PgType(int oid, int arrayOid, int size, String formal, String ours, String... others) {
        this.oid = oid;
        this.arrayOid = arrayOid;
        this.size = size;
        this.formal = formal;
        this.ours = ours;
        names = "," + label() + "," + formal + "," + String.join(",", others) + ",";
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Optional<PgType> named(String name) {
        return Stream.of(values())
                .filter(type -> type.names.contains("," + name + ","))
                .findFirst();
    }

    /** A flat array has its items' type; see {@link #isArray}. Any other nested value is JSON. */
    static PgType of(DataType type) {
        if (Typed.isNested(type)) {
            return isArray(type) ? of(((ArrayType) type).elementType()) : JSON;
        }
        return type instanceof DecimalType
                ? NUMERIC
                : type.equals(Types.TIME)
                        ? TIME
                        : switch (type.typeName()) {
                            case "boolean" -> BOOL;
                            case "binary" -> BYTEA;
                            case "long" -> INT8;
                            case "byte", "short" -> INT2;
                            case "integer" -> INT4;
                            case "float" -> FLOAT4;
                            case "double" -> FLOAT8;
                            case "date" -> DATE;
                            case "timestamp", "timestamp_ntz" -> TIMESTAMPTZ;
                            default -> TEXT;
                        };
    }

    static boolean isArray(DataType type) {
        return type instanceof ArrayType list && !Typed.isNested(list.elementType());
    }

    static int oidOf(DataType type) {
        return isArray(type) ? of(type).arrayOid : of(type).oid;
    }

    static int sizeOf(DataType type) {
        return isArray(type) ? -1 : of(type).size;
    }

    static int modifierOf(DataType type) {
        return type instanceof DecimalType decimal ? (decimal.precision() << 16) + decimal.scale() + 4 : -1;
    }
}
