package dev.turnout.sql.lower;

import dev.turnout.api.Dated;
import dev.turnout.api.facts.Event;
import dev.turnout.api.facts.EventKeywords;
import dev.turnout.api.facts.Place;
import dev.turnout.api.facts.Post;
import dev.turnout.api.facts.Post.Field;
import dev.turnout.api.facts.Rsvp;
import dev.turnout.core.plan.FactReader;
import dev.turnout.core.plan.Step;
import dev.turnout.core.plan.Tallies;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Tuple;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The facts of the built-in sources, as tables. */
final class BuiltInTables {
    static final List<String> NAMES = List.of("event_keywords", "events", "posts", "rsvps");

    private static final Serde.Format KEYS = new Serde.Format(Serde.Kind.JSON, false, ',', false);
    private static final Serde.Format VALUES = new Serde.Format(Serde.Kind.JSON, true, ',', false);
    private static final String PLACE =
            "state STRING, city STRING, region STRING, localized_location STRING, lat DOUBLE, lon DOUBLE, venue_name STRING, venue_lat DOUBLE, venue_lon DOUBLE, topics ARRAY<STRING>";

    private final SqlPlan plan;

    /** The fields of a post that some query mentions. */
    private final EnumSet<Field> wanted = EnumSet.noneOf(Field.class);

    private interface Columns<T> extends Function<T, Stream<?>>, Serializable {}

    BuiltInTables(SqlPlan plan) {
        this.plan = plan;
    }

    void want(Predicate<String> mentioned) {
        Stream.of(Field.values()).filter(field -> mentioned.test(field.name())).forEach(wanted::add);
    }

    Relation open(String name) {
        return switch (name) {
            case "events" ->
                table(
                        name,
                        Event.class,
                        1,
                        false,
                        "event_id STRING, name STRING, group_urlname STRING, country STRING, " + PLACE
                                + ", waitlist_count BIGINT, yes_rsvp_count BIGINT, number_rsvps BIGINT, guests_count BIGINT, rsvps_count BIGINT",
                        event -> all(
                                Stream.of(event.id(), event.name(), event.groupUrlname()),
                                place(event.place(), event.topics()),
                                Stream.of(
                                        event.waitlistCount(),
                                        event.yesRsvpCount(),
                                        event.numberRsvps(),
                                        event.guestsCount(),
                                        event.rsvpsCount())));
            case "rsvps" ->
                table(
                        name,
                        Rsvp.class,
                        2,
                        true,
                        "event_id STRING, member_id STRING, response STRING, guests INT, mtime BIGINT, country STRING, "
                                + PLACE,
                        rsvp -> all(
                                Stream.of(rsvp.eventId(), rsvp.memberId(), rsvp.response(), rsvp.guests(), rsvp.time()),
                                place(rsvp.place(), rsvp.topics()),
                                Stream.of(rsvp.time())));
            case "event_keywords" ->
                table(
                        name,
                        EventKeywords.class,
                        1,
                        true,
                        "event_id STRING, country STRING, category STRING, topics ARRAY<STRING>, keywords ARRAY<STRING>, created_at TIMESTAMP",
                        event -> all(
                                Stream.of(
                                        event.eventId(),
                                        event.country(),
                                        event.category().orElse(null),
                                        event.topics(),
                                        event.keywords()),
                                times(event, 1000, 1)));
            default ->
                table(
                        name,
                        Post.class,
                        2,
                        true,
                        "network STRING, id STRING, lang STRING, created_at TIMESTAMP, hashtags ARRAY<STRING>, author STRING, handle STRING, text STRING, mentions ARRAY<STRING>, links ARRAY<STRING>, repost_of STRING, reply_to STRING",
                        post -> all(
                                Stream.of(
                                        post.network(),
                                        post.id(),
                                        post.language().orElse(null)),
                                times(post, 1000),
                                Stream.of(post.hashtags()),
                                Stream.of(Field.values()).map(field -> field(post, field)),
                                times(post, 1)));
        };
    }

    private static @Nullable Object field(Post post, Field field) {
        List<String> values = post.fields().getOrDefault(field, List.of());
        return field == Field.MENTIONS || field == Field.LINKS
                ? values
                : values.stream().findFirst().orElse(null);
    }

    /** A fact's time, once in each unit. */
    private static Stream<?> times(Dated fact, long... perMillisecond) {
        return LongStream.of(perMillisecond)
                .mapToObj(factor -> fact.time() == 0 ? null : (Long) (fact.time() * factor));
    }

    private static Stream<?> place(Place place, List<String> topics) {
        return Stream.of(
                place.country(),
                place.state(),
                place.city(),
                place.region(),
                place.localizedLocation(),
                place.lat(),
                place.lon(),
                place.venueName(),
                place.venueLat(),
                place.venueLon(),
                topics);
    }

    private static Stream<?> all(Stream<?>... parts) {
        return Stream.of(parts).flatMap(part -> part);
    }

    private <T> Relation table(String name, Class<T> fact, int keys, boolean timed, String ddl, Columns<T> columns) {
        StructType schema = StructType.fromDDL(ddl);
        Reader<T> reader = new Reader<>(
                name, fact, fact == Post.class ? wanted : EnumSet.noneOf(Field.class), keys, columns, new Outlet());
        plan.add(whole -> whole.add(reader));
        return new Relation(
                name,
                timed ? Relation.withHidden(schema, Relation.ROWTIME) : schema,
                schema.size(),
                IntStream.range(0, keys).boxed().toList(),
                Kind.TABLE,
                0,
                reader.rows,
                KEYS,
                VALUES,
                Step.of(fact),
                Step.of(fact),
                null,
                null,
                WindowKey.NONE);
    }

    private record Reader<T>(
            String name, Class<T> input, EnumSet<Field> wanted, int keys, Columns<T> columns, Outlet rows)
            implements FactReader<T>, Serializable {
        @Override
        public Set<Enum<?>> fields() {
            return Set.copyOf(wanted);
        }

        /** A post has one record that counts. An event's facts come from many. */
        @Override
        public boolean wantsOrigin() {
            return input == Post.class;
        }

        @Override
        public void contribute(T fact, Tallies out) {
            Object[] values = columns.apply(fact).map(Reader::internal).toArray();
            rows.accept(
                    new Tuple(
                            Tuple.id(Stream.of(values)
                                    .limit(keys)
                                    .map(key -> Texts.toText(key, DataTypes.StringType))
                                    .toList()),
                            values),
                    1,
                    out);
        }

        private static @Nullable Object internal(@Nullable Object value) {
            return value instanceof List<?> items
                    ? new GenericArrayData(items.stream().map(Reader::internal).toArray())
                    : value instanceof String text ? UTF8String.fromString(text) : value;
        }
    }
}
