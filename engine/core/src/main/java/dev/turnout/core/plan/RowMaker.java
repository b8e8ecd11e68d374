package dev.turnout.core.plan;

import dev.turnout.core.record.Rejected;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.Optional;

/** Turns the tallies of a view into the rows that are served. */
public interface RowMaker {
    ViewShape shape();

    /** Empty if the row is not shown. */
    Optional<ViewRow> row(String key, Tally tally);

    /** The reject for a tally that cannot be made into a row, or only into one with a NULL that should not be there. */
    default Optional<Rejected> reject(String key, Tally tally) {
        return Optional.empty();
    }

    /** Whether each row comes from one entity alone, so that the two go cold together. */
    default boolean hasRowPerEntity() {
        return false;
    }

    /** Whether a scope changes so rarely that its tallies start outside streaming state. */
    default boolean isCold(String scope, Horizon horizon) {
        return false;
    }

    /** As {@link Operator#prune}. */
    default void prune(Tally tally) {}
}
