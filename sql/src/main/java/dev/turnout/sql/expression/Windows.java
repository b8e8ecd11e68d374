package dev.turnout.sql.expression;

import java.io.Serializable;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Windows of one size, of which one starts every {@code advance} milliseconds. */
public record Windows(long size, long advance) implements Serializable {
    /** Whether each is a whole number of panes: the spans from one start to the next. */
    public boolean hasPanes() {
        return size > advance && size % advance == 0;
    }

    public Windows panes() {
        return new Windows(advance, advance);
    }

    /** The start of each window that holds a time, the latest first. */
    public void startsAround(long time, LongConsumer out) {
        for (long start = time - Math.floorMod(time, advance);
                Math.addExact(start, size) > time;
                start = Math.subtractExact(start, advance)) {
            out.accept(start);
        }
    }

    /** Whether a value is a time to which a window's size can be added. */
    public static boolean canHold(@Nullable Object time) {
        return time instanceof Long millis && millis > Long.MIN_VALUE / 2 && millis < Long.MAX_VALUE / 2;
    }
}
