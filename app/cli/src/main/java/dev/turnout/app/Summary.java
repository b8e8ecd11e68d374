package dev.turnout.app;

import dev.turnout.builtin.Form;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.view.ViewShape;
import dev.turnout.feeds.Accepted;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import dev.turnout.serving.Answer;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A feed that names its first few rejects on the terminal, and counts its records by shape and by unreadable field. */
final class Summary implements Feed {
    private static final int MOST_REJECTS = 10;
    private static final int MOST_FIELDS = 100;

    private final Feed feed;
    private final Map<Form, Long> shapes = new EnumMap<>(Form.class);
    private final Map<String, Long> unread = new TreeMap<>();
    private final Map<List<String>, Long> routed = new LinkedHashMap<>();
    private long items;
    private int told;

    Summary(Feed feed) {
        this.feed = feed;
    }

    @Override
    public Optional<Chunk> next() {
        Optional<Chunk> chunk = feed.next();
        List<Item> read = chunk.map(Chunk::items).orElse(List.of());
        read.forEach(this::count);
        return chunk;
    }

    private synchronized void count(Item item) {
        items++;
        if (item instanceof Accepted accepted) {
            shapes.merge(accepted.reading().shape(), 1L, Long::sum);
            for (String field : accepted.reading().unread()) {
                unread.merge(
                        unread.size() < MOST_FIELDS || unread.containsKey(field) ? field : "other fields",
                        1L,
                        Long::sum);
            }
        } else if (item instanceof Item.Routed message) {
            routed.merge(List.of(message.source(), "its own", message.message().topic()), 1L, Long::sum);
        } else if (item instanceof Item.Refused refused && told < MOST_REJECTS) {
            Terminal.say("rejected " + refused.reject().origin() + ": "
                    + refused.reject().reason());
            told++;
        }
    }

    /** How many items it has handed on. */
    synchronized long items() {
        return items;
    }

    synchronized void sayUnread() {
        unread.forEach((field, times) -> Terminal.say("%s could not be read in %d record%s, and is taken as unknown"
                .formatted(field, times, times == 1 ? "" : "s")));
    }

    /** The topics that this feed's records go to. */
    synchronized Set<String> topics(KafkaSettings kafka) {
        return Stream.concat(
                        shapes.keySet().stream()
                                .map(shape -> kafka.topic(shape.source().label())),
                        routed.keySet().stream().map(route -> route.get(2)))
                .collect(Collectors.toSet());
    }

    /** One row for each shape, with the topic that it goes to. */
    synchronized Answer byShape(KafkaSettings kafka) {
        Map<List<String>, Long> all = new LinkedHashMap<>();
        shapes.forEach((shape, records) -> all.put(
                List.of(
                        shape.source().label(),
                        shape.label(),
                        kafka.topic(shape.source().label())),
                records));
        all.putAll(routed);
        ViewShape table =
                ViewShape.internal("", ViewShape.Exposure.UNRANKED, List.of("source", "shape", "topic"), "records");
        return new Answer(
                table.allColumns(),
                all.entrySet().stream()
                        .map(row -> table.row(table.keyOf(row.getKey()), 0, List.of(row.getValue())))
                        .toList());
    }

    @Override
    public void close() {
        feed.close();
    }
}
