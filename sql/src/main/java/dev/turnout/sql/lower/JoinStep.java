package dev.turnout.sql.lower;

import static java.util.Objects.requireNonNull;

import dev.turnout.sql.analyse.Keys;
import dev.turnout.sql.analyse.RowExpressions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.run.Join;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.time.Interval;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.BooleanType;
import org.jspecify.annotations.Nullable;

/**
 * Makes one {@link Join}: splits its condition into a key and the rest, and chooses the side to spread over buckets.
 *
 * @param place for a refusal
 * @param needed whether a later step reads a column
 */
record JoinStep(Lowering lowering, LogicalPlan place, Predicate<Attribute> needed, Need need) {
    /** @param isSmall whether the query itself limits it to a few rows */
    record Input(Lowered rows, boolean isSmall) {}

    /** A condition, as the equalities between the two sides and all else. */
    private record Split(List<Expression> left, List<Expression> right, BitSet nullSafe, List<Expression> rest) {
        static Split of(List<Expression> conditions, Lowered left, Lowered right) {
            Split split = new Split(new ArrayList<>(), new ArrayList<>(), new BitSet(), new ArrayList<>());
            for (Expression condition : conditions) {
                List<Expression> sides = Trees.list(condition.children());
                // Keys are compared as text, in which a struct's field names count.
                boolean equates = (condition instanceof EqualTo || condition instanceof EqualNullSafe)
                        && sides.stream().allMatch(side -> side.references().nonEmpty())
                        && sides.get(0)
                                .dataType()
                                .catalogString()
                                .equals(sides.get(1).dataType().catalogString());
                int ofLeft = IntStream.range(0, equates ? 2 : 0)
                        .filter(i -> left.has(sides.get(i)) && right.has(sides.get(1 - i)))
                        .findFirst()
                        .orElse(-1);
                if (ofLeft < 0) {
                    split.rest.add(condition);
                } else {
                    split.nullSafe.set(split.left.size(), condition instanceof EqualNullSafe);
                    split.left.add(sides.get(ofLeft));
                    split.right.add(sides.get(1 - ofLeft));
                }
            }
            return split;
        }

        boolean tests(Attribute column) {
            return rest.stream().anyMatch(condition -> condition.references().contains(column));
        }
    }

    /** @param flag the column that {@link Join.Type#EXISTS} adds */
    Lowered join(Join.Type type, Input first, Input second, List<Expression> conditions, @Nullable Attribute flag) {
        Lowered left = first.rows;
        Lowered right = second.rows;
        Split split = Split.of(conditions, left, right);
        List<Attribute> ofLeft = left.columns().stream()
                .filter(column -> needed.test(column) || split.tests(column))
                .toList();
        List<Attribute> ofRight = right.columns().stream()
                .filter(column -> (type.pairs() && needed.test(column)) || split.tests(column))
                .toList();
        List<Attribute> both = Stream.concat(ofLeft.stream(), ofRight.stream()).toList();
        Join.Side leftSide = side(left, split.left, ofLeft);
        Join.Side rightSide = side(right, split.right, ofRight);
        boolean fewAreRight = rightSide.unique()
                || second.isSmall
                || (!type.pairs() && ofRight.stream().allMatch(column -> column.dataType() instanceof BooleanType));
        boolean canSpreadRight = type == Join.Type.INNER || (type == Join.Type.LEFT && split.rest.isEmpty());
        boolean fewAreLeft = leftSide.unique() || first.isSmall;
        Interval interval = leftSide.unique() || rightSide.unique()
                ? null
                : Intervals.of(split.rest, left, right).orElse(null);
        if (split.left.isEmpty() && interval == null && !fewAreRight && !(fewAreLeft && canSpreadRight)) {
            throw lowering.refusal(
                    place,
                    "a CROSS JOIN is not supported in a view: a join, or a subquery that refers to the outer row, needs an equality between its two sides, unless one side has at most 1,000 rows by a LIMIT or an aggregate");
        }
        boolean manyAreRight =
                canSpreadRight && !fewAreRight && (fewAreLeft || (right.topic() != null && left.topic() == null));
        Join join = new Join(
                lowering.stage(Math.max(left.level(), right.level())),
                type,
                leftSide,
                rightSide,
                split.nullSafe,
                split.rest.stream()
                        .reduce(And::new)
                        .map(rest -> RowExpressions.bound(rest, both))
                        .orElse(null),
                interval,
                manyAreRight,
                need == Need.IDENTITY || (need == Need.ORIGIN && left.topic() != null),
                new Outlet());
        left.outlet().feed(join.inlet(true));
        right.outlet().feed(join.inlet(false));
        lowering.add(join);
        List<Attribute> columns = type.pairs()
                ? both
                : type == Join.Type.EXISTS
                        ? Stream.concat(ofLeft.stream(), Stream.of(requireNonNull(flag)))
                                .toList()
                        : ofLeft;
        String step = lowering.step(
                "join",
                "JOIN",
                (type == Join.Type.INNER ? "" : type.name().toLowerCase(Locale.ROOT) + ", ") + "on "
                        + (conditions.isEmpty() ? "no key" : Lowering.describe(conditions)),
                left.step(),
                right.step());
        return new Lowered(
                columns,
                join.results().into(lowering.view(), Lowered.schemaOf(columns), left.topic()),
                join.level(),
                keyOf(join, left, right, split),
                left.topic(),
                false,
                null,
                step);
    }

    private Join.Side side(Lowered rows, List<Expression> key, List<Attribute> stored) {
        lowering.requireStorable(place, key);
        lowering.requireStorable(place, stored);
        return new Join.Side(
                rows.bound(key), rows.bound(stored), Lowered.schemaOf(stored), rows.isUniqueIn(key), rows.topic());
    }

    private static @Nullable List<Set<ExprId>> keyOf(Join join, Lowered left, Lowered right, Split split) {
        boolean inner = join.type() == Join.Type.INNER;
        if (!join.type().pairs() || join.right().unique()) {
            return inner ? withEqual(left.key(), split.left, split.right) : left.key();
        }
        if (inner && join.left().unique()) {
            return withEqual(right.key(), split.right, split.left);
        }
        return left.key() == null || right.key() == null
                ? null
                : Stream.concat(left.key().stream(), right.key().stream()).toList();
    }

    /** After an inner join, the other side's half of an equality can stand for a part of the key too. */
    private static @Nullable List<Set<ExprId>> withEqual(
            @Nullable List<Set<ExprId>> key, List<Expression> own, List<Expression> others) {
        return key == null
                ? null
                : key.stream()
                        .map(same -> {
                            Set<ExprId> all = new HashSet<>(same);
                            for (int i = 0; i < own.size(); i++) {
                                if (Keys.uncast(own.get(i)) instanceof Attribute one
                                        && same.contains(one.exprId())
                                        && Keys.uncast(others.get(i)) instanceof Attribute other) {
                                    all.add(other.exprId());
                                }
                            }
                            return all;
                        })
                        .toList();
    }
}
