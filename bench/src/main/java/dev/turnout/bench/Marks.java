package dev.turnout.bench;

import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Notes;
import java.util.Optional;

/** The times at which a contestant's process began and ended its work, kept in its keyspace. */
public record Marks(Notes<Long> notes) {

    public static final String STARTED = "started";
    public static final String FINISHED = "finished";

    public Marks(Cassandra cassandra) {
        this(new Notes<>(cassandra, "bench", Long.class));
    }

    public void mark(String name) {
        notes.put(name, System.currentTimeMillis());
    }

    public Optional<Long> at(String name) {
        return notes.get(name);
    }
}
