package dev.turnout.speed;

import dev.turnout.core.flow.Cell;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.control.Generation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
                .collect(Collectors.toMap(ViewShape::name, view -> new RankTable(cassandra, view.topTable())));
        Set<Cell> published = new HashSet<>();
        try (Writes writes = new Writes(cassandra)) {
            reader.eachTopList(list -> {
                RankTable table = tables.get(list.view());
                if (table != null) {
                    table.write(writes, list.scope(), null, list.rows(), list.timestamp());
                    published.add(new Cell(list.view(), list.scope(), ""));
                }
            });
            tables.forEach((view, table) -> table.eachScope(scope -> {
                if (!published.contains(new Cell(view, scope, ""))) {
                    table.write(writes, scope, null, List.of(), generation.stamp());
                }
            }));
        }
    }
}
