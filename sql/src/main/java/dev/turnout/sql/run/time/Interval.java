package dev.turnout.sql.run.time;

import dev.turnout.sql.run.Tuple;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * What a join's condition says of two times: the right one lies from {@code least} to {@code most} after the left. Time is cut into
 * slices of that width, and a slice is part of the join's key, so a row meets only those that are near it.
 *
 * @param left evaluated on a row of the left side, as {@code right} is on one of the right
 */
public record Interval(Expression left, Expression right, long least, long most) implements Serializable {
    /** A left row is in one slice, and so is judged once. A right row is in each whose rows it may match. */
    public long[] slices(Tuple row, boolean isLeft) {
        if (!(row.evaluate(isLeft ? left : right) instanceof Number number)) {
            return new long[0];
        }
        long time = number.longValue();
        long width = Math.max(1, most - least + 1);
        long slice = Math.floorDiv(time, width);
        long first = slice + (isLeft ? 0 : Math.floorDiv(Math.floorMod(time, width) - most, width));
        long last = slice + (isLeft ? 0 : Math.floorDiv(Math.floorMod(time, width) - least, width));
        return last != first ? new long[] {first, last} : new long[] {last};
    }
}
