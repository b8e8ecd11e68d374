package dev.turnout.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewShape;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate, as an exact part of its group's tally: whole counts, a decimal that holds a double's every digit,
 * and for MIN, MAX and DISTINCT a count of each value. So whatever is withdrawn leaves no trace.
 */
record Aggregator(int index, Kind kind, List<Expression> arguments, DataType type) implements Serializable {
    /** Each has four counts in the tally: of values that are not null, of NaNs, and of the two infinities. */
    static final int COUNTS = 4;

    enum Kind {
        COUNT,
        DISTINCT,
        SUM,
        AVG,
        MIN,
        MAX
    }

    void contribute(InternalRow row, long[] counts, BigDecimal[] sums, Tally tally) {
        List<Object> values = new ArrayList<>();
        for (Expression argument : arguments) {
            Object value = Expressions.evaluate(argument, row);
            if (value == null) {
                return;
            }
            values.add(value);
        }
        counts[index * COUNTS]++;
        if (kind == Kind.SUM || kind == Kind.AVG) {
            add(values.get(0), counts, sums);
        } else if (kind != Kind.COUNT) {
            tally.withElement(prefix() + values.stream().map(Values::toText).collect(joining(ViewShape.SEPARATOR)));
        }
    }

    private void add(Object value, long[] counts, BigDecimal[] sums) {
        if (value instanceof Decimal decimal) {
            sums[index] = decimal.toJavaBigDecimal();
        } else if (!(value instanceof Double || value instanceof Float)) {
            sums[index] = BigDecimal.valueOf(((Number) value).longValue());
        } else {
            double number = ((Number) value).doubleValue();
            if (Double.isFinite(number)) {
                sums[index] = new BigDecimal(number);
            } else {
                counts[index * COUNTS + (Double.isNaN(number) ? 1 : number > 0 ? 2 : 3)]++;
            }
        }
    }

    @Nullable
    Object result(Tally tally) {
        long count = tally.sum(index * COUNTS);
        return switch (kind) {
            case COUNT -> count;
            case DISTINCT -> elements(tally).count();
            case SUM -> count == 0 ? null : quotient(tally, 1);
            case AVG -> count == 0 ? null : quotient(tally, count);
            case MIN -> typed(tally).min(TypeUtils.getInterpretedOrdering(type)).orElse(null);
            case MAX -> typed(tally).max(TypeUtils.getInterpretedOrdering(type)).orElse(null);
        };
    }

    private @Nullable Object quotient(Tally tally, long divisor) {
        BigDecimal sum = tally.decimal(index);
        if (type instanceof DecimalType decimal) {
            return Values.decimal(
                    sum.divide(BigDecimal.valueOf(divisor), decimal.scale(), RoundingMode.HALF_UP), decimal);
        }
        if (type instanceof LongType) {
            return sum.longValue();
        }
        double unbounded = (tally.sum(index * COUNTS + 1) > 0 ? Double.NaN : 0)
                + (tally.sum(index * COUNTS + 2) > 0 ? Double.POSITIVE_INFINITY : 0)
                + (tally.sum(index * COUNTS + 3) > 0 ? Double.NEGATIVE_INFINITY : 0);
        return Double.isFinite(unbounded) ? Double.parseDouble(sum.toString()) / divisor : unbounded;
    }

    private Stream<Object> typed(Tally tally) {
        return elements(tally).map(text -> requireNonNull(Values.fromText(text, type)));
    }

    private Stream<String> elements(Tally tally) {
        String prefix = prefix();
        return tally.elements().stream()
                .filter(element -> element.startsWith(prefix))
                .map(element -> element.substring(prefix.length()));
    }

    private String prefix() {
        return index + ":";
    }
}
