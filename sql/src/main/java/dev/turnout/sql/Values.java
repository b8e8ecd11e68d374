package dev.turnout.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.turnout.core.record.Labels;
import dev.turnout.core.record.UnreadableException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spark's internal values, to and from text and JSON. */
final class Values {
    static final Map<String, DataType> TYPES = Map.of(
            "int",
            DataTypes.IntegerType,
            "integer",
            DataTypes.IntegerType,
            "long",
            DataTypes.LongType,
            "bigint",
            DataTypes.LongType,
            "float",
            DataTypes.FloatType,
            "double",
            DataTypes.DoubleType,
            "string",
            DataTypes.StringType,
            "boolean",
            DataTypes.BooleanType);

    private static final String NULL = "\1";

    private Values() {}

    /** Empty for a type that cannot be a key or a column. */
    static Optional<String> cqlType(DataType type) {
        return Optional.ofNullable(
                type instanceof DecimalType
                        ? "decimal"
                        : switch (type.simpleString()) {
                            case "tinyint", "smallint", "int" -> "int";
                            case "bigint", "boolean" -> type.simpleString();
                            case "float", "double" -> "double";
                            case "string", "date", "timestamp", "void" -> "text";
                            default -> null;
                        });
    }

    /** Equal values give equal text, and none holds the separator of keys. */
    static String toText(@Nullable Object value) {
        if (value instanceof Double number) {
            return Double.toString(number + 0.0);
        }
        if (value instanceof Float number) {
            return Float.toString(number + 0.0f);
        }
        return value == null
                ? NULL
                : value.toString().replace("\2", "\2c").replace("\1", "\2b").replace("\0", "\2a");
    }

    static @Nullable Object fromText(String text, DataType type) {
        if (text.equals(NULL)) {
            return null;
        }
        return type instanceof DecimalType decimal
                ? decimal(new BigDecimal(text), decimal)
                : switch (type.simpleString()) {
                    case "tinyint" -> Byte.valueOf(text);
                    case "smallint" -> Short.valueOf(text);
                    case "int", "date" -> Integer.valueOf(text);
                    case "bigint", "timestamp" -> Long.valueOf(text);
                    case "float" -> Float.valueOf(text);
                    case "double" -> Double.valueOf(text);
                    case "boolean" -> Boolean.valueOf(text);
                    default ->
                        UTF8String.fromString(
                                text.replace("\2a", "\0").replace("\2b", "\1").replace("\2c", "\2"));
                };
    }

    /** Null if it does not fit, as in Spark. */
    static @Nullable Decimal decimal(BigDecimal value, DecimalType type) {
        BigDecimal scaled = value.setScale(type.scale(), RoundingMode.HALF_UP);
        return scaled.precision() > type.precision() ? null : Decimal.apply(scaled, type.precision(), type.scale());
    }

    static JsonNode toJson(@Nullable Object value, DataType type) {
        if (value instanceof Decimal decimal) {
            return DecimalNode.valueOf(decimal.toJavaBigDecimal());
        }
        if (value instanceof Integer days && type instanceof DateType) {
            return TextNode.valueOf(LocalDate.ofEpochDay(days).toString());
        }
        if (value instanceof Long micros && type instanceof TimestampType) {
            return TextNode.valueOf(DateTimeUtils.microsToInstant(micros).toString());
        }
        if (value instanceof Number number) {
            return value instanceof Double || value instanceof Float
                    ? DoubleNode.valueOf(Double.parseDouble(number.toString()))
                    : LongNode.valueOf(number.longValue());
        }
        return value == null
                ? NullNode.getInstance()
                : value instanceof Boolean truth ? BooleanNode.valueOf(truth) : TextNode.valueOf(value.toString());
    }

    /**
     * Field names match in any letter case, a missing field is null, and a number may come quoted.
     *
     * @throws UnreadableException naming the field that has another type
     */
    static @Nullable Object fromJson(JsonNode json, DataType type, String path) {
        if (json.isNull() || json.isMissingNode()) {
            return null;
        }
        if (type instanceof StructType struct && json.isObject()) {
            return new GenericInternalRow(Stream.of(struct.fields())
                    .map(field -> fromJson(
                            field(json, field.name()),
                            field.dataType(),
                            path.isEmpty() ? field.name() : path + "." + field.name()))
                    .toArray());
        }
        String text = json.asText();
        try {
            Object value = json.isContainerNode()
                    ? null
                    : switch (type.simpleString()) {
                        case "string" -> UTF8String.fromString(text);
                        case "int" -> whole(text).intValueExact();
                        case "bigint" -> whole(text).longValueExact();
                        case "float" -> Float.valueOf(text);
                        case "double" -> Double.valueOf(text);
                        case "boolean" -> text.matches("(?i)true|false") ? Boolean.valueOf(text) : null;
                        default -> null;
                    };
            if (value != null) {
                return value;
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw mismatch(json, type, path);
        }
        throw mismatch(json, type, path);
    }

    private static BigDecimal whole(String text) {
        if (text.length() > 40) {
            throw new NumberFormatException();
        }
        return new BigDecimal(text.strip());
    }

    private static UnreadableException mismatch(JsonNode json, DataType type, String path) {
        return new UnreadableException((path.isEmpty() ? "the value" : path) + " must be "
                + (type instanceof StructType ? "an object" : type.simpleString()) + ", not "
                + Labels.shortened(json.toString(), 40));
    }

    static JsonNode field(JsonNode object, String name) {
        return object.has(name)
                ? object.path(name)
                : object.properties().stream()
                        .filter(field -> field.getKey().equalsIgnoreCase(name))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(MissingNode.getInstance());
    }
}
