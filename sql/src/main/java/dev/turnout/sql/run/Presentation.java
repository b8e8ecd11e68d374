package dev.turnout.sql.run;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.format.Typed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * How the rows of a relation are served as a view.
 *
 * @param schema the shape's columns in order, and then any hidden ones
 * @param ranking the column that is the ranking measure; -1 for none
 * @param scope the column within whose values the rows are ranked too; -1 for none
 * @param rowTime for a view of a stream, the column ROWTIME; else -1
 * @param level that of the step in which the rows are made
 * @param largest the most bytes of a row, which Cassandra and the view's topic must take in one piece
 */
public record Presentation(
        ViewShape shape,
        StructType schema,
        int ranking,
        boolean ascending,
        int scope,
        int rowTime,
        int level,
        int largest)
        implements Inlet {
    /** In the stored key of a stream's row, it comes before a ROWTIME that is not the message's own timestamp. */
    static final String ROW_TIME = "\2t";

    /** The most bytes that one character takes in JSON. */
    private static final int ESCAPED = 6;

    /** The most bytes of a column's name and a number in JSON. */
    private static final int LARGEST_FLAT = 400;

    private static final int LONGEST_SCOPE = 1000;

    public Presentation within(int bytes) {
        return new Presentation(shape, schema, ranking, ascending, scope, rowTime, level, Math.min(largest, bytes));
    }

    /** For the same rows, kept under another name for the view's topic alone. */
    public Presentation unlisted(String name, int itsLevel) {
        return new Presentation(
                new ViewShape(
                        name,
                        ViewShape.Exposure.UNRANKED,
                        List.of(),
                        shape.keys(),
                        shape.columns(),
                        shape.types(),
                        Map.of(),
                        0,
                        0,
                        shape.grain(),
                        null),
                schema,
                -1,
                false,
                -1,
                rowTime,
                itsLevel,
                largest);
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
        for (int i = 0; i < shape.keys().size(); i++) {
            parts.add(Texts.toText(row.values()[i], fields[i].dataType()));
        }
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
            String value = Texts.toText(row.values()[scope], fields[scope].dataType());
            // A scope's name is part of a partition key. The row itself has the whole value.
            value = value.length() <= LONGEST_SCOPE
                    ? value
                    : Labels.shortened(value, LONGEST_SCOPE) + Digest.hex(value);
            out.add(new Cell(shape.name(), shape.scopes().get(0) + ":" + value, key), tally, times);
        }
    }

    /** Makes the served rows from the tallies that {@link #accept} fills. */
    public RowMaker ofRows() {
        return new Maker(this, level) {
            @Override
            public Outcome outcome(String key, Tally tally) {
                return tally.elements().isEmpty()
                        ? Outcome.NOTHING
                        : new Outcome(
                                served(
                                        key,
                                        Tuple.of(
                                                tally.elements()
                                                        .keySet()
                                                        .iterator()
                                                        .next(),
                                                schema)),
                                null);
            }
        };
    }

    /** Serves the row that each tally stands for. */
    abstract static class Maker implements RowMaker {
        private final Presentation presentation;

        private final int level;

        Maker(Presentation presentation, int level) {
            this.presentation = presentation;
            this.level = level;
        }

        @Override
        public abstract Outcome outcome(String key, Tally tally);

        @Override
        public int level() {
            return level;
        }

        @Override
        public ViewShape shape() {
            return presentation.shape;
        }

        @Override
        public Optional<ViewRow> row(String key, Tally tally) {
            return Optional.ofNullable(outcome(key, tally).row());
        }

        /** Nothing tells which rows will change again, so streaming state holds those that have since the cut. */
        @Override
        public boolean isCold(String anyScope, Horizon horizon) {
            return true;
        }
    }

    private String json(Tuple row) {
        StructField[] fields = schema.fields();
        int size = shape.keys().size() + shape.columns().size();
        StringBuilder json = new StringBuilder(32 * size).append('{');
        for (int i = 0; i < size; i++) {
            Json.append(i == 0 ? json : json.append(','), fields[i].name());
            Typed.appendJson(json.append(':'), row.values()[i], fields[i].dataType());
        }
        return json.append('}').toString();
    }

    ViewRow served(String key, Tuple row) {
        Object ranked = ranking < 0 ? (Object) 0L : row.values()[ranking];
        long measure = Measure.of(
                ranked instanceof Decimal
                        ? Typed.toJson(ranked, schema.fields()[ranking].dataType())
                                .decimalValue()
                        : ranked);
        return new ViewRow(key, ascending ? ~measure : measure, json(row));
    }
}
