package dev.turnout.sql.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.Message;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import dev.turnout.sql.parse.Types;
import dev.turnout.storage.control.Findings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A schema of Avro's. */
record Avro(Schema schema) implements Schematic {

    static {
        // Avro allocates whatever length a record claims, so one poison record could exhaust the heap.
        Stream.of("bytes", "string", "collectionItems").forEach(kind -> System.getProperties()
                .putIfAbsent("org.apache.avro.limits." + kind + ".maxLength", Integer.toString(Message.MAX_BYTES)));
    }

    static Avro of(Findings.Schema written) {
        Schema.Parser parser = new Schema.Parser();
        written.references().values().forEach(parser::parse);
        return new Avro(parser.parse(written.text()));
    }

    /** Every field may be null. A plain key is written as Confluent's serializers do, unless it is to be {@code nullable} too. */
    static Findings.Schema schemaOf(DataType type, String name, boolean nullable) {
        Schema schema = schemaOf(type, name);
        return new Findings.Schema(
                "AVRO", (nullable && !(type instanceof StructType) ? nullable(schema) : schema).toString(), Map.of());
    }

    private static Schema schemaOf(DataType type, String name) {
        if (type instanceof StructType struct) {
            return Schema.createRecord(
                    name,
                    null,
                    "turnout",
                    false,
                    Stream.of(struct.fields())
                            .map(field -> {
                                String plain = AvroValues.name(field.name());
                                return new Schema.Field(
                                        plain,
                                        nullable(schemaOf(field.dataType(), name + "_" + plain)),
                                        null,
                                        Schema.Field.NULL_DEFAULT_VALUE);
                            })
                            .toList());
        }
        if (type instanceof DecimalType decimal) {
            return LogicalTypes.decimal(decimal.precision(), decimal.scale())
                    .addToSchema(Schema.create(Schema.Type.BYTES));
        }
        return switch (Typed.kind(type)) {
            case "array" -> Schema.createArray(nullable(schemaOf(((ArrayType) type).elementType(), name)));
            case "map" -> Schema.createMap(nullable(schemaOf(((MapType) type).valueType(), name)));
            case "date" -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case "time" -> LogicalTypes.timeMillis().addToSchema(Schema.create(Schema.Type.INT));
            case "timestamp" -> LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
            case "byte", "short", "integer" -> Schema.create(Schema.Type.INT);
            case "binary" -> Schema.create(Schema.Type.BYTES);
            case "void" -> Schema.create(Schema.Type.STRING);
            default -> Schema.create(Schema.Type.valueOf(Typed.kind(type).toUpperCase(Locale.ROOT)));
        };
    }

    private static Schema nullable(Schema schema) {
        return Schema.createUnion(Schema.create(Schema.Type.NULL), schema);
    }

    /** One value may stand for a record of that one field, as it does in Debezium's keys. */
    @Override
    public byte[] write(JsonNode value) throws IOException {
        boolean keyInRecord =
                schema.getType() == Schema.Type.RECORD && schema.getFields().size() == 1 && value.isValueNode();
        JsonNode shaped = keyInRecord
                ? Json.MAPPER.createObjectNode().set(schema.getFields().get(0).name(), value)
                : value;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new GenericDatumWriter<>(schema)
                .write(
                        AvroValues.datum(new JsonTree(shaped, ""), schema),
                        EncoderFactory.get().directBinaryEncoder(out, null));
        return out.toByteArray();
    }

    static BinaryDecoder decoder(ByteBuffer payload) {
        return DecoderFactory.get()
                .binaryDecoder(payload.array(), payload.arrayOffset() + payload.position(), payload.remaining(), null);
    }

    @Override
    public JsonNode read(ByteBuffer payload) throws IOException {
        BinaryDecoder decoder = decoder(payload);
        JsonNode value = AvroValues.json(new GenericDatumReader<>(schema).read(null, decoder), schema);
        if (!decoder.isEnd()) {
            throw new IOException("bytes are left over");
        }
        return value;
    }

    @Override
    public BiFunction<ByteBuffer, TimeUnit, @Nullable Object @Nullable []> plainReader(StructType columns) {
        return PlainRecords.of(schema, columns)
                .<BiFunction<ByteBuffer, TimeUnit, @Nullable Object @Nullable []>>map(reader -> reader::read)
                .orElseGet(() -> Schematic.super.plainReader(columns));
    }

    @Override
    public DataType type() {
        return typeOf(schema, List.of());
    }

    /** @param within the records around it, one of which it may be again */
    private static DataType typeOf(Schema schema, List<Schema> within) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return Connect.decimalType(decimal.getPrecision(), decimal.getScale());
        }
        String logical =
                schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
        if (logical.matches("date|.*time.*")) {
            return logical.equals("date")
                    ? DataTypes.DateType
                    : logical.contains("timestamp") ? DataTypes.TimestampType : Types.TIME;
        }
        List<Schema> branches = schema.isUnion()
                ? schema.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .toList()
                : List.of();
        return Connect.logicalType(requireNonNullElse(schema.getProp("connect.name"), ""))
                .orElseGet(() -> switch (schema.getType()) {
                    case UNION -> branches.size() == 1 ? typeOf(branches.get(0), within) : DataTypes.StringType;
                    case RECORD ->
                        within.contains(schema)
                                ? DataTypes.StringType
                                : Connect.struct(schema.getFields().stream()
                                        .map(field -> Map.entry(
                                                field.name(),
                                                typeOf(
                                                        field.schema(),
                                                        Stream.concat(within.stream(), Stream.of(schema))
                                                                .toList()))));
                    case ARRAY ->
                        AvroValues.isOfEntries(schema)
                                        && typeOf(schema.getElementType(), within) instanceof StructType entry
                                ? DataTypes.createMapType(entry.fields()[0].dataType(), entry.fields()[1].dataType())
                                : DataTypes.createArrayType(typeOf(schema.getElementType(), within));
                    case MAP -> DataTypes.createMapType(DataTypes.StringType, typeOf(schema.getValueType(), within));
                    case BYTES, FIXED -> DataTypes.BinaryType;
                    case INT -> DataTypes.IntegerType;
                    case LONG -> DataTypes.LongType;
                    case FLOAT, DOUBLE -> DataTypes.DoubleType;
                    case BOOLEAN -> DataTypes.BooleanType;
                    case ENUM, STRING, NULL -> DataTypes.StringType;
                });
    }
}
