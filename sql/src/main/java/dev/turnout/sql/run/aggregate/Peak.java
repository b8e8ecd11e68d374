package dev.turnout.sql.run.aggregate;

import dev.turnout.core.view.Measure;
import dev.turnout.core.view.Tally;
import java.math.RoundingMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * {@code MIN} and {@code MAX} of numbers or times, over rows that are never withdrawn. The group keeps one long, whose
 * order is that of the values, or for {@code MIN} its reverse.
 */
public record Peak(int count, int slot, DataType type, boolean least) implements Aggregator {
    public Peak(Slots slots, DataType type, boolean least) {
        this(slots.takeSums(1), slots.takePeak(), type, least);
    }

    public static boolean canHold(DataType type) {
        return isInt(type)
                || type instanceof LongType
                || type instanceof TimestampType
                || type instanceof DoubleType
                || (type instanceof DecimalType decimal && decimal.precision() <= Decimal.MAX_LONG_DIGITS());
    }

    private static boolean isInt(DataType type) {
        return type instanceof IntegerType || type instanceof DateType;
    }

    /** A decimal of up to 18 digits, without its point. */
    static long units(Decimal value, DecimalType type) {
        return value.scale() == type.scale()
                ? value.toUnscaledLong()
                : value.toJavaBigDecimal()
                        .setScale(type.scale(), RoundingMode.HALF_UP)
                        .unscaledValue()
                        .longValueExact();
    }

    @Override
    public void add(@Nullable Object[] values, String id, Contribution to) {
        if (values[0] != null) {
            long order =
                    values[0] instanceof Decimal decimal ? units(decimal, (DecimalType) type) : Measure.of(values[0]);
            to.group().withSum(count, 1).withPeak(slot, least ? ~order : order);
        }
    }

    @Override
    public @Nullable Object result(Tally group) {
        if (group.sum(count) == 0) {
            return null;
        }
        long order = least ? ~group.peak(slot) : group.peak(slot);
        if (type instanceof DecimalType decimal) {
            return Decimal.createUnsafe(order, decimal.precision(), decimal.scale());
        }
        if (type instanceof DoubleType) {
            return Double.longBitsToDouble(order < 0 ? order ^ Long.MAX_VALUE : order);
        }
        return isInt(type) ? (Object) (int) order : (Object) order;
    }
}
