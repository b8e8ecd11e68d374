package dev.turnout.storage.handover;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.storage.kafka.Offsets;
import java.util.Optional;
import java.util.Set;

/**
 * A micro-batch of a generation's query, the point in the log at which it ends, and when it got this far.
 *
 * @param inStep Kafka's ids of the output topics that equal their views at that point
 */
public record Progress(long generation, long microBatch, Offsets offsets, long at, Set<String> inStep) {
    public Progress {
        inStep = requireNonNullElse(inStep, Set.of());
    }

    public enum Stage {
        /** Some of its rows may have been written. */
        BEGUN,
        /** All of them have. */
        DONE
    }

    /** Where each generation's latest progress is kept. A write never replaces that of a later micro-batch. */
    public interface Store {
        Optional<Progress> read(Generation generation, Stage stage);

        void write(Generation generation, Stage stage, Progress progress);

        /** The point up to which a generation's rows are complete. */
        default Offsets reached(Generation generation) {
            return read(generation, Stage.DONE)
                    .map(Progress::offsets)
                    .orElse(generation.cut().offsets());
        }

        /** Whether a micro-batch has begun and is not done. */
        default boolean isUnderWay(Generation generation) {
            return read(generation, Stage.BEGUN)
                    .filter(begun -> !reached(generation).covers(begun.offsets))
                    .isPresent();
        }
    }
}
