package dev.turnout.storage.control;

import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.ViewRow;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What {@code HISTORY} and {@code RETENTION} let go of, by the clocks of their streams. */
public interface Expiry extends Serializable {
    /** A row's key is the name of a stream or a view, and its measure the time on its clock. */
    String CLOCKS = "_clocks";

    /** What computes {@link #CLOCKS}; empty if nothing expires. */
    Optional<Plan.Part> clocks();

    /** Whether that reads a topic. A source's label tells a built-in table's. */
    boolean reads(String topic, String label);

    /** Sets the cutoffs in the catalogue's {@link Findings}. */
    void set(List<ViewRow> clocks);

    /** The topics that have a {@code HISTORY}. */
    Set<String> topics();

    boolean isExpired(Envelope message);
}
