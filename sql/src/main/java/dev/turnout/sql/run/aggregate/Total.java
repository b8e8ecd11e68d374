package dev.turnout.sql.run.aggregate;

import dev.turnout.core.isolation.Budget;
import dev.turnout.core.view.Tally;
import dev.turnout.sql.format.Typed;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * {@code SUM} and {@code AVG}. The sum is exact, whatever the order of its terms, and is rounded once. A number that
 * fits in a long is added in three parts of 22 bits, which cannot overflow below two million million rows.
 */
public final class Total implements Aggregator {
    private static final long serialVersionUID = 1;
    private static final int PART_BITS = 22;
    private static final long PART = (1L << PART_BITS) - 1;

    private final String name;
    private final DataType given;
    private final DataType type;

    /** The count of values. After it come the three parts, or for doubles, the counts of NaN and of each infinity. */
    private final int slot;

    /** Where the sum is kept if its terms do not fit in a long; else -1. */
    private final int decimal;

    /** @param name Spark's for the function: sum, avg, try_sum or try_avg */
    public Total(Slots slots, String name, DataType given, DataType type) {
        this.name = name;
        this.given = given;
        this.type = type;
        slot = slots.takeSums(4);
        boolean fits = given instanceof IntegralType
                || (given instanceof DecimalType number && number.precision() <= Decimal.MAX_LONG_DIGITS());
        decimal = fits ? -1 : slots.takeDecimal();
    }

    @Override
    public void add(@Nullable Object[] values, String id, Contribution to) {
        Object value = values[0];
        if (value == null) {
            return;
        }
        Tally group = to.group().withSum(slot, 1);
        if (decimal < 0) {
            long units = value instanceof Decimal number
                    ? Peak.units(number, (DecimalType) given)
                    : ((Number) value).longValue();
            group.withSum(slot + 1, units & PART)
                    .withSum(slot + 2, (units >> PART_BITS) & PART)
                    .withSum(slot + 3, units >> (2 * PART_BITS));
        } else if (value instanceof Decimal number) {
            group.withDecimal(decimal, number.toJavaBigDecimal());
        } else {
            double number = ((Number) value).doubleValue();
            if (Double.isFinite(number)) {
                group.withDecimal(decimal, new BigDecimal(number));
            } else {
                group.withSum(slot + (Double.isNaN(number) ? 1 : number > 0 ? 2 : 3), 1);
            }
        }
    }

    @Override
    public @Nullable Object result(Tally group) {
        long count = group.sum(slot);
        if (count == 0) {
            return null;
        }
        long divisor = name.endsWith("sum") ? 1 : count;
        if (given instanceof IntegralType && isSmall(group)) {
            long whole =
                    (group.sum(slot + 3) << (2 * PART_BITS)) + (group.sum(slot + 2) << PART_BITS) + group.sum(slot + 1);
            return type instanceof LongType ? (Object) whole : (Object) ((double) whole / (double) divisor);
        }
        BigDecimal sum = sum(group);
        Object value = type instanceof DecimalType wanted
                ? Typed.decimal(sum.divide(BigDecimal.valueOf(divisor), wanted.scale(), RoundingMode.HALF_UP), wanted)
                : type instanceof LongType ? asLong(sum) : asDouble(group, sum, divisor);
        if (value == null && !name.startsWith("try_")) {
            Budget.current()
                    .fail(name.toUpperCase(Locale.ROOT) + " is too large for a " + type.sql() + ": "
                            + sum.round(MathContext.DECIMAL128));
        }
        return value;
    }

    /** Whether each part, in its place, is below 2<sup>61</sup>, so that their sum fits in a long. */
    private boolean isSmall(Tally group) {
        for (int part = 0; part < 3; part++) {
            long beyond = group.sum(slot + 1 + part) >> (61 - part * PART_BITS);
            if (beyond != 0 && beyond != -1) {
                return false;
            }
        }
        return true;
    }

    private BigDecimal sum(Tally group) {
        if (decimal >= 0) {
            return group.decimal(decimal);
        }
        BigDecimal sum = BigDecimal.ZERO;
        for (int part = 3; part >= 1; part--) {
            sum = sum.multiply(BigDecimal.valueOf(PART + 1)).add(BigDecimal.valueOf(group.sum(slot + part)));
        }
        return given instanceof DecimalType number ? sum.movePointLeft(number.scale()) : sum;
    }

    private static @Nullable Object asLong(BigDecimal sum) {
        return sum.toBigInteger().bitLength() < Long.SIZE ? (Object) sum.longValue() : null;
    }

    private @Nullable Object asDouble(Tally group, BigDecimal sum, long divisor) {
        if (decimal < 0) {
            return sum.doubleValue() / (double) divisor;
        }
        double unbounded = (group.sum(slot + 1) > 0 ? Double.NaN : 0)
                + (group.sum(slot + 2) > 0 ? Double.POSITIVE_INFINITY : 0)
                + (group.sum(slot + 3) > 0 ? Double.NEGATIVE_INFINITY : 0);
        if (!Double.isFinite(unbounded)) {
            return unbounded;
        }
        double value = nearest(sum) / (double) divisor;
        value = Double.isFinite(value)
                ? value
                : nearest(sum.divide(BigDecimal.valueOf(divisor), MathContext.DECIMAL128));
        return Double.isFinite(value) ? (Object) value : null;
    }

    /** Java 17's {@link BigDecimal#doubleValue} does not always give the nearest double. */
    static double nearest(BigDecimal number) {
        return Double.parseDouble(number.toString());
    }
}
