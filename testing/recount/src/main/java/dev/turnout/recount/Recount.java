package dev.turnout.recount;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps every record's current version in maps, and counts when asked. It reads well-formed Meetup and v1.1 records. */
public final class Recount {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long HOUR = 3_600_000;
    private static final long DAY = 24 * HOUR;

    private record Rsvp(long mtime, boolean yes, long guests) {}

    private record Post(String language, Set<String> tags, long time) {}

    private final Map<String, JsonNode> earliest = new HashMap<>();
    private final Map<String, JsonNode> current = new HashMap<>();
    private final Map<String, JsonNode> newestRsvp = new HashMap<>();
    private final Map<String, Map<String, Rsvp>> rsvps = new HashMap<>();
    private final Map<String, Post> posts = new HashMap<>();
    private final Set<String> deleted = new HashSet<>();

    /** Records must be added in their order of arrival. */
    public void add(String line) {
        JsonNode record;
        try {
            record = JSON.readTree(line);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
        if (record.has("response")) {
            String event = record.findPath("event_id").asText();
            Rsvp rsvp = new Rsvp(
                    record.path("mtime").asLong(),
                    record.path("response").asText().equals("yes"),
                    record.path("guests").asLong());
            rsvps.computeIfAbsent(event, id -> new HashMap<>())
                    .merge(
                            record.findPath("member_id").asText(),
                            rsvp,
                            (old, now) -> now.mtime >= old.mtime ? now : old);
            newestRsvp.merge(
                    event, record, (old, now) -> rsvp.mtime >= old.path("mtime").asLong() ? now : old);
        } else if (record.has("delete")) {
            deleted.add(record.at("/delete/status/id_str").asText());
        } else if (record.has("id_str")) {
            Set<String> tags = new HashSet<>();
            record.at("/entities/hashtags")
                    .forEach(tag ->
                            tags.add(Normalizer.normalize(tag.path("text").asText(), Normalizer.Form.NFKC)
                                    .toLowerCase(Locale.ROOT)));
            posts.put(
                    record.path("id_str").asText(),
                    new Post(
                            record.path("lang").asText(""),
                            tags,
                            record.path("timestamp_ms").asLong()));
        } else {
            earliest.merge(record.path("id").asText(), record, (old, now) -> updated(now) < updated(old) ? now : old);
            current.merge(record.path("id").asText(), record, (old, now) -> updated(now) >= updated(old) ? now : old);
        }
    }

    private static long updated(JsonNode event) {
        return event.path(event.has("updated") ? "updated" : "mtime").asLong();
    }

    private static boolean isCancelled(JsonNode event) {
        return event.path("status").asText().matches("deleted|cancell?ed");
    }

    /** Every view but {@code keywords}. */
    public Tables views() {
        return views(null);
    }

    /**
     * Also has {@code hashtags@HOUR}, {@code topics@DAY} and {@code keywords@DAY} for each hour and day since the epoch.
     *
     * @param keywords an event's keywords from its name and description
     */
    public Tables views(@Nullable BiFunction<String, String, List<String>> keywords) {
        Tables tables = new Tables();
        Stream.concat(current.keySet().stream(), rsvps.keySet().stream())
                .distinct()
                .forEach(id -> countEvent(id, tables, keywords));
        posts.forEach((id, post) -> {
            for (String scope : deleted.contains(id)
                    ? List.<String>of()
                    : post.language.isEmpty() ? List.of("world") : List.of("world", "lang:" + post.language)) {
                for (String tag : post.tags) {
                    tables.add("hashtags", scope, Map.of("hashtag", tag), Map.of("count", 1L));
                    tables.add("hashtags@" + post.time / HOUR, scope, Map.of("hashtag", tag), Map.of("count", 1L));
                }
            }
        });
        return tables;
    }

    private void countEvent(String id, Tables tables, @Nullable BiFunction<String, String, List<String>> keywords) {
        JsonNode event = current.getOrDefault(id, MissingNode.getInstance());
        JsonNode rsvp = newestRsvp.getOrDefault(id, MissingNode.getInstance());
        List<Rsvp> yes = rsvps.getOrDefault(id, Map.of()).values().stream()
                .filter(Rsvp::yes)
                .toList();
        if (isCancelled(event) || (event.isMissingNode() && yes.isEmpty())) {
            return;
        }
        JsonNode group = event.path(event.has("group") ? "group" : "event_group");
        String country = first(
                        group.path("country").asText(),
                        rsvp.findPath("group_country").asText(),
                        event.at("/venue/country").asText(),
                        "ZZ")
                .toUpperCase(Locale.ROOT);
        String state = country.matches("US|CA")
                ? first(
                                group.path("state").asText(),
                                rsvp.findPath("group_state").asText())
                        .toUpperCase(Locale.ROOT)
                : "";
        String city = first(
                group.path("localized_location").asText().replaceFirst(",.*", ""),
                group.path("city").asText(),
                rsvp.findPath("group_city").asText(),
                event.at("/venue/city").asText());
        Set<String> topics =
                new HashSet<>((rsvp.findValue("urlkey") == null ? event : rsvp).findValuesAsText("urlkey"));
        JsonNode start = earliest.getOrDefault(id, MissingNode.getInstance());
        long guests = yes.stream().mapToLong(Rsvp::guests).sum();
        long total = start.path("waitlist_count").asLong()
                + start.path("yes_rsvp_count").asLong()
                + yes.size()
                + guests;
        Map<String, Long> own = Map.of("number_rsvps", (long) yes.size(), "guests_count", guests, "rsvps_count", total);
        Map<String, Long> rolledUp = new HashMap<>(own);
        rolledUp.put("events", 1L);
        tables.add("countries", "world", Map.of("country", country), rolledUp);
        List<String> scopes = List.of("world", "country:" + country);
        for (String scope : scopes) {
            tables.add("events", scope, Map.of("event_id", id), own);
            if (!city.isEmpty()) {
                tables.add("cities", scope, Map.of("country", country, "state", state, "city", city), rolledUp);
            }
            for (String topic : topics) {
                tables.add("topics", scope, Map.of("topic", topic), rolledUp);
                yes.forEach(answer ->
                        tables.add("topics@" + answer.mtime / DAY, scope, Map.of("topic", topic), Map.of("count", 1L)));
            }
        }
        if (keywords != null && !event.isMissingNode()) {
            long created = event.path("created").asLong(start.path("created").asLong(updated(start)));
            for (String keyword : keywords.apply(
                    event.path("name").asText(), event.path("description").asText())) {
                Stream.of(
                                scopes.stream(),
                                topics.stream().map(topic -> "topic:" + topic),
                                group.findValuesAsText("shortname").stream().map(category -> "category:" + category))
                        .flatMap(some -> some)
                        .forEach(scope -> Stream.of("keywords", "keywords@" + created / DAY)
                                .forEach(view ->
                                        tables.add(view, scope, Map.of("keyword", keyword), Map.of("count", 1L))));
            }
        }
    }

    private static String first(String... values) {
        return Stream.of(values)
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }
}
