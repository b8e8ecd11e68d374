package dev.turnout.core.plan;

import dev.turnout.api.Dated;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Reject;
import dev.turnout.core.record.Rejected;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns facts of one class into tallies, by a pure function. */
public interface FactReader<T> {
    /** What a reject names, if it throws. */
    String name();

    Class<T> input();

    /** The fields that the source parses only on demand. */
    default Set<Enum<?>> fields() {
        return Set.of();
    }

    /** Whether it wants this fact. A declared stream or table wants only its own rows. */
    default boolean reads(T fact) {
        return true;
    }

    void contribute(T fact, Tallies out);

    /** Whether it runs a user's code, which is then watched and held to the limits for one message. */
    default boolean isUsers() {
        return false;
    }

    /** Whether its rejects should say where the newest record of a fact's entity is. That costs state. */
    default boolean wantsOrigin() {
        return isUsers();
    }

    /** The reject for a fact of an entity. */
    default Rejected reject(Reject why, T fact, @Nullable Origin origin) {
        return Rejected.of(
                why,
                String.valueOf(fact),
                origin != null ? origin : Origin.unknown(fact instanceof Dated dated ? dated.time() : 0));
    }
}
