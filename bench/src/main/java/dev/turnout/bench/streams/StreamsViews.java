package dev.turnout.bench.streams;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Scope;
import dev.turnout.builtin.Parsed;
import dev.turnout.builtin.RecordKind;
import dev.turnout.builtin.RecordParser;
import dev.turnout.builtin.meetup.KeywordExtractor;
import dev.turnout.core.Json;
import dev.turnout.core.Wire;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.keywords.BuiltInKeywords;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Slot;
import dev.turnout.storage.kafka.Cut;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Turnout's built-in views as a Kafka Streams topology. It relies on the keys that ingest gives records, so
 * nothing is repartitioned before it has been reduced to a small difference, and every table has the record cache.
 */
public final class StreamsViews {
    /** Its rows are kept as Turnout keeps realtime rows, with the time of writing as their timestamp. */
    public static final Generation GENERATION =
            new Generation(1, Slot.A, "", 0, 0, Cut.START, 0, List.of(), List.of(), 0, Set.of(), Map.of());

    private static final Serde<long[]> ANSWER =
            Binary.serde((answer, out) -> out.writeLongs(answer, true), in -> in.readLongs(3, true));
    private static final Serde<List<String>> CELLS = Binary.serde(
            (cells, out) -> Wire.writeAll(out, cells, out::writeString), in -> Wire.readAll(in, in::readString));
    private static final Serde<Long> COUNT =
            Binary.serde((count, out) -> out.writeVarLong(count, false), in -> in.readVarLong(false));
    private static final List<String> DELETED = List.of("");
    private static final long HOUR = Duration.ofHours(1).toMillis();

    private final StreamsBuilder builder = new StreamsBuilder();
    private final KafkaSettings kafka;
    private final Cassandra cassandra;

    /** Null for the five views alone, with neither keywords nor trend buckets. */
    private final @Nullable KeywordExtractor extractor;

    private StreamsViews(KafkaSettings kafka, Cassandra cassandra, @Nullable KeywordExtractor extractor) {
        this.extractor = extractor;
        this.kafka = kafka;
        this.cassandra = cassandra;
    }

    static Topology of(Settings settings, Cassandra cassandra) {
        StreamsViews views = new StreamsViews(
                settings.kafka(),
                cassandra,
                settings.without().isEmpty()
                        ? new BuiltInKeywords(settings.keywords().get())
                        : null);
        KTable<String, Meetup> events = views.events();
        KTable<String, Meetup> counted = events.filter((id, event) -> event.counts());
        views.countries(counted);
        views.cities(counted);
        views.topics(events);
        views.count(views.parsed(RecordKind.POSTS, Parsed.Post.class)
                .processValues(new Differences<>("posts", CELLS, views::hashtagsOf)));
        if (views.extractor != null) {
            views.count(events.toStream()
                    .processValues(new Differences<>("subjects", Meetup.SERDE, EventCounts::differences)));
        }
        return views.builder.build();
    }

    private <T extends Parsed> KStream<String, T> parsed(RecordKind source, Class<T> type) {
        return builder.stream(kafka.topic(source.label()), Consumed.with(Serdes.String(), Serdes.ByteArray()))
                .flatMapValues(bytes -> RecordParser.parse(bytes, source))
                .mapValues(type::cast);
    }

    private KTable<String, Meetup> events() {
        KTable<String, Meetup> events = parsed(RecordKind.RSVPS, Parsed.Rsvp.class)
                .processValues(new Differences<>("answers", ANSWER, StreamsViews::answer))
                .groupByKey()
                .<Meetup>cogroup((id, answer, event) -> event.with(answer, extractor != null))
                .cogroup(
                        parsed(RecordKind.EVENTS, Parsed.Event.class).groupByKey(),
                        (id, record, event) -> event.with(record, extractor))
                .aggregate(Meetup::new, Materialized.with(Serdes.String(), Meetup.SERDE));
        write(events, (id, event, out) -> {
            ViewRow row = event.counts() ? event.row(id) : null;
            out.accept(new Cell("events", Scopes.WORLD, id), row);
            out.accept(new Cell("events", Scope.country(event.country()).name(), id), row);
        });
        return events;
    }

    private static void answer(
            String event, Parsed.Rsvp rsvp, KeyValueStore<String, long[]> answers, Consumer<Meetup.Answer> out) {
        String key = event + ViewShape.SEPARATOR + rsvp.memberId();
        long[] before = requireNonNullElse(answers.get(key), new long[3]);
        if (rsvp.mtime() >= before[0]) {
            int members = rsvp.response().equals("yes") ? 1 : 0;
            long[] after = {rsvp.mtime(), members, (long) members * rsvp.guests()};
            answers.put(key, after);
            out.accept(new Meetup.Answer(rsvp, before, after));
        }
    }

    private void countries(KTable<String, Meetup> events) {
        write(
                sum(
                        events,
                        (id, event) ->
                                KeyValue.pair(event.country(), event.totals().withoutPosition())),
                (country, totals, out) -> out.accept(
                        new Cell("countries", Scopes.WORLD, country),
                        totals.row(country, columns().put("country", country))));
    }

    private void cities(KTable<String, Meetup> events) {
        var cities = sum(
                events.filter((id, event) -> event.details().city() != null),
                (id, event) -> KeyValue.pair(
                        String.join(
                                ViewShape.SEPARATOR,
                                event.country(),
                                event.state(),
                                event.details().city()),
                        event.totals()));
        write(cities, (city, totals, out) -> {
            String[] parts = city.split(ViewShape.SEPARATOR, -1);
            ViewRow row = totals.row(
                    city,
                    columns().put("country", parts[0]).put("state", parts[1]).put("city", parts[2]));
            out.accept(new Cell("cities", Scopes.WORLD, city), row);
            out.accept(new Cell("cities", Scope.country(parts[0]).name(), city), row);
        });
    }

    /** By country first, so that the world's rows are summed from what the cache has already combined. */
    private void topics(KTable<String, Meetup> events) {
        KTable<String, Totals> byCountry = events.toStream()
                .processValues(new Differences<>("counted-events", Meetup.SERDE, StreamsViews::topicsOf))
                .map((id, difference) -> difference)
                .groupByKey(Grouped.with(Serdes.String(), Totals.SERDE))
                .reduce(Totals::plus);
        for (var table : List.of(
                byCountry, sum(byCountry, (cell, totals) -> KeyValue.pair(cell(Scopes.WORLD, keyOf(cell)), totals)))) {
            write(
                    table,
                    (cell, totals, out) -> out.accept(
                            new Cell("topics", scopeOf(cell), keyOf(cell)),
                            totals.row(keyOf(cell), columns().put("topic", keyOf(cell)))));
        }
    }

    private static void topicsOf(
            String id, Meetup event, KeyValueStore<String, Meetup> counted, Consumer<KeyValue<String, Totals>> out) {
        Map<String, Totals> differences = new HashMap<>();
        Meetup before = counted.get(id);
        counted.put(id, event);
        if (before != null && before.counts()) {
            addTopics(before, Totals.NONE.minus(before.totals().withoutPosition()), differences);
        }
        if (event.counts()) {
            addTopics(event, event.totals().withoutPosition(), differences);
        }
        differences.values().removeIf(Totals.NONE::equals);
        differences.forEach((cell, difference) -> out.accept(KeyValue.pair(cell, difference)));
    }

    private static void addTopics(Meetup event, Totals totals, Map<String, Totals> differences) {
        String scope = Scope.country(event.country()).name();
        event.topics().forEach(topic -> differences.merge(cell(scope, topic), totals, Totals::plus));
    }

    /** Sums differences by {@link Cell#id}. The key column of {@code hashtags} and of its buckets is {@code hashtag}, and so on. */
    private void count(KStream<String, KeyValue<String, Long>> differences) {
        KTable<String, Long> counts = differences
                .map((id, difference) -> difference)
                .groupByKey(Grouped.with(Serdes.String(), COUNT))
                .reduce(Long::sum);
        write(counts, (id, count, out) -> {
            Cell cell = Cell.of(id);
            String column = cell.view().substring(0, cell.view().lastIndexOf('s'));
            out.accept(
                    cell,
                    count == 0
                            ? null
                            : new ViewRow(
                                    cell.key(),
                                    count,
                                    Json.write(columns().put(column, cell.key()).put("count", count))));
        });
    }

    private void hashtagsOf(
            String id,
            Parsed.Post post,
            KeyValueStore<String, List<String>> posts,
            Consumer<KeyValue<String, Long>> out) {
        List<String> before = requireNonNullElse(posts.get(id), List.of());
        List<String> after = new ArrayList<>();
        for (String view :
                extractor == null ? List.of("hashtags") : List.of("hashtags", "hashtags@" + post.time() / HOUR)) {
            for (String tag : post.hashtags()) {
                after.add(new Cell(view, Scopes.WORLD, tag).id());
                if (post.language() != null) {
                    after.add(new Cell(view, Scope.language(post.language()).name(), tag).id());
                }
            }
        }
        if (!before.equals(DELETED) && (post.deleted() || !before.equals(after))) {
            posts.put(id, post.deleted() ? DELETED : after);
            before.forEach(cell -> out.accept(KeyValue.pair(cell, -1L)));
            after.forEach(cell -> out.accept(KeyValue.pair(cell, 1L)));
        }
    }

    private static <V> KTable<String, Totals> sum(
            KTable<String, V> table, BiFunction<String, V, KeyValue<String, Totals>> group) {
        return table.groupBy(group::apply, Grouped.with(Serdes.String(), Totals.SERDE))
                .reduce(Totals::plus, Totals::minus);
    }

    private <V> void write(KTable<String, V> table, RowSink.Rows<V> rows) {
        table.toStream().process(() -> new RowSink<>(cassandra, rows));
    }

    private static ObjectNode columns() {
        return Json.MAPPER.createObjectNode();
    }

    private static String cell(String scope, String key) {
        return scope + ViewShape.SEPARATOR + key;
    }

    private static String scopeOf(String cell) {
        return cell.substring(0, cell.indexOf(0));
    }

    private static String keyOf(String cell) {
        return cell.substring(cell.indexOf(0) + 1);
    }
}
