package dev.turnout.speed;

import dev.turnout.core.TurnoutException;
import dev.turnout.storage.control.Generation;
import dev.turnout.storage.control.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one generation's query running: restarts it with back-off, and gives it up when restarting cannot help. */
final class SupervisedQuery {
    private static final Logger LOG = LoggerFactory.getLogger(SupervisedQuery.class);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

    /** Failures in a row, with both servers answering, after which the fault must lie in the checkpoint. */
    private static final int PATIENCE = 3;

    private final SpeedLayer.Context context;
    private final Generation generation;
    private @Nullable GenerationQuery query;
    private @Nullable String problem;
    private Instant notBefore = Instant.MIN;
    private int failures;
    private int unexplained;
    private boolean broken;

    SupervisedQuery(SpeedLayer.Context context, Generation generation) {
        this.context = context;
        this.generation = generation;
    }

    Generation generation() {
        return generation;
    }

    Optional<GenerationQuery> running() {
        return Optional.ofNullable(query);
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem)
                .map(cause -> "generation " + generation.number()
                        + (broken ? " needs a batch run: " : " is restarting: ") + cause);
    }

    boolean isBroken() {
        return broken;
    }

    void keepRunning(boolean publishing) {
        try {
            if (query == null && !broken && Instant.now().isAfter(notBefore)) {
                query = new GenerationQuery(context, generation, publishing);
            }
            if (query == null) {
                return;
            }
            if (query.done().isPresent()) {
                failures = 0;
                unexplained = 0;
            }
            Optional<Throwable> failure = query.failure();
            if (failure.isPresent()) {
                failed(failure.get());
            } else if (problem != null && (query.done().isPresent() || isCaughtUp())) {
                problem = null;
            }
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            failed(e);
        }
    }

    /** An idle query writes nothing, so it would not notice a topic that came back just as long as it was. */
    void checkTopics() {
        try {
            running().ifPresent(GenerationQuery::requireSameTopics);
        } catch (BrokenGenerationException e) {
            failed(e);
        }
    }

    private boolean isCaughtUp() {
        return Instant.now().isAfter(notBefore.plusSeconds(5))
                && Progress.reached(context.cassandra(), generation)
                        .covers(context.topics().ends(generation.cut().topics().keySet()));
    }

    private void failed(Throwable failure) {
        LOG.warn("The query of generation {} failed", generation.number(), failure);
        stop();
        problem = TurnoutException.describe(failure);
        failures++;
        unexplained = serversAnswer() ? unexplained + 1 : 0;
        broken = BrokenGenerationException.caused(failure) || unexplained >= PATIENCE;
        notBefore = Instant.now().plusMillis(Math.min(LONGEST_PAUSE.toMillis(), 250L << Math.min(failures, 10)));
    }

    private boolean serversAnswer() {
        try {
            context.lease().read();
            context.topics().ends(generation.cut().topics().keySet());
            return true;
        } catch (RuntimeException e) {
            return false;
        }
    }

    /** Tries a broken query again: what broke it may have been a disk or a cluster that has since come back. */
    void retry() {
        broken = false;
    }

    void stop() {
        GenerationQuery stopping = query;
        query = null;
        if (stopping != null) {
            stopping.stop();
        }
    }
}
