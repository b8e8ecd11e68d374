package dev.turnout.serving;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.control.Notes;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Progress;
import dev.turnout.storage.handover.Tenure;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the public {@code trending_} tables current, for one tenure of the serving layer. */
public final class TrendingTables {
    private final Cassandra cassandra;
    private final Tenure tenure;
    private final Map<String, TrendLists> lists = new HashMap<>();
    private @Nullable Progress seen;
    private long refreshes;

    /**
     * What a view's lists were made from.
     *
     * @param bucket the one with which they end
     * @param at when their refresh began
     */
    record Refresh(long generation, long microBatch, long bucket, long at) {}

    /** A scope's list as the table has it. {@code behindSeconds} is how long ago it was made, if the view has moved since. */
    public record Listed(List<ObjectNode> rows, Coverage coverage, double behindSeconds) {}

    private static Notes<Refresh> refreshesOf(Cassandra cassandra) {
        return new Notes<>(cassandra, "trends", Refresh.class);
    }

    public static Listed read(
            Cassandra cassandra, Generation generation, ViewShape view, String scope, LongReads turns) {
        Refresh last = refreshesOf(cassandra).get(view.name()).orElse(null);
        List<ObjectNode> rows = table(cassandra, view).read(scope);
        if (last == null) {
            return new Listed(rows, new Coverage(null, null, "trends have not been worked out yet"), 0);
        }
        boolean current = new ProgressNotes(cassandra)
                .read(generation, Progress.Stage.DONE)
                .filter(done -> done.generation() == last.generation && done.microBatch() <= last.microBatch)
                .isPresent();
        boolean lacksPast = rows.isEmpty()
                && turns.run(new ViewReader(cassandra, generation), generation.topDepth(), stored -> new TrendReader(
                                new Trend(view), stored, null)
                        .trending(scope, Trend.WINDOW, null, 1)
                        .lacksPast());
        return new Listed(
                rows,
                Coverage.of(
                        new Trend(view),
                        last.bucket,
                        Trend.WINDOW,
                        !rows.isEmpty() ? null : lacksPast ? Coverage.NO_PAST : Coverage.NOTHING_RISES),
                current ? 0 : Math.max(0, System.currentTimeMillis() - last.at) / 1000.0);
    }

    public TrendingTables(Cassandra cassandra, Tenure tenure) {
        this.cassandra = cassandra;
        this.tenure = tenure;
    }

    public static RankTable table(Cassandra cassandra, ViewShape view) {
        return new RankTable(cassandra, new Trend(view).table());
    }

    /** After a failure, a new tenure starts with a new object. */
    public void refresh() {
        Generation generation = tenure.read().serving();
        Progress progress = generation == null
                ? null
                : new ProgressNotes(cassandra)
                        .read(generation, Progress.Stage.DONE)
                        .orElse(null);
        if (generation == null || progress == null || progress.equals(seen)) {
            return;
        }
        if (seen == null || seen.generation() != progress.generation()) {
            lists.clear();
        }
        ViewReader rows = new ViewReader(cassandra, generation);
        // Below every timestamp of a successor, whatever the clocks say and however long we are paused.
        long timestamp = tenure.stamp() + refreshes++;
        for (Trend trend : generation.trends()) {
            RankTable table = table(cassandra, trend.base());
            Set<String> listed = new HashSet<>();
            table.eachScope(listed::add);
            long started = System.currentTimeMillis();
            long bucket;
            try (Writes writes = new Writes(cassandra)) {
                bucket = lists.computeIfAbsent(
                                trend.base().name(), name -> new TrendLists(trend, generation.topDepth()))
                        .refresh(rows, listed, (scope, rising) -> {
                            // Tables that are being emptied belong to a generation that the next refresh leaves behind.
                            if (rows.isSealed()) {
                                table.write(writes, scope, null, rising, timestamp);
                            }
                        });
            }
            refreshesOf(cassandra)
                    .put(
                            trend.base().name(),
                            new Refresh(generation.number(), progress.microBatch(), bucket, started),
                            timestamp);
        }
        seen = progress;
    }
}
