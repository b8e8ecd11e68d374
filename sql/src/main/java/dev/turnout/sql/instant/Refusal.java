package dev.turnout.sql.instant;

import dev.turnout.core.TurnoutException;

/** A query is sound, and still gets no answer here. */
public final class Refusal extends TurnoutException {
    private static final long serialVersionUID = 1;

    private final Why why;

    public enum Why {
        UNSUPPORTED,
        TOO_LARGE,
        ENDED,
        NOT_NOW
    }

    public Refusal(Why why, String message) {
        super(message);
        this.why = why;
    }

    public Why why() {
        return why;
    }
}
