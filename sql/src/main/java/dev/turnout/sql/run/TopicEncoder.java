package dev.turnout.sql.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.api.facts.Place;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Typed;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A view's rows on its topic. One key column is the key itself, and several are a record. A window's start follows the
 * key as eight bytes, as in ksqlDB.
 *
 * @param keyTypes those of the parts of a stored key
 * @param ofStream whether each row stems from one message
 */
public record TopicEncoder(
        ViewShape shape, String topic, boolean ofStream, List<DataType> keyTypes, Serde keys, Serde values)
        implements RowEncoder {
    @Override
    public String view() {
        return shape.name();
    }

    @Override
    public byte @Nullable [] key(ViewRow row) {
        String[] parts = row.key().split(ViewShape.SEPARATOR, -1);
        boolean whole = Tuple.isWhole(row.key());
        ObjectNode columns = whole ? Json.MAPPER.createObjectNode() : row.exactColumns();
        int size = keys.columns().size();
        for (int i = 0; i < size && whole; i++) {
            columns.set(shape.keys().get(i), Typed.toJson(Typed.fromText(parts[i], keyTypes.get(i)), keyTypes.get(i)));
        }
        byte[] key = keys.encode(columns);
        if (!isCompacted()) {
            return key;
        }
        // A compacted topic refuses a message without a key. No key of text is this one byte.
        byte[] present = key != null ? key : size == 0 ? new byte[0] : new byte[] {(byte) 0xFF};
        return shape.grain() != ViewShape.Grain.WINDOW
                ? present
                : ByteBuffer.allocate(present.length + Long.BYTES)
                        .put(present)
                        .putLong(Long.parseLong(parts[size]))
                        .array();
    }

    @Override
    public @Nullable String identity(String rowKey) {
        if (isCompacted()) {
            return null;
        }
        int time = rowKey.lastIndexOf(Presentation.ROW_TIME);
        return rowKey.substring(rowKey.lastIndexOf(0) + 1, time < 0 ? rowKey.length() : time);
    }

    @Override
    public @Nullable Place place(String rowKey) {
        if (!ofStream) {
            return null;
        }
        String id = requireNonNull(identity(rowKey));
        int time = rowKey.lastIndexOf(Presentation.ROW_TIME);
        return new Place(
                Integer.parseInt(Tuple.partitionIn(id).substring(3)),
                id.substring(id.indexOf('.') + 1),
                time < 0
                        ? Tuple.timestampIn(id)
                        : Long.parseLong(rowKey.substring(time + Presentation.ROW_TIME.length())));
    }

    @Override
    public boolean resembles(byte[] value) {
        try {
            JsonNode row = values.decode(value);
            return row.size() == values.columns().size()
                    && Stream.of(values.columns().fieldNames())
                            .allMatch(column ->
                                    !new JsonTree(row, "").get(column).node().isMissingNode());
        } catch (UnreadableException e) {
            return values.columns().isEmpty() && value.length == 0;
        }
    }

    @Override
    public boolean isCompacted() {
        return shape.grain() != ViewShape.Grain.MESSAGE;
    }

    @Override
    public byte[] value(ViewRow row) {
        return requireNonNullElse(values.encode(row.exactColumns()), new byte[0]);
    }
}
