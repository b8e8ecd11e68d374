package dev.turnout.core;

/** The versions of what Turnout stores. Each is written with the data, from the first write. */
public final class Formats {
    public static final int SCHEMA = 2;
    public static final int MASTER_DATASET = 2;
    public static final int STATE = 7;

    /** Data from a newer Turnout, which this one must leave alone. */
    public static final class NewerFormatException extends TurnoutException {
        private static final long serialVersionUID = 1;

        NewerFormatException(String message) {
            super(message);
        }
    }

    private Formats() {}

    public static void require(String what, int found, int supported) {
        if (found > supported) {
            throw new NewerFormatException(
                    "%s has format version %d, but this Turnout reads up to version %d: upgrade Turnout"
                            .formatted(what, found, supported));
        }
    }
}
