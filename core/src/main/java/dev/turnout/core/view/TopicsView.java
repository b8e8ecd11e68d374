package dev.turnout.core.view;

import dev.turnout.core.entity.Fact;

/** Events and RSVPs under each topic. */
final class TopicsView extends RollUp {
    TopicsView() {
        super("topics", "country", "topic", COLUMNS);
    }

    @Override
    public void contribute(Fact.EventRow event, Contributions out) {
        Tally tally = tally(event);
        String country = Scope.country(event.country());
        for (String topic : event.topics()) {
            out.add(Scope.WORLD, topic, tally);
            out.add(country, topic, tally);
        }
    }
}
