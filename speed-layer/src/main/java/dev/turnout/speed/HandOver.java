package dev.turnout.speed;

import dev.turnout.core.TurnoutException;
import dev.turnout.storage.control.BatchRequests;
import dev.turnout.storage.control.Control;
import dev.turnout.storage.control.Generation;
import dev.turnout.storage.control.Progress;
import dev.turnout.storage.control.Report;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the running queries, one step at a time, toward what the control document says. It keeps nothing that a
 * restart would need, so after a crash the same steps resume the hand-over.
 */
final class HandOver {
    private static final Duration REBUILD_PAUSE = Duration.ofSeconds(30);
    private static final Duration SHORT_MICRO_BATCH = Duration.ofSeconds(5);
    private static final int FEW_RECORDS = 25_000;

    private final SpeedLayer.Context context;
    private @Nullable SupervisedQuery serving;
    private @Nullable SupervisedQuery next;

    /** Set when the old query has stopped: no row was ever served from beyond it. */
    private @Nullable Offsets barrier;

    private Instant lastRebuild = Instant.MIN;

    HandOver(SpeedLayer.Context context) {
        this.context = context;
    }

    /** Whether a hand-over is under way, so that the next step should come soon. */
    boolean step() {
        Control control = context.lease().read();
        Generation ready = control.ready ? control.next : null;
        if (next != null && control.isServing(next.generation().number())) {
            stop(serving);
            serving = next;
            next = null;
            serving.running().ifPresent(GenerationQuery::startPublishing);
        }
        if (next == null
                || ready == null
                || ready.number() != next.generation().number()
                || next.running().isEmpty()) {
            barrier = null;
        }
        serving = queryFor(control.serving, serving);
        next = queryFor(ready, next);
        if (serving != null && barrier == null) {
            serving.keepRunning(true);
        }
        if (serving != null && !control.published && serving.running().isPresent()) {
            serving.running().get().reconcileOutputs();
            publish(serving.generation());
        }
        if (next != null) {
            next.keepRunning(false);
            return advance(next);
        }
        if (serving != null && serving.isBroken()) {
            rebuild(control, serving);
        }
        return false;
    }

    private @Nullable SupervisedQuery queryFor(@Nullable Generation generation, @Nullable SupervisedQuery current) {
        if (generation != null && current != null && current.generation().equals(generation)) {
            return current;
        }
        stop(current);
        return generation == null ? null : new SupervisedQuery(context, generation);
    }

    private boolean advance(SupervisedQuery candidate) {
        Generation generation = candidate.generation();
        if (candidate.isBroken()) {
            context.lease().update(control -> {
                if (control.isNext(generation.number())) {
                    control.next = null;
                    control.ready = false;
                }
            });
            throw new TurnoutException(candidate.problem().orElse(""));
        }
        Optional<Progress> done = Progress.read(context.cassandra(), generation, Progress.Stage.DONE);
        if (candidate.running().isEmpty() || done.isEmpty()) {
            return true;
        }
        Set<String> topics = generation.cut().topics().keySet();
        if (barrier == null) {
            if (isClose(done.get(), context.topics().ends(topics))) {
                barrier = stopServing(topics);
            }
            return true;
        }
        GenerationQuery query = candidate.running().get();
        Offsets mark = barrier;
        // Between two micro-batches, so that the very next one goes to the public tables.
        query.betweenMicroBatches(SHORT_MICRO_BATCH, () -> {
            if (Progress.reached(context.cassandra(), generation).covers(mark) && flipTo(generation)) {
                query.startPublishing();
            }
        });
        return true;
    }

    /** The old query serves until the new one is a short way behind the log, or hardly further than the old one. */
    private boolean isClose(Progress candidate, Offsets ends) {
        long behind = candidate.offsets().behind(ends);
        long oldBehind = servingQuery()
                .flatMap(GenerationQuery::done)
                .map(done -> done.offsets().behind(ends))
                .orElse(0L);
        int few = Math.min(FEW_RECORDS, context.settings().speed().maxRecords());
        return behind <= 2 * oldBehind || (candidate.microBatch() > 0 && behind <= few);
    }

    /** Lets the old query finish a short micro-batch, stops it, and returns the barrier. */
    private Offsets stopServing(Set<String> topics) {
        Optional<GenerationQuery> old = servingQuery();
        old.ifPresent(query -> query.betweenMicroBatches(SHORT_MICRO_BATCH, () -> stop(serving)));
        stop(serving);
        Offsets ends = context.topics().ends(topics);
        return old.flatMap(GenerationQuery::furthest).map(ends::atMost).orElse(ends);
    }

    private boolean flipTo(Generation generation) {
        return context.lease()
                .update(control -> {
                    if (control.isNext(generation.number())) {
                        control.serving = generation;
                        control.servingSince = System.currentTimeMillis();
                        control.published = false;
                        control.next = null;
                        control.ready = false;
                    }
                })
                .isServing(generation.number());
    }

    private Optional<GenerationQuery> servingQuery() {
        return Optional.ofNullable(serving).flatMap(SupervisedQuery::running);
    }

    private void publish(Generation generation) {
        Publication.publishAll(context.cassandra(), generation);
        context.lease().update(control -> control.published |= control.isServing(generation.number()));
    }

    private void rebuild(Control control, SupervisedQuery broken) {
        if (Instant.now().isAfter(lastRebuild.plus(REBUILD_PAUSE))) {
            lastRebuild = Instant.now();
            if (!control.isBatchRequested()) {
                new BatchRequests(context.cassandra()).request(false);
            }
            broken.retry();
        }
    }

    void checkTopics() {
        Optional.ofNullable(serving).ifPresent(SupervisedQuery::checkTopics);
    }

    Report report() {
        String problem = Stream.of(serving, next)
                .filter(Objects::nonNull)
                .flatMap(query -> query.problem().stream())
                .findFirst()
                .orElse(null);
        String state = next != null
                ? (barrier == null ? "catching up" : "handing over")
                : serving != null ? "streaming" : "waiting for the first batch run";
        return new Report(
                state, problem, servingQuery().map(GenerationQuery::figures).orElse(Map.of()));
    }

    void stop() {
        stop(serving);
        stop(next);
    }

    private static void stop(@Nullable SupervisedQuery query) {
        if (query != null) {
            query.stop();
        }
    }
}
