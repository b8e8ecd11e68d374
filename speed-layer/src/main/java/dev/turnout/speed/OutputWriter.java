package dev.turnout.speed;

import dev.turnout.core.Digest;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scope;
import dev.turnout.storage.kafka.KafkaClients;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Writes rows to their output topics. {@link #close} waits for Kafka, and fails if it refused any. */
final class OutputWriter implements AutoCloseable {
    /** One for each JVM: making a producer takes longer than a micro-batch should. */
    private static final Map<KafkaSettings, Producer<byte[], byte[]>> PRODUCERS = new ConcurrentHashMap<>();

    private final KafkaSettings kafka;
    private final List<RowEncoder> outputs;
    private @Nullable Producer<byte[], byte[]> producer;
    private volatile @Nullable Exception failure;

    OutputWriter(KafkaSettings kafka, List<RowEncoder> outputs) {
        this.kafka = kafka;
        this.outputs = outputs;
    }

    void send(ScopeUpdate update) {
        for (RowEncoder output : outputs) {
            if (output.view().equals(update.view()) && update.scope().equals(Scope.WORLD)) {
                update.rows()
                        .forEach(change -> send(
                                output,
                                output.key(change.key()),
                                change.row() == null ? null : output.value(change.row())));
            }
        }
    }

    /** Makes each topic, read to its end, equal to its view, by sending only what differs. */
    void reconcile(Rows rows) {
        for (RowEncoder output : outputs) {
            Map<ByteBuffer, String> published = new HashMap<>();
            KafkaClients.readAll(kafka, output.topic(), record -> {
                if (record.key() != null) {
                    published.compute(
                            ByteBuffer.wrap(record.key()),
                            (key, before) -> record.value() == null ? null : Digest.hex(record.value()));
                }
            });
            rows.scan(output.view(), Scope.WORLD, row -> {
                byte[] key = output.key(row.key());
                byte[] value = output.value(row);
                if (!Digest.hex(value).equals(published.remove(ByteBuffer.wrap(key)))) {
                    send(output, key, value);
                }
            });
            published
                    .keySet()
                    .forEach(key -> send(output, com.datastax.oss.protocol.internal.util.Bytes.getArray(key), null));
        }
    }

    private void send(RowEncoder output, byte[] key, byte @Nullable [] value) {
        if (failure != null) {
            return;
        }
        Producer<byte[], byte[]> shared =
                producer == null ? PRODUCERS.computeIfAbsent(kafka, KafkaClients::producer) : producer;
        producer = shared;
        var unused = shared.send(new ProducerRecord<>(output.topic(), key, value), (written, error) -> {
            if (error != null) {
                failure = error;
            }
        });
    }

    @Override
    public void close() {
        if (producer != null) {
            producer.flush();
        }
        Exception error = failure;
        if (error != null) {
            throw new TurnoutException(
                    "Kafka did not take a row of an output topic: " + TurnoutException.describe(error), error);
        }
    }
}
