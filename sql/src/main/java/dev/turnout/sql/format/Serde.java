package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.turnout.api.Message;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.settings.Secret;
import dev.turnout.storage.control.Findings;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One side of a topic, key or value: some columns in a format. */
public final class Serde implements Serializable {
    private static final long serialVersionUID = 1;

    /** {@code STRING} is Lenses' text key, and {@code KAFKA} the form of Kafka's own serializers. */
    public enum Kind {
        JSON,
        JSON_SR,
        AVRO,
        PROTOBUF,
        PROTOBUF_NOSR,
        DELIMITED,
        KAFKA,
        STRING,
        NONE
    }

    /** A format, and its options.
     *
     *
     * @param wrapped whether one column alone is still a record with one field
     * @param epochs whether times are written as numbers
     */
    public record Format(Kind kind, boolean wrapped, char delimiter, boolean epochs) implements Serializable {}

    private final Format format;
    private final StructType columns;
    private final String subject;
    private final Secret registry;
    private final Findings findings;
    private transient @Nullable Framed framed;
    private transient @Nullable PlainObjects plain;

    /** @param subject the topic, and {@code -key} or {@code -value} */
    public Serde(Format format, StructType columns, String subject, Secret registry, Findings findings) {
        this.findings = findings;
        this.format = format;
        this.columns = columns;
        this.subject = subject;
        this.registry = registry;
    }

    public Format format() {
        return format;
    }

    public StructType columns() {
        return columns;
    }

    /** Whether its messages may name a schema of a registry's. */
    public boolean namesSchemas() {
        return !columns.isEmpty()
                && (format.kind == Kind.AVRO || format.kind == Kind.PROTOBUF || format.kind == Kind.JSON_SR);
    }

    /** The id of the schema that this side of a message names. */
    public Optional<String> schemaId(byte @Nullable [] bytes, Envelope message) {
        return bytes == null || !namesSchemas() ? Optional.empty() : framed().schemaId(bytes, message);
    }

    private boolean isSingle() {
        return columns.fields().length == 1 && (!format.wrapped || format.kind == Kind.KAFKA);
    }

    private DataType type() {
        return isSingle() ? columns.fields()[0].dataType() : columns;
    }

    /** Writes the columns of an object, which may have others too. Null where the format has nothing to write.
     */
    public byte @Nullable [] encode(JsonNode row) {
        return encode((InternalRow) Typed.fromJson(new JsonTree(row, ""), columns));
    }

    /** Writes a row of Spark's values for the columns. Null where the format has nothing to write. */
    public byte @Nullable [] encode(@Nullable InternalRow row) {
        if (columns.isEmpty() && !format.wrapped) {
            return null;
        }
        JsonNode typed = Typed.toJson(row, columns, format.epochs);
        JsonNode value = isSingle() ? typed.elements().next() : typed;
        return switch (format.kind) {
            case NONE -> null;
            case AVRO, JSON_SR, PROTOBUF, PROTOBUF_NOSR -> inSchema(value);
            case JSON -> Json.plainly(value).getBytes(UTF_8);
            case STRING -> text(value).getBytes(UTF_8);
            case KAFKA -> value.isNull() ? null : binary(value);
            case DELIMITED ->
                csv().format(typed.properties().stream()
                                .map(cell -> cell.getValue().isNull() ? null : text(cell.getValue()))
                                .toArray())
                        .getBytes(UTF_8);
        };
    }

    private byte[] inSchema(JsonNode value) {
        try {
            return framed().encode(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The bytes of a key or a value that is given in JSON as it lies on the topic: a text, for a text format. */
    public byte @Nullable [] encodeAsIs(JsonNode given) {
        if (given.isNull() || given.isMissingNode()) {
            return null;
        }
        if (format.kind == Kind.JSON) {
            return Json.plainly(given).getBytes(UTF_8);
        }
        return columns.isEmpty() || (given.isTextual() && format.kind == Kind.DELIMITED)
                ? text(given).getBytes(UTF_8)
                : encode(asRow(given));
    }

    private static String text(JsonNode value) {
        return value.isValueNode() ? Json.text(value) : Json.plainly(value);
    }

    private byte[] binary(JsonNode value) {
        return switch (Typed.kind(type())) {
            case "integer" ->
                ByteBuffer.allocate(Integer.BYTES).putInt(value.asInt()).array();
            case "long" ->
                ByteBuffer.allocate(Long.BYTES).putLong(value.asLong()).array();
            case "double" ->
                ByteBuffer.allocate(Double.BYTES).putDouble(value.asDouble()).array();
            case "binary" -> Base64.getDecoder().decode(value.asText());
            default -> text(value).getBytes(UTF_8);
        };
    }

    /** The columns' values, if the bytes are of a common kind that needs no tree. Else null, and {@link #decode} reads them. */
    public @Nullable Object @Nullable [] decodePlain(byte[] bytes, TimeUnit unit, Envelope message) {
        if (format.kind == Kind.KAFKA && isSingle()) {
            return type() instanceof LongType && bytes.length == Long.BYTES
                    ? new Object[] {ByteBuffer.wrap(bytes).getLong()}
                    : type() instanceof IntegerType && bytes.length == Integer.BYTES
                            ? new Object[] {ByteBuffer.wrap(bytes).getInt()}
                            : null;
        }
        if (isSingle() || bytes.length > Message.MAX_BYTES) {
            return null;
        }
        if (format.kind != Kind.JSON) {
            return format.kind == Kind.AVRO ? framed().decodePlain(bytes, unit, message) : null;
        }
        PlainObjects reader = plain == null ? new PlainObjects(columns) : plain;
        plain = reader;
        return reader.read(bytes, unit);
    }

    /**
     * An object with the columns, not yet in their types, and any other field that the bytes have.
     *
     * @throws UnreadableException if it is a reject
     */
    public JsonNode decode(byte[] bytes, Envelope message) {
        if (bytes.length > Message.MAX_BYTES) {
            throw new UnreadableException("larger than the limit of 1 MiB");
        }
        try {
            return asRow(
                    switch (format.kind) {
                        case NONE -> Json.MAPPER.createObjectNode();
                        case AVRO, JSON_SR, PROTOBUF, PROTOBUF_NOSR -> framed().decode(bytes, message);
                        case JSON -> Connect.payload(JsonTree.parse(bytes));
                        case STRING -> TextNode.valueOf(utf8(bytes));
                        case KAFKA -> fromBinary(bytes);
                        case DELIMITED -> cells(utf8(bytes));
                    });
        } catch (IOException | UncheckedIOException e) {
            throw new UnreadableException(
                    "the " + side() + " is not valid " + format.kind.name().toLowerCase(Locale.ROOT));
        }
    }

    /** Of bytes that have just been written, and are on no topic yet. */
    public JsonNode decode(byte[] bytes) {
        return decode(
                bytes,
                new Envelope(
                        Envelope.DECLARED,
                        subject.substring(0, subject.lastIndexOf('-')),
                        Integer.MAX_VALUE,
                        0,
                        0,
                        0,
                        null,
                        null));
    }

    private String side() {
        return subject.substring(subject.lastIndexOf('-') + 1);
    }

    /** One column may come bare, or in a record of that one field, as Debezium's keys do. */
    private JsonNode asRow(JsonNode value) {
        if (!isSingle()) {
            return value;
        }
        String name = columns.fields()[0].name();
        boolean inRecord = value.size() == 1
                && !Typed.isNested(type())
                && new JsonTree(value, "").get(name).isPresent();
        return inRecord ? value : Json.MAPPER.createObjectNode().set(name, value);
    }

    private JsonNode fromBinary(byte[] bytes) throws IOException {
        String kind = Typed.kind(type());
        int size = kind.equals("integer")
                ? Integer.BYTES
                : kind.equals("long") || kind.equals("double") ? Long.BYTES : bytes.length;
        if (bytes.length != size) {
            throw new UnreadableException(
                    "in the format KAFKA, the %s must be %d bytes, not %d; for digits as text, declare the format JSON"
                            .formatted(side(), size, bytes.length));
        }
        return switch (kind) {
            case "integer" -> LongNode.valueOf(ByteBuffer.wrap(bytes).getInt());
            case "long" -> LongNode.valueOf(ByteBuffer.wrap(bytes).getLong());
            case "double" -> DoubleNode.valueOf(ByteBuffer.wrap(bytes).getDouble());
            case "binary" -> TextNode.valueOf(Base64.getEncoder().encodeToString(bytes));
            default -> TextNode.valueOf(utf8(bytes));
        };
    }

    private JsonNode cells(String line) throws IOException {
        List<CSVRecord> records = CSVParser.parse(line, csv()).getRecords();
        if (records.size() != 1 || records.get(0).size() != columns.size()) {
            throw new UnreadableException("the " + side() + " must be one line of " + columns.size() + " fields");
        }
        ObjectNode row = Json.MAPPER.createObjectNode();
        for (int i = 0; i < columns.size(); i++) {
            String cell = records.get(0).get(i);
            row.put(columns.fieldNames()[i], cell.isEmpty() ? null : cell);
        }
        return row;
    }

    private CSVFormat csv() {
        return CSVFormat.DEFAULT.builder().setDelimiter(format.delimiter).build();
    }

    private static String utf8(byte[] bytes) throws IOException {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    }

    private Framed framed() {
        if (framed == null) {
            framed = new Framed(
                    format.kind, type(), subject, registry.isSet() ? SchemaRegistry.at(registry) : null, findings);
        }
        return framed;
    }
}
