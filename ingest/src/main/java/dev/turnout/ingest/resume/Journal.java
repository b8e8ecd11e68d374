package dev.turnout.ingest.resume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** How far each unfinished run of {@code ingest} has come. It is a compacted topic, so it lives and dies with the records. */
final class Journal implements AutoCloseable {
    private final KafkaSettings kafka;
    private final byte[] key;
    private final Producer<byte[], byte[]> producer;

    /**
     * The first {@code count} messages of a run's input are in Kafka.
     *
     * @param checksum of those messages
     * @param from any later ones that are in Kafka too lie after this point
     * @param settled whether it is known that there are none
     */
    record Entry(String run, long count, long checksum, Offsets from, boolean settled) {}

    /** @param input tells it from other inputs */
    Journal(KafkaSettings kafka, Topics topics, String input) {
        this.kafka = kafka;
        key = input.getBytes(UTF_8);
        topics.create(
                List.of(kafka.ingestsTopic()),
                Map.of("cleanup.policy", "compact", "segment.ms", "3600000"),
                1,
                kafka.replication());
        producer = KafkaClients.producer(kafka);
    }

    Optional<Entry> read() {
        AtomicReference<Optional<Entry>> last = new AtomicReference<>(Optional.empty());
        KafkaClients.readAll(kafka, kafka.ingestsTopic(), record -> {
            if (Arrays.equals(record.key(), key)) {
                last.set(Optional.ofNullable(record.value())
                        .map(json -> Json.read(new String(json, UTF_8), Entry.class)));
            }
        });
        return requireNonNull(last.get());
    }

    /** Null says that the run has finished. */
    Future<RecordMetadata> note(@Nullable Entry entry) {
        return producer.send(new ProducerRecord<>(
                kafka.ingestsTopic(),
                0,
                key,
                entry == null ? null : Json.write(entry).getBytes(UTF_8)));
    }

    /** Writes an entry, and waits until Kafka has it. */
    void write(@Nullable Entry entry, Duration patience) {
        try {
            note(entry).get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new TurnoutException(
                    "Kafka did not take a record for " + kafka.ingestsTopic() + ": " + TurnoutException.describe(e), e);
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
