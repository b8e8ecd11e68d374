package dev.turnout.sql;

import dev.turnout.core.entity.Fact;
import dev.turnout.core.record.Source;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** {@code rsvps} and {@code posts}: the current RSVPs and the current posts, as tables. */
final class BuiltInTables {
    static final Map<String, Relation<?>> BY_NAME =
            new TreeMap<>(Map.of(Source.RSVPS.label(), new Rsvps(), Source.POSTS.label(), new Posts()));

    private BuiltInTables() {}

    private static InternalRow rowOf(@Nullable Object... values) {
        return new GenericInternalRow(Stream.of(values)
                .map(value -> value instanceof String text ? UTF8String.fromString(text) : value)
                .toArray());
    }

    private record Rsvps() implements Relation<Fact.Response> {
        @Override
        public Class<Fact.Response> input() {
            return Fact.Response.class;
        }

        @Override
        public StructType schema() {
            return StructType.fromDDL(
                    "event_id STRING, member_id STRING, response STRING, guests INT, mtime BIGINT, country STRING");
        }

        @Override
        public InternalRow row(Fact.Response rsvp) {
            return rowOf(rsvp.eventId(), rsvp.memberId(), rsvp.response(), rsvp.guests(), rsvp.mtime(), rsvp.country());
        }
    }

    private record Posts() implements Relation<Fact.CurrentPost> {
        @Override
        public Class<Fact.CurrentPost> input() {
            return Fact.CurrentPost.class;
        }

        @Override
        public StructType schema() {
            return StructType.fromDDL(
                    "network STRING, id STRING, lang STRING, created_at TIMESTAMP, hashtags ARRAY<STRING>");
        }

        @Override
        public InternalRow row(Fact.CurrentPost post) {
            return rowOf(
                    post.network(),
                    post.id(),
                    post.language(),
                    post.time() == 0 ? null : (Long) (post.time() * 1000),
                    new GenericArrayData(
                            post.hashtags().stream().map(UTF8String::fromString).toArray()));
        }
    }
}
