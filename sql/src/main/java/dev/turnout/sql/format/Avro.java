package dev.turnout.sql.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.Message;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.JsonTree;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Optional;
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
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Avro for one side of a topic: in Confluent's wire format with a registry, else bare, in the declared schema. */
final class Avro {
    private static final int HEADER = 5;

    static {
        // Avro allocates whatever length a record claims, so one poison record could exhaust the heap.
        Stream.of("bytes", "string", "collectionItems").forEach(kind -> System.getProperties()
                .putIfAbsent("org.apache.avro.limits." + kind + ".maxLength", Integer.toString(Message.MAX_BYTES)));
    }

    private final DataType type;
    private final Schema declared;
    private final Schema orNull;
    private final String subject;
    private final @Nullable SchemaRegistry registry;

    Avro(DataType type, String subject, @Nullable SchemaRegistry registry) {
        this.type = type;
        declared = schemaOf(type, subject.endsWith("-key") ? "Key" : "Value");
        orNull = type instanceof StructType ? declared : nullable(declared);
        this.subject = subject;
        this.registry = registry;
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

    /** In the subject's own schema, if that holds the value whole. A plain key is written as Confluent's serializers do. */
    byte[] encode(JsonNode value) {
        if (registry == null) {
            return write(new byte[0], value, orNull);
        }
        Optional<SchemaRegistry.Known> theirs = registry.latest(subject, declared);
        String misfit = "";
        try {
            if (theirs.isPresent()) {
                return write(header(theirs.get().id()), value, theirs.get().schema());
            }
        } catch (UnreadableException e) {
            misfit = "the schema of the subject " + subject + " does not fit (" + e.reason() + "), and ";
        }
        Schema ours = value.isNull() ? orNull : declared;
        try {
            return write(header(registry.register(subject, ours)), value, ours);
        } catch (TurnoutException e) {
            throw new TurnoutException(misfit + e.getMessage(), e);
        }
    }

    private static byte[] header(int id) {
        return ByteBuffer.allocate(HEADER).put((byte) 0).putInt(id).array();
    }

    private byte[] write(byte[] header, JsonNode value, Schema schema) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(header);
        boolean keyInRecord =
                schema.getType() == Schema.Type.RECORD && schema.getFields().size() == 1 && !Typed.isNested(type);
        JsonNode shaped = keyInRecord
                ? Json.MAPPER.createObjectNode().set(schema.getFields().get(0).name(), value)
                : value;
        try {
            new GenericDatumWriter<>(schema)
                    .write(
                            AvroValues.datum(new JsonTree(shaped, ""), schema),
                            EncoderFactory.get().directBinaryEncoder(out, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** Reads in the writer's own schema; fields are then matched by name. */
    JsonNode decode(byte[] bytes) throws IOException {
        if (registry != null && (bytes.length < HEADER || bytes[0] != 0)) {
            throw new UnreadableException("not in the schema registry's wire format");
        }
        Schema written = registry == null
                ? orNull
                : registry.schema(ByteBuffer.wrap(bytes).getInt(1));
        int skipped = registry == null ? 0 : HEADER;
        try {
            BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(bytes, skipped, bytes.length - skipped, null);
            JsonNode value = AvroValues.json(new GenericDatumReader<>(written).read(null, decoder), written);
            if (!decoder.isEnd()) {
                throw new IOException("bytes are left over");
            }
            return value;
        } catch (RuntimeException | StackOverflowError e) {
            throw new IOException(e);
        }
    }
}
