package dev.turnout.sql.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.turnout.api.Arrival;
import dev.turnout.api.Labels;
import dev.turnout.api.Message;
import dev.turnout.core.Digest;
import dev.turnout.core.Json;
import dev.turnout.core.isolation.Budget;
import dev.turnout.core.record.Origin;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.expression.Checked;
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.format.Typed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A row of a stream, a table or a view, in Spark's internal values.
 *
 * @param id tells it from the other rows of its relation. In a stream it starts with the message's arrival
 */
public record Tuple(String id, @Nullable Object[] values) {
    /** In a stored key, it comes before the digest of a part that was too long. No value's text holds it. */
    private static final String DIGEST = "\2e";

    /** A top list holds up to a thousand keys in one Cassandra value. */
    private static final int MOST_KEY_BYTES = 7000;

    private static final int DIGEST_BYTES = 37;
    private static final int ID_LENGTH = 40;
    private static final byte[] BLANK_ID = "000000000000000.00000000.000000000000000".getBytes(ISO_8859_1);

    /** The id of a message's row: its timestamp, epoch, partition and offset, at fixed places. Ids sort by timestamp. */
    public static String idOf(Message message) {
        Arrival arrival = message.arrival();
        byte[] id = BLANK_ID.clone();
        long over = digits(id, 0, 15, Math.max(0, arrival.timestamp()))
                | digits(id, 16, 19, message.epoch())
                | digits(id, 19, 24, arrival.partition())
                | digits(id, 25, ID_LENGTH, arrival.offset());
        return over == 0
                ? new String(id, ISO_8859_1)
                : padded(Math.max(0, arrival.timestamp()), 15) + "." + padded(message.epoch(), 3)
                        + padded(arrival.partition(), 5) + "." + padded(arrival.offset(), 15);
    }

    /** Writes a number's last digits, and returns what did not fit. */
    private static long digits(byte[] text, int from, int to, long number) {
        long rest = number;
        for (int at = to - 1; at >= from && rest > 0; at--, rest /= 10) {
            text[at] = (byte) ('0' + rest % 10);
        }
        return rest;
    }

    /** The id of a table's row, from the texts of its key. It holds no separator, and none of those texts holds this one. */
    public static String id(List<String> key) {
        return key.size() == 1 ? key.get(0) : String.join("\2d", key);
    }

    /** Whether an id starts as {@link #idOf} makes it. A table's key may happen to, which does no harm. */
    static boolean isOfMessage(String id) {
        return id.length() >= ID_LENGTH && id.charAt(15) == '.' && id.charAt(ID_LENGTH - 16) == '.';
    }

    /** In such an id, a number that so many consecutive offsets of a partition share. */
    static long runOf(String id, int length) {
        long offset = 0;
        for (int at = ID_LENGTH - 15; at < ID_LENGTH; at++) {
            offset = 10 * offset + id.charAt(at) - '0';
        }
        return offset / length + 331L * id.charAt(ID_LENGTH - 17);
    }

    /** The epoch and the partition in the id of a stream's row. */
    public static String partitionIn(String id) {
        return id.substring(id.indexOf('.') + 1, id.indexOf('.') + 9);
    }

    /** The offset in such an id, and whatever follows it. */
    public static String offsetIn(String id) {
        return id.substring(id.indexOf('.') + 10);
    }

    /** Where its message stood in a topic; unknown if it stems from none, or from any of several, whose name is empty. */
    Origin origin(@Nullable String topic) {
        if (topic == null || topic.isEmpty() || !isOfMessage(id)) {
            return Origin.unknown(0);
        }
        return Origin.of(
                topic,
                Integer.parseInt(partitionIn(id).substring(3)),
                Long.parseLong(id, ID_LENGTH - 15, ID_LENGTH, 10),
                timestampIn(id));
    }

    static long timestampIn(String id) {
        return Long.parseLong(id, 0, 15, 10);
    }

    static String padded(long number, int digits) {
        String text = Long.toString(number);
        return "0".repeat(Math.max(0, digits - text.length())).concat(text);
    }

    /** An expression that fails on a row gives NULL for it, and the cause goes to the budget. */
    public @Nullable Object evaluate(Expression expression) {
        if (expression instanceof BoundReference column) {
            return values[column.ordinal()];
        }
        try {
            return expression.eval(new GenericInternalRow(values));
        } catch (Budget.ExceededException e) {
            throw e;
        } catch (Exception | StackOverflowError e) {
            // Spark throws checked exceptions without declaring them.
            Budget.current().fail(Checked.cause(e));
            return null;
        }
    }

    public boolean passes(@Nullable Expression condition) {
        return condition == null || Boolean.TRUE.equals(evaluate(condition));
    }

    public @Nullable Object[] evaluate(List<Expression> expressions) {
        @Nullable Object[] results = new Object[expressions.size()];
        for (int i = 0; i < results.length; i++) {
            results[i] = evaluate(expressions.get(i));
        }
        return results;
    }

    public Tuple project(List<Expression> expressions) {
        return new Tuple(id, evaluate(expressions));
    }

    public Tuple plus(String moreId, @Nullable Object[] more) {
        Object[] all = Arrays.copyOf(values, values.length + more.length);
        System.arraycopy(more, 0, all, values.length, more.length);
        return new Tuple(id.concat(moreId), all);
    }

    public List<String> texts(List<Expression> expressions) {
        List<String> texts = new ArrayList<>(expressions.size());
        for (Expression each : expressions) {
            texts.add(Texts.toText(evaluate(each), each.dataType()));
        }
        return texts;
    }

    /** Equal rows give equal text. */
    public String toText(StructType schema) {
        StringBuilder text = new StringBuilder(16 * values.length + id.length());
        StructField[] fields = schema.fields();
        for (int i = 0; i < values.length; i++) {
            Texts.appendText(text, values[i], fields[i].dataType()).append(ViewShape.SEPARATOR);
        }
        return text.append(id).toString();
    }

    public static Tuple of(String text, StructType schema) {
        StructField[] fields = schema.fields();
        Object[] values = new Object[fields.length];
        int from = 0;
        for (int i = 0; i < values.length; i++) {
            int to = text.indexOf(0, from);
            values[i] = Texts.fromText(text, from, to, fields[i].dataType());
            from = to + 1;
        }
        return new Tuple(text.substring(from), values);
    }

    /** As JSON, for a reject. */
    public String toJson(StructType schema) {
        return Json.plainly(Typed.toJson(new GenericInternalRow(values), schema));
    }

    /** A stored key. If it would be too long, its long parts stand there by their digests, and only the row has them whole. */
    public static String key(List<String> parts) {
        String whole = parts.size() == 1 ? parts.get(0) : String.join(ViewShape.SEPARATOR, parts);
        if (whole.length() <= MOST_KEY_BYTES / 3 || whole.getBytes(UTF_8).length <= MOST_KEY_BYTES) {
            return whole;
        }
        int kept = Math.max(0, (MOST_KEY_BYTES / parts.size() - DIGEST_BYTES) / 3);
        return parts.stream()
                .map(part -> part.length() <= kept + DIGEST_BYTES
                        ? part
                        : Labels.shortened(part, kept) + DIGEST + Digest.hex(part))
                .collect(joining(ViewShape.SEPARATOR));
    }

    /** Whether a stored key holds each of its parts whole. */
    static boolean isWhole(String key) {
        return key.indexOf(2) < 0 || !key.contains(DIGEST);
    }
}
