package dev.turnout.core.plan;

import dev.turnout.core.record.Rejected;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the tallies of a view into the rows that are served. */
public interface RowMaker {
    /** What a tally is served as. */
    record Outcome(@Nullable ViewRow row, @Nullable Rejected reject) {
        public static final Outcome NOTHING = new Outcome(null, null);
    }

    ViewShape shape();

    /** That of the step in which its rows are made: above every operator that feeds it. */
    default int level() {
        return 1;
    }

    /** Empty if the row is not shown. */
    Optional<ViewRow> row(String key, Tally tally);

    /** The reject for a tally that cannot be made into a row, or only into one with a NULL that should not be there. */
    default Optional<Rejected> reject(String key, Tally tally) {
        return Optional.empty();
    }

    /** The row and the reject at once, for a view that finds both in one pass. */
    default Outcome outcome(String key, Tally tally) {
        return new Outcome(row(key, tally).orElse(null), null);
    }

    /** Whether each row comes from one entity alone, so that the two go cold together. */
    default boolean hasRowPerEntity() {
        return false;
    }

    /** Whether a scope changes so rarely that its tallies start outside streaming state. */
    default boolean isCold(String scope, Horizon horizon) {
        return false;
    }

    /** Takes out of a tally what no later row can depend on, before it goes into streaming state. */
    default void prune(Tally tally) {}
}
