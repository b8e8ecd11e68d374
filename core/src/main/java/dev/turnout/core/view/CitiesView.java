package dev.turnout.core.view;

import dev.turnout.core.entity.Fact;
import dev.turnout.core.record.Details;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Events and RSVPs in each city, at the mean position of its events. */
final class CitiesView extends RollUp {
    /** Degrees are summed as whole billionths: floating-point sums would drift under withdrawal. */
    private static final double SCALE = 1e9;

    CitiesView() {
        super("cities", "country", "country state city", "lat lon " + COLUMNS);
    }

    @Override
    public void contribute(Fact.EventRow event, Contributions out) {
        Details details = event.details();
        if (details.city() == null) {
            return;
        }
        Tally tally = tally(event);
        if (details.lat() != null && details.lon() != null) {
            tally.add(
                    Tally.weighing(0, new long[] {
                        0, 0, 0, 1, Math.round(details.lat() * SCALE), Math.round(details.lon() * SCALE)
                    }),
                    1);
        }
        out.addToWorldAndCountry(
                event.country(),
                String.join(ViewShape.SEPARATOR, event.country(), event.state(), details.city()),
                tally);
    }

    @Override
    public List<?> columns(Tally tally) {
        return Stream.concat(Stream.of(mean(tally, 4), mean(tally, 5)), super.columns(tally).stream())
                .toList();
    }

    private static @Nullable Double mean(Tally tally, int index) {
        return tally.sum(3) == 0 ? null : Math.rint((double) tally.sum(index) / tally.sum(3)) / SCALE;
    }
}
