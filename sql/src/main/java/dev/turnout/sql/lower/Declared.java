package dev.turnout.sql.lower;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Header;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.format.Connect;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.run.Tuple;
import dev.turnout.storage.control.Findings;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A stream or a table over a topic. {@link Declaring} makes one, and {@link MessageReader} reads its messages.
 *
 * @param keys which columns are in the message's key. A window's bounds are the last two
 * @param time gives a row's ROWTIME; null for the message's own timestamp
 */
public record Declared(
        String name,
        String topic,
        boolean table,
        Dialect dialect,
        StructType columns,
        List<Integer> keys,
        Serde key,
        Serde value,
        @Nullable Expression time,
        Options options)
        implements Serializable {
    public static final String LENSES_KEY = "_key";

    static final List<String> HIDDEN = List.of(Relation.ROWTIME, "ROWPARTITION", "ROWOFFSET");

    /**
     * What few declarations have.
     *
     * @param unit what a number in a TIMESTAMP column of the value counts
     * @param keyInValue whether the value's copy of the key counts
     * @param headers for each column that holds a header, that header's key; empty for all of them
     * @param history in milliseconds; 0 keeps everything
     * @param sourceTable the one whose changes it takes, of a topic that has those of several; else empty
     */
    public record Options(
            TimeUnit unit,
            boolean keyInValue,
            WindowKey window,
            long windowSize,
            Map<Integer, String> headers,
            long history,
            String sourceTable,
            boolean decimalsAsBytes,
            Findings findings)
            implements Serializable {
        static Options plain(Findings findings) {
            return new Options(TimeUnit.MILLISECONDS, false, WindowKey.NONE, 0, Map.of(), 0, "", false, findings);
        }

        /** Whether each column is simply a field of the key or of the value. */
        boolean arePlain() {
            return window == WindowKey.NONE && headers.isEmpty() && !decimalsAsBytes && !keyInValue;
        }
    }

    /** One of a message's rows. Of one that deletes, only the key columns say anything. */
    public record Change(Tuple row, boolean deletes) {}

    /** The column that gives ROWTIME; null for the message's own timestamp. */
    @Nullable
    String timedBy() {
        return time == null
                ? null
                : Trees.each(time)
                        .filter(BoundReference.class::isInstance)
                        .map(column -> columns.fieldNames()[((BoundReference) column).ordinal()])
                        .findFirst()
                        .orElseThrow();
    }

    boolean hasRawKey() {
        return keys.isEmpty();
    }

    StructType schema() {
        StructType schema = Relation.withHidden(columns, HIDDEN.toArray(String[]::new));
        return hasRawKey() ? schema.add(Read.RAW_KEY, DataTypes.BinaryType) : schema;
    }

    /**
     * None for a message of a stream that has no value.
     *
     * @throws UnreadableException if it is a reject
     */
    public List<Change> read(Envelope message) {
        return new MessageReader(this, message).changes(true);
    }

    /** The same, though a truncate has since taken them away. */
    public List<Change> everyChange(Envelope message) {
        return new MessageReader(this, message).changes(false);
    }

    /** The objects that a message's value columns are read from, with all their fields. */
    public List<JsonNode> fieldsOf(Envelope message) {
        try {
            JsonNode whole = message.value() == null ? NullNode.getInstance() : value.decode(message.value(), message);
            return (holdsEnvelope()
                            ? Stream.of(whole)
                            : captured(whole).rows().stream().map(Captured.Row::fields))
                    .filter(JsonNode::isObject)
                    .toList();
        } catch (UnreadableException e) {
            return List.of();
        }
    }

    /** Declared with the fields of Debezium's envelope, a table holds the envelope. */
    boolean holdsEnvelope() {
        return declares("after");
    }

    boolean declares(String column) {
        return Stream.of(columns.fieldNames()).anyMatch(column::equalsIgnoreCase);
    }

    Captured captured(JsonNode whole) {
        return table && dialect == Dialect.KSQL ? Captured.of(whole, this::declares) : Captured.plain(whole);
    }

    /**
     * The message for a row that is given as one object. In JSON it is sent as it is, so that a later declaration finds the fields that
     * this one leaves out.
     *
     * @throws UnreadableException if the message would be a reject
     */
    public Outgoing message(JsonNode given, @Nullable Long timestamp) {
        JsonNode row = Connect.payload(given.deepCopy());
        if (!row.isObject()) {
            throw new JsonTree(row, "a row").mismatch("an object");
        }
        Captured change = captured(row);
        boolean asItIs =
                value.format().kind() == Serde.Kind.JSON && value.format().wrapped();
        if (change.rows().size() != 1 && !asItIs) {
            throw new UnreadableException(
                    "a change that is not one row can be loaded only into a table whose format is JSON");
        }
        Captured.Row last = change.rows().isEmpty()
                ? new Captured.Row(Json.MAPPER.createObjectNode(), false)
                : change.rows().get(change.rows().size() - 1);
        JsonTree image = new JsonTree(last.fields(), "");
        // A change of several rows has no one key, and must keep its order among the others.
        boolean keyed = change.tool() != Captured.Tool.BINLOG
                && Stream.of(key.columns().fieldNames())
                        .anyMatch(column -> image.get(column).isPresent());
        byte[] keyBytes = keyed ? key.encode(image.node()) : null;
        if (options.window != WindowKey.NONE) {
            keyBytes = options.window.appendTo(
                    requireNonNullElse(keyBytes, new byte[0]),
                    image.get(ViewShape.WINDOW_START).whole(),
                    options.window == WindowKey.SESSION
                            ? image.get(ViewShape.WINDOW_END).whole()
                            : 0);
        }
        ObjectNode rest = (dialect == Dialect.KSQL ? given : row).deepCopy();
        rest.properties()
                .removeIf(field -> dialect == Dialect.LENSES && field.getKey().equalsIgnoreCase(LENSES_KEY));
        Outgoing message = new Outgoing(
                        topic,
                        timestamp,
                        keyBytes,
                        asItIs
                                ? Json.plainly(rest).getBytes(UTF_8)
                                : last.deletes() ? null : value.encode(image.node()))
                .with(headersIn(image));
        var unused = everyChange(new Envelope(
                Envelope.DECLARED,
                topic,
                Integer.MAX_VALUE,
                0,
                0,
                0,
                message.key(),
                message.value(),
                message.headers()));
        return message;
    }

    private List<Header> headersIn(JsonTree row) {
        List<Header> headers = new ArrayList<>();
        options.headers.forEach((column, name) -> {
            JsonTree given = row.get(columns.fieldNames()[column]);
            if (name.isEmpty()) {
                given.items()
                        .forEach(item -> headers.add(new Header(item.get("key").text(), (byte[])
                                Typed.fromJson((JsonTree) item.get("value"), DataTypes.BinaryType))));
            } else if (given.isPresent()) {
                headers.add(new Header(name, (byte[]) Typed.fromJson(given, DataTypes.BinaryType)));
            }
        });
        return headers;
    }
}
