package dev.turnout.sql.run.aggregate;

import dev.turnout.core.isolation.Budget;
import dev.turnout.core.view.Tally;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * {@code VARIANCE} and {@code STDDEV}, from the exact sums of the values and of their squares.
 *
 * @param slot the count of values, and after it that of the values which are not finite
 */
public record Variance(int slot, int sum, int squares, boolean ofSample, boolean root) implements Aggregator {
    public Variance(Slots slots, boolean ofSample, boolean root) {
        this(slots.takeSums(2), slots.takeDecimal(), slots.takeDecimal(), ofSample, root);
    }

    @Override
    public void add(@Nullable Object[] values, String id, Contribution to) {
        if (values[0] instanceof Double value) {
            to.group().withSum(slot, 1);
            if (Double.isFinite(value)) {
                BigDecimal exact = new BigDecimal(value);
                to.group().withDecimal(sum, exact).withDecimal(squares, exact.multiply(exact));
            } else {
                to.group().withSum(slot + 1, 1);
            }
        }
    }

    @Override
    public @Nullable Object result(Tally group) {
        long freedom = group.sum(slot) - (ofSample ? 1 : 0);
        if (freedom <= 0) {
            return null;
        }
        if (group.sum(slot + 1) > 0) {
            return Double.NaN;
        }
        BigDecimal count = BigDecimal.valueOf(group.sum(slot));
        BigDecimal variance = count.multiply(group.decimal(squares))
                .subtract(group.decimal(sum).pow(2))
                .divide(count.multiply(BigDecimal.valueOf(freedom)), MathContext.DECIMAL128);
        double value = Total.nearest(root ? variance.sqrt(MathContext.DECIMAL128) : variance);
        if (Double.isInfinite(value)) {
            Budget.current().fail("the variance is too large for a DOUBLE");
            return null;
        }
        return value;
    }
}
