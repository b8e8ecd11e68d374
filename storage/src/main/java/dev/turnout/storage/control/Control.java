package dev.turnout.storage.control;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.turnout.storage.cassandra.Slot;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state of the hand-over: one document, changed only by compare-and-set. Each step is recorded here before
 * the next begins, so whoever reads it after a crash knows what to do.
 */
public final class Control {
    /** What readers read. Null until the first hand-over. */
    public @Nullable Generation serving;

    /** Whether the public tables show {@link #serving} throughout. */
    public boolean published;

    /** When {@link #serving} began to serve. */
    public long servingSince;

    /** The generation being built, or waiting for the speed layer. */
    public @Nullable Generation next;

    /** Whether the batch layer has finished {@link #next}. */
    public boolean ready;

    /** Slots that may hold rows. One leaves this set only by being truncated. */
    public Set<Slot> used = EnumSet.noneOf(Slot.class);

    public long lastNumber;
    public long lastStamp;

    /** Who may act for each layer. A former holder that wakes up finds another name here, and stops. */
    public Map<Layer, String> holders = new EnumMap<>(Layer.class);

    /** Batch runs are asked for by ticket: the last one given out, answered, and answered with success. */
    public long requested;

    public long answered;
    public long succeeded;

    /** The ticket with which the operator accepted that Kafka dropped unread records. */
    public long lossAcceptedBy;

    /** The latest runs, newest first. */
    public List<BatchRun> runs = new ArrayList<>();

    /** Records that Kafka dropped unread, or may have, and that the pipeline went on without. */
    public List<String> losses = new ArrayList<>();

    /** {@code generation} is 0 if it failed before it had one, and {@code failure} is null if it did not fail. */
    public record BatchRun(
            long generation,
            long startedAt,
            long millis,
            @Nullable String failure) {}

    public void requireHolder(Lease lease) {
        if (!lease.holder().equals(holders.get(lease.layer()))) {
            throw new LeaseLostException(lease.layer());
        }
    }

    @JsonIgnore
    public boolean isBatchRequested() {
        return requested > answered;
    }

    public boolean isServing(long generation) {
        return serving != null && serving.number() == generation;
    }

    public boolean isNext(long generation) {
        return next != null && next.number() == generation;
    }
}
