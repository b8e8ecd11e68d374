package dev.turnout.sql.analyse;

import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.expression.Trees;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.optimizer.BooleanSimplification;
import org.apache.spark.sql.catalyst.optimizer.CollapseProject;
import org.apache.spark.sql.catalyst.optimizer.ColumnPruning;
import org.apache.spark.sql.catalyst.optimizer.CombineUnions;
import org.apache.spark.sql.catalyst.optimizer.PullOutGroupingExpressions;
import org.apache.spark.sql.catalyst.optimizer.PullupCorrelatedPredicates;
import org.apache.spark.sql.catalyst.optimizer.PushDownPredicates;
import org.apache.spark.sql.catalyst.optimizer.RemoveNoopOperators;
import org.apache.spark.sql.catalyst.optimizer.ReorderJoin;
import org.apache.spark.sql.catalyst.optimizer.ReplaceDistinctWithAggregate;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExceptWithAntiJoin;
import org.apache.spark.sql.catalyst.optimizer.ReplaceIntersectWithSemiJoin;
import org.apache.spark.sql.catalyst.optimizer.RewriteCorrelatedScalarSubquery;
import org.apache.spark.sql.catalyst.optimizer.RewriteExceptAll;
import org.apache.spark.sql.catalyst.optimizer.RewriteIntersectAll;
import org.apache.spark.sql.catalyst.optimizer.RewriteLateralSubquery;
import org.apache.spark.sql.catalyst.optimizer.RewritePredicateSubquery;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * The rules of Catalyst's that a view's plan goes through. They turn subqueries and set operations into joins and
 * aggregates, and push conditions and projections down. Rules that go by statistics, or that assume a plan runs once, are
 * left out.
 */
public final class Optimiser {
    private static final int MOST_ROUNDS = 100;

    private static final List<UnaryOperator<LogicalPlan>> ONCE = List.of(
            RewriteExceptAll::apply,
            RewriteIntersectAll::apply,
            ReplaceIntersectWithSemiJoin::apply,
            ReplaceExceptWithAntiJoin::apply,
            ReplaceDistinctWithAggregate::apply,
            CombineUnions::apply,
            PullupCorrelatedPredicates::apply);

    private static final List<UnaryOperator<LogicalPlan>> REPEATED = List.of(
            BooleanSimplification::apply,
            ReorderJoin::apply,
            PushDownPredicates::apply,
            ColumnPruning::apply,
            CollapseProject::apply,
            RewriteCorrelatedScalarSubquery::apply,
            RewriteLateralSubquery::apply,
            RemoveNoopOperators::apply);

    private Optimiser() {}

    /** A resolved plan, ready to be run by Spark or optimised for a view: either way it gives the same rows. */
    public static LogicalPlan prepared(LogicalPlan resolved) {
        return Catalyst.checked(Trees.everywhere(
                withSqlsNulls(resolved),
                node -> node instanceof Aggregate
                        ? Sessions.rewritten(PullOutGroupingExpressions.apply(node))
                        : TimeJoins.asOf(node)));
    }

    public static LogicalPlan optimised(LogicalPlan prepared) {
        return rewritten(Trees.everywhere(
                prepared,
                node -> node.nodeName().matches("SubqueryAlias|ResolvedHint|Repartition.*|RebalancePartitions")
                        ? node.children().head()
                        : node));
    }

    private static LogicalPlan rewritten(LogicalPlan plan) {
        return settled(RewritePredicateSubquery.apply(settled(subqueries(all(ONCE, plan)))));
    }

    private static LogicalPlan subqueries(LogicalPlan plan) {
        return Trees.inSubqueries((LogicalPlan) plan.mapChildren(Optimiser::subqueries), Optimiser::rewritten);
    }

    private static LogicalPlan settled(LogicalPlan plan) {
        LogicalPlan current = plan;
        for (int round = 0; round < MOST_ROUNDS; round++) {
            LogicalPlan next = all(REPEATED, current);
            if (next.fastEquals(current)) {
                break;
            }
            current = next;
        }
        return current;
    }

    private static LogicalPlan all(List<UnaryOperator<LogicalPlan>> rules, LogicalPlan plan) {
        LogicalPlan current = plan;
        for (UnaryOperator<LogicalPlan> rule : rules) {
            current = rule.apply(current);
        }
        return current;
    }

    /**
     * {@code x IN (SELECT …)} is NULL if nothing matches and a NULL might have. Spark makes that false, which is right only
     * where a row is being kept or dropped. Elsewhere it becomes {@code CASE WHEN x IN … THEN true WHEN x NOT IN … THEN false END}.
     */
    private static LogicalPlan withSqlsNulls(LogicalPlan resolved) {
        return Trees.everywhere(
                resolved,
                node -> Trees.inExpressions(
                        node, expression -> node instanceof Filter ? keeping(expression) : threeValued(expression)));
    }

    private static Expression keeping(Expression condition) {
        return condition instanceof And || condition instanceof Or
                ? (Expression) condition.mapChildren(Optimiser::keeping)
                : condition instanceof InSubquery || (condition instanceof Not not && not.child() instanceof InSubquery)
                        ? condition
                        : threeValued(condition);
    }

    private static Expression threeValued(Expression expression) {
        return Trees.upward(
                expression,
                node -> node instanceof InSubquery
                        ? KsqlFunctions.fill("CASE WHEN _0 THEN true WHEN NOT _0 THEN false END", List.of(node))
                        : node);
    }
}
