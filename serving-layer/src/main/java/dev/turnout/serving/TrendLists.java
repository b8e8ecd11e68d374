package dev.turnout.serving;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.flow.Rows;
import dev.turnout.core.trend.Counts;
import dev.turnout.core.trend.Scores;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/** Works out which of a trend's public lists must be rewritten: those of the scopes whose counts have changed. */
final class TrendLists {

    private final Trend trend;
    private final int depth;

    /** What each scope's list was made from. */
    private Map<String, Basis> written = Map.of();

    /** All that decides a list: the clock, how much past there is, and a checksum of the counts. */
    private record Basis(long now, long known, long checksum) {}

    TrendLists(Trend trend, int depth) {
        this.depth = depth;
        this.trend = trend;
    }

    /**
     * If it fails, or {@code out} does not get its lists written, this object must not be used again.
     *
     * @param listed the scopes that have a list now
     * @return the bucket with which the lists end
     */
    long refresh(Rows rows, Set<String> listed, BiConsumer<String, List<ViewRow>> out) {
        LongAdder read = new LongAdder();
        TrendReader reader = new TrendReader(
                trend, new ObservedRows(rows, depth, (scope, row) -> read.add(checksum(scope, row))), null);
        int length = trend.past() + Trend.WINDOW;
        Scores scores = new Scores(trend.past(), Trend.WINDOW, 0);
        Map<String, Long> checksums = new HashMap<>();
        for (long period : reader.periods(length)) {
            rows.scan(trend.index().name(), Trend.scope(Scopes.WORLD, period), scope -> {
                if (listed.contains(scope.key())
                        || !scores.rulesOut(Counts.of(scope).series(reader.slot(), length))) {
                    checksums.merge(scope.key(), scope.measure(), Long::sum);
                }
            });
        }
        listed.forEach(scope -> checksums.putIfAbsent(scope, 0L));
        Map<String, Basis> bases = new HashMap<>();
        checksums.forEach((scope, checksum) -> {
            Basis basis = new Basis(reader.now(), reader.known(Trend.WINDOW), checksum);
            if (!basis.equals(written.get(scope))) {
                read.reset();
                TrendReader.Rising rising = reader.trending(scope, Trend.WINDOW, null, depth);
                if (!rising.rows().isEmpty() || listed.contains(scope)) {
                    out.accept(scope, rising.rows());
                }
                // A micro-batch may have written the index and not yet the counts, or the other way round. So we
                // remember the checksum of the counts that we read, and not the index's.
                basis = new Basis(basis.now, basis.known, requireNonNullElse(rising.checksum(), read.sum()));
            }
            bases.put(scope, basis);
        });
        written = bases;
        return reader.now();
    }

    /** What a row adds to its scope's entry in {@link Trend#index}. */
    private long checksum(String scope, ViewRow row) {
        return Counts.of(row).checksum(row.key(), Trend.period(scope) * trend.period());
    }
}
