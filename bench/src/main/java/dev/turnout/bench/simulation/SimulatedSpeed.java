package dev.turnout.bench.simulation;

import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Progress;
import dev.turnout.storage.handover.SpeedSide;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Offsets;
import java.util.Optional;

/** The speed layer's work on the simulated servers. */
record SimulatedSpeed(Copy copy, Tenure tenure) implements SpeedSide.Work {
    @Override
    public SpeedSide.Query start(Generation generation) {
        copy.get("read the manifest", () -> checkpoint(generation));
        return new SimulatedQuery(this, generation);
    }

    Stores.Checkpoint checkpoint(Generation generation) {
        Stores.Checkpoint checkpoint = copy.stores.checkpoints.get(generation.number());
        if (checkpoint == null) {
            throw new Scheduler.Failure("the checkpoint is gone");
        }
        return checkpoint;
    }

    @Override
    public Offsets ends(Generation generation) {
        return copy.get("ask for the log's end", () -> Stores.offsets(copy.stores.logEnd));
    }

    @Override
    public Progress.Store progress() {
        return copy;
    }

    @Override
    public void publish(Generation generation) {
        if (copy.get("read the definitions", () -> checkpoint(generation).unpublishable)) {
            throw new Scheduler.Failure("409 Conflict");
        }
        Stores.Value top = copy.get("read leaders", () -> copy.stores.get(generation, "leaders", Stores.EVERY))
                .orElseThrow(() -> new Scheduler.Failure("emptied"));
        copy.put("publish", () -> copy.stores.publicTable.put(Stores.EVERY, top.count(), top.timestamp()));
    }

    @Override
    public boolean isStillPublished(Generation generation) {
        return true;
    }

    @Override
    public Optional<String> doubt(Generation generation) {
        return Optional.empty();
    }

    @Override
    public void warn(String what, Throwable failure) {
        copy.warn(what, failure);
    }
}
