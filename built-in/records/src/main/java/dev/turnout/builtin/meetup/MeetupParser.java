package dev.turnout.builtin.meetup;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.api.UnreadableException;
import dev.turnout.builtin.Parsed;
import dev.turnout.builtin.json.Fields;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Meetup's RSVPs and events: the shapes of its streams, its REST API and GraphQL, and the flat ones. */
public final class MeetupParser {
    private static final int MAX_GUESTS = 100_000;
    private static final int MAX_RSVPS = 100_000_000;
    private static final int MAX_TOPICS = 1000;

    /** GraphQL has CANCELLED_PERM and AUTOSCHED_CANCELLED too. */
    private static final Pattern CANCELLED =
            Pattern.compile("deleted|(\\w+_)?cancell?ed(_\\w+)?", Pattern.CASE_INSENSITIVE);

    private MeetupParser() {}

    public static Parsed.Rsvp rsvp(Fields rsvp) {
        Fields event = nested(rsvp, "event");
        Fields group = nested(rsvp, "group");
        Fields member = rsvp.has("member_id") ? rsvp : rsvp.object("member");
        Fields venue = rsvp.object("venue");
        // Only within their own objects do the REST API's short names mean the event's and the group's.
        Fields restEvent = rsvp.object("event");
        Fields restGroup = rsvp.object("group");
        String eventId = event.has("event_id")
                ? event.required("event_id")
                : !rsvp.has("event_id") && restEvent.has("id") ? restEvent.required("id") : rsvp.required("event_id");
        String memberId = member.required(member.either("member_id", "id"));
        String response = rsvp.required("response").toLowerCase(Locale.ROOT);
        long mtime = rsvp.requiredTime(rsvp.either("mtime", "updated"));
        List<String> topics = limited((group.has("group_topics") ? group : rsvp).labels("group_topics", "urlkey"));
        Details details = new Details(
                event.label("event_name"),
                group.label("group_urlname"),
                group.country("group_country"),
                upper(group.label("group_state")),
                group.label("group_city"),
                null,
                null,
                group.degrees("group_lat", 90),
                group.degrees("group_lon", 180),
                venue.label("venue_name"),
                venue.degrees("lat", 90),
                venue.degrees("lon", 180),
                null,
                null);
        if (restEvent.has("id")) {
            details = details.orElse(details(restEvent, restGroup, venue));
        }
        return new Parsed.Rsvp(
                eventId,
                memberId,
                mtime,
                response,
                (int) rsvp.count("guests", MAX_GUESTS),
                event.time("time"),
                details,
                topics);
    }

    private static List<String> limited(List<String> topics) {
        if (topics.size() > MAX_TOPICS) {
            throw new UnreadableException("more than the limit of " + MAX_TOPICS + " topics");
        }
        return List.copyOf(new LinkedHashSet<>(topics));
    }

    /** The topics that an event or a group lists, plainly or as GraphQL's edges. */
    private static List<String> topicsOf(Fields owner) {
        String name = owner.either("topics", "activetopics");
        return owner.isObject(name) && owner.object(name).has("edges")
                ? owner.object(name).objects("edges").stream()
                        .map(edge -> edge.object("node").label("urlkey"))
                        .filter(Objects::nonNull)
                        .toList()
                : owner.labels(name, "urlkey");
    }

    /** The object of this name, or in a flat shape, the record itself. */
    private static Fields nested(Fields record, String name) {
        Fields inner = record.object(name);
        return record.isObject(name) ? inner : record;
    }

    private static Details details(Fields event, Fields group, Fields venue) {
        String location = group.label("localized_location");
        String locationCity = location == null ? "" : location.split(",", -1)[0].strip();
        return new Details(
                event.label(event.either("name", "title")),
                group.label("urlname"),
                group.country("country"),
                upper(group.label("state")),
                locationCity.isEmpty() ? group.label("city") : locationCity,
                group.label("region"),
                location,
                group.degrees(group.either("lat", "group_lat"), 90),
                group.degrees(group.either("lon", "group_lon"), 180),
                venue.label("name"),
                venue.degrees("lat", 90),
                venue.degrees("lon", 180),
                group.country("country") == null ? venue.country("country") : null,
                locationCity.isEmpty() && group.label("city") == null ? venue.label("city") : null);
    }

    public static Parsed.Event event(Fields record) {
        Fields event = record.isObject("data") && record.object("data").isObject("event")
                ? record.object("data").object("event")
                : record;
        String venues = event.either("venue", "venues");
        Fields group = event.object(event.either("event_group", "group"));
        String category = group.object("category").label("shortname");
        List<String> topics = topicsOf(event);
        Details details =
                details(event, group, event.objects(venues).stream().findFirst().orElse(Fields.EMPTY));
        long yes = event.isObject("rsvps")
                ? event.object("rsvps").count("yescount", MAX_RSVPS)
                : event.count("yes_rsvp_count", MAX_RSVPS);
        return new Parsed.Event(
                event.required(event.isObject("_id") ? "id" : event.either("id", "_id")),
                event.time(event.either("updated", "mtime")),
                event.time(event.either("created", "createdtime")),
                event.time(event.either("time", "datetime")),
                CANCELLED.matcher(requireNonNullElse(event.label("status"), "")).matches(),
                (int) event.count("waitlist_count", MAX_RSVPS),
                (int) yes,
                details,
                category == null ? null : category.toLowerCase(Locale.ROOT),
                limited(topics.isEmpty() ? topicsOf(group) : topics),
                requireNonNullElse(event.text("description"), ""));
    }

    private static @Nullable String upper(@Nullable String text) {
        return text == null ? null : text.toUpperCase(Locale.ROOT);
    }
}
