package dev.turnout.core.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message for Kafka. Without a partition, its key decides; without a timestamp, the present does. */
public record Outgoing(
        String topic,
        @Nullable Integer partition,
        @Nullable Long timestamp,
        byte @Nullable [] key,
        byte @Nullable [] value,
        List<Header> headers) {
    public Outgoing(
            String topic,
            @Nullable Integer partition,
            @Nullable Long timestamp,
            byte @Nullable [] key,
            byte @Nullable [] value) {
        this(topic, partition, timestamp, key, value, List.of());
    }

    /** Messages without a key share a partition, so that they keep their order. */
    public Outgoing(String topic, @Nullable Long timestamp, byte @Nullable [] key, byte @Nullable [] value) {
        this(topic, key == null ? (Integer) 0 : null, timestamp, key, value);
    }

    public Outgoing with(List<Header> others) {
        return new Outgoing(topic, partition, timestamp, key, value, others);
    }
}
