package dev.turnout.core.record;

import java.util.Locale;
import java.util.Optional;

/** What a built-in topic holds. */
public enum Source {
    RSVPS,
    EVENTS,
    POSTS,
    REJECTS;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** Its name in settings and in the master dataset. */
    public String label() {
        return label;
    }

    public static Optional<Source> labelled(String label) {
        for (Source source : values()) {
            if (source.label.equals(label)) {
                return Optional.of(source);
            }
        }
        return Optional.empty();
    }
}
