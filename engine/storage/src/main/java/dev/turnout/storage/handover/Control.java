package dev.turnout.storage.handover;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.isolation.Outage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The control row: one document, changed only by compare-and-set. Each step is recorded here before the next begins,
 * so whoever reads it after a crash knows what to do.
 *
 * @param holders the name of the {@link Tenure} that may act for each layer
 * @param lastTenure the stamp of the latest of them
 * @param running the batch run that has begun and not ended, with no duration yet
 * @param runs the latest batch runs, newest first
 * @param losses records that Kafka dropped unread, or may have, and that the pipeline went on without
 * @param aside by generation, why some of its views are set aside
 */
public record Control(
        HandOver handOver,
        Map<Layer, String> holders,
        long lastTenure,
        Tickets tickets,
        @Nullable BatchRun running,
        List<BatchRun> runs,
        List<String> losses,
        Map<Long, List<Outage>> aside) {
    public static final Control START = new Control(
            HandOver.START, Map.of(), 0, new Tickets(0, 0, 0, 0, 0, 0), null, List.of(), List.of(), Map.of());

    private static final int RUNS_KEPT = 20;
    private static final int LOSSES_KEPT = 50;

    /** Where the control row is kept. */
    public interface Store {
        Control read();

        /** Applies the change to the latest document, again if someone else came first. If it fails it may yet apply. */
        Control update(UnaryOperator<Control> change);
    }

    /**
     * Batch runs are asked for by ticket: the last one given out, answered, and answered with success.
     *
     * @param lossAcceptedBy the ticket with which the operator accepted that Kafka dropped unread records
     * @param fullBy the last ticket that asked for every record to be parsed again
     * @param definitionsUpTo the tickets that wait, up to this one, ask only that the catalogue be served
     */
    public record Tickets(
            long requested, long answered, long succeeded, long lossAcceptedBy, long fullBy, long definitionsUpTo) {}

    /** {@code generation} is 0 if it failed before it had one, and {@code failure} is null if it did not fail. */
    public record BatchRun(
            long generation,
            long startedAt,
            long millis,
            @Nullable String failure) {}

    public Control {
        aside = requireNonNullElse(aside, Map.of());
    }

    /** Within one generation the list only grows: a view that has missed a message needs a batch run. */
    public List<Outage> asideIn(long generation) {
        return aside.getOrDefault(generation, List.of());
    }

    /** Why a view of the serving generation keeps its last rows, if it does. */
    public Optional<Outage> outageOf(String view) {
        return Optional.ofNullable(serving()).flatMap(serving -> asideIn(serving.number()).stream()
                .filter(outage -> outage.holds(view))
                .findFirst());
    }

    /** Does nothing if that is known. A view that was stale already has been so since then. */
    public Control setAside(long generation, Outage outage) {
        List<Outage> known = asideIn(generation);
        if (outage.isAmong(known)) {
            return this;
        }
        long since = outage.views().stream()
                .flatMap(view -> outageOf(view).stream())
                .mapToLong(Outage::since)
                .reduce(outage.since(), Math::min);
        Map<Long, List<Outage>> next = new TreeMap<>(aside);
        next.put(
                generation,
                Stream.concat(known.stream(), Stream.of(outage.datedFrom(since)))
                        .toList());
        return new Control(handOver, holders, lastTenure, tickets, running, runs, losses, next);
    }

    public @Nullable Generation serving() {
        return handOver.serving();
    }

    @JsonIgnore
    public boolean isBatchRequested() {
        return tickets.requested > tickets.answered;
    }

    /** Whether a run must parse every record again. That stays so until such a run has succeeded. */
    @JsonIgnore
    public boolean isFullRunRequested() {
        return tickets.fullBy > tickets.succeeded;
    }

    Control with(HandOver next) {
        BatchRun begun = running == null || next.phase() != Phase.BUILDING
                ? running
                : new BatchRun(next.lastNumber(), running.startedAt, 0, null);
        Map<Long, List<Outage>> kept = new TreeMap<>(aside);
        kept.keySet().removeIf(generation -> !next.needsFilesOf(generation));
        return new Control(
                next,
                holders,
                lastTenure,
                tickets,
                begun,
                runs.stream().map(run -> settled(run, next)).toList(),
                losses,
                kept);
    }

    /** A run that gave up waiting, or was killed, has succeeded after all once its generation is served. */
    private static BatchRun settled(BatchRun run, HandOver state) {
        HandOver.Served served = state.served();
        return run.failure == null || served == null || !served.published() || !state.isServing(run.generation)
                ? run
                : new BatchRun(run.generation, run.startedAt, Math.max(0, served.since() - run.startedAt), null);
    }

    Control beginRun(long now) {
        return new Control(handOver, holders, lastTenure, tickets, new BatchRun(0, now, 0, null), runs, losses, aside);
    }

    /** Ends a run whose batch layer is gone. It answers no request, so the next run does. */
    public Control interruptRun() {
        return running == null
                ? this
                : ended(tickets, new BatchRun(running.generation, running.startedAt, 0, "it was interrupted"));
    }

    private Control ended(Tickets answered, BatchRun run) {
        return new Control(
                handOver,
                holders,
                lastTenure,
                answered,
                null,
                Stream.concat(Stream.of(settled(run, handOver)), runs.stream())
                        .limit(RUNS_KEPT)
                        .toList(),
                losses,
                aside);
    }

    public Control claim(Layer layer, String copy, long now) {
        long stamp = HandOver.stampAfter(lastTenure, now);
        Map<Layer, String> next = new TreeMap<>(holders);
        next.put(layer, copy + " " + stamp);
        return new Control(handOver, next, stamp, tickets, running, runs, losses, aside);
    }

    public Control request(boolean acceptLoss) {
        return request(acceptLoss, false);
    }

    public Control request(boolean acceptLoss, boolean full) {
        long ticket = tickets.requested + 1;
        return with(new Tickets(
                ticket,
                tickets.answered,
                tickets.succeeded,
                acceptLoss ? ticket : tickets.lossAcceptedBy,
                full ? ticket : tickets.fullBy,
                tickets.definitionsUpTo));
    }

    /** Asks that the catalogue be served, which may take no batch run. */
    public Control requestDefinitions() {
        long ticket = tickets.requested + 1;
        return with(new Tickets(
                ticket,
                tickets.answered,
                tickets.succeeded,
                tickets.lossAcceptedBy,
                tickets.fullBy,
                !isBatchRequested() || asksOnlyForDefinitions() ? ticket : tickets.definitionsUpTo));
    }

    public boolean asksOnlyForDefinitions() {
        return isBatchRequested() && tickets.definitionsUpTo == tickets.requested;
    }

    /** Answers a request for definitions that took no run. */
    Control answer(long ticket) {
        return with(answered(ticket, ticket));
    }

    private Tickets answered(long ticket, long succeeded) {
        return new Tickets(
                tickets.requested, ticket, succeeded, tickets.lossAcceptedBy, tickets.fullBy, tickets.definitionsUpTo);
    }

    private Control with(Tickets next) {
        return new Control(handOver, holders, lastTenure, next, running, runs, losses, aside);
    }

    Control answer(long ticket, BatchRun run) {
        return ended(answered(ticket, run.failure == null ? ticket : tickets.succeeded), run);
    }

    public Control withLosses(List<String> more) {
        return new Control(
                handOver,
                holders,
                lastTenure,
                tickets,
                running,
                runs,
                Stream.concat(more.stream(), losses.stream())
                        .distinct()
                        .limit(LOSSES_KEPT)
                        .toList(),
                aside);
    }

    /** Reads the stored document. */
    public static Control parse(String json) {
        Control control = json.equals("{}") ? START : Json.read(json, Control.class);
        if (control.handOver == null
                || (control.serving() != null && control.serving().suffix() == null)) {
            throw new TurnoutException(
                    "the keyspace is as an earlier release left it: start the pipeline, which upgrades it");
        }
        return control;
    }
}
