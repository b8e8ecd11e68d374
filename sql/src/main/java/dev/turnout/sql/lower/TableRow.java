package dev.turnout.sql.lower;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.Json;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.run.Tuple;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table's row. Postgres leaves a large value that has not changed out of its log, and Debezium sends a
 * placeholder for it. Such a column keeps the value of the latest version that had one.
 *
 * @param text null where the key was deleted
 * @param kept where the value of each such column came from
 */
record TableRow(@Nullable String text, Map<Integer, From> kept) {
    static final TableRow DELETED = new TableRow(null, Map.of());

    /** A message's offset, or -1 for none. The value is not known if that message deleted the key. */
    record From(long offset, boolean known) {}

    private static final String NAME = "__debezium_unavailable_value";
    private static final UTF8String AS_TEXT = UTF8String.fromString(NAME);
    private static final byte[] AS_BYTES = NAME.getBytes(UTF_8);
    private static final String AS_MAP = "{\"" + NAME + "\":\"" + NAME + "\"}";
    private static final Set<String> AS_JSON = Set.of(
            AS_MAP,
            "[\"" + NAME + "\"]",
            "[\"" + UUID.nameUUIDFromBytes(AS_BYTES) + "\"]",
            Arrays.toString(AS_BYTES).replace(" ", ""));

    static TableRow of(Tuple row, StructType schema) {
        Map<Integer, From> kept = Map.of();
        for (int i = 0; i < row.values().length; i++) {
            if (isPlaceholder(row.values()[i], schema.fields()[i].dataType())) {
                kept = new TreeMap<>(kept);
                kept.put(i, new From(-1, false));
                row.values()[i] = null;
            }
        }
        return new TableRow(row.toText(schema), kept);
    }

    private static boolean isPlaceholder(@Nullable Object value, DataType type) {
        if (value instanceof UTF8String text) {
            return text.equals(AS_TEXT)
                    || (text.numBytes() == AS_MAP.length() && text.toString().equals(AS_MAP));
        }
        int size = value instanceof ArrayData list
                ? list.numElements()
                : value instanceof MapData map ? map.numElements() : 0;
        if (size == 1 || size == AS_BYTES.length) {
            return AS_JSON.contains(Json.plainly(Typed.toJson(value, type)));
        }
        return value instanceof byte[] bytes && Arrays.equals(bytes, AS_BYTES);
    }

    /** Takes from an earlier version in the same partition what that has of a later date. Versions may meet in any order. */
    TableRow after(TableRow earlier, long itsOffset, StructType schema) {
        if (text == null || kept.isEmpty()) {
            return this;
        }
        Tuple row = Tuple.of(text, schema);
        Tuple before = earlier.text == null ? null : Tuple.of(earlier.text, schema);
        Map<Integer, From> from = new TreeMap<>(kept);
        kept.forEach((column, own) -> {
            From other = earlier.kept.getOrDefault(column, new From(itsOffset, before != null));
            if (other.offset > own.offset) {
                row.values()[column] = before == null ? null : before.values()[column];
                from.put(column, other);
            }
        });
        return new TableRow(row.toText(schema), from);
    }
}
