package dev.turnout.core.view;

import dev.turnout.core.entity.Fact;
import java.util.List;

/** A view that sums the rows of {@code events}. Its first three sums are those of {@link #tally}. */
abstract class RollUp implements View<Fact.EventRow> {
    static final String COLUMNS = "events number_rsvps guests_count rsvps_count";

    private final ViewShape shape;

    RollUp(String name, String scopes, String keys, String columns) {
        shape = ViewShape.of(name, ViewShape.Exposure.PUBLIC, scopes, keys, columns);
    }

    static Tally tally(Fact.EventRow event) {
        return Tally.of(event.numberRsvps(), event.guestsCount(), event.rsvpsCount());
    }

    @Override
    public ViewShape shape() {
        return shape;
    }

    @Override
    public Class<Fact.EventRow> input() {
        return Fact.EventRow.class;
    }

    @Override
    public List<?> columns(Tally tally) {
        return List.of(tally.count(), tally.sum(0), tally.sum(1), tally.sum(2));
    }

    @Override
    public long rank(Tally tally) {
        return tally.sum(2);
    }
}
