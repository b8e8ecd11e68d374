package dev.turnout.storage.kafka;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Reads the properties of topics, and changes those of topics that hold nothing but Turnout's own records. */
public final class TopicConfigs {
    /** Brokers take up a changed property a moment after the controller has confirmed it. */
    private static final Duration SPREAD = Duration.ofMillis(700);

    private final Topics topics;
    private final Admin admin;

    TopicConfigs(Topics topics, Admin admin) {
        this.topics = topics;
        this.admin = admin;
    }

    /** Empty if there is no such topic, or we may not describe it. */
    public Optional<String> get(String topic, String name) {
        return entry(topic, name).map(ConfigEntry::value);
    }

    public Optional<Long> number(String topic, String name) {
        return get(topic, name).map(Long::valueOf);
    }

    private Optional<ConfigEntry> entry(String topic, String name) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return topics.ids(List.of(topic)).isEmpty()
                ? Optional.empty()
                : topics.answer(
                                requireNonNull(admin.describeConfigs(List.of(resource))
                                        .values()
                                        .get(resource)),
                                org.apache.kafka.common.errors.TopicAuthorizationException.class)
                        .map(config -> config.get(name));
    }

    /** Sets a property that the brokers know and that has another value. Without the right to, it does nothing. */
    public void prefer(String topic, String name, String value) {
        if (get(topic, name).filter(present -> !present.equals(value)).isPresent()) {
            alter(
                    topic,
                    Map.of(name, Optional.of(value)),
                    org.apache.kafka.common.errors.TopicAuthorizationException.class);
        }
    }

    /** Runs an action with some properties changed. A value that is found set so was left by an attempt that crashed. */
    public void whileSet(String topic, Map<String, String> properties, Runnable action) {
        Map<String, Optional<String>> before = new HashMap<>();
        Map<String, Optional<String>> during = new HashMap<>();
        properties.forEach((name, value) -> {
            during.put(name, Optional.of(value));
            before.put(
                    name,
                    entry(topic, name)
                            .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
                            .map(ConfigEntry::value)
                            .filter(own -> !(name.equals("segment.ms") && own.equals(value))));
        });
        alter(topic, during, UnknownTopicOrPartitionException.class);
        try {
            action.run();
        } finally {
            alter(topic, before, UnknownTopicOrPartitionException.class);
        }
    }

    /** Deletes a topic's records before a point. */
    public void deleteBefore(String topic, Offsets point) {
        Map<TopicPartition, RecordsToDelete> records = new HashMap<>();
        point.byPartition()
                .forEach((partition, offset) -> records.put(partition, RecordsToDelete.beforeOffset(offset)));
        Runnable delete =
                () -> topics.answer(admin.deleteRecords(records).all(), UnknownTopicOrPartitionException.class);
        if (get(topic, "cleanup.policy").orElse("").equals("compact")) {
            // Kafka deletes nothing from a topic that is only compacted.
            whileSet(
                    topic,
                    Map.of("cleanup.policy", "compact,delete", "retention.ms", "-1", "retention.bytes", "-1"),
                    delete);
        } else {
            delete.run();
        }
    }

    private void alter(String topic, Map<String, Optional<String>> properties, Class<? extends Exception> harmless) {
        List<AlterConfigOp> changes = properties.entrySet().stream()
                .map(property -> new AlterConfigOp(
                        new ConfigEntry(property.getKey(), property.getValue().orElse("")),
                        property.getValue().isPresent() ? AlterConfigOp.OpType.SET : AlterConfigOp.OpType.DELETE))
                .toList();
        topics.answer(
                admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), changes))
                        .all(),
                harmless);
        Waiting.sleep(SPREAD);
    }
}
