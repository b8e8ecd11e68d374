package dev.turnout.bench.versus;

import dev.turnout.bench.Arena;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Freshness under a steady feed, and while a batch run and its hand-over compete with that feed. */
record FreshnessPart(Match match) {
    private static final int HISTORY = 50_000;
    private static final Duration WARM_UP = Duration.ofSeconds(50);
    private static final Duration WINDOW = Duration.ofSeconds(20);
    private static final Duration HAND_OVER = Duration.ofSeconds(90);

    void run() {
        try (Entrant streams = Entrant.started(
                        match.streams("fresh_streams", "fresh_streams", Duration.ofSeconds(1)), HISTORY);
                Entrant same = Entrant.started(match.turnout("fresh_same", "fresh_same", Match.SAME_VIEWS), HISTORY);
                Entrant all = Entrant.started(match.turnout("fresh_all", "fresh_all", Map.of()), HISTORY)) {
            steady(List.of(streams, same, all));
            streams.contestant().stop();
            all.contestant().stop();
            for (Entrant turnout : List.of(same, all)) {
                match.figures()
                        .ratio(
                                "p99 of " + turnout.contestant().name() + " over Kafka Streams",
                                p99("Freshness", turnout),
                                p99("Freshness", streams));
            }
            match.figures().print();
            handOvers(same);
            match.figures().print();
        }
    }

    private void steady(List<Entrant> entrants) {
        entrants.forEach(entrant -> entrant.freshness().steady(WARM_UP));
        for (int round = 0; round < match.rounds(); round++) {
            entrants.forEach(
                    entrant -> record("Freshness", entrant, entrant.freshness().steady(WINDOW)));
        }
        entrants.forEach(Entrant::requireExact);
    }

    private void handOvers(Entrant entrant) {
        String name = entrant.contestant().name();
        for (int round = 0; round < match.rounds(); round++) {
            record("Freshness during a hand-over", entrant, entrant.freshness().during(HAND_OVER, () -> match.figures()
                    .add("Batch run under the feed, " + name + " (s)", Arena.secondsOf(entrant.turnout()::batch))));
        }
        entrant.requireExact();
        match.figures()
                .ratio(
                        "p99 during a hand-over over steady, " + name,
                        p99("Freshness during a hand-over", entrant),
                        p99("Freshness", entrant));
    }

    private void record(String what, Entrant entrant, Histogram millis) {
        match.figures()
                .add(what + " p50, " + entrant.contestant().name() + " (s)", millis.getValueAtPercentile(50) / 1e3);
        match.figures().add(p99(what, entrant), millis.getValueAtPercentile(99) / 1e3);
    }

    private static String p99(String what, Entrant entrant) {
        return what + " p99, " + entrant.contestant().name() + " (s)";
    }
}
