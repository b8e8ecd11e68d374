package dev.turnout.sql.lower;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.isolation.Budget;
import dev.turnout.sql.analyse.Keys;
import dev.turnout.sql.expression.Checked;
import dev.turnout.sql.expression.Computed;
import dev.turnout.sql.expression.TimeFunctions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.run.time.Interval;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampType;

/** Finds in a join's conditions two times, one of each side, whose distance they bound both ways. */
final class Intervals {
    /** So that no bound overflows. */
    private static final long WIDEST = Long.MAX_VALUE / 8;

    private final Lowered left;
    private final Lowered right;

    /** By the left time and the right: the least and the most that the right lies after the left. */
    private final Map<List<Expression>, long[]> bounds = new LinkedHashMap<>();

    /** A sum of values, each so many times, and of a constant. */
    private static final class Terms {
        final Map<Expression, Integer> times = new LinkedHashMap<>();
        BigInteger constant = BigInteger.ZERO;
    }

    private Intervals(Lowered left, Lowered right) {
        this.left = left;
        this.right = right;
    }

    static Optional<Interval> of(List<Expression> conditions, Lowered left, Lowered right) {
        Intervals found = new Intervals(left, right);
        conditions.forEach(found::note);
        return found.bounds.entrySet().stream()
                .filter(pair -> pair.getValue()[0] > -WIDEST && pair.getValue()[1] < WIDEST)
                .findFirst()
                .map(pair -> new Interval(
                        left.bound(pair.getKey().subList(0, 1)).get(0),
                        right.bound(pair.getKey().subList(1, 2)).get(0),
                        pair.getValue()[0],
                        pair.getValue()[1]));
    }

    private void note(Expression condition) {
        List<Expression> parts = Trees.list(condition.children());
        if (Computed.is(condition, TimeFunctions.WITHIN) && left.has(parts.get(0)) != left.has(parts.get(1))) {
            boolean inOrder = left.has(parts.get(0)) && right.has(parts.get(1));
            long before = (Long) parts.get(2).eval(InternalRow.empty());
            long after = (Long) parts.get(3).eval(InternalRow.empty());
            if (inOrder || right.has(parts.get(0))) {
                bounds.put(
                        List.of(parts.get(inOrder ? 0 : 1), parts.get(inOrder ? 1 : 0)),
                        inOrder ? new long[] {-before, after} : new long[] {-after, before});
            }
        } else if (condition instanceof BinaryComparison comparison
                && comparison.symbol().matches("[<>]=?")) {
            boolean less = comparison.symbol().startsWith("<");
            Expression small = Checked.inner(Keys.uncast(parts.get(less ? 0 : 1)));
            for (int sign : small instanceof Abs ? List.of(1, -1) : List.of(1)) {
                Terms difference = new Terms();
                add(small instanceof Abs abs ? abs.child() : parts.get(less ? 0 : 1), sign, difference);
                add(parts.get(less ? 1 : 0), -1, difference);
                atMostZero(difference);
            }
        }
    }

    /** Times, intervals and whole numbers are longs within Spark, and add up as such. */
    private static boolean isWhole(Expression value) {
        return value.dataType() instanceof IntegralType
                || value.dataType() instanceof TimestampType
                || value.dataType() instanceof DayTimeIntervalType;
    }

    private static void add(Expression value, int sign, Terms to) {
        Expression plain = Checked.inner(Keys.uncast(value));
        List<Expression> parts = Trees.list(plain.children());
        if (plain instanceof Cast cast && cast.dataType().equals(cast.child().dataType())) {
            add(cast.child(), sign, to);
        } else if (isWhole(value)
                && value.foldable()
                && Budget.trial(() -> value.eval(InternalRow.empty())).value() instanceof Number number) {
            to.constant = to.constant.add(BigInteger.valueOf(number.longValue()).multiply(BigInteger.valueOf(sign)));
        } else if (plain.nodeName().matches("Add|Subtract|TimeAdd|SubtractTimestamps")
                && parts.stream().allMatch(Intervals::isWhole)) {
            add(parts.get(0), sign, to);
            add(parts.get(1), plain.nodeName().endsWith("Add") ? sign : -sign, to);
        } else {
            to.times.merge(
                    Keys.uncast(value) instanceof AttributeReference column
                            ? Trees.column(" time", column.dataType()).withExprId(column.exprId())
                            : value,
                    sign,
                    Integer::sum);
        }
    }

    private void atMostZero(Terms sum) {
        List<Expression> terms = List.copyOf(sum.times.keySet());
        if (terms.size() != 2
                || sum.constant.bitLength() > Long.SIZE - 4
                || !terms.stream()
                        .allMatch(term -> isWhole(term) && term.references().nonEmpty() && !Checked.isIn(term))) {
            return;
        }
        int ofLeft = left.has(terms.get(0)) ? 0 : 1;
        List<Expression> pair = List.of(terms.get(ofLeft), terms.get(1 - ofLeft));
        int sign = requireNonNull(sum.times.get(pair.get(1)));
        if (left.has(pair.get(0))
                && right.has(pair.get(1))
                && Math.abs(sign) == 1
                && requireNonNull(sum.times.get(pair.get(0))) == -sign) {
            long[] known = bounds.computeIfAbsent(pair, same -> new long[] {-WIDEST, WIDEST});
            known[0] = sign < 0 ? Math.max(known[0], sum.constant.longValue()) : known[0];
            known[1] = sign > 0 ? Math.min(known[1], -sum.constant.longValue()) : known[1];
        }
    }
}
