package dev.turnout.storage.control;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.TurnoutException;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.handover.Control;
import java.util.OptionalLong;

/** Asks whoever holds the batch layer for a run that starts after the request. */
public record BatchRequests(Cassandra cassandra) {
    /** Returns the ticket. Requests that wait together are answered by one run. */
    public long request(boolean acceptLoss) {
        return request(acceptLoss, false);
    }

    /** With {@code full}, the run reuses nothing of the last one. */
    public long request(boolean acceptLoss, boolean full) {
        return new ControlRow(cassandra)
                .update(control -> control.request(acceptLoss, full))
                .tickets()
                .requested();
    }

    /** Asks only that the catalogue be served. New views may then be added to the serving generation, with no run. */
    public long requestDefinitions() {
        return new ControlRow(cassandra)
                .update(Control::requestDefinitions)
                .tickets()
                .requested();
    }

    /** The generation that answered a ticket, or empty while the run goes on. Fails if the run did. */
    public OptionalLong outcome(long ticket) {
        Control control = new ControlRow(cassandra).read();
        if (control.tickets().requested() < ticket) {
            throw new TurnoutException("the keyspace was emptied during the batch run");
        }
        if (control.tickets().answered() < ticket) {
            return OptionalLong.empty();
        }
        if (control.tickets().succeeded() < ticket) {
            throw new TurnoutException("the batch run failed: "
                    + requireNonNullElse(
                            control.runs().get(0).failure(), "its hand-over was late, but has since ended"));
        }
        return OptionalLong.of(requireNonNull(control.serving()).number());
    }
}
