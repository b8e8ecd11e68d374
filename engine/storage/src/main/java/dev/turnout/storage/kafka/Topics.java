package dev.turnout.storage.kafka;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.KafkaSettings;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Creates topics, and asks Kafka where they begin and end. Every call fails within seconds if Kafka is down. */
public final class Topics implements AutoCloseable {
    private final KafkaSettings settings;
    private final Admin admin;
    private @Nullable KafkaConsumer<byte[], byte[]> peeker;

    /** Topics as they are now. Those that do not exist are left out. */
    public record Extent(Map<String, String> ids, Offsets starts, Offsets ends) {}

    public Topics(KafkaSettings settings, Duration timeout) {
        this.settings = settings;
        Map<String, Object> properties = new HashMap<>(Map.of(
                "default.api.timeout.ms", (int) timeout.toMillis(), "request.timeout.ms", (int) timeout.toMillis()));
        properties.putAll(KafkaClients.properties(settings));
        this.admin = Admin.create(properties);
    }

    public Topics(KafkaSettings settings) {
        this(settings, Duration.ofSeconds(10));
    }

    /** Creates those of Turnout's own topics that are missing. */
    public void createBuiltIn() {
        createForSources(settings.topics().values());
    }

    public void createForSources(Collection<String> names) {
        create(names, Map.of("message.timestamp.type", "LogAppendTime"));
    }

    public void createCompacted(Collection<String> names) {
        create(names, Map.of("message.timestamp.type", "LogAppendTime", "cleanup.policy", "compact"));
    }

    public void create(Collection<String> names, Map<String, String> config) {
        create(names, config, settings.partitions(), settings.replication());
    }

    public void create(Collection<String> names, Map<String, String> config, int partitions, int replication) {
        Set<String> existing = ids(names).keySet();
        Map<String, String> all = settings.configOfTopic(config, replication);
        for (String name : names) {
            if (!existing.contains(name)) {
                answer(
                        admin.createTopics(List.of(new NewTopic(name, partitions, (short) replication).configs(all)))
                                .all(),
                        TopicExistsException.class);
            }
        }
        // Brokers learn of a new topic a moment after the controller has created it.
        for (int attempt = 0;
                attempt < 100 && existing.size() < Set.copyOf(names).size();
                attempt++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            existing = ids(names).keySet();
        }
    }

    /** What it takes to make a topic again on other brokers. */
    public record Layout(int partitions, Map<String, String> config) {}

    public Map<String, Layout> layouts(Collection<String> names) {
        Map<String, Layout> layouts = new TreeMap<>();
        for (TopicDescription topic : describe(names)) {
            var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
            answer(
                            requireNonNull(admin.describeConfigs(List.of(resource))
                                    .values()
                                    .get(resource)),
                            UnknownTopicOrPartitionException.class)
                    .ifPresent(config -> layouts.put(
                            topic.name(),
                            new Layout(
                                    topic.partitions().size(),
                                    config.entries().stream()
                                            .filter(entry -> entry.name()
                                                    .matches("cleanup.policy|retention.ms|message.timestamp.type"))
                                            .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value)))));
        }
        return layouts;
    }

    public TopicConfigs configs() {
        return new TopicConfigs(this, admin);
    }

    /** Ends the open transactions of all producers whose ids start so, and makes Kafka refuse them from now on. */
    public void fenceProducers(String prefix) {
        List<String> ids = answer(admin.listTransactions().all(), UnknownTopicOrPartitionException.class).stream()
                .flatMap(Collection::stream)
                .map(TransactionListing::transactionalId)
                .filter(id -> id.startsWith(prefix))
                .toList();
        if (!ids.isEmpty()) {
            answer(admin.fenceProducers(ids).all(), UnknownTopicOrPartitionException.class);
        }
    }

    /** All but Kafka's own. */
    public Set<String> names() {
        return new TreeSet<>(answer(admin.listTopics().names(), UnknownTopicOrPartitionException.class)
                .orElseThrow());
    }

    public void delete(String name) {
        answer(admin.deleteTopics(List.of(name)).all(), UnknownTopicOrPartitionException.class);
    }

    public Map<String, String> ids(Collection<String> names) {
        return idsOf(describe(names));
    }

    public Offsets ends(Collection<String> names) {
        return offsets(describe(names), OffsetSpec.latest());
    }

    public Extent extent(Collection<String> names) {
        List<TopicDescription> topics = describe(names);
        return new Extent(idsOf(topics), offsets(topics, OffsetSpec.earliest()), offsets(topics, OffsetSpec.latest()));
    }

    /** The earliest timestamp among the next records after a point; empty if there are none. */
    public synchronized OptionalLong oldestAfter(Offsets point, Offsets ends) {
        List<TopicPartition> unread = ends.byPartition().entrySet().stream()
                .filter(end -> end.getValue() > point.at(end.getKey()))
                .map(Map.Entry::getKey)
                .toList();
        if (unread.isEmpty()) {
            return OptionalLong.empty();
        }
        KafkaConsumer<byte[], byte[]> consumer = peeker == null ? KafkaClients.consumer(settings, 1) : peeker;
        peeker = consumer;
        consumer.assign(unread);
        unread.forEach(partition -> consumer.seek(partition, point.at(partition)));
        return StreamSupport.stream(consumer.poll(Duration.ofMillis(500)).spliterator(), false)
                .mapToLong(ConsumerRecord::timestamp)
                .min();
    }

    private static Map<String, String> idsOf(List<TopicDescription> topics) {
        return topics.stream().collect(Collectors.toMap(TopicDescription::name, topic -> topic.topicId()
                .toString()));
    }

    private List<TopicDescription> describe(Collection<String> names) {
        return admin.describeTopics(names).topicNameValues().values().stream()
                .flatMap(topic -> answer(topic, UnknownTopicOrPartitionException.class).stream())
                .toList();
    }

    /** Like every reader in Turnout, it stops before the first open transaction. */
    private Offsets offsets(List<TopicDescription> topics, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        topics.forEach(topic -> topic.partitions()
                .forEach(info -> request.put(new TopicPartition(topic.name(), info.partition()), which)));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        answer(
                        admin.listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                                .all(),
                        UnknownTopicOrPartitionException.class)
                .orElseThrow(() -> new TurnoutException("a topic was deleted while its offsets were read"))
                .forEach((partition, info) -> offsets.put(partition, info.offset()));
        return Offsets.of(offsets);
    }

    <T> Optional<T> answer(KafkaFuture<T> future, Class<? extends Exception> harmless) {
        try {
            return Optional.ofNullable(future.get());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TurnoutException("interrupted while waiting for Kafka", e);
        } catch (ExecutionException e) {
            if (harmless.isInstance(e.getCause())) {
                return Optional.empty();
            }
            if (e.getCause() instanceof org.apache.kafka.common.errors.InvalidReplicationFactorException) {
                throw new TurnoutException(
                        "setting kafka.replication, or REPLICAS, is more than Kafka can give: "
                                + e.getCause().getMessage(),
                        e);
            }
            throw new TurnoutException(
                    "cannot use Kafka at " + settings.bootstrapServers() + ": "
                            + (e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException
                                    ? "it does not answer"
                                    : TurnoutException.describe(e)),
                    e);
        }
    }

    @Override
    public synchronized void close() {
        admin.close(Duration.ZERO);
        if (peeker != null) {
            peeker.close(Duration.ZERO);
        }
    }
}
