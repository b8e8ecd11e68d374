package dev.turnout.sql.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.sql.parse.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The logical types of Kafka Connect and Debezium, which a schema names. */
public final class Connect {
    private static final String CONNECT = "org.apache.kafka.connect.data.";
    private static final String DEBEZIUM = "io.debezium.time.";
    private static final int LARGEST_SCALE = 20_000;

    private static final Map<String, TimeUnit> UNITS = Map.of(
            CONNECT + "Date", TimeUnit.DAYS,
            CONNECT + "Time", TimeUnit.MILLISECONDS,
            CONNECT + "Timestamp", TimeUnit.MILLISECONDS,
            DEBEZIUM + "Date", TimeUnit.DAYS,
            DEBEZIUM + "Time", TimeUnit.MILLISECONDS,
            DEBEZIUM + "Timestamp", TimeUnit.MILLISECONDS,
            DEBEZIUM + "MicroTime", TimeUnit.MICROSECONDS,
            DEBEZIUM + "MicroTimestamp", TimeUnit.MICROSECONDS,
            DEBEZIUM + "NanoTime", TimeUnit.NANOSECONDS,
            DEBEZIUM + "NanoTimestamp", TimeUnit.NANOSECONDS);

    private Connect() {}

    /** The payload of JSON that comes with its schema, with its logical types read in place. Other JSON is left as it is. */
    public static JsonNode payload(JsonNode json) {
        return json.size() == 2 && json.has("schema") && json.has("payload")
                ? typed(json.path("payload"), json.path("schema"))
                : json;
    }

    private static JsonNode typed(JsonNode value, JsonNode schema) {
        if (value instanceof ObjectNode object) {
            for (JsonNode field : schema.path("fields")) {
                String name = field.path("field").asText();
                if (object.has(name)) {
                    object.set(name, typed(object.get(name), field));
                }
            }
            if (schema.has("values")) {
                object.properties().forEach(entry -> entry.setValue(typed(entry.getValue(), schema.path("values"))));
            }
        } else if (value instanceof ArrayNode list) {
            for (int i = 0; i < list.size(); i++) {
                if (schema.has("keys") && list.get(i) instanceof ArrayNode entry && entry.size() == 2) {
                    entry.set(0, typed(entry.get(0), schema.path("keys")));
                    entry.set(1, typed(entry.get(1), schema.path("values")));
                } else {
                    list.set(i, typed(list.get(i), schema.path("items")));
                }
            }
        }
        String name = schema.path("name").asText();
        return name.equals(CONNECT + "Decimal") && value.isTextual()
                ? decimal(value, schema.path("parameters").path("scale"))
                : logical(value, name);
    }

    /** A value whose type needs no parameter. Avro names it in the property {@code connect.name}. */
    static JsonNode logical(JsonNode value, String name) {
        TimeUnit unit = UNITS.get(name);
        if (unit != null && value.isIntegralNumber() && value.canConvertToLong()) {
            return new Typed.Moment(value.longValue(), unit);
        }
        return name.equals("io.debezium.data.VariableScaleDecimal") && value.isObject()
                ? decimal(value.path("value"), value.path("scale"))
                : value;
    }

    /** Of its bytes in base64. */
    public static JsonNode decimal(JsonNode unscaled, JsonNode scale) {
        try {
            int places = Integer.parseInt(scale.asText());
            if (places < -LARGEST_SCALE || places > LARGEST_SCALE) {
                throw new UnreadableException("a decimal's scale is past the limit of " + LARGEST_SCALE);
            }
            return DecimalNode.valueOf(
                    new BigDecimal(new BigInteger(Base64.getDecoder().decode(unscaled.asText())), places));
        } catch (IllegalArgumentException e) {
            throw new UnreadableException(
                    "a decimal must be base64 with a scale, as its schema or DECIMAL_FORMAT says");
        }
    }

    /** The nearest of SQL's types to that of the schema which some JSON comes with; empty if it has none. */
    public static Optional<DataType> typeIn(JsonNode json) {
        return json.size() == 2 && json.path("schema").isObject() && json.has("payload")
                ? Optional.of(typeOf(json.path("schema")))
                : Optional.empty();
    }

    private static DataType typeOf(JsonNode schema) {
        if (schema.path("name").asText().equals(CONNECT + "Decimal")) {
            return decimalType(schema.path("parameters"));
        }
        return logicalType(schema.path("name").asText())
                .orElseGet(() -> switch (schema.path("type").asText()) {
                    case "struct" ->
                        struct(StreamSupport.stream(schema.path("fields").spliterator(), false)
                                .map(field -> Map.entry(field.path("field").asText(), typeOf(field))));
                    case "array" -> DataTypes.createArrayType(typeOf(schema.path("items")));
                    case "map" -> DataTypes.createMapType(typeOf(schema.path("keys")), typeOf(schema.path("values")));
                    case "int8", "int16", "int32" -> DataTypes.IntegerType;
                    case "int64" -> DataTypes.LongType;
                    case "float", "double", "float32", "float64" -> DataTypes.DoubleType;
                    case "boolean" -> DataTypes.BooleanType;
                    case "bytes" -> DataTypes.BinaryType;
                    default -> DataTypes.StringType;
                });
    }

    /** Of one that needs no parameter. A decimal with no scale of its own gets twelve places. */
    static Optional<DataType> logicalType(String name) {
        if (UNITS.containsKey(name) || name.equals(DEBEZIUM + "ZonedTimestamp")) {
            return Optional.of(
                    name.endsWith("Date")
                            ? DataTypes.DateType
                            : name.endsWith("Time") ? Types.TIME : DataTypes.TimestampType);
        }
        return name.equals("io.debezium.data.VariableScaleDecimal")
                ? Optional.of(DataTypes.createDecimalType(DecimalType.MAX_PRECISION(), 12))
                : Optional.empty();
    }

    static DataType decimalType(JsonNode parameters) {
        return decimalType(
                parameters.path("connect.decimal.precision").asInt(DecimalType.MAX_PRECISION()),
                parameters.path("scale").asInt());
    }

    /** A value that has more digits than SQL's decimals is then a reject. */
    static DataType decimalType(int precision, int scale) {
        int digits =
                Math.max(1, Math.min(DecimalType.MAX_PRECISION(), Math.max(precision, scale) - Math.min(0, scale)));
        return DataTypes.createDecimalType(digits, Math.max(0, Math.min(digits, scale)));
    }

    /** With its names in upper case, as a script that did not quote them would have them. */
    public static StructType struct(Stream<Map.Entry<String, DataType>> fields) {
        return new StructType(fields.map(field ->
                        DataTypes.createStructField(field.getKey().toUpperCase(Locale.ROOT), field.getValue(), true))
                .toArray(StructField[]::new));
    }
}
