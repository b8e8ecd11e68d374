package dev.turnout.serving;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Lets concurrent callers share one read. Each gets a read that began after it asked, so none sees a stale value. */
final class SharedRead<T> {
    private final Supplier<T> read;
    private final AtomicReference<CompletableFuture<T>> next = new AtomicReference<>(new CompletableFuture<>());
    private final Object reading = new Object();

    SharedRead(Supplier<T> read) {
        this.read = read;
    }

    T get() {
        CompletableFuture<T> mine = requireNonNull(next.get());
        synchronized (reading) {
            if (!mine.isDone()) {
                // Whoever asks from here on waits for the read after this one.
                next.set(new CompletableFuture<>());
                try {
                    mine.complete(read.get());
                } catch (RuntimeException e) {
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
