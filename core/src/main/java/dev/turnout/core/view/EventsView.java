package dev.turnout.core.view;

import dev.turnout.core.Json;
import dev.turnout.core.entity.Fact;
import dev.turnout.core.record.Details;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Each event, with its description and its RSVPs. */
final class EventsView implements View<Fact.EventRow> {
    private static final ViewShape SHAPE = ViewShape.of(
            "events",
            ViewShape.Exposure.PUBLIC,
            "country",
            "event_id",
            "name group_urlname country state city region localized_location lat lon venue_name venue_lat venue_lon waitlist_count yes_rsvp_count number_rsvps guests_count rsvps_count");

    @Override
    public ViewShape shape() {
        return SHAPE;
    }

    @Override
    public Class<Fact.EventRow> input() {
        return Fact.EventRow.class;
    }

    @Override
    public void contribute(Fact.EventRow event, Contributions out) {
        Details details = event.details();
        String description = Json.append(
                        new StringBuilder(),
                        Arrays.asList(
                                details.name(),
                                details.groupUrlname(),
                                event.country(),
                                event.state(),
                                details.city(),
                                details.region(),
                                details.localizedLocation(),
                                details.lat(),
                                details.lon(),
                                details.venueName(),
                                details.venueLat(),
                                details.venueLon()))
                .toString();
        out.addToWorldAndCountry(
                event.country(),
                event.id(),
                Tally.of(
                                event.waitlistCount(),
                                event.yesRsvpCount(),
                                event.numberRsvps(),
                                event.guestsCount(),
                                event.rsvpsCount())
                        .withElement(description));
    }

    @Override
    public List<?> columns(Tally tally) {
        List<Object> columns = new ArrayList<>(
                Arrays.asList(Json.read(tally.elements().iterator().next(), Object[].class)));
        columns.addAll(List.of(tally.sum(0), tally.sum(1), tally.sum(2), tally.sum(3), tally.sum(4)));
        return columns;
    }

    @Override
    public long rank(Tally tally) {
        return tally.sum(4);
    }

    @Override
    public boolean rowPerEntity() {
        return true;
    }
}
