package dev.turnout.ingest;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open source of records. One thread calls it, except that {@link #close} may come from any. */
public interface Feed extends AutoCloseable {
    /**
     * Items that were read together.
     *
     * @param cursor where a later feed must resume so as to miss nothing after these items; null if unchanged
     */
    record Chunk(List<Item> items, @Nullable String cursor) {}

    /**
     * The next items, or empty at the end. It is called only while Kafka keeps up, which is the back-pressure. A
     * live feed returns a chunk without items when nothing has come for a moment.
     */
    Optional<Chunk> next();

    /** Called in order, on another thread, once Kafka has everything in a chunk. */
    default void acknowledged(Chunk chunk) {}

    /** Whether resuming from a cursor also gives some records from before it. */
    default boolean overlaps() {
        return false;
    }

    /** The cursor that stands for where it has started, if it has one before its first chunk. */
    default Optional<String> start() {
        return Optional.empty();
    }

    @Override
    void close();
}
