package dev.turnout.sql.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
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
 */
public record Presentation(ViewShape shape, StructType schema, int ranking, int scope) implements Inlet {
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
        Tally tally = Tally.of().withElement(row.toText(schema));
        out.add(new Cell(shape.name(), Scopes.WORLD, key), tally, times);
        if (scope >= 0 && row.values()[scope] != null) {
            String value = Tuple.key(List.of(Typed.toText(row.values()[scope], fields[scope].dataType())));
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

    private ViewRow served(String key, Tuple row) {
        ObjectNode columns = Json.MAPPER.createObjectNode();
        List<String> names = shape.allColumns();
        for (int i = 0; i < names.size(); i++) {
            columns.set(names.get(i), Typed.toJson(row.values()[i], schema.fields()[i].dataType()));
        }
        Object ranked = ranking < 0 ? (Object) 0L : row.values()[ranking];
        return new ViewRow(
                        key,
                        Measure.of(
                                ranked instanceof Decimal
                                        ? columns.path(names.get(ranking)).decimalValue()
                                        : ranked),
                        Json.plainly(columns))
                .within(ViewRow.MOST_BYTES);
    }
}
