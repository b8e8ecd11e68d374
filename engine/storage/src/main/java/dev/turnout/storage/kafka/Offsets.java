package dev.turnout.storage.kafka;

import dev.turnout.core.Json;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/** A point in the log: for each partition of each topic, the offset of the first record after it. */
public record Offsets(Map<String, Map<Integer, Long>> topics) implements Serializable {
    public static final Offsets START = new Offsets(Map.of());

    /** Reads the form that Spark's Kafka source takes and logs. */
    public static Offsets ofSparkJson(String json) {
        return Json.read("{\"topics\":" + json + "}", Offsets.class);
    }

    public String toSparkJson() {
        return Json.write(topics);
    }

    public static Offsets of(Map<TopicPartition, Long> offsets) {
        Map<String, Map<Integer, Long>> topics = new TreeMap<>();
        offsets.forEach((partition, offset) -> topics.computeIfAbsent(partition.topic(), topic -> new TreeMap<>())
                .put(partition.partition(), offset));
        return new Offsets(topics);
    }

    public Map<TopicPartition, Long> byPartition() {
        Map<TopicPartition, Long> offsets = new LinkedHashMap<>();
        topics.forEach((topic, partitions) ->
                partitions.forEach((partition, offset) -> offsets.put(new TopicPartition(topic, partition), offset)));
        return offsets;
    }

    /** 0 for a partition that did not exist at this point. */
    public long at(TopicPartition partition) {
        return topics.getOrDefault(partition.topic(), Map.of()).getOrDefault(partition.partition(), 0L);
    }

    /** How many offsets of {@code other} lie past this point. */
    public long behind(Offsets other) {
        return other.byPartition().entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - at(end.getKey())))
                .sum();
    }

    public boolean covers(Offsets other) {
        return behind(other) == 0;
    }

    /** For each of its partitions, this point or the other, whichever is earlier. */
    public Offsets atMost(Offsets other) {
        Map<TopicPartition, Long> offsets = byPartition();
        offsets.replaceAll((partition, offset) -> Math.min(offset, other.at(partition)));
        return of(offsets);
    }

    /** For each partition of either, the later offset. */
    public Offsets atLeast(Offsets other) {
        Map<TopicPartition, Long> offsets = byPartition();
        other.byPartition().forEach((partition, offset) -> offsets.merge(partition, offset, Math::max));
        return of(offsets);
    }

    /** The same point, for exactly the partitions of {@code other}. */
    public Offsets forPartitionsOf(Offsets other) {
        Map<TopicPartition, Long> offsets = other.byPartition();
        offsets.replaceAll((partition, offset) -> at(partition));
        return of(offsets);
    }

    /** The same point, in some of its topics. */
    public Offsets in(Collection<String> some) {
        Map<String, Map<Integer, Long>> kept = new TreeMap<>(topics);
        kept.keySet().retainAll(some);
        return new Offsets(kept);
    }
}
