package dev.turnout.bench.simulation;

import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.handover.Progress;
import dev.turnout.storage.handover.SlotTables;
import dev.turnout.storage.kafka.Offsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * What the servers hold. The log is one partition of inserts, so a count is an offset. The view has a row that every
 * record changes, a row that every tenth does, a top list, a public table and an output topic.
 */
final class Stores {
    static final String EVERY = "every";
    static final String TENTH = "tenth";
    static final String SEAL = "seal";

    /** Followed by a revision of the catalogue, it is the row of the view that came with that, which every record changes. */
    static final String NEWEST = "view ";

    /** Half of the additions retire the views of the revisions before them. */
    static final ViewShape REPLACED = ViewShape.internal(NEWEST, ViewShape.Exposure.PUBLIC, List.of());

    private static final TopicPartition LOG = new TopicPartition("log", 0);

    final Sabotage sabotage;
    final SimulatedMaster master;
    long logEnd = 1;
    long catalogue;

    /** The last value on the output topic. */
    long topic;

    long topicWrites;

    /** That of the newest producer of each lane. */
    final Map<Integer, Long> epochs = new HashMap<>();

    Control control = Control.START;
    long revision;
    final Map<Layer, Held> leases = new EnumMap<>(Layer.class);
    final Map<String, Table> tables = new TreeMap<>();
    final Table publicTable = new Table();
    final Map<String, Progress> progress = new HashMap<>();
    final Map<Long, Checkpoint> checkpoints = new TreeMap<>();

    /** While it is set, what is built can never be published, as with a view that a schema registry refuses. */
    boolean badDefinition;

    record Held(String copy, long until) {}

    record Value(long count, long timestamp) {}

    /** The later timestamp wins, as in Cassandra. */
    static final class Table {
        final Map<String, Value> rows = new HashMap<>();

        void put(String key, long count, long timestamp) {
            rows.merge(key, new Value(count, timestamp), (old, now) -> now.timestamp >= old.timestamp ? now : old);
        }

        Optional<Value> get(String key) {
            return Optional.ofNullable(rows.get(key));
        }
    }

    /** Where each logged micro-batch ends, and the last that was committed. */
    static final class Checkpoint {
        final List<Long> ends = new ArrayList<>();
        /** The micro-batch that took on each addition. */
        final List<Integer> additions = new ArrayList<>();

        final boolean unpublishable;
        final long catalogue;
        long committed = -1;

        Checkpoint(boolean unpublishable, long catalogue) {
            this.catalogue = catalogue;
            this.unpublishable = unpublishable;
        }
    }

    Stores(Sabotage sabotage) {
        this.sabotage = sabotage;
        master = new SimulatedMaster(sabotage);
    }

    static Offsets offsets(long end) {
        return new Offsets(Map.of(LOG.topic(), Map.of(0, end)));
    }

    static long end(Offsets offsets) {
        return offsets.at(LOG);
    }

    static long count(String key, long end) {
        return key.equals(TENTH) ? end / 10 : end;
    }

    String name(SlotTables slot, String stem) {
        return (sabotage == Sabotage.TABLE_FENCE ? new SlotTables(slot.slot(), "") : slot).name(stem);
    }

    Table table(SlotTables slot, String stem) {
        Table table = tables.get(name(slot, stem));
        if (table == null) {
            throw new Scheduler.Failure("there is no table " + name(slot, stem));
        }
        return table;
    }

    void put(Generation generation, String stem, String key, long count, long timestamp) {
        table(generation.tables(), stem).put(generation.number() + key, count, timestamp);
    }

    Optional<Value> get(Generation generation, String stem, String key) {
        return Optional.ofNullable(tables.get(name(generation.tables(), stem)))
                .flatMap(table -> table.get(generation.number() + key));
    }

    boolean isSealed(Generation generation) {
        return sabotage == Sabotage.SEAL
                || SlotTables.STEMS.stream()
                        .allMatch(stem -> get(generation, stem, SEAL).isPresent());
    }
}
