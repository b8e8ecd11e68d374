package dev.turnout.speed;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.handover.Generation;
import java.util.Map;
import java.util.stream.Collectors;

/** Brings the public tables over to a generation that has just begun to serve. */
final class Publication {
    private Publication() {}

    /**
     * Safe beside running micro-batches: each list is written with the timestamp of the micro-batch that made it,
     * so it cannot replace a newer one.
     */
    static void publishAll(Cassandra cassandra, Generation generation) {
        ViewReader reader = new ViewReader(cassandra, generation);
        Map<String, RankTable> tables = generation.publicViews().stream()
                .collect(Collectors.toMap(ViewShape::name, view -> new RankTable(cassandra, view)));

        try (Writes writes = new Writes(cassandra)) {
            reader.eachTopList(tables.keySet(), Integer.MAX_VALUE, list -> requireNonNull(tables.get(list.view()))
                    .write(writes, list.scope(), null, list.rows(), list.timestamp()));
            writes.flush();
            reader.requireSealed();
            // What is older than the generation now belongs to scopes that it does not have.
            tables.values().forEach(table -> table.clear(writes, generation.stamp() - 1));
        }
    }

    /** After the micro-batch that took on the generation's last addition: takes away the scopes that only a retired view had. */
    static void clearRetired(Cassandra cassandra, Generation generation, long microBatch) {
        try (Writes writes = new Writes(cassandra)) {
            generation.lastAdded().views().stream()
                    .filter(generation::reusesTableOf)
                    .forEach(view ->
                            new RankTable(cassandra, view).clear(writes, generation.timestampOf(microBatch) - 1));
        }
    }
}
