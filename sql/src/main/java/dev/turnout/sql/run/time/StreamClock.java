package dev.turnout.sql.run.time;

import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import dev.turnout.sql.expression.Windows;
import dev.turnout.sql.run.Inlet;
import dev.turnout.sql.run.Tuple;

/** Keeps a stream's own time, its greatest ROWTIME, as the peak of a cell. A message that is dated in the future does not move it. */
public record StreamClock(Cell cell, int rowTime) implements Inlet {
    /** A producer's clock may be so much ahead. Kafka 4 allows the same. */
    private static final long SKEW_MILLIS = 3_600_000;

    @Override
    public void accept(Tuple row, long times, Tallies out) {
        if (times > 0
                && row.values()[rowTime] instanceof Long time
                && Windows.canHold(time)
                && time <= System.currentTimeMillis() + SKEW_MILLIS) {
            out.add(cell, Tally.of().withPeak(0, time), 1);
        }
    }
}
