package dev.turnout.sql.lower;

import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.run.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * Lowers a join of any kind to {@link Join}s, which keep only their left side's unmatched rows:
 *
 * <ul>
 *   <li>{@code a RIGHT JOIN b} is {@code b LEFT JOIN a};
 *   <li>{@code a FULL JOIN b} is {@code a LEFT JOIN b}, and the rows of {@code b} that have no match;
 *   <li>{@code x NOT IN (SELECT y …)} keeps the rows that match no {@code y}, and of those, the ones for which neither
 *       {@code x} nor any {@code y} is NULL.
 * </ul>
 */
record Joins(Lowering lowering, org.apache.spark.sql.catalyst.plans.logical.Join node) {
    /** A side with so few rows can be joined on no key: every bucket of the other side has a copy of it. */
    private static final long SMALL = 1000;

    /** Each value of a NOT IN doubles its joins. */
    private static final int MOST_NULL_AWARE = 3;

    /** @param needed the columns that later steps read */
    Lowered lower(AttributeSet needed, Need need) {
        List<Expression> written = Trees.optional(node.condition()).stream()
                .flatMap(Trees::conjuncts)
                .toList();
        List<Expression> conditions =
                written.stream().map(Lowering::withoutSubqueries).toList();
        String type = node.joinType() instanceof ExistenceJoin
                ? "EXISTS"
                : node.joinType().sql();
        Need own = need.with(written);
        Lowered left = lowering.lower(node.left(), own);
        Lowered right = lowering.lower(node.right(), type.matches("LEFT (SEMI|ANTI)|EXISTS") ? Need.NOTHING : own);
        // The side that gains the subqueries' columns must have every row that the condition is tested on.
        left = lowering.withSubqueries(node, left, written, own);
        JoinStep step = new JoinStep(lowering, node, needed::contains, own);
        JoinStep.Input first = new JoinStep.Input(left, isSmall(node.left()));
        JoinStep.Input second = new JoinStep.Input(right, isSmall(node.right()));
        return switch (type) {
            case "INNER", "CROSS" -> step.join(Join.Type.INNER, first, second, conditions, null);
            case "LEFT OUTER" -> step.join(Join.Type.LEFT, first, second, conditions, null);
            case "RIGHT OUTER" -> step.join(Join.Type.LEFT, second, first, conditions, null);
            case "LEFT SEMI" -> step.join(Join.Type.SEMI, first, second, conditions, null);
            case "FULL OUTER" ->
                full(
                        step.join(Join.Type.LEFT, first, second, conditions, null),
                        step.join(Join.Type.ANTI, second, first, conditions, null));
            case "LEFT ANTI", "EXISTS" -> unmatched(first, second, conditions, needed, own);
            default -> throw lowering.refusal(node, type + " JOIN is not supported in a view");
        };
    }

    private static boolean isSmall(LogicalPlan side) {
        return side.maxRows().exists(rows -> (Long) rows <= SMALL);
    }

    private Lowered full(Lowered leftJoin, Lowered unmatched) {
        List<Expression> padded = leftJoin.columns().stream()
                .map(column -> unmatched.has(column)
                        ? column
                        : Trees.alias(new Literal(null, column.dataType()), column.name()))
                .map(Expression.class::cast)
                .toList();
        return lowering.union(List.of(leftJoin, unmatched.select(padded)), leftJoin.columns());
    }

    /** Catalyst writes NOT IN as {@code x = y OR (x = y) IS NULL}. Each of the two ways to match is a join of its own. */
    private Lowered unmatched(
            JoinStep.Input left, JoinStep.Input right, List<Expression> conditions, AttributeSet needed, Need need) {
        List<Expression> rightColumns = new ArrayList<>(right.rows().columns());
        List<List<Expression>> ways = List.of(List.of());
        for (Expression condition : conditions) {
            List<Expression> alternatives = List.of(condition);
            if (condition instanceof Or or
                    && or.left() instanceof EqualTo equal
                    && or.right() instanceof IsNull unknown
                    && unknown.child().semanticEquals(equal)
                    && left.rows().has(equal.left())
                    && right.rows().has(equal.right())) {
                Alias isNull = Trees.alias(new IsNull(equal.right()), "a value is NULL");
                rightColumns.add(isNull);
                alternatives = List.of(equal, new Or(new IsNull(equal.left()), isNull.toAttribute()));
            }
            List<List<Expression>> before = ways;
            ways = alternatives.stream()
                    .flatMap(one -> before.stream().map(way -> Stream.concat(way.stream(), Stream.of(one))
                            .toList()))
                    .toList();
            if (ways.size() > 1 << MOST_NULL_AWARE) {
                throw lowering.refusal(
                        node, "NOT IN takes up to " + MOST_NULL_AWARE + " values at once in a view: use NOT EXISTS");
            }
        }
        JoinStep.Input others = new JoinStep.Input(right.rows().select(rightColumns), right.isSmall());
        Lowered rows = left.rows();
        List<Expression> found = new ArrayList<>();
        for (int i = 0; i < ways.size(); i++) {
            boolean last = i == ways.size() - 1;
            Attribute flag = Trees.column("exists", DataTypes.BooleanType);
            JoinStep step = new JoinStep(
                    lowering,
                    node,
                    column -> needed.contains(column)
                            || found.contains(column)
                            || (!last
                                    && conditions.stream()
                                            .anyMatch(condition ->
                                                    condition.references().contains(column))),
                    need);
            rows = step.join(
                    node.joinType() instanceof ExistenceJoin ? Join.Type.EXISTS : Join.Type.ANTI,
                    new JoinStep.Input(rows, left.isSmall()),
                    others,
                    ways.get(i),
                    flag);
            found.add(flag);
        }
        if (!(node.joinType() instanceof ExistenceJoin existence)) {
            return rows;
        }
        return rows.select(Stream.concat(
                        rows.columns().stream(),
                        Stream.of(Trees.alias(found.stream().reduce(Or::new).orElseThrow(), existence.exists())))
                .toList());
    }

    /** The rows, with one more column for a subquery that does not refer to them. */
    static Lowered withSubquery(
            Lowering lowering, LogicalPlan place, Lowered rows, SubqueryExpression query, Attribute column, Need need) {
        Lowered result = lowering.lower(query.plan(), Need.NOTHING);
        boolean scalar = query instanceof ScalarSubquery;
        // A leaf's rows come with all its columns. Those that Catalyst has pruned need not be stored.
        Set<Attribute> ofLeaves = Trees.each(place)
                .filter(Read.class::isInstance)
                .flatMap(read -> ((Read) read).columns().stream())
                .collect(Collectors.toSet());
        JoinStep step = new JoinStep(
                lowering, place, other -> place.inputSet().contains(other) || !ofLeaves.contains(other), need);
        return step.join(
                scalar ? Join.Type.LEFT : Join.Type.EXISTS,
                new JoinStep.Input(rows, false),
                new JoinStep.Input(
                        scalar
                                ? result.select(List.of(
                                        Trees.alias(query.plan().output().head(), column)))
                                : result,
                        scalar),
                List.of(),
                column);
    }
}
