package dev.turnout.speed;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.RowChange;
import dev.turnout.storage.kafka.KafkaClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows to their output topics, in transactions. It never fails: a topic that does not take a row is
 * left alone from then on, and is named by {@link #finish}.
 */
final class OutputWriter {
    private static final int TRANSACTION_BYTES = 8 << 20;
    private static final int BYTES_PER_RECORD = 200;

    /** Kept between tasks, by transactional id: making a producer takes longer than a micro-batch should. */
    private static final Map<String, Licensed> IDLE = new ConcurrentHashMap<>();

    /** A producer, and the run of the query whose right it checked. */
    private record Licensed(Producer<byte[], byte[]> producer, UUID run) {}

    private final OutputRight right;
    private final String id;
    private final List<ProducerRecord<byte[], byte[]>> pending = new ArrayList<>();
    private final Map<String, String> failures = new HashMap<>();
    private long bytes;

    /** @param lane no two tasks that run at once have the same */
    OutputWriter(OutputRight right, int lane) {
        this.right = right;
        id = right.prefix() + lane;
    }

    void send(Destination output, List<RowChange> changes) {
        try {
            for (RowChange change : failures.containsKey(output.topic()) ? List.<RowChange>of() : changes) {
                if (output.encoder().writes(change.key())) {
                    send(output.record(Letter.of(output.encoder(), change)));
                }
            }
        } catch (RuntimeException e) {
            failures.put(output.topic(), TurnoutException.describe(e));
        }
    }

    void send(ProducerRecord<byte[], byte[]> record) {
        pending.add(record);
        bytes += BYTES_PER_RECORD
                + (record.key() == null ? 0 : record.key().length)
                + (record.value() == null ? 0 : record.value().length);
        if (bytes > TRANSACTION_BYTES) {
            commit();
        }
    }

    /** Waits for Kafka, and gives the cause for each topic that lacks a row. */
    Map<String, String> finish() {
        commit();
        return failures;
    }

    /** Writes records in a transaction that it aborts, and tells why it could not, if so. */
    Optional<String> feint(List<ProducerRecord<byte[], byte[]>> records) {
        return attempt(records, false).flatMap(fenced -> attempt(records, false));
    }

    private void commit() {
        pending.removeIf(record -> failures.containsKey(record.topic()));
        // The second attempt is for a producer that was fenced only because its lane ran on another executor
        // meanwhile. It goes by topic, so that one that Kafka refuses does not take the others with it.
        if (!pending.isEmpty() && attempt(pending, true).isPresent()) {
            pending.stream()
                    .collect(Collectors.groupingBy(ProducerRecord::topic))
                    .forEach((topic, records) -> attempt(records, true).ifPresent(cause -> failures.put(topic, cause)));
        }
        pending.clear();
        bytes = 0;
    }

    /** Why the transaction failed, if it did. */
    private Optional<String> attempt(List<ProducerRecord<byte[], byte[]>> records, boolean commit) {
        Licensed licensed = IDLE.remove(id);
        try {
            if (licensed == null || !licensed.run().equals(right.run())) {
                close(licensed);
                licensed = new Licensed(
                        KafkaClients.transactionalProducer(right.kafka(), id, right.largestBatch()), right.run());
                licensed.producer().initTransactions();
                right.require();
            }
            licensed.producer().beginTransaction();
            for (ProducerRecord<byte[], byte[]> record : records) {
                var unused = licensed.producer().send(record);
            }
            if (commit) {
                licensed.producer().commitTransaction();
            } else {
                licensed.producer().flush();
                licensed.producer().abortTransaction();
            }
            close(IDLE.put(id, licensed));
            return Optional.empty();
        } catch (RuntimeException e) {
            close(licensed);
            return Optional.of(TurnoutException.describe(e));
        }
    }

    private static void close(@Nullable Licensed licensed) {
        if (licensed != null) {
            licensed.producer().close(Duration.ZERO);
        }
    }
}
