package dev.turnout.serving;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets concurrent callers share one read. Each gets a read that began after it asked, so none sees a stale value. */
final class SharedRead<T> {
    private final Supplier<T> read;
    /** The read that has yet to begin, if anyone waits for one. */
    private final AtomicReference<@Nullable CompletableFuture<T>> next = new AtomicReference<>();

    private final Object reading = new Object();

    SharedRead(Supplier<T> read) {
        this.read = read;
    }

    T get() {
        CompletableFuture<T> offered = new CompletableFuture<>();
        CompletableFuture<T> shared = next.compareAndExchange(null, offered);
        CompletableFuture<T> mine = requireNonNullElse(shared, offered);
        // Only the first to ask takes the lock. The others would have to wait for it behind later reads.
        if (shared == null) {
            synchronized (reading) {
                // Whoever asks from here on waits for the read after this one.
                next.set(null);
                try {
                    mine.complete(read.get());
                } catch (RuntimeException | Error e) {
                    mine.completeExceptionally(e);
                }
            }
        }
        try {
            return mine.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
