package dev.turnout.storage.handover;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.extension.Jar;
import dev.turnout.core.settings.Extra;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.kafka.Cut;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One batch run's views, and the realtime rows on top of them.
 *
 * @param suffix that of its slot's tables
 * @param stamp the write timestamp of its batch rows, above every timestamp of earlier generations
 * @param publicViews those with a public table, which is empty while the view is switched off
 * @param extensions the versions of users' code that it runs
 * @param catalogue the revision of the SQL catalogue that it has
 * @param without the extras that were switched off when it was built
 * @param nodeStarts when each Cassandra node had last started, before its first row was written; null if it has state
 *     of format 3 or less
 */
public record Generation(
        long number,
        Slot slot,
        String suffix,
        long stamp,
        long startedAt,
        Cut cut,
        int topDepth,
        List<ViewShape> publicViews,
        List<Jar> extensions,
        long catalogue,
        Set<Extra> without,
        @Nullable Map<String, Long> nodeStarts)
        implements Serializable {
    /** A stored generation that says nothing of extras has them all. */
    public Generation {
        without = requireNonNullElse(without, Set.of());
        extensions = requireNonNullElse(extensions, List.of());
    }

    public SlotTables tables() {
        return new SlotTables(slot, suffix);
    }

    public Set<String> topics() {
        return cut.topics().keySet();
    }

    public long timestampOf(long microBatch) {
        return stamp + 1 + microBatch;
    }

    public List<Trend> trends() {
        return publicViews.stream().flatMap(view -> view.trend().stream()).toList();
    }
}
