package dev.turnout.sql.analyse;

import dev.turnout.sql.expression.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;

/**
 * The key and the ROWTIME of a resolved plan's rows. The plan is widened so that it carries them to its top, whether
 * the query selects them or not.
 *
 * @param keys for each key column, the values that are known to equal it. The first is a column of the plan
 * @param joinKeys likewise for the last join's equalities, as far as they are selected; empty without a join
 * @param time a column, or none
 * @param measures the columns that are numeric aggregates
 */
public record Keys(
        LogicalPlan plan,
        Kind kind,
        List<List<Expression>> keys,
        List<List<Expression>> joinKeys,
        List<Expression> time,
        List<Expression> measures) {
    private static final Set<String> KEEP_ROWS =
            Set.of("SubqueryAlias", "Filter", "Sort", "GlobalLimit", "LocalLimit", "Offset", "Window", "ResolvedHint");

    static Keys of(LogicalPlan plan) {
        if (plan instanceof Read read) {
            Read.Input relation = read.relation();
            return new Keys(
                    read.withMetadataColumns(),
                    relation.kind(),
                    relation.keys().stream()
                            .map(key -> List.<Expression>of(read.columns().get(key)))
                            .toList(),
                    List.of(),
                    read.columns().stream()
                            .skip(relation.visible())
                            .limit(1)
                            .map(Expression.class::cast)
                            .toList(),
                    List.of());
        }
        if (plan instanceof Project project) {
            return of(project.child()).projected(project);
        }
        if (plan instanceof Aggregate aggregate) {
            return grouped(aggregate);
        }
        if (plan instanceof Join join) {
            return joined(join, of(join.left()), of(join.right()));
        }
        if (plan instanceof Generate || KEEP_ROWS.contains(plan.nodeName())) {
            Keys input = of(plan.children().head());
            return new Keys(
                    Trees.over(plan, input.plan),
                    plan instanceof Generate ? input.kind.unkeyed() : input.kind,
                    plan instanceof SubqueryAlias alias ? qualified(input.keys, alias.alias()) : input.keys,
                    input.joinKeys,
                    input.time,
                    input.measures);
        }
        boolean distinct = plan instanceof Distinct;
        return new Keys(
                plan,
                distinct ? Kind.TABLE : Kind.LIST,
                distinct
                        ? Trees.list(plan.output()).stream()
                                .map(List::<Expression>of)
                                .toList()
                        : List.of(),
                List.of(),
                List.of(),
                List.of());
    }

    /** A key that is added to a view is named after its input, if its own name is taken. */
    private static List<List<Expression>> qualified(List<List<Expression>> keys, String input) {
        return keys.stream()
                .map(same -> same.stream()
                        .map(value -> value instanceof Attribute column
                                ? column.withQualifier(Trees.seq(List.of(input)))
                                : value)
                        .toList())
                .toList();
    }

    private Keys projected(Project project) {
        List<Expression> items = new ArrayList<>(Trees.plain(project.projectList()));
        UnaryOperator<List<Expression>> carried = same -> {
            if (!same.isEmpty() && selecting(items, same).isEmpty()) {
                items.add(same.get(0));
            }
            return selecting(items, same);
        };
        List<List<Expression>> joined =
                joinKeys.stream().map(same -> selecting(items, same)).toList();
        List<Expression> ranked = selecting(items, measures);
        List<List<Expression>> kept = keys.stream().map(carried).toList();
        List<Expression> rowTime = carried.apply(time).stream().limit(1).toList();
        return new Keys(
                Trees.at(project, () -> new Project(Trees.named(items), plan)), kind, kept, joined, rowTime, ranked);
    }

    /** The columns of the items that are any of some values, in the order of those values. */
    static List<Expression> selecting(List<Expression> items, List<Expression> values) {
        return values.stream()
                .flatMap(value ->
                        items.stream().filter(item -> Trees.unaliased(item).semanticEquals(value)))
                .<Expression>map(item -> ((NamedExpression) item).toAttribute())
                .toList();
    }

    private static Keys grouped(Aggregate aggregate) {
        List<Expression> items = new ArrayList<>(Trees.plain(aggregate.aggregateExpressions()));
        List<Expression> measures = items.stream()
                .filter(item ->
                        item.dataType() instanceof NumericType && item.exists(AggregateExpression.class::isInstance))
                .<Expression>map(item -> ((NamedExpression) item).toAttribute())
                .toList();
        List<List<Expression>> keys = new ArrayList<>();
        for (Expression group : Trees.list(aggregate.groupingExpressions())) {
            Expression value = Trees.unaliased(group);
            if (selecting(items, List.of(value)).isEmpty()) {
                items.add(Trees.alias(
                        value, value instanceof Attribute column ? column.name() : OutermostSelect.UNNAMED));
            }
            keys.add(selecting(items, List.of(value)));
        }
        return new Keys(
                Trees.at(
                        aggregate,
                        () -> new Aggregate(aggregate.groupingExpressions(), Trees.named(items), aggregate.child())),
                Kind.TABLE,
                keys,
                List.of(),
                List.of(),
                measures);
    }

    private static Keys joined(Join join, Keys left, Keys right) {
        LogicalPlan plan = Trees.over(join, left.plan, right.plan);
        String type = join.joinType().sql();
        if (type.matches("LEFT (SEMI|ANTI)")) {
            return new Keys(plan, left.kind, left.keys, left.joinKeys, left.time, left.measures);
        }
        Optional<Alias> later = TimeJoins.timeOf(join).map(time -> Trees.alias(time, " time"));
        if (later.isPresent()) {
            plan = new Project(
                    Trees.named(Stream.<Expression>concat(Trees.list(plan.output()).stream(), later.stream())
                            .toList()),
                    plan);
        }
        List<Expression> time =
                later.map(column -> List.<Expression>of(column.toAttribute())).orElse(left.time);
        boolean streams = later.isPresent() && left.kind == Kind.STREAM && right.kind == Kind.STREAM;
        if (type.matches("(RIGHT|FULL) OUTER") && !streams) {
            return new Keys(plan, Kind.LIST, List.of(), List.of(), List.of(), List.of());
        }
        List<Expression> leftKey = new ArrayList<>();
        List<Expression> rightKey = new ArrayList<>();
        Trees.optional(join.condition()).stream()
                .flatMap(Trees::conjuncts)
                .filter(EqualTo.class::isInstance)
                .map(equal -> Trees.list(equal.children()))
                .forEach(sides -> IntStream.range(0, 2)
                        .filter(i -> isOf(sides.get(i), left.plan) && isOf(sides.get(1 - i), right.plan))
                        .forEach(i -> {
                            leftKey.add(uncast(sides.get(i)));
                            rightKey.add(uncast(sides.get(1 - i)));
                        }));
        if (type.matches("(RIGHT|FULL) OUTER")) {
            return new Keys(
                    plan,
                    Kind.STREAM,
                    List.of(),
                    IntStream.range(0, leftKey.size())
                            .mapToObj(i -> List.of(
                                    type.startsWith("RIGHT")
                                            ? rightKey.get(i)
                                            : new Coalesce(Trees.seq(List.of(leftKey.get(i), rightKey.get(i))))))
                            .toList(),
                    time,
                    List.of());
        }
        boolean oneMatch = TimeJoins.isAsOf(join)
                || (right.kind.isKeyed()
                        && right.keys.stream().allMatch(same -> same.stream()
                                .anyMatch(key -> rightKey.stream().anyMatch(key::semanticEquals))));
        // After an inner join, the other side's half of an equality can stand for a key too.
        UnaryOperator<List<Expression>> withEqual = same -> Stream.concat(
                        same.stream(),
                        IntStream.range(0, leftKey.size())
                                .filter(i -> !type.equals("LEFT OUTER")
                                        && same.stream().anyMatch(leftKey.get(i)::semanticEquals))
                                .mapToObj(rightKey::get))
                .toList();
        List<List<Expression>> keys =
                new ArrayList<>(left.keys.stream().map(withEqual).toList());
        if (left.kind.isKeyed() && !oneMatch) {
            keys.addAll(right.keys);
        }
        Kind kind = oneMatch || !left.kind.isKeyed() ? left.kind : right.kind.isKeyed() ? Kind.TABLE : Kind.LIST;
        return new Keys(
                plan,
                kind,
                keys,
                leftKey.stream().map(part -> withEqual.apply(List.of(part))).toList(),
                time,
                List.of());
    }

    private static boolean isOf(Expression value, LogicalPlan side) {
        return value.references().nonEmpty() && value.references().subsetOf(side.outputSet());
    }

    /** A whole number that is only widened stays as distinct as it was. */
    public static Expression uncast(Expression value) {
        return value instanceof Cast cast
                        && cast.child().dataType() instanceof IntegralType
                        && cast.dataType() instanceof LongType
                ? cast.child()
                : value;
    }
}
