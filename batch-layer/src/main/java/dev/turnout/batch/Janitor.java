package dev.turnout.batch;

import com.datastax.oss.driver.api.core.DriverException;
import dev.turnout.core.TurnoutException;
import dev.turnout.engine.Snapshot;
import dev.turnout.storage.cassandra.PublicTables;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.HandOver;
import dev.turnout.storage.handover.SlotTables;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Removes what is left of generations that no longer serve. */
record Janitor(BatchLayer.Context context) {
    /** While a node is away the rows stay, until the slot's next turn. They belong to a generation that nobody reads. */
    void truncate(SlotTables tables, @Nullable Generation content) {
        try {
            if (content != null) {
                ViewWriter.unseal(context.cassandra(), content);
            }
            if (context.cassandra().nodes().snapshotOnTruncate()) {
                ViewWriter.sweep(context.cassandra(), tables, content == null ? 0 : content.number());
            } else if (!tables.names().stream().allMatch(context.cassandra()::truncate)) {
                LoggerFactory.getLogger(Janitor.class)
                        .info("Slot {} is not emptied now, since a Cassandra node is away", tables.slot());
            }
        } catch (DriverException e) {
            throw new TurnoutException(
                    "cannot truncate the tables of slot " + tables.slot() + ", so new ones will replace them: "
                            + TurnoutException.describe(e),
                    e);
        }
    }

    /** Everything is listed before the state is read. So after a pause, the lists hold nothing that a successor made. */
    void deleteUnused(Supplier<HandOver> latest) {
        List<Long> generations = Snapshot.existing(context.spark(), context.settings());
        Set<String> tables = new HashSet<>(Schema.slotTables(context.cassandra()));
        tables.addAll(new PublicTables(context.cassandra()).names());
        HandOver state = latest.get();
        tables.removeIf(state::needsTable);
        tables.forEach(table -> context.cassandra().alter("DROP TABLE IF EXISTS turnout." + table));
        generations.stream()
                .filter(generation -> !state.needsFilesOf(generation))
                .forEach(generation -> new Snapshot(context.spark(), context.settings(), generation).delete());
    }
}
