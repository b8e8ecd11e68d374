package dev.turnout.bench;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.trend.Counts;
import dev.turnout.core.view.Trend;
import dev.turnout.recount.Tables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares a deployment's trend buckets with a recount: the cold ones too, which no window reaches. */
public record Buckets(Deployment deployment, Tables expected) {
    /** The first difference in each of the chosen scopes. */
    public List<String> differences(Predicate<String> chosen) {
        return requireNonNull(deployment.serving().control().serving()).trends().stream()
                .flatMap(trend -> differences(trend, chosen))
                .toList();
    }

    private Stream<String> differences(Trend trend, Predicate<String> chosen) {
        List<String> buckets = expected.views().stream()
                .filter(view -> view.startsWith(trend.base().name() + "@"))
                .toList();
        return buckets.stream()
                .flatMap(bucket -> expected.scopes(bucket).stream())
                .distinct()
                .filter(chosen)
                .flatMap(scope -> difference(trend, buckets, scope).stream());
    }

    private Optional<String> difference(Trend trend, List<String> buckets, String scope) {
        Map<String, String> wanted = new HashMap<>();
        Set<Long> periods = new TreeSet<>();
        for (String bucket : buckets) {
            periods.add(Trend.period(bucket) / trend.period());
            expected.rows(bucket, scope)
                    .forEach(row -> wanted.put(
                            bucket + " " + row.get(trend.base().keys().get(0)), row.get("count")));
        }
        return Mismatch.first(scope, wanted, served(trend, scope, periods));
    }

    private Map<String, String> served(Trend trend, String scope, Set<Long> periods) {
        return deployment
                .serving()
                .read((generation, rows) -> {
                    Map<String, String> served = new HashMap<>();
                    periods.forEach(period -> rows.scan(trend.shape().name(), Trend.scope(scope, period), row -> {
                        Counts counts = Counts.of(row);
                        IntStream.range(0, trend.period())
                                .filter(i -> counts.at(i) != 0)
                                .forEach(i -> served.put(
                                        trend.base().name() + "@" + (period * trend.period() + i) + " " + row.key(),
                                        Long.toString(counts.at(i))));
                    }));
                    return served;
                })
                .value();
    }
}
