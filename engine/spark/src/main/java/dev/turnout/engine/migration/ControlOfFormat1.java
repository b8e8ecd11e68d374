package dev.turnout.engine.migration;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Spelling;
import dev.turnout.core.Json;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.HandOver;
import dev.turnout.storage.handover.Phase;
import dev.turnout.storage.handover.Slot;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The control row of format 1, whose phase is implied by {@code next}, {@code ready} and {@code used}. */
record ControlOfFormat1(
        @Nullable Generation serving,
        boolean published,
        long servingSince,
        @Nullable Generation next,
        boolean ready,
        @Nullable Set<Slot> used,
        long lastNumber,
        long lastStamp,
        long requested,
        long answered,
        long succeeded,
        long lossAcceptedBy,
        @Nullable List<Control.BatchRun> runs,
        @Nullable List<String> losses) {

    /** The views that every generation had, and that the row therefore does not list. */
    private static final List<ViewShape> IMPLIED = List.of(
            view(
                    "events",
                    "country",
                    "event_id",
                    "name group_urlname country state city region localized_location lat lon venue_name venue_lat venue_lon waitlist_count yes_rsvp_count number_rsvps guests_count rsvps_count",
                    0),
            view("countries", "", "country", "events number_rsvps guests_count rsvps_count", 0),
            view("cities", "country", "country state city", "lat lon events number_rsvps guests_count rsvps_count", 0),
            view("topics", "country", "topic", "events number_rsvps guests_count rsvps_count", 24),
            view("keywords", "country topic", "keyword", "count countries", 24),
            view("hashtags", "lang", "hashtag", "count", 1));

    private static ViewShape view(String name, String scopes, String keys, String columns, int bucketHours) {
        return new ViewShape(
                name,
                ViewShape.Exposure.PUBLIC,
                scopes.isEmpty() ? List.of() : List.of(scopes.split(" ")),
                List.of(keys.split(" ")),
                List.of(columns.split(" ")),
                Map.of(),
                Map.of(
                        "country",
                        Spelling.UPPER,
                        "country:",
                        Spelling.UPPER,
                        "state",
                        Spelling.UPPER,
                        "lang:",
                        Spelling.LOWER,
                        "keyword",
                        Spelling.LOWER,
                        "hashtag",
                        Spelling.HASHTAG),
                bucketHours,
                Trend.periodFor(bucketHours),
                ViewShape.Grain.KEY,
                null);
    }

    private static Generation whole(Generation stored) {
        return new Generation(
                stored.number(),
                stored.slot(),
                "",
                stored.stamp(),
                stored.startedAt(),
                stored.cut(),
                stored.topDepth(),
                Stream.concat(IMPLIED.stream(), stored.publicViews().stream()).toList(),
                List.of(),
                stored.catalogue(),
                stored.without(),
                null);
    }

    /** Whether a stored row has this format, or still names a generation of it. */
    static boolean isIn(ObjectNode row) {
        return (!row.isEmpty() && !row.has("handOver"))
                || row.findValues("suffix").stream().anyMatch(JsonNode::isNull);
    }

    static Control upgraded(ObjectNode stored) {
        ObjectNode row = stored.deepCopy();
        for (JsonNode generation : row.findParents("slot")) {
            ObjectNode fields = (ObjectNode) generation;
            fields.put("suffix", fields.path("suffix").asText(""));
            if (fields.has("userViews")) {
                fields.set("publicViews", fields.remove("userViews"));
            }
            fields.path("publicViews").forEach(view -> ((ObjectNode) view)
                    .put("period", Trend.periodFor(view.path("bucketHours").asInt())));
        }
        return row.has("handOver")
                ? Json.read(row.toString(), Control.class)
                : Json.read(row.toString(), ControlOfFormat1.class).upgraded();
    }

    /** Nobody holds a layer in the result, so each is claimed anew. */
    private Control upgraded() {
        Slot idle = serving == null ? Slot.A : serving.slot().other();
        Phase phase = next != null
                ? (ready ? Phase.CATCHING_UP : Phase.BUILDING)
                : used != null && used.contains(idle) ? Phase.RETIRING : Phase.IDLE;
        HandOver.Served served =
                serving == null ? null : new HandOver.Served(whole(serving), servingSince, published, null);
        return new Control(
                new HandOver(phase, served, next == null ? null : whole(next), Map.of(), lastNumber, lastStamp),
                Map.of(),
                0,
                new Control.Tickets(requested, answered, succeeded, lossAcceptedBy, 0, 0),
                null,
                requireNonNullElse(runs, List.of()),
                requireNonNullElse(losses, List.of()),
                Map.of());
    }
}
