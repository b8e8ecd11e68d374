package dev.turnout.sql.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** Catalyst's trees and Scala's collections, from Java. */
public final class Trees {
    /** A function that names its argument twice doubles an expression each time that it is nested. */
    private static final int MOST_NODES = 50_000;

    private Trees() {}

    public static <T> List<T> list(Seq<T> items) {
        return JavaConverters.seqAsJavaList(items);
    }

    public static <T> Seq<T> seq(List<? extends T> items) {
        return JavaConverters.asScalaBuffer(new ArrayList<T>(items)).toList();
    }

    public static <T> Optional<T> optional(Option<T> value) {
        return value.isDefined() ? Optional.of(value.get()) : Optional.empty();
    }

    /** Every node of an expression, the outermost first. */
    public static Stream<Expression> each(Expression expression) {
        List<Expression> nodes = new ArrayList<>(List.of(expression));
        for (int i = 0; i < nodes.size(); i++) {
            nodes.addAll(list(nodes.get(i).children()));
            if (nodes.size() > MOST_NODES) {
                throw new IllegalArgumentException("the expression is too large");
            }
        }
        return nodes.stream();
    }

    /** Every node of a plan, and of the subqueries in it. */
    public static Stream<LogicalPlan> each(LogicalPlan plan) {
        return Stream.concat(
                Stream.of(plan),
                Stream.concat(list(plan.children()).stream(), list(plan.subqueries()).stream())
                        .flatMap(Trees::each));
    }

    /** Replaces the outermost nodes that have a replacement. */
    public static Expression rewrite(Expression expression, Function<Expression, Optional<Expression>> replacement) {
        return replacement.apply(expression).orElseGet(() ->
                (Expression) expression.mapChildren(child -> rewrite(child, replacement)));
    }

    /** Changes each node, the innermost first. What is made in a node's place has that node's place in the query. */
    public static Expression upward(Expression expression, UnaryOperator<Expression> change) {
        Expression node = (Expression) expression.mapChildren(child -> upward(child, change));
        return at(expression, () -> change.apply(node));
    }

    /** Changes each node of a plan and of the subqueries in it, the innermost first. */
    public static LogicalPlan everywhere(LogicalPlan plan, UnaryOperator<LogicalPlan> change) {
        LogicalPlan node = inSubqueries(
                (LogicalPlan) plan.mapChildren(child -> everywhere(child, change)), inner -> everywhere(inner, change));
        return at(plan, () -> change.apply(node));
    }

    /** Changes the subqueries of this node alone. */
    public static LogicalPlan inSubqueries(LogicalPlan node, UnaryOperator<LogicalPlan> change) {
        return inExpressions(
                node,
                expression -> upward(
                        expression,
                        inner -> inner instanceof SubqueryExpression query
                                ? query.withNewPlan(change.apply(query.plan()))
                                : inner));
    }

    public static LogicalPlan inExpressions(LogicalPlan node, UnaryOperator<Expression> change) {
        return at(node, () -> (LogicalPlan) node.mapExpressions(change::apply));
    }

    public static LogicalPlan over(LogicalPlan node, LogicalPlan... children) {
        return (LogicalPlan) node.withNewChildren(seq(List.of(children)));
    }

    public static <T> T at(TreeNode<?> place, Supplier<T> make) {
        return CurrentOrigin.withOrigin(place.origin(), make::get);
    }

    public static Alias alias(Expression value, String name) {
        return new Alias(value, name, NamedExpression.newExprId(), seq(List.of()), Option.empty(), seq(List.of()));
    }

    /** Names a value as a column that the plan already has. */
    public static Alias alias(Expression value, Attribute column) {
        return new Alias(value, column.name(), column.exprId(), seq(List.of()), Option.empty(), seq(List.of()));
    }

    /** A new column. */
    public static Attribute column(String name, DataType type) {
        return new AttributeReference(
                name,
                type,
                true,
                org.apache.spark.sql.types.Metadata.empty(),
                NamedExpression.newExprId(),
                seq(List.of()));
    }

    public static Expression unaliased(Expression expression) {
        return expression instanceof Alias alias ? alias.child() : expression;
    }

    public static Seq<NamedExpression> named(List<? extends Expression> items) {
        return seq(items.stream().map(NamedExpression.class::cast).toList());
    }

    public static List<Expression> plain(Seq<NamedExpression> items) {
        return list(items).stream().map(Expression.class::cast).toList();
    }

    public static Expression cast(Expression value, DataType type) {
        return value.dataType().equals(type) ? value : new Cast(value, type, Option.apply("UTC"));
    }

    /** The parts of a condition that must all hold. */
    public static Stream<Expression> conjuncts(Expression condition) {
        return condition instanceof And and
                ? Stream.concat(conjuncts(and.left()), conjuncts(and.right()))
                : Stream.of(condition);
    }

    /** Where a column is among some; -1 if it is not. */
    public static int indexOf(List<Attribute> columns, Attribute column) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).exprId().equals(column.exprId()))
                .findFirst()
                .orElse(-1);
    }

    public static Expression withArgument(Expression node, int place, UnaryOperator<Expression> change) {
        List<Expression> arguments = new ArrayList<>(list(node.children()));
        arguments.set(place, change.apply(arguments.get(place)));
        return (Expression) node.withNewChildren(seq(arguments));
    }

    static Expression withFirst(Expression node, Expression argument) {
        return withArgument(node, 0, before -> argument);
    }

    /** An aggregate over each row's partition, up to that row's peers, in ascending order of some values. */
    public static Expression running(AggregateFunction function, List<Expression> partition, List<Expression> order) {
        return new WindowExpression(
                function.toAggregateExpression(),
                new WindowSpecDefinition(
                        seq(partition),
                        ascending(order),
                        new SpecifiedWindowFrame(
                                RangeFrame$.MODULE$, UnboundedPreceding$.MODULE$, CurrentRow$.MODULE$)));
    }

    /** The rows of a plan with one more column, which names what {@link #running} gives. */
    public static LogicalPlan with(Alias running, LogicalPlan rows) {
        WindowSpecDefinition spec = ((WindowExpression) running.child()).windowSpec();
        return new Window(named(List.of(running)), spec.partitionSpec(), spec.orderSpec(), rows);
    }

    private static Seq<SortOrder> ascending(List<Expression> values) {
        return seq(values.stream()
                .map(value -> new SortOrder(
                        value, Ascending$.MODULE$, Ascending$.MODULE$.defaultNullOrdering(), seq(List.of())))
                .toList());
    }
}
