package dev.turnout.storage.control;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.Json;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.Offsets;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Which output topics are this Turnout's to write, and which topics still hold what has been erased. */
public final class TopicLedger {
    public Map<String, Title> titles = new TreeMap<>();
    public Map<String, Cleaning> cleanings = new TreeMap<>();

    /**
     * The right to write one incarnation of a topic.
     *
     * @param id Kafka's id for it
     * @param writer the value of {@link Headers#WRITER} on our records
     * @param adopted the records before this point may be from a release that wrote no such header
     * @param reads the topics that its views have stemmed from; null if it had lost its view under such a release
     */
    public record Title(
            String id,
            String writer,
            Offsets adopted,
            @Nullable Set<String> reads) implements Serializable {
        /** Whether we wrote a record, given its two headers. */
        public boolean covers(
                RowEncoder view,
                int partition,
                long offset,
                @Nullable String itsWriter,
                @Nullable String itsRow,
                byte @Nullable [] value) {
            if (itsWriter != null) {
                return itsWriter.equals(writer);
            }
            return offset < adopted.at(new TopicPartition(view.topic(), partition))
                    && (view.isCompacted() ? value == null || view.resembles(value) : itsRow != null);
        }

        public boolean covers(RowEncoder view, ConsumerRecord<byte[], byte[]> record) {
            return covers(
                    view,
                    record.partition(),
                    record.offset(),
                    Headers.text(record, Headers.WRITER),
                    Headers.text(record, Headers.ROW),
                    record.value());
        }

        /** Whether we wrote a record, for whichever view has had this topic. */
        public boolean coversAny(ConsumerRecord<byte[], byte[]> record) {
            String itsWriter = Headers.text(record, Headers.WRITER);
            return itsWriter != null
                    ? itsWriter.equals(writer)
                    : record.offset() < adopted.at(new TopicPartition(record.topic(), record.partition()));
        }

        Title reading(Collection<String> more) {
            Set<String> all = new TreeSet<>(more);
            all.addAll(requireNonNullElse(reads, Set.of()));
            return new Title(id, writer, adopted, all);
        }
    }

    /**
     * A topic that is to be rid of erased records. A view's is written anew, and then loses all that it held before.
     *
     * @param due epoch milliseconds. Until then its consumers can read the withdrawals
     * @param generation the first that is without those records
     * @param before the point before which its records go; null until that is fixed
     * @param rewritten whether each of its view's rows has a record after that point
     * @param obstacle why it cannot be cleaned, if that has turned out so
     */
    public record Cleaning(
            long due,
            long generation,
            @Nullable Offsets before,
            boolean rewritten,
            @Nullable String obstacle) {
        public static final Duration NOTICE = Duration.ofDays(7);

        public Cleaning dueAt(long time) {
            return new Cleaning(time, generation, before, rewritten, obstacle);
        }

        public Cleaning at(Offsets point, boolean whole) {
            return new Cleaning(due, generation, point, whole, null);
        }

        public Cleaning stoppedBy(String cause) {
            return new Cleaning(due, generation, null, false, cause);
        }
    }

    /** A topic that waits to be cleaned already keeps its date. */
    public void clean(String topic, long due, long generation, @Nullable Offsets before) {
        Cleaning waiting = cleanings.get(topic);
        cleanings.put(
                topic,
                new Cleaning(
                        waiting == null || waiting.obstacle != null ? due : Math.min(due, waiting.due),
                        generation,
                        before,
                        false,
                        null));
    }

    public static Register<TopicLedger> register(Cassandra cassandra) {
        return new Register<>(cassandra, "topics", json -> Json.read(json, TopicLedger.class));
    }
}
