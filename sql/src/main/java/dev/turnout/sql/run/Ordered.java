package dev.turnout.sql.run;

import dev.turnout.core.isolation.Budget;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Texts;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * {@code ORDER BY … LIMIT}, and the functions that take {@code OVER (PARTITION BY … ORDER BY …)}. Its results are its
 * input's rows, each followed by the functions' values. Rows that tie are in the order of their ids.
 *
 * <p>Without a bound, one entry of state holds a whole partition. With one, the rows lie in 1,024 buckets. The leaders
 * of those meet in 32 groups, whose leaders meet at the top, so no entry holds more than 32 lists of leaders.
 *
 * @param schema that of its input, in which all that it sorts by or reads is a column
 * @param order the columns that rows are sorted by
 */
public record Ordered(
        Stage stage,
        StructType schema,
        List<Expression> partition,
        List<Key> order,
        List<Function> functions,
        @Nullable Bound bound,
        Outlet results)
        implements Inlet, Plan.Part {
    /** A partition without a bound is sorted anew at each change, in memory. */
    public static final int MOST_ROWS = 200_000;

    private static final int FAN_IN = 32;

    public record Key(int column, boolean ascending, boolean nullsFirst) implements Serializable {
        public static Comparator<Tuple> comparator(List<Key> order, StructType schema) {
            return order.stream()
                    .map(key -> key.comparator(schema))
                    .reduce(Comparator::thenComparing)
                    .orElse(Comparator.comparingInt(unused -> 0));
        }

        private Comparator<Tuple> comparator(StructType schema) {
            Comparator<Object> natural = TypeUtils.getInterpretedOrdering(schema.fields()[column].dataType());
            Comparator<Object> values = ascending ? natural : (one, other) -> natural.compare(other, one);
            Comparator<Object> withNulls = nullsFirst ? Comparator.nullsFirst(values) : Comparator.nullsLast(values);
            return (one, other) -> withNulls.compare(one.values()[column], other.values()[column]);
        }
    }

    /** Only the rows whose rank is at most so much are wanted. */
    public record Bound(Rank rank, long most) implements Serializable {}

    public sealed interface Function extends Serializable permits Rank, Neighbour {}

    public enum Rank implements Function {
        ROW_NUMBER,
        RANK,
        DENSE_RANK
    }

    /**
     * {@code LAG}, whose distance is negative, and {@code LEAD}.
     *
     * @param otherwise the column of the row's own value for when it has no such neighbour
     */
    public record Neighbour(int column, int distance, int otherwise) implements Function {}

    /** A row in its place, and its ranks. */
    private record Placed(Tuple row, String text, int number, int rank, int denseRank) {
        int of(Rank kind) {
            return switch (kind) {
                case ROW_NUMBER -> number;
                case RANK -> rank;
                case DENSE_RANK -> denseRank;
            };
        }
    }

    public int level() {
        return stage.inputLevel() + (bound == null ? 1 : 3);
    }

    @Override
    public void addTo(Plan plan) {
        plan.add(stage.operator(stage.name(), level() - stage.inputLevel(), this::emit));
        if (bound != null) {
            plan.add(stage.operator(stage.name() + "b", 1, (key, before, change, out) -> {
                String group = Integer.toString(Integer.parseInt(key.substring(key.lastIndexOf(0) + 1)) % FAN_IN);
                passLeaders(before, change, Buckets.cell(stage.name() + "g", Buckets.owner(key), group), out);
            }));
            plan.add(stage.operator(
                    stage.name() + "g",
                    2,
                    (key, before, change, out) ->
                            passLeaders(before, change, new Cell(stage.name(), "", Buckets.owner(key)), out)));
        }
    }

    @Override
    public void accept(Tuple row, long times, Tallies out) {
        String key = Tuple.key(row.texts(partition));
        out.add(
                bound == null
                        ? new Cell(stage.name(), "", key)
                        : Buckets.cell(stage.name() + "b", key, Buckets.of(row)),
                new Tally().withElement(row.toText(schema)),
                times);
    }

    private void passLeaders(Tally before, Tally change, Cell next, Tallies out) {
        Tally difference = new Tally();
        sorted(before).forEach(leader -> difference.withElement(leader.text, -1));
        sorted(new Tally().add(before, 1).add(change, 1)).forEach(leader -> difference.withElement(leader.text, 1));
        if (!difference.isZero()) {
            out.add(next, difference, 1);
        }
    }

    /** Withdraws the rows whose functions' values have changed, and passes on the new ones. */
    private void emit(String key, Tally before, Tally change, Tallies out) {
        Map<String, Tuple> old = results(before);
        Map<String, Tuple> current = results(new Tally().add(before, 1).add(change, 1));
        old.forEach((text, row) -> {
            if (current.remove(text) == null) {
                results.accept(row, -1, out);
            }
        });
        current.values().forEach(row -> results.accept(row, 1, out));
    }

    /** A partition's rows with their functions' values, each under a text that changes whenever one of those does. */
    private Map<String, Tuple> results(Tally partitionRows) {
        List<Placed> rows = sorted(partitionRows);
        Map<String, Tuple> results = new HashMap<>();
        for (int at = 0; at < rows.size(); at++) {
            Placed own = rows.get(at);
            StringBuilder text = new StringBuilder(own.text);
            Object[] values = new Object[functions.size()];
            for (int i = 0; i < values.length; i++) {
                DataType type = DataTypes.IntegerType;
                if (functions.get(i) instanceof Neighbour neighbour) {
                    long other = (long) at + neighbour.distance;
                    values[i] = other < 0 || other >= rows.size()
                            ? own.row.values()[neighbour.otherwise]
                            : rows.get((int) other).row.values()[neighbour.column];
                    type = schema.fields()[neighbour.column].dataType();
                } else {
                    values[i] = own.of((Rank) functions.get(i));
                }
                text.append(ViewShape.SEPARATOR).append(Texts.toText(values[i], type));
            }
            results.put(text.toString(), own.row.plus("", values));
        }
        return results;
    }

    /** In order, as far as the bound goes. No two rows have the same id, so each is in the tally once. */
    private List<Placed> sorted(Tally tally) {
        if (bound == null && tally.elements().size() > MOST_ROWS) {
            throw new Budget.ExceededException(
                    "one partition of an OVER clause has more than 200,000 rows: partition it further, or bound its rank");
        }
        Comparator<Tuple> byKeys = Key.comparator(order, schema);
        List<Placed> rows = new ArrayList<>();
        Placed last = null;
        for (Map.Entry<Tuple, String> row : tally.elements().keySet().stream()
                .map(text -> Map.entry(Tuple.of(text, schema), text))
                .sorted(Map.Entry.comparingByKey(byKeys.thenComparing(Tuple::id)))
                .toList()) {
            int number = rows.size() + 1;
            last = last != null && byKeys.compare(last.row, row.getKey()) == 0
                    ? new Placed(row.getKey(), row.getValue(), number, last.rank, last.denseRank)
                    : new Placed(row.getKey(), row.getValue(), number, number, last == null ? 1 : last.denseRank + 1);
            if (bound != null && last.of(bound.rank) > bound.most) {
                break;
            }
            rows.add(last);
        }
        return rows;
    }
}
