package dev.turnout.sql.run.aggregate;

import dev.turnout.core.view.Tally;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate function of a {@code GROUP BY}. Most need a few numbers in their group's tally. One that must remember
 * every value is <em>spread</em>: the values lie in buckets, and the group holds a summary of each bucket.
 */
public interface Aggregator extends Serializable {
    /**
     * Adds what one row contributes.
     *
     * @param values those of the function's arguments
     * @param id the row's
     */
    void add(@Nullable Object[] values, String id, Contribution to);

    /** The function's value. If it has none, as on an overflow, it is NULL and the cause goes to the budget. */
    @Nullable
    Object result(Tally group);

    default boolean isSpread() {
        return false;
    }

    /** Adds to {@code group} what a change to one bucket changes in that bucket's summary. */
    default void summarise(Tally bucket, Tally change, Tally group) {}

    /** Takes out of a group or a bucket the values that can never be in a result again. */
    default void prune(Tally tally) {}

    /** Whether {@link #prune} may change anything. */
    default boolean prunes() {
        return false;
    }
}
