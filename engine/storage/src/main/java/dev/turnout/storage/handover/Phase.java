package dev.turnout.storage.handover;

import java.util.Set;

/** What the idle slot is being used for. The serving generation is read throughout. */
public enum Phase {
    /** The idle slot is empty. */
    IDLE,
    /** The batch layer is writing the next generation into it. */
    BUILDING,
    /** That generation is built, and its query runs beside the serving one. */
    CATCHING_UP,
    /** The serving query must stay stopped, and the next one passes the last point that it wrote. */
    HANDING_OVER,
    /** The idle slot holds a generation that was replaced or abandoned. */
    RETIRING,
    /** A TRUNCATE of its tables may have been sent, or may be sent at any moment. */
    TRUNCATING;

    Set<Phase> successors() {
        return switch (this) {
            case IDLE -> Set.of(BUILDING);
            case BUILDING -> Set.of(CATCHING_UP, RETIRING);
            case CATCHING_UP -> Set.of(HANDING_OVER, RETIRING);
            case HANDING_OVER -> Set.of(CATCHING_UP, RETIRING, IDLE);
            case RETIRING -> Set.of(TRUNCATING);
            case TRUNCATING -> Set.of(IDLE);
        };
    }
}
