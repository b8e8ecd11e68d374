package dev.turnout.speed;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.engine.Connector;
import dev.turnout.storage.control.Ownership;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/**
 * The output topics of one run of a query. A run knows nothing of what the one before it left unwritten, so it starts by reconciling every topic. One that cannot be written falls behind by itself,
 * visibly, and is reconciled later: it never stops a view. Its methods are called with no other micro-batch under way.
 */
final class Outputs {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);

    private final SpeedLayer.Context context;
    private final String tenure;
    private final Generation generation;
    private final List<RowEncoder> encoders;
    private final Lineage lineage;
    private final int largestBatch;
    private final Cleaner cleaner;
    private final UUID run = UUID.randomUUID();
    private final Map<String, Destination> inStep = new ConcurrentSkipListMap<>();

    /** The cause, for each topic that has missed a row. */
    private final Map<String, String> behind = new ConcurrentSkipListMap<>();

    private boolean fenced;
    private volatile boolean tried;
    private int failures;
    private Instant notBefore = Instant.MIN;

    /** @param largestBatch the most bytes that every topic takes in one piece */
    Outputs(
            SpeedLayer.Context context,
            Tenure tenure,
            Generation generation,
            List<RowEncoder> encoders,
            Lineage lineage,
            int largestBatch) {
        this.context = context;
        this.tenure = tenure.name();
        this.generation = generation;
        this.encoders = encoders;
        this.lineage = lineage;
        this.largestBatch = largestBatch;
        cleaner = new Cleaner(
                context,
                tenure,
                generation,
                encoders.stream().map(RowEncoder::topic).collect(Collectors.toSet()));
        tried = encoders.isEmpty();
    }

    OutputRight right(long microBatch) {
        return new OutputRight(
                context.settings().kafka(),
                new Connector(context.settings().cassandra()),
                OutputRight.prefix(context.settings()),
                tenure,
                generation,
                microBatch,
                run,
                largestBatch);
    }

    /**
     * Those that a micro-batch of the serving generation writes to. A table's topic takes rows from the first, since a
     * key's latest row is right whatever came before it. A stream's must wait to be reconciled, to keep its order.
     */
    List<Destination> inStep() {
        if (!tried && inStep.isEmpty() && behind.isEmpty()) {
            attempt(encoders.stream().filter(RowEncoder::isCompacted).toList(), unread -> Map.of());
        }
        return List.copyOf(inStep.values());
    }

    void fellBehind(Map<String, String> causes) {
        behind.putAll(causes);
        inStep.keySet().removeAll(causes.keySet());
    }

    boolean isDue() {
        return !tried || (!behind.isEmpty() && Instant.now().isAfter(notBefore)) || cleaner.isDue(inStep.keySet());
    }

    boolean hasTried() {
        return tried;
    }

    void reconcile(SparkSession spark, long microBatch) {
        Function<List<Destination>, Map<String, String>> reconcile = some ->
                some.isEmpty() ? Map.of() : Reconciliation.run(spark, context.settings(), right(microBatch), some);
        if (!tried) {
            attempt(encoders, reconcile);
        }
        // One topic can fail the job for all, so those that are left each get a job of their own.
        encoders.stream()
                .filter(output -> behind.containsKey(output.topic()))
                .forEach(one -> attempt(List.of(one), reconcile));
        tried = true;
        cleaner.run(
                inStep,
                right(microBatch),
                one -> Optional.ofNullable(reconcile.apply(List.of(one)).get(one.topic())));
        failures = behind.isEmpty() ? 0 : failures + 1;
        notBefore = Instant.now().plus(FIRST_PAUSE.multipliedBy(1L << Math.min(failures, 6)));
    }

    /** Shuts out the producers of every earlier run. */
    void fence() {
        if (!fenced) {
            context.topics().fenceProducers(OutputRight.prefix(context.settings()));
            fenced = true;
        }
    }

    private void attempt(List<RowEncoder> outputs, Function<List<Destination>, Map<String, String>> reconcile) {
        List<Destination> ours = new ArrayList<>();
        outputs.forEach(output -> orBehind(List.of(output.topic()), () -> {
            fence();
            ours.add(claim(output));
        }));
        orBehind(ours.stream().map(Destination::topic).toList(), () -> {
            Map<String, String> causes = reconcile.apply(ours);
            ours.forEach(output -> {
                behind.remove(output.topic());
                inStep.put(output.topic(), output);
            });
            fellBehind(causes);
        });
    }

    private void orBehind(List<String> topics, Runnable work) {
        try {
            work.run();
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            topics.forEach(topic -> fellBehind(Map.of(topic, TurnoutException.describe(e))));
        }
    }

    private Destination claim(RowEncoder output) {
        Topics topics = context.topics();
        String topic = output.topic();
        if (output.isCompacted()) {
            topics.createCompacted(List.of(topic));
        } else {
            topics.create(List.of(topic), Map.of("retention.ms", "-1"));
        }
        List<String> reads = generation.topics().stream()
                .filter(source -> lineage.viewsFromTopics(List.of(source)).contains(output.view()))
                .toList();
        Runnable takeAnyRowTime = () -> {
            if (!output.isCompacted()) {
                // By default Kafka 4 refuses a timestamp that lies an hour ahead.
                topics.configs().prefer(topic, "message.timestamp.after.max.ms", Long.toString(Long.MAX_VALUE));
                topics.configs().prefer(topic, "message.timestamp.type", "CreateTime");
            }
        };
        TopicLedger.Title title =
                new Ownership(context.settings(), context.cassandra(), topics).claim(output, reads, takeAnyRowTime);
        long retention = output.isCompacted()
                ? -1
                : topics.configs().number(topic, "retention.ms").orElse(-1L);
        return new Destination(
                output,
                title,
                cleaner.rewrittenFrom(topic),
                false,
                retention < 0 ? Long.MIN_VALUE : System.currentTimeMillis() - retention);
    }

    /** May be called at any time. */
    Optional<String> problem() {
        return behind.entrySet().stream()
                .findFirst()
                .map(topic -> "the topic " + topic.getKey() + " is behind its view: " + topic.getValue())
                .or(cleaner::problem);
    }
}
