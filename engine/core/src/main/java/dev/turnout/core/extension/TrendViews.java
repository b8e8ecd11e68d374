package dev.turnout.core.extension;

import dev.turnout.api.Dated;
import dev.turnout.core.plan.FactReader;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.RowMaker;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.trend.Counts;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Counts a view's contributions by time, into the three views of its {@link Trend}. */
final class TrendViews<T> implements FactReader<T> {
    /** A period is cold this many buckets beyond the horizon, since a fact may change weeks after its time. */
    private static final int WARM_BUCKETS = 60;

    /** A tally has an element for each slot that it counts in: one character, which for the slot 0 is this. */
    private static final char SLOT_0 = 0x20;

    /** In the index, it comes before the slots of facts that move the clock. */
    private static final String CREDIBLE = "c";

    private final JavaView<T> counted;
    private final Trend trend;
    private final long bucketMillis;
    private final ViewShape counts;
    private final ViewShape clock;
    private final ViewShape index;

    TrendViews(Trend trend, JavaView<T> counted) {
        this.counted = counted;
        this.trend = trend;
        bucketMillis = trend.bucket().toMillis();
        counts = trend.shape();
        clock = trend.clock();
        index = trend.index();
    }

    void addTo(Plan plan) {
        plan.add(this);
        plan.add(trend);
        plan.add(new Part(counts, trend, Tally::count, tally -> List.of(countsIn(tally))));
        plan.add(new Part(index, trend, tally -> tally.sum(0), tally -> List.of(newestIn(tally), countsIn(tally))));
        plan.add(new Part(clock, null, tally -> tally.sum(0) / tally.count(), tally -> List.of(tally.count())));
    }

    @Override
    public String name() {
        return trend.base().name();
    }

    @Override
    public boolean isUsers() {
        return counted.isUsers();
    }

    @Override
    public Class<T> input() {
        return counted.input();
    }

    @Override
    public Set<Enum<?>> fields() {
        return counted.fields();
    }

    @Override
    public void contribute(T fact, Tallies out) {
        Dated dated = (Dated) fact;
        if (dated.time() <= 0) {
            return;
        }
        long bucket = dated.time() / bucketMillis;
        long weight = 1;
        for (long period = bucket / trend.period(); period * trend.period() - trend.reach() <= bucket; period++) {
            weight = contribute(fact, bucket, period, out);
        }
        if (dated.credible()) {
            out.add(new Cell(clock.name(), Scopes.WORLD, Long.toString(bucket)), Tally.of(bucket), weight);
        }
    }

    /** Returns how many records the fact stands for. */
    private long contribute(T fact, long bucket, long period, Tallies out) {
        String slot = String.valueOf((char) (SLOT_0 + bucket - period * trend.period()));
        Tally one = Tally.of().withElement(slot);
        Map<String, InScope> scopes = new HashMap<>();
        long[] weight = {1};
        counted.contribute(fact, (cell, allTime, times) -> {
            InScope scope = scopes.computeIfAbsent(cell.scope(), name -> new InScope(Trend.scope(name, period)));
            out.add(new Cell(counts.name(), scope.name, cell.key()), one, times);
            scope.checksum += times * Counts.checksumOfOne(cell.key(), bucket);
            scope.total += times;
            weight[0] = Math.max(weight[0], times);
        });
        String world = Trend.scope(Scopes.WORLD, period);
        String credible = CREDIBLE + slot;
        scopes.forEach((name, scope) -> out.add(
                new Cell(index.name(), world, name),
                Tally.of(scope.checksum)
                        .withElement(slot, scope.total)
                        .withElement(credible, ((Dated) fact).credible() ? 1 : 0),
                1));
        return weight[0];
    }

    private static final class InScope {
        final String name;
        long checksum;
        long total;

        InScope(String name) {
            this.name = name;
        }
    }

    private static List<Long> countsIn(Tally tally) {
        int first = Integer.MAX_VALUE;
        int last = Integer.MIN_VALUE;
        for (String slot : tally.elements().keySet()) {
            if (slot.length() == 1) {
                first = Math.min(first, slot.charAt(0));
                last = Math.max(last, slot.charAt(0));
            }
        }
        if (last < first) {
            return new Counts(0, new long[1]).column();
        }
        long[] values = new long[last - first + 1];
        for (Map.Entry<String, Long> slot : tally.elements().entrySet()) {
            if (slot.getKey().length() == 1) {
                values[slot.getKey().charAt(0) - first] = slot.getValue();
            }
        }
        return new Counts(first - SLOT_0, values).column();
    }

    private static int newestIn(Tally tally) {
        int newest = 0;
        for (String slot : tally.elements().keySet()) {
            newest = slot.length() == 1 ? newest : Math.max(newest, slot.charAt(1) - SLOT_0);
        }
        return newest;
    }

    /** @param periods null if its scopes are no periods, and so never go cold */
    private record Part(
            ViewShape shape, @Nullable Trend periods, ToLongFunction<Tally> measure, Function<Tally, List<?>> columns)
            implements RowMaker {
        @Override
        public Optional<ViewRow> row(String key, Tally tally) {
            return tally.count() == 0
                    ? Optional.empty()
                    : Optional.of(shape.row(key, measure.applyAsLong(tally), columns.apply(tally)));
        }

        @Override
        public boolean isCold(String scope, Horizon horizon) {
            return periods != null
                    && horizon.isBeyondAll(((Trend.period(scope) + 1) * periods.period() + WARM_BUCKETS)
                            * periods.bucket().toMillis());
        }
    }
}
