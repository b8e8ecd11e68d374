package dev.turnout.serving;

import dev.turnout.core.view.Scope;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.TrendIndex;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.core.view.Views;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.control.Control;
import dev.turnout.storage.control.Generation;
import dev.turnout.storage.control.Progress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the public {@code trending_} tables current, rewriting only the scopes whose counts have changed. */
public final class TrendingTables {
    private final Cassandra cassandra;
    private final Map<String, Map<String, Long>> written = new HashMap<>();
    private @Nullable Progress seen;

    public TrendingTables(Cassandra cassandra) {
        this.cassandra = cassandra;
    }

    public static RankTable table(Cassandra cassandra, ViewShape view) {
        return new RankTable(cassandra, "trending_" + view.name());
    }

    public void refresh(Control control) {
        Generation generation = control.serving;
        Progress progress = generation == null
                ? null
                : Progress.read(cassandra, generation, Progress.Stage.DONE).orElse(null);
        if (generation == null || progress == null || progress.equals(seen)) {
            return;
        }
        ViewReader rows = new ViewReader(cassandra, generation);
        // Taken before the reads, so a former holder that wakes up later cannot replace newer lists.
        long timestamp = System.currentTimeMillis() * 1000;
        if (seen == null || seen.generation() != progress.generation()) {
            written.clear();
        }
        for (Trend<?> trend : Views.TRENDS) {
            written.put(trend.base().name(), refresh(trend, rows, generation.topDepth(), timestamp));
        }
        seen = progress;
    }

    private Map<String, Long> refresh(Trend<?> trend, ViewReader rows, int depth, long timestamp) {
        TrendReader reader = new TrendReader(trend, rows);
        RankTable table = table(cassandra, trend.base());
        Map<String, Long> checksums = new HashMap<>();
        Set<String> active = new HashSet<>();
        long[] recent = reader.periods(TrendReader.TRENDING_WINDOW);
        for (long period : reader.periods(TrendReader.TRENDING_WINDOW + reader.past(TrendReader.TRENDING_WINDOW))) {
            rows.scan(new TrendIndex<>(trend).shape().name(), Trend.scope(Scope.WORLD, period), scope -> {
                checksums.merge(scope.key(), scope.rank() + reader.now(), Long::sum);
                if (period >= recent[0]) {
                    active.add(scope.key());
                }
            });
        }
        checksums.keySet().retainAll(active);
        Map<String, Long> before = written.getOrDefault(trend.base().name(), Map.of());
        Set<String> listed = new HashSet<>();
        table.eachScope(listed::add);
        try (Writes writes = new Writes(cassandra)) {
            for (String scope :
                    Stream.concat(checksums.keySet().stream(), listed.stream()).collect(Collectors.toSet())) {
                if (!checksums.containsKey(scope) || !checksums.get(scope).equals(before.get(scope))) {
                    List<ViewRow> rising = reader.trending(scope, TrendReader.TRENDING_WINDOW).stream()
                            .limit(depth)
                            .toList();
                    if ((!rising.isEmpty() || listed.contains(scope)) && rows.isSealed()) {
                        table.write(writes, scope, null, rising, timestamp);
                    }
                }
            }
        }
        return checksums;
    }
}
