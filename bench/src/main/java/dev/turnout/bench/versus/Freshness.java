package dev.turnout.bench.versus;

import static java.util.Objects.requireNonNull;

import dev.turnout.bench.Sender;
import dev.turnout.core.Json;
import dev.turnout.core.Waiting;
import dev.turnout.simulator.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * Sends a steady feed, and times probes within it from Kafka's acknowledgement to the first CQL read that shows
 * them. Probes are posts with one hashtag, RSVPs to one event, and events with one keyword, so the nth shows when that row reaches n.
 */
final class Freshness {
    static final int RATE = 2000;
    static final String COUNTS = "counts";
    static final String KEYWORDS = "keywords";
    static final String TRENDS = "trends";
    private static final String KEY = "beekeeping";
    private static final Duration TICK = Duration.ofMillis(25);
    private static final int PER_TICK = (int) (RATE * TICK.toMillis() / 1000);

    private final Contestant contestant;
    private final Workload workload;
    private final List<Probe> probes = new ArrayList<>();

    private static final class Probe {
        final String kind;
        final String view;
        final String scope;

        /** It is sent and read once in so many ticks. */
        final int every;

        final LongFunction<String> record;

        /** When each was acknowledged, and when each was first seen, in the order of sending. */
        final Map<Long, Long> acknowledged = new ConcurrentHashMap<>();

        final Map<Long, Long> seen = new ConcurrentHashMap<>();
        volatile long sent;

        Probe(String kind, String view, String scope, int every, LongFunction<String> record) {
            this.kind = kind;
            this.every = every;
            this.record = record;
            this.view = view;
            this.scope = scope;
        }
    }

    Freshness(Contestant contestant, Workload workload) {
        this.contestant = contestant;
        this.workload = workload;
        probes.add(new Probe(
                COUNTS, "hashtags", "lang:zz", 2, number -> Sender.post("probe" + number, "zz", workload.now(), KEY)));
        probes.add(new Probe(
                COUNTS, "events", "country:AQ", 2, number -> Sender.rsvp(KEY, number, workload.now(), "yes", 0, "aq")));
        if (contestant.keepsAll()) {
            long hour = Simulator.EPOCH / Duration.ofHours(1).toMillis();
            probes.add(new Probe(
                    TRENDS,
                    "hashtags@" + hour,
                    "lang:zy",
                    8,
                    number -> Sender.post("trend" + number, "zy", Simulator.EPOCH, KEY)));
            probes.add(new Probe(
                    KEYWORDS,
                    "keywords",
                    "country:BV",
                    8,
                    number -> Json.write(Map.of(
                            "id",
                            "probe" + number,
                            "name",
                            "Beekeeping",
                            "description",
                            "<p>An evening of beekeeping.</p>",
                            "created",
                            Simulator.EPOCH,
                            "group",
                            Map.of("country", "bv")))));
        }
    }

    /** Milliseconds by kind of probe, after a few seconds in which the feed settles. */
    Map<String, Histogram> steady(Duration length) {
        return during(length, () -> Waiting.sleep(length));
    }

    /** The same, for as long as some work takes, which is expected to be about {@code length}. */
    Map<String, Histogram> during(Duration length, Runnable work) {
        workload.prepare((int) (length.toSeconds() + 10) * RATE);
        System.gc();
        AtomicBoolean sending = new AtomicBoolean(true);
        AtomicBoolean reading = new AtomicBoolean(true);
        var sender = everyTick(sending, this::send);
        var reader = everyTick(reading, this::read);
        Waiting.sleep(Duration.ofSeconds(4));
        long from = System.nanoTime();
        try {
            work.run();
            List<Long> last = probes.stream().map(probe -> probe.sent).toList();
            contestant.deployment.await("the last probes", () -> IntStream.range(0, probes.size())
                    .allMatch(i -> probes.get(i).seen.size() >= last.get(i)));
            Map<String, Histogram> millis = new TreeMap<>();
            for (int i = 0; i < probes.size(); i++) {
                record(
                        probes.get(i),
                        from,
                        last.get(i),
                        millis.computeIfAbsent(probes.get(i).kind, kind -> new Histogram(3)));
            }
            return millis;
        } finally {
            sending.set(false);
            reading.set(false);
            sender.join();
            reader.join();
        }
    }

    private static void record(Probe probe, long from, long last, Histogram millis) {
        probe.acknowledged.forEach((number, at) -> {
            if (at >= from && number <= last) {
                millis.recordValue(Math.max(0, requireNonNull(probe.seen.get(number)) - at) / 1_000_000);
            }
        });
    }

    /** A tick that comes late is made up for, so a stall does not lower the rate. */
    private static CompletableFuture<Void> everyTick(AtomicBoolean running, LongConsumer work) {
        return CompletableFuture.runAsync(
                () -> {
                    long start = System.nanoTime();
                    for (long tick = 0; running.get(); tick++) {
                        Waiting.sleep(Duration.ofNanos(start + tick * TICK.toNanos() - System.nanoTime()));
                        work.accept(tick);
                    }
                },
                task -> new Thread(task).start());
    }

    private void send(long tick) {
        List<Probe> due = due(tick);
        IntStream.range(due.size(), PER_TICK).forEach(i -> workload.sendNext());
        for (Probe probe : due) {
            long number = probe.sent + 1;
            workload.send(probe.record.apply(number), () -> probe.acknowledged.put(number, System.nanoTime()));
            probe.sent = number;
        }
    }

    private List<Probe> due(long tick) {
        return probes.stream()
                .filter(probe -> (tick + probes.indexOf(probe)) % probe.every == 0)
                .toList();
    }

    private void read(long tick) {
        for (Probe probe : due(tick)) {
            long shown = contestant.read(probe.view, probe.scope, KEY);
            long now = System.nanoTime();
            for (long number = probe.seen.size() + 1L; number <= shown; number++) {
                probe.seen.put(number, now);
            }
        }
    }
}
