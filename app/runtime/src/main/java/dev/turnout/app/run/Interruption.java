package dev.turnout.app.run;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the command has to say if Ctrl-C ends it now: how far it got, and what goes on without it. */
public final class Interruption {
    private static volatile @Nullable Supplier<String> words;

    private Interruption() {}

    /** Null for nothing. */
    public static void says(@Nullable Supplier<String> next) {
        words = next;
    }

    public static Optional<String> lastWords() {
        return Optional.ofNullable(words).map(Supplier::get);
    }
}
