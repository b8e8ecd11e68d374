package dev.turnout.speed.steps;

import dev.turnout.core.flow.Cost;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.ScopeSteps;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Backfill;
import dev.turnout.engine.BatchViews;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Frames;
import dev.turnout.engine.KafkaRange;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.Sparks;
import dev.turnout.engine.pages.PageWriter;
import dev.turnout.engine.pages.Shuffles;
import dev.turnout.storage.handover.Added;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.kafka.Offsets;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.reflect.ClassTag;

/**
 * One run's way from Kafka to the views. Structured Streaming cuts the log into micro-batches and keeps the offsets. The
 * stateful steps are RDDs over its state stores: as operators of its plan they would be planned anew each time, and
 * would sort every key as a row.
 */
public final class StreamingViews {
    private final SparkSession spark;
    private final Settings settings;
    private final Snapshot snapshot;
    private final Snapshot.Manifest manifest;
    private final CollectionAccumulator<TaskReport> reports;
    private final UUID run = UUID.randomUUID();
    private Copies<Flow> flows;
    private Copies<Steps> steps;
    private @Nullable Offsets lastEnd;
    private Duration lastWork = Duration.ZERO;

    /** @param additions the micro-batch that took on each of the generation's */
    public StreamingViews(
            SparkSession spark,
            Settings settings,
            Generation generation,
            Snapshot snapshot,
            Snapshot.Manifest manifest,
            Flow flow,
            List<Long> additions,
            TopicSink topics) {
        this.spark = spark;
        this.settings = settings;
        this.snapshot = snapshot;
        this.manifest = manifest;
        flows = new Copies<>(spark, flow);
        reports = spark.sparkContext().collectionAccumulator();
        steps = new Copies<>(
                spark,
                new Steps(
                        new StateSteps(
                                flow,
                                manifest.horizon(),
                                snapshot.cold(Snapshot.Content.ENTITIES, manifest),
                                snapshot.cold(Snapshot.Content.SUMS, manifest)),
                        new ScopeSteps(flow, manifest.horizon(), generation.topDepth()),
                        Stores.in(snapshot.checkpoint().resolve("state"), spark),
                        Place.of(flow.plan(), additions),
                        manifest.partitions(),
                        generation,
                        new Connector(settings.cassandra()),
                        topics));
    }

    /** Goes on from the same state with one more addition. */
    public void extend(Generation generation, Flow flow, List<Long> additions) {
        flows = new Copies<>(spark, flow);
        steps = new Copies<>(spark, steps.original().running(flow, Place.of(flow.plan(), additions), generation));
    }

    /**
     * The streaming dataset whose micro-batches go to {@link #run}.
     *
     * @param addition see {@link RampedKafka.Query#addition}
     */
    public Dataset<Row> read(Offsets start, Function<Position, Optional<Position>> addition) {
        return RampedKafka.read(spark, new RampedKafka.Query() {
            @Override
            public Map<String, String> options(int additions) {
                Map<String, String> options = Frames.kafkaOptions(settings.kafka());
                options.put(
                        "subscribe",
                        String.join(
                                ",",
                                steps.original().generation().with(additions).topics()));
                options.put("startingOffsets", start.toSparkJson());
                options.put(
                        "maxOffsetsPerTrigger",
                        Integer.toString(settings.speed().maxRecords()));
                return options;
            }

            @Override
            public Optional<Position> addition(Position from) {
                return addition.apply(from);
            }

            @Override
            public Duration stallTimeout() {
                return settings.speed().stallTimeout();
            }

            @Override
            public PartitionReaderFactory tasks() {
                return new RecordTask.Factory(
                        run, flows, steps.original().generation().cut().topics(), manifest.partitions(), reports);
            }
        });
    }

    /** Takes a micro-batch through every step, and gives what its tasks report. */
    public List<TaskReport> run(Dataset<Row> read, long number, Position end, long publishingFrom, TopicSink topics) {
        if (!topics.equals(steps.original().topics())) {
            steps = new Copies<>(spark, steps.original().writingTo(topics));
        }
        SparkContext context = spark.sparkContext();
        // A streaming query's job group is the id of its run.
        MicroBatch microBatch = new MicroBatch(
                UUID.fromString(context.getLocalProperty("spark.jobGroup.id")),
                number,
                publishingFrom,
                end.additions().contains(number)
                        ? flows.original().plan().lastAddition().leftBehind()
                        : Set.of(),
                steps,
                reports);
        RDD<Tuple2<Long, byte[]>> pages =
                ((LogicalRDD) read.logicalPlan()).rdd().map(new FromRow(), Shuffles.PAGES);
        if (number == 0 && !manifest.empty()) {
            pages = pages.union(initialState());
        }
        if (end.additions().contains(number)) {
            pages = pages.union(backfill(end.offsets()));
        }
        // After the operators come the last rows, and then their lists.
        int levels = flows.original().plan().levels() + 3;

        reports.reset();
        if (isSmall(number, end)) {
            context.runJob(
                    pages.coalesce(1, false, scala.Option.empty(), null),
                    new OneTask(microBatch, levels),
                    ClassTag.apply(Object.class));
        } else {
            context.runJob(inStages(pages, microBatch, levels), new Finish(), ClassTag.apply(Object.class));
        }
        lastWork = Duration.ofNanos(reports.value().stream()
                .flatMap(report -> report.costs().values().stream())
                .mapToLong(Cost::nanos)
                .sum());
        lastEnd = end.offsets();
        return reports.value();
    }

    /** On a cluster, the stores are spread over the executors, and must stay there. */
    private boolean isSmall(long number, Position end) {
        return spark.sparkContext().isLocal()
                && lastEnd != null
                && !end.additions().contains(number)
                && OneTask.suits(lastEnd.behind(end.offsets()), manifest.partitions(), lastWork);
    }

    private RDD<Tuple2<Long, byte[]>> inStages(RDD<Tuple2<Long, byte[]>> read, MicroBatch microBatch, int levels) {
        RDD<Tuple2<Long, byte[]>> pages = read;
        for (int each = 0; each < levels; each++) {
            Place place = steps.original().places().get(each);
            pages = new StepRdd(pages, microBatch, each, partition -> spark.streams()
                    .stateStoreCoordinator()
                    .getLocation(steps.original().stores().id(microBatch.run(), place, partition))
                    .toList());
        }
        return pages;
    }

    /** The last addition's views, from the batch layer's files and the records that have been read since. */
    private RDD<Tuple2<Long, byte[]>> backfill(Offsets end) {
        Generation generation = steps.original().generation();
        Added added = generation.lastAdded();
        Snapshot files = snapshot.addition(added.files());
        Offsets until = end.in(added.cut().topics().keySet());
        boolean saved = added.hasWholes();
        boolean current = added.cut().offsets().covers(until);
        if (!saved && current) {
            return spark.sparkContext().emptyRDD(Shuffles.PAGES);
        }
        Flow flow = flows.original().forAddition();
        var wholes = saved ? Sparks.leavingSlots(files.read(Snapshot.Content.WHOLES)) : Frames.empty(spark);
        return Backfill.pages(
                        current
                                ? wholes
                                : BatchViews.continued(
                                        wholes,
                                        KafkaRange.read(
                                                spark,
                                                settings,
                                                added.cut(),
                                                added.cut().offsets(),
                                                until),
                                        flow),
                        flow,
                        manifest.partitions())
                .rdd();
    }

    private RDD<Tuple2<Long, byte[]>> initialState() {
        Copies<Flow> shared = flows;
        int partitions = manifest.partitions();
        return Sparks.leavingSlots(snapshot.read(Snapshot.Content.ENTITIES)
                        .union(snapshot.read(Snapshot.Content.SUMS))
                        .union(snapshot.read(Snapshot.Content.LEADERS)))
                .javaRDD()
                .mapPartitions(entries -> {
                    Flow flow = shared.borrow();
                    return PageWriter.pages(
                            entries, partitions, (pages, entry) -> pages.addInitial(flow.levelOf(entry.key()), entry));
                })
                .rdd();
    }

    /** This and {@link Finish} are classes, since Spark reads the bytecode around a lambda each time that it is given one. */
    private record FromRow() implements scala.Function1<InternalRow, Tuple2<Long, byte[]>>, Serializable {
        @Override
        public Tuple2<Long, byte[]> apply(InternalRow page) {
            return new Tuple2<>(page.getLong(0), page.getBinary(1));
        }
    }

    private record Finish()
            implements scala.Function2<TaskContext, scala.collection.Iterator<Tuple2<Long, byte[]>>, Object>,
                    Serializable {
        @Override
        public Object apply(TaskContext task, scala.collection.Iterator<Tuple2<Long, byte[]>> leftOver) {
            if (leftOver.hasNext()) {
                throw new IllegalStateException("a page is for no step");
            }
            return true;
        }
    }
}
