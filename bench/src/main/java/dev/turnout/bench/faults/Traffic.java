package dev.turnout.bench.faults;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.core.Waiting;
import dev.turnout.core.view.Scope;
import dev.turnout.serving.Query;
import dev.turnout.simulator.Simulator;
import dev.turnout.storage.cassandra.RankTable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A steady simulated feed, and a reader that polls throughout. Each tick of the feed also moves three probes up by
 * one: a hashtag's count, an event's members, and the guests of a member who keeps changing their mind. So a probe
 * that falls is a dip, and one that passes the number of ticks is a double count.
 */
public final class Traffic implements AutoCloseable {
    private static final int RECORDS_PER_TICK = 4;
    private static final Duration TICK = Duration.ofMillis(200);

    private final Deployment deployment;
    private final Sender sender;
    private final Simulator simulator;
    private final ReentrantLock feeding = new ReentrantLock(true);
    private final AtomicLong ticks = new AtomicLong();
    private final Map<String, Long> highest = new HashMap<>();
    private final List<String> wrongReads = new CopyOnWriteArrayList<>();
    private final AtomicLong reads = new AtomicLong();
    private final AtomicLong refusals = new AtomicLong();
    private final List<CompletableFuture<Void>> loops;
    private volatile boolean stopped;
    private volatile boolean tablesEmptied;

    public Traffic(Deployment deployment, long seed) {
        this.deployment = deployment;
        sender = new Sender(deployment.settings().kafka());
        simulator = new Simulator(seed, false);
        loops = List.of(loop(this::feed, TICK), loop(this::read, Duration.ofMillis(100)));
    }

    private CompletableFuture<Void> loop(Runnable step, Duration pause) {
        return CompletableFuture.runAsync(
                () -> {
                    while (!stopped) {
                        step.run();
                        Waiting.sleep(pause);
                    }
                },
                task -> new Thread(task).start());
    }

    private void feed() {
        paused(() -> {
            long tick = ticks.incrementAndGet();
            List<String> lines = new ArrayList<>(List.of(
                    Sender.post("probe" + tick, "zz", now(), "probe"),
                    Sender.rsvp("crowd", tick, now(), "yes", 0, "zy"),
                    Sender.rsvp("fickle", 1, now(), "yes", tick, "zx")));
            IntStream.range(0, RECORDS_PER_TICK).forEach(i -> lines.add(simulator.next(now() + i)));
            sender.send(lines);
        });
    }

    /** Simulated time. */
    long now() {
        return Simulator.EPOCH + ticks.get() * 1000;
    }

    Sender sender() {
        return sender;
    }

    void paused(Runnable action) {
        feeding.lock();
        try {
            action.run();
        } finally {
            feeding.unlock();
        }
    }

    /** While the harness has emptied the tables itself, a missing row is no fault of Turnout's. A lower value is. */
    void tablesEmptied(boolean emptied) {
        tablesEmptied = emptied;
    }

    private void read() {
        probe("hashtags", "lang:zz", "probe", "count");
        probe("countries", Scope.WORLD, "ZY", "number_rsvps");
        probe("events", "country:ZX", "fickle", "guests_count");
    }

    private void probe(String view, String scope, String key, String column) {
        String keyColumn = view.equals("hashtags") ? "hashtag" : view.equals("events") ? "event_id" : "country";
        Map<String, Supplier<List<ObjectNode>>> paths = Map.of(
                "key",
                () -> deployment.query(new Query(view, scope, key, 1, null, false, false)),
                "top",
                () -> deployment.query(Query.top(view, scope, 100)),
                "CQL",
                () -> new RankTable(deployment.cassandra(), "top_" + view).read(scope));
        paths.forEach((path, rows) -> {
            boolean excused = tablesEmptied;
            long value;
            try {
                value = rows.get().stream()
                        .filter(row -> row.path(keyColumn).asText().equals(key))
                        .mapToLong(row -> row.path(column).asLong())
                        .sum();
            } catch (RuntimeException e) {
                refusals.incrementAndGet();
                return;
            }
            reads.incrementAndGet();
            long before = highest.getOrDefault(view + path, 0L);
            if (value > ticks.get() || (value < before && !(value == 0 && (excused || tablesEmptied)))) {
                wrongReads.add("%s %s by %s: read %d after %d, with %d sent"
                        .formatted(Instant.now(), view, path, value, before, ticks.get()));
            }
            highest.put(view + path, Math.max(before, value));
        });
    }

    public long reads() {
        return reads.get();
    }

    /** Reads that got an error rather than a number. */
    public long refusals() {
        return refusals.get();
    }

    public List<String> wrongReads() {
        return List.copyOf(wrongReads);
    }

    /** Pauses the feed, and compares every view with the recount. */
    public List<String> differences() {
        List<String> differences = new ArrayList<>();
        paused(() -> {
            deployment.awaitServed();
            differences.addAll(deployment.differences(
                    sender.recount().views(), List.of("events", "countries", "cities", "topics", "hashtags")));
        });
        return differences;
    }

    /** Fails if the feed or the reader did. */
    @Override
    public void close() {
        stopped = true;
        loops.forEach(CompletableFuture::join);
        sender.close();
    }
}
