package dev.turnout.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.record.RecordParser;
import dev.turnout.core.record.UnreadableException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Avro for one side of a topic: in Confluent's wire format with a registry, else bare, in the declared schema. */
final class Avro {
    private static final int HEADER = 5;

    static {
        // Avro allocates whatever length a record claims, so one poison record could exhaust the heap.
        Stream.of("bytes", "string", "collectionItems").forEach(kind -> System.getProperties()
                .putIfAbsent(
                        "org.apache.avro.limits." + kind + ".maxLength", Integer.toString(RecordParser.MAX_BYTES)));
    }

    private final Schema schema;
    private final String subject;
    private final @Nullable SchemaRegistry registry;

    Avro(DataType type, String subject, @Nullable SchemaRegistry registry) {
        Schema declared = schemaOf(type, subject.endsWith("-key") ? "Key" : "Value");
        this.schema = type instanceof StructType ? declared : nullable(declared);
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
                            .map(field -> new Schema.Field(
                                    field.name(),
                                    nullable(schemaOf(field.dataType(), name + "_" + field.name())),
                                    null,
                                    Schema.Field.NULL_DEFAULT_VALUE))
                            .toList());
        }
        return Schema.create(
                type instanceof LongType
                        ? Schema.Type.LONG
                        : Schema.Type.valueOf(type.simpleString().toUpperCase(Locale.ROOT)));
    }

    private static Schema nullable(Schema schema) {
        return Schema.createUnion(Schema.create(Schema.Type.NULL), schema);
    }

    byte[] encode(JsonNode value) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        if (registry != null) {
            out.writeBytes(ByteBuffer.allocate(HEADER)
                    .put((byte) 0)
                    .putInt(registry.register(subject, schema))
                    .array());
        }
        try {
            new GenericDatumWriter<>(schema)
                    .write(datum(value, schema), EncoderFactory.get().directBinaryEncoder(out, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    private static @Nullable Object datum(JsonNode value, Schema schema) {
        return switch (schema.getType()) {
            case UNION ->
                value.isNull() || value.isMissingNode()
                        ? null
                        : datum(value, schema.getTypes().get(1));
            case RECORD -> {
                GenericRecord record = new GenericData.Record(schema);
                schema.getFields()
                        .forEach(field -> record.put(field.pos(), datum(value.path(field.name()), field.schema())));
                yield record;
            }
            case INT -> value.asInt();
            case LONG -> value.asLong();
            case FLOAT -> Float.valueOf(value.asText());
            case DOUBLE -> Double.valueOf(value.asText());
            case BOOLEAN -> value.asBoolean();
            default -> value.asText();
        };
    }

    /** Reads in the writer's own schema; fields are then matched by name. */
    JsonNode decode(byte[] bytes) throws IOException {
        if (registry != null && (bytes.length < HEADER || bytes[0] != 0)) {
            throw new UnreadableException("not in the schema registry's wire format");
        }
        Schema written = registry == null
                ? schema
                : registry.schema(ByteBuffer.wrap(bytes).getInt(1));
        int skipped = registry == null ? 0 : HEADER;
        try {
            BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(bytes, skipped, bytes.length - skipped, null);
            JsonNode value = json(new GenericDatumReader<>(written).read(null, decoder));
            if (!decoder.isEnd()) {
                throw new IOException("bytes are left over");
            }
            return value;
        } catch (RuntimeException | StackOverflowError e) {
            throw new IOException(e);
        }
    }

    private static JsonNode json(@Nullable Object datum) {
        if (!(datum instanceof GenericRecord record)) {
            return Values.toJson(datum, DataTypes.NullType);
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        record.getSchema().getFields().forEach(field -> object.set(field.name(), json(record.get(field.pos()))));
        return object;
    }
}
