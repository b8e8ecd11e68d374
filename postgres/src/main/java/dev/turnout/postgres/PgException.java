package dev.turnout.postgres;

/** An error as a client gets it. */
final class PgException extends RuntimeException {
    private static final long serialVersionUID = 1;

    static final String SYNTAX = "42601";
    static final String UNSUPPORTED = "0A000";
    static final String PROTOCOL = "08P01";
    static final String LIMIT = "54000";
    static final String READ_ONLY = "25006";

    final String state;

    /** In characters of the query, from 1; 0 for none. */
    final int position;

    PgException(String state, String message) {
        this(state, message, 0);
    }

    PgException(String state, String message, int position) {
        super(message, null, false, false);
        this.state = state;
        this.position = position;
    }
}
