package dev.turnout.core.view;

import dev.turnout.core.entity.Fact;

/** The buckets in which a trend has data, newest first. Windows end at the first of them. */
public record TrendClock<T extends Fact.Dated>(Trend<T> trend, ViewShape shape) implements View<T> {
    public TrendClock(Trend<T> trend) {
        this(trend, ViewShape.of("_clock_" + trend.base().name(), ViewShape.Exposure.RANKED, "", "bucket", "count"));
    }

    @Override
    public Class<T> input() {
        return trend.input();
    }

    @Override
    public void contribute(T fact, Contributions out) {
        if (fact.credible()) {
            long bucket = trend.bucketOf(fact);
            out.add(Scope.WORLD, Long.toString(bucket), Tally.weighing(fact.weight(), new long[] {bucket * fact.weight()
            }));
        }
    }

    @Override
    public long rank(Tally tally) {
        return tally.sum(0) / tally.count();
    }
}
