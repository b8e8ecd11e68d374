package dev.turnout.sql.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.parse.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spark's internal values, to and from JSON. */
public final class Typed {

    /** The first moments of the years 0 and 10000. A number beyond them is in some other unit. */
    private static final long EARLIEST_MICROS = -62_167_219_200_000_000L;

    private static final long LATEST_MICROS = 253_402_300_800_000_000L;
    private static final long DAY_MICROS = 86_400_000_000L;
    private static final Pattern DOUBLE =
            Pattern.compile("\\s*[-+]?(NaN|Infinity|(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?)\\s*");

    private Typed() {}

    /** A number that its schema says is a time, in some unit. A column of numbers still gets it as it is. */
    static final class Moment extends LongNode {
        private static final long serialVersionUID = 1;

        private final TimeUnit unit;

        Moment(long value, TimeUnit unit) {
            super(value);
            this.unit = unit;
        }

        long micros() {
            return unit == TimeUnit.NANOSECONDS ? Math.floorDiv(longValue(), 1000) : unit.toMicros(longValue());
        }
    }

    /** Empty for a type that cannot be a column. */
    public static Optional<String> cqlType(DataType type) {
        if (isNested(type)) {
            Stream<DataType> inner = type instanceof ArrayType list
                    ? Stream.of(list.elementType())
                    : type instanceof MapType map
                            ? Stream.of(map.keyType(), map.valueType())
                            : Stream.of(((StructType) type).fields()).map(StructField::dataType);
            return Optional.of(ViewShape.NESTED)
                    .filter(nested -> inner.allMatch(each -> cqlType(each).isPresent()));
        }
        return Optional.ofNullable(
                switch (kind(type)) {
                    case "byte", "short", "integer" -> "int";
                    case "long" -> "bigint";
                    case "boolean", "decimal" -> kind(type);
                    case "float", "double" -> "double";
                    case "string", "date", "time", "timestamp", "binary", "void" -> "text";
                    default -> null;
                });
    }

    public static boolean isNested(DataType type) {
        return type instanceof ArrayType || type instanceof MapType || type instanceof StructType;
    }

    static String kind(DataType type) {
        return type instanceof DecimalType
                ? "decimal"
                : type instanceof LongType
                        ? "long"
                        : type instanceof StringType
                                ? "string"
                                : type instanceof IntegerType
                                        ? "integer"
                                        : type instanceof DoubleType
                                                ? "double"
                                                : type.equals(Types.TIME) ? "time" : type.typeName();
    }

    /** Appends the JSON of what {@link #toJson} gives. */
    public static StringBuilder appendJson(StringBuilder out, @Nullable Object value, DataType type) {
        return Json.append(out, type instanceof LongType || type instanceof IntegerType ? value : toJson(value, type));
    }

    /** Null if it does not fit, as in Spark. */
    public static @Nullable Decimal decimal(BigDecimal value, DecimalType type) {
        BigDecimal scaled = value.setScale(type.scale(), RoundingMode.HALF_UP);
        return scaled.precision() > type.precision() ? null : Decimal.apply(scaled, type.precision(), type.scale());
    }

    /** A value as JSON, with dates and times in ISO 8601. */
    public static JsonNode toJson(@Nullable Object value, DataType type) {
        return toJson(value, type, false);
    }

    /** With {@code epochs}, a date is its epoch day and a time its epoch milliseconds, as on ksqlDB's topics */
    public static JsonNode toJson(@Nullable Object value, DataType type, boolean epochs) {
        if (value instanceof Decimal decimal) {
            BigDecimal number = decimal.toJavaBigDecimal();
            return DecimalNode.valueOf(
                    type instanceof DecimalType wanted
                            ? number.setScale(wanted.scale(), RoundingMode.HALF_UP)
                            : number);
        }
        if (value instanceof Integer days && type instanceof DateType && !epochs) {
            return TextNode.valueOf(LocalDate.ofEpochDay(days).toString());
        }
        if (value instanceof Long micros && type.equals(Types.TIME)) {
            return epochs
                    ? LongNode.valueOf(micros / 1000)
                    : TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_TIME.format(
                            LocalTime.ofNanoOfDay(1000 * Math.floorMod(micros, DAY_MICROS))));
        }
        if (value instanceof Long micros && kind(type).startsWith("timestamp")) {
            return epochs
                    ? LongNode.valueOf(Math.floorDiv(micros, 1000))
                    : TextNode.valueOf(DateTimeUtils.microsToInstant(micros).toString());
        }
        if (value instanceof Number number) {
            return value instanceof Double || value instanceof Float
                    ? DoubleNode.valueOf(Double.parseDouble(number.toString()))
                    : LongNode.valueOf(number.longValue());
        }
        if (value != null && isNested(type)) {
            return nestedToJson(value, type, epochs);
        }
        return value == null
                ? NullNode.getInstance()
                : value instanceof Boolean truth
                        ? BooleanNode.valueOf(truth)
                        : TextNode.valueOf(
                                value instanceof byte[] bytes
                                        ? BinaryNode.valueOf(bytes).asText()
                                        : value.toString());
    }

    private static JsonNode nestedToJson(Object value, DataType type, boolean epochs) {
        if (type instanceof ArrayType list) {
            ArrayNode items = Json.MAPPER.createArrayNode();
            Stream.of(((ArrayData) value).toObjectArray(list.elementType()))
                    .forEach(item -> items.add(toJson(item, list.elementType(), epochs)));
            return items;
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        if (type instanceof MapType map) {
            Object[] keys = ((MapData) value).keyArray().toObjectArray(map.keyType());
            Object[] values = ((MapData) value).valueArray().toObjectArray(map.valueType());
            for (int i = 0; i < keys.length; i++) {
                JsonNode key = toJson(keys[i], map.keyType());
                object.set(
                        key.isContainerNode() ? Json.plainly(key) : Json.text(key),
                        toJson(values[i], map.valueType(), epochs));
            }
            return object;
        }
        StructField[] fields = ((StructType) type).fields();
        for (int i = 0; i < fields.length; i++) {
            InternalRow row = (InternalRow) value;
            object.set(
                    fields[i].name(),
                    toJson(row.isNullAt(i) ? null : row.get(i, fields[i].dataType()), fields[i].dataType(), epochs));
        }
        return object;
    }

    /**
     * Field names match in any letter case, a missing field is null, and a number may come quoted. No number is rounded
     * to fit a whole or a decimal type.
     *
     * @throws UnreadableException naming the field that has another type
     */
    public static @Nullable Object fromJson(JsonTree json, DataType type) {
        return fromJson(json, type, TimeUnit.MILLISECONDS);
    }

    /** The same, with what a number counts where it stands for a time, unless its own schema says. */
    public static @Nullable Object fromJson(JsonTree json, DataType type, TimeUnit unit) {
        if (!json.isPresent()) {
            return null;
        }
        JsonNode node = json.node();
        if (isNested(type)) {
            return nestedFromJson(json, type, unit);
        }
        if (type instanceof TimestampType && isNumber(node)) {
            return epoch(json, unit);
        }
        try {
            return switch (kind(type)) {
                case "string" -> whole(node.isContainerNode() ? Json.plainly(node) : Json.text(node));
                case "byte" -> json.decimal().byteValueExact();
                case "short" -> json.decimal().shortValueExact();
                case "integer" ->
                    node.isInt() ? node.intValue() : json.decimal().intValueExact();
                case "long" -> node.isIntegralNumber() && node.canConvertToLong() ? node.longValue() : json.whole();
                case "float" -> (float) real(node, Float.MAX_VALUE);
                case "double" -> real(node, Double.MAX_VALUE);
                case "boolean" -> json.flag();
                case "decimal" ->
                    Optional.ofNullable(decimal(
                                    json.decimal().setScale(((DecimalType) type).scale(), RoundingMode.UNNECESSARY),
                                    (DecimalType) type))
                            .orElseThrow(ArithmeticException::new);
                case "date" ->
                    Math.toIntExact(
                            isNumber(node) && !(node instanceof Moment)
                                    ? json.whole()
                                    : node.asText().matches("[-+]\\d{4,}-\\d\\d-\\d\\d")
                                            ? LocalDate.parse(node.asText()).toEpochDay()
                                            : Math.floorDiv(
                                                    node instanceof Moment time ? time.micros() : micros(json),
                                                    DAY_MICROS));
                case "timestamp" -> micros(json);
                case "time" -> timeOfDay(json, unit);
                case "binary" -> Base64.getDecoder().decode(json.text());
                default -> null;
            };
        } catch (IllegalArgumentException | ArithmeticException | UnreadableException | DateTimeException e) {
            throw json.mismatch(
                    type instanceof StringType
                            ? "text of whole characters"
                            : type.equals(Types.TIME) ? "a time of day" : type.simpleString());
        }
    }

    private static long timeOfDay(JsonTree json, TimeUnit unit) {
        long micros = json.node() instanceof Moment time
                ? time.micros()
                : isNumber(json.node())
                        ? unit.toMicros(json.whole())
                        : LocalTime.parse(json.text().strip()).toNanoOfDay() / 1000;
        return ChronoField.MICRO_OF_DAY.checkValidValue(micros);
    }

    private static boolean isNumber(JsonNode node) {
        return node.isNumber() || node.asText().matches("-?\\d+");
    }

    /** UTF-8 has no bytes for half of a surrogate pair, and two texts that differ in one would become equal. */
    private static UTF8String whole(String text) {
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at))) {
                throw new IllegalArgumentException();
            }
        }
        return UTF8String.fromString(text);
    }

    /** Java would also read {@code 12d} as 12, and {@code 1e999} as infinity. */
    private static double real(JsonNode node, double largest) {
        String text = node.asText();
        double number = Double.parseDouble(text);
        if ((!node.isNumber() && !DOUBLE.matcher(text).matches())
                || (Math.abs(number) > largest && !text.contains("Infinity"))) {
            throw new IllegalArgumentException();
        }
        return number;
    }

    private static long epoch(JsonTree json, TimeUnit unit) {
        BigDecimal number = json.decimal();
        BigDecimal micros = json.node() instanceof Moment time
                ? BigDecimal.valueOf(time.micros())
                : number.multiply(BigDecimal.valueOf(unit.toNanos(1)))
                        .movePointLeft(3)
                        .setScale(0, RoundingMode.FLOOR);
        if (micros.compareTo(BigDecimal.valueOf(EARLIEST_MICROS)) < 0
                || micros.compareTo(BigDecimal.valueOf(LATEST_MICROS)) >= 0) {
            throw json.mismatch("a time before the year 10000 in epoch "
                    + unit.name().toLowerCase(Locale.ROOT) + " (TIMESTAMP_UNIT declares another unit)");
        }
        return micros.longValue();
    }

    private static long micros(JsonTree json) {
        return json.text().matches("[-+]?\\d{4,}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[-+]\\d\\d:\\d\\d)")
                ? DateTimeUtils.instantToMicros(
                        OffsetDateTime.parse(json.text()).toInstant())
                : json.time() * 1000;
    }

    private static Object nestedFromJson(JsonTree json, DataType type, TimeUnit unit) {
        if (type instanceof ArrayType list) {
            return new GenericArrayData(json.items().stream()
                    .map(item -> fromJson((JsonTree) item, list.elementType(), unit))
                    .toArray());
        }
        if (type instanceof MapType && json.node().isArray()) {
            return nestedFromJson(new JsonTree(entries(json), json.path()), type, unit);
        }
        if (!json.node().isObject()) {
            throw json.mismatch("an object");
        }
        if (type instanceof MapType map) {
            Set<Map.Entry<String, JsonNode>> entries = json.node().properties();
            return new ArrayBasedMapData(
                    new GenericArrayData(entries.stream()
                            .map(entry -> fromJson(
                                    new JsonTree(
                                            isNested(map.keyType())
                                                    ? Json.exact(entry.getKey())
                                                    : TextNode.valueOf(entry.getKey()),
                                            json.path()),
                                    map.keyType()))
                            .toArray()),
                    new GenericArrayData(entries.stream()
                            .map(entry -> fromJson(json.get(entry.getKey()), map.valueType(), unit))
                            .toArray()));
        }
        return new GenericInternalRow(Stream.of(((StructType) type).fields())
                .map(field -> fromJson(json.get(field.name()), field.dataType(), unit))
                .toArray());
    }

    /** Connect writes a map whose keys are not plain text as a list: of pairs in JSON, and of records in Avro. */
    private static ObjectNode entries(JsonTree list) {
        ObjectNode map = Json.MAPPER.createObjectNode();
        for (JsonNode entry : list.node()) {
            JsonNode key = entry.isArray() ? entry.path(0) : entry.path("key");
            JsonNode value = entry.isArray() ? entry.path(1) : entry.path("value");
            if (entry.size() != 2 || key.isMissingNode() || key.isNull() || value.isMissingNode()) {
                throw list.mismatch("an object, or a list of keys with their values");
            }
            map.set(key.isContainerNode() ? Json.plainly(key) : Json.text(key), value);
        }
        return map;
    }
}
