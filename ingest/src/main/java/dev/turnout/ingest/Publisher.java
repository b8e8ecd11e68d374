package dev.turnout.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.Behaviors;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The actor that owns the Kafka producer. It answers each chunk once Kafka has acknowledged all of it. */
public final class Publisher {
    public record Publish(long sequence, List<Item> items, ActorRef<Receipt> replyTo) {}

    public record Receipt(
            long sequence, Counts counts, @Nullable Throwable failure) {}

    /** Rejects share one partition, so that they are listed in the order of their file. */
    private static final int REJECTS_PARTITION = 0;

    /** What a message needs besides a reject's bytes: its origin, its reason, and the worst case of compression. */
    private static final int REJECT_OVERHEAD = 128 << 10;

    private Publisher() {}

    /** It blocks while the producer's buffer is full, so it needs a thread of its own. */
    public static Behavior<Publish> create(KafkaSettings kafka) {
        return Behaviors.setup(context -> {
            Producer<byte[], byte[]> producer = KafkaClients.producer(kafka);
            return Behaviors.receive(Publish.class)
                    .onMessage(Publish.class, chunk -> publish(producer, kafka, chunk))
                    .onSignal(PostStop.class, signal -> {
                        producer.close(Duration.ZERO);
                        return Behaviors.same();
                    })
                    .build();
        });
    }

    private static Behavior<Publish> publish(Producer<byte[], byte[]> producer, KafkaSettings kafka, Publish chunk) {
        Acknowledgements acknowledgements = new Acknowledgements(chunk);
        for (Item item : chunk.items()) {
            ProducerRecord<byte[], byte[]> record = item instanceof Item.Refused refused
                    ? new ProducerRecord<>(
                            kafka.topic(KafkaSettings.REJECTS),
                            REJECTS_PARTITION,
                            Json.write(refused.reject()).getBytes(UTF_8),
                            Arrays.copyOf(
                                    refused.bytes(),
                                    Math.min(refused.bytes().length, kafka.maxMessageBytes() - REJECT_OVERHEAD)))
                    : item.outgoing(kafka).map(KafkaClients::record).orElse(null);
            if (record != null && item instanceof Item.Marked marked) {
                record.headers().add(Headers.SENT, marked.mark().getBytes(UTF_8));
            }
            if (record != null && acknowledgements.expectOneMore()) {
                try {
                    var unused = producer.send(record, acknowledgements);
                } catch (KafkaException e) {
                    acknowledgements.onCompletion(null, e);
                }
            }
        }
        acknowledgements.onCompletion(null, null);
        return Behaviors.same();
    }

    private static final class Acknowledgements implements Callback {
        private final Publish chunk;
        private final Map<TopicPartition, Long> written = new HashMap<>();

        /** Starts at one, for the sending itself. */
        private int pending = 1;

        private @Nullable Throwable failure;

        Acknowledgements(Publish chunk) {
            this.chunk = chunk;
        }

        /** False once a record has failed: each of the rest would wait out its own time-out. */
        synchronized boolean expectOneMore() {
            pending += failure == null ? 1 : 0;
            return failure == null;
        }

        @Override
        public synchronized void onCompletion(@Nullable RecordMetadata record, @Nullable Exception error) {
            if (error != null) {
                failure =
                        new TurnoutException("Kafka did not take a record: " + TurnoutException.describe(error), error);
            } else if (record != null) {
                written.merge(new TopicPartition(record.topic(), record.partition()), record.offset() + 1, Math::max);
            }
            if (--pending == 0) {
                chunk.replyTo()
                        .tell(new Receipt(chunk.sequence(), Counts.of(chunk.items(), Offsets.of(written)), failure));
            }
        }
    }
}
