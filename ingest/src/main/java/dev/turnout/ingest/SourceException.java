package dev.turnout.ingest;

import dev.turnout.core.TurnoutException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A service's refusal. Its message must hold no secret: it is shown in {@code status}. */
public final class SourceException extends TurnoutException {
    private static final long serialVersionUID = 1;

    private final @Nullable Duration pause;

    private final boolean aboutRequest;

    private SourceException(String message, @Nullable Duration pause, boolean aboutRequest) {
        super(message);
        this.aboutRequest = aboutRequest;
        this.pause = pause;
    }

    public static SourceException retryAfter(String message, Duration pause) {
        return new SourceException(message, pause, false);
    }

    /** A refusal that another request might not meet. */
    public static SourceException ofRequest(String message) {
        return new SourceException(message, Duration.ZERO, true);
    }

    public boolean isAboutRequest() {
        return aboutRequest;
    }

    public static SourceException fatal(String message) {
        return new SourceException(message + "; correct the settings and restart", null, false);
    }

    /** The least time to wait; empty if there is no point in trying again. */
    Optional<Duration> pause() {
        return Optional.ofNullable(pause);
    }
}
