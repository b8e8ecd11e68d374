package dev.turnout.storage.handover;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of the hand-over, and every way in which it can change. A transition that names a generation does nothing
 * if the other actor has moved on meanwhile.
 *
 * @param served what readers read; null until the first flip
 * @param other the generation in the idle slot, if one is known to be there
 * @param suffixes those of the slots whose tables have been replaced
 */
public record HandOver(
        Phase phase,
        @Nullable Served served,
        @Nullable Generation other,
        Map<Slot, String> suffixes,
        long lastNumber,
        long lastStamp) {
    static final HandOver START = new HandOver(Phase.IDLE, null, null, Map.of(), 0, 0);

    /** Keeps write timestamps above their predecessors' even if the clock has gone back. */
    private static final long STAMP_STEP = 5_000_000;

    /**
     * The serving generation.
     *
     * @param published whether the public tables show it throughout
     * @param failure why they still do not, after several attempts
     */
    public record Served(
            Generation generation,
            long since,
            boolean published,
            @Nullable String failure) {}

    /** Makes the generation that is about to be built. */
    public interface Maker {
        Generation make(long number, SlotTables tables, long stamp, long now);
    }

    static long stampAfter(long stamp, long now) {
        return Math.max(stamp + STAMP_STEP, now * 1000);
    }

    public @Nullable Generation serving() {
        return served == null ? null : served.generation;
    }

    public boolean published() {
        return served != null && served.published;
    }

    public boolean isServing(long generation) {
        return served != null && served.generation.number() == generation;
    }

    /** The generation that is built and waits for the speed layer. */
    public @Nullable Generation ready() {
        return phase == Phase.CATCHING_UP || phase == Phase.HANDING_OVER ? other : null;
    }

    /** Whether it is being built, or waits for the speed layer. */
    public boolean isNext(long generation) {
        return (phase == Phase.BUILDING || ready() != null)
                && requireNonNull(other).number() == generation;
    }

    public SlotTables idleTables() {
        Slot idle = served == null ? Slot.A : served.generation.slot().other();
        return new SlotTables(idle, suffixes.getOrDefault(idle, ""));
    }

    /** Whether a table of a slot, or of a user's view, must be kept. Until something is served, all are. */
    public boolean needsTable(String name) {
        return served == null
                || idleTables().names().contains(name)
                || served.generation.tables().names().contains(name)
                || Stream.of(
                                served.generation,
                                served.generation.with(
                                        served.generation.additions().size()),
                                ready())
                        .filter(Objects::nonNull)
                        .flatMap(generation -> generation.publicViews().stream())
                        .anyMatch(view -> view.tables().contains(name));
    }

    /** Likewise for a generation's files. Once this is false for a generation, it stays so. */
    public boolean needsFilesOf(long generation) {
        return served == null
                || isServing(generation)
                || generation > lastNumber
                || (other != null && other.number() == generation);
    }

    /** @param lastOnDisk numbers go on from the files too, which outlive an emptied keyspace */
    HandOver begin(long lastOnDisk, long now, Maker maker) {
        Generation next =
                maker.make(Math.max(lastNumber, lastOnDisk) + 1, idleTables(), stampAfter(lastStamp, now), now);
        return new HandOver(legal(Phase.BUILDING), served, next, suffixes, next.number(), next.stamp());
    }

    HandOver built(long generation) {
        return isAt(Phase.BUILDING, generation) ? to(Phase.CATCHING_UP, served, other) : this;
    }

    HandOver stopServingQuery(long generation) {
        return isAt(Phase.CATCHING_UP, generation) ? to(Phase.HANDING_OVER, served, other) : this;
    }

    HandOver resumeServingQuery(long generation) {
        return isAt(Phase.HANDING_OVER, generation) ? to(Phase.CATCHING_UP, served, other) : this;
    }

    HandOver flip(long generation, long now) {
        return isAt(Phase.HANDING_OVER, generation)
                ? to(
                        served == null ? Phase.IDLE : Phase.RETIRING,
                        new Served(requireNonNull(other), now, false, null),
                        serving())
                : this;
    }

    HandOver abandon(long generation) {
        return isNext(generation) ? to(Phase.RETIRING, served, other) : this;
    }

    /** Records how the public tables of a generation stand: written, or with a failure, not. */
    HandOver publication(long generation, @Nullable String failure) {
        return served == null || !isServing(generation)
                ? this
                : new HandOver(
                        phase,
                        new Served(served.generation, served.since, failure == null, failure),
                        other,
                        suffixes,
                        lastNumber,
                        lastStamp);
    }

    /** Does nothing unless the generation is served just as the addition was made for. */
    HandOver add(Generation base, Added addition) {
        return served != null && served.published && served.generation.equals(base)
                ? serving(served, base.askedFor(addition))
                : this;
    }

    /** Shows readers so many of a generation's additions. */
    HandOver added(long generation, int count) {
        return served != null && isServing(generation) && count > served.generation.added()
                ? serving(served, served.generation.with(count))
                : this;
    }

    private HandOver serving(Served before, Generation changed) {
        return new HandOver(
                phase,
                new Served(changed, before.since, before.published, before.failure),
                other,
                suffixes,
                lastNumber,
                lastStamp);
    }

    /** Has the public tables of a generation written again, unless an addition is changing them, which would undo its work. */
    HandOver unpublish(long generation) {
        return served == null
                        || !isServing(generation)
                        || served.generation.showsRetired(
                                served.generation.additions().size())
                ? this
                : new HandOver(
                        phase,
                        new Served(served.generation, served.since, false, null),
                        other,
                        suffixes,
                        lastNumber,
                        lastStamp);
    }

    /** An earlier attempt, which seemed to fail and so truncated nothing, may have been applied just now. */
    HandOver beginTruncation() {
        return phase == Phase.TRUNCATING ? this : to(Phase.TRUNCATING, served, other);
    }

    HandOver truncated() {
        return to(Phase.IDLE, served, null);
    }

    /**
     * TRUNCATE cannot be made conditional. One that a paused holder has yet to send, or that timed out, could land
     * after the next generation is built. So tables whose truncation was not seen to end are never used again.
     */
    HandOver replaceTables(long now) {
        if (phase == Phase.IDLE) {
            // The write that records its end was applied late.
            return this;
        }
        long stamp = stampAfter(lastStamp, now);
        Map<Slot, String> replaced = new TreeMap<>(suffixes);
        replaced.put(idleTables().slot(), "_" + stamp);
        return new HandOver(legal(Phase.IDLE), served, null, replaced, lastNumber, stamp);
    }

    private boolean isAt(Phase expected, long generation) {
        return phase == expected && isNext(generation);
    }

    private HandOver to(Phase next, @Nullable Served nextServed, @Nullable Generation nextOther) {
        return new HandOver(legal(next), nextServed, nextOther, suffixes, lastNumber, lastStamp);
    }

    private Phase legal(Phase next) {
        if (!phase.successors().contains(next)) {
            throw new IllegalStateException("the hand-over cannot go from " + phase + " to " + next);
        }
        return next;
    }

    @Override
    public String toString() {
        return phase + " (serving "
                + (served == null ? "nothing" : served.generation.number() + (served.published ? "" : ", unpublished"))
                + "; " + (other == null ? "nothing" : other.number()) + " in slot "
                + idleTables().slot() + idleTables().suffix() + ")";
    }
}
