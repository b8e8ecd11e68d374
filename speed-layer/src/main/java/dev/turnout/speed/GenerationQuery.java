package dev.turnout.speed;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Cost;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.engine.Definitions;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.Sparks;
import dev.turnout.speed.steps.StreamingViews;
import dev.turnout.speed.steps.TaskReport;
import dev.turnout.storage.cassandra.PublicTables;
import dev.turnout.storage.control.Hold;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.handover.BrokenGenerationException;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.MicroBatches;
import dev.turnout.storage.handover.SpeedSide;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.CommitLog;
import org.apache.spark.sql.execution.streaming.OffsetSeqLog;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryProgress;

/** One run of one generation's streaming query. */
final class GenerationQuery implements SpeedSide.Query {
    private static final Duration SHORT_MICRO_BATCH = Duration.ofSeconds(5);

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
    private final Tenure tenure;
    private final Generation generation;
    private final StreamingViews views;
    private final Outputs outputs;
    private final MicroBatches microBatches;
    private final OffsetSeqLog offsetLog;
    private final CommitLog commitLog;
    private final Lineage lineage;
    private final Hold hold;
    private final StreamingQuery query;
    private volatile Map<String, Cost> costs = Map.of();
    private final Map<String, Long> coldBytes;

    /** Held for a whole micro-batch. */
    private final ReentrantLock microBatchLock = new ReentrantLock(true);

    GenerationQuery(SpeedLayer.Context context, Tenure tenure, Generation generation) {
        this.context = context;
        this.tenure = tenure;
        this.generation = generation;
        hold = new Hold(context.cassandra());
        microBatches = new MicroBatches(tenure, new ProgressNotes(context.cassandra()), generation);

        SparkSession spark = context.spark().newSession();

        LEAN_PLANNING.forEach(spark.conf()::set);
        Snapshot snapshot = new Snapshot(spark, context.settings(), generation.number());
        Snapshot.Manifest manifest =
                snapshot.manifest().orElseThrow(() -> new BrokenGenerationException("its checkpoint folder is gone"));
        if (!manifest.isRunBy(context.builtIns())) {
            throw new BrokenGenerationException("another version of Turnout built it");
        }
        Definitions definitions = manifest.definitions();
        List<Outage> aside = microBatches.aside();
        Flow flow = definitions
                .flow(spark, context.settings(), context.builtIns(), snapshot, generation.without())
                .without(aside);
        lineage = flow.plan().lineage();
        List<RowEncoder> encoders =
                context.builtIns().encoders(context.settings(), definitions.catalogue(), definitions.outputs()).stream()
                        .filter(encoder -> aside.stream().noneMatch(outage -> outage.holds(encoder.view())))
                        .toList();
        outputs = new Outputs(
                context,
                tenure,
                generation,
                encoders,
                lineage,
                definitions.largestRows().values().stream().reduce(Integer.MAX_VALUE, Math::min));
        commitLog =
                new CommitLog(spark, snapshot.checkpoint().resolve("commits").uri());
        offsetLog =
                new OffsetSeqLog(spark, snapshot.checkpoint().resolve("offsets").uri());
        requireSameTopics();
        if (tenure.read().handOver().isServing(generation.number())) {
            microBatches.inStepAtStart(lastLogged(), lastCommitted()).ifPresent(outputs::resume);
        }
        coldBytes = manifest.coldBytes();
        views = new StreamingViews(
                spark, context.settings(), generation, snapshot, manifest, flow, outputs.sink(false));
        count(List.of());
        Offsets start =
                generation.cut().offsets().forPartitionsOf(context.topics().ends(generation.topics()));

        try {
            query = views.read(start)
                    .writeStream()
                    .queryName("generation-" + generation.number())
                    .option("checkpointLocation", snapshot.checkpoint().uri())
                    .outputMode(OutputMode.Append())
                    .foreachBatch((VoidFunction2<Dataset<Row>, Long>) this::write)
                    .start();
        } catch (TimeoutException e) {
            throw new TurnoutException("the query's previous run has not stopped", e);
        }
    }

    private void write(Dataset<Row> updates, long microBatch) throws InterruptedException {
        hold.honour();
        microBatchLock.lockInterruptibly();
        try {
            requireSameTopics();
            Offsets end = Offsets.ofSparkJson(
                    offsetLog.get(microBatch).get().offsets().head().get().json());
            microBatches.run(microBatch, end, publishingFrom -> {
                boolean serving = publishingFrom != MicroBatches.NEVER;
                if (microBatch == publishingFrom) {
                    new PublicTables(context.cassandra()).conform(generation, tenure::read);
                }
                var spark = updates.sparkSession().sparkContext();
                // Until it serves, it takes turns with the serving query as batch work does.
                spark.setLocalProperty("spark.scheduler.pool", serving ? Sparks.SPEED_POOL : "default");

                List<TaskReport> reports = views.run(updates, microBatch, publishingFrom, outputs.sink(serving));
                reports.forEach(report -> outputs.fellBehind(report.failures()));
                count(reports);
                return outputs.verifiedIds();
            });
        } finally {
            microBatchLock.unlock();
        }
    }

    /** Work adds up, while the size of the state is reported whole each time. */
    private void count(List<TaskReport> reports) {
        Map<String, Cost> next = new TreeMap<>();
        costs.forEach((name, cost) -> next.put(name, cost.plus(Cost.ofState(-cost.stateBytes()))));
        coldBytes.forEach((name, bytes) -> next.merge(name, Cost.ofState(bytes), Cost::plus));
        reports.forEach(report -> report.costs().forEach((name, cost) -> next.merge(name, cost, Cost::plus)));
        costs = next;
    }

    @Override
    public Map<String, Cost> costs() {
        return costs;
    }

    @Override
    public MicroBatches microBatches() {
        return microBatches;
    }

    @Override
    public long lastLogged() {
        var latest = offsetLog.getLatestBatchId();
        return latest.isEmpty() ? -1 : (Long) latest.get();
    }

    @Override
    public long lastCommitted() {
        var latest = commitLog.getLatestBatchId();
        return latest.isEmpty() ? -1 : (Long) latest.get();
    }

    @Override
    public void requireSameTopics() {
        Map<String, String> ids = context.topics().ids(generation.topics());
        generation.cut().topics().forEach((name, topic) -> {
            if (!topic.id().equals(ids.get(name))) {
                throw new BrokenGenerationException("the topic " + name + " was deleted");
            }
        });
    }

    @Override
    public void betweenMicroBatches(Runnable action) {
        try {
            if (!microBatchLock.tryLock(SHORT_MICRO_BATCH.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TurnoutException("interrupted while waiting for a micro-batch", e);
        }
        try {
            action.run();
        } finally {
            microBatchLock.unlock();
        }
    }

    @Override
    public boolean reconcileOutputs() {
        outputs.reconcile(
                query.sparkSession(),
                action -> betweenMicroBatches(() -> {
                    // After a micro-batch that failed half-way, a topic may be ahead of the rows, and must not go back.
                    if (microBatches.isAtRest()) {
                        action.accept(lastLogged());
                    }
                }));
        return outputs.hasTried();
    }

    @Override
    public Optional<String> outputProblem() {
        return outputs.problem();
    }

    @Override
    public Optional<Throwable> failure() {
        return query.isActive()
                ? Optional.empty()
                : Optional.of(
                        query.exception().isDefined()
                                ? lineage.explain(query.exception().get())
                                : new TurnoutException("the query stopped"));
    }

    @Override
    public Map<String, Double> figures() {
        StreamingQueryProgress last = query.lastProgress();
        if (last == null) {
            return Map.of();
        }
        double stateBytes = costs.values().stream().mapToLong(Cost::stateBytes).sum()
                - (double)
                        coldBytes.values().stream().mapToLong(Long::longValue).sum();
        return Map.of("state_bytes", stateBytes, "micro_batch_seconds", last.batchDuration() / 1000.0);
    }

    @Override
    public void stop() {
        try {
            query.stop();
        } catch (TimeoutException e) {
            throw new TurnoutException("the query of generation " + generation.number() + " does not stop", e);
        }
        query.sparkSession().streams().resetTerminated();
    }
}
