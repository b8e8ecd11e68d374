package dev.turnout.speed;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Cost;
import dev.turnout.core.plan.Addition;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.Sparks;
import dev.turnout.speed.steps.Position;
import dev.turnout.speed.steps.StreamingViews;
import dev.turnout.speed.steps.TaskReport;
import dev.turnout.storage.cassandra.PublicTables;
import dev.turnout.storage.cassandra.RejectTotals;
import dev.turnout.storage.control.Hold;
import dev.turnout.storage.control.Outlines;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.handover.Added;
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
    private final SparkSession spark;
    private final StreamingViews views;

    private final MicroBatches microBatches;
    private final OffsetSeqLog offsetLog;
    private final CommitLog commitLog;

    private final Hold hold;
    private final StreamingQuery query;
    private volatile Running running;

    /** With every addition that it has been asked for. */
    private volatile Generation asked;

    private volatile int added;
    private volatile Map<String, Cost> costs = Map.of();
    private volatile Map<String, Long> coldBytes;

    /** Held for a whole micro-batch. */
    private final ReentrantLock microBatchLock = new ReentrantLock(true);

    GenerationQuery(SpeedLayer.Context context, Tenure tenure, Generation generation) {
        this.context = context;
        this.tenure = tenure;
        asked = generation;
        hold = new Hold(context.cassandra());
        microBatches = new MicroBatches(tenure, new ProgressNotes(context.cassandra()), generation);

        spark = context.spark().newSession();

        LEAN_PLANNING.forEach(spark.conf()::set);
        Snapshot snapshot = new Snapshot(spark, context.settings(), generation.number());
        Snapshot.Manifest manifest =
                snapshot.manifest().orElseThrow(() -> new BrokenGenerationException("its checkpoint folder is gone"));
        if (!manifest.isRunBy(context.builtIns())) {
            throw new BrokenGenerationException("another version of Turnout built it");
        }

        commitLog =
                new CommitLog(spark, snapshot.checkpoint().resolve("commits").uri());
        offsetLog =
                new OffsetSeqLog(spark, snapshot.checkpoint().resolve("offsets").uri());
        long logged = lastLogged();
        long committed = lastCommitted();
        List<Long> additions = logged < 0 ? List.of() : endOf(logged).additions();
        if (additions.size() > generation.additions().size()) {
            throw new BrokenGenerationException("its checkpoint does not match what was written to Cassandra");
        }
        added = (int)
                additions.stream().filter(microBatch -> microBatch <= committed).count();
        running = Running.of(context, spark, tenure, generation.with(additions.size()), microBatches.aside());
        requireSameTopics();
        if (tenure.read().handOver().isServing(generation.number())) {
            microBatches.inStepAtStart(logged, committed).ifPresent(running.outputs()::resume);
        }
        coldBytes = manifest.coldBytes();
        running.flow().plan().additions().forEach(addition -> coldBytes = without(coldBytes, addition));
        views = new StreamingViews(
                spark,
                context.settings(),
                running.generation(),
                snapshot,
                manifest,
                running.flow(),
                additions,
                running.outputs().sink(false));
        count(List.of());
        Offsets start = generation
                .cut()
                .offsets()
                .forPartitionsOf(context.topics().ends(generation.with(0).topics()));
        try {
            query = views.read(start, this::addition)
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
            Position end = endOf(microBatch);
            if (end.additions().size() > running.generation().added()) {
                extend(end.additions());
            }
            requireSameTopics();
            Generation generation = running.generation();
            Outputs outputs = running.outputs();
            microBatches.run(microBatch, end.offsets(), publishingFrom -> {
                boolean serving = publishingFrom != MicroBatches.NEVER;
                if (microBatch == publishingFrom) {
                    new PublicTables(context.cassandra()).conform(generation, tenure::read);
                }
                if (end.additions().contains(microBatch)) {
                    new PublicTables(context.cassandra()).extend(generation, tenure::read);
                    new Outlines(context.cassandra())
                            .write(generation, running.flow().plan().outline());
                }
                // Until it serves, it takes turns with the serving query as batch work does.
                spark.sparkContext().setLocalProperty("spark.scheduler.pool", serving ? Sparks.SPEED_POOL : "default");

                List<TaskReport> reports = views.run(updates, microBatch, end, publishingFrom, outputs.sink(serving));
                reports.forEach(report -> outputs.fellBehind(report.failures()));
                if (end.additions().contains(microBatch)) {
                    Publication.clearRetired(context.cassandra(), generation, microBatch);
                }
                count(reports);
                return outputs.verifiedIds();
            });
            added = end.additions().size();
        } finally {
            microBatchLock.unlock();
        }
    }

    private Position endOf(long microBatch) {
        return Position.ofSparkJson(
                offsetLog.get(microBatch).get().offsets().head().get().json());
    }

    /** Where an addition decides the end of the next micro-batch. The first of all is left to load the initial state. */
    private Optional<Position> addition(Position from) {
        Generation latest = asked;
        int taken = from.additions().size();
        if (latest.showsRetired(taken)) {
            return Optional.of(from);
        }
        long last = taken < latest.additions().size() ? lastLogged() : -1;
        if (last < 0) {
            return Optional.empty();
        }
        // A reject or an outage may have come since the batch layer looked. A batch run then answers the request.
        Added next = latest.additions().get(taken);
        return from.taking(next, last + 1)
                .filter(end -> (next.retired().isEmpty() || microBatches.aside().isEmpty())
                        && !new RejectTotals(context.cassandra(), latest).countAny(next.totals()));
    }

    /** Between two micro-batches, so the topics that equalled their views still do, unless those are retired. */
    private void extend(List<Long> additions) {
        tenure.read();
        Running next = Running.of(context, spark, tenure, asked.with(additions.size()), microBatches.aside());
        next.outputs()
                .resume(running.outputs().verifiedIdsWithout(next.generation().lastAdded()::retires));
        views.extend(next.generation(), next.flow(), additions);
        running = next;
        costs = without(costs, next.flow().plan().lastAddition());
        coldBytes = without(coldBytes, next.flow().plan().lastAddition());
    }

    private static <V> Map<String, V> without(Map<String, V> byName, Addition addition) {
        Map<String, V> rest = new TreeMap<>(byName);
        rest.keySet().removeAll(addition.leftBehind());
        return rest;
    }

    @Override
    public void follow(Generation latest) {
        asked = latest;
    }

    @Override
    public int added() {
        return added;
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
        Generation generation = running.generation();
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
        Outputs outputs = running.outputs();
        outputs.reconcile(
                query.sparkSession(),
                action -> betweenMicroBatches(() -> {
                    // After a micro-batch that failed half-way, a topic may be ahead of the rows, and must not go back.
                    if (microBatches.isAtRest() && outputs.equals(running.outputs())) {
                        action.accept(lastLogged());
                    }
                }));
        return outputs.hasTried();
    }

    @Override
    public Optional<String> outputProblem() {
        return running.outputs().problem();
    }

    @Override
    public Optional<Throwable> failure() {
        return query.isActive()
                ? Optional.empty()
                : Optional.of(
                        query.exception().isDefined()
                                ? running.flow()
                                        .plan()
                                        .lineage()
                                        .explain(query.exception().get())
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
            throw new TurnoutException("the query of generation " + asked.number() + " does not stop", e);
        }
        query.sparkSession().streams().resetTerminated();
    }
}
