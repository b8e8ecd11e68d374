package dev.turnout.storage.handover;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.view.ViewShape;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps one generation's query running: restarts it with back-off, and gives it up when restarting cannot help. */
final class SupervisedQuery {
    private static final long LONGEST_PAUSE_MILLIS = 15_000;

    /** Failures in a row, with both servers answering, after which the fault must lie in the checkpoint. */
    private static final int PATIENCE = 3;

    private final Tenure tenure;
    private final SpeedSide.Work work;
    private Generation generation;
    private SpeedSide.@Nullable Query query;
    private @Nullable Long loggedWhenServing;
    private @Nullable String problem;
    private long notBefore;
    private int failures;
    private int unexplained;
    private boolean broken;

    SupervisedQuery(Tenure tenure, SpeedSide.Work work, Generation generation) {
        this.tenure = tenure;
        this.work = work;
        this.generation = generation;
    }

    Generation generation() {
        return generation;
    }

    /** The same generation, perhaps with more additions. */
    void follow(Generation latest) {
        generation = latest;
        running().ifPresent(running -> running.follow(latest));
    }

    Optional<SpeedSide.Query> running() {
        return Optional.ofNullable(query);
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem)
                .map(cause -> "generation " + generation.number()
                        + (broken ? " needs a batch run: " : " is restarting: ") + cause)
                .or(() -> running().flatMap(SpeedSide.Query::outputProblem));
    }

    boolean isBroken() {
        return broken;
    }

    void keepRunning() {
        try {
            if (query == null && !broken && tenure.time().now() >= notBefore) {
                query = work.start(generation);
            }
            if (query == null) {
                return;
            }
            boolean moved = query.microBatches().done().isPresent();
            if (moved) {
                failures = 0;
                unexplained = 0;
            }
            Optional<Throwable> failure = query.failure();
            if (failure.isPresent()) {
                failed(failure.get());
            } else if (problem != null && (moved || isCaughtUp())) {
                problem = null;
            }
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            failed(e);
        }
    }

    /**
     * For a generation that is served: whether every micro-batch that may have begun before the flip, here or in a
     * paused holder, is done. Those write no public table, so publication must come after them.
     */
    boolean isPastFlip() {
        if (query == null) {
            return false;
        }
        long logged = loggedWhenServing == null ? query.lastLogged() : loggedWhenServing;
        loggedWhenServing = logged;
        return work.progress()
                .read(generation, Progress.Stage.DONE)
                .filter(done -> done.microBatch() >= logged)
                .isPresent();
    }

    /** An idle query would not notice a topic that came back just as long as it was, or that Cassandra has lost writes. */
    void inspect() {
        try {
            running().ifPresent(running -> {
                running.requireSameTopics();
                running.microBatches().requireKept(running.lastCommitted());
            });
        } catch (BrokenGenerationException e) {
            failed(e);
        }
    }

    private boolean isCaughtUp() {
        return tenure.time().now() > notBefore + 5000
                && work.progress().reached(generation).covers(work.ends(generation));
    }

    private void failed(Throwable failure) {
        work.warn("The query of generation " + generation.number() + " failed", failure);
        List<Outage> known =
                running().map(running -> running.microBatches().aside()).orElse(List.of());
        stop();
        Outage outage =
                Outage.behind(failure).filter(met -> !met.isAmong(known)).orElse(null);
        if (outage != null) {
            // A generation that is still catching up would hold its views at an earlier point than readers have seen.
            // So
            // it is abandoned, and the batch layer builds one that takes their rows from the serving generation.
            tenure.update(control -> control.setAside(generation.number(), outage)
                    .with(control.handOver().abandon(generation.number())));
            return;
        }
        if (BrokenGenerationException.caused(failure, BrokenGenerationException.LostWrites.class)) {
            List<String> all =
                    generation.publicViews().stream().map(ViewShape::name).toList();
            tenure.update(control -> control.setAside(
                    generation.number(),
                    new Outage(
                            "",
                            all,
                            BrokenGenerationException.LostWrites.CAUSE,
                            "",
                            tenure.time().now())));
        }
        problem = TurnoutException.describe(failure);
        failures++;
        unexplained = serversAnswer() ? unexplained + 1 : 0;
        broken = BrokenGenerationException.caused(failure, BrokenGenerationException.class) || unexplained >= PATIENCE;
        notBefore = tenure.time().now() + Math.min(LONGEST_PAUSE_MILLIS, 250L << Math.min(failures, 10));
    }

    private boolean serversAnswer() {
        try {
            tenure.read();
            work.ends(generation);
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
        SpeedSide.Query stopping = query;
        query = null;
        loggedWhenServing = null;
        if (stopping != null) {
            stopping.stop();
        }
    }
}
