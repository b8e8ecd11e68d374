package dev.turnout.sql.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Avro's generic values, to and from JSON, logical types included. */
final class AvroValues {
    private AvroValues() {}

    /** The nearest name that Avro allows. */
    static String name(String column) {
        return column.replaceAll("\\W", "_").replaceFirst("^\\d", "_$0");
    }

    static JsonNode json(@Nullable Object datum, Schema schema) {
        return Connect.logical(plain(datum, schema), Objects.requireNonNullElse(schema.getProp("connect.name"), ""));
    }

    private static JsonNode plain(@Nullable Object datum, Schema schema) {
        if (datum == null) {
            return NullNode.getInstance();
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        return switch (schema.getType()) {
            case UNION -> json(datum, schema.getTypes().get(GenericData.get().resolveUnion(schema, datum)));
            case RECORD -> {
                schema.getFields()
                        .forEach(field -> object.set(
                                field.name(), json(((GenericRecord) datum).get(field.pos()), field.schema())));
                yield object;
            }
            case MAP -> {
                ((Map<?, ?>) datum)
                        .entrySet().stream()
                                .sorted(Comparator.comparing(
                                        entry -> entry.getKey().toString()))
                                .forEach(entry -> object.set(
                                        entry.getKey().toString(), json(entry.getValue(), schema.getValueType())));
                yield object;
            }
            case ARRAY ->
                object.arrayNode()
                        .addAll(((Collection<?>) datum)
                                .stream()
                                        .map(item -> json(item, schema.getElementType()))
                                        .toList());
            case BYTES, FIXED -> {
                byte[] bytes = datum instanceof GenericFixed fixed ? fixed.bytes() : ((ByteBuffer) datum).array();
                yield schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                        ? DecimalNode.valueOf(new BigDecimal(new BigInteger(bytes), decimal.getScale()))
                        : Typed.toJson(bytes, DataTypes.BinaryType);
            }
            default ->
                switch (logical(schema)) {
                    case "date" -> new Typed.Moment(((Number) datum).longValue(), TimeUnit.DAYS);
                    case "time-millis", "timestamp-millis", "local-timestamp-millis" ->
                        new Typed.Moment(((Number) datum).longValue(), TimeUnit.MILLISECONDS);
                    case "time-micros", "timestamp-micros", "local-timestamp-micros" ->
                        new Typed.Moment((Long) datum, TimeUnit.MICROSECONDS);
                    case "timestamp-nanos", "local-timestamp-nanos" ->
                        new Typed.Moment((Long) datum, TimeUnit.NANOSECONDS);
                    default -> Typed.toJson(datum, DataTypes.NullType);
                };
        };
    }

    private static String logical(Schema schema) {
        return schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    }

    /** @throws UnreadableException unless the schema holds the value whole */
    static @Nullable Object datum(JsonTree value, Schema schema) {
        if (schema.getType() == Schema.Type.UNION) {
            return ofUnion(value, schema.getTypes());
        }
        if (value.isPresent() == (schema.getType() == Schema.Type.NULL)) {
            throw value.mismatch(schema.getName());
        }
        return switch (schema.getType()) {
            case NULL, UNION -> null;
            case RECORD -> record(value, schema);
            case ARRAY ->
                (isOfEntries(schema) && value.node().isObject() ? entries(value) : value)
                        .items().stream()
                                .map(item -> datum((JsonTree) item, schema.getElementType()))
                                .toList();
            case MAP -> {
                Map<String, @Nullable Object> map = new LinkedHashMap<>();
                value.node()
                        .fieldNames()
                        .forEachRemaining(key -> map.put(key, datum(value.get(key), schema.getValueType())));
                yield map;
            }
            case ENUM -> {
                if (!schema.hasEnumSymbol(value.text())) {
                    throw value.mismatch("one of " + schema.getEnumSymbols());
                }
                yield new GenericData.EnumSymbol(schema, value.text());
            }
            case BYTES, FIXED -> bytes(value, schema);
            case INT ->
                Typed.fromJson(value, logical(schema).equals("date") ? DataTypes.DateType : DataTypes.IntegerType);
            case LONG ->
                !logical(schema).contains("timestamp")
                        ? value.whole() * (logical(schema).equals("time-micros") ? 1000 : 1)
                        : (Long) requireNonNull(Typed.fromJson(value, DataTypes.TimestampType))
                                / (logical(schema).endsWith("millis") ? 1000 : 1)
                                * (logical(schema).endsWith("nanos") ? 1000 : 1);
            case FLOAT, DOUBLE ->
                real(value, schema.getType() == Schema.Type.FLOAT ? DataTypes.FloatType : DataTypes.DoubleType);
            case BOOLEAN -> value.flag();
            case STRING -> value.text();
        };
    }

    /** A branch of the value's own kind comes first, so that "12" stays text where a number would do too. */
    private static @Nullable Object ofUnion(JsonTree value, List<Schema> branches) {
        UnreadableException misfit = value.mismatch("one of " + branches);
        for (Schema branch : branches.stream()
                .sorted(Comparator.comparing(each ->
                        (each.getType() == Schema.Type.STRING) != value.node().isTextual()))
                .toList()) {
            try {
                return datum(value, branch);
            } catch (UnreadableException e) {
                misfit = branch.getType() == Schema.Type.NULL ? misfit : e;
            }
        }
        throw misfit;
    }

    private static GenericRecord record(JsonTree value, Schema schema) {
        if (!value.node().isObject()) {
            throw value.mismatch("an object");
        }
        Map<String, JsonTree> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        value.node().fieldNames().forEachRemaining(column -> given.put(name(column), value.get(column)));
        GenericRecord record = new GenericData.Record(schema);
        for (Schema.Field field : schema.getFields()) {
            JsonTree its = given.remove(field.name());
            record.put(
                    field.pos(),
                    its == null && field.hasDefaultValue()
                            ? GenericData.get().getDefaultValue(field)
                            : datum(its == null ? value.get(field.name()) : its, field.schema()));
        }
        given.forEach((column, left) -> {
            if (left.isPresent()) {
                throw new UnreadableException("it has no field " + column);
            }
        });
        return record;
    }

    static Object real(JsonTree value, DataType type) {
        Object real = requireNonNull(Typed.fromJson(value, type));
        if (value.node().isNumber()
                && !value.node().isDouble()
                && (!Double.isFinite(((Number) real).doubleValue())
                        || new BigDecimal(real.toString()).compareTo(value.decimal()) != 0)) {
            throw value.mismatch("a number that a " + type.simpleString() + " holds");
        }
        return real;
    }

    private static Object bytes(JsonTree value, Schema schema) {
        boolean fixed = schema.getType() == Schema.Type.FIXED;
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            try {
                BigDecimal number = value.decimal().setScale(decimal.getScale(), RoundingMode.UNNECESSARY);
                Conversions.DecimalConversion conversion = new Conversions.DecimalConversion();
                return fixed
                        ? conversion.toFixed(number, schema, decimal)
                        : conversion.toBytes(number, schema, decimal);
            } catch (ArithmeticException | org.apache.avro.AvroTypeException e) {
                throw value.mismatch("decimal(" + decimal.getPrecision() + "," + decimal.getScale() + ")");
            }
        }
        byte[] bytes = (byte[]) requireNonNull(Typed.fromJson(value, DataTypes.BinaryType));
        if (fixed && bytes.length != schema.getFixedSize()) {
            throw value.mismatch(schema.getFixedSize() + " bytes");
        }
        return fixed ? new GenericData.Fixed(schema, bytes) : ByteBuffer.wrap(bytes);
    }

    /** Confluent's tools write a map whose keys may be null, or are no text, as an array of records. */
    static boolean isOfEntries(Schema array) {
        Schema item = array.getElementType();
        return item.getType() == Schema.Type.RECORD
                && (item.getName().equals("MapEntry") || "MapEntry".equals(item.getProp("connect.internal.type")))
                && item.getFields().stream().map(Schema.Field::name).toList().equals(List.of("key", "value"));
    }

    static JsonTree entries(JsonTree map) {
        ArrayNode entries = Json.MAPPER.createArrayNode();
        map.node()
                .properties()
                .forEach(entry -> entries.addObject().put("key", entry.getKey()).set("value", entry.getValue()));
        return new JsonTree(entries, map.path());
    }
}
