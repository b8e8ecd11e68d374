package dev.turnout.core.view;

import dev.turnout.core.entity.Fact;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** For each period, a trend's scopes with a checksum of their counts. It tells which rankings need a refresh. */
public record TrendIndex<T extends Fact.Dated>(Trend<T> trend, ViewShape shape) implements View<T> {
    public TrendIndex(Trend<T> trend) {
        this(
                trend,
                ViewShape.of("_index_" + trend.base().name(), ViewShape.Exposure.UNRANKED, "", "scope", "checksum"));
    }

    @Override
    public Class<T> input() {
        return trend.input();
    }

    @Override
    public void contribute(T fact, Contributions out) {
        long bucket = trend.bucketOf(fact);
        Map<String, long[]> checksums = new HashMap<>();
        trend.keys(
                fact,
                (scope, key, allTime) -> checksums.computeIfAbsent(scope, name -> new long[1])[0] +=
                        fact.weight() * new SplittableRandom(bucket << 32 ^ key.hashCode()).nextLong());
        String period = Trend.scope(Scope.WORLD, bucket / Trend.BUCKETS_PER_PERIOD);
        checksums.forEach((scope, checksum) -> out.add(period, scope, Tally.of(checksum)));
    }

    @Override
    public List<?> columns(Tally tally) {
        return List.of(tally.sum(0));
    }

    @Override
    public long rank(Tally tally) {
        return tally.sum(0);
    }
}
