package dev.turnout.sql.lower;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Arrival;
import dev.turnout.api.Message;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.Secret;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.format.Connect;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.sql.parse.Types;
import dev.turnout.sql.run.Tuple;
import dev.turnout.storage.control.Catalogue;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A stream or a table over a topic: how its messages become rows, and rows messages.
 *
 * @param keys which columns are in the message's key
 * @param time gives a row's ROWTIME; null for the message's own timestamp
 * @param unit what a number in a TIMESTAMP column of the value counts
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
        TimeUnit unit)
        implements Serializable {
    public static final String LENSES_KEY = "_key";

    private static final List<String> HIDDEN = List.of(Relation.ROWTIME, "ROWPARTITION", "ROWOFFSET");

    /** A message's row. Of one that deletes, only the key columns say anything. */
    public record Change(Tuple row, boolean deletes) {}

    public static Declared of(Catalogue.Table table, Secret registry) {
        StructType columns = struct(table.fields());
        Function<String, Serde.Kind> kind = format -> Serde.Kind.valueOf(format.toUpperCase(Locale.ROOT));
        List<Integer> keys = List.of(columns.fieldIndex(LENSES_KEY));
        return new Declared(
                table.name(),
                table.name(),
                true,
                Dialect.LENSES,
                columns,
                keys,
                new Serde(
                        new Serde.Format(kind.apply(table.keyFormat()), false, ',', false),
                        part(columns, keys, true),
                        table.name() + "-key",
                        registry),
                new Serde(
                        new Serde.Format(kind.apply(table.valueFormat()), true, ',', false),
                        part(columns, keys, false),
                        table.name() + "-value",
                        registry),
                null,
                TimeUnit.MILLISECONDS);
    }

    static Declared of(SqlStatement.Create create, Secret registry) {
        SqlStatement.Head head = create.head();
        Properties properties = new Properties(head);
        properties.requireKnown("KEY", "TIMESTAMP_UNIT");
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        create.columns().stream()
                .map(SqlStatement.Column::path)
                .filter(name -> !names.add(name.text()) || name.text().isEmpty())
                .forEach(name -> {
                    throw name.error(name.text() + " is declared twice");
                });
        StructType columns = new StructType(create.columns().stream()
                .map(column -> DataTypes.createStructField(column.path().text(), column.type(), true))
                .toArray(StructField[]::new));
        List<Integer> marked = IntStream.range(0, columns.size())
                .filter(i -> create.columns().get(i).key())
                .boxed()
                .toList();
        List<Integer> keys =
                marked.isEmpty() ? properties.column("KEY", columns).stream().toList() : marked;
        if (head.table() && keys.isEmpty()) {
            throw head.name().error("a table needs a PRIMARY KEY column");
        }
        Serde.Format keyFormat = properties.format(
                "KEY", new Serde.Format(Serde.Kind.KAFKA, false, ',', true), part(columns, keys, true));
        Serde.Format valueFormat = properties.format(
                "VALUE", new Serde.Format(Serde.Kind.JSON, true, ',', true), part(columns, marked, false));
        return new Declared(
                head.name().text(),
                head.topic(),
                head.table(),
                Dialect.KSQL,
                columns,
                keys,
                new Serde(keyFormat, part(columns, keys, true), head.topic() + "-key", registry),
                new Serde(valueFormat, part(columns, marked, false), head.topic() + "-value", registry),
                properties.time(columns).orElse(null),
                properties.unit(valueFormat));
    }

    private static StructType part(StructType columns, List<Integer> keys, boolean ofKey) {
        return new StructType(IntStream.range(0, columns.size())
                .filter(i -> keys.contains(i) == ofKey)
                .mapToObj(i -> columns.fields()[i])
                .toArray(StructField[]::new));
    }

    /** Dotted paths become nested structs. */
    private static StructType struct(List<Catalogue.Field> fields) {
        Map<String, List<Catalogue.Field>> byHead = new LinkedHashMap<>();
        for (Catalogue.Field field : fields) {
            String[] path = field.path().split("\\.", 2);
            byHead.computeIfAbsent(path[0], head -> new ArrayList<>())
                    .add(new Catalogue.Field(path.length == 1 ? "" : path[1], field.type()));
        }
        return new StructType(byHead.entrySet().stream()
                .map(head -> DataTypes.createStructField(
                        head.getKey(),
                        head.getValue().get(0).path().isEmpty()
                                ? Types.of(head.getValue().get(0).type())
                                : struct(head.getValue()),
                        true))
                .toArray(StructField[]::new));
    }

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

    StructType schema() {
        return Relation.withHidden(columns, HIDDEN.toArray(String[]::new));
    }

    /**
     * Empty for a message of a stream that has no value.
     *
     * @throws UnreadableException if it is a reject
     */
    public Optional<Change> read(Message message) {
        byte[] bytes = message.value();
        @Nullable Object[] plain = bytes == null ? null : plain(message.key(), bytes);
        if (plain != null) {
            return Optional.of(new Change(row(message, plain), false));
        }
        JsonNode whole = bytes == null ? NullNode.getInstance() : value.decode(bytes);
        if (!table && whole.isNull()) {
            return Optional.empty();
        }
        if (!whole.isNull() && !whole.isObject()) {
            throw new JsonTree(whole, "").mismatch("an object");
        }
        Captured change = captured(whole);
        JsonTree image = new JsonTree(change.row(), "");
        JsonTree fields = change.enveloped() && holdsEnvelope() ? new JsonTree(whole, "") : image;
        JsonTree keyFields = keyFields(message.key(), image, change.enveloped());
        StructField[] types = columns.fields();
        Object[] values = new Object[types.length + HIDDEN.size()];
        for (int i = 0; i < types.length; i++) {
            values[i] = Typed.fromJson(
                    (keys.contains(i) ? keyFields : fields).get(types[i].name()),
                    types[i].dataType(),
                    keys.contains(i) ? TimeUnit.MILLISECONDS : unit);
        }

        if (change.deletes() && keys.stream().allMatch(i -> values[i] == null)) {
            throw new UnreadableException("a deletion does not name its row: declare the source table's own key");
        }
        boolean deletes = bytes == null || (whole.isNull() && dialect == Dialect.KSQL) || change.deletes();
        return Optional.of(new Change(row(message, values), deletes));
    }

    /** The columns of a message that is no envelope and no reject, and has its key columns in its key. Else null. */
    private @Nullable Object @Nullable [] plain(byte @Nullable [] keyBytes, byte[] valueBytes) {
        @Nullable Object[] ofValue = keyBytes == null && !keys.isEmpty() ? null : value.decodePlain(valueBytes, unit);
        if (ofValue == null) {
            return null;
        }
        int size = columns.fields().length;
        @Nullable Object[] values = Arrays.copyOf(ofValue, size + HIDDEN.size());
        if (keyBytes == null || keys.isEmpty()) {
            return values;
        }
        @Nullable Object[] ofKey = keyValues(keyBytes);
        if (ofKey == null) {
            return null;
        }
        for (int i = 0, keysBefore = 0; i < size; i++) {
            boolean inKey = keysBefore < ofKey.length && keys.get(keysBefore) == i;
            values[i] = inKey ? ofKey[keysBefore++] : ofValue[ofValue.length == size ? i : i - keysBefore];
        }
        return values;
    }

    /** Null if the key is a reject. */
    private @Nullable Object @Nullable [] keyValues(byte[] bytes) {
        try {
            @Nullable Object[] plain = key.decodePlain(bytes, TimeUnit.MILLISECONDS);
            return plain != null
                    ? plain
                    : Typed.fromJson(new JsonTree(key.decode(bytes), ""), key.columns())
                                    instanceof GenericInternalRow row
                            ? row.values()
                            : null;
        } catch (UnreadableException e) {
            return null;
        }
    }

    /** @param values with room for the hidden columns */
    private Tuple row(Message message, @Nullable Object[] values) {
        StructField[] types = columns.fields();
        List<String> identity = new ArrayList<>(table ? keys.size() : 0);
        for (int i = 0; table && i < keys.size(); i++) {
            identity.add(Texts.toText(values[keys.get(i)], types[keys.get(i)].dataType()));
        }
        Tuple row = new Tuple(table ? Tuple.id(identity) : Tuple.idOf(message), values);
        Arrival arrival = message.arrival();
        // Kafka gives -1 to a message that has no timestamp.
        values[types.length] =
                time != null ? row.evaluate(time) : arrival.timestamp() < 0 ? null : (Object) arrival.timestamp();
        values[types.length + 1] = (long) arrival.partition();
        values[types.length + 2] = arrival.offset();
        return row;
    }

    /** The object that a message's value columns are read from, with all its fields; empty if it has none. */
    public Optional<JsonNode> fieldsOf(Message message) {
        try {
            return Optional.ofNullable(message.value())
                    .map(value::decode)
                    .map(whole -> holdsEnvelope() ? whole : captured(whole).row())
                    .filter(JsonNode::isObject);
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }

    /** Declared with the fields of Debezium's envelope, a table holds the envelope. */
    private boolean holdsEnvelope() {
        return declares("after");
    }

    private boolean declares(String column) {
        return Stream.of(columns.fieldNames()).anyMatch(column::equalsIgnoreCase);
    }

    private Captured captured(JsonNode whole) {
        return table && dialect == Dialect.KSQL ? Captured.of(whole, this::declares) : Captured.plain(whole);
    }

    /** The value may hold the key's columns too. They count for a message that has no key, and in Debezium's envelope. */
    private JsonTree keyFields(byte @Nullable [] bytes, JsonTree image, boolean preferImage) {
        boolean inImage = dialect == Dialect.KSQL
                && (bytes == null || preferImage)
                && Stream.of(key.columns().fieldNames())
                        .allMatch(column -> image.get(column).isPresent());
        if (keys.isEmpty() || inImage || (bytes == null && !table)) {
            return image;
        }
        if (bytes == null) {
            throw new UnreadableException("a record of a table needs a key");
        }
        JsonNode decoded = key.decode(bytes);
        JsonTree fields = new JsonTree(table && declares("_id") ? Captured.documentKey(decoded) : decoded, "");
        if (!fields.node().isObject()) {
            throw new JsonTree(fields.node(), "the key").mismatch("an object");
        }
        return fields;
    }

    /**
     * The message for a row that is given as one object. In JSON it is sent as it is, so that a later declaration finds
     * the fields that this one leaves out.
     *
     * @throws UnreadableException if the message would be a reject
     */
    public Outgoing message(JsonNode given, @Nullable Long timestamp) {
        JsonNode row = Connect.payload(given.deepCopy());
        if (!row.isObject()) {
            throw new JsonTree(row, "a row").mismatch("an object");
        }
        Captured change = captured(row);
        JsonTree image = new JsonTree(change.row(), "");
        boolean keyed = Stream.of(key.columns().fieldNames())
                .anyMatch(column -> image.get(column).isPresent());
        ObjectNode rest = (dialect == Dialect.KSQL ? given : row).deepCopy();
        rest.properties()
                .removeIf(field -> dialect == Dialect.LENSES && field.getKey().equalsIgnoreCase(LENSES_KEY));
        boolean asItIs =
                value.format().kind() == Serde.Kind.JSON && value.format().wrapped();
        Outgoing message = new Outgoing(
                topic,
                timestamp,
                keyed ? key.encode(image.node()) : null,
                asItIs ? Json.plainly(rest).getBytes(UTF_8) : change.deletes() ? null : value.encode(image.node()));
        var unused = read(new Envelope(Envelope.DECLARED, topic, 0, 0, 0, 0, message.key(), message.value()));
        return message;
    }
}
