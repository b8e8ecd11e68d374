package dev.turnout.sql.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.Labels;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.TurnoutException;
import dev.turnout.storage.control.Findings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One schema of a registry's, parsed. */
public interface Schematic {
    JsonNode read(ByteBuffer payload) throws IOException;

    /**
     * Encodes a value.
     *
     * @throws UnreadableException unless the schema holds the value whole
     */
    byte[] write(JsonNode value) throws IOException;

    /** The nearest of SQL's types. Whatever nests too deeply for one is text. */
    DataType type();

    /** A schema may have several types of message. This reads which one follows. */
    default Schematic select(ByteBuffer framed) throws IOException {
        return this;
    }

    /** What {@link #select} reads for this one. */
    default byte[] selector() {
        return new byte[0];
    }

    /** Reads ordinary records straight into columns, and gives null for any other. */
    default BiFunction<ByteBuffer, TimeUnit, @Nullable Object @Nullable []> plainReader(StructType columns) {
        return (payload, unit) -> null;
    }

    /**
     * Parses a schema.
     *
     * @throws UnreadableException if it is no schema
     */
    static Schematic of(Findings.Schema schema) {
        try {
            return switch (schema.type()) {
                case "PROTOBUF" -> new Protobuf(new ProtoTypes(schema));
                case "JSON" -> new JsonSchema(schema);
                default -> Avro.of(schema);
            };
        } catch (RuntimeException e) {
            throw new UnreadableException("its schema is not valid " + schema.type() + ": "
                    + Labels.shortened(TurnoutException.describe(e), 200));
        }
    }
}
