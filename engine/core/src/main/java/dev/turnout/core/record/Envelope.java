package dev.turnout.core.record;

import dev.turnout.api.Arrival;
import dev.turnout.api.JsonValue;
import dev.turnout.api.Message;
import java.util.List;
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
        byte @Nullable [] value,
        List<Header> headers)
        implements Message {
    /** The source of a topic that only SQL reads. */
    public static final String DECLARED = "table";

    public Envelope(
            String source,
            String topic,
            int epoch,
            int partition,
            long offset,
            long timestamp,
            byte @Nullable [] key,
            byte @Nullable [] value) {
        this(source, topic, epoch, partition, offset, timestamp, key, value, List.of());
    }

    /** The value of the last header of a name. */
    public byte @Nullable [] header(String name) {
        for (int i = headers.size() - 1; i >= 0; i--) {
            if (headers.get(i).key().equals(name)) {
                return headers.get(i).value();
            }
        }
        return null;
    }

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
        return new Envelope(label, topic, epoch, partition, offset, timestamp, key, value, headers);
    }
}
