package dev.turnout.sql.parse;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads a type, by ksqlDB's names and Lenses'. */
public final class Types {
    /** Spark has no time of day. This type holds one as the microseconds since midnight. */
    public static final DataType TIME =
            DataTypes.createDayTimeIntervalType(DayTimeIntervalType.HOUR(), DayTimeIntervalType.SECOND());

    /** That of a column with all of a message's headers. */
    public static final DataType HEADERS = DataTypes.createArrayType(
            new StructType().add("KEY", DataTypes.StringType).add("VALUE", DataTypes.BinaryType));

    private static final int DEEPEST = 20;
    private static final Map<String, DataType> PLAIN = Map.ofEntries(
            Map.entry("INT", DataTypes.IntegerType),
            Map.entry("INTEGER", DataTypes.IntegerType),
            Map.entry("LONG", DataTypes.LongType),
            Map.entry("BIGINT", DataTypes.LongType),
            Map.entry("FLOAT", DataTypes.FloatType),
            Map.entry("DOUBLE", DataTypes.DoubleType),
            Map.entry("STRING", DataTypes.StringType),
            Map.entry("VARCHAR", DataTypes.StringType),
            Map.entry("BOOLEAN", DataTypes.BooleanType),
            Map.entry("BYTES", DataTypes.BinaryType),
            Map.entry("DATE", DataTypes.DateType),
            Map.entry("TIME", TIME),
            Map.entry("TIMESTAMP", DataTypes.TimestampType));

    private Types() {}

    /** The type of a field as the catalogue has it. */
    public static DataType of(String text) {
        Scanner in = new Scanner(text);
        in.speak(Dialect.KSQL);
        return parse(in, new Macros());
    }

    static boolean isBuiltIn(String name) {
        return PLAIN.containsKey(name) || name.matches("DECIMAL|ARRAY|MAP|STRUCT");
    }

    static DataType parse(Scanner in, Macros named) {
        return parse(in, named, 0);
    }

    private static DataType parse(Scanner in, Macros named, int depth) {
        Fragment name = in.identifier("a type");
        if (depth > DEEPEST) {
            throw name.error("a type is limited to " + DEEPEST + " levels");
        }
        return switch (name.text()) {
            case "DECIMAL" -> decimal(name, in);
            case "ARRAY" -> DataTypes.createArrayType(inAngles(in, () -> parse(in, named, depth + 1)));
            case "MAP" ->
                inAngles(in, () -> {
                    DataType key = parse(in, named, depth + 1);
                    in.require(",");
                    return DataTypes.createMapType(key, parse(in, named, depth + 1));
                });
            case "STRUCT" ->
                inAngles(in, () -> {
                    List<StructField> fields = in.sees(">")
                            ? List.of()
                            : in.list(() -> DataTypes.createStructField(
                                    in.identifier("a field").text(), parse(in, named, depth + 1), true));
                    if (fields.stream()
                                    .map(field -> field.name().toLowerCase(Locale.ROOT))
                                    .distinct()
                                    .count()
                            < fields.size()) {
                        throw name.error("this STRUCT names a field twice");
                    }
                    return DataTypes.createStructType(fields);
                });
            default -> {
                if (name.text().equals("VARCHAR") && in.sees("(")) {
                    var unused = in.inParentheses(() -> in.name("a length"));
                }
                yield Optional.ofNullable(PLAIN.get(name.text()))
                        .or(() -> named.type(name.text()).map(Types::of))
                        .orElseThrow(
                                () -> name.error(
                                        "the type " + name.text()
                                                + " is not supported; there are BOOLEAN, INT, BIGINT, DOUBLE, DECIMAL, STRING, BYTES, DATE, TIME, TIMESTAMP, ARRAY, MAP, STRUCT, and those of CREATE TYPE"));
            }
        };
    }

    private static DataType decimal(Fragment name, Scanner in) {
        List<Integer> sizes = in.inParentheses(() -> in.number("a number of digits", DecimalType.MAX_PRECISION()));
        int scale = sizes.size() == 1 ? 0 : sizes.get(1);
        if (sizes.size() > 2 || sizes.get(0) < Math.max(1, scale)) {
            throw name.error("DECIMAL takes a precision from 1, and a scale that is no larger");
        }
        return DataTypes.createDecimalType(sizes.get(0), scale);
    }

    private static DataType inAngles(Scanner in, Supplier<DataType> inner) {
        in.require("<");
        DataType type = inner.get();
        in.require(">");
        return type;
    }

    /** For people to read. */
    public static String name(DataType type) {
        return spelled(type, UnaryOperator.identity());
    }

    /** As a script must write it. */
    public static String sql(DataType type) {
        return spelled(type, Types::quoted);
    }

    /** A name, in backticks if it needs them. */
    public static String quoted(String name) {
        return name.matches("[A-Z_][A-Z0-9_]*") ? name : "`" + name.replace("`", "``") + "`";
    }

    private static String spelled(DataType type, UnaryOperator<String> names) {
        if (type instanceof StructType struct) {
            return Stream.of(struct.fields())
                    .map(field -> names.apply(field.name()) + " " + spelled(field.dataType(), names))
                    .collect(joining(", ", "STRUCT<", ">"));
        }
        if (type instanceof MapType map) {
            return "MAP<" + spelled(map.keyType(), names) + ", " + spelled(map.valueType(), names) + ">";
        }
        return type instanceof ArrayType list
                ? "ARRAY<" + spelled(list.elementType(), names) + ">"
                : type.equals(TIME) ? "TIME" : type.sql().replace("BINARY", "BYTES");
    }
}
