package dev.turnout.storage.control;

import dev.turnout.core.flow.Cost;
import dev.turnout.storage.cassandra.Cassandra;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What each view and source has cost since the serving query started. */
public record Costs(Map<String, Cost> byName) {
    private static final String NAME = "serving";

    public static Costs read(Cassandra cassandra) {
        return notes(cassandra).get(NAME).orElse(new Costs(Map.of()));
    }

    public void write(Cassandra cassandra) {
        notes(cassandra).put(NAME, this);
    }

    private static Notes<Costs> notes(Cassandra cassandra) {
        return new Notes<>(cassandra, "costs", Costs.class);
    }

    /** The dearest first. Turnout's own views, whose names start with an underscore, are left out. */
    public List<Map.Entry<String, Cost>> ranked() {
        return byName.entrySet().stream()
                .filter(entry -> !entry.getKey().startsWith("_"))
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().nanos()))
                .toList();
    }

    /** A view's or a source's cost in words; empty if it has cost nothing. */
    public String describe(String name) {
        Cost cost = byName.get(name);
        return cost == null ? "" : describe(share(cost), cost);
    }

    public static String describe(double share, Cost cost) {
        return String.format(
                Locale.ROOT,
                "%.0f%% of the time, %,d rows in, %,d out, %,d KiB of state",
                100 * share,
                cost.rowsIn(),
                cost.rowsOut(),
                (cost.stateBytes() + 1023) / 1024);
    }

    /** A cost's share of all the time, from 0 to 1. */
    public double share(Cost cost) {
        return cost.nanos()
                / Math.max(
                        1.0, byName.values().stream().mapToDouble(Cost::nanos).sum());
    }
}
