package dev.turnout.sql.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.api.facts.Place;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.parse.Types;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * A view's rows on its topic. One key column is the key itself, and several are a record. A window's bounds follow the key.
 *
 * @param keyTypes those of the parts of a stored key
 * @param ofStream whether each row stems from one message
 * @param sharesTopic whether the first branch of its rows is read from the topic itself
 * @param valuesStart if a record's value is just the rest of its row's JSON, the text that this starts with; else null
 */
public record TopicEncoder(
        ViewShape shape,
        String topic,
        boolean ofStream,
        List<DataType> keyTypes,
        Serde keys,
        Serde values,
        WindowKey window,
        boolean sharesTopic,
        @Nullable String valuesStart)
        implements RowEncoder {
    /** Makes a view's encoder, given the types of all its columns. */
    public static TopicEncoder of(
            ViewShape shape,
            String topic,
            boolean ofStream,
            List<DataType> types,
            Serde keys,
            Serde values,
            WindowKey window,
            boolean sharesTopic) {
        int split = shape.keys().size();
        List<DataType> written =
                Stream.of(values.columns().fields()).map(StructField::dataType).toList();
        // Within a text, a quote is escaped. So among flat values, only the column itself can be spelt as its start is.
        boolean verbatim = values.format().kind() == Serde.Kind.JSON
                && values.format().wrapped()
                && !written.isEmpty()
                && written.equals(types.subList(split, types.size()))
                && shape.columns().get(0).matches("\\w+")
                && types.stream().noneMatch(Typed::isNested)
                && written.stream()
                        .noneMatch(type ->
                                type instanceof DateType || type instanceof TimestampType || type.equals(Types.TIME));
        return new TopicEncoder(
                shape,
                topic,
                ofStream,
                List.copyOf(types.subList(0, split)),
                keys,
                values,
                window,
                sharesTopic,
                verbatim ? (split == 0 ? "{\"" : ",\"") + shape.columns().get(0) + "\":" : null);
    }

    @Override
    public String view() {
        return shape.name();
    }

    @Override
    public byte @Nullable [] key(ViewRow row) {
        String[] parts = row.key().split(ViewShape.SEPARATOR, -1);
        int size = keys.columns().fields().length;
        byte[] key = Tuple.isWhole(row.key()) && !widensKey()
                ? keys.encode(valuesOf(parts, size))
                : keys.encode(row.exactColumns());
        if (!isCompacted() && window == WindowKey.NONE) {
            return key;
        }
        // A compacted topic refuses a message without a key. No key of text is this one byte.
        byte[] present = key != null ? key : size == 0 ? new byte[0] : new byte[] {(byte) 0xFF};
        return window == WindowKey.NONE
                ? present
                : window.appendTo(present, Long.parseLong(parts[size]), Long.parseLong(parts[size + 1]));
    }

    @Override
    public boolean writes(String rowKey) {
        return !sharesTopic || !requireNonNull(identity(rowKey)).endsWith("+0");
    }

    private InternalRow valuesOf(String[] parts, int size) {
        Object[] values = new Object[size];
        Arrays.setAll(values, i -> Texts.fromText(parts[i], keyTypes.get(i)));
        return new GenericInternalRow(values);
    }

    /** Whether a key column has another type on the topic than in the view. */
    private boolean widensKey() {
        StructField[] fields = keys.columns().fields();
        for (int i = 0; i < fields.length; i++) {
            if (!fields[i].dataType().equals(keyTypes.get(i))) {
                return true;
            }
        }
        return false;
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
        int from = valuesStart == null ? -1 : row.json().indexOf(valuesStart);
        return from >= 0
                ? ("{" + row.json().substring(from + 1)).getBytes(UTF_8)
                : requireNonNullElse(values.encode(row.exactColumns()), new byte[0]);
    }
}
