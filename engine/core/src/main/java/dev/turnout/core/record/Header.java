package dev.turnout.core.record;

import org.jspecify.annotations.Nullable;

/** One of a message's headers. */
public record Header(String key, byte @Nullable [] value) {
    /** Those that Turnout puts on what it writes start so. They are no part of a message. */
    public static final String OWN = "turnout-";
}
