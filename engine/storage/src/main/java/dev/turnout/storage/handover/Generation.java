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
import java.util.Optional;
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
    private static final char EDITION = '\2';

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
        for (int undone = added - 1; undone >= 0; undone--) {
            Added addition = additions.get(undone);
            addition.topics().forEach(topics::remove);
            views.removeAll(addition.views());
            views.addAll(addition.retired());
        }
        for (Added addition : additions.subList(0, count)) {
            addition.topics()
                    .forEach(topic -> topics.put(
                            topic, requireNonNull(addition.cut().topics().get(topic))));
            views.removeAll(addition.retired());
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

    /**
     * Whether readers still have a view that so many of its additions retire. Its rows then stand still, so the query must too, or it would
     * say that they show records which they lack.
     */
    public boolean showsRetired(int taken) {
        return additions.stream().limit(taken).skip(added).anyMatch(addition -> !addition.retired()
                .isEmpty());
    }

    /** Whether a view's public table may hold the rows of one that it has retired. */
    public boolean reusesTableOf(ViewShape view) {
        return additions.stream()
                .limit(added)
                .flatMap(addition -> addition.retired().stream())
                .anyMatch(retired -> retired.topTable().equals(view.topTable()));
    }

    /** The name that a view's rows and lists have in the slot's tables. A retired view leaves its own there, so the next has another. */
    public String storedName(String view) {
        long edition = added == 0
                ? 0
                : additions.stream()
                        .limit(added)
                        .filter(addition -> addition.retires(view))
                        .count();
        return edition == 0 ? view : view + EDITION + edition;
    }

    /** The inverse; empty for what a retired view has left. */
    public Optional<String> viewStoredAs(String name) {
        int mark = name.indexOf(EDITION);
        return Optional.of(mark < 0 ? name : name.substring(0, mark))
                .filter(view -> storedName(view).equals(name));
    }

    public Added lastAdded() {
        return additions.get(added - 1);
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
