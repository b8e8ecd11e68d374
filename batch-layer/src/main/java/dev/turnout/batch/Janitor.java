package dev.turnout.batch;

import com.datastax.oss.driver.api.core.DriverException;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.engine.Snapshot;
import dev.turnout.storage.cassandra.Slot;
import dev.turnout.storage.control.Control;
import java.time.Duration;
import java.time.Instant;

/** Removes what is left of generations that no longer serve. Only the batch layer does, so it cannot race a build. */
record Janitor(BatchLayer.Context context) {
    /** Whether the idle slot holds rows that nothing needs. */
    static boolean hasWork(Control control) {
        return control.next == null && control.used.contains(idle(control));
    }

    private static Slot idle(Control control) {
        return control.serving == null ? Slot.A : control.serving.slot().other();
    }

    /** Waits out the grace period first. If it fails the slot stays marked as used, and no run builds in it. */
    void clean() {
        Control before = context.lease().read();
        if (hasWork(before)) {
            Waiting.sleep(Duration.between(
                    Instant.now(),
                    Instant.ofEpochMilli(Math.min(before.servingSince, System.currentTimeMillis()))
                            .plus(context.settings().batch().grace())));
            Slot idle = idle(context.lease().read());
            try {
                idle.truncate(context.cassandra());
            } catch (DriverException e) {
                throw new TurnoutException(
                        "cannot truncate the tables of slot " + idle + ", which needs every Cassandra node up: "
                                + TurnoutException.describe(e),
                        e);
            }
            context.lease().update(control -> control.used.remove(idle));
        }
        if (before.serving != null) {
            for (long generation : Snapshot.existing(context.spark(), context.settings())) {
                if (!before.isServing(generation) && !before.isNext(generation) && generation <= before.lastNumber) {
                    new Snapshot(context.spark(), context.settings(), generation).delete();
                }
            }
        }
    }
}
