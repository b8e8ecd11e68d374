package dev.turnout.storage.control;

import dev.turnout.core.plan.Step;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.handover.Generation;
import java.util.List;

/** The graph of each slot's generation, for those who do not have the code that it runs. */
public record Outlines(Cassandra cassandra) {
    public void write(Generation generation, List<Step> steps) {
        notes().put(generation.slot().name(), steps.toArray(Step[]::new), generation.stamp() + generation.added());
    }

    public List<Step> read(Generation generation) {
        return notes().get(generation.slot().name()).map(List::of).orElse(List.of());
    }

    private Notes<Step[]> notes() {
        return new Notes<>(cassandra, "outlines", Step[].class);
    }
}
