package dev.turnout.bench.versus;

import dev.turnout.bench.Readers;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;

/** Batch time, freshness, reads and heap on the backlog as history, and on a tenth of it. */
record HistoryPart(Match match, Entrant large, int records) {
    private static final Duration WARM_UP = Duration.ofSeconds(30);
    private static final Duration WINDOW = Duration.ofSeconds(15);
    private static final List<String> SIZES = List.of("all", "a tenth");
    private static final List<String> MEASURES =
            List.of("Recompute (s)", "Hand-over (s)", "Freshness p99 (s)", "API read p99 (ms)", "Live heap (MiB)");

    void run() {
        Figures figures = match.figures();
        try (Entrant small = Entrant.started(match.turnout("history", "history", Match.SAME_VIEWS), records / 10)) {
            large.contestant().start();
            // The large one goes first, since it begins by archiving the backlog.
            List<Entrant> entrants = List.of(large, small);
            each(entrants, match.rounds(), (entrant, size) -> {
                TurnoutContestant.Batch batch = entrant.turnout().batch();
                entrant.requireExact();
                figures.add(name(0, size), batch.recompute());
                figures.add(name(1, size), batch.handOver());
            });
            each(entrants, 1, (entrant, size) -> entrant.freshness().steady(WARM_UP));
            each(
                    entrants,
                    match.rounds(),
                    (entrant, size) -> figures.add(
                            name(2, size), entrant.freshness().steady(WINDOW).getValueAtPercentile(99) / 1e3));
            each(entrants, 1, (entrant, size) -> {
                entrant.requireExact();
                readMillis(entrant, 10);
            });
            each(entrants, match.rounds(), (entrant, size) -> {
                figures.add(name(3, size), readMillis(entrant, 4));
                figures.add(
                        name(4, size), (double) entrant.contestant().process().heap());
            });
        }
        for (int measure = 0; measure < MEASURES.size(); measure++) {
            figures.ratio(
                    MEASURES.get(measure).replaceFirst(" \\(.*", "") + ", ten times the history over one",
                    name(measure, "all"),
                    name(measure, "a tenth"));
        }
        if (figures.has(Backlog.STREAMS)) {
            figures.ratio("Speed of the recompute over Kafka Streams' replay", Backlog.STREAMS, name(0, "all"));
        }
    }

    private static String name(int measure, String size) {
        return MEASURES.get(measure) + ", " + size + " of the history";
    }

    private static double readMillis(Entrant entrant, int seconds) {
        String api = entrant.contestant().deployment.settings().http().url() + "/api/views/";
        return Readers.measure(Contestant.VIEWS, view -> Readers.get(api + view), seconds)
                        .getValueAtPercentile(99)
                / 1e3;
    }

    private static void each(List<Entrant> entrants, int rounds, BiConsumer<Entrant, String> measure) {
        for (int turn = 0; turn < rounds * entrants.size(); turn++) {
            measure.accept(entrants.get(turn % entrants.size()), SIZES.get(turn % entrants.size()));
        }
    }
}
