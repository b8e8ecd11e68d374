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
    private static final StructType BYTES = new StructType().add("bytes", DataTypes.BinaryType);

    /** What each executor has one of. */
    static final class Local implements Serializable {
        private static final long serialVersionUID = 1;
        private final SerializableConfiguration hadoop;
        private final List<StateStoreConf> settings;
        private transient @Nullable Map<StateStoreProviderId, KnownKeys> keys;

        Local(SerializableConfiguration hadoop, List<StateStoreConf> settings) {
            this.settings = settings;
            this.hadoop = hadoop;
        }

        synchronized KnownKeys keysOf(StateStoreProviderId store) {
            if (keys == null) {
                keys = new HashMap<>();
                // A task waits for the flush after a large micro-batch, and by default all stores share one thread for
                // that.
                Env.getDefault()
                        .incBackgroundThreadsIfNeeded(Runtime.getRuntime().availableProcessors(), Priority.HIGH);
            }
            return keys.computeIfAbsent(store, same -> new KnownKeys());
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

    /** A store as the micro-batch before left it. Unless the present task commits it, it stays so. */
    KeyState open(UUID run, Place place, int partition, long microBatch) {
        long version = microBatch - place.firstMicroBatch();
        StateStoreProviderId id = id(run, place, partition);
        StateStoreConf settings = local.value().settings.get((2 * place.store() + partition) % INTERVALS);
        StateStore store = org.apache.spark.sql.execution.streaming.state.StateStore$.MODULE$.get(
                id, BYTES, BYTES, 0, version, settings, local.value().hadoop.value());
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> {
            if (!store.hasCommitted()) {
                store.abort();
            }
        });
        // An executor that did not run every micro-batch so far cannot know the keys.
        KnownKeys keys = local.value().keysOf(id);
        return new KeyState(store, keys.covers(version) ? keys : null);
    }
}
