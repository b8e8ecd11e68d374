package dev.turnout.core.record;

import dev.turnout.api.Arrival;
import dev.turnout.api.JsonValue;
import dev.turnout.api.Message;
import org.jspecify.annotations.Nullable;

/**
 * A record as Kafka holds it.
 *
 * @param source the name that a source gives its topic, or {@link #DECLARED}
 */
public record Envelope(
        String source,
        String topic,
        int epoch,
        int partition,
        long offset,
        long timestamp,
        byte @Nullable [] key,
        byte @Nullable [] value)
        implements Message {
    /** The source of a topic that only SQL reads. */
    public static final String DECLARED = "table";

    @Override
    public Arrival arrival() {
        return new Arrival(timestamp, partition, offset);
    }

    @Override
    public JsonValue json() {
        return new JsonTree(JsonTree.parse(value), "");
    }

    public Origin origin() {
        return Origin.of(topic, partition, offset, timestamp);
    }

    public String position() {
        return origin().position();
    }

    /** The same record, as one of another source. */
    public Envelope under(String label) {
        return new Envelope(label, topic, epoch, partition, offset, timestamp, key, value);
    }
}
