package dev.turnout.sql.lower;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.turnout.api.Labels;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.JsonTree;
import dev.turnout.sql.format.Connect;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.run.Tuple;
import dev.turnout.storage.control.Findings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The rows that one message gives a declared stream or table. */
record MessageReader(Declared declared, Envelope message) {
    /** Digits that are base64 too. A decimal with a scale that is written as text has a point. */
    private static final Pattern BYTES_OR_DIGITS = Pattern.compile("(?:[+\\d]\\d{3})+");

    /** @param current whether a truncate takes away what came before it */
    List<Declared.Change> changes(boolean current) {
        byte[] bytes = message.value();
        @Nullable Object[] plain = bytes == null || !declared.options().arePlain() ? null : plain(bytes);
        if (plain != null) {
            return List.of(new Declared.Change(row(plain), false));
        }
        JsonNode whole = whole();
        if (!declared.table() && whole.isNull()) {
            return List.of();
        }
        Captured captured = declared.captured(whole);
        if (!isOfItsTable(captured) || (current && isTruncated(captured))) {
            return List.of();
        }
        boolean tombstone = bytes == null || (whole.isNull() && declared.dialect() == Dialect.KSQL);
        Map<String, Declared.Change> changes = new LinkedHashMap<>();
        for (Captured.Row each : captured.rows()) {
            Tuple row = row(values(each, captured, whole));
            changes.put(row.id(), new Declared.Change(row, tombstone || each.deletes()));
        }
        return List.copyOf(changes.values());
    }

    private JsonNode whole() {
        JsonNode whole = message.value() == null
                ? NullNode.getInstance()
                : declared.value().decode(message.value(), message);
        if (!whole.isNull() && !whole.isObject()) {
            throw new JsonTree(whole, "").mismatch("an object");
        }
        return whole;
    }

    /** Empty unless it empties a table. */
    Optional<Findings.Truncation> truncation() {
        return Optional.of(declared.captured(whole()))
                .filter(Captured::truncates)
                .map(this::truncation);
    }

    private Findings.Truncation truncation(Captured captured) {
        return new Findings.Truncation(
                captured.table(),
                message.epoch(),
                message.partition(),
                message.offset(),
                message.timestamp(),
                captured.position());
    }

    /** Canal and Maxwell put the changes of all tables on one topic, unless they are told otherwise. */
    private boolean isOfItsTable(Captured captured) {
        String wanted = declared.options().sourceTable();
        if (captured.table().isEmpty() || !wanted.isEmpty()) {
            return captured.table().isEmpty() || captured.isOf(wanted);
        }
        if (captured.tool() == Captured.Tool.BINLOG
                && !captured.isOf(declared.name())
                && !captured.isOf(declared.topic())
                && captured.rows().stream()
                        .anyMatch(row -> Stream.of(declared.columns().fieldNames())
                                .anyMatch(column -> new JsonTree(row.fields(), "")
                                        .get(column)
                                        .node()
                                        .isMissingNode()))) {
            throw new UnreadableException("it changes " + Labels.shortened(captured.table(), 100)
                    + ", which has other columns: declare SOURCE_TABLE");
        }
        return true;
    }

    /** Only a batch run can empty a table. So a truncate that none has found sets the table's views aside until one has. */
    private boolean isTruncated(Captured captured) {
        List<Findings.Truncation> known =
                declared.options().findings().truncations.getOrDefault(declared.topic(), List.of());
        if (captured.truncates() && !known.contains(truncation(captured))) {
            throw new TurnoutException("the table was truncated in its database, and a batch run is about to empty it");
        }
        return !captured.truncates()
                && captured.tool() != Captured.Tool.NONE
                && known.stream()
                        .anyMatch(truncation -> truncation.table().equals(captured.table())
                                && isBefore(truncation, captured.position()));
    }

    private boolean isBefore(Findings.Truncation truncation, @Nullable Long position) {
        if (message.epoch() != truncation.epoch()) {
            return message.epoch() < truncation.epoch();
        }
        if (message.partition() == truncation.partition()) {
            return message.offset() < truncation.offset();
        }
        if (position != null && truncation.position() != null) {
            return position < truncation.position();
        }
        if (message.timestamp() == truncation.timestamp()) {
            throw new UnreadableException(
                    "it came in the millisecond of a truncate, in another partition, and may be before it or after");
        }
        return message.timestamp() < truncation.timestamp();
    }

    private @Nullable Object[] values(Captured.Row row, Captured captured, JsonNode whole) {
        boolean enveloped = captured.tool() != Captured.Tool.NONE;
        JsonTree image = new JsonTree(row.fields(), "");
        JsonTree fields = enveloped && declared.holdsEnvelope() ? new JsonTree(whole, "") : image;
        JsonTree keyFields = keyFields(image, enveloped || declared.options().keyInValue());
        StructField[] types = declared.columns().fields();
        @Nullable Object[] values = blank();
        int own = types.length - (declared.options().window() == WindowKey.NONE ? 0 : 2);
        for (int i = 0; i < own; i++) {
            String header = declared.options().headers().get(i);
            boolean ofKey = declared.keys().contains(i);
            values[i] = header != null
                    ? header(header)
                    : Typed.fromJson(
                            decimal((ofKey ? keyFields : fields).get(types[i].name()), types[i].dataType(), captured),
                            types[i].dataType(),
                            ofKey && !enveloped
                                    ? TimeUnit.MILLISECONDS
                                    : declared.options().unit());
        }
        if (own < types.length) {
            long[] bounds = declared.options()
                    .window()
                    .bounds(requireNonNull(message.key()), declared.options().windowSize());
            values[own] = bounds[0];
            values[own + 1] = bounds[1];
        }
        if (enveloped && declared.keys().stream().allMatch(i -> values[i] == null)) {
            throw new UnreadableException("a change does not name its row: declare the source table's own key");
        }
        return values;
    }

    /** Without a schema, nothing in a message says that a text is a decimal's bytes. */
    private JsonTree decimal(JsonTree field, DataType type, Captured captured) {
        if (!(type instanceof DecimalType decimal) || !field.node().isTextual()) {
            return field;
        }
        if (declared.options().decimalsAsBytes()) {
            return new JsonTree(Connect.decimal(field.node(), IntNode.valueOf(decimal.scale())), field.path());
        }
        String text = field.node().asText();
        if (captured.tool() == Captured.Tool.DEBEZIUM
                && (!NumberUtils.isCreatable(text.replaceFirst("^\\+?0*(?=\\d)", ""))
                        || (decimal.scale() > 0 && BYTES_OR_DIGITS.matcher(text).matches()))) {
            throw field.mismatch("a number (if it is a decimal's bytes, declare DECIMAL_FORMAT = 'BASE64')");
        }
        return field;
    }

    private @Nullable Object header(String name) {
        return !name.isEmpty()
                ? message.header(name)
                : new GenericArrayData(message.headers().stream()
                        .map(header -> new GenericInternalRow(
                                new Object[] {UTF8String.fromString(header.key()), header.value()}))
                        .toArray());
    }

    /** The value may hold the key's columns too. They count for a message that has no key, and in an envelope. */
    private JsonTree keyFields(JsonTree image, boolean preferImage) {
        byte[] bytes = declared.options().window().own(message.key());
        boolean inImage = declared.dialect() == Dialect.KSQL
                && (bytes == null || preferImage)
                && Stream.of(declared.key().columns().fieldNames())
                        .allMatch(column -> image.get(column).isPresent());
        if (declared.key().columns().isEmpty() || inImage || (bytes == null && !declared.table())) {
            return image;
        }
        if (bytes == null) {
            throw new UnreadableException("a record of a table needs a key");
        }
        JsonNode decoded = declared.key().decode(bytes, message);
        JsonTree fields = new JsonTree(
                declared.table() && declared.declares("_id") ? Captured.documentKey(decoded) : decoded, "");
        if (!fields.node().isObject()) {
            throw new JsonTree(fields.node(), "the key").mismatch("an object");
        }
        return fields;
    }

    /** The columns of a message that is no envelope and no reject, and has its key columns in its key. Else null. */
    private @Nullable Object @Nullable [] plain(byte[] valueBytes) {
        byte[] keyBytes = message.key();
        List<Integer> keys = declared.keys();
        @Nullable
        Object[] ofValue = keyBytes == null && !keys.isEmpty()
                ? null
                : declared.value().decodePlain(valueBytes, declared.options().unit(), message);
        @Nullable
        Object[] ofKey = ofValue == null || keyBytes == null || keys.isEmpty() ? new Object[0] : keyValues(keyBytes);
        if (ofValue == null || ofKey == null) {
            return null;
        }
        @Nullable Object[] values = blank();
        for (int i = 0, keysBefore = 0; i < ofValue.length + ofKey.length; i++) {
            boolean inKey = keysBefore < ofKey.length && keys.get(keysBefore) == i;
            values[i] = inKey ? ofKey[keysBefore++] : ofValue[i - keysBefore];
        }
        return values;
    }

    /** Null if the key is a reject. */
    private @Nullable Object @Nullable [] keyValues(byte[] bytes) {
        Serde key = declared.key();
        try {
            @Nullable Object[] plain = key.decodePlain(bytes, TimeUnit.MILLISECONDS, message);
            return plain != null
                    ? plain
                    : Typed.fromJson(new JsonTree(key.decode(bytes, message), ""), key.columns())
                                    instanceof GenericInternalRow row
                            ? row.values()
                            : null;
        } catch (UnreadableException e) {
            return null;
        }
    }

    /** With room for the hidden columns. */
    private @Nullable Object[] blank() {
        return new Object[declared.columns().fields().length + Declared.HIDDEN.size() + (declared.hasRawKey() ? 1 : 0)];
    }

    private Tuple row(@Nullable Object[] values) {
        StructField[] types = declared.columns().fields();
        List<Integer> keys = declared.keys();
        List<String> identity = new ArrayList<>(declared.table() ? keys.size() : 0);
        for (int i = 0; declared.table() && i < keys.size(); i++) {
            identity.add(Texts.toText(values[keys.get(i)], types[keys.get(i)].dataType()));
        }
        Tuple row = new Tuple(declared.table() ? Tuple.id(identity) : Tuple.idOf(message), values);
        Expression time = declared.time();
        // Kafka gives -1 to a message that has no timestamp.
        values[types.length] =
                time != null ? row.evaluate(time) : message.timestamp() < 0 ? null : (Object) message.timestamp();
        values[types.length + 1] = (long) message.partition();
        values[types.length + 2] = message.offset();
        if (declared.hasRawKey()) {
            values[types.length + 3] = message.key();
        }
        return row;
    }
}
