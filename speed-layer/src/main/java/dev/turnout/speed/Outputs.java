package dev.turnout.speed;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.engine.Connector;
import dev.turnout.speed.steps.TopicSink;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.control.Ownership;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The output topics of one run of a query. Unless the run before left a topic equal to its view, this one starts by
 * reconciling it. One that cannot be written falls behind by itself, visibly, and is reconciled later: it never stops a
 * view.
 */
final class Outputs {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);

    private final SpeedLayer.Context context;
    private final OutputRight right;
    private final Generation generation;
    private final List<RowEncoder> encoders;
    private final Lineage lineage;

    private final Cleaner cleaner;
    /** The topics that micro-batches write to. */
    private final Map<String, Destination> inStep = new ConcurrentSkipListMap<>();

    /** The topics in step that are also known to equal their views. */
    private final Set<String> verified = ConcurrentHashMap.newKeySet();
    /** The cause, for each topic that has missed a row. */
    private final Map<String, String> behind = new ConcurrentSkipListMap<>();

    private @Nullable Comparison comparison;
    private boolean claimed;
    private boolean fenced;
    private volatile boolean tried;
    private int failures;
    private Instant notBefore = Instant.MIN;

    /** Runs an action while no micro-batch is under way or half done, if it soon can. The action gets the latest one's number. */
    interface Pause {
        void run(LongConsumer action);
    }

    /** Of the tables' topics with their views, from a point in those topics. */
    private record Comparison(
            List<Destination> tables,
            Offsets point,
            @Nullable Reconciliation differences) {}

    /** @param largestBatch the most bytes that every topic takes in one piece */
    Outputs(
            SpeedLayer.Context context,
            Tenure tenure,
            Generation generation,
            List<RowEncoder> encoders,
            Lineage lineage,
            int largestBatch) {
        this.context = context;
        right = new OutputRight(
                context.settings().kafka(),
                new Connector(context.settings().cassandra()),
                OutputRight.prefix(context.settings()),
                tenure.name(),
                generation,
                -1,
                UUID.randomUUID(),
                largestBatch);
        this.generation = generation;
        this.encoders = encoders;
        this.lineage = lineage;

        cleaner = new Cleaner(
                context,
                tenure,
                generation,
                encoders.stream().map(RowEncoder::topic).collect(Collectors.toSet()));
        tried = encoders.isEmpty();
    }

    OutputRight right(long microBatch) {
        return right.at(microBatch);
    }

    /**
     * Before the first micro-batch of a generation that is served, if the last run ended between two.
     *
     * @param ids those of the topics that equalled their views then
     */
    void resume(Set<String> ids) {
        claimAll(encoders);
        for (Destination output : inStep.values()) {
            orBehind(List.of(output.topic()), () -> {
                if (ids.contains(output.title().id()) || isEmptyLikeItsView(output)) {
                    verified.add(output.topic());
                } else if (!output.encoder().isCompacted()) {
                    inStep.remove(output.topic());
                }
            });
        }
        tried = verified.size() == encoders.size();
    }

    private boolean isEmptyLikeItsView(Destination output) {
        ViewReader rows = new ViewReader(context.cassandra(), generation);
        return Offsets.START.covers(context.topics().ends(List.of(output.topic())))
                && IntStream.range(0, ViewReader.shards(Scopes.WORLD))
                        .noneMatch(shard -> rows.shard(output.encoder().view(), Scopes.WORLD, shard)
                                .hasNext())
                && rows.isSealed();
    }

    /**
     * Where a micro-batch's rows go. A table's topic takes rows from the first, since a key's latest row is right whatever
     * came before it. A stream's must wait to be reconciled, to keep its order.
     */
    TopicSink sink(boolean serving) {
        if (serving) {
            claimTables();
        }
        return new InStep(right, serving ? List.copyOf(inStep.values()) : List.of());
    }

    private void claimTables() {
        if (!claimed) {
            claimAll(encoders.stream().filter(RowEncoder::isCompacted).toList());
        }
    }

    private void claimAll(List<RowEncoder> outputs) {
        claim(outputs).forEach(output -> inStep.put(output.topic(), output));
        claimed = true;
    }

    /** Kafka's ids of the verified topics, for {@link Progress#inStep}. */
    Set<String> verifiedIds() {
        return verifiedIdsWithout(view -> false);
    }

    Set<String> verifiedIdsWithout(Predicate<String> views) {
        return inStep.values().stream()
                .filter(output -> !views.test(output.encoder().view()))
                .filter(output -> verified.contains(output.topic()))
                .map(output -> output.title().id())
                .collect(Collectors.toSet());
    }

    void fellBehind(Map<String, String> causes) {
        behind.putAll(causes);
        inStep.keySet().removeAll(causes.keySet());
        verified.removeAll(causes.keySet());
    }

    boolean hasTried() {
        return tried;
    }

    /** Kafka has no write timestamps to settle a race by, so whatever this sends, it sends in a pause. */
    void reconcile(SparkSession spark, Pause pause) {
        if (!tried && comparison == null) {
            pause.run(latest -> comparison = begin());
            if (comparison == null) {
                return;
            }
            comparison = compared(spark, comparison);
        }
        if (!tried || (!behind.isEmpty() && Instant.now().isAfter(notBefore)) || cleaner.isDue(inStep.keySet())) {
            pause.run(latest -> mend(spark, latest));
        }
    }

    private Comparison begin() {
        claimTables();
        List<Destination> tables = inStep.values().stream()
                .filter(output -> !verified.contains(output.topic()))
                .toList();
        return new Comparison(tables, context.topics().ends(topicsOf(tables)), null);
    }

    /** It takes as long as the views are large, so micro-batches go on meanwhile. */
    private Comparison compared(SparkSession spark, Comparison begun) {
        try {
            Reconciliation differences =
                    begun.tables.isEmpty() ? null : new Reconciliation(spark, context.settings(), right, begun.tables);
            return differences != null && differences.compare()
                    ? new Comparison(begun.tables, begun.point, differences)
                    : begun;
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            topicsOf(begun.tables).forEach(topic -> fellBehind(Map.of(topic, TurnoutException.describe(e))));
            return begun;
        }
    }

    private static List<String> topicsOf(List<Destination> outputs) {
        return outputs.stream().map(Destination::topic).toList();
    }

    private void mend(SparkSession spark, long microBatch) {
        Function<List<Destination>, Map<String, String>> reconcile = some -> some.isEmpty()
                ? Map.of()
                : new Reconciliation(spark, context.settings(), right(microBatch), some).send();
        Comparison compared = comparison;
        comparison = null;
        if (compared != null) {
            orBehind(topicsOf(compared.tables), () -> {
                // A micro-batch that could not write a topic has left keys that seem not to have changed since.
                if (compared.differences != null && !inStep.keySet().containsAll(topicsOf(compared.tables))) {
                    attempt(compared.tables.stream().map(Destination::encoder).toList(), reconcile);
                } else if (compared.differences != null) {
                    fellBehind(compared.differences.sendUnlessWrittenSince(compared.point, microBatch));
                }
                topicsOf(compared.tables).stream().filter(inStep::containsKey).forEach(verified::add);
            });
            attempt(
                    encoders.stream()
                            .filter(output -> !verified.contains(output.topic()) && !behind.containsKey(output.topic()))
                            .toList(),
                    reconcile);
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

    private List<Destination> claim(List<RowEncoder> outputs) {
        List<Destination> ours = new ArrayList<>();
        outputs.forEach(output -> orBehind(List.of(output.topic()), () -> {
            fence();
            ours.add(claim(output));
        }));
        return ours;
    }

    private void attempt(List<RowEncoder> outputs, Function<List<Destination>, Map<String, String>> reconcile) {
        List<Destination> ours = claim(outputs);
        orBehind(topicsOf(ours), () -> {
            Map<String, String> causes = reconcile.apply(ours);
            ours.forEach(output -> {
                behind.remove(output.topic());
                inStep.put(output.topic(), output);
                verified.add(output.topic());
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
                .filter(source -> lineage.viewsFromTopics(List.of(source)).contains(Trend.viewOf(output.view())))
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
