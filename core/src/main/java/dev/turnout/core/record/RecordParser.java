package dev.turnout.core.record;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one record of any shape. Ingest, both layers and {@code report} all read through here. */
public final class RecordParser {
    public static final int MAX_BYTES = 1 << 20;
    public static final int MAX_DEPTH = 64;

    private static final List<String> NOTICES = List.of(
            "limit",
            "scrub_geo",
            "status_withheld",
            "user_withheld",
            "disconnect",
            "warning",
            "friends",
            "friends_str",
            "errors",
            "meta",
            "kind",
            "event");

    private RecordParser() {}

    /**
     * The versions in a record: one, several for a page of posts, or none for a stream notice.
     *
     * @param expected the source of the topic that held it, or null to go by its shape alone
     * @throws UnreadableException if it is a reject
     */
    public static List<Parsed> parse(byte @Nullable [] record, @Nullable Source expected) {
        if (record == null) {
            throw new UnreadableException("the record is null");
        }
        if (record.length > MAX_BYTES) {
            throw new UnreadableException("larger than the limit of 1 MiB");
        }
        Optional<Fields> fields = FieldReader.read(record);
        return fields.isEmpty() ? List.of() : parse(fields.get(), expected);
    }

    private static List<Parsed> parse(Fields fields, @Nullable Source expected) {
        if (fields.has("kind") && fields.has("did") && !fields.has("commit")) {
            return List.of();
        }
        Source shape = shape(fields);
        if (shape == null) {
            if (!fields.has("id") && NOTICES.stream().anyMatch(fields::has)) {
                return List.of();
            }
            if (expected == null && !fields.has("id")) {
                throw new UnreadableException("not an RSVP, an event or a post: it has no id, event_id or member_id");
            }
            shape = requireNonNullElse(expected, Source.EVENTS);
        }
        if (expected != null && shape != expected) {
            throw new UnreadableException(
                    "it has the shape of " + shape.label() + ", but is on the topic for " + expected.label());
        }
        return switch (shape) {
            case RSVPS -> List.of(MeetupParser.rsvp(fields));
            case EVENTS -> List.of(MeetupParser.event(fields));
            case POSTS -> PostParser.posts(fields);
            case REJECTS -> throw new IllegalArgumentException("rejects have no shape");
        };
    }

    private static @Nullable Source shape(Fields fields) {
        if (fields.hasAny("response", "rsvp_id", "member_id", "member")
                || (fields.has("event_id") && !fields.has("id"))) {
            return Source.RSVPS;
        }
        if (fields.hasAny("yes_rsvp_count", "waitlist_count", "event_group", "venue", "event_url")
                || MeetupParser.isGraphQlEvent(fields)) {
            return Source.EVENTS;
        }
        if (PostParser.recognises(fields)) {
            return Source.POSTS;
        }
        return fields.has("id") && fields.hasAny("name", "description", "group", "status") ? Source.EVENTS : null;
    }
}
