package dev.turnout.bench.versus;

import dev.turnout.bench.Arena;
import dev.turnout.bench.Child;
import dev.turnout.bench.Figures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Freshness under a steady feed; beside a busy process; and while a batch run and its hand-over compete with the feed. */
record FreshnessPart(Match match) {
    private static final int HISTORY = 50_000;
    private static final Duration WARM_UP = Duration.ofSeconds(60);
    private static final Duration WINDOW = Duration.ofSeconds(20);
    private static final Duration HAND_OVER = Duration.ofSeconds(100);
    private static final String STEADY = "steady";
    private static final String BUSY = "beside a busy process";
    /** The limit for a batch run on two cores: it takes its share of both, but asks nothing of the servers and hands nothing over. */
    private static final String CROWDED = "beside two busy processes";

    private static final String HANDING_OVER = "during a hand-over";

    void run() {
        Figures figures = match.figures();
        try (Entrant streams = warm(match.streams("fresh_streams", "fresh_streams", Duration.ofSeconds(1)));
                Entrant turnout = warm(match.turnout("fresh_turnout", "fresh_turnout"))) {
            for (int round = 0; round < match.rounds(); round++) {
                for (Entrant entrant : List.of(streams, turnout)) {
                    entrant.inItsTurn(
                            () -> record(STEADY, entrant, entrant.freshness().steady(WINDOW)));
                    entrant.inItsTurn(() -> busy(BUSY, entrant));
                }
                turnout.inItsTurn(() -> {
                    Child second = spinning(turnout);
                    try (second) {
                        busy(CROWDED, turnout);
                    }
                });
            }
            streams.inItsTurn(streams::requireExact);
            streams.contestant().stop();
            turnout.inItsTurn(() -> handOvers(turnout));
            String counts = p99(Freshness.COUNTS, STEADY, turnout);
            for (String when : List.of(STEADY, BUSY)) {
                figures.ratio(
                        "p99 of counts over Kafka Streams', " + when,
                        p99(Freshness.COUNTS, when, turnout),
                        p99(Freshness.COUNTS, when, streams));
            }
            for (String kind : match.keepsAll() ? List.of(Freshness.KEYWORDS, Freshness.TRENDS) : List.<String>of()) {
                figures.ratio("p99 of " + kind + " over that of counts", p99(kind, STEADY, turnout), counts);
            }
            figures.ratio("p99 during a hand-over over steady", p99(Freshness.COUNTS, HANDING_OVER, turnout), counts);
            figures.ratio("p99 " + CROWDED + " over steady", p99(Freshness.COUNTS, CROWDED, turnout), counts);
        }
        figures.print();
    }

    private static Entrant warm(Contestant contestant) {
        Entrant entrant = Entrant.started(contestant, HISTORY);
        entrant.inItsTurn(() -> entrant.freshness().steady(WARM_UP));
        return entrant;
    }

    private void busy(String when, Entrant entrant) {
        Child spinning = spinning(entrant);
        try (spinning) {
            record(when, entrant, entrant.freshness().steady(WINDOW));
        }
    }

    private static Child spinning(Entrant entrant) {
        return Child.of(
                List.of("sh", "-c", "while :; do :; done"),
                Map.of(),
                entrant.contestant().deployment.directory().resolve("busy.log"));
    }

    /** The views are recounted before the first batch run too, which would hide the speed layer's mistakes. */
    private void handOvers(Entrant entrant) {
        entrant.requireExact();
        for (int round = 0; round < match.rounds(); round++) {
            record(HANDING_OVER, entrant, entrant.freshness().during(HAND_OVER, () -> match.figures()
                    .add("Batch run under the feed (s)", Arena.secondsOf(entrant.turnout()::batch))));
        }
        entrant.requireExact();
    }

    private void record(String when, Entrant entrant, Map<String, Histogram> millis) {
        millis.forEach((kind, histogram) -> {
            String name = p99(kind, when, entrant);
            match.figures().add(name.replace("p99", "p50"), histogram.getValueAtPercentile(50) / 1e3);
            match.figures().add(name, histogram.getValueAtPercentile(99) / 1e3);
        });
    }

    private static String p99(String kind, String when, Entrant entrant) {
        return "Freshness p99 of " + kind + ", " + when + ", "
                + entrant.contestant().product() + " (s)";
    }
}
