package dev.turnout.sql.lower;

import static java.util.Objects.requireNonNull;

import dev.turnout.sql.analyse.Keys;
import dev.turnout.sql.analyse.RowExpressions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.run.Ordered;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.time.Running;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Lowers {@code ORDER BY … LIMIT} and the functions with {@code OVER} to the operators {@link Ordered} and {@link Running}. */
final class Orderings {
    /** An entry of state holds up to 32 lists of so many rows. */
    private static final int LARGEST_BOUND = 10_000;

    private final Lowering lowering;

    /** What the operator stores of each row: the columns that later steps read, and then those that it reads itself. */
    private final List<Expression> stored = new ArrayList<>();

    Orderings(Lowering lowering) {
        this.lowering = lowering;
    }

    /** {@code LIMIT n OFFSET m} keeps the rows whose number is above m, and at most m + n. */
    Lowered limit(GlobalLimit limit) {
        Deque<Project> projections = new ArrayDeque<>();
        long skipped = 0;
        LogicalPlan below = limit.child();
        for (;
                below instanceof Project || below instanceof LocalLimit || below instanceof Offset;
                below = below.children().head()) {
            if (below instanceof Project project) {
                projections.push(project);
            } else if (below instanceof Offset offset) {
                skipped += whole(offset.offsetExpr());
            }
        }
        long most = skipped + whole(limit.limitExpr());
        if (most > LARGEST_BOUND) {
            throw lowering.refusal("LIMIT", "in a view, LIMIT and OFFSET together are at most 10,000");
        }
        Attribute number = Trees.column("row number", DataTypes.IntegerType);
        stored.addAll(Trees.list(below.output()));
        Lowered rows = ordered(
                limit,
                below,
                List.of(),
                below instanceof Sort sort ? Trees.list(sort.order()) : List.of(),
                Map.of(number, Ordered.Rank.ROW_NUMBER),
                new Ordered.Bound(Ordered.Rank.ROW_NUMBER, most));
        rows = rows.then(
                rows.outlet()
                        .where(RowExpressions.bound(
                                new GreaterThan(number, new Literal((int) skipped, DataTypes.IntegerType)),
                                rows.columns())),
                rows.step());
        for (Project project : projections) {
            rows = lowering.project(project, rows, Trees.plain(project.projectList()), Need.IDENTITY);
        }
        return rows;
    }

    /** @param conditions those that the rows must meet next, among which may be a bound on a rank */
    Lowered window(Window node, List<Expression> conditions) {
        Map<Boolean, List<Expression>> runs = Trees.plain(node.windowExpressions()).stream()
                .collect(Collectors.partitioningBy(item -> Trees.unaliased(item) instanceof WindowExpression call
                        && call.windowFunction() instanceof AggregateExpression));
        List<Expression> ranks = requireNonNull(runs.get(false));
        if (ranks.size() < node.windowExpressions().size()) {
            return running(
                    node,
                    requireNonNull(runs.get(true)),
                    ranks.isEmpty()
                            ? node.child()
                            : new Window(Trees.named(ranks), node.partitionSpec(), node.orderSpec(), node.child()));
        }
        stored.addAll(Trees.list(node.child().output()));
        Map<Attribute, Ordered.Function> functions = new LinkedHashMap<>();
        for (NamedExpression item : Trees.list(node.windowExpressions())) {
            if (!(Trees.unaliased((Expression) item) instanceof WindowExpression call)) {
                throw lowering.refusal(node, "this use of OVER is not supported in a view");
            }
            functions.put(item.toAttribute(), function(call));
        }
        // LEAD reads rows that lie beyond any bound.
        boolean leads = functions.values().stream()
                .anyMatch(function -> function instanceof Ordered.Neighbour neighbour && neighbour.distance() > 0);
        Ordered.Bound bound = conditions.stream()
                .flatMap(condition -> bound(condition, functions))
                .filter(found -> !leads && found.most() <= LARGEST_BOUND)
                .findFirst()
                .orElse(null);
        return ordered(
                node, node.child(), Trees.list(node.partitionSpec()), Trees.list(node.orderSpec()), functions, bound);
    }

    private Lowered running(Window node, List<Expression> items, LogicalPlan child) {
        stored.addAll(Trees.list(child.output()));
        List<Running.Call> calls = items.stream()
                .map(item -> RunningCalls.of((WindowExpression) Trees.unaliased(item), this::store, lowering))
                .toList();
        List<Expression> partition = Trees.list(node.partitionSpec());
        List<Ordered.Key> keys = keys(Trees.list(node.orderSpec()));
        List<Integer> parts = partition.stream().map(this::store).toList();
        Lowered input = input(node, child);
        Running operator = new Running(
                lowering.stage(input.level()),
                Lowered.schemaOf(input.columns()),
                input.bound(parts.stream().map(input.columns()::get).toList()),
                keys,
                calls,
                new Outlet());
        input.outlet().feed(operator.inlet());
        lowering.add(operator);
        return results(
                input,
                items.stream()
                        .map(item -> ((NamedExpression) item).toAttribute())
                        .toList(),
                operator.results(),
                operator.level(),
                lowering.step(
                        "running",
                        "SELECT",
                        Lowering.describe(items.stream()
                                        .map(item -> ((NamedExpression) item).toAttribute())
                                        .toList())
                                + describe(partition, Trees.list(node.orderSpec())),
                        input.step()));
    }

    private Ordered.Function function(WindowExpression call) {
        Expression function = call.windowFunction();
        if (function instanceof FrameLessOffsetWindowFunction neighbour && !neighbour.ignoreNulls()) {
            return new Ordered.Neighbour(
                    store(neighbour.input()),
                    (int) whole(neighbour.offset()),
                    store(Trees.cast(
                            function.children().last(), neighbour.input().dataType())));
        }
        String name = function.prettyName().toUpperCase(Locale.ROOT);
        return Stream.of(Ordered.Rank.values())
                .filter(rank -> rank.name().equals(name))
                .findFirst()
                .orElseThrow(
                        () -> lowering.refusal(
                                call,
                                name + (name.matches("LAG|LEAD") ? " IGNORE NULLS" : "")
                                        + " OVER is not supported in a view; ROW_NUMBER, RANK, DENSE_RANK, LAG, LEAD and running aggregates are"));
    }

    /** Of {@code rank <= 3}, {@code rank < 4}, {@code rank = 3}, or any of them the other way round. */
    private static Stream<Ordered.Bound> bound(Expression condition, Map<Attribute, Ordered.Function> functions) {
        if (!(condition instanceof BinaryComparison comparison)) {
            return Stream.of();
        }
        boolean reversed = comparison.left().foldable();
        Expression rank = Keys.uncast(reversed ? comparison.right() : comparison.left());
        Expression constant = reversed ? comparison.left() : comparison.right();
        if (!comparison.symbol().matches(reversed ? ">=?|=" : "<=?|=")
                || !constant.foldable()
                || !(constant.eval(InternalRow.empty()) instanceof Number most)) {
            return Stream.of();
        }
        return functions.entrySet().stream()
                .filter(function ->
                        function.getKey().semanticEquals(rank) && function.getValue() instanceof Ordered.Rank)
                .map(function -> new Ordered.Bound((Ordered.Rank) function.getValue(), most.longValue()));
    }

    private Lowered ordered(
            LogicalPlan node,
            LogicalPlan child,
            List<Expression> partition,
            List<SortOrder> order,
            Map<Attribute, Ordered.Function> functions,
            Ordered.@Nullable Bound bound) {
        List<Ordered.Key> keys = keys(order);
        List<Integer> parts = partition.stream().map(this::store).toList();
        Lowered input = input(node, child);
        Ordered operator = new Ordered(
                lowering.stage(input.level()),
                Lowered.schemaOf(input.columns()),
                input.bound(parts.stream().map(input.columns()::get).toList()),
                keys,
                List.copyOf(functions.values()),
                bound,
                new Outlet());
        input.outlet().feed(operator);
        lowering.add(operator);
        return results(
                input,
                List.copyOf(functions.keySet()),
                operator.results(),
                operator.level(),
                lowering.step(
                        "order",
                        "SELECT",
                        (bound == null ? "all" : "the first " + bound.most()) + describe(partition, order),
                        input.step()));
    }

    private List<Ordered.Key> keys(List<SortOrder> order) {
        return order.stream()
                .map(key -> new Ordered.Key(
                        store(key.child()),
                        key.isAscending(),
                        key.nullOrdering().equals(NullsFirst$.MODULE$)))
                .toList();
    }

    /** A node's input, with the columns that are stored. */
    private Lowered input(LogicalPlan node, LogicalPlan child) {
        lowering.requireStorable(node, stored);
        return lowering.withSubqueries(
                        child instanceof Sort ? child : node,
                        lowering.lower(child, Need.IDENTITY),
                        stored,
                        Need.IDENTITY)
                .select(stored.stream().map(Lowering::withoutSubqueries).toList());
    }

    private Lowered results(Lowered input, List<Attribute> added, Outlet rows, int level, String step) {
        List<Attribute> columns =
                Stream.concat(input.columns().stream(), added.stream()).toList();
        return new Lowered(
                columns,
                rows.into(lowering.view(), Lowered.schemaOf(columns), input.topic()),
                level,
                input.key(),
                input.topic(),
                false,
                null,
                step);
    }

    private static String describe(List<Expression> partition, List<SortOrder> order) {
        return (partition.isEmpty() ? "" : " of each " + Lowering.describe(partition))
                + (order.isEmpty() ? "" : " by " + Lowering.describe(order));
    }

    /** The column that holds a value. */
    private int store(Expression value) {
        for (int i = 0; i < stored.size(); i++) {
            if (Trees.unaliased(stored.get(i)).semanticEquals(value)) {
                return i;
            }
        }
        stored.add(Trees.alias(value, Lowering.describe(List.of(value))));
        return stored.size() - 1;
    }

    private static long whole(Expression constant) {
        return ((Number) constant.eval(InternalRow.empty())).longValue();
    }
}
