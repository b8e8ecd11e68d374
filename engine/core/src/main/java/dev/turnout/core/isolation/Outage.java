package dev.turnout.core.isolation;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.view.Trend;
import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why some views are set aside: they keep their last rows while the others go on.
 *
 * @param part the view or source that cannot go on, and is no longer run; empty if the views are only held still
 * @param views that part if it is a view, and every view that stems from it
 * @param record the position of a message that the part failed on, if reading it again would show that the cause has
 *     gone; else empty
 * @param since epoch milliseconds
 */
public record Outage(String part, List<String> views, String cause, String record, long since) implements Serializable {
    /** Ends the task that meets an outage. Whoever runs the task sets the views aside, and runs it again. */
    public static final class Failure extends TurnoutException {
        private static final long serialVersionUID = 1;

        private final Outage outage;

        public Failure(Outage outage) {
            super(outage.cause);
            this.outage = outage;
        }

        public Failure(String part, String cause, String record) {
            this(new Outage(part, List.of(), part + ": " + cause, record, System.currentTimeMillis()));
        }
    }

    /** The outage among the causes of a failure, if there is one. */
    public static Optional<Outage> behind(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(Failure.class::isInstance)
                .map(cause -> ((Failure) cause).outage)
                .findFirst();
    }

    public Outage of(List<String> affected) {
        return new Outage(part, affected, cause, record, since);
    }

    public Outage datedFrom(long time) {
        return new Outage(part, views, cause, record, time);
    }

    /** Whether it adds nothing to those that are known. */
    public boolean isAmong(List<Outage> known) {
        return part.isEmpty()
                ? views.stream().allMatch(view -> known.stream().anyMatch(other -> other.holds(view)))
                : known.stream().anyMatch(other -> other.part.equals(part));
    }

    /** For another generation, whose own code may be well: there the same views only keep their rows. */
    public Outage holdingStill() {
        return new Outage("", views, cause, record, since);
    }

    /** Whether it holds still the rows that are stored under this name: a view's, or those of its trend. */
    public boolean holds(String stored) {
        return views.contains(Trend.viewOf(stored));
    }

    /** What the readers of one of its views are told. */
    public String notice(String view) {
        return "the view %s is set aside, and its rows are stale since %s: %s"
                .formatted(view, Instant.ofEpochMilli(since).truncatedTo(ChronoUnit.SECONDS), cause);
    }
}
