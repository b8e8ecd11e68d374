package dev.turnout.core.flow;

import java.io.Serializable;

/**
 * What a view or a source has cost.
 *
 * @param nanos the time that tasks have spent on it
 * @param rowsIn the facts and rows that it has read
 * @param rowsOut the changes to its served rows
 */
public record Cost(long nanos, long rowsIn, long rowsOut, long stateBytes) implements Serializable {
    public static Cost ofState(long bytes) {
        return new Cost(0, 0, 0, bytes);
    }

    public Cost plus(Cost other) {
        return new Cost(
                nanos + other.nanos, rowsIn + other.rowsIn, rowsOut + other.rowsOut, stateBytes + other.stateBytes);
    }
}
