package dev.turnout.sql.lower;

import dev.turnout.sql.analyse.RowExpressions;
import dev.turnout.sql.expression.KsqlAggregates;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.expression.Windows;
import dev.turnout.sql.run.Grouping;
import dev.turnout.sql.run.aggregate.Aggregator;
import dev.turnout.sql.run.aggregate.AllValues;
import dev.turnout.sql.run.aggregate.Arrivals;
import dev.turnout.sql.run.aggregate.Best;
import dev.turnout.sql.run.aggregate.ByOffset;
import dev.turnout.sql.run.aggregate.Collected;
import dev.turnout.sql.run.aggregate.Correlation;
import dev.turnout.sql.run.aggregate.Count;
import dev.turnout.sql.run.aggregate.Distinct;
import dev.turnout.sql.run.aggregate.Peak;
import dev.turnout.sql.run.aggregate.Slots;
import dev.turnout.sql.run.aggregate.Total;
import dev.turnout.sql.run.aggregate.Variance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Lowers {@code GROUP BY} to a {@link Grouping}, which gives keys and aggregates, and a projection of those. */
final class Aggregates {
    private static final int MOST = 200;

    private final Lowering lowering;
    private final Aggregate node;
    private final Slots slots = new Slots();

    /** Each distinct call of an aggregate function, and the column of the groups that holds its value. */
    private final List<Map.Entry<Expression, Attribute>> calls = new ArrayList<>();

    Aggregates(Lowering lowering, Aggregate node) {
        this.lowering = lowering;
        this.node = node;
    }

    Lowered lower(Need need) {
        List<Expression> groups = Trees.list(node.groupingExpressions()).stream()
                .map(Trees::unaliased)
                .toList();
        List<Attribute> keys = groups.stream()
                .map(group -> group instanceof Attribute column ? column : Trees.column("key", group.dataType()))
                .toList();
        List<Expression> items = Trees.plain(node.aggregateExpressions()).stream()
                .map(item -> Trees.rewrite(
                        item,
                        inner -> KsqlAggregates.isOne(inner) || inner instanceof AggregateExpression
                                ? Optional.of(columnOf(inner))
                                : IntStream.range(0, inner instanceof Alias ? 0 : groups.size())
                                        .filter(i -> groups.get(i).semanticEquals(inner))
                                        .<Expression>mapToObj(keys::get)
                                        .findFirst()))
                .toList();
        List<Expression> perRow = Stream.concat(groups.stream(), calls.stream().map(Map.Entry::getKey))
                .toList();
        Need below = calls.stream()
                        .anyMatch(call -> call.getKey().prettyName().endsWith("by_offset")
                                || call.getKey().exists(CollectList.class::isInstance))
                ? Need.IDENTITY
                : Need.NOTHING.with(perRow);
        Generate panes = panes(groups);
        Lowered input = lowering.withSubqueries(
                node,
                panes != null
                        ? lowering.generate(panes, below, true)
                        : node.child() instanceof org.apache.spark.sql.catalyst.plans.logical.Join join
                                ? new Joins(lowering, join).lower(node.references(), below)
                                : lowering.lower(node.child(), below),
                perRow,
                below);
        lowering.requireStorable(node, groups);
        Grouping grouping = new Grouping(
                lowering.stage(input.level()),
                input.bound(groups.stream().map(Lowering::withoutSubqueries).toList()),
                calls.stream()
                        .map(call -> call(Lowering.withoutSubqueries(call.getKey()), input))
                        .toList(),
                slots,
                panes == null ? null : Lowering.windowsOf(panes).orElseThrow());
        input.outlet().feed(grouping);
        lowering.add(grouping::addTo);
        Lowered results = new Lowered(
                Stream.concat(keys.stream(), calls.stream().map(Map.Entry::getValue))
                        .toList(),
                grouping.results(),
                grouping.level(),
                keys.stream().map(key -> Set.of(key.exprId())).toList(),
                null,
                false,
                grouping,
                lowering.step("group", "GROUP_BY", Lowering.describe(named(groups)), input.step()));
        return lowering.project(node, results, items, need);
    }

    /** The node that puts the rows in hopping windows, if they can be added up by pane: nothing but the last two groups reads their bounds. */
    private @Nullable Generate panes(List<Expression> groups) {
        LogicalPlan child =
                node.child() instanceof Project project && project.projectList().forall(Attribute.class::isInstance)
                        ? project.child()
                        : node.child();
        if (Lowering.windowsOf(child).filter(Windows::hasPanes).isEmpty() || groups.size() < 2) {
            return null;
        }
        Generate windows = (Generate) child;
        List<Attribute> bounds = Trees.list(windows.generatorOutput());
        int others = groups.size() - 2;
        boolean onlyGrouped = IntStream.range(0, 2)
                        .allMatch(i -> groups.get(others + i).semanticEquals(bounds.get(i)))
                && Stream.concat(groups.stream().limit(others), calls.stream().map(Map.Entry::getKey))
                        .noneMatch(value -> bounds.stream().anyMatch(value.references()::contains));
        return onlyGrouped ? windows : null;
    }

    private Attribute columnOf(Expression call) {
        return calls.stream()
                .filter(known -> known.getKey().semanticEquals(call))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> {
                    if (calls.size() == MOST) {
                        throw lowering.refusal(call, "a view is limited to " + MOST + " aggregates");
                    }
                    Attribute column = Trees.column(Lowering.describe(List.of(call)), call.dataType());
                    calls.add(Map.entry(call, column));
                    return column;
                });
    }

    private Grouping.Call call(Expression written, Lowered input) {
        boolean ksql = KsqlAggregates.isOne(written);
        AggregateExpression aggregate =
                (AggregateExpression) (ksql ? written.children().head() : written);
        AggregateFunction function = aggregate.aggregateFunction();
        List<Expression> arguments = Trees.list(function.children())
                .subList(
                        0,
                        function instanceof Percentile ? 1 : function.children().size());
        boolean counts = function.prettyName().equals("count") && !aggregate.isDistinct();
        lowering.requireStorable(written, counts ? List.of() : arguments);
        List<DataType> types = arguments.stream().map(Expression::dataType).toList();
        Aggregator aggregator = ksql
                ? ofKsql(written, input)
                : summing(function, slots).orElseGet(() -> ofSpark(written, function, types, input));
        // The greatest of the distinct values is the greatest of all, and a set has each value once anyway.
        boolean distinct = aggregate.isDistinct() && !function.prettyName().matches("(min|max)(_by)?|collect_set");
        return new Grouping.Call(
                distinct ? new Distinct(slots, types, aggregator) : aggregator,
                input.bound(arguments),
                Trees.optional(aggregate.filter())
                        .map(filter -> RowExpressions.bound(filter, input.columns()))
                        .orElse(null));
    }

    /** Empty unless it needs no more than a few sums. */
    static Optional<Aggregator> summing(AggregateFunction function, Slots slots) {
        String name = function.getClass().getSimpleName();
        return Optional.ofNullable(
                switch (name) {
                    case "Count" -> new Count(slots);
                    case "Sum", "Average" ->
                        new Total(
                                slots,
                                (function.prettyName().startsWith("try_") ? "try_" : "")
                                        + (name.equals("Sum") ? "sum" : "avg"),
                                function.children().head().dataType(),
                                function.dataType());
                    case "StddevSamp", "StddevPop", "VarianceSamp", "VariancePop" ->
                        new Variance(slots, name.endsWith("Samp"), name.startsWith("Stddev"));
                    case "Corr" -> Correlation.in(slots);
                    default -> null;
                });
    }

    private Aggregator ofSpark(Expression place, AggregateFunction function, List<DataType> types, Lowered input) {
        String name = function.getClass().getSimpleName();
        boolean onlyGrows = input.onlyGrows();
        return switch (name) {
            case "Min", "Max", "MinBy", "MaxBy" ->
                onlyGrows && types.size() == 1 && Peak.canHold(types.get(0))
                        ? new Peak(slots, types.get(0), name.equals("Min"))
                        : Best.one(slots, onlyGrows, types, name.startsWith("Min"));
            case "CollectList" -> new Collected(slots, types.get(0), new Arrivals(input.topic()));
            case "CollectSet" -> AllValues.set(slots, types.get(0));
            case "Percentile" -> percentile(place, (Percentile) function);
            default ->
                throw lowering.refusal(
                        place,
                        "the aggregate " + function.prettyName().toUpperCase(Locale.ROOT)
                                + " is not supported in a view");
        };
    }

    private Aggregator percentile(Expression place, Percentile function) {
        if (!(function.frequencyExpression().foldable()
                && function.frequencyExpression().eval(InternalRow.empty()) instanceof Number times
                && times.longValue() == 1)) {
            throw lowering.refusal(place, "PERCENTILE with a frequency is not supported in a view");
        }
        Object fractions = function.percentageExpression().eval(InternalRow.empty());
        return AllValues.percentiles(
                slots,
                function.child().dataType(),
                fractions instanceof ArrayData list
                        ? Arrays.stream(list.toDoubleArray()).boxed().toList()
                        : List.of((Double) fractions),
                fractions instanceof ArrayData,
                function.reverse());
    }

    private Aggregator ofKsql(Expression call, Lowered input) {
        String name = call.prettyName();
        DataType type = call.children().head().dataType();
        List<Object> options = Trees.list(call.children()).stream()
                .skip(1)
                .map(option -> option.eval(InternalRow.empty()))
                .toList();
        int length = !options.isEmpty() && options.get(0) instanceof Integer most ? most : 0;
        if (name.equals("histogram")) {
            return AllValues.histogram(slots, type);
        }
        if (name.startsWith("topk")) {
            return Best.list(slots, input.onlyGrows(), type, length, name.equals("topk"));
        }
        if (input.topic() == null) {
            throw lowering.refusal(
                    call, name.toUpperCase(Locale.ROOT) + " needs a stream: the rows of a table have no offsets");
        }
        return new ByOffset(
                slots,
                input.onlyGrows(),
                type,
                new Arrivals(input.topic()),
                new ByOffset.Wanted(name.startsWith("earliest"), length, !options.contains(false)));
    }

    /** Catalyst gives every computed group the same name. The select list may have a better one. */
    private List<Expression> named(List<Expression> groups) {
        return groups.stream()
                .map(group -> Trees.plain(node.aggregateExpressions()).stream()
                        .filter(item -> group instanceof Attribute column
                                && column.name().equals("_groupingexpression")
                                && item instanceof Alias alias
                                && alias.child().semanticEquals(group))
                        .<Expression>map(item -> ((Alias) item).toAttribute())
                        .findFirst()
                        .orElse(group))
                .toList();
    }
}
