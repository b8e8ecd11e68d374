package dev.turnout.core.settings;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;

/** How to reach Kafka, and which topic holds which source. */
public record KafkaSettings(
        String bootstrapServers,
        Map<String, String> topics,
        String topologyTopic,
        String ingestsTopic,
        int partitions,
        int replication,
        int maxMessageBytes,
        Map<String, Secret> topicConfig,
        String saslMechanism,
        String username,
        Secret password,
        Tls tls,
        Map<String, Secret> client)
        implements Serializable {
    public static final String TOPIC_NAME = "[A-Za-z0-9._-]{1,249}";

    /** The name of the topic for rejects, in the settings and in the master dataset. */
    public static final String REJECTS = "rejects";

    static KafkaSettings of(Section kafka) {
        Map<String, String> topics = new TreeMap<>();
        for (String source : kafka.keys("topics")) {
            String topic = kafka.section("topics").matching(source, TOPIC_NAME, "a Kafka topic name");
            if (topics.containsValue(topic)) {
                throw kafka.section("topics").wrong(source, "a topic of its own");
            }
            topics.put(source, topic);
        }
        String topology = requireNonNull(topics.remove("topology"));
        String ingests = requireNonNull(topics.remove("ingests"));
        long largest = kafka.bytes("max-message-size");
        if (largest < 512 << 10 || largest > 1 << 30) {
            throw kafka.wrong("max-message-size", "a size from 512K to 1G");
        }
        Section sasl = kafka.section("sasl");
        return new KafkaSettings(
                String.join(",", kafka.addresses("bootstrap-servers")),
                topics,
                topology,
                ingests,
                kafka.number("partitions", 1, 10_000),
                kafka.number("replication", 1, 100),
                (int) largest,
                kafka.properties("topic-config"),
                sasl.matching("mechanism", "PLAIN|SCRAM-SHA-(256|512)", "PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512"),
                sasl.text("username"),
                sasl.secret("password"),
                Tls.of(kafka.section("tls")),
                kafka.properties("client"));
    }

    public String topic(String source) {
        return requireNonNull(topics.get(source));
    }

    /** The label of each built-in source, by topic. */
    public Map<String, String> sourcesByTopic() {
        Map<String, String> sources = new TreeMap<>();
        topics.forEach((source, topic) -> sources.put(topic, source));
        return sources;
    }

    /** All properties of a new topic with so many replicas, given those that its use calls for. */
    public Map<String, String> configOfTopic(Map<String, String> needed, int replicas) {
        Map<String, String> all = new TreeMap<>(Map.of("max.message.bytes", Integer.toString(maxMessageBytes)));
        if (replicas >= 3) {
            // Kafka's default of 1 acknowledges a record that only the leader has.
            all.put("min.insync.replicas", Integer.toString(replicas / 2 + 1));
        }
        all.putAll(needed);
        topicConfig.forEach((name, value) -> all.put(name, value.reveal()));
        return all;
    }
}
