package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.squareup.wire.ProtoAdapter;
import com.squareup.wire.ProtoReader;
import com.squareup.wire.ProtoWriter;
import dev.turnout.api.JsonValue;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import dev.turnout.sql.parse.Types;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import okio.Buffer;
import okio.ByteString;
import org.apache.kafka.common.utils.ByteUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** One message of a Protobuf schema. An enum is the name of its constant, and each field of a {@code oneof} is a field like any other. */
record Protobuf(ProtoTypes types, ProtoTypes.Type message) implements Schematic {
    static final Map<String, ProtoAdapter<?>> SCALARS = Map.ofEntries(
            Map.entry("int32", ProtoAdapter.INT32),
            Map.entry("sint32", ProtoAdapter.SINT32),
            Map.entry("uint32", ProtoAdapter.UINT32),
            Map.entry("fixed32", ProtoAdapter.FIXED32),
            Map.entry("sfixed32", ProtoAdapter.SFIXED32),
            Map.entry("int64", ProtoAdapter.INT64),
            Map.entry("sint64", ProtoAdapter.SINT64),
            Map.entry("uint64", ProtoAdapter.UINT64),
            Map.entry("fixed64", ProtoAdapter.FIXED64),
            Map.entry("sfixed64", ProtoAdapter.SFIXED64),
            Map.entry("float", ProtoAdapter.FLOAT),
            Map.entry("double", ProtoAdapter.DOUBLE),
            Map.entry("bool", ProtoAdapter.BOOL),
            Map.entry("string", ProtoAdapter.BYTES),
            Map.entry("bytes", ProtoAdapter.BYTES));

    Protobuf(ProtoTypes types) {
        this(types, types.own().get(0));
    }

    /** A list of places: among the schema's messages, and then among those nested in that one. An empty list is the first message. */
    @Override
    public Schematic select(ByteBuffer framed) {
        ProtoTypes.Type selected = message;
        List<ProtoTypes.Type> choices = types.own();
        for (int left = ByteUtils.readVarint(framed); left > 0; left--) {
            selected = choices.get(ByteUtils.readVarint(framed));
            choices = selected.nested();
        }
        return new Protobuf(types, selected);
    }

    @Override
    public byte[] selector() {
        return new byte[1];
    }

    @Override
    public DataType type() {
        return types.sqlType(message, List.of());
    }

    @Override
    public JsonNode read(ByteBuffer payload) throws IOException {
        return read(
                message,
                new ProtoReader(new Buffer()
                        .write(payload.array(), payload.arrayOffset() + payload.position(), payload.remaining())));
    }

    private ObjectNode read(ProtoTypes.Type type, ProtoReader in) throws IOException {
        ObjectNode object = Json.MAPPER.createObjectNode();
        for (ProtoTypes.Field field : type.fields().values()) {
            object.set(field.name(), absent(field));
        }
        long token = in.beginMessage();
        for (int tag = in.nextTag(); tag != -1; tag = in.nextTag()) {
            ProtoTypes.Field field = type.fields().get(tag);
            if (field == null) {
                in.skip();
            } else if (!field.repeated()) {
                object.set(field.name(), value(field, in));
            } else if (object.get(field.name()) instanceof ObjectNode map) {
                JsonNode entry = value(field, in);
                map.set(entry.path("key").asText(), entry.path("value"));
            } else {
                object.withArray(field.name()).add(value(field, in));
            }
        }
        in.endMessageAndGetUnknownFields(token);
        return object;
    }

    private JsonNode absent(ProtoTypes.Field field) {
        ProtoTypes.Type type = types.of(field);
        if (field.repeated()) {
            return type != null && type.isEntry() ? Json.MAPPER.createObjectNode() : Json.MAPPER.createArrayNode();
        }
        if (!field.implicit() || (type != null && type.constants().isEmpty())) {
            return NullNode.getInstance();
        }
        return type != null
                ? TextNode.valueOf(type.constants().get(0))
                : field.type().matches("string|bytes")
                        ? TextNode.valueOf("")
                        : field.type().equals("bool") ? BooleanNode.FALSE : LongNode.valueOf(0);
    }

    private JsonNode value(ProtoTypes.Field field, ProtoReader in) throws IOException {
        ProtoTypes.Type type = types.of(field);
        if (type == null) {
            Object value = requireNonNull(SCALARS.get(field.type())).decode(in);
            if (value instanceof ByteString bytes) {
                return TextNode.valueOf(
                        field.type().equals("bytes")
                                ? bytes.base64()
                                : UTF_8.newDecoder()
                                        .decode(bytes.asByteBuffer())
                                        .toString());
            }
            return !isUnsigned(field)
                    ? Typed.toJson(value, DataTypes.NullType)
                    : value instanceof Long large
                            ? BigIntegerNode.valueOf(new BigInteger(Long.toUnsignedString(large)))
                            : LongNode.valueOf(Integer.toUnsignedLong((Integer) value));
        }
        if (!type.constants().isEmpty()) {
            int number = in.readVarint32();
            return TextNode.valueOf(type.constants().getOrDefault(number, Integer.toString(number)));
        }
        ObjectNode inner = read(type, in);
        ToIntFunction<String> part = name -> inner.path(name).asInt();
        return switch (type.name()) {
            case ProtoTypes.TIMESTAMP ->
                new Typed.Moment(
                        Math.addExact(
                                Math.multiplyExact(inner.path("seconds").asLong(), 1_000_000),
                                part.applyAsInt("nanos") / 1000),
                        TimeUnit.MICROSECONDS);
            case ProtoTypes.DATE ->
                new Typed.Moment(
                        LocalDate.of(part.applyAsInt("year"), part.applyAsInt("month"), part.applyAsInt("day"))
                                .toEpochDay(),
                        TimeUnit.DAYS);
            case ProtoTypes.TIME ->
                new Typed.Moment(
                        LocalTime.of(
                                        part.applyAsInt("hours"),
                                        part.applyAsInt("minutes"),
                                        part.applyAsInt("seconds"),
                                        part.applyAsInt("nanos"))
                                .toNanoOfDay(),
                        TimeUnit.NANOSECONDS);
            case ProtoTypes.DECIMAL -> Connect.decimal(inner.path("value"), inner.path("scale"));
            default -> type.isWrapper() ? inner.path("value") : inner;
        };
    }

    private static boolean isUnsigned(ProtoTypes.Field field) {
        return field.type().startsWith("u") || field.type().startsWith("fixed");
    }

    @Override
    public byte[] write(JsonNode value) throws IOException {
        return write(message, new JsonTree(value, "")).toByteArray();
    }

    private ByteString write(ProtoTypes.Type type, JsonTree value) throws IOException {
        if (!value.node().isObject()) {
            throw value.mismatch("an object");
        }
        Buffer bytes = new Buffer();
        ProtoWriter out = new ProtoWriter(bytes);
        for (String name : value.node().properties().stream()
                .filter(field -> !field.getValue().isNull())
                .map(Map.Entry::getKey)
                .toList()) {
            ProtoTypes.Field field = type.fields().values().stream()
                    .filter(known -> known.name().equalsIgnoreCase(AvroValues.name(name)))
                    .findFirst()
                    .orElseThrow(() -> new UnreadableException("it has no field " + name));
            JsonTree its = value.get(name);
            for (JsonValue item :
                    field.repeated() ? (its.node().isObject() ? AvroValues.entries(its) : its).items() : List.of(its)) {
                write(field, (JsonTree) item, out);
            }
        }
        return bytes.readByteString();
    }

    @SuppressWarnings("unchecked") // Each adapter is given a value of its own type.
    private void write(ProtoTypes.Field field, JsonTree value, ProtoWriter out) throws IOException {
        ProtoTypes.Type type = types.of(field);
        if (!value.isPresent()) {
            throw value.mismatch("there: a repeated field holds no null");
        }
        if (type == null) {
            ((ProtoAdapter<Object>) requireNonNull(SCALARS.get(field.type())))
                    .encodeWithTag(out, field.tag(), scalar(field, value));
        } else if (type.constants().isEmpty()) {
            ProtoAdapter.BYTES.encodeWithTag(
                    out, field.tag(), write(type, new JsonTree(fields(type, value), value.path())));
        } else {
            ProtoAdapter.INT32.encodeWithTag(
                    out,
                    field.tag(),
                    type.constants().entrySet().stream()
                            .filter(constant -> constant.getValue().equals(value.text()))
                            .map(Map.Entry::getKey)
                            .findFirst()
                            .orElseThrow(() ->
                                    value.mismatch("one of " + type.constants().values())));
        }
    }

    private static Object scalar(ProtoTypes.Field field, JsonTree value) {
        String type = field.type();
        if (type.endsWith("32") || type.endsWith("64")) {
            BigInteger number = value.decimal().toBigInteger();
            int bits = (type.endsWith("32") ? Integer.SIZE : Long.SIZE) - (isUnsigned(field) ? 0 : 1);
            if (number.bitLength() > bits
                    || (isUnsigned(field) && number.signum() < 0)
                    || new BigDecimal(number).compareTo(value.decimal()) != 0) {
                throw value.mismatch(type);
            }
            return type.endsWith("32") ? (Object) number.intValue() : (Object) number.longValue();
        }
        return switch (type) {
            case "bool" -> value.flag();
            case "string" -> ByteString.encodeUtf8(value.text());
            case "bytes" -> ByteString.of((byte[]) requireNonNull(Typed.fromJson(value, DataTypes.BinaryType)));
            default -> AvroValues.real(value, type.equals("float") ? DataTypes.FloatType : DataTypes.DoubleType);
        };
    }

    /** The message that stands for a time, a decimal or a wrapped value. */
    private static JsonNode fields(ProtoTypes.Type type, JsonTree value) {
        ObjectNode object = Json.MAPPER.createObjectNode();
        return switch (type.name()) {
            case ProtoTypes.TIMESTAMP -> {
                long micros = (Long) requireNonNull(Typed.fromJson(value, DataTypes.TimestampType));
                yield object.put("seconds", Math.floorDiv(micros, 1_000_000))
                        .put("nanos", Math.floorMod(micros, 1_000_000) * 1000L);
            }
            case ProtoTypes.DATE -> {
                LocalDate day =
                        LocalDate.ofEpochDay((Integer) requireNonNull(Typed.fromJson(value, DataTypes.DateType)));
                yield object.put("year", day.getYear())
                        .put("month", day.getMonthValue())
                        .put("day", day.getDayOfMonth());
            }
            case ProtoTypes.TIME -> {
                LocalTime time = LocalTime.ofNanoOfDay(1000 * (Long) requireNonNull(Typed.fromJson(value, Types.TIME)));
                yield object.put("hours", time.getHour())
                        .put("minutes", time.getMinute())
                        .put("seconds", time.getSecond())
                        .put("nanos", time.getNano());
            }
            case ProtoTypes.DECIMAL ->
                object.put(
                                "value",
                                Base64.getEncoder()
                                        .encodeToString(
                                                value.decimal().unscaledValue().toByteArray()))
                        .put("precision", value.decimal().precision())
                        .put("scale", value.decimal().scale());
            default -> type.isWrapper() ? object.set("value", value.node()) : value.node();
        };
    }
}
