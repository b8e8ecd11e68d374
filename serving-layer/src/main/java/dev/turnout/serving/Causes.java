package dev.turnout.serving;

import com.datastax.oss.driver.api.core.DriverException;
import dev.turnout.core.TurnoutException;
import java.util.concurrent.CompletionException;

/** Words for failures of Cassandra's driver, whose own messages do not say what they are about. */
public final class Causes {
    private Causes() {}

    public static String ofCassandra(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        return cause instanceof DriverException
                ? "cannot use Cassandra: " + TurnoutException.describe(cause)
                : TurnoutException.describe(cause);
    }
}
