package dev.turnout.storage.cassandra;

import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import dev.turnout.core.flow.ListChange;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.ViewRow;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.SlotTables;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes one generation's rows. Values are absolute and their timestamp is the micro-batch's, so a write that is
 * repeated changes nothing and one that is delayed replaces nothing newer.
 */
public final class ViewWriter {
    private static final int BATCH_CHARACTERS = 64 * 1024;

    private final Cassandra cassandra;
    private final Writes writes;
    private final Generation generation;
    private final long timestamp;
    private final String insertRow;
    private final String insertLeaders;

    private ViewWriter(Cassandra cassandra, Writes writes, Generation generation, String table, long timestamp) {
        this.cassandra = cassandra;
        this.writes = writes;
        this.generation = generation;
        this.timestamp = timestamp;
        insertRow = "INSERT INTO " + ViewReader.table(generation, table)
                + " (generation, view_name, scope, shard, row_key, measure, columns) VALUES (?, ?, ?, ?, ?, ?, ?)";
        insertLeaders = "INSERT INTO " + ViewReader.table(generation, "leaders")
                + " (generation, view_name, scope, top_rows) VALUES (?, ?, ?, ?)";
    }

    public static ViewWriter batch(Cassandra cassandra, Writes writes, Generation generation) {
        return new ViewWriter(cassandra, writes, generation, "batchview", generation.stamp());
    }

    public static ViewWriter realtime(Cassandra cassandra, Writes writes, Generation generation, long microBatch) {
        return new ViewWriter(cassandra, writes, generation, "realtimeview", generation.timestampOf(microBatch));
    }

    public void rows(String view, String scope, List<RowChange> changes) {
        PreparedStatement insert = cassandra.prepare(insertRow);
        String stored = generation.storedName(view);
        int shards = ViewReader.shards(scope);
        Map<Integer, List<RowChange>> byShard =
                changes.stream().collect(Collectors.groupingBy(change -> ViewReader.shard(change.key(), shards)));
        byShard.forEach((shard, rows) -> {
            BoundStatement partition = insert.bind(generation.number(), stored, scope, shard);
            List<BoundStatement> batch = new ArrayList<>();
            int characters = 0;
            for (RowChange change : rows) {
                ViewRow row = requireNonNullElse(change.row(), new ViewRow(change.key(), 0, ""));
                batch.add(bound(partition, row));
                characters += 100 + row.json().length();
                if (characters > BATCH_CHARACTERS) {
                    writes.send(batch, timestamp);
                    batch = new ArrayList<>();
                    characters = 0;
                }
            }
            writes.send(batch, timestamp);
        });
    }

    /** Looking up a codec for each of seven values would cost more than all else that is done for a row. */
    private static BoundStatement bound(BoundStatement partition, ViewRow row) {
        return new BoundStatementBuilder(partition)
                .setBytesUnsafe(4, Cassandra.text(row.key()))
                .setBytesUnsafe(5, ByteBuffer.allocate(Long.BYTES).putLong(0, row.measure()))
                .setBytesUnsafe(6, Cassandra.text(row.json()))
                .build();
    }

    /** A top list or a shortlist, as one value. */
    public void list(String view, String scope, byte[] rows) {
        writes.send(
                List.of(cassandra
                        .prepare(insertLeaders)
                        .bind(generation.number(), generation.storedName(view), scope, ByteBuffer.wrap(rows))),
                timestamp);
    }

    /** Waits until all is written. */
    public void flush() {
        writes.flush();
    }

    /** Puts a seal in each of the generation's tables, before anything else; see {@link ViewReader#isSealed}. */
    public static void seal(Cassandra cassandra, Generation generation) {
        List<RowChange> seal = List.of(RowChange.to(new ViewRow(ViewReader.SEAL, 0, "{}")));
        try (Writes writes = new Writes(cassandra)) {
            batch(cassandra, writes, generation).rows(ViewReader.SEAL, ViewReader.SEAL, seal);
            realtime(cassandra, writes, generation, -1).rows(ViewReader.SEAL, ViewReader.SEAL, seal);
            batch(cassandra, writes, generation).list(ViewReader.SEAL, ViewReader.SEAL, ListChange.valueOf(List.of()));
        }
    }

    /** In place of TRUNCATE: deletes every partition of the generations up to this one. Compaction then frees the disk. */
    public static void sweep(Cassandra cassandra, SlotTables tables, long lastGeneration) {
        try (Writes writes = new Writes(cassandra)) {
            for (String stem : SlotTables.STEMS) {
                String key = "generation, view_name, scope" + (stem.equals("leaders") ? "" : ", shard");
                String table = " FROM turnout." + tables.name(stem);
                PreparedStatement delete =
                        cassandra.prepare("DELETE" + table + " WHERE " + key.replace(",", " = ? AND") + " = ?");
                cassandra.read("SELECT DISTINCT " + key + table).forEachRemaining(partition -> {
                    if (partition.getLong(0) <= lastGeneration) {
                        // No generation's number is used twice, so the tombstone may outdate any write.
                        writes.send(
                                List.of(delete.bind(IntStream.range(0, partition.size())
                                        .mapToObj(partition::getObject)
                                        .toArray())),
                                Long.MAX_VALUE);
                    }
                });
            }
        }
    }

    /** TRUNCATE takes rows away one replica and one file at a time, so the seal must be gone before it starts. */
    public static void unseal(Cassandra cassandra, Generation generation) {
        cassandra.execute(
                "DELETE FROM " + ViewReader.table(generation, "batchview")
                        + " USING TIMESTAMP ? WHERE generation = ? AND view_name = ? AND scope = ? AND shard = ?",
                generation.stamp(),
                generation.number(),
                ViewReader.SEAL,
                ViewReader.SEAL,
                ViewReader.shard(ViewReader.SEAL, ViewReader.shards(ViewReader.SEAL)));
    }
}
