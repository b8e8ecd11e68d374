package dev.turnout.sql.run.aggregate;

import dev.turnout.core.view.Tally;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code CORRELATION}, from exact sums. It is NULL where either value never varies.
 *
 * @param slot the count of pairs, and after it that of those which are not finite
 * @param sums the first of five: of each value, of each one's squares, and of their products
 */
public record Correlation(int slot, int sums) implements Aggregator {
    public static Correlation in(Slots slots) {
        Correlation correlation = new Correlation(slots.takeSums(2), slots.takeDecimal());
        IntStream.range(0, 4).forEach(more -> slots.takeDecimal());
        return correlation;
    }

    @Override
    public void add(@Nullable Object[] values, String id, Contribution to) {
        if (values[0] instanceof Double first && values[1] instanceof Double second) {
            boolean finite = Double.isFinite(first) && Double.isFinite(second);
            to.group().withSum(slot + (finite ? 0 : 1), 1);
            if (finite) {
                BigDecimal x = new BigDecimal(first);
                BigDecimal y = new BigDecimal(second);
                to.group()
                        .withDecimal(sums, x)
                        .withDecimal(sums + 1, y)
                        .withDecimal(sums + 2, x.pow(2))
                        .withDecimal(sums + 3, y.pow(2))
                        .withDecimal(sums + 4, x.multiply(y));
            }
        }
    }

    @Override
    public @Nullable Object result(Tally group) {
        if (group.sum(slot + 1) > 0) {
            return Double.NaN;
        }
        BigDecimal spread = moment(group, 2, 0, 0).multiply(moment(group, 3, 1, 1));
        return spread.signum() == 0
                ? null
                : (Object) Total.nearest(
                        moment(group, 4, 0, 1).divide(spread.sqrt(MathContext.DECIMAL128), MathContext.DECIMAL128));
    }

    private BigDecimal moment(Tally group, int products, int one, int other) {
        return group.decimal(sums + products)
                .multiply(BigDecimal.valueOf(group.sum(slot)))
                .subtract(group.decimal(sums + one).multiply(group.decimal(sums + other)));
    }
}
