package dev.turnout.storage.handover;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.extension.Jar;
import dev.turnout.core.settings.Extra;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.kafka.Cut;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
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
 * @param additions what it has been asked to take on since it was built, the oldest first
 * @param added how many of those it serves, and so has in its cut, its views and its catalogue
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
        @Nullable Map<String, Long> nodeStarts,
        List<Added> additions,
        int added)
        implements Serializable {
    /** A stored generation that says nothing of extras has them all. */
    public Generation {
        without = requireNonNullElse(without, Set.of());
        extensions = requireNonNullElse(extensions, List.of());
        additions = requireNonNullElse(additions, List.of());
    }

    /** As a batch run builds it. */
    public Generation(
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
            @Nullable Map<String, Long> nodeStarts) {
        this(
                number,
                slot,
                suffix,
                stamp,
                startedAt,
                cut,
                topDepth,
                publicViews,
                extensions,
                catalogue,
                without,
                nodeStarts,
                List.of(),
                0);
    }

    Generation askedFor(Added addition) {
        return new Generation(
                number,
                slot,
                suffix,
                stamp,
                startedAt,
                cut,
                topDepth,
                publicViews,
                extensions,
                catalogue,
                without,
                nodeStarts,
                Stream.concat(additions.stream(), Stream.of(addition)).toList(),
                added);
    }

    /** With the views and topics of just so many of its additions. It has no batch rows of those, so its offsets stay. */
    public Generation with(int count) {
        Map<String, Cut.Topic> topics = new TreeMap<>(cut.topics());
        List<ViewShape> views = new ArrayList<>(publicViews);
        for (Added addition : additions) {
            addition.topics().forEach(topics::remove);
            views.removeAll(addition.views());
        }
        for (Added addition : additions.subList(0, count)) {
            addition.topics()
                    .forEach(topic -> topics.put(
                            topic, requireNonNull(addition.cut().topics().get(topic))));
            views.addAll(addition.views());
        }
        return new Generation(
                number,
                slot,
                suffix,
                stamp,
                startedAt,
                new Cut(cut.offsets(), topics),
                topDepth,
                views,
                extensions,
                count == 0 ? catalogue : additions.get(count - 1).catalogue(),
                without,
                nodeStarts,
                additions,
                count);
    }

    /** Whether it has been asked for more than it serves. */
    public boolean awaitsAddition() {
        return added < additions.size();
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
