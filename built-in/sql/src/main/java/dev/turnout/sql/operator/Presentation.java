package dev.turnout.sql.operator;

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
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * How the rows of a relation are served as a view.
 *
 * @param schema the shape's columns in order, and then any hidden ones
 * @param ranking the column that is the ranking measure; -1 for none
 * @param scope the column within whose values the rows are ranked too; -1 for none
 * @param rowTime for a view of a stream, the column ROWTIME; else -1
 * @param largest the most bytes of a row, which Cassandra and the view's topic must take in one piece
 */
public record Presentation(ViewShape shape, StructType schema, int ranking, int scope, int rowTime, int largest)
        implements Inlet {
    /** In the stored key of a stream's row, it comes before a ROWTIME that is not the message's own timestamp. */
    static final String ROW_TIME = "\2t";

    /** The most bytes that one character takes in JSON. */
    private static final int ESCAPED = 6;

    private static final int LONGEST_SCOPE = 1000;

    public Presentation within(int bytes) {
        return new Presentation(shape, schema, ranking, scope, rowTime, Math.min(largest, bytes));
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
        String text = row.toText(schema);
        if (text.length() > largest / ESCAPED / 2) {
            requireFit(json(row), largest);
        }
        Tally tally = Tally.of().withElement(text);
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
        return ofTallies(
                (key, tally) -> tally.elements().keySet().stream().findFirst().map(text -> Tuple.of(text, schema)),
                tally -> {});
    }

    RowMaker ofTallies(BiFunction<String, Tally, Optional<Tuple>> rows, Consumer<Tally> pruning) {
        return new RowMaker() {
            @Override
            public ViewShape shape() {
                return shape;
            }

            @Override
            public Optional<ViewRow> row(String key, Tally tally) {
                return rows.apply(key, tally).map(row -> served(key, row));
            }

            @Override
            public void prune(Tally tally) {
                pruning.accept(tally);
            }

            /** Nothing tells which rows will change again, so streaming state holds those that have since the cut. */
            @Override
            public boolean isCold(String anyScope, Horizon horizon) {
                return true;
            }
        };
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
        return new ViewRow(
                key,
                Measure.of(
                        ranked instanceof Decimal
                                ? Typed.toJson(ranked, schema.fields()[ranking].dataType())
                                        .decimalValue()
                                : ranked),
                json(row));
    }
}
