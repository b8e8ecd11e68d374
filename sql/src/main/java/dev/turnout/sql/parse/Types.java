package dev.turnout.sql.parse;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads a type, by ksqlDB's names and Lenses'. */
public final class Types {
    private static final int DEEPEST = 20;
    private static final Map<String, DataType> PLAIN = Map.ofEntries(
            Map.entry("INT", DataTypes.IntegerType), Map.entry("INTEGER", DataTypes.IntegerType),
            Map.entry("LONG", DataTypes.LongType), Map.entry("BIGINT", DataTypes.LongType),
            Map.entry("FLOAT", DataTypes.FloatType), Map.entry("DOUBLE", DataTypes.DoubleType),
            Map.entry("STRING", DataTypes.StringType), Map.entry("VARCHAR", DataTypes.StringType),
            Map.entry("BOOLEAN", DataTypes.BooleanType), Map.entry("BYTES", DataTypes.BinaryType),
            Map.entry("DATE", DataTypes.DateType), Map.entry("TIMESTAMP", DataTypes.TimestampType));

    private Types() {}

    /** The type of a field as the catalogue has it. */
    public static DataType of(String text) {
        return parse(new Scanner(text));
    }

    static DataType parse(Scanner in) {
        return parse(in, 0);
    }

    private static DataType parse(Scanner in, int depth) {
        Fragment name = in.identifier("a type");
        if (depth > DEEPEST) {
            throw name.error("a type is limited to " + DEEPEST + " levels");
        }
        return switch (name.text()) {
            case "DECIMAL" -> decimal(name, in);
            case "ARRAY" -> DataTypes.createArrayType(inAngles(in, () -> parse(in, depth + 1)));
            case "MAP" ->
                inAngles(in, () -> {
                    DataType key = parse(in, depth + 1);
                    in.require(",");
                    return DataTypes.createMapType(key, parse(in, depth + 1));
                });
            case "STRUCT" ->
                inAngles(in, () -> {
                    List<StructField> fields = in.list(() ->
                            DataTypes.createStructField(in.identifier("a field").text(), parse(in, depth + 1), true));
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
                        .orElseThrow(
                                () -> name.error(
                                        "the type " + name.text()
                                                + " is not supported; there are BOOLEAN, INT, BIGINT, DOUBLE, DECIMAL, STRING, BYTES, DATE, TIMESTAMP, ARRAY, MAP and STRUCT"));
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

    /** As a script would write it. */
    public static String name(DataType type) {
        if (type instanceof StructType struct) {
            return Stream.of(struct.fields())
                    .map(field -> field.name() + " " + name(field.dataType()))
                    .collect(joining(", ", "STRUCT<", ">"));
        }
        if (type instanceof MapType map) {
            return "MAP<" + name(map.keyType()) + ", " + name(map.valueType()) + ">";
        }
        return type instanceof ArrayType list
                ? "ARRAY<" + name(list.elementType()) + ">"
                : type.sql().replace("BINARY", "BYTES");
    }
}
