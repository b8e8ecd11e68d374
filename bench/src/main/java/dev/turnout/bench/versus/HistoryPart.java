package dev.turnout.bench.versus;

import dev.turnout.bench.Figures;
import dev.turnout.bench.Readers;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.HdrHistogram.Histogram;

/** Batch time, freshness, reads and heap on the backlog as history, and on a tenth of it. */
record HistoryPart(Match match, Entrant large, int records) {
    private static final Duration WARM_UP = Duration.ofSeconds(30);
    private static final Duration WINDOW = Duration.ofSeconds(15);
    private static final String ALL = "all";
    private static final String TENTH = "a tenth";
    private static final String RECOMPUTE = "Recompute (s)";
    private static final String HAND_OVER = "Hand-over (s)";
    private static final String FRESHNESS = "Freshness p99 (s)";
    private static final String READS = "API read p99 (ms)";
    private static final String HEAP = "Live heap (MiB)";

    void run() {
        Figures figures = match.figures();
        try (Entrant small = Entrant.started(match.turnout("history", "history"), records / 10)) {
            large.contestant().start();

            each(small, match.rounds(), (entrant, size) -> {
                TurnoutContestant.Batch batch = entrant.turnout().batch(true);
                entrant.requireExact();
                figures.add(name(RECOMPUTE, size), batch.recompute());
                figures.add(name(HAND_OVER, size), batch.handOver());
            });
            // Before the feed, which adds to both histories.
            each(small, 1, (entrant, size) -> readMillis(entrant, 20));
            each(small, match.rounds(), (entrant, size) -> {
                figures.add(name(READS, size), readMillis(entrant, 4));
                figures.add(name(HEAP, size), (double)
                        entrant.contestant().process().heap());
            });
            each(small, 1, (entrant, size) -> entrant.freshness().steady(WARM_UP));
            each(
                    small,
                    match.rounds(),
                    (entrant, size) -> figures.add(
                            name(FRESHNESS, size),
                            entrant.freshness()
                                            .steady(WINDOW)
                                            .getOrDefault(Freshness.COUNTS, new Histogram(3))
                                            .getValueAtPercentile(99)
                                    / 1e3));
            each(small, 1, (entrant, size) -> entrant.requireExact());
        }
        for (String measure : List.of(RECOMPUTE, HAND_OVER, FRESHNESS, READS, HEAP)) {
            figures.ratio(
                    measure.replaceFirst(" \\(.*", "") + ", ten times the history over one",
                    name(measure, ALL),
                    name(measure, TENTH));
        }
    }

    private static String name(String measure, String size) {
        return measure + ", " + size + " of the history";
    }

    private static double readMillis(Entrant entrant, int seconds) {
        String api = entrant.contestant().deployment.settings().http().url() + "/api/views/";
        return Readers.measure(Contestant.VIEWS, view -> Readers.get(api + view), seconds)
                        .getValueAtPercentile(99)
                / 1e3;
    }

    private void each(Entrant small, int rounds, BiConsumer<Entrant, String> measure) {
        for (int round = 0; round < rounds; round++) {
            large.inItsTurn(() -> measure.accept(large, ALL));
            small.inItsTurn(() -> measure.accept(small, TENTH));
        }
    }
}
