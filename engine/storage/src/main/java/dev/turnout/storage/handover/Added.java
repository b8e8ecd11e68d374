package dev.turnout.storage.handover;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.kafka.Cut;
import java.io.Serializable;
import java.util.List;

/**
 * A change of definitions that a generation takes on while it is served.
 *
 * @param files the name of those that the batch layer has left for the speed layer
 * @param hasWholes false if the views that it builds have no past
 * @param catalogue the revision that has the definitions
 * @param cut how far those files reach, in the topics that those views read and in the new topics
 * @param topics those that the generation did not read before
 * @param views those that it builds
 * @param retired those that it drops, or builds again, as they were
 * @param totals those of rejects that must be zero when it is taken on, since it would leave them behind
 */
public record Added(
        String files,
        boolean hasWholes,
        long catalogue,
        Cut cut,
        List<String> topics,
        List<ViewShape> views,
        List<ViewShape> retired,
        List<String> totals)
        implements Serializable {

    /** A stored addition may leave out what it has none of. */
    public Added {
        retired = requireNonNullElse(retired, List.of());
        totals = requireNonNullElse(totals, List.of());
    }

    /** Whether it retires the view that rows are stored for under this name. */
    public boolean retires(String stored) {
        return retired.stream().anyMatch(view -> view.name().equals(Trend.viewOf(stored)));
    }
}
