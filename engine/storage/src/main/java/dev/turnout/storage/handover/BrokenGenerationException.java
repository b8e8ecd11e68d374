package dev.turnout.storage.handover;

import dev.turnout.core.TurnoutException;
import java.util.Objects;
import java.util.stream.Stream;

/** A generation's query cannot go on exactly. Its rows stay served until a batch run replaces them. */
public sealed class BrokenGenerationException extends TurnoutException {
    private static final long serialVersionUID = 1;

    /** Cassandra no longer has all that it acknowledged, so the generation's rows may be out of date. */
    static final class LostWrites extends BrokenGenerationException {
        private static final long serialVersionUID = 1;

        static final String CAUSE = "Cassandra has lost writes that it had acknowledged";

        LostWrites() {
            super(CAUSE);
        }
    }

    public BrokenGenerationException(String cause) {
        super(cause);
    }

    static boolean caused(Throwable failure, Class<? extends BrokenGenerationException> kind) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(kind::isInstance);
    }
}
