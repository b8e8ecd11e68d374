package dev.turnout.sql.analyse;

import dev.turnout.sql.expression.Computed;
import dev.turnout.sql.expression.TimeFunctions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.expression.Windows;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataTypes;

/**
 * {@code WINDOW SESSION}. A row gets only its session's start, which the rows before it decide, and the end is the greatest time of
 * that group. So a session that grows changes none of the rows that it has.
 */
public final class Sessions {
    private Sessions() {}

    /** Whether a plan has sessions, which only a view's operators compute. */
    public static boolean areIn(LogicalPlan prepared) {
        return Trees.each(prepared)
                .flatMap(node -> Trees.list(node.expressions()).stream())
                .flatMap(Trees::each)
                .anyMatch(part -> Computed.is(part, TimeFunctions.SESSIONS));
    }

    private static Optional<Generate> source(LogicalPlan below) {
        if (below instanceof Project || below instanceof Filter) {
            return source(below.children().head());
        }
        return below instanceof Generate rows
                        && ((Expression) rows.generator())
                                .children()
                                .exists(list -> Computed.is(list, TimeFunctions.SESSIONS))
                ? Optional.of(rows)
                : Optional.empty();
    }

    /** @param node a resolved one. If it is an aggregate, it is grouped by columns alone */
    static LogicalPlan rewritten(LogicalPlan node) {
        Generate source =
                node instanceof Aggregate aggregate ? source(aggregate.child()).orElse(null) : null;
        if (source == null) {
            return node;
        }
        Aggregate aggregate = (Aggregate) node;
        Expression call = ((Expression) source.generator()).children().head();
        List<Attribute> bounds = Trees.list(source.generatorOutput());
        Attribute end = bounds.get(1);
        Alias time = Trees.alias(end, "ROWTIME");
        LogicalPlan rows = timed(aggregate.child(), source, call.children().head());
        rows = new Project(
                Trees.named(Stream.<Expression>concat(
                                Trees.list(rows.output()).stream().filter(column -> Trees.indexOf(bounds, column) < 0),
                                Stream.of(time))
                        .toList()),
                rows);
        rows = new Filter(hasTime(time.toAttribute()), rows);

        List<Expression> groups = Trees.list(aggregate.groupingExpressions()).stream()
                .filter(group -> !group.semanticEquals(end))
                .toList();
        Expression start = Trees.running(
                new Min(TimeFunctions.marker(
                        TimeFunctions.SESSIONS,
                        DataTypes.LongType,
                        List.of(time.toAttribute(), call.children().last()))),
                groups.stream()
                        .filter(group -> !group.semanticEquals(bounds.get(0)))
                        .toList(),
                List.of(time.toAttribute()));
        Expression latest = new Max(time.toAttribute()).toAggregateExpression();
        List<Expression> items = Trees.plain(aggregate.aggregateExpressions()).stream()
                .map(item -> item instanceof Attribute column && column.semanticEquals(end)
                        ? Trees.alias(latest, column)
                        : Trees.rewrite(item, part -> {
                            if (part instanceof AggregateExpression
                                    && part.references().contains(end)) {
                                throw new IllegalArgumentException(
                                        "a session's WINDOWEND cannot stand inside an aggregate");
                            }
                            return part instanceof Attribute && part.semanticEquals(end)
                                    ? Optional.of(latest)
                                    : Optional.empty();
                        }))
                .toList();
        return new Aggregate(
                Trees.seq(groups), Trees.named(items), Trees.with(Trees.alias(start, bounds.get(0)), rows));
    }

    /** The same plan, in which both bounds are each row's own time. */
    private static LogicalPlan timed(LogicalPlan below, Generate source, Expression time) {
        List<Attribute> bounds = Trees.list(source.generatorOutput());
        if (below instanceof Generate) {
            return new Project(
                    Trees.named(Stream.<Expression>concat(
                                    Trees.list(source.child().output()).stream(),
                                    bounds.stream().map(bound -> Trees.alias(time, bound)))
                            .toList()),
                    source.child());
        }
        if (below.expressions()
                .exists(value ->
                        !(value instanceof Attribute) && bounds.stream().anyMatch(value.references()::contains))) {
            throw new IllegalArgumentException(
                    "WHERE and GROUP BY come before a row has its session: test WINDOWSTART and WINDOWEND in HAVING");
        }
        return Trees.over(below, timed(below.children().head(), source, time));
    }

    private static Expression hasTime(Attribute time) {
        return new Computed(
                "has_time",
                DataTypes.BooleanType,
                List.of(new Coalesce(Trees.seq(List.of(time, new Literal(Long.MIN_VALUE, DataTypes.LongType))))),
                values -> {
                    if (!Windows.canHold(values[0])) {
                        throw new IllegalArgumentException("the row has no ROWTIME that a window can hold");
                    }
                    return true;
                });
    }
}
