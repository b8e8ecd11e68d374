package dev.turnout.speed.steps;

import dev.turnout.engine.Broadcasts;
import dev.turnout.engine.Folder;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.state.StateStore;
import org.apache.spark.sql.execution.streaming.state.StateStoreConf;
import org.apache.spark.sql.execution.streaming.state.StateStoreId;
import org.apache.spark.sql.execution.streaming.state.StateStoreProviderId;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Env;
import org.rocksdb.Priority;

/** A query's state: one of Spark's state stores for each level and partition, with a version for each micro-batch. */
record Stores(String folder, Broadcast<Stores.Local> local) implements Serializable {
    private static final String SNAPSHOT_INTERVAL = "spark.sql.streaming.stateStore.minDeltasForSnapshot";
    private static final int INTERVALS = 23;

    /** One part in so many of the heap is for the {@link RecentValues} of a query's stores. */
    private static final int PARTS_OF_HEAP = 12;

    private static final StructType BYTES = new StructType().add("bytes", DataTypes.BinaryType);

    /** What each executor has one of. */
    static final class Local implements Serializable {
        private static final long serialVersionUID = 1;
        private final SerializableConfiguration hadoop;
        private final List<StateStoreConf> settings;
        private transient @Nullable Map<StateStoreProviderId, StoreMemory> memories;

        Local(SerializableConfiguration hadoop, List<StateStoreConf> settings) {
            this.settings = settings;
            this.hadoop = hadoop;
        }

        synchronized StoreMemory memoryOf(StateStoreProviderId store) {
            memories = memories == null ? new HashMap<>() : memories;
            return memories.computeIfAbsent(store, same -> new StoreMemory());
        }
    }

    static Stores in(Folder folder, SparkSession spark) {
        return new Stores(
                folder.uri(),
                Broadcasts.of(
                        spark,
                        new Local(
                                new SerializableConfiguration(
                                        spark.sessionState().newHadoopConf()),
                                staggered(spark.sessionState().conf()))));
    }

    /** A snapshot syncs several files while its micro-batch waits. With intervals that differ, the stores seldom take theirs at once. */
    private static List<StateStoreConf> staggered(SQLConf session) {
        return IntStream.range(0, INTERVALS)
                .mapToObj(each -> {
                    SQLConf conf = session.clone();
                    conf.setConfString(
                            SNAPSHOT_INTERVAL, Integer.toString(session.stateStoreMinDeltasForSnapshot() + 3 * each));
                    return new StateStoreConf(conf, scala.collection.immutable.Map$.MODULE$.empty());
                })
                .toList();
    }

    /** @param run Spark unloads a run's stores when it stops */
    StateStoreProviderId id(UUID run, Place place, int partition) {
        return new StateStoreProviderId(
                new StateStoreId(folder, place.store(), partition, StateStoreId.DEFAULT_STORE_NAME()), run);
    }

    /**
     * A store as the micro-batch before left it. Unless the present task commits it, it stays so.
     *
     * @param steps how many the query has, each with a store in every partition
     */
    KeyState open(MicroBatch microBatch, Place place, int partition, int partitions, int steps) {
        long version = microBatch.number() - place.firstMicroBatch();
        StateStoreProviderId id = id(microBatch.run(), place, partition);
        StateStoreConf settings = local.value().settings.get((partitions * place.store() + partition) % INTERVALS);
        StateStore store = org.apache.spark.sql.execution.streaming.state.StateStore$.MODULE$.get(
                id, BYTES, BYTES, 0, version, settings, local.value().hadoop.value());
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> {
            if (!store.hasCommitted()) {
                store.abort();
            }
        });
        // A task waits for the flush after a large micro-batch, and by default all stores share one thread for that.
        Env.getDefault().incBackgroundThreadsIfNeeded(Runtime.getRuntime().availableProcessors(), Priority.HIGH);
        return new KeyState(
                store,
                local.value().memoryOf(id),
                Runtime.getRuntime().maxMemory() / PARTS_OF_HEAP / steps / partitions);
    }
}
