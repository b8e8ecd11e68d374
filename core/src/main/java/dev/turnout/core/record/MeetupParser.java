package dev.turnout.core.record;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Meetup's RSVPs and events: the stream shapes, the flat shapes and the GraphQL answer. */
final class MeetupParser {
    private static final int MAX_GUESTS = 100_000;
    private static final int MAX_RSVPS = 100_000_000;
    private static final int MAX_TOPICS = 1000;
    private static final Set<String> CANCELLED = Set.of("deleted", "canceled", "cancelled");

    private MeetupParser() {}

    static Parsed.Rsvp rsvp(Fields rsvp) {
        Fields event = rsvp.has("event") ? rsvp.object("event") : rsvp;
        Fields group = rsvp.has("group") ? rsvp.object("group") : rsvp;
        Fields venue = rsvp.object("venue");
        String eventId = (event.has("event_id") ? event : rsvp).required("event_id");
        String memberId = (rsvp.has("member_id") ? rsvp : rsvp.object("member")).required("member_id");
        String response = rsvp.required("response").toLowerCase(Locale.ROOT);
        if (!rsvp.has("mtime")) {
            throw new UnreadableException("mtime is missing");
        }
        List<String> topics = (group.has("group_topics") ? group : rsvp).labels("group_topics", "urlkey");
        if (topics.size() > MAX_TOPICS) {
            throw new UnreadableException("more than the limit of " + MAX_TOPICS + " group_topics");
        }
        Details details = new Details(
                event.label("event_name"),
                group.label("group_urlname"),
                upper(group.label("group_country")),
                upper(group.label("group_state")),
                group.label("group_city"),
                null,
                null,
                group.degrees("group_lat", 90),
                group.degrees("group_lon", 180),
                venue.label("venue_name"),
                venue.degrees("lat", 90),
                venue.degrees("lon", 180));
        return new Parsed.Rsvp(
                eventId,
                memberId,
                rsvp.time("mtime"),
                response,
                (int) rsvp.count("guests", MAX_GUESTS),
                event.time("time"),
                details,
                List.copyOf(new LinkedHashSet<>(topics)));
    }

    static boolean isGraphQlEvent(Fields record) {
        return record.isObject("data") && record.object("data").isObject("event");
    }

    static Parsed.Event event(Fields record) {
        Fields event = isGraphQlEvent(record) ? record.object("data").object("event") : record;
        Fields group = event.object(event.either("event_group", "group"));
        Fields venue = event.objects(event.either("venue", "venues")).stream()
                .findFirst()
                .orElse(event.object("venue"));
        String location = group.label("localized_location");
        String locationCity = location == null ? "" : location.split(",", -1)[0].strip();
        Details details = new Details(
                event.label(event.either("name", "title")),
                group.label("urlname"),
                upper(group.label("country")),
                upper(group.label("state")),
                locationCity.isEmpty() ? group.label("city") : locationCity,
                group.label("region"),
                location,
                group.degrees(group.either("lat", "group_lat"), 90),
                group.degrees(group.either("lon", "group_lon"), 180),
                venue.label("name"),
                venue.degrees("lat", 90),
                venue.degrees("lon", 180));
        long yes = event.isObject("rsvps")
                ? event.object("rsvps").count("yescount", MAX_RSVPS)
                : event.count("yes_rsvp_count", MAX_RSVPS);
        return new Parsed.Event(
                event.required("id"),
                event.time(event.either("updated", "mtime")),
                event.time(event.either("created", "createdtime")),
                event.time(event.either("time", "datetime")),
                CANCELLED.contains(requireNonNullElse(event.label("status"), "").toLowerCase(Locale.ROOT)),
                (int) event.count("waitlist_count", MAX_RSVPS),
                (int) yes,
                details,
                requireNonNullElse(event.text("description"), ""));
    }

    private static @Nullable String upper(@Nullable String text) {
        return text == null ? null : text.toUpperCase(Locale.ROOT);
    }
}
