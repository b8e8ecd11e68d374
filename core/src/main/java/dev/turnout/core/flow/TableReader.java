package dev.turnout.core.flow;

import dev.turnout.core.entity.Entity;
import dev.turnout.core.record.Envelope;
import java.io.Serializable;
import java.util.function.BiConsumer;

/** Reads the records of users' tables. */
public interface TableReader extends Serializable {
    TableReader NONE = (envelope, out) -> {};

    /**
     * Hands on the record as an entity under its key, or nothing if no view reads its table.
     *
     * @throws UnreadableException if it is a reject
     */
    void read(Envelope envelope, BiConsumer<String, Entity> out);
}
