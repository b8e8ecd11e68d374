package dev.turnout.speed;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scope;
import dev.turnout.storage.kafka.KafkaClients;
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
                                output.topic(),
                                output.key(change.key()),
                                change.row() == null ? null : output.value(change.row())));
            }
        }
    }

    void send(String topic, byte[] key, byte @Nullable [] value) {
        if (failure != null) {
            return;
        }
        Producer<byte[], byte[]> shared =
                producer == null ? PRODUCERS.computeIfAbsent(kafka, KafkaClients::producer) : producer;
        producer = shared;
        var unused = shared.send(new ProducerRecord<>(topic, key, value), (written, error) -> {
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
