package dev.turnout.speed;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.control.Generation;
import dev.turnout.storage.control.Progress;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.OffsetSeq;
import org.apache.spark.sql.execution.streaming.OffsetSeqLog;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.jspecify.annotations.Nullable;

/** One run of one generation's streaming query. */
final class GenerationQuery {
    private static final long NEVER = Long.MAX_VALUE;

    /** Spark plans every micro-batch anew, and this plan has nothing to gain from any of these. */
    private static final Map<String, String> LEAN_PLANNING = Map.of(
            "spark.sql.adaptive.enabled",
            "false",
            "spark.sql.constraintPropagation.enabled",
            "false",
            "spark.sql.subexpressionElimination.enabled",
            "false",
            "spark.sql.ui.explainMode",
            "simple");

    private final SpeedLayer.Context context;
    private final Generation generation;
    private final Connector connector;
    private final List<RowEncoder> outputs;
    private final OffsetSeqLog offsetLog;
    private final StreamingQuery query;

    /** Held for a whole micro-batch, so that publishing starts between two. */
    private final ReentrantLock microBatchLock = new ReentrantLock(true);

    private volatile @Nullable Progress begun;
    private long publishingFrom = NEVER;
    private volatile boolean publishing;
    private volatile @Nullable Progress done;

    GenerationQuery(SpeedLayer.Context context, Generation generation, boolean publishing) {
        this.context = context;
        this.generation = generation;
        this.publishing = publishing;
        connector = new Connector(context.settings().cassandra());
        SparkSession spark = context.spark().newSession();
        spark.conf()
                .set("spark.sql.shuffle.partitions", context.settings().speed().partitions());
        LEAN_PLANNING.forEach(spark.conf()::set);
        Snapshot snapshot = new Snapshot(spark, context.settings(), generation.number());
        Snapshot.Manifest manifest =
                snapshot.manifest().orElseThrow(() -> new BrokenGenerationException("its checkpoint folder is gone"));
        if (!manifest.isCurrent()) {
            throw new BrokenGenerationException("another version of Turnout built it");
        }
        outputs = manifest.definitions().encoders(context.settings());
        context.topics().createCompacted(outputs.stream().map(RowEncoder::topic).toList());
        begun = Progress.read(context.cassandra(), generation, Progress.Stage.BEGUN)
                .orElse(null);
        offsetLog =
                new OffsetSeqLog(spark, snapshot.checkpoint().resolve("offsets").uri());
        requireSameTopics();
        Offsets start = generation
                .cut()
                .offsets()
                .forPartitionsOf(context.topics().ends(generation.cut().topics().keySet()));

        try {
            query = StreamingViews.of(spark, context.settings(), generation, snapshot, manifest, start)
                    .writeStream()
                    .queryName("generation-" + generation.number())
                    .option("checkpointLocation", snapshot.checkpoint().uri())
                    .outputMode(OutputMode.Append())
                    .foreachBatch((VoidFunction2<Dataset<byte[]>, Long>) this::write)
                    .start();
        } catch (TimeoutException e) {
            throw new TurnoutException("the query's previous run has not stopped", e);
        }
    }

    private void write(Dataset<byte[]> updates, long microBatch) throws InterruptedException {
        microBatchLock.lockInterruptibly();
        try {
            Offsets end = offsetsOf(offsetLog.get(microBatch).get());
            // The offsets were logged before this check. If it passes, any successor repeats this very micro-batch.
            context.lease().read();
            requireSameTopics();
            requireContinuation(microBatch, end);
            Progress progress = new Progress(generation.number(), microBatch, end, System.currentTimeMillis());
            progress.write(context.cassandra(), generation, Progress.Stage.BEGUN);
            begun = progress;
            if (publishing && publishingFrom == NEVER) {
                publishingFrom = microBatch;
            }
            // Until it serves, it takes turns with the serving query as batch work does.
            updates.sparkSession()
                    .sparkContext()
                    .setLocalProperty("spark.scheduler.pool", publishing ? Sparks.SPEED_POOL : "default");
            updates.foreachPartition(new MicroBatchWriter(
                    connector, generation, context.settings().kafka(), outputs, microBatch, publishingFrom));
            progress = new Progress(generation.number(), microBatch, end, System.currentTimeMillis());
            progress.write(context.cassandra(), generation, Progress.Stage.DONE);
            done = progress;
        } finally {
            microBatchLock.unlock();
        }
    }

    private static Offsets offsetsOf(OffsetSeq logged) {
        return Offsets.ofSparkJson(logged.offsets().head().get().json());
    }

    /** Once it has stopped: a point beyond which neither it nor a former holder has written, if one is known. */
    Optional<Offsets> furthest() {
        Progress last = begun;
        if (last == null) {
            return Optional.empty();
        }
        if (done != null) {
            // It has repeated whatever a former holder had under way.
            return Optional.of(last.offsets());
        }
        var logged = offsetLog.getLatest();
        return logged.isEmpty()
                ? Optional.empty()
                : Optional.of(offsetsOf(logged.get()._2())).filter(end -> end.covers(last.offsets()));
    }

    /** A checkpoint that lost its tail would cut the log differently, and serve older values as newer. */
    private void requireContinuation(long microBatch, Offsets end) {
        Progress last = begun;
        boolean continues = last == null
                ? microBatch == 0
                : microBatch == last.microBatch()
                        ? end.equals(last.offsets())
                        : microBatch == last.microBatch() + 1 && end.covers(last.offsets());
        if (!continues) {
            throw new BrokenGenerationException("its checkpoint does not match what was written to Cassandra");
        }
    }

    void requireSameTopics() {
        Map<String, String> ids = context.topics().ids(generation.cut().topics().keySet());
        generation.cut().topics().forEach((name, topic) -> {
            if (!topic.id().equals(ids.get(name))) {
                throw new BrokenGenerationException("the topic " + name + " was deleted");
            }
        });
    }

    /** Runs an action when no micro-batch is under way, unless that takes too long. Returns whether it did. */
    boolean betweenMicroBatches(Duration patience, Runnable action) {
        try {
            if (!microBatchLock.tryLock(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                return false;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TurnoutException("interrupted while waiting for a micro-batch", e);
        }
        try {
            action.run();
            return true;
        } finally {
            microBatchLock.unlock();
        }
    }

    private void betweenMicroBatches(Runnable action) {
        microBatchLock.lock();
        try {
            action.run();
        } finally {
            microBatchLock.unlock();
        }
    }

    /** From the next micro-batch on, changes go to the public tables too. Returns when none is under way without. */
    void startPublishing() {
        if (!publishing) {
            betweenMicroBatches(() -> publishing = true);
        }
    }

    /** Kafka has no write timestamps to settle a race by, so micro-batches wait meanwhile. */
    void reconcileOutputs() {
        if (!outputs.isEmpty()) {
            betweenMicroBatches(
                    () -> Reconciliation.run(query.sparkSession(), context.settings(), generation, outputs));
        }
    }

    Optional<Progress> done() {
        return Optional.ofNullable(done);
    }

    Optional<Throwable> failure() {
        return query.isActive()
                ? Optional.empty()
                : Optional.of(
                        query.exception().isDefined()
                                ? query.exception().get()
                                : new TurnoutException("the query stopped"));
    }

    Map<String, Double> figures() {
        StreamingQueryProgress last = query.lastProgress();
        if (last == null) {
            return Map.of();
        }
        double stateBytes = Arrays.stream(last.stateOperators())
                .mapToDouble(
                        state -> state.memoryUsedBytes() + state.customMetrics().getOrDefault("rocksdbSstFileSize", 0L))
                .sum();
        return Map.of("state_bytes", stateBytes, "micro_batch_seconds", last.batchDuration() / 1000.0);
    }

    void stop() {
        try {
            query.stop();
        } catch (TimeoutException e) {
            throw new TurnoutException("the query of generation " + generation.number() + " does not stop", e);
        }
        query.sparkSession().streams().resetTerminated();
    }
}
