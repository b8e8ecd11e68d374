package dev.turnout.storage.control;

import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.kafka.Offsets;
import java.util.Optional;

/** A micro-batch of a generation's query, the point in the log at which it ends, and when it got this far. */
public record Progress(long generation, long microBatch, Offsets offsets, long at) {
    public enum Stage {
        /** Some of its rows may have been written. */
        BEGUN,
        /** All of them have. */
        DONE
    }

    public static Optional<Progress> read(Cassandra cassandra, Generation generation, Stage stage) {
        return notes(cassandra)
                .get(generation.slot() + " " + stage)
                .filter(progress -> progress.generation == generation.number());
    }

    /** The point up to which a generation's rows are complete. */
    public static Offsets reached(Cassandra cassandra, Generation generation) {
        return read(cassandra, generation, Stage.DONE)
                .map(Progress::offsets)
                .orElse(generation.cut().offsets());
    }

    /** Whether a micro-batch has begun and is not done. */
    public static boolean isUnderWay(Cassandra cassandra, Generation generation) {
        return read(cassandra, generation, Stage.BEGUN)
                .filter(begun -> !reached(cassandra, generation).covers(begun.offsets))
                .isPresent();
    }

    public void write(Cassandra cassandra, Generation of, Stage stage) {
        notes(cassandra).put(of.slot() + " " + stage, this, of.timestampOf(microBatch));
    }

    private static Notes<Progress> notes(Cassandra cassandra) {
        return new Notes<>(cassandra, "progress", Progress.class);
    }
}
