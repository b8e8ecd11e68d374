package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.turnout.core.record.RecordParser;
import dev.turnout.core.record.UnreadableException;
import dev.turnout.core.settings.Secret;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One side of a topic, key or value, in its format: json, string or avro. */
final class Codec implements Serializable {
    private static final long serialVersionUID = 1;
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(RecordParser.MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final String format;
    private final DataType type;
    private final String subject;
    private final Secret registry;
    private transient @Nullable Avro avro;

    Codec(String format, DataType type, String subject, Secret registry) {
        this.format = format;
        this.type = type;
        this.subject = subject;
        this.registry = registry;
    }

    byte[] encode(JsonNode value) {
        return switch (format) {
            case "avro" -> avro().encode(value);
            case "string" -> (value.isValueNode() ? value.asText() : value.toString()).getBytes(UTF_8);
            default -> value.toString().getBytes(UTF_8);
        };
    }

    /**
     * @throws UnreadableException if it is a reject
     */
    JsonNode decode(byte[] bytes, String path) {
        if (bytes.length > RecordParser.MAX_BYTES) {
            throw new UnreadableException("larger than the limit of 1 MiB");
        }
        try {
            JsonNode read =
                    switch (format) {
                        case "avro" -> avro().decode(bytes);
                        case "string" ->
                            TextNode.valueOf(UTF_8.newDecoder()
                                    .decode(ByteBuffer.wrap(bytes))
                                    .toString());
                        default -> JSON.readTree(bytes);
                    };
            return typed(read, path);
        } catch (IOException e) {
            throw new UnreadableException((path.isEmpty() ? "the value" : "the key") + " is not valid " + format);
        }
    }

    /** One spelling for each value: the declared fields alone, in order and in type. */
    JsonNode typed(JsonNode value, String path) {
        return json(Values.fromJson(value, type, path), type);
    }

    private static JsonNode json(@Nullable Object value, DataType type) {
        if (!(value instanceof InternalRow row && type instanceof StructType struct)) {
            return Values.toJson(value, type);
        }
        ObjectNode object = JSON.createObjectNode();
        for (int i = 0; i < struct.size(); i++) {
            object.set(
                    struct.apply(i).name(),
                    json(row.get(i, struct.apply(i).dataType()), struct.apply(i).dataType()));
        }
        return object;
    }

    private Avro avro() {
        if (avro == null) {
            avro = new Avro(type, subject, registry.isSet() ? SchemaRegistry.at(registry) : null);
        }
        return avro;
    }
}
