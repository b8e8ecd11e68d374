package dev.turnout.serving.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.DriverException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.serving.Causes;
import dev.turnout.serving.Changes;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The routes that send server-sent events. */
final class Feeds {
    private static final int MOST_LISTENERS = 64;

    private final Semaphore listeners = new Semaphore(MOST_LISTENERS);
    private volatile boolean closed;

    /** Sends the status every second, and a change event before it whenever the views have moved. */
    void status(Exchange exchange, Monitor monitor) throws IOException {
        AtomicReference<@Nullable JsonNode> told = new AtomicReference<>();
        send(exchange, Duration.ofSeconds(1), "", () -> {
            ObjectNode status = monitor.status();
            JsonNode point = status.deepCopy().retain("generation", "catalogue", "served_records");
            return (point.has("served_records") && !point.equals(told.getAndSet(point)) ? event("change", point) : "")
                    + event("status", status);
        });
    }

    /** Every connection starts with the whole list, so a client that reconnects has missed nothing. */
    void changes(Exchange exchange, Changes changes) throws IOException {
        // Read before the answer begins, so that a wrong request still gets its status code.
        Changes.Event list = changes.next().orElseThrow();
        send(exchange, Changes.PAUSE, event(list.name(), list.data()), () -> {
            try {
                // A comment, where nothing has changed, is how we learn that the client has left.
                return changes.next()
                        .map(change -> event(change.name(), change.data()))
                        .orElse(":\n\n");
            } catch (TurnoutException | DriverException | CompletionException e) {
                return event("problem", Json.write(Map.of("error", Causes.of(e))));
            }
        });
    }

    private static String event(String name, Object data) {
        return "event: " + name + "\ndata: " + data + "\n\n";
    }

    private void send(Exchange exchange, Duration pause, String first, Supplier<String> next) throws IOException {
        if (!listeners.tryAcquire()) {
            throw new HttpProblem(429, "the feeds have their limit of " + MOST_LISTENERS + " listeners");
        }
        // The header keeps nginx from holding events back.
        try (Writer out = new OutputStreamWriter(
                exchange.with("X-Accel-Buffering", "no").begin(200, "text/event-stream", 0), UTF_8)) {
            out.write(first);
            while (!closed) {
                out.write(next.get());
                out.flush();
                LockSupport.parkNanos(pause.toNanos());
            }
        } finally {
            listeners.release();
        }
    }

    void close() {
        closed = true;
    }
}
