package dev.turnout.bench.versus;

import dev.turnout.bench.Deployment;
import dev.turnout.bench.Marks;
import dev.turnout.bench.streams.StreamsMain;
import dev.turnout.bench.streams.StreamsViews;
import dev.turnout.builtin.RecordKind;
import dev.turnout.core.Waiting;
import dev.turnout.core.view.ViewRow;
import dev.turnout.recount.Tables;
import dev.turnout.serving.Query;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Kafka Streams, running {@link StreamsViews}. */
final class StreamsContestant extends Contestant {
    private final Duration commitInterval;
    private final Admin admin;
    private final Marks marks;
    private final ViewReader rows;
    private String application = "";

    StreamsContestant(Deployment deployment, Duration commitInterval, @Nullable Path profiles) {
        super(deployment, profiles);
        this.commitInterval = commitInterval;
        admin = Admin.create(KafkaClients.properties(deployment.settings().kafka()));
        marks = new Marks(deployment.cassandra());
        rows = new ViewReader(deployment.cassandra(), StreamsViews.GENERATION);
        Schema.ensure(deployment.cassandra());
        Schema.create(deployment.cassandra(), StreamsViews.GENERATION.tables());
        deployment.topics().createBuiltIn();
    }

    @Override
    String product() {
        return "Kafka Streams";
    }

    @Override
    void start() {
        application = "streams-" + UUID.randomUUID();
        launch(
                StreamsMain.class,
                deployment.configFile().toString(),
                Long.toString(commitInterval.toMillis()),
                application);
        deployment.awaitValue("Kafka Streams to start", () -> marks.at(Marks.STARTED));
    }

    @Override
    CatchUp catchUp() {
        stop();
        truncate("realtimeview_a", "notes");
        long launched = System.currentTimeMillis();
        start();
        awaitServed();
        long lastWrite = IntStream.range(0, ViewReader.RANGES)
                .boxed()
                .flatMap(rows::stored)
                .mapToLong(ViewReader.Stored::timestamp)
                .max()
                .orElseThrow();
        return new CatchUp(launched, marks.at(Marks.STARTED).orElseThrow(), lastWrite / 1000, List.of());
    }

    /** A commit flushes the caches, so it is done when it has committed all of its input and repartition topics. */
    @Override
    void awaitServed() {
        Set<String> topics = new HashSet<>(join(admin.listTopics().names()));
        topics.removeIf(topic -> !topic.startsWith(application) || !topic.endsWith("-repartition"));
        Stream.of(RecordKind.RSVPS, RecordKind.EVENTS, RecordKind.POSTS)
                .map(RecordKind::label)
                .map(deployment.settings().kafka()::topic)
                .forEach(topics::add);
        deployment.await("Kafka Streams to catch up", () -> {
            Waiting.sleep(Duration.ofSeconds(1));
            Map<TopicPartition, Long> committed = new HashMap<>();
            join(admin.listConsumerGroupOffsets(application).partitionsToOffsetAndMetadata())
                    .forEach((partition, offset) -> committed.put(partition, offset.offset()));
            return Offsets.of(committed).covers(deployment.topics().ends(topics));
        });
        // Its sink does not hold a commit back for the last writes.
        Waiting.sleep(Duration.ofSeconds(1));
    }

    private static <T> T join(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    @Override
    long read(String view, String scope, String key) {
        return rows.get(view, scope, key).map(ViewRow::measure).orElse(0L);
    }

    @Override
    List<String> differences(Tables expected) {
        List<String> differences = new ArrayList<>();
        for (String view : keepsAll() ? expected.views() : VIEWS) {
            for (String scope : expected.scopes(view)) {
                List<ViewRow> served = new ArrayList<>();
                rows.scan(view, scope, served::add);
                expected.difference(
                                view,
                                scope,
                                Query.ALL,
                                served.stream()
                                        .sorted(ViewRow.ORDER)
                                        .map(ViewRow::columns)
                                        .toList())
                        .ifPresent(differences::add);
            }
        }
        return differences;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        super.close();
    }
}
