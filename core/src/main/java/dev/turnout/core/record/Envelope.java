package dev.turnout.core.record;

import org.jspecify.annotations.Nullable;

/**
 * A record as Kafka holds it.
 *
 * @param source a {@link Source} label, or {@code table} for a user's table
 * @param epoch how often the topic had been deleted and created again
 */
public record Envelope(
        String source,
        String topic,
        int epoch,
        int partition,
        long offset,
        long timestamp,
        byte @Nullable [] key,
        byte @Nullable [] value) {
    public Arrival arrival() {
        return new Arrival(timestamp, partition, offset);
    }

    public String position() {
        return topic + "/" + partition + "@" + offset;
    }
}
