package dev.turnout.sql.instant;

import static java.util.Objects.requireNonNull;

import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.lower.OnePass;
import dev.turnout.sql.run.Tuple;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The functions with {@code OVER} that no view can have: {@code NTILE}, and any aggregate over a frame of {@code ROWS}. */
record Frames(Evaluator evaluator, Window window) {
    /** Whether a function is one of them. */
    static boolean isFor(Expression item) {
        return Trees.unaliased(item) instanceof WindowExpression call
                && (call.windowFunction() instanceof NTile
                        || (call.windowFunction() instanceof AggregateExpression
                                && frame(call).frameType().sql().equals("ROWS")
                                && Stream.of(frame(call).lower(), frame(call).upper())
                                        .anyMatch(Expression::foldable)));
    }

    private static SpecifiedWindowFrame frame(WindowExpression call) {
        return (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
    }

    /** The window has one function. */
    void run(Evaluator.Sink out) {
        WindowExpression call = (WindowExpression)
                Trees.unaliased(Trees.plain(window.windowExpressions()).get(0));
        List<Attribute> columns = Trees.list(window.child().output());
        List<Expression> by = Trees.list(window.partitionSpec()).stream()
                .map(value -> evaluator.bound(value, columns))
                .toList();
        Map<List<String>, List<@Nullable Object[]>> partitions = new LinkedHashMap<>();
        evaluator.all(new Sort(window.orderSpec(), true, window.child())).forEach(row -> partitions
                .computeIfAbsent(new Tuple("", row).texts(by), key -> new ArrayList<>())
                .add(row));
        if (call.windowFunction() instanceof NTile tiles) {
            int count = (Integer) tiles.buckets().eval(InternalRow.empty());
            partitions.values().forEach(rows -> IntStream.range(0, rows.size())
                    .forEach(i -> out.accept(with(rows.get(i), tile(i, rows.size(), count)))));
            return;
        }
        // Each row's frame becomes a group. An empty frame has what the aggregate gives for no rows.
        Attribute place = Trees.column("place", DataTypes.IntegerType);
        LocalRelation members = new LocalRelation(
                Trees.seq(Stream.concat(columns.stream(), Stream.of(place)).toList()), Trees.seq(List.of()), false);
        Expression value = Trees.alias(call.windowFunction(), "value");
        Object ofNone = evaluator.all(new Aggregate(Trees.seq(List.of()), Trees.named(List.of(value)), members))
                .get(0)[0];
        OnePass groups = evaluator.asInAView(
                new Aggregate(Trees.seq(List.of(place)), Trees.named(List.of(place, value)), members));
        List<@Nullable Object[]> results = new ArrayList<>();
        for (List<@Nullable Object[]> rows : partitions.values()) {
            for (int i = 0; i < rows.size(); i++) {
                long last = Math.min(rows.size() - 1L, bound(frame(call).upper(), i));
                for (long member = Math.max(0, bound(frame(call).lower(), i)); member <= last; member++) {
                    groups.accept(with(rows.get((int) member), results.size()));
                }
                results.add(with(rows.get(i), ofNone));
            }
        }
        groups.finish(group -> results.get((Integer) requireNonNull(group[0]))[columns.size()] = group[1]);
        results.forEach(out);
    }

    private static long bound(Expression edge, int row) {
        return edge.foldable()
                ? row + (long) (Integer) edge.eval(InternalRow.empty())
                : edge.sql().equals("CURRENT ROW") ? row : edge.sql().endsWith("PRECEDING") ? 0 : Long.MAX_VALUE;
    }

    /** The first tiles have one row more than the others. */
    private static int tile(int row, int rows, int tiles) {
        int size = rows / tiles;
        int larger = rows % tiles;
        return 1 + (row < larger * (size + 1) ? row / (size + 1) : (row - larger) / size);
    }

    private static @Nullable Object[] with(@Nullable Object[] row, @Nullable Object value) {
        return new Tuple("", row).plus("", new Object[] {value}).values();
    }
}
