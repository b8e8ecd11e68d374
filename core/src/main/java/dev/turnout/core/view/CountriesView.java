package dev.turnout.core.view;

import dev.turnout.core.entity.Fact;

/** Events and RSVPs in each country. */
final class CountriesView extends RollUp {
    CountriesView() {
        super("countries", "", "country", COLUMNS);
    }

    @Override
    public void contribute(Fact.EventRow event, Contributions out) {
        out.add(Scope.WORLD, event.country(), tally(event));
    }
}
