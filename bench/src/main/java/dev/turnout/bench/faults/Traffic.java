package dev.turnout.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Loop;
import dev.turnout.bench.Sender;
import dev.turnout.core.Json;
import dev.turnout.simulator.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A steady simulated feed. Each tick also moves the {@link Probes}, sets a key of a SQL table, and changes an event and
 * a post that lie far beyond the horizon.
 */
final class Traffic implements AutoCloseable {
    static final String METERS = "meters";
    static final String SQL = """
            CREATE TABLE meters(_key string, n long, zone string) FORMAT (string, json);
            INSERT INTO zones SELECT TABLE SUM(n) AS total, MAX(n) AS most FROM meters GROUP BY zone;
            INSERT INTO crowds SELECT TABLE COUNT(*) AS number_rsvps, SUM(guests) AS guests_count FROM rsvps WHERE event_id = 'crowd' GROUP BY event_id""";

    private static final Duration TICK = Duration.ofMillis(250);
    private static final long LONG_AGO = Simulator.EPOCH - Duration.ofDays(100).toMillis();
    private static final int OLD_ENTITIES = 200;

    /** Each meter's zone and reading. */
    final Map<String, Map.Entry<String, Long>> meters = new HashMap<>();

    private final Sender sender;
    private final Simulator simulator;
    private final SplittableRandom random;
    private final ReentrantLock feeding = new ReentrantLock(true);
    private final AtomicLong ticks = new AtomicLong();
    private final Loop loop;

    Traffic(Deployment deployment, long seed) {
        sender = new Sender(deployment.settings().kafka());
        simulator = new Simulator(seed, false);
        random = new SplittableRandom(seed);
        loop = new Loop(() -> paused(this::feed), TICK);
    }

    private void feed() {
        long tick = ticks.incrementAndGet();
        List<String> lines = new ArrayList<>(Probes.records(tick, now()));
        lines.addAll(List.of(simulator.next(now()), aboutAnOldEvent(tick), aboutAnOldPost(tick)));
        sender.send(lines);
        String meter = "m" + random.nextInt(30);
        meters.compute(meter, (same, old) -> random.nextInt(8) == 0 ? null : Map.entry("z" + random.nextInt(6), tick));
        Map.Entry<String, Long> value = meters.get(meter);
        sender.sendUncounted(List.of(new ProducerRecord<>(
                METERS,
                meter.getBytes(UTF_8),
                value == null
                        ? null
                        : Json.write(Map.of("zone", value.getKey(), "n", value.getValue()))
                                .getBytes(UTF_8))));
    }

    /** It is dated long ago, so the event goes cold again at every hand-over. */
    private String aboutAnOldEvent(long tick) {
        ObjectNode rsvp = Json.object(Sender.rsvp(
                "old" + random.nextInt(OLD_ENTITIES),
                random.nextInt(3),
                LONG_AGO + tick,
                random.nextBoolean() ? "yes" : "no",
                tick % 3,
                "zw"));
        rsvp.putArray("group_topics").addObject().put("urlkey", "past" + tick % 3);
        return rsvp.toString();
    }

    private String aboutAnOldPost(long tick) {
        String id = "old" + (tick / 20 + random.nextInt(OLD_ENTITIES));
        int kind = random.nextInt(20);
        return kind == 0
                ? "{\"delete\":{\"status\":{\"id_str\":\"" + id + "\"}}}"
                : Sender.post(id, "zw", kind < 3 ? now() : LONG_AGO, "past" + tick % 7);
    }

    long ticks() {
        return ticks.get();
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

    /** Fails if the feed did. */
    @Override
    public void close() {
        loop.close();
        sender.close();
    }
}
