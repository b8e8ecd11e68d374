package dev.turnout.serving;

import dev.turnout.core.Json;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.trend.Counts;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** One key's counts over all time. Buckets without a count are left out. */
record Lifetime(Trend trend, Rows rows) {
    Answer of(String scope, String key, long lastBucket) {
        Set<Long> periods = new TreeSet<>();
        rows.scan(trend.clock().name(), Scopes.WORLD, bucket -> periods.add(bucket.measure() / trend.period()));
        String keyColumn = trend.base().keys().get(0);
        List<ViewRow> series = new ArrayList<>();
        for (long period : periods) {
            rows.get(trend.shape().name(), Trend.scope(scope, period), key)
                    .map(Counts::of)
                    .ifPresent(counts -> LongStream.rangeClosed(Math.max(0, counts.first()), counts.last())
                            .filter(slot -> counts.at(slot) != 0 && period * trend.period() + slot <= lastBucket)
                            .forEach(slot -> series.add(new ViewRow(
                                    key,
                                    counts.at(slot),
                                    Json.write(Json.MAPPER
                                            .createObjectNode()
                                            .put(keyColumn, key)
                                            .put("time", Coverage.start(trend, period * trend.period() + slot))
                                            .put("count", counts.at(slot)))))));
        }
        return new Answer(List.of(keyColumn, "time", "count"), series);
    }
}
