package dev.turnout.core.plan;

import dev.turnout.core.view.Tally;

/**
 * A stateful step between facts and views, such as a join. It has one tally for each key, and says what a change to
 * that tally changes further on. The batch layer runs it from the empty tally.
 */
public interface Operator {
    /** The view of the cells that are addressed to it. */
    String name();

    /** The view that it is a step of. */
    String view();

    /** From 1, and above that of every operator that feeds it, so that it sees a micro-batch's changes all at once. */
    int level();

    /** It may pass {@code change} on, but not {@code before}, which is added to afterwards. It changes neither. */
    void apply(String key, Tally before, Tally change, Tallies out);

    /** Takes out of a tally what no later result can depend on, before it goes into streaming state. */
    default void prune(Tally tally) {}

    /** Whether {@link #prune} may change anything. */
    default boolean prunes() {
        return false;
    }
}
