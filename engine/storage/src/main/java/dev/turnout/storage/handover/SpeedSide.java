package dev.turnout.storage.handover;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Cost;
import dev.turnout.storage.kafka.Offsets;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the running queries, one step at a time, toward what the control row says. It keeps nothing that a restart
 * would need, so after a crash the same steps resume the hand-over.
 */
public final class SpeedSide {
    private static final long REBUILD_PAUSE_MILLIS = 30_000;
    private static final int FEW_RECORDS = 25_000;
    private static final int PUBLICATION_ATTEMPTS = 5;

    /** What the speed layer can do. Any call may fail. */
    public interface Work {
        /** Starts a generation's query from its checkpoint, or at its cut. */
        Query start(Generation generation);

        /** Where a generation's topics end now. */
        Offsets ends(Generation generation);

        Progress.Store progress();

        /** Rewrites the public tables. */
        void publish(Generation generation);

        /** False if a public table has been dropped or altered since then. */
        boolean isStillPublished(Generation generation);

        /** Why some of its rows may have been lost, with no sign of it in its progress. */
        Optional<String> doubt(Generation generation);

        void warn(String what, Throwable failure);
    }

    /** One run of a streaming query. */
    public interface Query {
        MicroBatches microBatches();

        /** The last micro-batch whose offsets are in the checkpoint; -1 if none. */
        long lastLogged();

        /** The last that the checkpoint has as finished; -1 if none. */
        long lastCommitted();

        /** Has it take on the additions that its generation has been asked for. */
        void follow(Generation latest);

        /** How many of them have all their rows. */
        int added();

        /** Runs an action while no micro-batch is under way; not at all if that takes more than a few seconds. */
        void betweenMicroBatches(Runnable action);

        /** Makes the output topics equal to their views, where that is due. False until it has tried once. */
        boolean reconcileOutputs();

        Optional<String> outputProblem();

        void requireSameTopics();

        /** Why it has ended, if it has. */
        Optional<Throwable> failure();

        Map<String, Double> figures();

        /** What each view and source has cost since this run began. */
        Map<String, Cost> costs();

        void stop();
    }

    private final Tenure tenure;
    private final Work work;
    private final int fewRecords;
    private @Nullable SupervisedQuery serving;
    private @Nullable SupervisedQuery next;

    /** Set once the serving query has stopped: no row was ever served from beyond it. */
    private @Nullable Offsets barrier;

    /** The next query's last micro-batch that we saw, and how far behind the log it then was. */
    private long seenMicroBatch;

    private long seenBehind;
    private @Nullable String publicationProblem;
    private int publicationFailures;
    private @Nullable String doubt;
    private long nextRebuild;

    public SpeedSide(Tenure tenure, Work work, int largestMicroBatch) {
        this.tenure = tenure;
        this.work = work;
        fewRecords = Math.min(FEW_RECORDS, largestMicroBatch);
    }

    /** Whether a hand-over is under way, so that the next step should come soon. */
    public boolean step() {
        Control control = tenure.read();
        HandOver state = control.handOver();
        follow(state);
        if (serving != null && state.phase() != Phase.HANDING_OVER) {
            barrier = null;
            serving.keepRunning();
            publish(serving, requireNonNull(state.served()));
        }
        if (next != null) {
            next.keepRunning();
            advance(next, state.phase());
        } else if (serving != null && serving.isBroken() && tenure.time().now() >= nextRebuild) {
            nextRebuild = tenure.time().now() + REBUILD_PAUSE_MILLIS;
            if (!control.isBatchRequested()) {
                tenure.update(latest -> latest.request(false));
            }
            serving.retry();
        } else if (doubt != null
                && control.running() == null
                && !control.isBatchRequested()
                && tenure.time().now() >= nextRebuild) {
            nextRebuild = tenure.time().now() + REBUILD_PAUSE_MILLIS;
            tenure.update(latest -> latest.request(false));
        }
        return next != null
                || (serving != null
                        && (!state.published() || serving.generation().awaitsAddition())
                        && publicationProblem == null);
    }

    /**
     * Starts a new generation's query on the batch layer's word. If that word is stale, the next step stops the query
     * again. Until then it writes what a paused holder might, which is harmless.
     */
    public void startProcessing(Generation generation) {
        if (next == null
                && serving != null
                && generation.number() > serving.generation().number()) {
            expect(generation);
            requireNonNull(next).keepRunning();
        }
    }

    /** Has a query for each generation that the control row names, and for no other. */
    private void follow(HandOver state) {
        if (next != null && state.isServing(next.generation().number())) {
            stop(serving);
            serving = next;
            next = null;
            publicationFailures = 0;
            doubt = null;
        }
        serving = queryFor(state.serving(), serving);
        expect(state.ready());
    }

    private void expect(@Nullable Generation generation) {
        SupervisedQuery before = next;
        next = queryFor(generation, next);
        if (next != null && !next.equals(before)) {
            barrier = null;
            seenMicroBatch = -1;
            seenBehind = Long.MAX_VALUE;
        }
    }

    private @Nullable SupervisedQuery queryFor(@Nullable Generation generation, @Nullable SupervisedQuery current) {
        if (generation != null && current != null && current.generation().stamp() == generation.stamp()) {
            current.follow(generation);
            return current;
        }
        stop(current);
        return generation == null ? null : new SupervisedQuery(tenure, work, generation);
    }

    /** A failure here holds nothing else up: the next generation may be its only repair. */
    private void publish(SupervisedQuery query, HandOver.Served served) {
        long number = query.generation().number();
        try {
            if (!served.published() && query.isBroken()) {
                throw new TurnoutException(query.problem().orElse(""));
            }
            int added = query.running().map(Query::added).orElse(0);
            if (query.isPastFlip() && query.running().orElseThrow().reconcileOutputs()) {
                if (added > served.generation().added()) {
                    tenure.transition("added", state -> state.added(number, added));
                } else if (!served.published()) {
                    work.publish(query.generation());
                    tenure.transition("published", state -> state.publication(number, null));
                }
            }
            publicationProblem = null;
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            String cause = TurnoutException.describe(e);
            publicationProblem = served.published() ? null : "the public tables cannot be written: " + cause;
            if (!served.published() && served.failure() == null && ++publicationFailures >= PUBLICATION_ATTEMPTS) {
                work.warn("Generation " + number + " cannot be published", e);
                tenure.transition(
                        "publication failed", state -> state.published() ? state : state.publication(number, cause));
            }
        }
    }

    private void advance(SupervisedQuery candidate, Phase phase) {
        Generation generation = candidate.generation();
        long number = generation.number();
        if (candidate.isBroken()) {
            tenure.transition("the next query is broken", state -> state.abandon(number));
            throw new TurnoutException(candidate.problem().orElse(""));
        }
        Query query = candidate.running().orElse(null);
        if (query == null) {
            if (phase == Phase.HANDING_OVER) {
                tenure.transition("the next query has failed", state -> state.resumeServingQuery(number));
            }
            return;
        }
        Progress done = work.progress().read(generation, Progress.Stage.DONE).orElse(null);
        if (done == null) {
            return;
        }
        // The phase is recorded before the barrier is taken. The other way round, a write that timed out could apply
        // after the serving query had been started again and had passed the barrier.
        if (phase == Phase.CATCHING_UP
                && !(isClose(done, work.ends(generation))
                        && tenure.transition("the next query is close", state -> state.stopServingQuery(number))
                                        .phase()
                                == Phase.HANDING_OVER)) {
            return;
        }
        Offsets mark = barrier == null ? stopServing(generation) : barrier;
        barrier = mark;
        // Between two micro-batches, so that the very next one goes to the public tables.
        query.betweenMicroBatches(() -> {
            if (work.progress().reached(generation).covers(mark)) {
                tenure.transition(
                        "flip", state -> state.flip(number, tenure.time().now()));
            }
        });
    }

    /**
     * The serving query goes on while that helps readers: until the next one is a short way behind the log, or hardly
     * further than the serving one, or has stopped gaining. So the wait ends however heavy the input is.
     */
    private boolean isClose(Progress candidate, Offsets ends) {
        Optional<Query> old = servingQuery();
        long behind = candidate.offsets().behind(ends);
        long oldBehind = old.flatMap(query -> query.microBatches().done())
                .map(done -> done.offsets().behind(ends))
                .orElse(0L);
        boolean gaining = true;
        if (candidate.microBatch() > seenMicroBatch) {
            gaining = behind < seenBehind;
            seenMicroBatch = candidate.microBatch();
            seenBehind = behind;
        }
        return old.isEmpty()
                || !gaining
                || behind <= 2 * oldBehind
                || (candidate.microBatch() > 0 && behind <= fewRecords);
    }

    /** Lets the serving query finish a short micro-batch, stops it, and returns the barrier. */
    private Offsets stopServing(Generation successor) {
        if (serving == null) {
            return Offsets.START;
        }
        Optional<Query> old = servingQuery();
        old.ifPresent(query -> query.betweenMicroBatches(() -> stop(serving)));
        stop(serving);
        Offsets ends = work.ends(successor);
        return old.flatMap(query -> query.microBatches().furthest())
                .map(ends::atMost)
                .orElse(ends);
    }

    private Optional<Query> servingQuery() {
        return Optional.ofNullable(serving).flatMap(SupervisedQuery::running);
    }

    /** Looks for damage that no micro-batch would meet. Call it every few seconds. */
    public void inspect() {
        if (serving == null) {
            return;
        }
        Generation generation = serving.generation();
        serving.inspect();
        doubt = work.doubt(generation).orElse(null);
        // DROP and ALTER cannot be made conditional, so one that a paused holder was about to send may land at any
        // time.
        if (tenure.read().handOver().published() && !work.isStillPublished(generation)) {
            tenure.transition("a public table has changed", state -> state.unpublish(generation.number()));
        }
    }

    public String state() {
        return next != null
                ? (barrier == null ? "catching up" : "handing over")
                : serving != null ? "streaming" : "waiting for the first batch run";
    }

    public @Nullable String problem() {
        return Stream.of(serving, next)
                .filter(Objects::nonNull)
                .flatMap(query -> query.problem().stream())
                .findFirst()
                .orElse(publicationProblem != null ? publicationProblem : doubt);
    }

    public Map<String, Double> figures() {
        return servingQuery().map(Query::figures).orElse(Map.of());
    }

    public Map<String, Cost> costs() {
        return servingQuery().map(Query::costs).orElse(Map.of());
    }

    public void stop() {
        stop(serving);
        stop(next);
    }

    private static void stop(@Nullable SupervisedQuery query) {
        if (query != null) {
            query.stop();
        }
    }
}
