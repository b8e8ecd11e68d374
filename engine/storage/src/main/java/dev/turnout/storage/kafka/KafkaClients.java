package dev.turnout.storage.kafka;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Tls;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The one place where settings become Kafka client properties, so that every client logs in alike. */
public final class KafkaClients {

    private KafkaClients() {}

    public static Map<String, Object> properties(KafkaSettings kafka) {
        Map<String, Object> properties = new HashMap<>();
        properties.put("bootstrap.servers", kafka.bootstrapServers());
        Tls tls = kafka.tls();
        boolean login = !kafka.username().isEmpty();
        properties.put("security.protocol", (login ? "SASL_" : "") + (tls.enabled() ? "SSL" : "PLAINTEXT"));
        if (login) {
            String module = kafka.saslMechanism().equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule";
            properties.put("sasl.mechanism", kafka.saslMechanism());
            properties.put(
                    "sasl.jaas.config",
                    "org.apache.kafka.common.security.%s required username=%s password=%s;"
                            .formatted(
                                    module,
                                    quoted(kafka.username()),
                                    quoted(kafka.password().reveal())));
        }
        if (!tls.authorities().isEmpty()) {
            properties.put("ssl.truststore.type", "PEM");
            properties.put("ssl.truststore.certificates", tls.authorities());
        }
        if (tls.key().isSet()) {
            properties.put("ssl.keystore.type", "PEM");
            properties.put("ssl.keystore.certificate.chain", tls.certificate());
            properties.put("ssl.keystore.key", tls.key().reveal());
        }
        kafka.client().forEach((name, value) -> properties.put(name, value.reveal()));
        return properties;
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    /** Idempotent, so its own retries neither repeat nor reorder records. A full buffer blocks the sender. */
    public static Producer<byte[], byte[]> producer(KafkaSettings kafka) {
        return new KafkaProducer<>(producerProperties(kafka), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** It gives up sooner than the plain one, since micro-batches wait for it. */
    public static Producer<byte[], byte[]> transactionalProducer(KafkaSettings kafka, String id, int largestBatch) {
        Map<String, Object> properties = producerProperties(kafka);
        properties.merge(
                "batch.size",
                largestBatch,
                (usual, largest) -> Math.min(Integer.parseInt(usual.toString()), largestBatch));
        properties.put("transactional.id", id);
        properties.putIfAbsent("max.block.ms", 15_000);
        properties.putIfAbsent("retry.backoff.ms", 20);
        return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    public static Map<String, Object> producerProperties(KafkaSettings kafka) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "enable.idempotence",
                true,
                "acks",
                "all",
                "compression.type",
                "lz4",
                "linger.ms",
                5,
                "batch.size",
                256 << 10,
                "max.request.size",
                kafka.maxMessageBytes(),
                "delivery.timeout.ms",
                60_000));
        properties.putAll(properties(kafka));
        return properties;
    }

    /** Belongs to no group: its owner assigns partitions and keeps its own place. */
    public static KafkaConsumer<byte[], byte[]> consumer(KafkaSettings kafka, int fetchBytes) {
        return consumer(kafka, fetchBytes, true);
    }

    private static KafkaConsumer<byte[], byte[]> consumer(KafkaSettings kafka, int fetchBytes, boolean committed) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "allow.auto.create.topics",
                false,
                "isolation.level",
                committed ? "read_committed" : "read_uncommitted",
                "fetch.max.wait.ms",
                20,
                "default.api.timeout.ms",
                10_000,
                "auto.offset.reset",
                "earliest",
                "max.partition.fetch.bytes",
                fetchBytes));
        properties.putAll(properties(kafka));
        return new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Reads a topic from its start to its present end. */
    public static void readAll(KafkaSettings kafka, String topic, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        readWhile(kafka, topic, Offsets.START, true, record -> {
            out.accept(record);
            return true;
        });
    }

    /**
     * Reads from a point, or from what is left after it, to the present end. False if {@code more} stopped it first.
     *
     * @param committed whether to pass over transactions that were aborted
     */
    public static boolean readWhile(
            KafkaSettings kafka,
            String topic,
            Offsets from,
            boolean committed,
            Predicate<ConsumerRecord<byte[], byte[]>> more) {
        try (var consumer = consumer(kafka, 1 << 20, committed)) {
            var partitions = consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.beginningOffsets(partitions)
                    .forEach((partition, first) -> consumer.seek(partition, Math.max(first, from.at(partition))));
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            Instant lastHeard = Instant.now();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                var records = consumer.poll(Duration.ofMillis(200));
                for (var record : records) {
                    if (!more.test(record)) {
                        return false;
                    }
                }
                if (!records.isEmpty()) {
                    lastHeard = Instant.now();
                } else if (lastHeard.plusSeconds(30).isBefore(Instant.now())) {
                    throw new TurnoutException("Kafka stopped answering while " + topic + " was read");
                }
            }
            return true;
        }
    }

    public static ProducerRecord<byte[], byte[]> record(Outgoing message) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                message.topic(), message.partition(), message.timestamp(), message.key(), message.value());
        message.headers().forEach(header -> record.headers().add(header.key(), header.value()));
        return record;
    }
}
