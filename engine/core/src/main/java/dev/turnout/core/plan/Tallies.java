package dev.turnout.core.plan;

import dev.turnout.core.record.Rejected;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import java.util.function.Consumer;

/** Where readers and operators put what they add to the rows of views, and to the keys of operators. */
public interface Tallies {
    /** The tally must not change afterwards. A negative number of times withdraws it. */
    void add(Cell cell, Tally tally, long times);

    /**
     * Runs a view's work on one row so that, if it fails or passes a limit, it adds nothing and lists a reject. Within the
     * work of another view or of a reader, all of a view's calls stand or fall together, and the outermost row is blamed.
     *
     * @param times how often the row comes, or if negative, goes
     */
    default void isolated(String view, Rejected.Blame blame, long times, Consumer<Tallies> work) {
        work.accept(this);
    }
}
