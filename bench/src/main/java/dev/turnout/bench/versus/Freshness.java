package dev.turnout.bench.versus;

import static java.util.Objects.requireNonNull;

import dev.turnout.bench.Sender;
import dev.turnout.core.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * Sends a steady feed, and times probes within it from Kafka's acknowledgement to the first CQL read that shows
 * them. Probes are posts with one hashtag and RSVPs to one event, so the nth shows when that row reaches n.
 */
final class Freshness {
    static final int RATE = 2000;
    private static final Duration TICK = Duration.ofMillis(25);
    private static final int PER_TICK = (int) (RATE * TICK.toMillis() / 1000);

    private final Contestant contestant;
    private final Workload workload;
    private final List<Probe> probes = List.of(new Probe("hashtags", "lang:zz"), new Probe("events", "country:AQ"));

    private static final class Probe {
        final String view;
        final String scope;

        /** When each was acknowledged, and when each was first seen, in the order of sending. */
        final Map<Long, Long> acknowledged = new ConcurrentHashMap<>();

        final Map<Long, Long> seen = new ConcurrentHashMap<>();
        volatile long sent;

        Probe(String view, String scope) {
            this.view = view;
            this.scope = scope;
        }
    }

    Freshness(Contestant contestant, Workload workload) {
        this.contestant = contestant;
        this.workload = workload;
    }

    /** Milliseconds, after a few seconds in which the feed settles. */
    Histogram steady(Duration length) {
        return during(length, () -> Waiting.sleep(length));
    }

    /** The same, for as long as some work takes, which is expected to be about {@code length}. */
    Histogram during(Duration length, Runnable work) {
        workload.prepare((int) (length.toSeconds() + 10) * RATE);
        System.gc();
        AtomicBoolean sending = new AtomicBoolean(true);
        AtomicBoolean reading = new AtomicBoolean(true);
        var sender = everyTick(sending, this::send);
        var reader = everyTick(reading, tick -> read());
        Waiting.sleep(Duration.ofSeconds(4));
        long from = System.nanoTime();
        try {
            work.run();
            List<Long> last = probes.stream().map(probe -> probe.sent).toList();
            contestant.deployment.await("the last probes", () -> IntStream.range(0, probes.size())
                    .allMatch(i -> probes.get(i).seen.size() >= last.get(i)));
            Histogram millis = new Histogram(3);
            for (int i = 0; i < probes.size(); i++) {
                record(probes.get(i), from, last.get(i), millis);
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
        IntStream.range(1, PER_TICK).forEach(i -> workload.sendNext());
        Probe probe = probes.get((int) (tick % probes.size()));
        long number = probe.sent + 1;
        workload.send(
                probe.view.equals("hashtags")
                        ? Sender.post("probe" + number, "zz", workload.now(), "probe")
                        : Sender.rsvp("probe", number, workload.now(), "yes", 0, "aq"),
                () -> probe.acknowledged.put(number, System.nanoTime()));
        probe.sent = number;
    }

    private void read() {
        for (Probe probe : probes) {
            long shown = contestant.read(probe.view, probe.scope, "probe");
            long now = System.nanoTime();
            for (long number = probe.seen.size() + 1L; number <= shown; number++) {
                probe.seen.put(number, now);
            }
        }
    }
}
