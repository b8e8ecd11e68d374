package dev.turnout.sql.operator;

import dev.turnout.core.view.Measure;
import java.math.RoundingMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampType;

/** Values as the longs of a tally's peaks, in the same order, and back. */
final class Peaks {
    private Peaks() {}

    static boolean canHold(DataType type) {
        return isInt(type)
                || type instanceof LongType
                || type instanceof TimestampType
                || type instanceof DoubleType
                || (type instanceof DecimalType decimal && decimal.precision() <= Decimal.MAX_LONG_DIGITS());
    }

    private static boolean isInt(DataType type) {
        return type instanceof IntegerType || type instanceof DateType;
    }

    static long of(Object value, DataType type) {
        return Measure.of(
                type instanceof DecimalType decimal
                        ? ((Decimal) value).toJavaBigDecimal().setScale(decimal.scale(), RoundingMode.HALF_UP)
                        : value);
    }

    static Object value(long peak, DataType type) {
        if (type instanceof DecimalType decimal) {
            return Decimal.createUnsafe(peak, decimal.precision(), decimal.scale());
        }
        if (type instanceof DoubleType) {
            return Double.longBitsToDouble(peak < 0 ? peak ^ Long.MAX_VALUE : peak);
        }
        return isInt(type) ? (Object) (int) peak : (Object) peak;
    }
}
