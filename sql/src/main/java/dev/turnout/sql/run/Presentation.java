package dev.turnout.sql.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Labels;
import dev.turnout.core.Digest;
import dev.turnout.core.Json;
import dev.turnout.core.isolation.Budget;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.plan.RowMaker;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Measure;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Typed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of a relation are served as a view.
 *
 * @param schema the shape's columns in order, and then any hidden ones
 * @param ranking the column that is the ranking measure; -1 for none
 * @param scope the column within whose values the rows are ranked too; -1 for none
 * @param rowTime for a view of a stream, the column ROWTIME; else -1
 * @param largest the most bytes of a row, which Cassandra and the view's topic must take in one piece
 */
public record Presentation(
        ViewShape shape, StructType schema, int ranking, boolean ascending, int scope, int rowTime, int largest)
        implements Inlet {
    /** In the stored key of a stream's row, it comes before a ROWTIME that is not the message's own timestamp. */
    static final String ROW_TIME = "\2t";

    /** The most bytes that one character takes in JSON. */
    private static final int ESCAPED = 6;

    /** The most bytes of a column's name and a number in JSON. */
    private static final int LARGEST_FLAT = 400;

    private static final int LONGEST_SCOPE = 1000;

    public Presentation within(int bytes) {
        return new Presentation(shape, schema, ranking, ascending, scope, rowTime, Math.min(largest, bytes));
    }

    /** Whether rows can be ordered by a column of this type. */
    public static boolean canRank(DataType type) {
        return type instanceof NumericType || type instanceof TimestampType || type instanceof DateType;
    }

    /** Most rows are plainly small, and are spared being written out to be measured. */
    void requireFit(Tuple row) {
        long bytes = 0;
        for (Object value : row.values()) {
            boolean flat =
                    value == null || value instanceof Number || value instanceof Decimal || value instanceof Boolean;
            bytes += LARGEST_FLAT
                    + (flat ? 0 : value instanceof UTF8String text ? (long) ESCAPED * text.numBytes() : largest);
        }
        if (bytes > largest) {
            requireFit(json(row), largest);
        }
    }

    static void requireFit(String json, int largest) {
        int bytes = json.getBytes(UTF_8).length;
        if (bytes > largest) {
            throw new Budget.ExceededException("a row of %d bytes passes the limit of %d, which %s"
                    .formatted(
                            bytes,
                            largest,
                            largest < ViewRow.MOST_BYTES ? "its topic's max.message.bytes sets" : "Cassandra sets"));
        }
    }
    /** Keeps each row as the one element of its own tally. */
    @Override
    public void accept(Tuple whole, long times, Tallies out) {
        StructField[] fields = schema.fields();
        Tuple row = new Tuple(
                "",
                Arrays.copyOf(
                        Arrays.copyOf(
                                whole.values(),
                                shape.keys().size() + shape.columns().size()),
                        fields.length));
        List<String> parts = new ArrayList<>();
        IntStream.range(0, shape.keys().size())
                .forEach(i -> parts.add(Typed.toText(row.values()[i], fields[i].dataType())));
        if (shape.grain() == ViewShape.Grain.MESSAGE) {
            parts.add(whole.id());
        }
        String key = Tuple.key(parts);
        if (rowTime >= 0 && whole.values()[rowTime] instanceof Long time && time != Tuple.timestampIn(whole.id())) {
            key += ROW_TIME + time;
        }
        requireFit(row);
        Tally tally = Tally.of().withElement(row.toText(schema));
        out.add(new Cell(shape.name(), Scopes.WORLD, key), tally, times);
        if (scope >= 0 && row.values()[scope] != null) {
            String value = Typed.toText(row.values()[scope], fields[scope].dataType());
            // A scope's name is part of a partition key. The row itself has the whole value.
            value = value.length() <= LONGEST_SCOPE
                    ? value
                    : Labels.shortened(value, LONGEST_SCOPE) + Digest.hex(value);
            out.add(new Cell(shape.name(), shape.scopes().get(0) + ":" + value, key), tally, times);
        }
    }

    /** For the tallies that {@link #accept} makes. */
    public RowMaker ofRows() {
        return new Maker(this) {
            @Override
            @Nullable
            Tuple tuple(String key, Tally tally) {
                return tally.elements().isEmpty()
                        ? null
                        : Tuple.of(tally.elements().keySet().iterator().next(), schema);
            }
        };
    }

    /** Serves the row that each tally stands for. */
    abstract static class Maker implements RowMaker {
        private final Presentation presentation;

        Maker(Presentation presentation) {
            this.presentation = presentation;
        }

        abstract @Nullable Tuple tuple(String key, Tally tally);

        @Override
        public ViewShape shape() {
            return presentation.shape;
        }

        @Override
        public Optional<ViewRow> row(String key, Tally tally) {
            return Optional.ofNullable(tuple(key, tally)).map(row -> presentation.served(key, row));
        }

        /** Nothing tells which rows will change again, so streaming state holds those that have since the cut. */
        @Override
        public boolean isCold(String anyScope, Horizon horizon) {
            return true;
        }
    }

    private String json(Tuple row) {
        ObjectNode columns = Json.MAPPER.createObjectNode();
        List<String> names = shape.allColumns();
        for (int i = 0; i < names.size(); i++) {
            columns.set(names.get(i), Typed.toJson(row.values()[i], schema.fields()[i].dataType()));
        }
        return Json.plainly(columns);
    }

    private ViewRow served(String key, Tuple row) {
        Object ranked = ranking < 0 ? (Object) 0L : row.values()[ranking];
        long measure = Measure.of(
                ranked instanceof Decimal
                        ? Typed.toJson(ranked, schema.fields()[ranking].dataType())
                                .decimalValue()
                        : ranked);
        return new ViewRow(key, ascending ? ~measure : measure, json(row));
    }
}
