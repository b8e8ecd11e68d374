package dev.turnout.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.app.run.BatchJob;
import dev.turnout.bench.Sender;
import dev.turnout.builtin.RecordKind;
import dev.turnout.builtin.RecordParser;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** What operators and other producers do to topics. */
final class KafkaFaults implements AutoCloseable {
    private final Rig rig;
    private final KafkaSettings kafka;
    private final Admin admin;
    private final String posts;
    private long made;
    private long poisoned;

    KafkaFaults(Rig rig) {
        this.rig = rig;
        kafka = rig.deployment.settings().kafka();
        admin = Admin.create(KafkaClients.properties(kafka));
        posts = kafka.topic(RecordKind.POSTS.label());
    }

    /** How many rejects there must be. */
    long poisoned() {
        return poisoned;
    }

    private static void done(KafkaFuture<?> future) {
        future.toCompletionStage().toCompletableFuture().join();
    }

    private void deleteUpTo(Offsets point) {
        Map<TopicPartition, RecordsToDelete> records = new HashMap<>();
        point.byPartition()
                .forEach((partition, offset) -> records.put(partition, RecordsToDelete.beforeOffset(offset)));
        // Kafka deletes nothing from a topic that is only compacted.
        records.keySet().removeIf(partition -> partition.topic().equals(Traffic.METERS));
        done(admin.deleteRecords(records).all());
    }

    void dropArchived() {
        rig.deployment.batch();
        deleteUpTo(rig.serving().cut().offsets());
    }

    void dropUnread() {
        rig.traffic.paused(() -> {
            rig.deployment.batch();
            rig.deployment.awaitServed();
            rig.pipeline.signal("STOP");
            long first = rig.deployment.topics().ends(List.of(posts)).at(new TopicPartition(posts, 0));
            rig.traffic
                    .sender()
                    .sendUncounted(somePosts("lost").stream()
                            .map(post -> new ProducerRecord<>(posts, 0, post.getBytes(UTF_8), post.getBytes(UTF_8)))
                            .toList());
            deleteUpTo(rig.deployment.topics().ends(List.of(posts)));
            rig.pipeline.signal("CONT");
            rig.requireBatchFailure("partition 0, offsets " + first + " to " + (first + 9));
        });
        new BatchJob(rig.deployment.settings(), rig.deployment.cassandra(), false).run(true, false);
    }

    void addPartition() {
        done(admin.createPartitions(Map.of(
                        Traffic.METERS,
                        NewPartitions.increaseTo(rig.deployment
                                        .topics()
                                        .ends(List.of(Traffic.METERS))
                                        .byPartition()
                                        .size()
                                + 1)))
                .all());
        rig.traffic.sender().reconnect();
        String topic = rig.random.nextBoolean() ? posts : kafka.topic(RecordKind.RSVPS.label());
        int partitions =
                rig.deployment.topics().ends(List.of(topic)).byPartition().size();
        done(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions + 1)))
                .all());
        List<String> lines = topic.equals(posts)
                ? somePosts("added")
                : List.of(Sender.rsvp("added", made++, rig.traffic.now(), "yes", 1, "de"));
        rig.traffic.paused(() -> {
            rig.traffic
                    .sender()
                    .sendUncounted(lines.stream()
                            .map(line ->
                                    new ProducerRecord<>(topic, partitions, line.getBytes(UTF_8), line.getBytes(UTF_8)))
                            .toList());
            lines.forEach(rig.traffic.sender().recount()::add);
        });
    }

    void recreateTopic() {
        rig.traffic.paused(() -> {
            rig.deployment.batch();
            done(admin.deleteTopics(List.of(posts)).all());
            rig.deployment.await("the topic to be created again", () -> {
                Waiting.sleep(Duration.ofMillis(500));
                rig.deployment.topics().createBuiltIn();
                return true;
            });
        });
    }

    /** Writes duplicates into short segments, and waits until the cleaner has left gaps between the offsets. */
    void compact() {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, posts);
        done(admin.incrementalAlterConfigs(Map.of(
                        topic,
                        Map.of(
                                        "cleanup.policy",
                                        "compact,delete",
                                        "segment.ms",
                                        "500",
                                        "min.cleanable.dirty.ratio",
                                        "0")
                                .entrySet()
                                .stream()
                                .map(entry -> new AlterConfigOp(
                                        new ConfigEntry(entry.getKey(), entry.getValue()), AlterConfigOp.OpType.SET))
                                .toList()))
                .all());
        List<String> twice = somePosts("compacted");
        rig.traffic.sender().send(twice);
        rig.traffic.sender().send(twice);
        Set<String> sought = Set.copyOf(twice);
        rig.deployment.await("compaction", () -> {
            rig.traffic.sender().send(somePosts("filler"));
            Waiting.sleep(Duration.ofMillis(700));
            AtomicInteger copies = new AtomicInteger();
            KafkaClients.readAll(
                    kafka,
                    posts,
                    record -> copies.addAndGet(
                            record.value() != null && sought.contains(new String(record.value(), UTF_8)) ? 1 : 0));
            return copies.get() < 2 * twice.size();
        });
        done(admin.incrementalAlterConfigs(Map.of(
                        topic,
                        List.of(
                                new AlterConfigOp(
                                        new ConfigEntry("cleanup.policy", "delete"), AlterConfigOp.OpType.SET),
                                new AlterConfigOp(new ConfigEntry("segment.ms", ""), AlterConfigOp.OpType.DELETE))))
                .all());
    }

    void transact() {
        Map<String, Object> properties = KafkaClients.properties(kafka);
        properties.put("transactional.id", "harness");
        try (Producer<byte[], byte[]> producer =
                new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.initTransactions();
            for (boolean commit : List.of(false, true, false)) {
                List<String> lines = somePosts(commit ? "committed" : "aborted");
                producer.beginTransaction();
                var unused = lines.stream()
                        .map(rig.traffic.sender()::record)
                        .map(producer::send)
                        .toList();
                producer.flush();
                if (commit) {
                    producer.commitTransaction();
                    rig.traffic.paused(() -> lines.forEach(rig.traffic.sender().recount()::add));
                } else {
                    producer.abortTransaction();
                }
            }
        }
    }

    void poison() {
        String rsvp = "{\"event_id\":\"crowd\",\"member_id\":-1,\"response\":\"yes\",";
        List<byte @Nullable []> records = new ArrayList<>(
                Arrays.asList(null, new byte[] {'{', '"', 'a', '"', ':', '"', (byte) 0xC3, '(', '"', '}'}));
        Stream.of(
                        "not JSON",
                        "null",
                        "[1]",
                        rsvp + "\"mtime\":{}}",
                        rsvp + "\"mtime\":1,\"guests\":\"many\"}",
                        rsvp + "\"mtime\":1,\"guests\":2147483647}",
                        rsvp + "\"mtime\":1,\"guests\":-1}",
                        rsvp + "\"mtime\":9223372036854775807}",
                        rsvp + "\"mtime\":1,\"a\":" + "[".repeat(5000) + "]".repeat(5000) + "}",
                        rsvp + "\"mtime\":1,\"a\":\"" + "x".repeat(RecordParser.MAX_BYTES) + "\"}")
                .forEach(text -> records.add(text.getBytes(UTF_8)));
        rig.traffic
                .sender()
                .sendUncounted(records.stream()
                        .map(record ->
                                new ProducerRecord<byte[], byte[]>(kafka.topic(RecordKind.RSVPS.label()), record))
                        .toList());
        poisoned += records.size();
    }

    void hugeEvent() {
        String event = "huge" + made++;
        rig.traffic
                .sender()
                .send(LongStream.range(0, 100_000)
                        .mapToObj(member -> Sender.rsvp(event, member, rig.traffic.now(), "yes", member % 2, "fr"))
                        .toList());
        rig.deployment.awaitServed();
        rig.traffic.sender().send(List.of(Sender.rsvp(event, 1, rig.traffic.now() + 1, "no", 0, "fr")));
    }

    private List<String> somePosts(String hashtag) {
        return Stream.generate(() -> Sender.post("fault" + made++, "en", rig.traffic.now(), hashtag))
                .limit(10)
                .toList();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
