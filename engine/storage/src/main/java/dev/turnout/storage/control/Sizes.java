package dev.turnout.storage.control;

import dev.turnout.storage.cassandra.Cassandra;
import java.util.Map;

/** What the master dataset held of each declared topic at the last batch run. */
public record Sizes(Map<String, Size> byTopic) {
    private static final String NAME = "history";

    /**
     * How much one topic has.
     *
     * @param bytes of keys and values, before compression
     */
    public record Size(long messages, long bytes) {}

    public static Sizes read(Cassandra cassandra) {
        return notes(cassandra).get(NAME).orElse(new Sizes(Map.of()));
    }

    public void write(Cassandra cassandra) {
        notes(cassandra).put(NAME, this);
    }

    private static Notes<Sizes> notes(Cassandra cassandra) {
        return new Notes<>(cassandra, "sizes", Sizes.class);
    }

    public Size of(String topic) {
        return byTopic.getOrDefault(topic, new Size(0, 0));
    }
}
