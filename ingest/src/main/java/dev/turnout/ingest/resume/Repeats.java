package dev.turnout.ingest.resume;

import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a live source from sending again what it sent before a break. Its cursor is saved a moment late, and a stream
 * is asked for a little more than we lack. A view of a stream, or of appended facts, would count such records twice.
 */
public final class Repeats {
    /** How long a reconnected source has to repeat itself, and how much of the past a stream may replay. */
    private static final Duration SPAN = Duration.ofSeconds(30);

    private final String mark;
    private final KafkaSettings kafka;
    private final Map<String, Integer> expected = new ConcurrentHashMap<>();
    private final Deque<Map.Entry<Instant, Offsets>> points = new ArrayDeque<>();
    private final Instant opened = Instant.now();
    private final Offsets saved;
    private final boolean overlaps;
    private Offsets reached;

    /**
     * @param saved the point that was saved with the cursor; empty without one
     * @param overlaps whether the source also repeats records from before its cursor
     */
    public Repeats(
            String source, KafkaSettings kafka, Collection<String> topics, Optional<Offsets> saved, boolean overlaps) {
        this.kafka = kafka;
        this.overlaps = overlaps;
        mark = "live " + source;
        try (Topics admin = new Topics(kafka)) {
            reached = admin.ends(topics);
        }
        this.saved = saved.orElse(reached);
        points.add(Map.entry(opened, this.saved));
        reached.topics().keySet().stream()
                .filter(topic -> this.saved.topics().containsKey(topic) && !this.saved.covers(reached))
                .forEach(topic -> KafkaClients.readWhile(kafka, topic, this.saved, true, record -> {
                    if (mark.equals(Headers.text(record, Headers.SENT))) {
                        expected.merge(Stragglers.digest(topic, record.key(), record.value()), 1, Integer::sum);
                    }
                    return true;
                }));
    }

    /** The same feed, whose messages are marked as this source's, and whose repeats are skipped. */
    public Feed sifting(Feed feed) {
        return new Feed() {
            /** The feed is told of its own chunks. */
            private final Deque<Chunk> unacknowledged = new java.util.concurrent.ConcurrentLinkedDeque<>();

            @Override
            public Optional<Chunk> next() {
                Optional<Chunk> read = feed.next();
                read.ifPresent(unacknowledged::add);
                return read.map(chunk -> new Chunk(
                        chunk.items().stream().map(Repeats.this::sifted).toList(), chunk.cursor()));
            }

            @Override
            public void acknowledged(Chunk chunk) {
                feed.acknowledged(unacknowledged.remove());
            }

            @Override
            public void close() {
                feed.close();
            }
        };
    }

    private Item sifted(Item item) {
        return item.outgoing(kafka)
                .<Item>map(message -> isRepeat(message) ? new Item.Skipped() : new Item.Marked(message, mark))
                .orElse(item);
    }

    private boolean isRepeat(Outgoing message) {
        if (expected.isEmpty()) {
            return false;
        }
        String digest = Stragglers.digest(message.topic(), message.key(), message.value());
        boolean found = expected.containsKey(digest);
        expected.computeIfPresent(digest, (same, times) -> times == 1 ? null : times - 1);
        if (!found && Instant.now().isAfter(opened.plus(SPAN))) {
            expected.clear();
        }
        return found;
    }

    /** Takes what Kafka has acknowledged of one more chunk, and gives the point to save with that chunk's cursor. */
    public synchronized Offsets after(Offsets written) {
        reached = reached.atLeast(written);
        if (!overlaps) {
            return expected.isEmpty() ? reached : saved;
        }
        Instant now = Instant.now();
        if (now.isAfter(points.getLast().getKey().plusSeconds(1))) {
            points.add(Map.entry(now, reached));
        }
        // The oldest point that is kept lies a whole span back.
        while (points.stream()
                .skip(1)
                .findFirst()
                .filter(second -> now.isAfter(second.getKey().plus(SPAN)))
                .isPresent()) {
            points.remove();
        }
        return points.element().getValue();
    }
}
