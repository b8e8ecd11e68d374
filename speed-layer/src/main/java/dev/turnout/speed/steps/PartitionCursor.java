package dev.turnout.speed.steps;

import dev.turnout.core.TurnoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.sql.kafka010.KafkaBatchInputPartition;
import org.jspecify.annotations.Nullable;

/**
 * A consumer of one partition, which an executor keeps from one micro-batch to the next with what it has fetched ahead.
 * Spark's own asks the broker twice more for each poll.
 */
final class PartitionCursor {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final Map<Place, PartitionCursor> KEPT = new ConcurrentHashMap<>();

    private final Place place;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Duration patience;
    private List<ConsumerRecord<byte[], byte[]>> fetched = List.of();
    private int taken;
    /** Every record before this offset has been given out. */
    private long reached = -1;

    private volatile long lastUsed;

    /** @param run tells one run of a query from others */
    private record Place(UUID run, TopicPartition partition) {}

    static {
        ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor(task -> {
            Thread thread = new Thread(task, "idle-consumers");
            thread.setDaemon(true);
            return thread;
        });
        var unused = sweeper.scheduleWithFixedDelay(PartitionCursor::closeIdle, 10, 10, TimeUnit.SECONDS);
    }

    private PartitionCursor(Place place, KafkaBatchInputPartition range) {
        this.place = place;
        patience = Duration.ofMillis(range.pollTimeoutMs());
        consumer = new KafkaConsumer<>(range.executorKafkaParams());
        consumer.assign(List.of(place.partition));
    }

    /** One at the start of a range. The caller ends with {@link #keep} or {@link #close}. */
    static PartitionCursor at(UUID run, KafkaBatchInputPartition range) {
        Place place = new Place(run, range.offsetRange().topicPartition());
        PartitionCursor known = KEPT.remove(place);
        PartitionCursor cursor = known != null ? known : new PartitionCursor(place, range);
        long from = range.offsetRange().fromOffset();
        if (cursor.reached != from) {
            cursor.consumer.seek(place.partition, from);
            cursor.fetched = List.of();
            cursor.taken = 0;
            cursor.reached = from;
        }
        return cursor;
    }

    /** The next record before an offset; null if there is none. Compaction and transactions leave gaps. */
    @Nullable
    ConsumerRecord<byte[], byte[]> next(long until) {
        if (taken == fetched.size()) {
            fetch(until);
        }
        if (taken == fetched.size() || fetched.get(taken).offset() >= until) {
            reached = until;
            return null;
        }
        return fetched.get(taken++);
    }

    private void fetch(long until) {
        fetched = List.of();
        taken = 0;
        long position = consumer.position(place.partition);
        for (long moved = System.nanoTime(); fetched.isEmpty() && position < until; ) {
            try {
                fetched = consumer.poll(POLL).records(place.partition);
            } catch (OffsetOutOfRangeException e) {
                throw new TurnoutException("Kafka no longer has offset " + position + " of " + place.partition, e);
            }
            moved = consumer.position(place.partition) > position ? System.nanoTime() : moved;
            position = consumer.position(place.partition);
            if (System.nanoTime() - moved > patience.toNanos()) {
                throw new TurnoutException("Kafka did not give offset " + position + " of " + place.partition
                        + " within " + patience.toSeconds() + " s");
            }
        }
    }

    /** Keeps the consumer for the next micro-batch. Call it only after {@link #next} has given null. */
    void keep() {
        lastUsed = System.nanoTime();
        if (!equals(KEPT.computeIfAbsent(place, same -> this))) {
            close();
        }
    }

    void close() {
        consumer.close(Duration.ZERO);
    }

    private static void closeIdle() {
        KEPT.forEach((place, cursor) -> {
            if (System.nanoTime() - cursor.lastUsed > IDLE.toNanos() && KEPT.remove(place, cursor)) {
                cursor.close();
            }
        });
    }
}
