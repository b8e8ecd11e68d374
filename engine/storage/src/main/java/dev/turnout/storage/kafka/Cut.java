package dev.turnout.storage.kafka;

import dev.turnout.core.record.Envelope;
import java.io.Serializable;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** How far the master dataset reaches into Kafka, and into which incarnation of each topic. */
public record Cut(Offsets offsets, Map<String, Topic> topics) implements Serializable {
    public static final Cut START = new Cut(Offsets.START, Map.of());

    /**
     * One incarnation of a topic.
     *
     * @param id Kafka's id for the topic, which changes when it is deleted and created again
     * @param epoch how often that has happened
     */
    public record Topic(String source, String id, int epoch) implements Serializable {}

    /** Whether it has come at least as far as another cut in the very same incarnation of a topic. */
    public boolean passes(Cut other, String topic) {
        Topic mine = topics.get(topic);
        Topic theirs = other.topics.get(topic);
        return mine != null
                && theirs != null
                && mine.id.equals(theirs.id)
                && mine.epoch == theirs.epoch
                && offsets.covers(
                        new Offsets(Map.of(topic, other.offsets.topics().getOrDefault(topic, Map.of()))));
    }

    /** Whether it is a point in the topics that have these ids, and not in others of the same names. */
    public boolean isOf(Map<String, String> ids) {
        return topics.entrySet().stream()
                .allMatch(topic -> topic.getValue().id().equals(ids.get(topic.getKey())));
    }

    /** Whether a message lies before it. */
    public boolean isAfter(Envelope message) {
        Topic topic = topics.get(message.topic());
        return topic != null
                && (message.epoch() == topic.epoch
                        ? message.offset() < offsets.at(new TopicPartition(message.topic(), message.partition()))
                        : message.epoch() < topic.epoch);
    }

    /** The same point, in one topic alone. */
    public Cut in(String topic) {
        return !topics.containsKey(topic)
                ? START
                : new Cut(
                        new Offsets(Map.of(topic, offsets.topics().getOrDefault(topic, Map.of()))),
                        Map.of(topic, topics.get(topic)));
    }
}
