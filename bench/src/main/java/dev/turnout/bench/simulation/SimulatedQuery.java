package dev.turnout.bench.simulation;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Cost;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.MicroBatches;
import dev.turnout.storage.handover.SpeedSide;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A streaming query as Spark runs one: it logs a micro-batch's offsets, writes, and commits. */
final class SimulatedQuery implements SpeedSide.Query {
    private final SimulatedSpeed speed;
    private final Copy copy;
    private final Generation generation;
    private final MicroBatches microBatches;
    private final SimulatedOutputs outputs;
    private final Scheduler.Actor actor;
    private @Nullable Throwable failure;
    private int next = -1;
    private boolean locked;
    private Generation asked;
    private int added;

    SimulatedQuery(SimulatedSpeed speed, Generation generation) {
        this.speed = speed;
        this.generation = generation;
        copy = speed.copy();
        asked = generation;
        added = copy.get("read the checkpoint", () -> {
            Stores.Checkpoint checkpoint = speed.checkpoint(generation);
            return (int) checkpoint.additions.stream()
                    .filter(microBatch -> microBatch <= checkpoint.committed)
                    .count();
        });
        microBatches = new MicroBatches(speed.tenure(), copy, generation);
        outputs = new SimulatedOutputs(copy, speed.tenure(), generation);
        if (speed.tenure().read().handOver().isServing(generation.number())) {
            microBatches.inStepAtStart(lastLogged(), lastCommitted()).ifPresent(outputs::resume);
        }
        actor = copy.scheduler.spawn(copy.host, this::step);
    }

    private void step() {
        try {
            if (!locked) {
                microBatch();
            }
        } catch (TurnoutException e) {
            failure = e;
            actor.ended = true;
        }
    }

    private void microBatch() {
        Stores.Checkpoint checkpoint = copy.get("read the checkpoint", () -> speed.checkpoint(generation));
        if (next < 0) {
            next = checkpoint.ends.size() - (checkpoint.committed == checkpoint.ends.size() - 1 ? 0 : 1);
        }
        long from = next == 0 ? Stores.end(generation.cut().offsets()) : checkpoint.ends.get(next - 1);
        if (next == checkpoint.ends.size() && !log(checkpoint, from)) {
            return;
        }
        long end = checkpoint.ends.get(next);
        requireRunning();
        int additions = (int) checkpoint.additions.stream()
                .filter(microBatch -> microBatch <= next)
                .count();
        if (additions > asked.additions().size()) {
            throw new Scheduler.Failure("another query has logged this micro-batch");
        }
        microBatches.run(next, Stores.offsets(end), publishingFrom -> {
            requireRunning();
            // Tasks may outlive their query, so these go on after a stop.
            write(from, end, generation.timestampOf(next), publishingFrom != MicroBatches.NEVER);
            if (end > from || checkpoint.additions.contains(next)) {
                writeViews(additions, end, generation.timestampOf(next));
            }
            if (end > from && publishingFrom != MicroBatches.NEVER) {
                outputs.write(next, end);
            }
            requireRunning();
            return outputs.verifiedIds();
        });
        added = additions;
        checkpoint.committed = copy.get("commit", () -> Math.max(checkpoint.committed, next));
        next++;
    }

    /** The view of each revision since the last that retired those before it. */
    private void writeViews(int additions, long end, long timestamp) {
        for (int each = additions; each >= 0; each--) {
            String view = Stores.NEWEST
                    + (each == 0
                            ? speed.checkpoint(generation).catalogue
                            : asked.with(each).catalogue());
            copy.put("write a row", () -> copy.stores.put(generation, "realtimeview", view, end, timestamp));
            if (each > 0 && !asked.additions().get(each - 1).retired().isEmpty()) {
                return;
            }
        }
    }

    /** False if there is nothing to do. A first micro-batch runs even without records. */
    private boolean log(Stores.Checkpoint checkpoint, long from) {
        if (asked.showsRetired(checkpoint.additions.size()) && copy.stores.sabotage != Sabotage.RETIREMENT) {
            return false;
        }
        boolean adds = next > 0
                && checkpoint.additions.size() < asked.additions().size()
                && from
                        >= Stores.end(asked.additions()
                                .get(checkpoint.additions.size())
                                .cut()
                                .offsets());
        long end = adds ? from : Math.min(copy.stores.logEnd, from + (copy.scheduler.oneIn(3) ? 3 : 1000));
        return (end > from || next == 0 || adds)
                && copy.get("log offsets", () -> {
                    requireRunning();
                    if (checkpoint.ends.size() != next) {
                        throw new Scheduler.Failure("another query has logged this micro-batch");
                    }
                    if (adds) {
                        checkpoint.additions.add(next);
                    }
                    return checkpoint.ends.add(end);
                });
    }

    private void write(long from, long end, long timestamp, boolean publishing) {
        Stores stores = copy.stores;
        for (String key : List.of(Stores.EVERY, Stores.TENTH)) {
            if (Stores.count(key, end) != Stores.count(key, from)) {
                copy.put(
                        "write a row",
                        () -> stores.put(generation, "realtimeview", key, Stores.count(key, end), timestamp));
            }
        }
        if (end > from) {
            copy.put("write leaders", () -> stores.put(generation, "leaders", Stores.EVERY, end, timestamp));
        }
        if (end > from && publishing) {
            copy.put("write the public table", () -> stores.publicTable.put(Stores.EVERY, end, timestamp));
        }
    }

    private void requireRunning() {
        if (actor.ended) {
            throw new Scheduler.Failure("interrupted");
        }
    }

    @Override
    public MicroBatches microBatches() {
        return microBatches;
    }

    @Override
    public long lastLogged() {
        return copy.get(
                "read the offset log", () -> speed.checkpoint(generation).ends.size() - 1);
    }

    @Override
    public long lastCommitted() {
        return copy.get("read the commit log", () -> speed.checkpoint(generation).committed);
    }

    @Override
    public void betweenMicroBatches(Runnable action) {
        if (!actor.busy) {
            locked = true;
            try {
                action.run();
            } finally {
                locked = false;
            }
        }
    }

    @Override
    public boolean reconcileOutputs() {
        outputs.reconcile(action -> betweenMicroBatches(() -> {
            if (microBatches.isAtRest()) {
                action.accept(lastLogged());
            }
        }));
        return outputs.tried;
    }

    @Override
    public Optional<String> outputProblem() {
        return Optional.empty();
    }

    @Override
    public void requireSameTopics() {
        // The simulated log is never created anew.
    }

    @Override
    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public Map<String, Double> figures() {
        return Map.of();
    }

    @Override
    public void stop() {
        actor.ended = true;
    }

    @Override
    public Map<String, Cost> costs() {
        return Map.of();
    }

    @Override
    public void follow(Generation latest) {
        asked = latest;
    }

    @Override
    public int added() {
        return copy.stores.sabotage == Sabotage.ADDITION ? asked.additions().size() : added;
    }
}
