package dev.turnout.serving.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.serving.StatusReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The status with rates added, read at most twice a second however many clients ask. */
final class Monitor {
    private static final long FRESH_MILLIS = 500;
    private static final long RATE_MILLIS = 5000;

    /** Less than the page waits, which must learn that it is Cassandra that is silent. */
    private static final Duration PATIENCE = Duration.ofSeconds(8);

    private final StatusReader reader;
    private final Deque<Sample> samples = new ArrayDeque<>();

    private final Object starting = new Object();
    private @Nullable CompletableFuture<ObjectNode> underWay;

    private record Sample(long at, ObjectNode status) {}

    Monitor(StatusReader reader) {
        this.reader = reader;
    }

    /** How far the views are behind, if that is known promptly. */
    @Nullable
    Double freshness() {
        JsonNode seconds = promptly().path("freshness_seconds");
        return seconds.isNumber() ? (Double) seconds.asDouble() : null;
    }

    /** The status, or after a second nothing: a read of rows must not wait for Kafka. */
    JsonNode promptly() {
        CompletableFuture<ObjectNode> reading;
        synchronized (starting) {
            reading = underWay == null || underWay.isDone()
                    ? CompletableFuture.supplyAsync(this::status, task -> new Thread(task, "status").start())
                    : underWay;
            underWay = reading;
        }
        return reading.<JsonNode>thenApply(status -> status)
                .completeOnTimeout(MissingNode.getInstance(), 1, TimeUnit.SECONDS)
                .join();
    }

    synchronized ObjectNode status() {
        Sample last = samples.peekLast();
        if (last != null && System.currentTimeMillis() - last.at() < FRESH_MILLIS) {
            return last.status();
        }
        Set<String> known =
                new HashSet<>(reader.settings().kafka().sourcesByTopic().keySet());
        samples.forEach(sample -> sample.status().path("records").fieldNames().forEachRemaining(known::add));
        ObjectNode status = reader.read(PATIENCE, known);
        long now = System.currentTimeMillis();
        // Kafka's counts are taken after Cassandra has answered, and a sample without them tells no rate.
        samples.removeIf(sample -> !sample.status().has("records"));
        while (samples.size() > 1 && now - samples.getFirst().at() > RATE_MILLIS) {
            samples.removeFirst();
        }
        ObjectNode rates = status.putObject("rates");
        Sample first = samples.peekFirst();
        for (var topic : status.path("records").properties()) {
            long before = first == null
                    ? -1
                    : first.status().path("records").path(topic.getKey()).asLong(-1);
            rates.put(
                    topic.getKey(),
                    first == null || before < 0
                            ? 0
                            : Math.round(Math.max(0, topic.getValue().asLong() - before)
                                            * 10_000.0
                                            / (now - first.at()))
                                    / 10.0);
        }
        samples.add(new Sample(now, status));
        return status;
    }
}
