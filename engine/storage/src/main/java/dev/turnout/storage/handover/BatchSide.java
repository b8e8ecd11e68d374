package dev.turnout.storage.handover;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the batch layer does next: a run when one is asked for or due, else cleaning up, else archiving. It does one
 * thing at a time, so runs never overlap, and a truncation never races a build of the same holder.
 */
public final class BatchSide {
    private static final long RETRY_MILLIS = 10_000;
    private static final long PROBE_MILLIS = 3000;
    private static final long SHORTEST_REST_MILLIS = 60_000;
    private static final long LONGEST_REST_MILLIS = 3_600_000;

    /** What the batch layer can do. Any call may fail. */
    public interface Work {
        /** Appends Kafka to the master dataset. */
        void archive();

        /** The same, and fixes what the next generation is made of. The views that are set aside will keep their rows. */
        Draft prepare(boolean acceptLoss, List<Outage> aside);

        /** Leaves what the serving generation needs to take on the catalogue's new definitions. Empty if they take a run. */
        Optional<Added> addition(Generation serving);

        /** Tells the speed layer at once. It would find the generation in the control row within a second. */
        void startProcessing(Generation generation);

        boolean isSpeedLayerAlive();

        boolean isSealed(Generation generation);

        /** Whether the source of an outage can now read the record that it failed on. */
        boolean canRead(Outage outage);

        /** Empties the tables, or leaves rows of old generations in them. The seals of the last one go first. */
        void truncate(SlotTables tables, @Nullable Generation content);

        /** Lists files and tables, then gets the state, and deletes what is listed and has no place in it. */
        void deleteUnused(Supplier<HandOver> state);

        void report(String state, @Nullable String problem);

        void warn(String what, Throwable failure);
    }

    /** A generation that has its cut. */
    public interface Draft extends HandOver.Maker {
        /** The highest number among the generations that have files. */
        long lastOnDisk();

        /** Seals the generation's tables, then writes its rows and the speed layer's initial state. */
        void build(Generation generation, @Nullable Generation previous);
    }

    /** A run that has begun. It answers every request up to {@code ticket}. */
    private static final class Run {
        final long ticket;
        final long startedAt;
        final List<Outage> aside = new ArrayList<>();
        boolean acceptLoss;
        long generation;
        long builtAt;
        long speedLayerSeenAt;

        Run(long ticket, long startedAt) {
            this.ticket = ticket;
            this.startedAt = startedAt;
        }
    }

    private final Tenure tenure;
    private final Work work;
    private final Time time;
    private final Settings.Batch settings;
    private final Duration lease;
    private final Adding adding;

    /** The run whose generation waits for the speed layer. */
    private @Nullable Run waiting;

    private long nextArchive;
    private long nextProbe;
    private long notBefore;
    private int failures;

    public BatchSide(Tenure tenure, Work work, Settings.Batch settings, Duration lease) {
        this.tenure = tenure;
        this.work = work;
        this.time = tenure.time();
        this.settings = settings;
        this.lease = lease;
        adding = new Adding(tenure, work);
    }

    /** Whether a run waits for the speed layer, so that the next step should come soon. Fails only if the layer is lost. */
    public boolean step() {
        try {
            Control control = tenure.read();
            boolean rested = time.now() >= notBefore;
            if (waiting != null) {
                awaitHandOver(waiting, control);
            } else if (control.running() != null) {
                tenure.update(Control::interruptRun);
                return true;
            } else if (adding.step(control)) {
                return true;
            } else if (control.isBatchRequested() || (rested && isDue(control))) {
                start(control);
            } else if (rested && isUntidy(control.handOver())) {
                attempt(this::clean);
            } else if (rested && time.now() >= nextArchive) {
                attempt(this::archive);
            }
        } catch (LeaseLostException e) {
            throw e;
        } catch (RuntimeException e) {
            // Cassandra is away. That is no failure of ours to back off from: we go on as soon as it is back.
            time.sleep(1000);
        }
        return waiting != null;
    }

    /** A run that never finished, or failed, is tried again without waiting for the schedule. */
    private boolean isDue(Control control) {
        HandOver state = control.handOver();
        Generation serving = state.serving();
        if (serving == null || control.runs().isEmpty()) {
            return state.ready() == null;
        }
        Control.BatchRun last = control.runs().get(0);
        return state.phase() == Phase.BUILDING
                || (state.ready() == null
                        && (last.failure() != null
                                || !work.isSealed(serving)
                                || control.asideIn(serving.number()).stream()
                                        .anyMatch(outage -> mayBeOver(outage, last))))
                || settings.schedule()
                        .after(Instant.ofEpochMilli(last.startedAt() + last.millis()))
                        .filter(due -> due.toEpochMilli() < time.now())
                        .isPresent();
    }

    /** Every run tries every view. Where nothing less can tell whether the cause has gone, runs come ever more rarely. */
    private boolean mayBeOver(Outage outage, Control.BatchRun last) {
        if (outage.record().isEmpty()) {
            long tried = Math.max(outage.since(), last.startedAt() + last.millis());
            return time.now()
                    > tried + Math.min(LONGEST_REST_MILLIS, Math.max(SHORTEST_REST_MILLIS, tried - outage.since()));
        }
        if (time.now() < nextProbe) {
            return false;
        }
        boolean readable = work.canRead(outage);
        nextProbe = time.now() + PROBE_MILLIS;
        return readable;
    }

    private static boolean isUntidy(HandOver state) {
        return state.phase() == Phase.RETIRING || state.phase() == Phase.TRUNCATING;
    }

    private void start(Control control) {
        Run run = new Run(control.tickets().requested(), time.now());
        tenure.update(latest -> latest.beginRun(run.startedAt));
        run.acceptLoss = control.tickets().lossAcceptedBy() > control.tickets().answered();
        proceed(run);
    }

    private void proceed(Run run) {
        Optional<String> failure = attempt(() -> buildAroundOutages(run));
        if (failure.isPresent()) {
            answer(run, failure.get());
        } else {
            waiting = run;
        }
    }

    /** A view that cannot go on costs the run one more start, without it. */
    private void buildAroundOutages(Run run) {
        while (true) {
            try {
                build(run);
                return;
            } catch (Outage.Failure e) {
                run.aside.add(Outage.behind(e)
                        .filter(outage -> !outage.isAmong(run.aside))
                        .orElseThrow(() -> e));
                work.warn("The run starts again, with some views set aside", e);
            }
        }
    }

    private void build(Run run) {
        // A generation that an earlier run left unfinished is abandoned: the one we build is newer.
        tenure.transition("a new run starts", state -> state.abandon(state.lastNumber()));
        work.report("archiving", null);
        Draft draft = work.prepare(run.acceptLoss, List.copyOf(run.aside));
        clean();
        long lastOnDisk = draft.lastOnDisk();
        HandOver begun = tenure.transition("begin", state -> state.begin(lastOnDisk, time.now(), draft));
        Generation generation = requireNonNull(begun.other());
        run.generation = generation.number();
        Generation serving = begun.serving();
        for (Outage outage : run.aside) {
            // Their rows are copied from the serving generation, so they must stand still there too.
            tenure.update(
                    control -> (serving == null ? control : control.setAside(serving.number(), outage.holdingStill()))
                            .setAside(generation.number(), outage));
        }
        work.report("recomputing", null);
        draft.build(generation, begun.serving());
        tenure.transition("built", state -> state.built(generation.number()));
        work.startProcessing(generation);
        work.report("handing over", null);
        run.builtAt = time.now();
        run.speedLayerSeenAt = run.builtAt;
    }

    private void awaitHandOver(Run run, Control control) {
        HandOver state = control.handOver();
        if (!state.isServing(run.generation)
                && !state.isNext(run.generation)
                && control.asideIn(run.generation).size() > run.aside.size()) {
            // Its query met an outage while it was catching up.
            run.aside.clear();
            run.aside.addAll(control.asideIn(run.generation));
            proceed(run);
            return;
        }
        if (state.isServing(run.generation) && state.published()) {
            answer(
                    run,
                    attempt(() -> {
                                work.deleteUnused(() -> tenure.read().handOver());
                                succeeded();
                            })
                            .orElse(null));
            return;
        }
        run.speedLayerSeenAt = work.isSpeedLayerAlive() ? time.now() : run.speedLayerSeenAt;
        obstacle(run, state).ifPresent(cause -> answer(run, failed(new TurnoutException(cause))));
    }

    private Optional<String> obstacle(Run run, HandOver state) {
        String generation = "generation " + run.generation;
        if (!state.isServing(run.generation) && !state.isNext(run.generation)) {
            return Optional.of("the speed layer could not start " + generation + "; its log says why");
        }
        String failure =
                state.isServing(run.generation) ? requireNonNull(state.served()).failure() : null;
        if (failure != null) {
            return Optional.of(generation + " is served, but its public tables cannot be written: " + failure);
        }
        if (time.now() > run.speedLayerSeenAt + 2 * lease.toMillis()) {
            return Optional.of(
                    "no speed layer is running; " + generation + " is built, and will be served when one starts");
        }
        return time.now() > run.builtAt + settings.handOverTimeout().toMillis()
                ? Optional.of("the speed layer did not serve " + generation + " within batch.hand-over-timeout")
                : Optional.empty();
    }

    private void answer(Run run, @Nullable String failure) {
        tenure.update(control -> control.answer(
                run.ticket, new Control.BatchRun(run.generation, run.startedAt, time.now() - run.startedAt, failure)));
        waiting = null;
    }

    /** Empties the idle slot, once its readers have had their grace period, and deletes what nothing needs. */
    public void clean() {
        HandOver state = tenure.read().handOver();
        if (!isUntidy(state)) {
            return;
        }
        work.report("truncating", null);
        if (state.phase() == Phase.TRUNCATING) {
            tenure.transition("a truncation did not end", latest -> latest.replaceTables(time.now()));
        } else {
            long since = state.served() == null ? 0 : Math.min(state.served().since(), time.now());
            time.sleep(Math.max(0, since + settings.grace().toMillis() - time.now()));
            HandOver truncating = tenure.transition("truncate", HandOver::beginTruncation);
            if (truncated(truncating)) {
                tenure.transition("truncated", HandOver::truncated);
            } else {
                tenure.transition("a truncation failed", latest -> latest.replaceTables(time.now()));
            }
        }
        work.deleteUnused(() -> tenure.read().handOver());
        work.report("idle", null);
    }

    /** A failure costs no batch run: the slot gets new tables. */
    private boolean truncated(HandOver state) {
        try {
            work.truncate(state.idleTables(), state.other());
            return true;
        } catch (RuntimeException e) {
            work.warn("The idle slot gets new tables", e);
            return false;
        }
    }

    private void archive() {
        work.archive();
        succeeded();
    }

    /** Why the action failed, if it did. */
    private Optional<String> attempt(Runnable action) {
        try {
            action.run();
            return Optional.empty();
        } catch (LeaseLostException e) {
            throw e;
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            return Optional.of(failed(e));
        }
    }

    private void succeeded() {
        failures = 0;
        notBefore = 0;
        nextArchive = time.now() + settings.archiveInterval().toMillis();
        work.report("idle", null);
    }

    private String failed(Exception failure) {
        work.warn("The batch layer failed", failure);
        notBefore = time.now() + (RETRY_MILLIS << Math.min(failures++, 6));
        nextArchive = 0;
        String cause = TurnoutException.describe(failure);
        work.report("waiting to retry", cause);
        return cause;
    }
}
